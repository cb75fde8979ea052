# The part of the Makefile that builds and runs the fuzzers.

FUZZ_TARGETS ?= framing commands config files logs replies store
FUZZ_SECONDS ?= 600

# The functions that the mock_*.c files stand in for.
FUZZ_MOCKED := exit err errx warnx stat stat64 poll malloc calloc realloc strdup strndup free \
	gridfire_new gridfire_dial canvas_begin canvas_fits canvas_put canvas_show \
	host_wait referee_link_send referee_link_read referee_link_problem
FUZZ_LINK_FLAGS := $(addprefix -Xlinker --wrap=,$(FUZZ_MOCKED))
FUZZ_OBJECTS := $(call objects,server/settings.c \
	$(filter-out %/entry.c %_test.c,$(wildcard tests/fuzz/*.c)))

.PHONY: fuzz

fuzz: ## fuzz each of FUZZ_TARGETS (all parsers) for FUZZ_SECONDS (600)
	@$(SETUP) fuzz
	@+$(AGAIN) -s $(addprefix fuzz-,$(FUZZ_TARGETS)) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link'

$(BUILD)/tests/fuzz/replay_test: $(FUZZ_OBJECTS)
$(BUILD)/tests/fuzz/replay_test: override LDFLAGS += $(FUZZ_LINK_FLAGS)

$(BUILD)/%-fuzzer: tests/fuzz/entry.c $(FUZZ_OBJECTS) $(CORE)
	$(CC) $(OUR_FLAGS) $(CFLAGS) $(LDFLAGS) $(FUZZ_LINK_FLAGS) -fsanitize=fuzzer -DTARGET=fuzz_$* \
		-o $@ $^ $(CLIENT_LIBRARIES) $(LDLIBS)

# The product's own messages are dropped (-close_fd_mask); `make test` shows what an input broke.
fuzz-%: $(BUILD)/%-fuzzer
	@mkdir -p $(BUILD)/$*-corpus
	@echo "fuzzing $* for $(FUZZ_SECONDS) s; the log is $(BUILD)/$*.log"
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=25 -close_fd_mask=3 -dict=tests/fuzz/words/$*.dict \
		-artifact_prefix=tests/fuzz/inputs/$*/ $(BUILD)/$*-corpus tests/fuzz/inputs/$* \
		2>$(BUILD)/$*.log || { tail -n 40 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"
