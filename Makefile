# Everything is built into $(BUILD). `make help` lists the targets.

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
FUZZ_TARGETS ?= framing commands config
FUZZ_SECONDS ?= 600

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wundef -Wvla
# Fused multiply-adds would let two builds of `adaptive` play one stored game differently.
OUR_FLAGS = -std=c11 -ffp-contract=off -D_GNU_SOURCE -I. -I$(BUILD)/generated $(WARNINGS)
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
JOBS = -j$(shell getconf _NPROCESSORS_ONLN)
SETUP = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' CFLAGS='$(CFLAGS)' sh scripts/setup.sh
# Targets that install packages build in a second make, which starts only when those are there.
AGAIN = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,$(JOBS))

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard $(1)))

# All that needs no libev goes into one archive, for the programs and the tests to pick from.
CORE := $(BUILD)/libgridfire.a
CORE_OBJECTS := $(filter-out $(call objects,server/net/*.c clients/bots/*.c), \
	$(call objects,protocol/*/*.c protocol/*/*/*.c server/*/*.c clients/*/*.c))
SERVER_OBJECTS := $(call objects,server/*.c server/net/*.c)
BOTS := $(patsubst clients/%.c,$(BUILD)/%,$(wildcard clients/bots/*.c))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/*_test.c))
LEAGUE_BENCHES := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/league_*.c))
C_SOURCES := $(wildcard protocol/*/*.c protocol/*/*/*.c server/*.c server/*/*.c clients/*.c clients/*/*.c tests/*/*.c)
C_HEADERS := $(wildcard protocol/*/*.h protocol/*/*/*.h server/*.h server/*/*.h clients/*.h clients/*/*.h tests/*/*.h)
SHELL_SOURCES := .ci/run $(wildcard clients/*.sh clients/*/*.sh scripts/*.sh scripts/*.bash \
	tests/*.sh tests/*/*.sh)
