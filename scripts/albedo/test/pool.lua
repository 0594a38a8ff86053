-- Runs a plan on worker processes. Each worker walks a file as busted would, and asks at every
-- turn what to play next. So work is shared scene by scene, and a death has one known cause.
local Plan = require "albedo.test.plan"
local Process = require "albedo.test.process"
local uv = require "luv"

-- A short --timeout is meant for scenes, not for starting Lua and loading the engine.
local LEAST_START_LIMIT = 10
local LONGEST_TITLE = 1000

local UNSTABLE = "%s: defines other scenes each time it is loaded. Names may not depend on "
  .. "the time, an address, or what another scene did"

---A worker's stay in one node.
---@class albedo.Visit
---@field node albedo.Node
---@field phase "load"|"setup"|"play"|"teardown"
---@field first boolean? no worker was here before
---@field cursor integer the children up to here are behind it
---@field indices table<string, integer>? the worker's own numbers for the children
---@field since number

---@class albedo.Worker
---@field process albedo.Process
---@field visits albedo.Visit[] from the root inwards
---@field waiting boolean? for a file

---@class albedo.Listener
---@field result fun(result: albedo.Result) in the plan's order
---@field output fun(text: string) printed outside any scene
---@field began fun(scene: albedo.Node)?
---@field ended fun(result: albedo.Result)? as soon as a scene ends
---@field note fun(node: albedo.Node, note: table)?
---@field task (fun(scene: albedo.Node): albedo.Task?)?

---@class albedo.Pool
---@field plan albedo.Plan
---@field options albedo.TestOptions
---@field listener albedo.Listener
---@field workers table<albedo.Worker, true>
---@field jobs integer
---@field next_file integer the files before this one are claimed
---@field deliver function
---@field signals table[]
---@field interrupt string? the signal that stopped the run
local Pool = {}
Pool.__index = Pool

