-- `albedo test` itself: its start, its speed-up on two workers, and its growth with the scenes.
local meter = require "meter"
local report = require "tests.bench.report"
local shell = require "tests.spec.support.shell"
local uv = require "luv"

local SCENES = math.tointeger(os.getenv "BENCH_SCENES") or 1000
local ROUNDS, START_ROUNDS = 3, 21

local albedo = assert(package.searchpath("meter", package.cpath)):gsub("bench/[^/]*$", "bin/albedo")
local folder = shell.check { "mktemp", "-d" }.stdout:sub(1, -2)
local _ <close> = setmetatable({}, { __close = function() shell.run { "rm", "-rf", folder } end })

local LANDINGS = [[
for i = 1, %d do
  scene("a capsule lands " .. i, function(s)
    s:box { size = { 2, 1, 2 }, pos = { 0, -0.5, 0 }, mode = "static" }
    local pos = { 0, 0.8 + i %% 10 / 100, 0 }
    local me = s:capsule { radius = 0.3, height = 1.6, pos = pos, upright = true }
    s:run(%g)
    assert.near(0.8, me.pos.y, 1e-3)
  end)
end
]]

local function write(name, text)
  local file <close> = assert(io.open(folder .. "/" .. name, "w"))
  assert(file:write(text))
  return folder .. "/" .. name
end

local function test(count, seconds, ...)
  local file = write(("%d-%g.lua"):format(count, seconds), LANDINGS:format(count, seconds))
  return { albedo, "test", file, "--out", folder, ... }
end

-- No shell, whose start would count on both sides of a ratio.
local function seconds_of(argv)
  local status
  local start = meter.now()
  local process = assert(uv.spawn(argv[1], { args = { table.unpack(argv, 2) } },
    function(code, signal) status = code + signal end))
  uv.run()
  local elapsed = meter.now() - start
  process:close()
  uv.run()
  assert(status == 0, table.concat(argv, " ") .. " failed")
  return elapsed
end

-- The median time of each command, in milliseconds. They take turns, to share any drift.
local function times(commands, rounds)
  local samples, medians = {}, {}
  for round = 1, rounds do
    for i, argv in ipairs(commands) do
      samples[i] = samples[i] or {}
      samples[i][round] = seconds_of(argv) * 1000
    end
  end
  for i, list in ipairs(samples) do
    table.sort(list)
    medians[i] = list[(rounds + 1) // 2]
  end
  return medians
end

-- The peak resident size of the largest process, in KB.
local function memory(argv)
  return tonumber(shell.check(shell.join({ "time", "-f", "%M" }, argv)).stderr:match "(%d+)%s*$")
end

local busted = shell.check { "sh", "-c", "command -v busted" }.stdout:sub(1, -2)
local empty = { "lua5.4", busted, write("empty_spec.lua", "") }
local start = times({ empty, test(1, 0.25) }, START_ROUNDS)
report.table("albedo test: start", { "busted, empty", "one scene" })
report.row("ms", start, "%.1f")
report.at_most("one short scene / busted's empty spec", start[2] / start[1], 2)

local jobs = times({ test(SCENES, 3, "--jobs", "1"), test(SCENES, 3, "--jobs", "2") }, ROUNDS)
report.table(("albedo test: %d scenes of 3 s"):format(SCENES), { "1 worker", "2 workers" })
report.row("ms", jobs)
report.at_least("speed-up on two workers", jobs[1] / jobs[2], 1.7)

-- These scenes are short, so that the runner's own growth is not hidden by the physics.
local counts, commands, peaks = { SCENES // 10, SCENES }, {}, {}
for i, count in ipairs(counts) do
  commands[i] = test(count, 0.25, "--jobs", "1", "--junit", folder .. "/report.xml")
  peaks[i] = memory(commands[i])
end
local growth = times(commands, ROUNDS)
report.table("albedo test: scenes of 0.25 s", { tostring(counts[1]), tostring(counts[2]) })
report.row("ms", growth)
report.row("peak KB", peaks)
report.at_most("time, for 10 times the scenes", growth[2] / growth[1], 10)
report.at_most("memory, for 10 times the scenes", peaks[2] / peaks[1], 10)

-- A level of 90,000 vertices. Each round reads a new file, since a worker parses one only once.
local READ_OBJ = [[
local read_obj, folder = require "albedo.scene.obj", ...
local engine = require "albedo.scene.sandbox"
local WIDTH, lines, rates = 300, {}, {}
for i = 0, WIDTH * WIDTH - 1 do
  table.insert(lines, ("v %f %f %f\n"):format(i // WIDTH, math.sin(i), i % WIDTH))
end
for i = 1, WIDTH * (WIDTH - 1) do
  local far = i + WIDTH + 1
  local square = ("f %d %d %d\nf %d %d %d\n"):format(i, i + 1, far, i, far, far - 1)
  if i % WIDTH > 0 then table.insert(lines, square) end
end
local text = table.concat(lines)
for round = 1, 3 do
  local path = ("%s/%d.obj"):format(folder, round)
  assert(assert(io.open(path, "w")):write(text)):close()
  local world, start = engine.new_world(), os.clock()
  local options = assert(read_obj(path))
  options.mode = "static"
  engine.add(world, "mesh", options)
  rates[round] = #text / 1e6 / (os.clock() - start)
  engine.free_world(world)
end
table.sort(rates)
print(rates[2])
]]
local rate = tonumber(shell.check { albedo, "run", write("obj.lua", READ_OBJ), folder }.stdout)
report.at_least("an OBJ file into a body of the sandbox, MB a CPU second", rate, 20)
