-- `albedo compare`, on the sandbox and on copies of it with faults planted.
local build = require "tests.spec.support.build"
local driver = require "tests.spec.driver.driver"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"

local function changed(code)
  return [[
    local sandbox, vector = require "albedo.scene.sandbox", require "albedo.scene.vector"
    local engine = {}
    for key, value in pairs(sandbox) do engine[key] = value end
    local function tilt(degrees)
      function engine.contact(...)
        local c = sandbox.contact(...)
        local normal = c and vector.copy(c.normal)
        local turn = c and vector.turn(normal:cross { 1, 2, 3 }, math.rad(degrees))
        return c and { point = c.point, depth = c.depth, normal = turn * normal }
      end
    end
  ]] .. code .. "\nreturn engine"
end

local function compare(contents, ...)
  local folder = files.temp_dir(contents)
  return build.albedo({ "compare", ... }, { cwd = folder }), folder
end

-- The cells of a row of the table.
local function row(result, name)
  local cells, line = {}, result.stdout:match("\n  " .. name:gsub("%p", "%%%0") .. "   +([^\n]*)")
  for cell in (line:gsub("n/a +", "n/a\t"):gsub("   +", "\t")):gmatch "[^\t]+" do
    table.insert(cells, (cell:gsub("  ", " ")))
  end
  return cells
end

