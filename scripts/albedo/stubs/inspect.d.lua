---@meta albedo.inspect
-- The module "albedo.inspect", as lua-language-server sees it.
-- luacheck: no unused args, ignore Inspector

---@class albedo.InspectorOptions
---@field roots table<string, any>? structs by name, which are kept alive
---@field expose string[]? the reflected functions that clients may call
---@field port integer? by default, any that is free
---@field token string? 32 to 128 hex digits; by default, random ones
---@field widgets string? JavaScript for the page

---A running inspector. Closing or collecting it stops it.
---@class albedo.Inspector
---@field url string its address, with the token
local Inspector = {}

---Names a struct for clients, and keeps it alive.
---@param name string
---@param object any nil removes the name
function Inspector:root(name, object) end

---Lets clients call a reflected function.
---@param name string
function Inspector:expose(name) end

---Answers the requests that are waiting. Nothing is read or written at any other time.
---@param seconds number? how long to go on answering
---@return integer count
function Inspector:poll(seconds) end

---Closes its port, and removes its roots.
function Inspector:stop() end

local inspect = {}

---Starts the inspector on 127.0.0.1.
---@param options albedo.InspectorOptions?
---@return albedo.Inspector
function inspect.start(options) end

return inspect
