-- Drives busted in a worker. Blocks and hooks run as busted runs them, but the runner chooses which
-- of a block's children come next.
local callers = require "albedo.test.callers"
local findings = require "albedo.test.findings"
local observe = require "albedo.test.observe"
local repeatable = require "albedo.test.repeatable"
local scene = require "albedo.scene"
local uv = require "luv"

local BLOCKS = { file = true, describe = true }
local LEAVES = { it = true, pending = true }

---@class albedo.Walk
---@field busted table
---@field channel albedo.Channel
---@field observer albedo.SceneObserver
---@field execute_all fun(block: table) busted's own
---@field scene_options table what each scene is made with
---@field engine_name string?
---@field outcome table? of the scene that is playing
---@field lazy_errors table<table, string> by block
local Walk = {}
Walk.__index = Walk

---@param block table
---@return table[] children those that are blocks or scenes, not hooks
function Walk:children(block)
  local children = {}
  for _, child in ipairs(self.busted.context.children(block)) do
    if BLOCKS[child.descriptor] or LEAVES[child.descriptor] then table.insert(children, child) end
  end
  return children
end

---An error belongs to the scene that is playing, its hooks included, or else to the block.
---@param status string
---@param element table
---@param message string
function Walk:blame(status, element, message)
  if element.descriptor == "lazy_setup" then
    self.lazy_errors[self.busted.context.parent(element)] = message
  end
  local outcome = self.outcome
  if not outcome then
    self.channel.tell("result", { result = { status = "error", message = message } })
  elseif not outcome.status or outcome.status == "pending" then
    outcome.status, outcome.message = status, message
  end
end

function Walk:listen()
  local busted = self.busted
  for _, status in ipairs { "failure", "error", "pending" } do
    busted.subscribe({ status }, function(element, _, message, trace)
      self:blame(status, element, callers.append(message, trace))
      return nil, true
    end)
  end
  busted.subscribe({ "test", "start" }, function()
    self.outcome.started = true
    return nil, true
  end)
  -- busted would accept a scene in a scene, and never run it.
  local function refuse_nesting(_, _, where)
    if not self.outcome then return nil, true end
    local message = "%s:%d: a scene cannot hold another scene or an `it`"
    error(message:format(where.short_src, where.currentline), 0)
  end
  for descriptor in pairs(LEAVES) do
    busted.subscribe({ "register", descriptor }, refuse_nesting, { priority = 1 })
  end
end

---busted executes only whole blocks, so it is shown a block with one child.
---@param block table
---@param child table
function Walk:execute_one(block, child)
  local context = self.busted.context
  local children = context.children
  function context.children()
    context.children = children
    return { child }
  end
  repeatable.reseed()
  self.execute_all(block)
end

---busted runs a failed `lazy_setup` once, and then passes over the scenes that need it.
---@param block table?
---@return string?
function Walk:lazy_error(block)
  return block and (self.lazy_errors[block] or self:lazy_error(self.busted.context.parent(block)))
end

---@param block table
---@param leaf table
---@param grant albedo.Grant
function Walk:play(block, leaf, grant)
  local outcome = { status = leaf.descriptor == "pending" and "pending" or nil }
  self.outcome = outcome
  self.scene_options.seed = grant.seed
  self.observer:expect(grant)
  self:execute_one(block, leaf)
  self.outcome = nil
  local result = {
    status = outcome.status or outcome.started and "success" or "error",
    message = outcome.message or not outcome.started and self:lazy_error(block) or nil,
  }
  result.engine, result.findings, findings.current = self.engine_name, findings.current, nil
  self.observer:complete(result, leaf.trace)
  self.channel.tell("result", { result = result })
end

---Lets the file `require` what lies beside it.
---@param root table
---@param file string
function Walk:play_file(root, file)
  local chunk, problem
  if file:lower():find "%.json$" then
    chunk, problem = require("albedo.scene.json").load(file)
  else
    chunk, problem = loadfile(file, "t")
  end
  if not chunk then return self:blame("error", root, tostring(problem)) end
  self.busted.executors.file(file, setmetatable({}, { __call = chunk }))
  local usual, folder = package.path, uv.cwd()
  package.path = ("%s;%s?.lua"):format(usual, file:match "^.*/" or "./")
  self:execute_one(root, root.file[#root.file])
  package.path = usual
  uv.chdir(folder)
end

---Stands in for busted's `execute`.
---@param block table
function Walk:execute(block)
  local children = self:children(block)
  while true do
    local grant = self.channel.ask "next"
    local child = children[grant.index]
    if grant.file then
      self:play_file(block, grant.file)
    elseif not child then
      return
    elseif LEAVES[child.descriptor] then
      self:play(block, child, grant)
    else
      self:execute_one(block, child)
    end
    self.channel.tell "leave"
  end
end

---Tells the runner what a block's body has defined.
---@param block table
---@return boolean enter whether there is anything to do in it
function Walk:announce(block)
  local entries = {}
  for i, child in ipairs(self:children(block)) do
    local line = child.trace and child.trace.currentline
    entries[i] = { name = tostring(child.name), line = line, leaf = LEAVES[child.descriptor] }
  end
  return self.channel.ask("loaded", { entries = entries }).enter
end

-- busted has no event between a block's body and its setup, so its `safe` is wrapped.
function Walk:take_over()
  local busted, safe = self.busted, self.busted.safe
  function busted.safe(descriptor, run, element)
    if not BLOCKS[descriptor] or run ~= element.run then return safe(descriptor, run, element) end
    local status = safe(descriptor, run, element)
    if status:success() and not self:announce(element) then return busted.status "pending" end
    return status
  end
  function busted.execute(block) self:execute(block) end
  busted.getTrace = callers.trace
end

---@param busted table
---@param channel albedo.Channel
---@param engine albedo.Engine
---@param settings albedo.TestOptions
return function(busted, channel, engine, settings)
  local observer = observe(channel, settings, busted.fail)
  local self = setmetatable({
    busted = busted, channel = channel, observer = observer, execute_all = busted.execute,
    engine_name = engine.name, lazy_errors = {},
    scene_options = { dt = settings.dt and require("albedo.test.options").dt(settings.dt) },
  }, Walk)
  busted.export("scene", scene.define(busted.api, engine, observer.hooks, self.scene_options))
  busted.export("pairs", repeatable.pairs)
  self:listen()
  self:take_over()
  self:execute(busted.context.get())
end
