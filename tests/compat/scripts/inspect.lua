-- Starts the inspector from a script.
local inspect, m = require "albedo.inspect", require "game"
local token = ("0123456789abcdef"):rep(2)

local inspector <close> = inspect.start {
  roots = { ship = m.Ship() }, expose = { "ship_scan" }, port = 0, token = token, widgets = "",
}
inspector:root("fleet", m.Fleet())
inspector:expose "vec3_dot"
print(inspector.url:match "^http://127.0.0.1:%d+/#token=(%x+)$" == token, inspector:poll(0))
inspector:stop()
