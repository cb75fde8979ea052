# Everything is built into $(BUILD). `make help` lists the targets.

BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wundef -Wvla
COMPILER_MACROS := $(shell $(CC) $(CFLAGS) -dM -E - </dev/null 2>/dev/null | cut -d ' ' -f 2)
# Whole-number constants are enums here, also where they meet a double.
WARNINGS += $(if $(filter __clang__,$(COMPILER_MACROS)),-Wno-enum-float-conversion)
# Fused multiply-adds would let two builds of a strategy play one seed differently.
ARITHMETIC := -ffp-contract=off
# So would the 80-bit registers that 32-bit x86 uses unless told otherwise.
ARITHMETIC += $(if $(filter __i386__,$(COMPILER_MACROS)),-msse2 -mfpmath=sse)
FEATURES := -D_GNU_SOURCE -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 -DNCURSES_WIDECHAR=1
OUR_FLAGS = -std=c11 $(ARITHMETIC) $(FEATURES) -I. -I$(BUILD)/generated $(WARNINGS)
TLS_LIBRARIES := -lssl -lcrypto
SERVER_LIBRARIES := -lev -lsqlite3 $(TLS_LIBRARIES) -lm
CLIENT_LIBRARIES := -lev -lncursesw -ljansson -lcsv -lutf8proc $(TLS_LIBRARIES) -lsqlite3 -lm -pthread
SHA256 := sha256sum
# Raise this number whenever a program that was built with the old gridfire.h would break.
ABI := 1
SHARED_LIBRARY := libgridfire.so.$(ABI)
SHARED_FLAGS = -shared -Wl,-soname,$(SHARED_LIBRARY)

ifeq ($(shell uname),Darwin)
SHA256 := shasum -a 256
SHARED_LIBRARY := libgridfire.$(ABI).dylib
SHARED_FLAGS = -dynamiclib -install_name '$(PREFIX)/$(LIBDIR)/$(SHARED_LIBRARY)'
# Homebrew keeps its SQLite and ncurses out of its own prefix, as macOS has older ones.
HOMEBREW := $(foreach prefix,$(shell brew --prefix),$(prefix)/opt/sqlite $(prefix)/opt/ncurses $(prefix))
override CPPFLAGS += $(foreach prefix,$(HOMEBREW),-isystem $(prefix)/include)
override LDFLAGS += $(foreach prefix,$(HOMEBREW),-L$(prefix)/lib)
endif

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# As a shared library, gcc's UBSan does not write to the file that tests/run.sh looks for.
SANITIZERS += $(if $(filter __clang__,$(COMPILER_MACROS)),,-static-libasan -static-libubsan)
JOBS = -j$(shell getconf _NPROCESSORS_ONLN)
SETUP = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' CFLAGS='$(CFLAGS)' sh scripts/setup.sh
# Targets that install packages build in a second make, which starts only when those are there.
AGAIN = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,$(JOBS))
build_quietly = $(AGAIN) -q $(1) || { echo 'Building...' && $(AGAIN) -s $(1); }

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard $(1)))

# All but the server's own loop goes into one archive, for the programs and the tests to pick from.
CORE := $(BUILD)/core.a
CORE_OBJECTS := $(filter-out $(call objects,server/net/*.c clients/main.c clients/bots/*.c clients/examples/*.c), \
	$(call objects,protocol/*/*.c protocol/*/*/*.c server/*/*.c clients/*.c clients/*/*.c))
