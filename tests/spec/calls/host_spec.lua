-- What a C host and its mods get of variadic functions, and of callbacks that unwind.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"
local shell = require "tests.spec.support.shell"

local HEADER = [[
  typedef struct Color { int r, g; } Color;
  #define COLOR_INIT { 1, 2 }
  #define SECRET(x) x
  typedef void (*Fatal)(void) ALB(unwinds);
  typedef struct Hooks { int n; Fatal fatal; void (*log)(const char *format, ...); } Hooks;
  ALB(format(text)) void TraceLog(int level, const char *text, ...);
  int set_option(int option, ...);
  void on_fatal(Fatal fatal);
  void crash(void);
  void run_mods(void);
  extern Hooks hooks;
]]

local MAIN = [[
  #include <albedo/bind.h>
  #include <albedo/mods.h>
  #include <lauxlib.h>
  #include <lualib.h>
  #include <stdarg.h>
  #include <stdio.h>
  #include "game.h"
  #include "game_reflect.h"

  Hooks hooks;
  static alb_mods *mods;
  void TraceLog(int level, const char *text, ...) {
    va_list more;
    va_start(more, text);
    printf("%d: ", level), vprintf(text, more), puts("");
    va_end(more);
  }
  int set_option(int option, ...) { return option; }
  void on_fatal(Fatal fatal) { hooks.fatal = fatal; }
  void crash(void) { hooks.fatal(), puts("C went on"); }
  void run_mods(void) { alb_mods_load(mods, "mods", NULL); }
  static void print(void *context, const char *mod, const char *text) { puts(text); }
  static void report(void *context, const alb_mod_info *mod) { puts(mod->reason); }

  int main(void) {
    alb_error error;
    alb_registry *registry = alb_registry_create(NULL, NULL);
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    mods = alb_mods_create(registry, &(alb_mods_options){.print = print, .report = report}, NULL);
    if (alb_register(registry, &game_reflect, NULL) || alb_lua_open(L, registry, NULL) ||
        alb_mods_expose(mods, "game.*", NULL))
      return 1;
    alb_value option = {alb_find_type(registry, "int", NULL), &(int){1}};
    if (alb_call(registry, "set_option", &option, 1, NULL, &error)) puts(error.message);
    if (luaL_dofile(L, "host.lua")) puts(lua_tostring(L, -1));
    alb_mods_destroy(mods);
    lua_close(L);
    alb_registry_destroy(registry);
  }
]]

local HOST = [[
  local game = require "game"
  game.on_fatal(function() error "fatal in the host" end)
  game.run_mods()
]]

local MOD = [[
  local game = require "game"
  game.TraceLog(4, "%s has %d", "crate", game.Color(game.COLOR_INIT).g)
  for _, format in ipairs { "%n", "%s", "%p", "%99999d" } do
    print(pcall(game.TraceLog, 4, format, game.Color()))
  end
  for _, name in ipairs { "set_option", "on_fatal", "SECRET" } do
    print(pcall(function() return game[name] end))
  end
  for _, name in ipairs { "fatal", "log" } do
    print(pcall(function() return game.hooks[name] end))
  end
  game.crash()
  print "the mod went on"
]]

describe("a host with mods", function()
  local output
  setup(function()
    local game = project.new(HEADER, { ["main.c"] = MAIN, ["host.lua"] = HOST,
      ["mods/a/init.lua"] = MOD })
    assert.equal(0, game:gen().status)
    local folder = game.folder
    shell.check(shell.join({ "cc", "-Iinclude", folder .. "/main.c",
      folder .. "/game_reflect.c", "-o", folder .. "/game", build.dir .. "/lib/libalbedo.a",
      "-lffi", "-lm", "-ldl", "-pthread" }, build.lua_flags(), build.flags))
    output = shell.check({ folder .. "/game" }, { cwd = folder }).stdout
  end)

  it("gives mods a function with a format, and checks each call", function()
    for _, part in ipairs { "4: crate has 2\n", "would write to memory",
      "expected string, got Color", "a mod cannot print an address", "over 4096" } do
      expect.contains(part, output)
    end
  end)

  it("hides from mods what it cannot check, and why a name was skipped", function()
    for _, part in ipairs {
      "set_option is not exposed to mods, since it is unchecked: it is variadic",
      "on_fatal is not exposed to mods, since it is unchecked: it takes a callback that unwinds",
      "Hooks.fatal is not exposed", "Hooks.log is not exposed", "has no 'SECRET'\n" } do
      expect.contains(part, output)
    end
  end)

  it("cannot call a variadic function with alb_call", function()
    expect.contains("only a script can call a variadic function", output)
  end)

  it("never unwinds through a mod", function()
    assert.matches("C went on\nthe mod went on\n.*fatal in the host", output)
  end)
end)
