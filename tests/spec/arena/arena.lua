-- Runs the sample game: to its end, or in the background with the inspector on.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local http = require "socket.http"
local json = require "dkjson"
local ltn12 = require "ltn12"
local shell = require "tests.spec.support.shell"
local uv = require "luv"

local arena = {}

local SOURCE = files.root .. "/samples/arena"

arena.command = build.dir .. "/bin/arena"
arena.library = build.dir .. "/lib/arena/game.so"
arena.shipped_mods = SOURCE .. "/mods"

--- Runs `arena ARGS`. Options and result are those of shell.run; the result also has the `hash`,
--- and the `score` line.
function arena.run(args, options)
  local result = shell.run(shell.join({ "timeout", "-s", "KILL", "200", arena.command }, args),
    options)
  result.hash = result.stdout:match "\nhash: (%x+)\n"
  result.score = result.stdout:match "score: [^\n]*"
  return result
end

--- As `run`, but raises unless the game ends well, and with nothing on standard error.
function arena.play(args, options)
  local result = arena.run(args, options)
  if result.status ~= 0 or result.stderr ~= "" or not result.hash then
    error(("arena ended with status %d:\n%s"):format(result.status, result.stderr), 2)
  end
  return result
end

--- Plays, and returns the game as it was saved at the end, and then the result.
function arena.state(args)
  local path = files.temp_dir() .. "/end.json"
  local result = arena.play(shell.join(args, { "--save", path }))
  return json.decode(files.read(path)), result
end

--- Makes a folder of mods from { NAME = the text of its init.lua, or true for a shipped one }.
function arena.mods(mods)
  local folder = files.temp_dir()
  for name, text in pairs(mods) do
    if text == true then
      shell.check { "cp", "-R", arena.shipped_mods .. "/" .. name, folder }
    else
      files.write(("%s/%s/init.lua"):format(folder, name), text)
    end
  end
  return folder
end

--- Writes a file in one step, as an editor or a linker does.
function arena.replace(path, text) assert(os.rename(files.write(path .. "~", text), path)) end

--- Replaces the first `old` in a file.
function arena.edit(path, old, new)
  local text = files.read(path)
  local first, last = text:find(old, 1, true)
  assert(first, path .. " has no " .. old)
  arena.replace(path, text:sub(1, first - 1) .. new .. text:sub(last + 1))
end

--- Copies the gameplay's sources to a new folder, and returns that.
function arena.copy_game()
  local folder = files.temp_dir()
  shell.check { "cp", "-R", SOURCE .. "/game/.", folder }
  return folder
end

--- Builds the sources in `folder`, and returns the library, which is in it too.
function arena.build_game(folder)
  local argv = { build.command, "build", "game", "game.h" }
  shell.check(shell.join(argv, files.list(folder, "%.c$"), { "-o", "out", "--", "-I" .. SOURCE,
    "-I" .. files.root .. "/samples/sandbox", "-Wl,-z,undefs" }, build.flags, { "-O0" }),
    { cwd = folder })
  return folder .. "/out/game.so"
end

local Running = {}
Running.__index = Running

function Running:stdout() return files.read(self.folder .. "/stdout") end
function Running:stderr() return files.read(self.folder .. "/stderr") end

--- Returns what `fn` does, once that is true.
function Running:wait(what, fn)
  for _ = 1, 12000 do
    uv.run "nowait"
    local ended, result = self.status, fn()
    if result then return result end
    if ended then break end
    uv.sleep(5)
  end
  error(("gave up waiting for %s; status %s:\n%s"):format(what, self.status, self:stderr()), 2)
end

--- Waits until a pattern is in the game's output or errors, `times` times; gives the last match.
function Running:wait_for(pattern, times)
  return self:wait(pattern, function()
    local count, last = 0, nil
    for match in (self:stdout() .. self:stderr()):gmatch(pattern) do
      count, last = count + 1, match
    end
    return count >= (times or 1) and last
  end)
end

--- Posts to a route of the inspector's API. Gives the result, or nil and the error.
function Running:api(route, body)
  local text, reply = json.encode(body), {}
  assert(http.request { url = ("http://127.0.0.1:%s/api/%s"):format(self.port, route),
    method = "POST", source = ltn12.source.string(text), sink = ltn12.sink.table(reply),
    headers = { authorization = "Bearer " .. self.token, ["content-length"] = #text } })
  local answer = json.decode(table.concat(reply))
  if answer.error then return nil, answer.error.message end
  return answer.result or true
end

function Running:get(path) return assert(self:api("get", { path = path })).value end
function Running:set(path, value) assert(self:api("set", { path = path, value = value })) end

--- Waits for the game to end by itself, and returns { stdout, stderr, status }.
function Running:finish()
  self:wait("the end", function() return self.status end)
  return { stdout = self:stdout(), stderr = self:stderr(), status = self.status }
end

--- Interrupts the game. Raises unless it ends well, which a sanitizer's report prevents.
function Running:stop()
  if not self.status then self.process:kill "sigint" end
  local result = self:finish()
  assert(result.status == 0, result.stderr)
  return result
end

function Running:__close(problem)
  if problem then pcall(self.stop, self) else self:stop() end
end

--- Starts `arena --inspect ARGS`, and returns it with its `url`, `port` and `token`. Close it.
function arena.start(args)
  local self = setmetatable({ folder = files.temp_dir { stdout = "", stderr = "" } }, Running)
  local out = assert(uv.fs_open(self.folder .. "/stdout", "w", 384))
  local errors = assert(uv.fs_open(self.folder .. "/stderr", "w", 384))
  -- `timeout` passes signals on, and ends the game even if the suite is killed.
  self.process = assert(uv.spawn("timeout", { stdio = { nil, out, errors },
    args = shell.join({ "--foreground", os.getenv "SUITE_TIMEOUT" or "300", arena.command,
      "--inspect" }, args or {}) },
    function(code, signal)
      self.status = signal ~= 0 and 128 + signal or code
      self.process:close()
    end))
  uv.fs_close(out)
  uv.fs_close(errors)
  self.url = self:wait_for "(http://%S+)\n"
  self.port, self.token = self.url:match "^http://127%.0%.0%.1:(%d+)/#token=(%x+)$"
  return self
end

return arena
