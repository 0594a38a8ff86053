-- What a host gets from the static library when it only binds.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local HOST = [[
#include <albedo/bind.h>
#include <albedo/describe.h>
#include <lauxlib.h>
#include <lualib.h>

typedef struct Ship { int hull; } Ship;
ALB_STRUCT(Ship, (int, hull));
ALB_MODULE(game, Ship);

int main(void) {
  alb_registry *registry = alb_registry_create(NULL, NULL);
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  int failed = alb_register(registry, &game_reflect, NULL) || OPEN(L, registry, NULL) ||
    luaL_dostring(L, "print(require 'game'.Ship { hull = 7 }.hull, type(require 'albedo'.save))");
  lua_close(L);
  alb_registry_destroy(registry);
  return failed;
}
]]

-- Builds and runs the host. Returns its output, and the set of the symbols that it has or imports.
local function run_host(opener, source)
  local folder = files.temp_dir { ["host.c"] = source or HOST }
  local packages = shell.check { "pkg-config", "--cflags", "--libs", build.lua, "libffi" }.stdout
  local command = { "gcc", "-DOPEN=" .. opener, "-I" .. files.root .. "/include", "host.c",
    build.dir .. "/lib/libalbedo.a", "-o", "host", "-lm" }
  for flag in packages:gmatch "%S+" do table.insert(command, flag) end
  shell.check(shell.join(command, build.flags), { cwd = folder })
  local linked = {}
  local listing = shell.check({ "nm", "-P", "host" }, { cwd = folder }).stdout
  for name in listing:gmatch "([%w_]+)[^\n]*" do linked[name] = true end
  return shell.check({ "./host" }, { cwd = folder }).stdout, linked
end

-- Of these folders and files, those from which the host took any symbol.
local function taken_from(linked, places)
  local taken = {}
  for _, place in ipairs(places) do
    local objects = {}
    for file in shell.check { "find", place, "-name", "*.c" }.stdout:gmatch "([^\n]+)c\n" do
      table.insert(objects, ("%s/obj/%so"):format(build.dir, file))
    end
    local listing = shell.check(shell.join({ "nm", "-P", "-g", "--defined-only" }, objects)).stdout
    for name in listing:gmatch "%f[%w_](alb_[%w_]+) " do
      if linked[name] and taken[#taken] ~= place then table.insert(taken, place) end
    end
  end
  return taken
end

local OPTIONAL = { "bind/inspect", "bind/mods", "bind/reload", "bind/serial", "reflect/image",
  "reflect/inspect", "reflect/os/posix/mapping.c",
  "reflect/os/posix/image.c", "reflect/os/posix/image_elf.c", "reflect/os/posix/thread.c",
  "reflect/reload", "reflect/serial" }

describe("a host that only binds", function()
  it("links no optional feature with alb_lua_open_minimal", function()
    local output, linked = run_host "alb_lua_open_minimal"
    assert.equal("7\tnil\n", output)
    assert.same({}, taken_from(linked, OPTIONAL))
    assert.is_nil(linked.pthread_create)
  end)

  it("links only saving, and a state's part in a reload, with alb_lua_open", function()
    local output, linked = run_host "alb_lua_open"
    assert.equal("7\tfunction\n", output)
    assert.same({ "bind/reload", "bind/serial", "reflect/image", "reflect/os/posix/mapping.c",
      "reflect/serial" }, taken_from(linked, OPTIONAL))
    assert.is_nil(linked.pthread_create)
  end)
end)

describe("a host links the inspector and the mod host", function()
  local function parts_for(name)
    local _, linked = run_host(name, [[
      #include <albedo/inspect.h>
      #include <albedo/mods.h>
      void (*volatile used)(void) = (void (*)(void))OPEN;
      int main(void) { return !used; }]])
    return taken_from(linked, { "bind/mods", "reflect/image", "reflect/inspect", "reflect/serial" })
  end

  it("together only if it connects them, and with no saving", function()
    assert.same({ "reflect/inspect" }, parts_for "alb_inspector_start")
    assert.same({ "bind/mods" }, parts_for "alb_mods_create")
    assert.same({ "bind/mods", "reflect/inspect" }, parts_for "alb_inspector_show_mods")
  end)
end)

it("a host that saves from C links images only if it uses them", function()
  local function parts_for(name)
    local _, linked = run_host(name, [[
      #include <albedo/image.h>
      void (*volatile used)(void) = (void (*)(void))OPEN;
      int main(void) { return !used; }]])
    return taken_from(linked, { "reflect/image", "reflect/serial/read", "reflect/serial/write" })
  end
  assert.same({ "reflect/serial/read", "reflect/serial/write" }, parts_for "alb_save")
  assert.same({ "reflect/image" }, parts_for "alb_map_image")
end)

describe("assertions", function()
  it("are in the sanitized library, and in no other", function()
    local imports = shell.check { "nm", "-P", "-u", build.dir .. "/lib/libalbedo.a" }.stdout
    assert.equal(build.sanitized, imports:find("__assert_fail", 1, true) ~= nil)
  end)
end)
