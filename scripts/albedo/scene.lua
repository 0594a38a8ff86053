-- `scene`, which stands beside busted's `it`, and the object `s` that a scene is given.
local Stage = require "albedo.scene.stage"
local abilities = require "albedo.scene.abilities"
local mistake = require "albedo.scene.mistake"

local scene = {}

---The methods of `s`, by the part of the library that has them.
local METHODS = {
  bodies = "ground plane sphere box capsule cylinder hull mesh heightfield compound "
    .. "place state set remove joint",
  time = "timestep step run wait_until follow",
  contacts = "contact contacts on_contact raycast",
  forces = "force torque impulse gravity",
  proximity = "distance sweep",
  reference = "reference reference_distance reference_sweep",
  abilities = "needs",
  for_all = "for_all",
  random = "random",
  frame = "plot",
}

local ASSERTIONS = "near within_degrees touching exact_contact exact_distance exact_sweep "
  .. "always eventually at_rest"

---@type table<table, albedo.Stage>
local stages = setmetatable({}, { __mode = "k" })

---@param s any
---@param name string the member that is being used
---@return albedo.Stage
local function stage_of(s, name)
  local stage = stages[s]
  if not stage then mistake.raise("%s is a method: write s:%s(...), with a colon", name, name) end
  if stage.ended then mistake.raise("s.%s: this scene has ended", name) end
  return stage
end

---The methods, beside those of `bodies` and `forces`, that change the world.
local CHANGING = { timestep = true, follow = true }

---Calls a method that changes the world. s:for_all may be keeping a transcript of those.
---@param stage albedo.Stage
---@param name string
---@param method fun(stage: albedo.Stage, ...): ...
---@param ... any
---@return any ...
local function change(stage, name, method, ...)
  local log = stage.transcript
  if not log then return method(stage, ...) end
  return log:add(log:call(name, ...), method(stage, ...))
end

---@type table<string, fun(s: table): any> each gives the member's value
local members = {
  dt = function(s) return stages[s].dt end,
  precision = function(s) return abilities.precision(stages[s].engine) end,
  time = function(s) return stage_of(s, "time"):now() end,
  world = function(s) return stage_of(s, "world").world end,
}
for part, names in pairs(METHODS) do
  for name in names:gmatch "%S+" do
    local changes = CHANGING[name] or part == "forces" or part == "bodies" and name ~= "state"
    local function method(s, ...)
      local stage, own = stage_of(s, name), Stage.part(part)[name]
      if changes then return change(stage, name, own, ...) end
      return own(stage, ...)
    end
    members[name] = function() return method end
  end
end

---@param name string
---@return boolean
function scene.has_member(name) return members[name] ~= nil end

---The methods that an adapter adds: its own, and one for each shape of its own.
---@param engine albedo.Engine
---@return table<string, fun(stage: albedo.Stage, ...): ...>
local function own_methods(engine)
  local own = {}
  for name in pairs(abilities.shapes(engine)) do
    own[name] = function(stage, given) return Stage.part("bodies").make(stage, name, given) end
  end
  for name, method in pairs(engine.methods or {}) do
    own[name] = function(stage, ...)
      if stage.calling then stage.calling() end
      return stage:unless_declined("s:" .. name, method(stage.world, ...))
    end
  end
  return own
end

local Scene = { __name = "scene" }

---@param s table
---@param key any
---@return any
function Scene.__index(s, key)
  if members[key] then return members[key](s) end
  local known = own_methods(stages[s].engine)
  local own = known[key]
  if own then return function(self, ...) return change(stage_of(self, key), key, own, ...) end end
  for name, member in pairs(members) do known[name] = member end
  mistake.raise("a scene has no '%s'%s", key, mistake.suggestion(key, known))
end

---@param key any
function Scene.__newindex(_, key)
  local hints = { gravity = "write s:gravity {x, y, z}", dt = "write s:timestep(dt)" }
  local hint = hints[key] or "a scene's members are read-only"
  mistake.raise("s.%s cannot be set: %s", key, hint)
end

---Registers the assertions now, and loads them when one is used.
local function extend_luassert()
  local luassert, say = require "luassert", require "say"
  say:set("assertion.albedo", "%s")
  for name in ASSERTIONS:gmatch "%S+" do
    luassert:register("assertion", name, function(state, arguments)
      return Stage.part("assertions").judge(name, state, arguments)
    end, "assertion.albedo", "assertion.albedo")
  end
end

---@param stage albedo.Stage
---@return albedo.Probe
local function probe_of(stage)
  local probe = {}
  function probe.frame(quiet) return Stage.part("frame").capture(stage, quiet) end
  function probe.add_manifolds(frame) Stage.part("frame").add_manifolds(stage, frame) end
  function probe.seeds() return table.move(stage.seeds, 1, #stage.seeds, 1, {}) end
  function probe.hash()
    local own = stage.engine.hash
    return ("%016x"):format(own and own(stage.world) or Stage.part("frame").hash(stage))
  end
  return setmetatable(probe, {
    __index = function(_, key)
      if key == "steps" or key == "dt" then return stage[key] end
      if key == "time" then return stage:now() end
    end,
  })
end

---@param action function
---@return table value calls `action` when it is closed
local function on_close(action) return setmetatable({}, { __close = action }) end

---@param stage albedo.Stage
---@param observer albedo.Observer
---@param play fun(s: table)
local function perform(stage, observer, play)
  local s, probe = setmetatable({}, Scene), probe_of(stage)
  stages[s], Stage.current, stage.scene = stage, stage, s
  local _ <close> = on_close(function()
    Stage.current = nil
    stage:free()
  end)
  local _ <close> = observer.ended and on_close(function()
    observer.ended(probe, stage.outcome == nil)
  end)
  if observer.started then observer.started(probe) end
  stage.leaving = observer.leaving and function() observer.leaving(probe) end
  stage.stepped = observer.stepped and function() observer.stepped(probe) end
  stage.calling = observer.calling and function() observer.calling(probe) end
  play(s)
  stage.outcome = "passed"
end

---Makes the `scene` function, and adds the scenes' assertions to luassert.
---@param busted { it: function, fail: function, subscribe: function } busted's API
---@param engine albedo.Engine
---@param observer albedo.Observer?
---@param options { seed: integer?, dt: number? }?
---@return fun(name: string, parameters_or_play: any, play: function?)
function scene.define(busted, engine, observer, options)
  engine = mistake.guard(engine)
  extend_luassert()
  local test -- only its environment has the `pending` that ends a test under way
  busted.subscribe({ "test", "start" }, function(element)
    test, mistake.scene_line = element, element.trace
    return nil, true
  end)

  local function define(name, play)
    -- A tail call, so that busted takes the user's line as the scene's own.
    return busted.it(name, function()
      local pending = test.env.pending
      local stage = Stage.new {
        engine = engine,
        name = name,
        source = test.trace and test.trace.source,
        seed = options and options.seed,
        dt = options and options.dt,
        fail = busted.fail,
      }
      function stage.pending(reason)
        stage.outcome = "skipped"
        return pending(reason)
      end
      test.env.pending = stage.pending
      perform(stage, observer or {}, play)
    end)
  end

  return function(name, second, third)
    if type(name) == "string" and type(second) == "function" then return define(name, second) end
    if type(name) ~= "string" or type(second) ~= "table" or type(third) ~= "function" then
      mistake.raise 'write scene("name", function(s) ... end)'
    end
    Stage.part "sweep"(name, second, third, define)
  end
end

return scene