SERVER_OBJECTS := $(call objects,server/*.c server/net/*.c)
# libgridfire carries these two files of ours. Their functions get its prefix there, so that they
# cannot clash with those of a user's program.
BORROWED := protocol/base/buffer.c protocol/base/text.c
BORROWED_NAMES := $(shell sed -n '/^static/d; s/^[a-z][a-z_0-9 ]*[ *]\([a-z_]*\)[()].*/\1/p' $(BORROWED))
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/library/%.o,$(wildcard clients/lib/*.c) $(BORROWED))
LIBRARIES := $(BUILD)/libgridfire.a $(BUILD)/$(SHARED_LIBRARY)
BOTS := $(patsubst clients/%.c,$(BUILD)/%,$(wildcard clients/bots/*.c))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/*_test.c))
LEAGUE_BENCHES := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/league_*.c))
C_SOURCES := $(wildcard protocol/*/*.c protocol/*/*/*.c server/*.c server/*/*.c clients/*.c clients/*/*.c tests/*/*.c)
C_HEADERS := $(wildcard protocol/*/*.h protocol/*/*/*.h server/*.h server/*/*.h clients/*.h clients/*/*.h tests/*/*.h)
SHELL_SOURCES := .ci/run $(wildcard clients/*.sh clients/*/*.sh scripts/*.sh scripts/*/*.sh scripts/*.bash \
	tests/*.sh tests/*/*.sh)
# The proxy is a program that the tests run, and does not use set -e.
SHELL_TESTS := $(filter-out %/cutting_proxy.sh,$(wildcard tests/shell/*.sh tests/extra/*.sh tests/support/*.sh)) \
	tests/deb/cases.sh
VERSION := $(shell sed -n 's/.*GRIDFIRE_VERSION "\(.*\)"/\1/p' protocol/wire/wire.h)
PAGE := clients/view/page/report
# The page's scripts are joined into one, and so are its styles. `report` comes first in each.
page_parts = $(PAGE).$(1) $(filter-out $(PAGE).$(1),$(sort $(wildcard $(dir $(PAGE))*.$(1))))
JOINED_PAGE := $(BUILD)/generated/$(PAGE)
GENERATED := $(patsubst %,$(BUILD)/generated/%.inc,scripts/opponents/classic.conf $(wildcard server/store/*.sql) \
	$(addprefix $(PAGE).,html css js css.sha256 js.sha256))
AS_BYTES := od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'

.PHONY: all objects run play test test-all test-sqlite test-programs sanitize lint lint-page layers tidy bench \
	strength optimal layouts verdicts format clean help
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/gridfired $(BUILD)/gridfire $(BOTS) $(LIBRARIES) ## build the programs and the library (the default)

run: ## install what is missing, build, and start the server; ARGS='--port 7000' adds options
	@$(SETUP) build
	@+$(call build_quietly,all)
	@exec $(BUILD)/gridfired --opponents scripts/opponents $(ARGS)

play: ## install what is missing, build, and play on a full screen against a private server
	@$(SETUP) build
	@+$(call build_quietly,all)
	@exec $(BUILD)/gridfire play --local --opponents scripts/opponents $(ARGS)

test: ## install what is missing, build, and test; ONLY=arena picks files, and CASE=seed tests in them
	@$(SETUP) test
	@+$(call build_quietly,test-programs)
	@BUILD='$(BUILD)' sh tests/run.sh $(ONLY)

test-all: ## also test with a browser, rarer shells and netcats, systemd, the installation and the package
	@$(SETUP) test-all
	@+$(call build_quietly,test-programs)
	@BUILD='$(BUILD)' sh tests/run.sh --all $(ONLY)

test-sqlite: ## run the storage tests against conda-forge's current SQLite; needs micromamba
	@$(SETUP) test
	@+$(AGAIN) -s test-programs
	@BUILD='$(BUILD)' sh tests/current_sqlite.sh

sanitize: SUITE ?= test
sanitize: ## run the tests under ASan and UBSan; SUITE=test-all runs them all
	@+$(AGAIN) $(SUITE) BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)'

lint: ## run clang-format, shellcheck, eslint, tsc, clang-tidy and our own checks, and compile with warnings as errors
	@$(SETUP) lint
	@clang-format --dry-run -Werror $(C_SOURCES) $(C_HEADERS)
	shellcheck -x $(SHELL_SOURCES)
	@sh scripts/check-tests.sh $(SHELL_TESTS)
	@BUILD='$(BUILD)' sh scripts/lint-python.sh
	@+$(AGAIN) -s lint-page
	@+$(AGAIN) -s layers test-programs tidy BUILD=$(BUILD)/strict CFLAGS='-O2 -Werror'

# eslint reads the joined script, as only there can it tell which names are unknown or unused.
# NODE_PATH lets a Node.js that is not Debian's find the modules of Debian's eslint.
lint-page: $(JOINED_PAGE).js
	NODE_PATH=/usr/share/nodejs eslint --format unix --config .eslintrc.json $<
	tsc --project .tsconfig.json

layers: objects ## check that modules depend one way, as scripts/layers.txt allows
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

optimal: ## compare expert with the best possible play, on boards small enough to solve
	@$(SETUP) build
	@+$(AGAIN) -s $(BUILD)/tests/bench/optimal
	@$(BUILD)/tests/bench/optimal

layouts: ## measure how quickly and how uniformly random fleets are laid out
	@$(SETUP) build
	@+$(AGAIN) -s $(BUILD)/tests/bench/layouts
	@$(BUILD)/tests/bench/layouts

verdicts: ## simulate how often the verdicts on bots are wrong, and time the ratings
	@$(SETUP) build
	@+$(AGAIN) -s $(BUILD)/tests/bench/verdicts
	@$(BUILD)/tests/bench/verdicts

format: ## lay out the C code as lint wants it
	@clang-format -i $(C_SOURCES) $(C_HEADERS)

clean: ## remove all that was built
	rm -rf $(BUILD)

help: ## show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(filter-out %.d,$(MAKEFILE_LIST))

objects: $(call objects,$(filter-out tests/%,$(C_SOURCES)))

test-programs: all $(TEST_PROGRAMS) $(LEAGUE_BENCHES) $(BUILD)/tests/net/failing_gridfired \
	$(BUILD)/tests/games/gridfired \
	$(BUILD)/tests/bench/echo $(BUILD)/tests/bench/strength $(BUILD)/tests/bench/adapting \
	$(BUILD)/tests/bench/verdicts $(BUILD)/tests/bench/layouts $(BUILD)/tests/bench/optimal

# How far clang's analyzer follows each function. Its own default of 225000 takes three times as long.
ANALYZER_STEPS ?= 75000
# The sanitizers see every path of a test, so there the analyzer has less to find.
$(BUILD)/tidy/tests/%.ok: ANALYZER_STEPS = 5000

tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(C_SOURCES))

$(BUILD)/tidy/%.ok: %.c $(BUILD)/objects/%.o .clang-tidy
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- $(OUR_FLAGS) $(CPPFLAGS) -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS) \
		>$@ 2>&1 || { cat $@; exit 1; }

$(BUILD)/gridfired: $(SERVER_OBJECTS) $(CORE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(SERVER_LIBRARIES) $(LDLIBS)

$(BUILD)/gridfire: $(call objects,clients/main.c) $(CORE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CLIENT_LIBRARIES) $(LDLIBS)

$(BUILD)/libgridfire.a: $(LIBRARY_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/$(SHARED_LIBRARY): $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $(SHARED_FLAGS) -o $@ $^ $(TLS_LIBRARIES)

$(BUILD)/library/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(OUR_FLAGS) $(foreach name,$(BORROWED_NAMES),-D$(name)=gridfire_own_$(name)) $(CPPFLAGS) $(CFLAGS) \
		-fPIC -fvisibility=hidden -MMD -MP -c -o $@ $<

$(BUILD)/bots/%: $(BUILD)/objects/clients/bots/%.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(TEST_PROGRAMS) $(LEAGUE_BENCHES): $(BUILD)/%: $(BUILD)/objects/%.o $(call objects,tests/support/*.c) $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(CORE) -lcmocka $(CLIENT_LIBRARIES) $(LDLIBS)

$(BUILD)/tests/net/failing_gridfired: $(call objects,tests/net/failing_malloc.c) $(SERVER_OBJECTS) $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=clock_gettime \
		-o $@ $^ $(SERVER_LIBRARIES) $(LDLIBS)

$(BUILD)/tests/games/gridfired: $(call objects,tests/games/*.c) $(SERVER_OBJECTS) $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(SERVER_LIBRARIES) $(LDLIBS)

$(BUILD)/tests/bench/echo: $(call objects,tests/bench/echo.c server/os/sockets.c protocol/base/*.c)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lev $(LDLIBS)

$(BUILD)/tests/bench/strength $(BUILD)/tests/bench/adapting $(BUILD)/tests/bench/optimal: $(BUILD)/%: $(BUILD)/objects/%.o $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm $(LDLIBS)

$(BUILD)/tests/bench/layouts: $(call objects,tests/bench/layouts.c tests/support/layout_rules.c) $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm $(LDLIBS)

$(BUILD)/tests/bench/verdicts: $(call objects,tests/bench/verdicts.c tests/support/simulation.c) $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm $(LDLIBS)

$(CORE): $(CORE_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/objects/%.o: %.c Makefile | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(OUR_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The example includes the header as an installed one.
$(BUILD)/objects/clients/examples/%.o $(BUILD)/tidy/clients/examples/%.ok: OUR_FLAGS += -Iclients/lib

$(BUILD)/generated/%.inc: %
	@mkdir -p $(@D)
	<$< $(AS_BYTES) >$@

$(JOINED_PAGE).js: $(call page_parts,js)
$(JOINED_PAGE).css: $(call page_parts,css)
$(JOINED_PAGE).js $(JOINED_PAGE).css:
	@mkdir -p $(@D)
	cat $^ >$@

$(JOINED_PAGE).js.inc $(JOINED_PAGE).css.inc: %.inc: %
	<$< $(AS_BYTES) >$@

# A file's hash in base 64, as a Content-Security-Policy wants it.
$(JOINED_PAGE).js.sha256.inc $(JOINED_PAGE).css.sha256.inc: %.sha256.inc: %
	for byte in $$($(SHA256) <$< | cut -c 1-64 | sed 's/../0x& /g'); do \
		printf "\\$$(printf %o $$byte)"; done | base64 | tr -d '\n' | $(AS_BYTES) >$@
	@test -s $@

include scripts/packaging.mk tests/fuzz/fuzz.mk tests/portable.mk

-include $(patsubst %.c,$(BUILD)/objects/%.d,$(C_SOURCES)) $(LIBRARY_OBJECTS:.o=.d)
