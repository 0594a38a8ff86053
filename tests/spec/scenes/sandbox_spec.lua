-- The sandbox as a script sees it, through its generated module.
local albedo = require "albedo"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local sandbox = require "sandbox"
local shell = require "tests.spec.support.shell"

local Vec3 = sandbox.Vec3
local DT = 1 / 240
local GROUND = { mode = "static", shape = { kind = "plane", plane = { normal = { 0, 1, 0 } } } }

local function assert_vector(wanted, got) assert.near(0, (got - wanted):length(), 1e-12) end

describe("the sandbox's values", function()
  it("have operators", function()
    local a, b = Vec3(1, 2, 3), Vec3(0, 1, 0)
    assert_vector({ 1, 4, 3 }, a + b * 2)
    assert_vector({ 2, 3, 6 }, 2 * a - b)
    assert_vector({ -0.5, -1, -1.5 }, -a / 2)
    local turn = sandbox.quat_from_axis_angle({ 0, 0, 1 }, math.pi / 2)
    assert_vector({ -1, 0, 0 }, turn * b)
    assert_vector({ 0, -1, 0 }, turn * turn * b)
  end)

  it("start as their init functions say", function()
    local body = sandbox.Body { pos = { 1, 2, 3 } }
    assert.same({ 1, 1, 0.5 }, { body.mass, body.rot.w, body.shape.sphere.radius })
    assert.equal(1, sandbox.Quat().w)
  end)

  it("have properties, and methods added from Lua", function()
    function sandbox.Body:momentum() return self.vel * self.mass end
    local body = sandbox.Body { vel = { 3, 4, 0 }, mass = 2 }
    assert.same({ 5, 25 }, { body.speed, body.energy })
    body.speed = 10
    assert_vector({ 12, 16, 0 }, body:momentum())
    expect.raises("energy", function() body.energy = 1 end)
  end)

  it("show only the active member of a shape", function()
    local shape = sandbox.Body().shape
    expect.raises("box", function() return shape.box end)
    shape.kind = "box"
    assert_vector({ 0, 0, 0 }, shape.box.size)
  end)

  it("refuse what their annotations rule out", function()
    local world <close> = sandbox.world_new()
    local body = world:add {}
    expect.raises("Body.mass", function() body.mass = 0 end)
    expect.raises("Body.id", function() body.id = 7 end)
    expect.raises("finite", function() body.pos.x = 0 / 0 end)
    expect.raises("finite", function() body.vel = { math.huge, 0, 0 } end)
    expect.raises("World.body_count", function() world.body_count = 9 end)
    expect.raises("World.bodies", function() world.bodies = nil end)
    assert.has_error(function() world.bodies[1] = sandbox.Body() end)
    assert.has_error(function() albedo.copy(world) end)
    expect.raises("dt", world.step, world, 0)
  end)
end)

