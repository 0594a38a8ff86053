local albedo = require "albedo"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local sample = require "tests.spec.samples.sample"

describe("the ODE sample", function()
  local ode, folder = sample.build("ode", "ode/ode.h")
  local world, space
  ode.init_ode()

  before_each(function() world, space = ode.world_create(), ode.hash_space_create(nil) end)
  after_each(function()
    if albedo.valid(space) then space:destroy() end
  end)

  it("simulates bit for bit as C does", function()
    local in_c, in_lua = sample.simulate("ode", folder)
    assert.matches("^[1-9]%d%d+ contacts\n", in_lua)
    assert.equal(in_c, in_lua)
  end)

  it("refuses the wrong subtype", function()
    assert.equal(2, ode.create_sphere(space, 2):sphere_get_radius())
    expect.raises("is dSphereClass", ode.geom_sphere_get_radius, ode.create_box(space, 1, 1, 1))
    expect.raises("is dSphereClass", ode.geom_sphere_get_radius, space)
    local hinge, hinge2 = ode.joint_create_hinge(world, nil), ode.joint_create_hinge2(world, nil)
    assert.equal(0, hinge:get_hinge_angle())
    hinge2:set_hinge2_param(ode.ParamVel, 3)
    assert.equal(3, hinge2:get_hinge2_param(ode.ParamVel))
    expect.raises("is dJointTypeHinge,", hinge2.get_hinge_angle, hinge2)
    expect.raises("is dJointTypeHinge2,", hinge.get_hinge2_angle1, hinge)
  end)

  it("passes a space as a geom, and gets it back as a space", function()
    local inner = ode.simple_space_create(space)
    assert.equal(1, ode.geom_is_space(inner))
    assert.is_true(rawequal(inner, space:get_geom(0)))
    expect.raises("expected Space", ode.space_get_num_geoms, ode.create_sphere(space, 1))
  end)

  it("ends bodies, their arrays and joints with their world", function()
    local group = ode.joint_group_create(0)
    local body, joint = ode.body_create(world), ode.joint_create_ball(world, group)
    local position = body:get_position()
    world:destroy()
    expect.raises("destroyed", ode.body_get_position, body)
    expect.raises("destroyed", function() return position[1] end)
    expect.raises("destroyed", ode.joint_get_type, joint)
  end)

  it("ends joints when their group is emptied", function()
    local group = ode.joint_group_create(0)
    local grouped, single = ode.joint_create_ball(world, group), ode.joint_create_ball(world, nil)
    group:empty()
    expect.raises("destroyed", ode.joint_get_type, grouped)
    assert.equal(0, single:get_num_bodies())
  end)

  it("ends geoms with the space that they are in now", function()
    local stays, leaves = ode.create_sphere(space, 1), ode.create_sphere(space, 2)
    local joins = ode.create_sphere(nil, 3)
    expect.raises("geom_get_space is 0", space.add, space, stays)
    space:remove(leaves)
    space:add(joins)
    space:destroy()
    assert.same({ false, false }, { albedo.valid(stays), albedo.valid(joins) })
    assert.equal(2, leaves:sphere_get_radius())
    leaves:destroy()
  end)

  it("refuses numbers on which ODE would abort", function()
    expect.raises("range", ode.create_sphere, space, -1)
    expect.raises("range", world.step, world, 0)
    local a, b = ode.create_sphere(space, 1), ode.create_sphere(space, 1)
    expect.raises("range", ode.collide, a, b, 4, 2 * ode.ContactGeom.size)
  end)

  it("runs the sample scenes, and fails only where its capsules meet its hulls", function()
    local outcome = sample.play(folder, "scenes.lua", files.root .. "/samples/scenes")
    assert.same({
      "a capsule sweeps past the edge of a thin hull [overlap=0.01]",
      "a capsule sweeps past the edge of a thin hull [overlap=0.1]",
      "a capsule sweeps past the edge of a thin hull [overlap=0.25]",
      "a capsule sweeps past a rough rock, tumbling, with exact contacts",
    }, outcome.failed)
    assert.same({
      ["engine 'ode' has no 'sweep', which s:sweep needs"] = true,
      ["engine 'ode' has no 'distance', which s:distance needs"] = true,
    }, outcome.lacks)
    assert.is_true(outcome.passed >= 47)
  end)

  it("passes the docs' scenes, but for those that sweep", function()
    local outcome = sample.play(folder, sample.docs_scenes())
    assert.same({ 9, {} }, { outcome.passed, outcome.failed })
  end)

  it("does all that its adapter lists", function()
    local outcome = sample.play(folder, files.root .. "/tests/fixtures/adapters/abilities.lua")
    assert.same({ {}, {} }, { outcome.failed, outcome.lacks })
  end)

  it("has wrong normals between round shapes and hulls, which `albedo compare` finds", function()
    local run = build.albedo({ "compare", "engine.lua", "--filter", "contacts: sphere-hull",
      "--filter", "contacts: capsule-hull", "--filter", "contacts: capsule-box" }, { cwd = folder })
    assert.equal(0, run.status)
    assert.matches("sphere%-hull +poor +normal %d%d°", run.stdout)
    assert.matches("capsule%-hull +poor +normal %d%d°", run.stdout)
    assert.matches("capsule%-box +good +exact", run.stdout)
  end)
end)
