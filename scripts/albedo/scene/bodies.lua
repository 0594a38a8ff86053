-- The methods of a scene that make bodies and ask about them.
local mistake = require "albedo.scene.mistake"

local bodies = { methods = {} }

---@class albedo.Maker
---@field shape string? the engine's shape, if that is not the method's name
---@field required string[]?
---@field defaults table<string, any>?
---@field fixed_shape boolean? it takes no option of its shape

---Each is a method of the scene. Which options there are is for the engine to say.
---@type table<string, albedo.Maker>
local MAKERS = {
  ground = {
    shape = "plane",
    fixed_shape = true,
    defaults = { name = "ground", mode = "static", normal = { 0, 1, 0 } },
  },
  plane = { required = { "normal" }, defaults = { mode = "static" } },
  sphere = { required = { "radius" } },
  box = { required = { "size" } },
  capsule = { required = { "radius", "height" } },
}

---@param method string
---@param options table
---@param names string[]
local function refuse_unknown(method, options, names)
  local known, unknown = {}, {}
  for _, name in ipairs(names) do known[name] = true end
  for key in pairs(options) do
    mistake.expect(type(key) == "string", "s:" .. method .. ": each option", "named", options[key])
    if not known[key] then table.insert(unknown, key) end
  end
  table.sort(unknown) -- so that every run reports the same one
  local key = unknown[1]
  if key then
    mistake.raise("s:%s has no option '%s'%s", method, key, mistake.suggestion(key, names))
  end
end

---@param state albedo.SceneState
---@param method string
---@param options any
---@return any body
local function make(state, method, options)
  local maker = MAKERS[method]
  local shape = maker.shape or method
  mistake.expect(type(options) == "table", "s:" .. method .. ": the options", "a table", options)
  refuse_unknown(method, options, state.engine.options(not maker.fixed_shape and shape or nil))
  for _, name in ipairs(maker.required or {}) do
    if options[name] == nil then mistake.raise("s:%s needs the option '%s'", method, name) end
  end
  local merged = {}
  for name, value in pairs(maker.defaults or {}) do merged[name] = value end
  for name, value in pairs(options) do merged[name] = value end
  return state.engine.add(state.world, shape, merged)
end

for method in pairs(MAKERS) do
  bodies.methods[method] = function(state, options)
    return make(state, method, options == nil and {} or options)
  end
end

---Raises unless `body` is a body of this scene.
---@param state albedo.SceneState
---@param what string the method and its argument
---@param body any
function bodies.expect(state, what, body)
  mistake.expect(state.engine.has(state.world, body), what, "a body that is in this scene", body)
end

---The deepest contact at the present poses, or nil. Its normal pushes `a` out of `b`.
---@param state albedo.SceneState
---@param a any
---@param b any
---@return table?
function bodies.methods.contact(state, a, b)
  bodies.expect(state, "s:contact: argument 1", a)
  bodies.expect(state, "s:contact: argument 2", b)
  return state.engine.contact(state.world, a, b)
end

return bodies
