-- One worker process, as the runner sees it.
local host = require "albedo.host"
local uv = require "luv"
local wire = require "albedo.test.wire"

-- Of what one scene prints, this many bytes of the start are kept, and as many of the end.
local KEPT = 256 * 1024

---@class albedo.Process
---@field on_message fun(message: table)
---@field on_exit fun(cause: string?, death: string?) with no cause if it was told to end, and did
---@field pid integer
---@field ends table<string, integer> the descriptors that stay open in the runner
---@field handles table[]
---@field timer table
---@field limits integer? how many have been started
---@field decode fun(bytes: string): table[]
---@field head string
---@field tail string
---@field dropped integer
---@field cause string? why it was killed
---@field timed_out boolean?
---@field released boolean? it was told to end
---@field dismissed boolean? its end is no error
local Process = {}
Process.__index = Process

---@param number integer
---@return string
function Process.signal_name(number)
  local found
  for name, value in pairs(uv.constants) do
    -- Of two names for one signal, the first in the alphabet is the usual one.
    if value == number and name:find "^SIG" and (not found or name < found) then found = name end
  end
  return found or tostring(number)
end

function Process:read_output()
  local bytes = uv.fs_read(self.ends.output, wire.CHUNK) or ""
  local room = KEPT - #self.head
  self.head, self.tail = self.head .. bytes:sub(1, room), self.tail .. bytes:sub(room + 1)
  self.dropped = self.dropped + math.max(0, #self.tail - KEPT)
  self.tail = self.tail:sub(-KEPT)
end

---What it has printed since the last call.
---@return string?
function Process:take_output()
  self:read_output()
  local gap = self.dropped > 0 and ("\n[%d bytes left out]\n"):format(self.dropped) or ""
  local output = self.head .. gap .. self.tail
  self.head, self.tail, self.dropped = "", "", 0
  return output ~= "" and output or nil
end

function Process:read_messages()
  for _, message in ipairs(self.decode(uv.fs_read(self.ends.requests, wire.CHUNK) or "")) do
    if not self.cause then self.on_message(message) end
  end
end

---@param message table small enough for a pipe to hold
function Process:reply(message) uv.fs_write(self.ends.replies, wire.encode(message)) end

---Ends it, and all that it has started.
---@param cause string
function Process:kill(cause)
  self.cause = self.cause or cause
  uv.kill(-self.pid, "sigkill")
end

---Starts the time limit anew.
---@param seconds number 0 for none
function Process:limit(seconds)
  self.timer:stop()
  local this = (self.limits or 0) + 1
  self.limits = this
  if seconds == 0 then return end
  uv.update_time()
  self.timer:start(math.ceil(seconds * 1000), 0, function()
    self:read_messages() -- the runner may be the late one, as after Ctrl-Z
    if self.limits ~= this then return end
    self.timed_out = true
    self:kill(("timed out: still running at the limit of %g s (--timeout)"):format(seconds))
  end)
end

---@param status integer
---@param signal integer
function Process:exited(status, signal)
  self:read_messages()
  self:read_output()
  local cause = self.cause
    or signal ~= 0 and "crashed with signal " .. Process.signal_name(signal)
    or (status ~= 0 or not self.released) and "ended its process with exit status " .. status
  self:kill "ended"
  self.on_exit(cause or nil, self.timed_out and "timeout" or "crash")
  for _, handle in ipairs(self.handles) do handle:close() end
  self:close_pipes()
end

function Process:close_pipes()
  for _, descriptor in pairs(self.ends) do uv.fs_close(descriptor) end
end

---The runner holds both ends of each pipe: so no read meets an end, and no write raises SIGPIPE.
---@return table? stdio
---@return string? problem
function Process:open_pipes()
  local stdio = {}
  for name, descriptor in pairs {
    output = 1, requests = wire.REQUESTS, replies = wire.REPLIES, lifeline = wire.LIFELINE,
  } do
    local inward = name == "output" or name == "requests"
    local pipe, problem = uv.pipe({ nonblock = inward }, { nonblock = false })
    if not pipe then return nil, problem end
    self.ends[name] = inward and pipe.read or pipe.write
    self.ends[name .. " in the worker"] = inward and pipe.write or pipe.read
    stdio[descriptor + 1] = self.ends[name .. " in the worker"]
  end
  return { nil, stdio[2], stdio[2], stdio[4], stdio[5], stdio[6] }
end

---@param name string
---@param read fun(self: albedo.Process)
function Process:listen(name, read)
  local poll = uv.new_poll(self.ends[name])
  poll:start("r", function() read(self) end)
  table.insert(self.handles, poll)
end

---Starts a worker in a process group of its own. The caller sets `on_message` and `on_exit`.
---@return albedo.Process?
---@return string? problem
function Process.start()
  local self = setmetatable({ ends = {}, head = "", tail = "", dropped = 0 }, Process)
  local handle
  local stdio, pid_or_problem = self:open_pipes()
  if stdio then
    uv.os_setenv(wire.MARK, "1")
    local how = { args = { "test", "--worker" }, stdio = stdio, detached = true }
    handle, pid_or_problem = uv.spawn(host.executable, how, function(...) self:exited(...) end)
  end
  if not handle then
    self:close_pipes()
    return nil, pid_or_problem
  end
  self.pid = pid_or_problem --[[@as integer]]
  self.decode, self.timer = wire.decoder(), uv.new_timer()
  self.handles = { handle, self.timer }
  self:listen("output", Process.read_output)
  self:listen("requests", Process.read_messages)
  return self
end

---Ends a worker that was never given work.
function Process:discard()
  self.on_exit = function() end
  self:kill "not needed"
  uv.run()
end

return Process
