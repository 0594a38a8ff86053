-- A host's declared events, and the stubs and the reference that it writes.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local server = require "tests.spec.editors.server"
local shell = require "tests.spec.support.shell"

local HOST = [[
#include <albedo/mods.h>
#include <stdio.h>
#include "game.h"
#include "game_reflect.h"
void enemy_hurt(Enemy *enemy, int damage) { enemy->hp -= damage; }
void enemy_cheat(Enemy *enemy) { enemy->hp = 100; }
static void report(void *context, const alb_mod_info *mod) { puts(mod->reason); }
int main(void) {
  World world = {0};
  alb_error error;
  alb_registry *registry = alb_registry_create(NULL, NULL);
  alb_mods *mods = alb_mods_create(registry, &(alb_mods_options){.report = report}, NULL);
  int failed = alb_register(registry, &game_reflect, &error) ||
    alb_set_root(registry, "world", alb_find_type(registry, "World", NULL), &world, &error) ||
    alb_mods_expose(mods, "World Enemy -Enemy.secret world enemy_hurt", &error) ||
    alb_mods_declare_event(mods, "hit", "Enemy victim, int damage", "A <b> blow.", &error) ||
    !alb_mods_declare_event(mods, "rob", "Vault vault", NULL, &error) || puts(error.message) < 0 ||
    alb_mods_write_stubs(mods, ".", &error) || alb_mods_load(mods, "mods", &error);
  if (failed) puts(error.message);
  alb_mods_destroy(mods);
  alb_registry_destroy(registry);
}
]]

local HEADER = [[
#include <albedo/annotate.h>
typedef struct Vault { int pin; } Vault;
typedef struct Enemy { int hp ALB(range(0, 100)); int secret; Vault *vault; } Enemy;
typedef struct World { Enemy *boss; } World;
void enemy_hurt(Enemy *enemy, int damage);
void enemy_cheat(Enemy *enemy);
]]

describe("a host that declares its events", function()
  local folder, output

  setup(function()
    local source = files.temp_dir { ["game.h"] = HEADER, ["main.c"] = HOST }
    assert.equal(0, build.albedo({ "gen", "game", "game.h" }, { cwd = source }).status)
    shell.check(shell.join({ "cc", "-Iinclude", source .. "/main.c", source .. "/game_reflect.c",
      "-o", source .. "/game", build.dir .. "/lib/libalbedo.a", "-lffi", "-lxxhash",
      "-lm", "-ldl", "-pthread" }, build.lua_flags(), build.flags))
    folder = files.temp_dir { ["mod.d.lua"] = files.read "scripts/albedo/stubs/mod.d.lua",
      ["mods/a/init.lua"] = "mod.on('hit', print) mod.on('b:x', print) mod.on('tik', print)" }
    output = shell.run({ source .. "/game" }, { cwd = folder }).stdout
  end)

  it("refuses a hidden type, and suggests an event", function()
    assert.equal("event 'rob': Vault is not exposed to mods\n" ..
      "a/init.lua:1: mod.on: the game has no event 'tik' (did you mean 'tick'?)\n", output)
  end)

  it("writes a reference of only what mods see", function()
    local reference = files.read(folder .. "/reference.md")
    expect.contains('`"hit": fun(victim: game.Enemy, damage: integer)`\n\n  A \\<b\\>', reference)
    expect.contains("- `hp: integer` (from 0 to 100)", reference)
    expect.contains('- `"world": game.World`', reference)
    for _, hidden in ipairs { "secret", "ault", "cheat" } do
      assert.is_nil(reference:find(hidden))
    end
  end)

  if build.sanitized then return end
  if not server.is_installed then return pending "lua-language-server is not on PATH" end

  it("writes stubs that type handlers and roots", function()
    local editor = server.start(folder)
    finally(function() editor:stop() end)
    local members = { hp = true, hurt = true }
    assert.same(members, editor:completions 'mod.on("hit", function(e) print(e.$) end)')
    assert.same(members, editor:completions 'print(mod.root("world").boss.$)')
    assert.same({ Enemy = true, World = true, enemy_hurt = true },
      editor:completions 'local game = require "game" print(game.$)')
  end)
end)
