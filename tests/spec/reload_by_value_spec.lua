-- Native reload, with ids, resources and lengths that are arithmetic.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local HOST = [[
#include <albedo/bind.h>
#include <albedo/reload.h>
#include <lauxlib.h>
#include <lualib.h>

static alb_reloader *reloader;
static alb_error error;

static int poll_library(lua_State *L) {
  lua_pushstring(L, alb_reloader_poll(reloader, NULL, &error) ? error.message : NULL);
  return 1;
}

int main(void) {
  alb_registry *registry = alb_registry_create(NULL, NULL);
  lua_State *L = luaL_newstate();
  reloader = alb_reloader_open(registry, "game", "./game.so", NULL, &error);
  luaL_openlibs(L);
  if (!reloader || alb_lua_open(L, registry, &error)) return 2;
  lua_register(L, "poll", poll_library);
  int failed = luaL_dofile(L, "main.lua");
  if (failed) puts(lua_tostring(L, -1));
  lua_close(L);
  alb_reloader_close(reloader);
  alb_registry_destroy(registry);
  return failed;
}
]]

-- The later version has a new field wherever it says NEW.
local HEADER = [[
#include <albedo/annotate.h>
#include <stdbool.h>
#include <stdlib.h>
typedef struct Cell { NEW int value; } Cell;
typedef struct Body { NEW int index; } ALB(handle(body_is_valid)) Body;
typedef unsigned Timer ALB(handle);
typedef struct Image { NEW int *pixels ALB(len(w * h)); int w, h; } Image;
typedef struct Grid { int w, h; Cell *cells ALB(owned, len(w * h)); } Grid;
typedef struct Scene { NEW Body body; Timer timer; Image image; Grid grid; bool gone[4]; } Scene;
extern Scene scene;
static inline bool body_is_valid(Body body) { return body.index && !scene.gone[body.index]; }
static inline Body body_at(int index) { return (Body){.index = index}; }
static inline void body_free(Body body ALB(destroys)) { scene.gone[body.index] = true; }
static inline Timer timer_at(int n) { return (Timer)n; }
static inline void timer_stop(Timer timer ALB(destroys)) { (void)timer; }
static inline void image_unload(Image image ALB(destroys)) { free(image.pixels); }
static inline Image image_load(void) ALB(owned);
static inline Image image_load(void) { return (Image){.pixels = calloc(6, 4), .w = 2, .h = 3}; }
static inline void image_halve(Image *image) { image->h /= 2; }
static inline void fill(void) { scene.grid = (Grid){2, 3, calloc(6, sizeof(Cell))}; }
static inline void empty(void) { free(scene.grid.cells); scene.grid = (Grid){0}; }
]]

local PRELUDE = [[
local albedo, m = require "albedo", require "game"
local function reload() os.rename("next.so", "game.so") local why = poll() assert(not why, why) end
local function fails(part, ...) assert(tostring(select(2, pcall(...))):find(part), part) end
]]

describe("native reload", function()
  local folder = files.temp_dir {
    ["host.c"] = HOST, ["game.c"] = '#include "game.h"\nScene scene;',
  }

  setup(function()
    shell.check(shell.join({ "cc", "-I" .. build.dir .. "/include",
      "host.c", build.dir .. "/lib/libalbedo.a", "-o", "host", "-lffi", "-lxxhash",
      "-lm" }, build.lua_flags(), build.flags), { cwd = folder })
    for version, new in pairs { first = "", wider = "double added;" } do
      files.write(folder .. "/game.h", (HEADER:gsub("NEW", new)))
      shell.check(shell.join({ build.command, "build", "game", "game.h", "game.c", "-o", version,
        "--", "-O0" }, build.flags), { cwd = folder })
    end
  end)

  local function across_reloads(code)
    files.write(folder .. "/main.lua", PRELUDE .. code)
    for version, extra in pairs { first = "\0", wider = "" } do
      files.write(folder .. "/game.so", files.read(folder .. "/first/game.so"))
      files.write(folder .. "/next.so", files.read(folder .. "/" .. version .. "/game.so") .. extra)
      shell.check({ "./host" }, { cwd = folder })
    end
  end

  it("keeps each id one value, and the stale ones stale", function()
    across_reloads [[
      local body, stale, timer, stopped = m.body_at(1), m.body_at(2), m.timer_at(1), m.timer_at(2)
      m.scene.body, m.scene.timer = body, stopped
      stale:free()
      stopped:stop()
      reload()
      assert(rawequal(body, m.body_at(1)) and rawequal(body, m.scene.body) and body.index == 1)
      assert(rawequal(timer, m.timer_at(1)) and timer.value == 1)
      fails("destroyed Body", m.body_free, stale)
      fails("destroyed Timer", m.timer_stop, stopped)
      fails("destroyed Timer", m.timer_stop, m.scene.timer)
      body:free()
      fails("destroyed Body", m.body_free, body)
    ]]
  end)

  it("unloads a resource once, with the new code", function()
    across_reloads [[
      local image, dropped = m.image_load(), m.image_load()
      local copy, pixels = albedo.copy(image), image.pixels
      m.scene.image, pixels[6] = image, 7
      reload()
      assert(dropped.w == 2 and copy.pixels[6] == 7 and pixels[6] == 7)
      image:halve()
      assert(copy.h == 1 and m.scene.image.h == 1)
      copy:unload()
      fails("destroyed Image", m.image_unload, image)
      fails("destroyed", function() return pixels[1] end)
      assert(m.scene.image.w == 0)
    ]]
  end)

  it("carries every element of an array whose length is arithmetic", function()
    across_reloads [[
      m.fill()
      local cells = m.scene.grid.cells
      cells[6].value = 7
      reload()
      assert(#cells == 6 and cells[6].value == 7 and m.scene.grid.cells[6].value == 7)
      m.empty()
    ]]
  end)
end)
