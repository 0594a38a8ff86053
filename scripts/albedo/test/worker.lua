-- A worker process: loads the engine, then plays what the runner hands it.
local uv = require "luv"
local wire = require "albedo.test.wire"

---@class albedo.Channel
---@field tell fun(kind: string, message: table?)
---@field ask fun(kind: string, message: table?): table

---@return albedo.Channel
local function open_channel()
  local decode, queued = wire.decoder(), ""
  ---@param kind string
  ---@param message table?
  local function tell(kind, message)
    message = message or {}
    message.kind = kind
    queued = queued .. wire.encode(message)
    if kind == "leave" then return end -- `next` follows, and one write wakes the runner once
    while queued ~= "" do queued = queued:sub(assert(uv.fs_write(wire.REQUESTS, queued)) + 1) end
  end
  ---@param kind string
  ---@param message table?
  ---@return table
  local function ask(kind, message)
    tell(kind, message)
    while true do
      local bytes, problem, code = uv.fs_read(wire.REPLIES, wire.CHUNK)
      assert(bytes ~= "" and (bytes or code == "EINTR"), problem or "the runner is gone")
      local reply = decode(bytes or "")[1]
      if reply then return reply end
    end
  end
  return { tell = tell, ask = ask }
end

-- Runs on a thread of its own, so that it works while a scene hangs. The pipe ends when the runner
-- does, however that comes about.
---@param lifeline integer
local function die_with_runner(lifeline)
  local luv = require "luv"
  repeat until luv.fs_read(lifeline, 1) == ""
  luv.kill(-luv.os_getpid(), "sigkill")
end

---@param file string?
---@return albedo.Engine? engine
---@return string? problem
local function load_engine(file)
  if file then return require("albedo.scene.engine").load(file) end
  return require "albedo.scene.sandbox"
end

-- Never returns: closing the Lua state would unload luv from under its thread.
return function()
  uv.os_unsetenv(wire.MARK)
  local exit = os.exit
  local _ <const> = uv.new_thread(die_with_runner, wire.LIFELINE)
  io.stdout:setvbuf "no" -- what a scene printed before it crashed must not be lost
  local channel = open_channel()
  local ok, problem = xpcall(function()
    -- All that needs no settings is loaded first, while the runner is still starting too.
    local walk = require "albedo.test.walk"
    local busted = require "busted.core"()
    require "busted"(busted)
    local settings = channel.ask "hello"
    if settings.watch then require("albedo.test.watch").report_reads(channel) end
    local engine, message = load_engine(settings.engine)
    if engine then return walk(busted, channel, engine, settings) end
    channel.tell("result", { result = { status = "error", message = message } })
  end, debug.traceback)
  if not ok then io.stderr:write(tostring(problem), "\n") end
  exit(ok)
end
