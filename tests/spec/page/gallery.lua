-- Starts gallery_game.lua, and asks things of it.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local json = require "dkjson"
local modules = require "tests.spec.support.modules"
local shell = require "tests.spec.support.shell"
local socket = require "socket"

local Gallery = {}
Gallery.__index = Gallery

-- The dial is the manual's.
local WIDGETS = files.read "docs/inspector.md":match "```js\n(.-)```" .. [[
albedo.widget("span", field => {
  const element = document.createElement("button");
  let finish;
  element.className = "span";
  element.onclick = () => field.set({finish: finish + 1});
  return {element, show(value) { element.textContent = (finish = value.finish) - value.start; }};
});
albedo.widget("throws", () => { throw new Error("out of <b>order</b>"); });
const clamp = "The page has this name too.";
]]

--- With an earlier game, it takes that one's port, and its token unless another is given.
function Gallery.start(earlier, token)
  local self = setmetatable({}, Gallery)
  local argv = { build.command, "run", "tests/spec/page/gallery_game.lua",
    modules.fixture_dir "inspect/gallery", files.write(files.temp_dir() .. "/widgets.js", WIDGETS) }
  argv = shell.join(argv, earlier and { earlier.port, token or earlier.token })
  for i, word in ipairs(argv) do argv[i] = shell.quote(word) end
  self.process = assert(io.popen(table.concat(argv, " ")))
  local url, control = assert(self.process:read(), "the game did not start"):match "(%S+) (%d+)"
  self.url, self.port, self.token = url, url:match ":(%d+)/#token=(%x+)$"
  self.control = assert(socket.connect("127.0.0.1", control))
  return self
end

--- Runs an expression or statements in the game, where `g` is the root and `m` the module.
function Gallery:run(code)
  assert(self.control:send(code:gsub("\n", " ") .. "\n"))
  local reply = json.decode((assert(self.control:receive())))
  assert(reply[1], reply[2])
  return reply[2]
end

function Gallery:stop()
  self.control:shutdown() -- Processes started since then have this socket too.
  self.control:close()
  assert(self.process:close())
end

return Gallery
