-- Frames for the specs of the pictures, made with no engine.
local view = require "albedo.view"

local frames = {}

--- Text that would end a script, open an element, or break XML, and how the pictures show it.
frames.HOSTILE = [[</script><!--<script>"'&amp;]]..']]><img src=x>%1{{data}}\0\27\xff\u{2028}é'
frames.HOSTILE_SHOWN = frames.HOSTILE:gsub("[\0\27\xff]", "\u{FFFD}")

frames.SHAPES = {
  plane = { kind = "plane" },
  sphere = { kind = "sphere", radius = 0.5 },
  box = { kind = "box", size = { 1, 0.5, 0.8 } },
  capsule = { kind = "capsule", radius = 0.3, height = 1.6 },
  cylinder = { kind = "cylinder", radius = 0.4, height = 1 },
  hull = { kind = "hull",
    vertices = { { -0.5, 0, -0.5 }, { 0.5, 0, -0.5 }, { 0, 0, 0.5 }, { 0, 1, 0 } },
    triangles = { { 1, 2, 3 }, { 1, 4, 2 }, { 2, 4, 3 }, { 3, 4, 1 } } },
  mesh = { kind = "mesh",
    vertices = { { -0.5, 0, -0.5 }, { 0.5, 0, -0.5 }, { 0, 0, 0.5 }, { 0, 1, -1 } },
    triangles = { { 1, 3, 4 }, { 3, 2, 4 } } },
  heightfield = { kind = "heightfield",
    vertices = { { -0.5, 0, -0.5 }, { 0.5, 0.4, -0.5 }, { -0.5, 0, 0.5 }, { 0.5, 0, 0.5 } },
    triangles = { { 1, 3, 2 }, { 2, 3, 4 } } },
}
frames.SHAPES.compound = { kind = "compound", parts = {
  { shape = frames.SHAPES.box, pos = { 0, 0, 0 }, rot = { 0.5 ^ 0.5, 0, 0, 0.5 ^ 0.5 } },
  { shape = frames.SHAPES.sphere, pos = { 0.75, 0, 0 }, rot = { 1, 0, 0, 0 } },
} }

function frames.body(id, name, shape, pos, more)
  local body = { id = id, name = name, mode = shape == "plane" and "static" or "dynamic",
    shape = frames.SHAPES[shape] or shape, pos = pos, rot = { 1, 0, 0, 0 }, vel = { 0, 0, 0 },
    spin = { 0, 0, 0 } }
  for key, value in pairs(more or {}) do body[key] = value end
  return body
end

function frames.frame(step, bodies, contacts, values)
  return { step = step, time = step / 240, bodies = bodies, contacts = contacts or {},
    values = values }
end

--- A recorder of `make(step)` for the steps 0 to `last`.
function frames.record(last, make)
  local recorder = view.recorder()
  for step = 0, last do recorder:add(make(step)) end
  return recorder
end

--- A ball sinks 1 cm a step from y = 1.48, and so is 2 cm into the ground at step 100.
--- A crate is there for the steps 20 to 39.
function frames.sinking(step)
  local y = 1.48 - step / 100
  local bodies = { frames.body(1, "ground", "plane", { 0, 0, 0 }),
    frames.body(2, "ball", "sphere", { 0, y, 0 }, { vel = { 0, -2.4, 0 }, spin = { 0, 3, 4 } }) }
  if step >= 20 and step < 40 then
    table.insert(bodies, frames.body(3, "crate", "box", { 1.2, 0.25, 0 }, { mode = "kinematic" }))
  end
  local contact = { a = 2, b = 1, point = { 0, 0, 0 }, normal = { 0, 1, 0 }, depth = 0.5 - y }
  return frames.frame(step, bodies, { step > 98 and contact or nil }, { energy = step * 2 })
end

local FLOOR, BULLET = { kind = "box", size = { 3, 0.01, 3 } }, { kind = "sphere", radius = 0.1 }

--- A bullet falls 1 m a step from y = 5.2, through a thin floor, beside a crate.
function frames.tunnelling(step)
  return frames.frame(step, {
    frames.body(1, "floor", FLOOR, { 0, 0, 0 }, { mode = "static" }),
    frames.body(2, "crate", "box", { 1, 0.25, 0 }, { mode = "kinematic" }),
    frames.body(3, "bullet", BULLET, { 0, 5.2 - step, 0 }),
  })
end

--- A ball 1 m over the ground, with one of each kind of query and a joint.
function frames.queried()
  local frame = frames.frame(0, { frames.body(1, "ground", "plane", { 0, 0, 0 }),
    frames.body(2, "ball", "sphere", { 0, 1.5, 0 }) })
  local up = { 0, 1, 0 }
  frame.queries = {
    { kind = "sweep", a = 2, b = 1, from = { 0, 1.5, 0 }, rot = { 1, 0, 0, 0 }, found = true,
      motion = { 4, -2, 0 }, fraction = 0.5, point = { 2, 0, 0 }, normal = { 0.6, 0.8, 0 } },
    { kind = "sweep", a = 2, b = 1, from = { 0, 1.5, 0 }, rot = { 1, 0, 0, 0 }, found = true,
      motion = { 4, -2, 0 }, fraction = 0.5, point = { 2, 0, 0 }, normal = up, reference = true },
    { kind = "ray", b = 1, from = { -2, 2, 0 }, motion = { 0, -1e6, 0 }, found = true,
      point = { -2, 0, 0 }, normal = up, distance = 2 },
    { kind = "ray", from = { -2, 2, 0 }, motion = { 0, 1e6, 0 }, found = false },
    { kind = "distance", a = 2, b = 1, found = true, distance = 1, point_a = { 0, 1, 0 },
      point_b = { 0, 0, 0 }, normal = up },
    { kind = "contact", a = 2, b = 1, found = false },
  }
  frame.joints =
    { { kind = "hinge", a = 2, anchor_a = { 0, 3, 0 }, anchor_b = { 0, 3.25, 0 }, axis = up } }
  return frame
end

--- `count` spheres on a grid, each touching the ground.
function frames.crowd(step, count)
  local bodies, contacts = { frames.body(0, "ground", "plane", { 0, 0, 0 }) }, {}
  for i = 1, count do
    local x, z = i % 32 * 1.1 + step / 700, i // 32 * 1.1
    bodies[i + 1] = frames.body(i, "", "sphere", { x, 0.5, z })
    contacts[i] = { a = i, b = 0, point = { x, 0, z }, normal = { 0, 1, 0 }, depth = i * 1e-6 }
  end
  return frames.frame(step, bodies, contacts)
end

return frames
