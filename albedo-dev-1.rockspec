-- Run `luarocks make` in a checkout. It installs the module `albedo` and the command.
rockspec_format = "3.0"
package = "albedo"
version = "dev-1"
source = { url = "." }
description = {
  summary = "Lua bindings for C and C++, from their headers",
  license = "MIT",
}
supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.6" }

-- The command links Lua, whose library only pkg-config knows.
local make = [[make BUILD=build/rock CC="$(CC)" CFLAGS="$(CFLAGS)" ]]
  .. [[LUA_PKG=lua`"$(LUA)" -e "io.write(_VERSION:sub(5))"` ]]

build = {
  type = "command",
  build_command = make .. "rock",
  install_command = make
    .. [[install-rock PREFIX="$(PREFIX)/albedo" ROCK_BIN="$(BINDIR)" ROCK_LIB="$(LIBDIR)"]],
  copy_directories = {},
}
