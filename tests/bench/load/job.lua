-- Loads one peer's module of SDL2, uses some names and then all, and measures each step.
-- Usage: lua5.4 job.lua MEASURE PEER WHERE. WHERE is "process", for a stock `require` in this
-- fresh process, or "state", for a new state in a process that already has the module.
local measure = require "tests.bench.measure"
local touch = require "tests.bench.load.touch"
local use = require "tests.bench.load.use"

local measure_step, peer, where = measure[arg[1]], arg[2], arg[3]
local name = "sdl_" .. peer

local function in_this_process()
  -- SDL and the many libraries that it needs would drown what the bindings cost.
  assert(package.loadlib("libSDL2-2.0.so.0", "*"))
  measure_step(function() require(name) end)
  measure_step(function() use(package.loaded[name]) end)
  measure_step(function() touch(package.loaded[name]) end)
end

-- Neither peer searches for a file: Albedo has its registry, and SWIG is preloaded.
local NEW_STATE = [[
  local name, path = %q, %q
  if path then package.preload[name] = assert(package.loadlib(path, "luaopen_" .. name)) end
  local touch, use = require "tests.bench.load.touch", require "tests.bench.load.use"
  function load_module() require(name) end
  function use_module() use(package.loaded[name]) end
  function touch_module() touch(package.loaded[name]) end
]]

local function in_a_new_state()
  local states = require "states"
  local _, path = require(name)
  local state = states.new(NEW_STATE:format(name, peer == "swig" and path))
  local function collect() states.call(state, "collectgarbage") end
  measure_step(function()
    if peer == "albedo" then states.attach(state) end
    states.call(state, "load_module")
  end, collect)
  measure_step(function() states.call(state, "use_module") end, collect)
  measure_step(function() states.call(state, "touch_module") end, collect)
end

if where == "process" then in_this_process() else in_a_new_state() end
