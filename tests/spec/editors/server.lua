-- Talks to the real lua-language-server.
local json = require "dkjson"
local uv = require "luv"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local server = {}
server.__index = server

local PATIENCE_MS = 120000

server.is_installed = shell.run { "sh", "-c", "command -v lua-language-server" }.status == 0

local function uri_of(path)
  return "file://" .. path:gsub("[^%w/._-]", function(c) return ("%%%02X"):format(c:byte()) end)
end

function server:send(message)
  message.jsonrpc = "2.0"
  local body = json.encode(message)
  self.input:write(("Content-Length: %d\r\n\r\n%s"):format(#body, body))
end

--- Reads messages until `wanted(message)` gives a value.
function server:await(wanted)
  local late, timer = false, uv.new_timer()
  uv.update_time()
  timer:start(PATIENCE_MS, 0, function() late = true end)
  while true do
    local length, start = self.received:match "^Content%-Length: (%d+)\r\n\r\n()"
    if length and #self.received >= start + length - 1 then
      local message = json.decode(self.received:sub(start, start + length - 1))
      self.received = self.received:sub(start + length)
      if message.method and message.id then self:send { id = message.id, result = json.null } end
      local value = wanted(message)
      if value then
        timer:close()
        return value
      end
    else
      assert(not late and not self.ended, "lua-language-server gave no answer")
      uv.run "once"
    end
  end
end

function server:request(method, params)
  self.id = self.id + 1
  self:send { id = self.id, method = method, params = params }
  return self:await(function(reply) return reply.id == self.id and not reply.method and reply end)
    .result
end

--- Starts a server on a folder, and waits until it has read it.
function server.start(folder)
  local self = setmetatable({ folder = folder, id = 0, received = "", input = uv.new_pipe(),
    output = uv.new_pipe() }, server)
  local scratch = files.temp_dir()
  self.process = assert(uv.spawn("lua-language-server", {
    args = { "--logpath=" .. scratch .. "/log", "--metapath=" .. scratch .. "/meta" },
    stdio = { self.input, self.output },
  }, function() self.ended = true end))
  self.output:read_start(function(_, data) self.received = self.received .. (data or "") end)
  self:request("initialize", { rootUri = uri_of(folder), capabilities = { workspace = {
    configuration = false } }, workspaceFolders = { { uri = uri_of(folder), name = "game" } } })
  self:send { method = "initialized", params = setmetatable({}, { __jsontype = "object" }) }
  self:open "return undefined_global" -- which it reports only once it has read everything
  self:await(function(message)
    return message.method == "textDocument/publishDiagnostics" and message.params.diagnostics[1]
  end)
  return self
end

function server:stop()
  self:request "shutdown"
  self:send { method = "exit" }
  while not self.ended do uv.run "once" end
  for _, handle in ipairs { self.process, self.input, self.output } do handle:close() end
  uv.run "nowait"
end

--- Opens a new file, in which `$` marks the cursor.
function server:open(text)
  self.id = self.id + 1
  local uri = uri_of(("%s/script%d.lua"):format(self.folder, self.id))
  local before = text:match "^[^$]*"
  self:send { method = "textDocument/didOpen", params = { textDocument = { uri = uri,
    languageId = "lua", version = 1, text = text:gsub("%$", "") .. "\n" } } }
  return { textDocument = { uri = uri },
    position = { line = select(2, before:gsub("\n", "")), character = #before:match "[^\n]*$" } }
end

--- The set of names that the server offers, other than words that it saw in the text.
function server:completions(text)
  local names = {}
  for _, item in ipairs(self:request("textDocument/completion", self:open(text)).items) do
    if item.kind ~= 1 then names[item.label:match "^[%w_]*"] = true end
  end
  return names
end

function server:hover(text)
  return self:request("textDocument/hover", self:open(text)).contents.value
end

--- The warnings on a whole folder, as a sorted list of "FILE:LINE CODE".
function server.check(folder)
  local scratch = files.temp_dir()
  shell.run { "lua-language-server", "--check", folder, "--checklevel", "Warning", "--logpath",
    scratch, "--metapath", scratch .. "/meta", "--check_format", "json", "--check_out_path",
    scratch .. "/check.json" }
  local found = {}
  for uri, list in pairs((json.decode(files.read(scratch .. "/check.json")))) do
    for _, item in ipairs(list) do
      found[#found + 1] = ("%s:%d %s"):format(uri:match "[^/]*$", item.range.start.line + 1,
        item.code)
    end
  end
  table.sort(found)
  return found
end

return server