describe("albedo compare", function()
  it("grades engines side by side, and exits with 0 whatever the grades", function()
    local result, folder = compare({
      ["fair.lua"] = changed "engine.name = '<i>fair' tilt(0.5)",
      ["poor/engine.lua"] = changed "engine.name = 'poor' tilt(5) engine.sweep = nil",
      ["crash.lua"] = changed("function engine.contact() " .. driver.signal "sigabrt" .. " end\n"
        .. "function engine.sweep() error 'not yet' end"),
    }, "sandbox", "fair.lua", "poor", "crash.lua", "--out", "out/", "--filter",
      "contacts: sphere-hull", "--filter", "sweeps: sphere-plane")
    assert.same({ 0, "" }, { result.status, result.stderr })
    assert.matches("^contacts +sandbox +<i>fair +poor +crash.lua\n", result.stdout)
    assert.same({ "good exact", "fair normal 0.5°", "poor normal 5°", "broke crash" },
      row(result, "sphere-hull"))
    assert.same({ "good exact", "good exact", "n/a", "broke error" }, row(result, "sphere-plane"))
    expect.contains("poor is worst at contacts: sphere-hull\n  normal off by 5 degrees\n"
      .. "  replay: out/3-poor-engine/", result.stdout)
    expect.contains("crash.lua is worst at contacts: sphere-hull\n  crashed with signal SIGABRT",
      result.stdout)

    local page, frames = files.read(folder .. "/out/index.html"), {}
    expect.contains("100 of 100 cases are over the limit", page)
    expect.contains("&lt;i&gt;fair", page)
    assert.is_nil(page:find "<i>" or page:find "{{")
    assert.equal(5, select(2, page:gsub("<polyline", "")))
    for name in page:gmatch '<iframe src="(.-)#small"' do
      table.insert(frames, files.read(folder .. "/out/" .. name))
    end
    assert.equal(4, #frames)
    expect.contains("normal off by 5 degrees", frames[3])
    for name in page:gmatch 'href="([^#"]+)"' do assert(files.exists(folder .. "/out/" .. name)) end
  end)

  it("finds a sweep that stops late, a distance that is short, and runs that differ", function()
    local result = compare({ ["e.lua"] = changed [[
      function engine.sweep(...)
        local hit = sandbox.sweep(...)
        if hit then hit.fraction = math.min(hit.fraction + 0.01, 1) end
        return hit
      end
      function engine.distance(...)
        local gap = require("albedo").totable(sandbox.distance(...))
        gap.distance = gap.distance - 0.004
        return gap
      end
      local worlds = 0
      function engine.new_world()
        local world = sandbox.new_world()
        world.gravity.x, worlds = worlds * 0.01, worlds + 1
        return world
      end]] }, "e.lua", "--filter", "sweeps: capsule-box", "--filter", "distances: box-mesh",
      "--filter", "repeatability")
    assert.same({ "poor late 0.03 m" }, row(result, "capsule-box"))
    assert.same({ "poor distance 0.004 m" }, row(result, "box-mesh"))
    assert.matches("^poor ", row(result, "in one process")[1])
    assert.same({ "good identical" }, row(result, "in a new process"))
  end)

  it("grades the sandbox's dynamics, and skips them on an engine that only collides", function()
    local collider = "return { add = function() return {} end, contact = print }"
    local result = compare({ ["e.lua"] = collider },
      "sandbox", "e.lua", "--filter", "^closed", "--filter", "^[eirt]", "--filter", "100 kg")
    assert.same({ "9 good", "9 n/a" }, row(result, "closed forms"))
    assert.same({ "good 0.42%", "n/a" }, row(result, "free fall"))
    assert.same({ "2 good, 1 fair", "3 n/a" }, row(result, "energy"))
    assert.same({ "6 good", "6 n/a" }, row(result, "inner edges"))
    assert.same({ "2 good", "2 n/a" }, row(result, "repeatability"))
    assert.same({ "poor passes at 20 m/s", "n/a" }, row(result, "a 2 cm plate"))
    expect.contains("e.lua has nothing that these checks need\n  the first was skipped: engine '",
      result.stdout)
  end)

  it("grades a 2D engine in its plane", function()
    local result = compare({ ["e.lua"] = changed [[
      local function is_off(pos, rot)
        return pos and pos.z ~= 0 or rot and (rot.x ~= 0 or rot.y ~= 0)
      end
      function engine.add(world, shape, options)
        local declines = is_off(options.pos, options.rot) or is_off(options.vel)
        if declines then return nil, "unsupported" end
        return sandbox.add(world, shape, options)
      end
      function engine.place(world, body, pos, rot)
        if is_off(pos, rot) then return nil, "unsupported" end
        return sandbox.place(world, body, pos, rot)
      end
      tilt(5)]] }, "e.lua", "--filter", "contacts: capsule-box", "--filter", "sweeps: box-plane",
      "--filter", "contacts: sphere-hull", "--filter", "slide", "--filter", "plate")
    assert.same({ "poor normal 5° (2D)" }, row(result, "capsule-box"))
    assert.same({ "good exact (2D)" }, row(result, "box-plane"))
    assert.same({ "n/a" }, row(result, "sphere-hull"))
    assert.matches("^good .* %(2D%)$", row(result, "length of a slide")[1])
    assert.same({ "poor passes at 20 m/s (2D)" }, row(result, "a 2 cm plate"))
  end)

  it("takes the length of a step", function()
    local result = compare({}, "sandbox", "--filter", "free fall", "--dt", "1/60")
    assert.same({ "fair 1.7%" }, row(result, "free fall"))
  end)

  it("fails if an adapter does not load, and still grades the others", function()
    local result = compare({}, "gone.lua", "sandbox", "--filter", "free fall")
    assert.equal(1, result.status)
    expect.contains("albedo compare: gone.lua: cannot open gone.lua", result.stderr)
    assert.same({ "good 0.42%" }, row(result, "free fall"))
  end)

  it("names wrong usage, and a report that it cannot write", function()
    for message, words in pairs {
      ["no adapter given"] = { 2 },
      ["unknown option '--golden'"] = { 2, "sandbox", "--golden", "g" },
      ["no check matches --filter"] = { 1, "sandbox", "--filter", "zzz" },
      ["cannot write file/index.html"] = { 1, "sandbox", "--out", "file" },
    } do
      local result = compare({ file = "" }, table.unpack(words, 2))
      assert.equal(words[1], result.status)
      expect.contains(message, result.stderr)
    end
    local lost = driver.script(files.temp_dir(), "albedo compare sandbox --filter fall >/dev/full")
    expect.contains("cannot write to standard output", lost.stderr)
    expect.contains("usage: albedo compare", compare({}, "--help").stdout)
  end)
end)
