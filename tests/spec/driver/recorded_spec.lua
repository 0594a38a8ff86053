-- Each step of a replay against what the scene itself saw at that step.
local driver = require "tests.spec.driver.driver"
local files = require "tests.spec.support.files"
local json = require "dkjson"

-- `look` writes down all that the scene can see, as the last thing that it does at a step.
local SCENE = [[
local log = assert(io.open("seen.jsonl", "w"))
scene("is watched", function(s)
  local bodies = {
    s:ground {},
    s:sphere { radius = 0.5, pos = { 0, 0.55, 0 }, restitution = 0.8 },
    s:box { size = { 1, 1, 1 }, pos = { 3, 0.51, 0 }, vel = { 1, 0, 0 } },
    s:sphere { radius = 0.5, mode = "kinematic", pos = { -3, 1, 0 } },
  }
  local function look(t)
    s:place(bodies[4], { -3, 0.5 + 0.1 * math.cos(50 * t), 0 })
    s:plot("wave", math.sin(t))
    local seen = { wave = math.sin(t), bodies = {}, depths = {} }
    for id, body in ipairs(bodies) do
      local state = s:state(body)
      seen.bodies[id] = { state.pos.x, state.pos.y, state.vel.x, state.vel.y }
      local contact = id > 1 and %s
      seen.depths[id] = contact and contact.depth or false
    end
    log:write(require("dkjson").encode(seen), "\n"):flush()
  end
  look(0)
  s:run(0.25, look)
end)
]]

local function records(text, width)
  local list, count = {}, 0
  for word in text:gmatch "%S+" do
    if count % width == 0 then table.insert(list, {}) end
    table.insert(list[#list], tonumber(word))
    count = count + 1
  end
  return list
end

local function replay_in(folder)
  local html = files.read(folder .. "/out/" .. files.list(folder .. "/out", "%.html$")[1])
  return json.decode(html:match '<script id="data"[^>]*>(.-)</script>')
end

-- Returns the most contacts that the engine had for one pair.
local function assert_step(seen, step)
  local bodies, depths, counts = records(step.bodies, 13), { false, false, false, false }, {}
  for id, wanted in ipairs(seen.bodies) do
    for i, at in ipairs { 1, 2, 8, 9 } do assert.near(wanted[i], bodies[id][at], 1e-9) end
  end
  assert.near(seen.wave, tonumber(step.values[1][2]), 1e-9)
  for _, contact in ipairs(records(step.contacts, 10)) do
    local id, depth = contact[1], contact[9]
    assert.equal(1, contact[2])
    depths[id], counts[id] = math.max(depths[id] or depth, depth), (counts[id] or 0) + 1
  end
  for id, depth in ipairs(seen.depths) do
    assert.equal(not depth, not depths[id], ("body %d at step %d"):format(id, step.step))
    if depth then assert.near(depth, depths[id], 1e-9) end
  end
  return counts[3] or 0
end

describe("a replay", function()
  -- The second asks the engine behind the scene's back, so the recorder must find them itself.
  for name, question in pairs {
    ["asked for"] = "s:contact(body, bodies[1])",
    ["not asked for"] = "require('albedo.scene.sandbox').contact(s.world, body, bodies[1])",
  } do
    it("has the poses, plots and contacts of every step, with contacts " .. name, function()
      local result, folder = driver.run({ ["a.lua"] = SCENE:format(question) }, "a.lua",
        "--replay", "--out", "out")
      assert.equal(0, result.status, result.stdout)
      local steps, count, most = replay_in(folder).steps, 0, 0
      for line in io.lines(folder .. "/seen.jsonl") do
        assert.equal(count, steps[count + 1].step)
        most, count = math.max(most, assert_step(json.decode(line), steps[count + 1])), count + 1
      end
      assert.same({ 61, 61 }, { count, #steps })
      assert.is_true(most >= 4) -- the box's corners
    end)
  end

  it("leaves a failure as it is, though the engine would crash if asked for contacts", function()
    local engine = "local engine = {}\n"
      .. "for key, value in pairs(require 'albedo.scene.sandbox') do engine[key] = value end\n"
      .. "function engine.contact() " .. driver.signal "sigabrt" .. " end return engine"
    local result, folder = driver.run({ ["e.lua"] = engine, ["a.lua"] = [[
      scene("fails", function(s)
        s:ground {} s:sphere { radius = 1 } s:step()
        assert(false, "its own fault")
      end)]] }, "a.lua", "--engine", "e.lua", "--out", "out")
    assert.matches("FAIL fails .*its own fault.*replay:  out/", result.stdout)
    local svg = files.read(folder .. "/out/" .. files.list(folder .. "/out", "%.svg$")[1])
    assert.matches("Contacts that the scene asked for: 0", svg)
  end)

  it("does not show the contact that a failure says is missing", function()
    local result, folder = driver.run({ ["a.lua"] = [[
      scene("leaves", function(s)
        local ground = s:ground {}
        local ball = s:sphere { radius = 0.5, pos = { 0, 0.499, 0 }, vel = { 0, 5, 0 } }
        s:step()
        assert(#s:contacts() == 1)
        assert.touching(ball, ground)
      end)]] }, "a.lua", "--out", "out")
    assert.matches("got:    no contact", result.stdout)
    local steps = replay_in(folder).steps
    assert.same({ 1, 0 }, { #records(steps[1].contacts, 10), #records(steps[2].contacts, 10) })
    local svg = files.read(folder .. "/out/" .. files.list(folder .. "/out", "%.svg$")[1])
    assert.matches("Contacts: 0", svg)
  end)
end)
