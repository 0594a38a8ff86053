-- `scene`, which stands beside busted's `it`, and the object `s` that a scene is given.
local bodies = require "albedo.scene.bodies"
local mistake = require "albedo.scene.mistake"
local time = require "albedo.scene.time"

---What lies behind `s`. Each method takes this in place of `s`.
---@class albedo.SceneState
---@field engine albedo.Engine
---@field world any
---@field steps integer
---@field followers albedo.Follower[]
---@field fail fun(message: string, level: integer) fails the scene, as an assertion does

local scene = {}

---@type table<table, albedo.SceneState>
local states = setmetatable({}, { __mode = "k" })

---@type table<string, fun(state: albedo.SceneState): any>
local properties = {
  dt = function() return time.DT end,
  time = time.now,
  world = function(state) return state.world end,
}

---@param s any
---@param name string the member that is being used
---@return albedo.SceneState
local function state_of(s, name)
  local state = states[s]
  if not state then mistake.raise("%s is a method: write s:%s(...), with a colon", name, name) end
  if not state.world then mistake.raise("s.%s: this scene has ended", name) end
  return state
end

---@type table<string, function>
local methods = {}
local member_names = { "dt", "time", "world" }
for _, group in ipairs { bodies.methods, time.methods } do
  for name, method in pairs(group) do
    methods[name] = function(s, ...) return method(state_of(s, name), ...) end
    table.insert(member_names, name)
  end
end

local Scene = { __name = "scene" }

---@param s table
---@param key any
---@return any
function Scene.__index(s, key)
  if methods[key] then return methods[key] end
  if properties[key] then return properties[key](state_of(s, key)) end
  mistake.raise("a scene has no '%s'%s", key, mistake.suggestion(key, member_names))
end

---@param key any
function Scene.__newindex(_, key)
  mistake.raise("s.%s cannot be set: a scene's members are read-only", key)
end

---@param s table
function Scene.__close(s)
  local state = states[s]
  local world = state.world
  state.world = nil
  state.engine.free_world(world)
end

---Makes the `scene` function.
---@param busted { it: function, fail: function } busted's API
---@param engine albedo.Engine
---@return fun(name: string, play: fun(s: table))
function scene.define(busted, engine)
  engine = mistake.guard(engine)
  return function(name, play)
    if type(name) ~= "string" or type(play) ~= "function" then
      mistake.raise('write scene("name", function(s) ... end)')
    end
    -- A tail call, so that busted takes the user's line as the scene's own.
    return busted.it(name, function()
      local world = engine.new_world()
      local s <close> = setmetatable({}, Scene)
      states[s] = { engine = engine, world = world, steps = 0, followers = {}, fail = busted.fail }
      play(s)
    end)
  end
end

return scene