VERSION := $(shell sed -n 's/.*GRIDFIRE_VERSION "\(.*\)"/\1/p' protocol/wire/version.h)
DIST := gridfire-$(VERSION)
PAGE := clients/common/page/report
GENERATED := $(patsubst %,$(BUILD)/generated/%.inc,scripts/opponents/classic.conf $(wildcard server/store/*.sql) \
	$(addprefix $(PAGE).,html css js css.sha256 js.sha256))
AS_BYTES := od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'

.PHONY: all run play test test-sqlite test-programs sanitize lint layers tidy bench strength layouts verdicts fuzz format \
	install uninstall dist clean help
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/gridfired $(BUILD)/gridfire $(BOTS) ## build the programs (the default)

run: ## install what is missing, build, and start the server; ARGS='--port 7000' adds options
	@$(SETUP) run
	@+$(AGAIN) -s all
	@exec $(BUILD)/gridfired --opponents scripts/opponents $(ARGS)

play: ## install what is missing, build, and play on a full screen against a private server
	@$(SETUP) build
	@+$(AGAIN) -s all
	@exec $(BUILD)/gridfire play --local --opponents scripts/opponents $(ARGS)

test: ## install what is missing, build, and run every test; ONLY=robots picks some by name
	@$(SETUP) test
	@+$(AGAIN) -s test-programs
	@BUILD='$(BUILD)' sh tests/run.sh $(ONLY)

test-sqlite: ## run the storage tests against conda-forge's current SQLite; needs micromamba
	@$(SETUP) test
	@+$(AGAIN) -s test-programs
	@BUILD='$(BUILD)' sh tests/current_sqlite.sh

sanitize: ## run the tests under ASan and UBSan
	@+$(AGAIN) test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)'

# NODE_PATH lets a Node.js that is not Debian's find the modules of Debian's eslint.
lint: ## run clang-format, shellcheck, eslint, tsc, clang-tidy and layers, and compile with warnings as errors
	@$(SETUP) lint
	@clang-format --dry-run -Werror $(C_SOURCES) $(C_HEADERS)
	shellcheck -x $(SHELL_SOURCES)
	@BUILD='$(BUILD)' sh scripts/lint-python.sh $(wildcard clients/bots/*.py)
	NODE_PATH=/usr/share/nodejs eslint --format unix $(PAGE).js
	tsc --project .tsconfig.json
	@+$(AGAIN) -s layers test-programs tidy BUILD=$(BUILD)/strict CFLAGS='-O2 -Werror'

layers: $(call objects,$(filter-out tests/%,$(C_SOURCES))) ## check that modules depend one way, as scripts/layers.txt allows
	@sh scripts/check-layers.sh $(BUILD)/objects

bench: ## compare with Redis, memcached and an echo loop; ONLY=speed picks a part
	@$(SETUP) bench
	@+$(AGAIN) -s all $(BUILD)/tests/bench/echo $(LEAGUE_BENCHES)
	@BUILD='$(BUILD)' sh scripts/bench.sh $(ONLY)

strength: ## measure how well the strategies shoot and hide, over GAMES (100000) fleets; ONLY=variants or ONLY=adaptive picks a part
	@$(SETUP) build
	@+$(AGAIN) -s $(BUILD)/tests/bench/strength $(BUILD)/tests/bench/adapting
	@test "$(ONLY)" = adaptive || $(BUILD)/tests/bench/strength $(ONLY) $(GAMES)
	@test "$(ONLY)" = variants || $(BUILD)/tests/bench/adapting $(SERIES)

layouts: ## measure how quickly and how uniformly random fleets are laid out
	@$(SETUP) build
	@+$(AGAIN) -s $(BUILD)/tests/bench/layouts
	@$(BUILD)/tests/bench/layouts

verdicts: ## simulate how often the verdicts on bots are wrong, and time the ratings
	@$(SETUP) build
	@+$(AGAIN) -s $(BUILD)/tests/bench/verdicts
	@$(BUILD)/tests/bench/verdicts

fuzz: ## fuzz the framing, the commands and the config reader, each for FUZZ_SECONDS (600)
	@$(SETUP) fuzz
	@+$(AGAIN) -s $(addprefix fuzz-,$(FUZZ_TARGETS)) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link'

format: ## lay out the C code as lint wants it
	@clang-format -i $(C_SOURCES) $(C_HEADERS)

install: all ## install under PREFIX (/usr/local), inside DESTDIR if that is set
	@BUILD='$(BUILD)' sh scripts/install.sh install '$(DESTDIR)' '$(PREFIX)'

uninstall: ## remove what install put there
	@BUILD='$(BUILD)' sh scripts/install.sh uninstall '$(DESTDIR)' '$(PREFIX)'

dist: ## pack the source into build/gridfire-VERSION.tar.gz
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --transform='s,^,$(DIST)/,' -czf $(BUILD)/$(DIST).tar.gz \
		Makefile README.md protocol server clients scripts tests .ci .clang-* .ruff.toml .gitattributes .gitignore \
		.eslintrc.json .tsconfig.json

clean: ## remove all that was built
	rm -rf $(BUILD)

help: ## show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile

test-programs: all $(TEST_PROGRAMS) $(LEAGUE_BENCHES) $(BUILD)/tests/net/failing_gridfired \
	$(BUILD)/tests/bench/echo $(BUILD)/tests/bench/strength $(BUILD)/tests/bench/adapting \
	$(BUILD)/tests/bench/verdicts $(BUILD)/tests/bench/layouts

tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(C_SOURCES))

$(BUILD)/tidy/%.ok: %.c $(BUILD)/objects/%.o .clang-tidy
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- $(OUR_FLAGS) $(CPPFLAGS) >$@ 2>&1 || { cat $@; exit 1; }

$(BUILD)/gridfired: $(SERVER_OBJECTS) $(CORE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lev -lsqlite3 -lm $(LDLIBS)

$(BUILD)/gridfire: $(call objects,clients/main.c) $(CORE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lncursesw -ljansson -lsqlite3 -lm -pthread $(LDLIBS)

$(BUILD)/bots/%: $(BUILD)/objects/clients/bots/%.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(TEST_PROGRAMS) $(LEAGUE_BENCHES): $(BUILD)/%: $(BUILD)/objects/%.o $(call objects,tests/support/*.c) $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(CORE) -lcmocka -lsqlite3 -lncursesw -ljansson -lm -pthread $(LDLIBS)

$(BUILD)/tests/net/failing_gridfired: $(call objects,tests/net/failing_malloc.c) $(SERVER_OBJECTS) $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc -o $@ $^ \
		-lev -lsqlite3 -lm $(LDLIBS)

$(BUILD)/tests/bench/echo: $(call objects,tests/bench/echo.c server/os/sockets.c)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lev $(LDLIBS)

$(BUILD)/tests/bench/strength $(BUILD)/tests/bench/adapting: $(BUILD)/%: $(BUILD)/objects/%.o $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm $(LDLIBS)

$(BUILD)/tests/bench/layouts: $(call objects,tests/bench/layouts.c tests/support/layout_rules.c) $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm $(LDLIBS)

$(BUILD)/tests/bench/verdicts: $(call objects,tests/bench/verdicts.c tests/support/simulation.c) $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm $(LDLIBS)

$(BUILD)/tests/fuzz/replay_test: $(call objects,tests/fuzz/*_target.c)

fuzz-%: $(BUILD)/objects/tests/fuzz/%_target.o $(CORE)
	@mkdir -p $(BUILD)/$*-corpus
	$(CC) $(OUR_FLAGS) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -DTARGET=fuzz_$* -o $(BUILD)/$* \
		tests/fuzz/entry.c $^ -lsqlite3 -lm $(LDLIBS)
	@echo "fuzzing $* for $(FUZZ_SECONDS) s; the log is $(BUILD)/$*.log"
	$(BUILD)/$* -max_total_time=$(FUZZ_SECONDS) -timeout=10 -dict=tests/fuzz/words.dict \
		-artifact_prefix=tests/fuzz/inputs/$*- $(BUILD)/$*-corpus tests/fuzz/inputs \
		2>$(BUILD)/$*.log || { tail -n 40 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

$(CORE): $(CORE_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/objects/%.o: %.c Makefile | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(OUR_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/generated/%.inc: %
	@mkdir -p $(@D)
	<$< $(AS_BYTES) >$@

# A file's hash in base 64, as a Content-Security-Policy wants it.
$(BUILD)/generated/%.sha256.inc: %
	@mkdir -p $(@D)
	sha256sum <$< | cut -c 1-64 | tr a-f A-F | basenc --base16 -d | base64 | tr -d '\n' | $(AS_BYTES) >$@
	@test -s $@

-include $(patsubst %.c,$(BUILD)/objects/%.d,$(C_SOURCES))
