-- The calls with which a case sets up its scene, as plain data that can be played again or printed.
local choices = require "albedo.scene.choices"
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"
local vector = require "albedo.scene.vector"

local transcript = {}

local DEEPEST = 16

---Stands for a body or a joint, which is a new value each time that the calls are played.
---@class albedo.Handle
---@field value any
---@field name string
local Handle = {}

---Stands for a value that cannot be written down, such as a function.
transcript.UNWRITABLE = setmetatable({}, {})

---@class albedo.Call
---@field name string of a method or an assertion
---@field arguments table packed
---@field step integer at which it was made
---@field result albedo.Handle?

---@class albedo.Transcript
---@field stage albedo.Stage
---@field calls albedo.Call[]
---@field handles table<any, albedo.Handle> by body or joint
local Transcript = {}
Transcript.__index = Transcript

---@param stage albedo.Stage
---@return albedo.Transcript
function transcript.new(stage)
  return setmetatable({ stage = stage, calls = {}, handles = {} }, Transcript)
end

---@param value any
---@return boolean
function transcript.is_handle(value) return getmetatable(value) == Handle end

---@param value any
---@return albedo.Handle? nil unless it is a body or a joint
function Transcript:handle(value)
  local record, joint = self.stage.record_of[value], self.stage.joints[value]
  if not self.handles[value] and (record or joint) then
    local name = record and ((record.made and record.made.given or {}).name or record.kind)
    self.handles[value] = setmetatable({ value = value, name = name or joint.kind }, Handle)
  end
  return self.handles[value]
end

---A deep copy, with handles for bodies and joints.
---@param value any
---@param depth integer? above 0 within a table
---@return any
function Transcript:copy(value, depth)
  local kind = type(value)
  if kind == "nil" or kind == "boolean" or kind == "string" or kind == "number" then
    return value
  end
  if self:handle(value) then return self:handle(value) end
  if kind == "userdata" and pcall(vector.copy, value) then
    return vector.w(value) and check.any_rotation("", value) or vector.copy(value)
  end
  if kind ~= "table" or depth == DEEPEST then return transcript.UNWRITABLE end
  if getmetatable(value) and not vector.is_own(value) then return transcript.UNWRITABLE end
  local result = {}
  for key, item in pairs(value) do
    result[key] = self:copy(item, (depth or 0) + 1)
    if result[key] == transcript.UNWRITABLE or type(key) ~= "string" and type(key) ~= "number" then
      return transcript.UNWRITABLE
    end
  end
  choices.spelling[result] = choices.spelling[value]
  return setmetatable(result, getmetatable(value))
end

---@param name string
---@param ... any
---@return albedo.Call
function Transcript:call(name, ...)
  local arguments = table.pack(...)
  for i = 1, arguments.n do
    local value = arguments[i] -- an engine's bodies may be plain numbers, which come first
    arguments[i] = i <= 3 and value ~= nil and self:handle(value) or self:copy(value)
  end
  return { name = name, arguments = arguments, step = self.stage.steps }
end

---Keeps a call that has returned.
---@param call albedo.Call
---@param ... any its results
---@return any ...
function Transcript:add(call, ...)
  local result = ...
  local is_new = result ~= nil and result == result and not self.handles[result]
  call.result = is_new and self:handle(result) or nil
  table.insert(self.calls, call)
  return ...
end

---Whether a value is, or holds, one that `is_sought`.
---@param value any
---@param is_sought fun(value: any): any
---@return boolean
function transcript.holds(value, is_sought)
  if is_sought(value) then return true end
  for _, item in pairs(type(value) == "table" and getmetatable(value) ~= Handle and value or {}) do
    if transcript.holds(item, is_sought) then return true end
  end
  return false
end

---@param value any
---@return any value with the present bodies and joints in place of their handles
local function resolved(value)
  if getmetatable(value) == Handle then return value.value end
  if type(value) ~= "table" then return value end
  local result = {}
  for key, item in pairs(value) do result[key] = resolved(item) end
  return setmetatable(result, getmetatable(value))
end

---@param stage albedo.Stage
---@param calls albedo.Call[]
---@param failed albedo.Failed the assertion that ends them
function transcript.play(stage, calls, failed)
  local s = stage.scene
  for _, call in ipairs(calls) do
    s:step(call.step - stage.steps)
    local result = s[call.name](s, table.unpack(resolved(call.arguments), 1, call.arguments.n))
    if call.result then call.result.value = result end
  end
  s:step(failed.step - stage.steps)
  local luassert = require "luassert"
  mistake.calling_from(failed.source, failed.line)(
    (failed.negated and luassert.is_not or luassert)[failed.name],
    table.unpack(resolved(failed.arguments), 1, failed.arguments.n))
end

---@param calls albedo.Call[]
---@param index integer
---@param failed albedo.Call
---@return albedo.Call[]? rest without that call and those that use its result; nil if `failed` does
function transcript.without(calls, index, failed)
  local gone, rest = {}, {}
  local function uses_gone(call)
    return transcript.holds(call.arguments, function(value) return gone[value] end)
  end
  for i, call in ipairs(calls) do
    if i ~= index and not uses_gone(call) then
      rest[#rest + 1] = call
    elseif call.result then
      gone[call.result] = true
    end
  end
  return not uses_gone(failed) and rest or nil
end

return transcript
