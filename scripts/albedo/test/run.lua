-- Runs scene files on busted, and turns its events into plain results.
local mistake = require "albedo.scene.mistake"
local path = require "pl.path"
local scene = require "albedo.scene"

---One scene or `it`, or an error outside any. Plain data.
---@class albedo.Result
---@field file string
---@field line integer?
---@field name string with the names of the `describe` blocks around it
---@field status "success"|"failure"|"error"|"pending"
---@field message string?
---@field seconds number?

---@param busted table
---@param element table? a block of busted's
---@param name string? of a test about to be put in that block
---@return string name
---@return string file
local function full_name(busted, element, name)
  local names = { name }
  while element and element.descriptor ~= "file" do
    table.insert(names, 1, tostring(element.name or element.descriptor))
    element = busted.context.parent(element)
  end
  local file = element and element.name or ""
  return #names > 0 and table.concat(names, " ") or file, file
end

---@param name string
---@param filters string[]
---@return boolean
local function is_selected(name, filters)
  for _, filter in ipairs(filters) do
    local is_pattern, found = pcall(string.find, name, filter)
    if is_pattern and found or name:find(filter, 1, true) then return true end
  end
  return #filters == 0
end

---@param busted table
---@param filters string[]
local function screen_tests(busted, filters)
  ---@param name any
  ---@param where debuginfo
  local function screen(name, _, where)
    local block = busted.context.get()
    if block.descriptor == "it" then -- busted would accept this, and never run it
      local message = "%s:%d: a scene cannot hold another scene or an `it`"
      error(message:format(where.short_src, where.currentline), 0)
    end
    return nil, is_selected(full_name(busted, block, tostring(name)), filters)
  end
  busted.subscribe({ "register", "it" }, screen, { priority = 1 })
  busted.subscribe({ "register", "pending" }, screen, { priority = 1 })
end

---The message, and the user's calls that led to it.
---@param message any
---@param trace table?
---@return string
local function with_callers(message, trace)
  -- An error from a callback brings its own traceback, which reaches deeper than busted's.
  local text, traceback = tostring(message):match "^(.-)\nstack traceback:(.*)"
  local lines = { text or tostring(message) }
  local origin, past_origin = lines[1]:match "^[^\n]-:%d+", false
  for frame in (traceback or trace and trace.traceback or ""):gmatch "\n\t([^\n]-:%d+): in " do
    if past_origin and frame:find "/busted/%a+%.lua" then break end
    if past_origin and frame ~= origin and not mistake.in_library(frame) then
      table.insert(lines, "called from " .. frame)
    end
    past_origin = past_origin or frame == origin
  end
  return table.concat(lines, "\n")
end

---@param busted table
---@param record fun(result: albedo.Result)
local function collect_results(busted, record)
  local messages = {}
  ---@param element table
  ---@param status string
  local function finish(element, status)
    local name, file = full_name(busted, element)
    record {
      file = file,
      line = element.trace and element.trace.currentline,
      name = name,
      status = status,
      message = messages[element],
      seconds = element.duration,
    }
    messages[element] = nil
    return nil, true
  end
  for _, status in ipairs { "failure", "error", "pending" } do
    busted.subscribe({ status }, function(element, _, message, trace)
      messages[element] = messages[element] or with_callers(message, trace)
      if element.descriptor ~= "it" then finish(element, status) end -- it has no "end" to come
      return nil, true
    end)
  end
  busted.subscribe({ "test", "end" }, function(test, _, status) return finish(test, status) end)
end

---Lets each file `require` what lies beside it.
---@param busted table
local function search_beside_files(busted)
  local usual = package.path
  busted.subscribe({ "file", "start" }, function(file)
    package.path = usual .. ";" .. path.join(path.dirname(file.name), "?.lua")
    return nil, true
  end)
end

---@param busted table
---@param file string
---@param record fun(result: albedo.Result)
local function load_file(busted, file, record)
  local chunk, problem = loadfile(file, "t")
  if not chunk then
    return record { file = file, name = file, status = "error", message = problem }
  end
  local function keep_trace(_, trace) return trace end
  busted.executors.file(file, setmetatable({ getTrace = keep_trace }, { __call = chunk }))
end

---Once for a Lua state, since busted starts only once.
---@param files string[]
---@param filters string[]
---@param engine albedo.Engine
---@param record fun(result: albedo.Result) called as each result comes
return function(files, filters, engine, record)
  local busted = require "busted.core"()
  require "busted"(busted)
  busted.export("scene", scene.define(busted.api, engine))
  screen_tests(busted, filters)
  collect_results(busted, record)
  search_beside_files(busted)
  for _, file in ipairs(files) do load_file(busted, file, record) end
  require "busted.execute"(busted)(1, {})
end