describe("a sandbox world", function()
  it("lists its bodies and contacts", function()
    local world <close> = sandbox.world_new()
    local ground, ball = world:add(GROUND), world:add { pos = { 0, 0.25, 0 } }
    local touching, deepest = world:contact(ball, nil)
    assert.same({ true, 0.25 }, { touching, deepest.depth })
    assert.is_true(world:step(DT))
    assert.same({ 2, 1 }, { #world.bodies, #world.contacts })
    assert.equal(ball, world.bodies[2])
    assert.equal(ground, world:find(world.contacts[1].a))
  end)

  it("is kept alive by its bodies", function()
    local body = sandbox.world_new():add { mass = 3 }
    collectgarbage()
    collectgarbage()
    assert.equal(3, body.mass)
  end)

  it("takes its bodies with it, however they were reached", function()
    local world = sandbox.world_new()
    local added = world:add {}
    world:add {}
    collectgarbage()
    local listed, pos = world.bodies[2], added.pos
    world:free()
    for _, gone in ipairs { world, added, listed, pos } do assert.is_false(albedo.valid(gone)) end
    expect.raises("Body", function() return listed.mass end)
  end)

  it("ends a body that is removed", function()
    local world <close> = sandbox.world_new()
    local first, second = world:add {}, world:add {}
    assert.is_true(world:remove(first))
    expect.raises("Body", function() return first.pos end)
    assert.equal(second, world.bodies[1])
  end)

  it("can be a Lua value", function()
    local world = sandbox.World { gravity = { 0, -1, 0 } }
    local body = world:add {}
    world:step(1)
    assert.equal(-1, body.vel.y)
  end)

  it("calls on_contact, which may remove bodies but not free the world", function()
    local world <close> = sandbox.world_new()
    world:add(GROUND)
    local ball, kept = world:add { pos = { 0, 0.25, 0 } }, nil
    function world.on_contact(self, contact)
      kept = contact
      assert.has_error(function() self:free() end)
      self:remove(self:find(contact.b))
    end
    assert.is_true(world:step(DT))
    assert.is_true(world:step(DT))
    assert.is_false(albedo.valid(ball))
    assert.near(0.25, kept.depth, 1e-15)
  end)

  it("raises an error in on_contact from the step, and carries on", function()
    local world <close> = sandbox.world_new()
    world:add(GROUND)
    world:add {}
    world.on_contact = function() error "ouch" end
    expect.raises("ouch", world.step, world, DT)
    world.on_contact = nil
    assert.is_true(world:step(DT))
  end)
end)

describe("a sandbox mesh", function()
  local CORNERS = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 0.1, 0.1, 0.1 } }

  it("gives contacts with no world", function()
    local mesh <close> = assert(sandbox.mesh_new_hull(CORNERS))
    local ball, rock = { pos = { 0.25, -0.125, 0.25 } }, { shape = { kind = "hull" } }
    local touching, contact = sandbox.body_contact(ball, nil, rock, mesh)
    assert.same({ true, 0.375, 4 }, { touching, contact.depth, #mesh.vertices })
    assert_vector({ 0, -1, 0 }, contact.normal)
    expect.contains("mesh_new_hull", select(3, sandbox.body_contact(ball, nil, rock, nil)))
  end)

  it("cannot be changed or freed once a world has it", function()
    local world <close> = sandbox.world_new()
    local original <close> = sandbox.mesh_new_hull(CORNERS)
    local mesh = world.meshes[world:add_mesh(original)]
    expect.raises("read-only", function() mesh.triangles[1].a = 99 end)
    expect.raises("read-only", function() mesh.vertices = {} end)
    assert.has_error(function() mesh:free() end)
    for id = 2, 9 do assert.equal(id, world:add_mesh(world.meshes[1])) end
    assert.equal(0, world:add_mesh(sandbox.Mesh()))
  end)
end)

describe("the sandbox's adapter", function()
  local engine = require "albedo.scene.sandbox"

  it("counts a mesh's corners from 1", function()
    local world <close> = engine.new_world()
    local vertices = { { x = 0, y = 0, z = 0 }, { x = 1, y = 0, z = 0 }, { x = 0, y = 0, z = 1 } }
    local surface = { vertices = vertices, triangles = { { 1, 3, 2 } } }
    local options = { mode = "static", vertices = vertices, triangles = surface.triangles }
    assert.same({ "mesh", surface }, { engine.geometry(world, engine.add(world, "mesh", options)) })
    options.triangles = { { 1, 2, 4 } }
    expect.raises("beyond the 3 vertices", engine.add, world, "mesh", options)
  end)

  it("gives a joint its stops", function()
    local world <close> = engine.new_world()
    local weight = engine.add(world, "sphere", { radius = 1 })
    local joint = engine.joint(world, "slider", weight, nil, { axis = { 0, 1, 0 }, low = -0.5 })
    for _ = 1, 240 do engine.step(world, DT) end
    assert.near(-0.5, world:joint_position(joint), 1e-6)
    expect.raises("low and high", engine.joint, world, "hinge", weight, nil, { high = 4 })
    engine.remove(world, joint)
    assert.same({ false, 0 }, { albedo.valid(joint), #world.joints })
  end)
end)

describe("the sandbox's source", function()
  local FOLDER = "samples/sandbox/"
  local SOURCES = files.list(FOLDER, "%.[ch]$")

  it("has no Lua in it", function()
    for _, name in ipairs(SOURCES) do
      assert.is_nil(files.read(FOLDER .. name):lower():find "%f[%a]lua", name)
    end
  end)

  it("makes a new field scriptable with no other edit", function()
    local copy = {}
    for _, name in ipairs(SOURCES) do copy[name] = files.read(FOLDER .. name) end
    copy["body.h"] = copy["body.h"]
      :gsub("} Body;", "int team ALB(range(0, 3));\n%0")
      :gsub("} SphereShape;", "bool hollow;\n%0")
    copy["new.lua"] = [[
      scene("new fields", function(s)
        local ball = s:sphere { radius = 1, team = 2, hollow = true }
        s:step()
        assert.same({ 2, true }, { ball.team, ball.shape.sphere.hollow })
        assert.has_error(function() ball.team = 4 end)
      end)]]
    local folder = files.temp_dir(copy)
    shell.check(shell.join({ build.command, "build", "sandbox", "sandbox.h" },
      files.list(folder, "%.c$"), { "--pkg", "ode", "--pkg", "qhull_r",
        "-o", "out", "--", "-O0", "-lm" }, build.flags),
      { cwd = folder })

    local stock = build.albedo({ "test", "new.lua" }, { cwd = folder })
    expect.contains("has no option 'hollow'", stock.stdout)
    local env = { LUA_CPATH = "out/?.so" }
    local edited = build.albedo({ "test", "new.lua" }, { cwd = folder, env = env })
    expect.contains("1 passed, 0 failed", edited.stdout)
  end)
end)
