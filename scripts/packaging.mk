# The part of the Makefile that installs and packs.

PREFIX ?= /usr/local
DIST := gridfire-$(VERSION)
PROTOCOL_PAGE := $(BUILD)/gridfire-protocol.7

.PHONY: install uninstall dist deb test-deb

# One man page is no reason to refuse a machine without lowdown.
install: all $(if $(shell command -v lowdown),$(PROTOCOL_PAGE)) ## install under PREFIX (/usr/local), inside DESTDIR if that is set
	@BUILD='$(BUILD)' sh scripts/install.sh install '$(DESTDIR)' '$(PREFIX)'

uninstall: ## remove what install put there
	@BUILD='$(BUILD)' sh scripts/install.sh uninstall '$(DESTDIR)' '$(PREFIX)'

dist: ## pack the source into build/gridfire-VERSION.tar.gz
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --transform='s,^,$(DIST)/,' -czf $(BUILD)/$(DIST).tar.gz \
		Makefile README.md protocol server clients scripts tests .ci .clang-* .ruff.toml .gitattributes .gitignore \
		.eslintrc.json .tsconfig.json

deb: dist ## build a Debian package in build/deb/
	@$(SETUP) deb
	@sh scripts/debian/build.sh $(BUILD)/$(DIST).tar.gz $(VERSION) $(BUILD)/deb

test-deb: ## lint the package, and try it and its units in a throwaway container; needs root
	@[ "$$(id -u)" = 0 ] || sudo --validate
	@+$(AGAIN) test-all ONLY=package_test CASE='$(ONLY)'

$(PROTOCOL_PAGE): protocol/README.md scripts/protocol-page.sh
	@mkdir -p $(@D)
	sh scripts/protocol-page.sh $< >$@
