-- The game that the page's tests inspect: albedo run gallery_game.lua FOLDER WIDGETS PORT TOKEN.
-- Each line that comes in on a socket of its own is Lua to run, and gets JSON back. So a test sees
-- the game by a route that has nothing of the inspector in it.
local folder, widgets, port, token = ...
package.cpath = folder .. "/?.so;" .. package.cpath

local gallery = require "gallery"
local inspect = require "albedo.inspect"
local json = require "dkjson"
local socket = require "socket"

local g = gallery.Gallery { title = "<b>bold</b>", volume = 0.5, lives = 3, single = 0.1,
  least = math.mininteger, most = -1, tint = { 1, 0.5, 0, 1 }, packed = 0x11223344,
  paint = { r = 255, a = 128 }, abgr = 0xff0000cc, rgb = 0x00ff80, aim = { 0, 1, 0 },
  layers = gallery.LAYER_SEA, shape = { radius = 2 }, season = { 3, 10 } }
g.stock['<i>"iron"'] = 5
g.units[2].name = '<img src=x onerror="window.broken = true">'
g.leader, g.units[8].target = g.units[8], g.units[9]

local inspector <close> = inspect.start { port = tonumber(port), token = token,
  roots = { gallery = g }, expose = { "unit_hit", "scaled", "gallery_find", "spot_sum" },
  widgets = assert(io.open(widgets)):read "a" }
local server = assert(socket.bind("127.0.0.1", 0))
print(inspector.url .. " " .. select(2, server:getsockname()))
io.stdout:flush()
server:settimeout(60)
local test = assert(server:accept())

local game = setmetatable({ g = g, m = gallery, inspector = inspector, polling = true },
  { __index = _G })

local function step()
  g.ticks = g.ticks + 1
  g.drift = { g.ticks, g.ticks, g.ticks }
  g.wave, g.swing = g.ticks % 10, g.ticks // 7 % 2
end

while true do
  if socket.select({ test }, nil, 0.01)[1] then
    local line = test:receive()
    if not line then break end
    local chunk = load("return " .. line, "=test", "t", game) or load(line, "=test", "t", game)
    test:send(json.encode { pcall(chunk) } .. "\n")
  end
  if game.moving then step() end
  if game.polling then inspector:poll() end
end
