local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local frames = require "tests.spec.view.frames"
local lom = require "lxp.lom"

local ORIGIN = { 0, 0, 0 }
local GROUND = frames.body(1, "ground", "plane", ORIGIN)

-- The elements under `node` that have this tag or class.
local function all(node, name, found)
  found = found or {}
  for _, child in ipairs(node) do
    if child.tag then
      if child.tag == name or child.attr.class == name then table.insert(found, child) end
      all(child, name, found)
    end
  end
  return found
end

local function text_of(node)
  local lines = {}
  for i, element in ipairs(all(node, "text")) do lines[i] = table.concat(element) end
  return table.concat(lines, "\n")
end

-- Returns the parsed picture of a frame, and its panels: front, side, top and close-up.
-- `frame` may be a function that makes the steps from 0 to `last`.
local function draw(frame, info, last)
  local path = files.temp_dir() .. "/step.svg"
  local make = last and frame or function() return frame end
  assert(frames.record(last or 0, make):write_svg(path, info))
  local root = assert(lom.parse(files.read(path)))
  for _, tag in ipairs { "path", "circle", "text" } do
    for _, element in ipairs(all(root, tag)) do
      local place = element.attr.d or (element.attr.cx or element.attr.x)
      assert.is_nil(place:find "nan" or place:find "inf")
    end
  end
  return root, all(root, "svg")
end

-- Pixels to the metre, as a reader would get them from the scale bar.
local function scale_of(panel)
  return all(panel, "rule")[1].attr.d:match "h%-([%d.]+)" / all(panel, "scale")[1][1]:match "%S+"
end

-- The width and height in metres of the corners of a path, and the pixel of its top left.
local function extent(panel, element)
  local left, right, top, bottom = math.huge, -math.huge, math.huge, -math.huge
  for x, y in element.attr.d:gmatch "[ML](%S+) ([-%d.]+)" do
    left, right = math.min(left, x + 0), math.max(right, x + 0)
    top, bottom = math.min(top, y + 0), math.max(bottom, y + 0)
  end
  return (right - left) / scale_of(panel), (bottom - top) / scale_of(panel), left, top
end

local function radius_of(element) return tonumber(element.attr.d:match "A(%S+)") end

local function assert_size(width, height, panel, class)
  local got_width, got_height = extent(panel, all(panel, class)[1])
  assert.near(width, got_width, 0.01)
  assert.near(height, got_height, 0.01)
end

local function alone(kind, more)
  return select(2, draw(frames.frame(0, { frames.body(2, "", kind, ORIGIN, more) })))
end