---@param worker albedo.Worker
---@return albedo.Visit
local function innermost(worker) return worker.visits[#worker.visits] end

---@param worker albedo.Worker
---@param node albedo.Node
local function enter(worker, node)
  local phase = node.leaf and "play" or "load"
  table.insert(worker.visits,
    { node = node, phase = phase, first = not node.claimed, cursor = 0, since = uv.hrtime() })
  node.visitors = node.visitors + 1
  Plan.claim(node)
end

---@param worker albedo.Worker
local function leave(worker)
  local node = table.remove(worker.visits).node
  node.visitors = node.visitors - 1
end

---Ends the scene that the worker is in, or reports an error of its block.
---@param worker albedo.Worker
---@param result table
function Pool:settle(worker, result)
  local visit = innermost(worker)
  result.output, result.seconds = worker.process:take_output(), (uv.hrtime() - visit.since) / 1e9
  self.plan:settle(visit.node, result)
  if visit.node.leaf then
    if self.listener.ended then self.listener.ended(result) end
  elseif visit.phase == "load" or visit.phase == "setup" then
    self.plan:abandon(visit.node, "there was an error in " .. visit.node.name)
  end
end

---@param worker albedo.Worker
---@param node albedo.Node
---@param grant table
function Pool:grant(worker, node, grant)
  enter(worker, node)
  if node.leaf then
    grant.title, grant.stem = node.name:sub(1, LONGEST_TITLE), Plan.stem(node)
    grant.seed = node.seed or self.options.seed
    grant.task = self.listener.task and self.listener.task(node)
    if self.listener.began then self.listener.began(node) end
  end
  worker.process:reply(grant)
end

---A file that nobody has begun, or else the one with most left to do.
---@return albedo.Node?
function Pool:pick_file()
  local files = self.plan.root.children or {}
  while files[self.next_file] and files[self.next_file].claimed do
    self.next_file = self.next_file + 1
  end
  local best = files[self.next_file]
  if best then return best end
  for _, file in ipairs(files) do
    if file.unclaimed > (best and best.unclaimed or 0) then best = file end
  end
  return best
end

-- What a worker may say. It waits for a reply to `hello`, `loaded` and `next`.
local on = {}

---@param pool albedo.Pool
---@param worker albedo.Worker
function on.hello(pool, worker)
  local settings = {}
  for name in ("engine watch out replay golden record limits end_only dt"):gmatch "%S+" do
    settings[name] = pool.options[name]
  end
  worker.process:reply(settings)
end

---@param pool albedo.Pool
---@param worker albedo.Worker
---@param message table
function on.loaded(pool, worker, message)
  local visit = innermost(worker)
  visit.indices = pool.plan:load(visit.node, message.entries)
  if not visit.indices then
    pool:settle(worker, { status = "error", message = UNSTABLE:format(visit.node.file) })
  end
  visit.phase = "setup"
  worker.process:reply { enter = visit.node.unclaimed > 0 }
end

---@param pool albedo.Pool
---@param worker albedo.Worker
function on.next(pool, worker)
  local visit = innermost(worker)
  local block = visit.node
  if visit.phase ~= "play" then
    local output = worker.process:take_output()
    if not block.ready then block.before = output end
    visit.phase, block.ready = "play", true
  end
  worker.waiting = block == pool.plan.root
  if worker.waiting then return end
  repeat
    visit.cursor = visit.cursor + 1
    local child = block.children[visit.cursor]
    if child and child.unclaimed > 0 then
      return pool:grant(worker, child, { index = visit.indices[child.key] })
    end
  until not child
  visit.phase = "teardown"
  worker.process:reply {}
end

---@param pool albedo.Pool
---@param worker albedo.Worker
---@param message table
function on.result(pool, worker, message) pool:settle(worker, message.result) end

---@param worker albedo.Worker
function on.leave(_, worker)
  local visit = innermost(worker)
  if not visit.node.leaf then
    local output = worker.process:take_output()
    local is_news = visit.first or visit.phase == "teardown"
    if is_news then visit.node.after = visit.node.after or output end
  end
  leave(worker)
end

---@param pool albedo.Pool
---@param worker albedo.Worker
---@param message table
function on.note(pool, worker, message)
  if pool.listener.note then pool.listener.note(innermost(worker).node, message) end
end

---@param worker albedo.Worker
---@param message table
function Pool:hear(worker, message)
  local handle = on[message.kind]
  if not handle then return worker.process:kill "wrote to descriptor 3, which is the runner's" end
  handle(self, worker, message)
  if message.kind == "note" or message.kind == "hello" then return end
  worker.process:limit(worker.waiting and 0 or self.options.timeout)
  if message.kind == "next" or message.kind == "loaded" then self:advance() end
end

local DURING = { load = " while loading", setup = " in setup", teardown = " in teardown" }

---@param visit albedo.Visit
---@param cause string
---@return string
local function epitaph(visit, cause)
  local node = visit.node
  if not node.parent then
    return "a worker " .. cause .. (visit.phase == "load" and " while loading the engine" or "")
  end
  local place = node.line and ("%s:%d"):format(node.file, node.line) or node.file
  return ("%s: %s%s"):format(place, cause, DURING[visit.phase] or "")
end

---@param worker albedo.Worker
---@param cause string?
---@param death string?
function Pool:bury(worker, cause, death)
  self.workers[worker] = nil
  local visit = innermost(worker)
  if cause and not worker.process.dismissed then
    self:settle(worker, { status = "error", message = epitaph(visit, cause), death = death })
  end
  while innermost(worker) do leave(worker) end
  self:advance()
end

---@param process albedo.Process?
---@param problem string? why there is none
function Pool:hire(process, problem)
  if not process then
    self.jobs = self.jobs - 1 -- the workers that did start can do it all
    if next(self.workers) then return end
    local message = "cannot start a worker: " .. problem
    self.plan:settle(self.plan.root, { status = "error", message = message })
    return self.plan:abandon(self.plan.root, message)
  end
  local worker = { process = process, visits = {} }
  process.on_message = function(message) self:hear(worker, message) end
  process.on_exit = function(...) self:bury(worker, ...) end
  local timeout = self.options.timeout
  process:limit(timeout > 0 and math.max(timeout, LEAST_START_LIMIT) or 0)
  self.workers[worker] = true
  enter(worker, self.plan.root)
end

---@return integer all
---@return integer free those that are in no scene
---@return boolean loading whether one may be about to find more scenes
function Pool:census()
  local all, free, loading = 0, 0, false
  for worker in pairs(self.workers) do
    local visit = innermost(worker)
    all, free = all + 1, free + (visit.node.leaf and 0 or 1)
    loading = loading or visit.first and visit.phase == "load" or false
  end
  return all, free, loading
end

-- Gives a file to each worker that waits for one, and lets it go once no more work can turn up.
function Pool:serve_waiting()
  local root = self.plan.root
  local _, _, loading = self:census()
  for worker in pairs(self.workers) do
    local process = worker.process
    if worker.waiting and root.unclaimed > 0 then
      local file = assert(self:pick_file())
      worker.waiting, loading = false, true
      self:grant(worker, file, { file = file.file })
      process:limit(self.options.timeout)
    elseif root.unclaimed == 0 and not loading then
      if worker.waiting then
        worker.waiting, process.released = false, true
        process:reply {}
        process:limit(math.max(self.options.timeout, LEAST_START_LIMIT))
      elseif #worker.visits == 1 and innermost(worker).phase == "load" then
        process.dismissed = true -- still starting, and not needed after all
        process:kill "dismissed"
      end
    end
  end
end

function Pool:advance()
  self:serve_waiting()
  while true do
    local all, free = self:census()
    if all >= self.jobs or self.plan.root.unclaimed <= free then break end
    self:hire(Process.start())
  end
  self.deliver()
  if next(self.workers) then return end
  for _, signal in ipairs(self.signals) do signal:close() end
end

---@param signal string
function Pool:stop(signal)
  self.interrupt = signal
  local message = "interrupted by " .. signal:upper()
  self.plan:settle(self.plan.root, { status = "error", message = message })
  self.plan:abandon(self.plan.root, message)
  for worker in pairs(self.workers) do
    local node = innermost(worker).node
    if node.leaf then
      self.plan:settle(node, { status = "pending", message = message, unrun = true })
    end
    worker.process.dismissed = true
    worker.process:kill(message)
  end
end

---Returns when no worker is left.
---@param plan albedo.Plan
---@param listener albedo.Listener
---@param early albedo.Process? a worker that is already starting
---@return string? interrupt the signal that cut it short, such as "sigint"
return function(plan, listener, early)
  local options = plan.options
  local self = setmetatable({
    plan = plan, options = options, listener = listener, workers = {}, next_file = 1, signals = {},
    jobs = options.jobs or uv.available_parallelism(), deliver = plan:deliverer(listener),
  }, Pool)
  for i, name in ipairs { "sigint", "sigterm" } do
    self.signals[i] = uv.new_signal()
    self.signals[i]:start(name, function() self:stop(name) end)
  end
  if early then self:hire(early) end
  self:advance()
  uv.run()
  return self.interrupt
end
