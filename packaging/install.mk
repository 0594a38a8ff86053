# The files for other build systems, `make install` and `make dist`. The Makefile includes this.

PREFIX ?= /usr/local

.PHONY: install install-lib uninstall check-prefix rock install-rock dist

# ---- pkg-config, CMake and premake ----

PACKAGE_FILES := lib/pkgconfig/albedo.pc share/albedo/premake.lua \
  $(patsubst %,lib/cmake/albedo/albedo-%.cmake,config config-version find generate)
LUA_VERSION := $(shell $(PKG_CONFIG) --modversion $(LUA_PKG) 2>/dev/null | cut -d . -f 1,2)
LUA_MODULES := lib/lua/$(or $(LUA_VERSION),5.4)
SUBSTITUTIONS := s/@VERSION@/$(VERSION)/g; s/@SONAME@/$(SONAME)/g; s/@LUA_PKG@/$(LUA_PKG)/g; \
  s/@LUA_VERSION@/$(LUA_VERSION)/g; s/@LINKED@/ffi/g

define package_file
$(BUILD)/$1: $(wildcard packaging/$(notdir $1) packaging/$(notdir $1).in) $(OBJ)/SUBSTITUTIONS.value
	$$(call step,COPY) sed '$(SUBSTITUTIONS)' $$< >$$@
endef
$(foreach file,$(PACKAGE_FILES),$(eval $(call package_file,$(file))))
lib: $(addprefix $(BUILD)/,$(PACKAGE_FILES))

# ---- Installing ----

# No shell has expanded the ~ of a quoted PREFIX, and a folder of that name is never meant.
ROOT = $(if $(filter ~%,$(firstword $(DESTDIR)$(PREFIX))), \
  $(error Write $$HOME in place of ~ in PREFIX and DESTDIR))$(call quote,$(DESTDIR)$(PREFIX))

LIBRARY_FILES := include/albedo lib/libalbedo.a lib/libalbedo.so.$(VERSION) lib/albedo.so \
  $(PACKAGE_FILES)
COMMAND_FILES := bin/albedo libexec/albedo lib/albedo share/albedo

# $(call install_files,PATHS): copies files and folders of the build to the same place under ROOT.
install_files = @set -e; root=$(ROOT); (cd $(BUILD) && find $1 -type f) | while read -r file; do \
  mode=644; [ ! -x "$(BUILD)/$$file" ] || mode=755; \
  install -D -m $$mode -- "$(BUILD)/$$file" "$$root/$$file"; done

# Installing and uninstalling remove folders whose names the source and the build also have.
check-prefix:
	@if [ $(ROOT) -ef . ] || [ $(ROOT) -ef $(BUILD) ]; then \
	  echo "PREFIX cannot be the source folder or the build folder" >&2; exit 1; fi

install-lib: check-prefix lib
	$(call install_files,$(LIBRARY_FILES))
	@install -d -- $(ROOT)/$(LUA_MODULES)
	@ln -sf -- ../../albedo.so $(ROOT)/$(LUA_MODULES)/albedo.so
	@ln -sf -- libalbedo.so.$(VERSION) $(ROOT)/lib/$(SONAME)
	@ln -sf -- $(SONAME) $(ROOT)/lib/libalbedo.so
	@install -D -m 644 -- LICENSE $(ROOT)/share/doc/albedo/LICENSE
	@printf 'Installed the library in %s\n' $(ROOT)

# An earlier version's scripts must not outlive it.
install: install-lib gen cli sandbox
	@rm -rf -- $(ROOT)/share/albedo/lua
	$(call install_files,$(COMMAND_FILES))
	@printf 'Installed the command as %s/bin/albedo\n' $(ROOT)

uninstall: check-prefix
	@root=$(ROOT); for file in $(LIBRARY_FILES) $(COMMAND_FILES) lib/cmake/albedo lib/$(SONAME) \
	  lib/libalbedo.so $(LUA_MODULES)/albedo.so share/doc/albedo; do rm -rf -- "$$root/$$file"; done

# ---- LuaRocks ----

# A rock has the sandbox only where ODE and Qhull are installed.
rock: lib gen cli $(shell $(PKG_CONFIG) --exists ode qhull_r 2>/dev/null && echo sandbox)

# LuaRocks moves a command away from its files, so it gets a script that starts the real one.
install-rock: rock
	$(call install_files,$(LIBRARY_FILES) $(COMMAND_FILES))
	@install -D -- $(BUILD)/lib/albedo.so $(call quote,$(ROCK_LIB))/albedo.so
	@printf '#!/bin/sh\nexec %s/bin/albedo "$$@"\n' $(call quote,$(ROOT)) | \
	  install -D -- /dev/stdin $(call quote,$(ROCK_BIN))/albedo

# ---- The source tarball ----

RELEASE := albedo-$(VERSION)
SHIPPED := Makefile CMakeLists.txt premake5.lua bootstrap LICENSE jsconfig.json .gitignore \
  $(sort $(wildcard *.md *.rockspec .clang-* .lua*)) .ci .github \
  bind docs include packaging reflect samples scripts tests

# It needs no git, so an unpacked tarball can make one too.
dist:
	@mkdir -p $(BUILD)
	@sed 's,^/,,; s,/$$,,' .gitignore | tar --create --gzip --file $(BUILD)/$(RELEASE).tar.gz \
	  --anchored --exclude-from - --transform 's,^,$(RELEASE)/,S' \
	  --sort name --owner 0 --group 0 --numeric-owner --mode go=rX $(SHIPPED)
	@echo $(BUILD)/$(RELEASE).tar.gz