describe("the SVG of a step", function()
  it("gives the failure, the contacts and the poses", function()
    local root, panels = draw(frames.sinking(100),
      { title = "a ball sinks", message = "too deep\n  got 0.02", file = "a.lua", line = 7 })
    local text = text_of(root)
    expect.contains("a ball sinks\nstep 100, t = 0.416667 s   a.lua:7\ntoo deep\n  got 0.02", text)
    expect.contains("c1  ball out of ground\n    depth 0.02 m   normal (0, 1, 0)   point (0, 0, 0)",
      text)
    expect.contains("ball: dynamic sphere\n    pos (0, 0.48, 0)   rot xyzw (0, 0, 0, 1)\n"
      .. "    vel (0, -2.4, 0)   spin (0, 3, 4)", text)
    expect.contains("\nc1\nball\nground", text_of(panels[1]))
    expect.contains("depth 0.02 m", text_of(panels[4]))
  end)

  it("puts the ball, the ground and the contact where they are", function()
    local front = select(2, draw(frames.sinking(100)))[1]
    local scale, ground = scale_of(front), select(4, extent(front, all(front, "edges")[1]))
    assert.near(0.5, radius_of(all(front, "solid")[1]) / scale, 0.002)
    assert.near(0.48, (ground - all(front, "origin")[1].attr.cy) / scale, 0.002)
    assert.equal(ground, select(4, extent(front, all(front, "area")[1])))
    expect.contains(("M0.0 %.1fl0.0 -44.0"):format(ground),
      all(all(front, "contact")[1], "path")[1].attr.d)
  end)

  it("draws each faceted shape to scale in all three views", function()
    for kind, size in pairs { box = { 1, 0.5, 0.8 }, cylinder = { 0.8, 1, 0.8 },
      hull = { 1, 1, 1 }, mesh = { 1, 1, 1.5 } } do
      local panels, class = alone(kind), kind == "mesh" and "area" or "solid"
      assert_size(size[1], size[2], panels[1], class)
      assert_size(size[3], size[2], panels[2], class)
      assert_size(size[1], size[3], panels[3], class)
    end
  end)

  it("draws a box's near edges, and no diagonal", function()
    assert.equal(4, select(2, all(alone("box")[1], "edges")[1].attr.d:gsub("M", "")))
  end)

  it("turns a capsule the right way", function()
    local half = math.rad(30) / 2
    local front = alone("capsule", { rot = { math.cos(half), 0, 0, math.sin(half) } })[1]
    assert.near(0.3, radius_of(all(front, "solid")[1]) / scale_of(front), 0.002)
    assert_size(0.5, math.sqrt(0.75), front, "guide")
    assert.matches("^M%-%S+ %-", all(front, "guide")[1].attr.d) -- its top leans to -x
  end)

  it("shows the deepest normal at its true angle", function()
    local frame = frames.sinking(100)
    table.insert(frame.contacts, { a = 2, b = 1, point = ORIGIN, normal = { 0.36, 0.8, -0.48 },
      depth = 0.1 })
    local close_up = select(2, draw(frame))[4]
    expect.contains("l26.4 -35.2", all(all(close_up, "contact")[1], "path")[1].attr.d)
  end)

  it("puts the contact that the scene asked for before a deeper one", function()
    local frame = frames.sinking(100)
    table.insert(frame.contacts, { a = 1, b = 2, point = ORIGIN, normal = { 0, -1, 0 },
      depth = 0.001, asked = true })
    local root, panels = draw(frame)
    expect.contains("c1  ground out of ball (queried)", text_of(root))
    expect.contains("depth 0.001 m", text_of(panels[4]))
  end)

  it("turns round a contact that would push the ground", function()
    local frame = frames.sinking(100)
    frame.contacts = { { a = 1, b = 2, point = ORIGIN, normal = { 0, -1, 0 }, depth = 0.5 } }
    expect.contains("ball out of ground\n    depth 0.5 m   normal (0, 1, 0)", text_of(draw(frame)))
  end)

  it("frames a ball of any size, beside a vast floor or a runaway", function()
    for _, radius in ipairs { 1e-6, 1, 1e6 } do
      local floor = { kind = "box", size = { 1e4 * radius, radius, 1e4 * radius } }
      local ball = { kind = "sphere", radius = radius }
      local front = select(2, draw(frames.frame(0, { GROUND,
        frames.body(2, "floor", floor, { 0, -radius / 2, 0 }, { mode = "static" }),
        frames.body(3, "runaway", ball, { 0, -1e5 * radius, 0 }),
        frames.body(4, "ball", ball, { 0, radius, 0 }) })))[1]
      assert.equal(125, radius_of(all(front, "solid")[2]))
      assert.near(1, radius * scale_of(front) / 125, 0.002)
    end
  end)

  it("shows the reference's contact beside the engine's, at their true angle", function()
    local frame = frames.sinking(100)
    frame.contacts = {
      { a = 2, b = 1, point = ORIGIN, normal = { 0, 0.8, 0.6 }, depth = 0.02, asked = true },
      { a = 2, b = 1, point = ORIGIN, normal = { 0.6, 0.8, 0 }, depth = 0.02, asked = true,
        reference = true },
    }
    local root, panels = draw(frame)
    expect.contains("c2  ball out of ground (reference)", text_of(root))
    expect.contains("c1 and its reference: their normals are 50.2° apart", text_of(panels[4]))
    local angles = {}
    for i, class in ipairs { "contact", "reference" } do
      local x, y = all(all(panels[4], class)[1], "path")[1].attr.d:match "l(%S+) (%S+)"
      angles[i] = math.deg(math.atan(y + 0, x + 0))
    end
    assert.near(50.2, math.abs(angles[1] - angles[2]), 0.2)
  end)

  it("draws and lists sweeps, rays, distances and joints", function()
    local root, panels = draw(frames.queried())
    expect.contains("Queries: 6\nq1  ball, swept, hits ground\n    motion (4, -2, 0)   fraction 0.5"
      .. "   normal (0.6, 0.8, 0)   point (2, 0, 0)\nq2  ball, swept, hits ground (reference)",
      text_of(root))
    for _, text in ipairs { "q3  a ray hits ground", "q4  a ray hits nothing", "distance 1 m",
      "q6  no contact of ball and ground", "j1  hinge joint of ball and the world", "gap 0.25" } do
      expect.contains(text, text_of(root))
    end
    expect.contains("q1 and its reference: their normals are 36.9° apart", text_of(panels[4]))
    local front, sizes = panels[1], {}
    for i, line in ipairs(all(front, "line")) do
      sizes[i] = ("%.1f %.1f"):format(extent(front, line))
    end
    assert.same({ "0.0 1.5", "0.0 1.0", "0.0 2.0", "2.0 1.0", "2.0 1.0" }, sizes)
    local ball, ghost = all(front, "origin")[1].attr, all(all(front, "ghost")[1], "origin")[1].attr
    assert.near(2, (ghost.cx - ball.cx) / scale_of(front), 0.01)
  end)

  it("draws each part of a compound, and a sensor as such", function()
    local front = alone("compound", { sensor = true })[1]
    assert_size(0.5, 1, front, "solid")
    assert.near(0.5, radius_of(all(front, "solid")[2]) / scale_of(front), 0.002)
    assert.equal(1, #all(front, "dynamic sensor chosen"))
    assert_size(1, 0.4, alone("heightfield")[1], "area")
  end)

  it("shows where a body was at step 0, and its path", function()
    local front = select(2, draw(frames.sinking, nil, 100))[1]
    expect.contains("step 0", text_of(front))
    assert_size(0, 1, front, "trail")
    local now, start = all(front, "origin")[1].attr, all(all(front, "ghost")[1], "origin")[1].attr
    assert.near(1, (now.cy - start.cy) / scale_of(front), 0.01)
  end)

  it("frames a body that has tunnelled where it went through", function()
    local root, panels = draw(frames.tunnelling, nil, 1000)
    expect.contains("Bodies: 3\nbullet: dynamic sphere, left after step 5", text_of(root))
    expect.contains("bullet, step 5\nbullet is 995 m away", text_of(panels[1]))
    assert.is_true(radius_of(all(all(panels[1], "left")[1], "solid")[1]) > 6)
    expect.contains("The whole path of bullet", text_of(panels[4]))
  end)

  it("finds the step at which a body blew up, but takes no ordinary flight for that", function()
    for wanted, height in pairs {
      ["left after step 60"] = function(n) return n <= 60 and 0.5 or 1e4 * n end,
      ["not drawn, left after step 70"] = function(n) return n <= 70 and n or 0 / 0 end,
      ["left after step 80"] = function(n) return n <= 80 and n / 2 or 10.0 ^ (n - 78) end,
      ["ball: dynamic sphere\n"] = function(n) return 500 - n end,
    } do
      local root = draw(function(n)
        return frames.frame(n, { GROUND, frames.body(2, "ball", "sphere", { 0, height(n), 0 }) })
      end, nil, 100)
      expect.contains(wanted, text_of(root))
    end
  end)

  it("keeps labels off each other", function()
    local bodies, rows = {}, {}
    for i = 1, 12 do bodies[i] = frames.body(i, "", "sphere", { 0, i / 1000, 0 }) end
    for i, label in ipairs(all(select(2, draw(frames.frame(0, bodies)))[1], "name")) do
      rows[i] = tonumber(label.attr.y)
    end
    table.sort(rows)
    assert.equal(12, #rows)
    for i = 2, 12 do assert.is_true(rows[i] - rows[i - 1] > 13) end
  end)

  it("lists first what it cannot draw", function()
    local nan = 0 / 0
    local text = text_of(draw(frames.frame(0, { GROUND, frames.body(2, "fine", "box", ORIGIN),
      frames.body(3, "lost", "box", { nan, 1e300, -math.huge }),
      frames.body(4, "spun", "hull", ORIGIN, { rot = { nan, 0, 0, 0 } }) },
      { { a = 2, b = 1, point = ORIGIN, normal = { nan, 0, 0 }, depth = 1 },
        { a = 3, b = 1, point = { nan, 0, 0 }, normal = ORIGIN, depth = nan } })))
    expect.contains("c1  lost out of ground\n    depth NaN m", text)
    expect.contains("Bodies: 4\nlost: dynamic box, not drawn\n    pos (NaN, 1e+300, -inf)", text)
    expect.contains("spun: dynamic hull, not drawn", text)
  end)

  it("takes an empty scene, and a body that has only a position", function()
    expect.contains("Bodies: 0", text_of(draw(frames.frame(0, {}))))
    local root = draw { step = 0, time = 0, bodies = { { id = 5, pos = { 1, 2, 3 } } } }
    expect.contains("unknown 5: dynamic unknown\n    pos (1, 2, 3)", text_of(root))
  end)

  it("draws 1,000 bodies, and cuts lists and messages short", function()
    local root, panels = draw(frames.crowd(0, 1000), { message = ("é"):rep(1e5) })
    assert.equal(1000, #all(panels[3], "solid"))
    assert.equal(1000, #all(panels[3], "contact"))
    assert.equal(25, #all(root, "bad"))
    expect.contains("c1  sphere 1000 out of ground", text_of(root))
    expect.contains("and 989 more", text_of(root))
  end)

  it("draws a mesh of too many triangles as its bounds", function()
    local mesh = { kind = "mesh", vertices = frames.SHAPES.mesh.vertices, triangles = {} }
    for i = 1, 20001 do mesh.triangles[i] = { 1, 2, 3 } end
    assert_size(1.5, 1, alone(mesh)[2], "guide")
  end)

  it("keeps names and messages as text", function()
    local text, shown = frames.HOSTILE, frames.HOSTILE_SHOWN
    local root = draw(frames.frame(0, { frames.body(1, "</text>&\"\0\xff", "sphere", ORIGIN) }),
      { title = text, message = text, file = text })
    assert.equal(shown, table.concat(all(root, "title")[1]))
    expect.contains(("%s\nstep 0, t = 0 s   %s\n%s\n"):format(shown, shown, shown), text_of(root))
    expect.contains("</text>&\"\u{FFFD}\u{FFFD}: dynamic sphere", text_of(root))
  end)
end)
