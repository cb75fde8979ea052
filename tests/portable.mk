# The part of the Makefile that tries other compilers, C libraries and back ends.

PORTS ?= macos musl 32-bit clang poll

.PHONY: portable

portable: ## try clang, libev's poll, musl, 32 bits and macOS's headers; PORTS=musl and ONLY=unit/ pick some
	@$(SETUP) portable
	@+for port in $(PORTS); do \
		MAKE='$(AGAIN) -s' BUILD='$(BUILD)' sh tests/portable/try.sh $$port $(ONLY) || exit; \
	done
