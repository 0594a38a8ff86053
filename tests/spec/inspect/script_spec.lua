local albedo = require "albedo"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local inspect = require "albedo.inspect"
local modules = require "tests.spec.support.modules"
local post = require "tests.spec.support.post"

local m, folder = modules.from_text([[
typedef struct Point { float x, y; } Point;
typedef struct Pet { char name[8]; } Pet;
typedef struct World {
  float time ALB(range(0, 100));
  Point home ALB(range(0, 1)), fixed ALB(readonly), secret ALB(net_transient), free;
  Pet *pet, *spare;
  Pet *pets[2] ALB(len(pet_count));
  int pet_count;
  Point *points ALB(len(point_count));
  int point_count;
  void (*on_reset)(void);
} World;
void world_step(World *world, float dt);
void world_reset(World *world);
]], [[
void world_step(World *world, float dt) { world->time += dt; }
void world_reset(World *world) { world->time = 0; if (world->on_reset) world->on_reset(); }
]], { name = "inspected" })

describe("albedo.inspect", function()
  it("shows and edits a script's own value", function()
    local world = m.World { time = 2 }
    local inspector <close> = inspect.start { roots = { world = world } }
    expect.contains("'value':2.0", post(inspector, "get", "{'path':'world.time'}"))
    post(inspector, "set", "{'path':'world.home','value':{'y':0.5}}")
    assert.equal(0.5, world.home.y)
    expect.contains("out of range", post(inspector, "set", "{'path':'world.time','value':101}"))
    assert.equal(0, inspector:poll())
  end)

  it("lets a script be paused and stepped", function()
    local inspector <close> = inspect.start()
    expect.contains("no hook", post(inspector, "pause", "{}"))
    assert.is_true(inspector:playing())
    expect.contains("'paused':true", post(inspector, "pause", "{'request':'pause'}"))
    assert.is_false(inspector:playing())
    post(inspector, "pause", "{'request':'step'}")
    assert.same({ true, false }, { inspector:playing(), inspector:playing() })
    post(inspector, "pause", "{'request':'resume'}")
    assert.is_true(inspector:playing())
  end)

  it("does not point an element that comes back to a script's value that has gone", function()
    local world = m.World()
    local inspector <close> = inspect.start { roots = { world = world } }
    world.pets[1] = m.Pet { name = "Rex" }
    post(inspector, "remove", "{'path':'world.pets[0]','record':''}")
    collectgarbage()
    collectgarbage()
    expect.contains("something that has ended", post(inspector, "undo", "{}"))
    assert.equal(0, #world.pets)
  end)

  it("keeps its roots alive until they are removed, or it stops", function()
    local seen = setmetatable({}, { __mode = "v" })
    local inspector = inspect.start()
    for _, name in ipairs { "a", "b" } do
      local pet = m.Pet { name = name }
      seen[name] = pet
      inspector:root(name, pet)
    end
    inspector:root("a", nil)
    collectgarbage()
    collectgarbage()
    assert.is_nil(seen.a)
    expect.contains("'total':1", post(inspector, "list", "{}"))
    expect.contains("'value':'b'", post(inspector, "get", "{'path':'b.name'}"))
    inspector:stop()
    inspector:stop()
    local another <close> = inspect.start()
    expect.contains("'total':0", post(another, "list", "{}"))
    collectgarbage()
    assert.is_nil(seen.b)
    expect.raises("the inspector has stopped", inspector.poll, inspector)
  end)

  it("leaves no pointer to a value that is collected", function()
    local world = m.World { pet = m.Pet { name = "Rex" } }
    local inspector <close> = inspect.start { roots = { world = world } }
    local link = "'value':{'path':'world.pet'}}"
    expect.contains("'name':'Rex'", post(inspector, "set", "{'path':'world.spare'," .. link))
    assert.equal(world.pet, world.spare)
    expect.contains("only a script", post(inspector, "insert", "{'path':'world.pets'," .. link))
    world.pet = nil
    for _ = 1, 3 do collectgarbage() end
    assert.is_nil(world.spare)
  end)

  it("calls exposed functions, whose callbacks may fail or stop it", function()
    local world = m.World { time = 5 }
    local inspector = inspect.start { roots = { world = world }, expose = { "world_reset" } }
    local call = "{'name':'world_reset','args':[{'path':'world'}]}"
    world.on_reset = function() error "from the callback" end
    expect.contains("from the callback", select(2, post(inspector, "call", call)))
    assert.equal(0, world.time)
    world.on_reset = function() inspector:stop() end
    post(inspector, "call", call)
    expect.raises("has stopped", inspector.poll, inspector)
  end)

  it("refuses what cannot be a root", function()
    local world = m.World { points = { { 1, 2 } } }
    local inspector <close> = inspect.start()
    for object, reason in pairs {
      [{}] = "expected a reflected struct", [albedo.array("Pet", 2)] = "put it in one",
      [world.fixed] = "read-only", [world.home] = "has rules", [world.secret] = "net_transient",
      [world.points[1]] = "it can move",
    } do
      expect.raises(reason, inspector.root, inspector, "x", object)
    end
    inspector:root("x", world.free)
    expect.contains("'type':'Point'", post(inspector, "list", "{}"))
  end)

  it("checks its options, and frees the port if they fail", function()
    local first = inspect.start { token = ("a"):rep(32) }
    local port = tonumber(first.url:match(":(%d+)/#token=" .. ("a"):rep(32) .. "$"))
    expect.raises("already in use", inspect.start, { port = port })
    expect.raises("expected seconds", first.poll, first, -1)
    first:stop()
    expect.raises("nothing", inspect.start, { port = port, expose = { "nothing" } })
    inspect.start { port = port }:stop()
    expect.raises("there is no option 'root'", inspect.start, { root = {} })
    expect.raises("port: expected an integer", inspect.start, { port = -1 })
    expect.raises("hex digits", inspect.start, { token = "secret" })
    expect.raises("roots: expected table", inspect.start, { roots = 1 })
    expect.raises("a root's name: expected string", inspect.start, { roots = { m.Pet() } })
  end)

  it("names the library that it cannot load", function()
    for _, library in ipairs { "libmicrohttpd.so.12", "libyajl.so.2" } do
      local cwd = files.temp_dir { [library] = "", ["main.lua"] = [[
        print(select(2, pcall(require "albedo.inspect".start)))]] }
      local result = build.albedo({ "run", "main.lua" },
        { cwd = cwd, env = { LD_LIBRARY_PATH = cwd } })
      assert.same({ "", 0 }, { result.stderr, result.status })
      expect.contains("the inspector needs", result.stdout)
      expect.contains(library, result.stdout)
    end
  end)

  it("runs the manual's example, under `albedo run` and in stock Lua", function()
    local example = files.read "docs/inspector-api.md":match "```lua\n(.-)```"
    files.write(folder .. "/main.lua", "local world = require 'inspected'.World()\n"
      .. example:gsub("while true", "for _ = 1, 2") .. "inspect.start()")
    local options = { cwd = folder }
    for _, result in ipairs {
      build.albedo({ "run", "main.lua" }, options), build.stock_lua({ "main.lua" }, options),
    } do
      assert.same({ "", 0 }, { result.stderr, result.status })
      assert.matches("^http://127%.0%.0%.1:%d+/#token=%x+\n$", result.stdout)
    end
  end)
end)
