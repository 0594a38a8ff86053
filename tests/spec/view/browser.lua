-- Headless Chromium, driven through chromedriver with the WebDriver protocol.
local files = require "tests.spec.support.files"
local http = require "socket.http"
local json = require "dkjson"
local ltn12 = require "ltn12"
local shell = require "tests.spec.support.shell"
local socket = require "socket"
local url = require "socket.url"

local Browser = {}
Browser.__index = Browser

local ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
local KEYS = { Left = "\u{E012}", Right = "\u{E014}", Home = "\u{E011}", End = "\u{E010}",
  Up = "\u{E013}", Down = "\u{E015}", Shift = "\u{E008}", Control = "\u{E009}", Tab = "\u{E004}",
  Enter = "\u{E007}", Escape = "\u{E00C}" }
local FLAGS = { "--headless", "--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic",
  "--no-first-run", "--disable-background-networking", "--disable-component-update",
  "--disable-sync", "--disable-dev-shm-usage", "--window-size=1000,760" }

local function program(name)
  local found = shell.run { "sh", "-c", 'command -v "$0"', name }.stdout:match "[^\n]+"
  return found or error(name .. " is not on PATH: install chromium and chromium-driver", 0)
end

--- Returns what `fn` does, once that is true.
local function wait_for(what, fn)
  for _ = 1, 1200 do
    local result = fn()
    if result then return result end
    socket.sleep(0.05)
  end
  error("gave up waiting for " .. what, 2)
end

function Browser:request(method, path, body)
  local text, answer = body and (next(body) and json.encode(body) or "{}"), {}
  local _, status = http.request {
    url = self.address .. path, method = method, sink = ltn12.sink.table(answer),
    source = text and ltn12.source.string(text),
    headers = text and { ["content-type"] = "application/json", ["content-length"] = #text },
  }
  text = table.concat(answer)
  if status ~= 200 then error(("%s %s: %s %s"):format(method, path, status, text), 2) end
  return json.decode(text).value
end

function Browser:start_driver(folder)
  local log = files.write(folder .. "/log", "")
  -- `timeout` ends the browser too, and does so even if the suite is killed.
  self.pid = shell.check({ "sh", "-c", 'timeout 900 "$0" --port=0 >"$1" 2>&1 & printf $!',
    program "chromedriver", log }, { env = { XDG_CONFIG_HOME = folder } }).stdout
  self.address = "http://127.0.0.1:"
    .. wait_for("chromedriver", function() return files.read(log):match "lly on port (%d+)%." end)
end

--- Starts a browser, with more `flags` if given. Call `close` afterwards.
function Browser.new(flags)
  local self, folder = setmetatable({}, Browser), files.temp_dir()
  local is_root = shell.check { "id", "-u" }.stdout == "0\n"
  local options = { binary = program "chromium", args = shell.join(FLAGS, flags or {},
    { "--user-data-dir=" .. folder .. "/profile", is_root and "--no-sandbox" or nil }) }
  self:start_driver(folder)
  local session = self:request("POST", "/session", { capabilities = { alwaysMatch = {
    ["goog:chromeOptions"] = options, ["goog:loggingPrefs"] = { browser = "SEVERE" } } } })
  self.address = self.address .. "/session/" .. session.sessionId
  return self
end

function Browser:close()
  self:request("DELETE", "")
  shell.check { "sh", "-c", 'kill "$0"', self.pid }
end

function Browser:visit(address) self:request("POST", "/url", { url = address }) end

function Browser:open(path) self:visit("file://" .. path:gsub("[^/]+", url.escape)) end

--- The errors that the page has logged since the last call, a refused request among them.
function Browser:errors() return self:request("POST", "/se/log", { type = "browser" }) end

--- Runs the body of a JavaScript function, once the page has drawn, and returns its result.
function Browser:eval(script, ...)
  return self:request("POST", "/execute/sync", { args = { ... },
    script = "await new Promise(requestAnimationFrame);" .. script })
end

--- The element that a CSS selector, or an XPath starting with "/", finds.
function Browser:find(selector)
  local using = selector:find "^/" and "xpath" or "css selector"
  return self:request("POST", "/element", { using = using, value = selector })
end

function Browser:element(method, selector, path, body)
  return self:request(method, "/element/" .. self:find(selector)[ELEMENT] .. path, body)
end

--- The text that the user sees: empty if the element is hidden.
function Browser:text(selector) return self:element("GET", selector, "/text") end

function Browser:wait_for_text(selector, pattern)
  wait_for(pattern, function() return self:text(selector):find(pattern) end)
end

function Browser:click(selector) self:element("POST", selector, "/click", {}) end

function Browser:type(selector, text) self:element("POST", selector, "/value", { text = text }) end

function Browser:act(device, actions)
  self:request("POST", "/actions",
    { actions = { { type = device, id = device, actions = actions } } })
end

--- Presses keys together, wherever the focus is.
function Browser:press(...)
  local actions = {}
  for _, kind in ipairs { "keyDown", "keyUp" } do
    for _, key in ipairs { ... } do
      table.insert(actions, { type = kind, value = KEYS[key] or key })
    end
  end
  self:act("key", actions)
end

--- Types text, wherever the focus is.
function Browser:write(text)
  local actions = {}
  for key in text:gmatch(utf8.charpattern) do
    table.insert(actions, { type = "keyDown", value = key })
    table.insert(actions, { type = "keyUp", value = key })
  end
  self:act("key", actions)
end

--- Moves the pointer to a point, given in pixels from the element's centre. `button` is
--- "pointerDown" or "pointerUp", to follow the move.
function Browser:point(selector, x, y, button)
  self:act("pointer", { { type = "pointerMove", origin = self:find(selector), x = x, y = y },
    button and { type = button, button = 0 } })
end

--- Presses at the element's centre and moves right, without letting go. Both go in one request,
--- because the driver's move in a later request ends the element's capture of the pointer.
function Browser:begin_drag(selector, x)
  local origin = self:find(selector)
  self:act("pointer", { { type = "pointerMove", origin = origin, x = 0, y = 0 },
    { type = "pointerDown", button = 0 }, { type = "pointerMove", origin = origin, x = x, y = 0 } })
end

--- Sends a command of the DevTools protocol.
function Browser:devtools(command, params)
  return self:request("POST", "/goog/cdp/execute", { cmd = command, params = params })
end

--- Drags between two points, given in pixels to the right of the element's centre. The second may
--- lie `down` from it.
function Browser:drag(selector, from, to, down)
  local origin = self:find(selector)
  local function move(x, y) return { type = "pointerMove", origin = origin, x = x, y = y or 0 } end
  self:act("pointer", { move(from), { type = "pointerDown", button = 0 }, move(to, down),
    { type = "pointerUp", button = 0 } })
end

function Browser:scroll(selector, amount)
  self:act("wheel", { { type = "scroll", origin = self:find(selector), x = 0, y = 0, deltaX = 0,
    deltaY = amount } })
end

return Browser
