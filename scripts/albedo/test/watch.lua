-- Runs again when a file changes. Files are polled: that also works on network and container
-- mounts, and when an editor or a linker replaces a file.
local discover = require "albedo.test.discover"
local uv = require "luv"

local watch = {}

local POLL_MS = 200

---In a worker: tells the runner of each file that Lua code loads, reads or writes.
---@param channel albedo.Channel
function watch.report_reads(channel)
  local told = { read = {}, written = {} }
  ---@param file any
  ---@param how "read"|"written"
  local function tell(file, how)
    if type(file) ~= "string" or told[how][file] then return end
    told[how][file] = true
    channel.tell("note", { [how] = file })
  end
  for name, owner in pairs { open = io, lines = io, loadfile = _G, dofile = _G } do
    local call = owner[name]
    owner[name] = function(...)
      local file, mode = ...
      tell(file, name == "open" and tostring(mode):find "[wa+]" and "written" or "read")
      return call(...)
    end
  end
  table.insert(package.searchers, 2, function(module)
    tell(package.searchpath(module, package.path .. ";" .. package.cpath), "read")
  end)
end

---@param file string
---@return string
local function stamp(file)
  local stat = uv.fs_stat(file)
  if not stat or stat.type ~= "file" then return "none" end
  return ("%d %d %d %d"):format(stat.ino, stat.size, stat.mtime.sec, stat.mtime.nsec)
end

---@param options albedo.TestOptions
---@param used table<string, string|false>
---@return table<string, string> stamps of the scene files that there are now, and the files used
local function survey(options, used)
  local stamps = {}
  for _, file in ipairs(discover.files(options)) do stamps[file.path] = stamp(file.path) end
  for file, known in pairs(used) do stamps[file] = known and stamp(file) or nil end
  return stamps
end

---@param before table<string, string|false>
---@param now table<string, string>
---@return string? file
local function changed(before, now)
  for file, current in pairs(now) do
    if before[file] ~= current then return file end
  end
  return nil
end

---Returns once the files have changed and then kept still, as when a build has ended.
---@param options albedo.TestOptions
---@param used table<string, string|false>
---@return string file
local function await_change(options, used)
  local file, last = nil, used
  while true do
    uv.sleep(POLL_MS)
    local now = survey(options, used)
    local latest = changed(last, now)
    if file and not latest then return file end
    file, last = file or latest, now
  end
end

---Ends only on a signal.
---@param options albedo.TestOptions
---@param run fun(note: fun(node: albedo.Node, note: table))
function watch.forever(options, run)
  while true do
    -- Stamps are from before the run, so a change during it counts. What scenes write is false.
    ---@type table<string, string|false>
    local used = survey(options, options.engine and { [options.engine] = "" } or {})
    run(function(_, note)
      if note.written then used[note.written] = false end
      if note.read and used[note.read] == nil then used[note.read] = stamp(note.read) end
    end)
    io.stderr:write "\nWatching for changes. Ctrl-C ends.\n"
    local file = await_change(options, used)
    io.stderr:write("\n", require("albedo.test.text").line(file), " changed.\n\n")
  end
end

return watch
