local expect = require "tests.spec.support.expect"
local sample = require "tests.spec.samples.sample"

describe("the Chipmunk sample", function()
  local cp, folder = sample.build("chipmunk", "chipmunk/chipmunk.h")
  local space, body, circle, box

  before_each(function()
    space = cp.space_new()
    body = space:add_body(cp.body_new(1, 1))
    circle = space:add_shape(cp.circle_shape_new(body, 2, { 0, 0 }))
    box = space:add_shape(cp.box_shape_new(space:get_static_body(), 1, 1, 0))
  end)

  it("simulates bit for bit as C does", function()
    local in_c, in_lua = sample.simulate("chipmunk", folder)
    assert.matches("[1-9]%d%d+ contacts\n", in_lua)
    assert.equal(in_c, in_lua)
  end)

  it("refuses the wrong subtype", function()
    assert.same({ 2, 4 }, { circle:get_radius(), box:get_count() })
    expect.raises("expected CircleShape", cp.circle_shape_get_radius, box)
    local pin = cp.pin_joint_new(body, space:get_static_body(), { 0, 0 }, { 3, 4 })
    assert.equal(5, cp.pin_joint_get_dist(pin))
    expect.raises("constraint_is_gear_joint is true", cp.gear_joint_get_ratio, pin)
  end)

  it("knows a shape's subtype after the script has dropped it", function()
    circle = nil
    collectgarbage()
    local radius
    body:each_shape(function(_, shape) radius = shape:get_radius() end)
    assert.equal(2, radius)
  end)

  it("ends bodies, shapes and handlers with their space", function()
    local handler = space:add_default_collision_handler()
    expect.raises("body_get_space is 0", body.free, body)
    space:free()
    expect.raises("destroyed", cp.body_get_mass, body)
    expect.raises("destroyed", cp.shape_get_friction, circle)
    expect.raises("destroyed", cp.shape_get_friction, box)
    expect.raises("destroyed", function() return handler.type_a end)
  end)

  it("ends an arbiter with its callback", function()
    local kept, count
    space:add_default_collision_handler().begin_func = function(arbiter)
      kept, count = arbiter, arbiter:get_count()
      return 1
    end
    collectgarbage()
    space:step(0.01)
    assert.equal(1, count)
    expect.raises("destroyed Arbiter", cp.arbiter_get_count, kept)
  end)

  it("refuses to change a space during its step", function()
    space:add_default_collision_handler().begin_func = function() space:remove_shape(box) end
    expect.raises("space_is_locked is 0", space.step, space, 0.01)
    space:remove_shape(box)
    assert.is_nil(box:get_space())
  end)
end)
