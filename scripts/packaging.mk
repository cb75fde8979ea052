# The part of the Makefile that installs and packs.

PREFIX ?= /usr/local
# Where the libraries go, below PREFIX.
LIBDIR ?= lib
DIST := gridfire-$(VERSION)
DIST_FILES := Makefile README.md protocol server clients scripts tests .ci .clang-* .ruff.toml \
	.gitattributes .gitignore .eslintrc.json .tsconfig.json
# The options of GNU tar or of BSD tar that leave out who packed the files. BusyBox has none.
TAR_AS_ROOT = $(shell for options in '--owner=0 --group=0' '--uid 0 --gid 0'; do \
	tar -cf /dev/null $$options Makefile 2>/dev/null && echo "$$options" && break; done)
PROTOCOL_PAGE := $(BUILD)/gridfire-protocol.7

.PHONY: install uninstall dist deb test-deb

# One man page is no reason to refuse a machine without lowdown.
install: all $(if $(shell command -v lowdown),$(PROTOCOL_PAGE)) ## install under PREFIX (/usr/local), inside DESTDIR if that is set
	@BUILD='$(BUILD)' LIBDIR='$(LIBDIR)' sh scripts/install.sh install '$(DESTDIR)' '$(PREFIX)'

uninstall: ## remove what install put there
	@BUILD='$(BUILD)' LIBDIR='$(LIBDIR)' sh scripts/install.sh uninstall '$(DESTDIR)' '$(PREFIX)'

# Each tar has options of its own to rename and sort files, so it is given a copy and a sorted list.
# COPYFILE_DISABLE keeps macOS from adding a ._ file for each.
dist: ## pack the source into build/gridfire-VERSION.tar.gz
	@rm -rf $(BUILD)/dist
	@mkdir -p $(BUILD)/dist/$(DIST)
	@cp -Rp $(DIST_FILES) $(BUILD)/dist/$(DIST)
	cd $(BUILD)/dist && COPYFILE_DISABLE=1 tar -czf ../$(DIST).tar.gz $(TAR_AS_ROOT) \
		$$(find $(DIST) ! -type d | LC_ALL=C sort)
	@rm -rf $(BUILD)/dist

deb: dist ## build a Debian package in build/deb/
	@$(SETUP) deb
	@sh scripts/debian/build.sh $(BUILD)/$(DIST).tar.gz $(VERSION) $(BUILD)/deb

test-deb: ## lint the package, and try it and its units in a throwaway container; needs root
	@[ "$$(id -u)" = 0 ] || sudo --validate
	@+$(AGAIN) test-all ONLY=package_test CASE='$(ONLY)'

$(PROTOCOL_PAGE): protocol/README.md protocol/EXTENSIONS.md scripts/protocol-page.sh
	@mkdir -p $(@D)
	sh scripts/protocol-page.sh $(filter %.md,$^) >$@
