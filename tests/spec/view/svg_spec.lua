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
local function draw(frame, info)
  local path = files.temp_dir() .. "/step.svg"
  assert(frames.record(0, function() return frame end):write_svg(path, info))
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
