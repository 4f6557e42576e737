# What other build systems and the shell read, and the ways to install. Nothing installed names the prefix.
PACKAGE := nvcc-wrap/package
MANUALS := $(foreach page,$(wildcard man/*),$(BUILD)/share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page)))
PKG_CONFIG_FILES := $(patsubst $(PACKAGE)/%,$(BUILD)/lib/pkgconfig/%,$(wildcard $(PACKAGE)/*.pc))
CMAKE_FILES := $(patsubst $(PACKAGE)/%,$(BUILD)/lib/cmake/adsmcc/%,$(wildcard $(PACKAGE)/*.cmake))
COMPLETION := $(BUILD)/share/bash-completion/completions/adsmcc
PRODUCTS += $(MANUALS) $(PKG_CONFIG_FILES) $(CMAKE_FILES) $(COMPLETION)

LLVM_MAJOR = $(notdir $(CLANG_RESOURCES))
CUDA_LIBRARIES = $(firstword $(wildcard $(CUDA_FILES)/lib64) $(CUDA_FILES)/lib)
define fill_in
@mkdir -p $(@D)
sed -e 's|@VERSION@|$(VERSION)|g; s|@CUDA@|$(CUDA_FILES)|g; s|@CUDA_LIBRARIES@|$(CUDA_LIBRARIES)|g' $< >$@
endef

$(PKG_CONFIG_FILES): $(BUILD)/lib/pkgconfig/%: $(PACKAGE)/% Makefile | tools
	$(fill_in)

$(CMAKE_FILES): $(BUILD)/lib/cmake/adsmcc/%: $(PACKAGE)/% Makefile
	$(fill_in)

$(COMPLETION): $(PACKAGE)/completion.bash
	$(fill_in)

.SECONDEXPANSION:
$(MANUALS): man/$$(@F)
	$(fill_in)

.PHONY: install uninstall dist deb
INSTALLED = $(PRODUCTS:$(BUILD)/%=%)

install: tools
	@$(PARALLEL) all
	@$(PACKAGE)/install '$(BUILD)' '$(DESTDIR)$(PREFIX)' $(INSTALLED)

uninstall:
	@$(PACKAGE)/uninstall '$(DESTDIR)$(PREFIX)' $(INSTALLED)

dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --numeric-owner --transform='s|^|adsmcc-$(VERSION)/|S' \
	  -czf $(BUILD)/adsmcc-$(VERSION).tar.gz \
	  Makefile README.md .ci $(wildcard .clang-* .gitignore .shellcheckrc) docs man nvcc-wrap runtime samples tests translator

deb: tools
	rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb PREFIX=/usr
	install -d -m 755 $(BUILD)/deb $(BUILD)/deb/DEBIAN
	gzip -9n $(BUILD)/deb/usr/share/man/*/*
	sed -e 's|@VERSION@|$(VERSION)|; s|@LLVM@|$(LLVM_MAJOR)|g' -e "s|@ARCHITECTURE@|$$(dpkg --print-architecture)|" \
	  $(PACKAGE)/control >$(BUILD)/deb/DEBIAN/control
	dpkg-deb --root-owner-group --build $(BUILD)/deb $(BUILD)
