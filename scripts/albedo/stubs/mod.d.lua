---@meta _
-- A mod's `mod` table, as lua-language-server sees it.
-- luacheck: no unused, globals mod

---What `mod.on`, `mod.patch`, `mod.override`, a timer or a task gives.
---@class albedo.ModHandle
local handle = {}

---Takes back what gave this handle. A second call does nothing.
function handle:cancel() end

---@class albedo.Mod
---@field name string from the manifest, or else the folder
---@field version string from the manifest, or else ""
---@field state table kept over a reload, and saved with the game
---@field settings table<string, any> the values of the settings that the manifest declares
mod = {}

---Calls `handler` with the arguments of each such event. "tick" comes each frame, with its length.
---@param event string
---@param handler function
---@return albedo.ModHandle
function mod.on(event, handler) end

---Sends copies of the values to every mod's handlers, before it returns.
---@param event string with a colon, as in "score:add"
---@param ... any anything but functions, coroutines and handles
function mod.emit(event, ...) end

---An object that the game has named and exposed; nil while there is none.
---@param name string
---@return any
function mod.root(name) end

---Makes an object, which the game then owns.
---@param type string|table|userdata an exposed type, or its name
---@param fields table? its fields and properties, by name
---@return any object nil if the game refuses
---@return string? why
function mod.spawn(type, fields) end

---Puts `wrapper` in a function pointer field, until the mod or the object ends.
---@param object any
---@param field string
---@param wrapper fun(earlier: function, ...: any): ...: any
---@return albedo.ModHandle
function mod.override(object, field, wrapper) end

---Writes a number, a boolean or an enum, until the mod ends. Saves hold the unpatched value.
---@param object any
---@param field string
---@param value number|boolean|string|fun(beneath: any): any
---@return albedo.ModHandle
function mod.patch(object, field, value) end

---This mod's own table for a game object. It is kept as `mod.state` is, and goes with the object.
---@param object any
---@return table
function mod.data(object) end

---The bytes of one of the mod's own files.
---@param path string such as "data/map.txt"
---@return string? bytes nil if it cannot be read
---@return string? why
function mod.read(path) end

---The game time, in seconds.
---@return number
function mod.time() end

---Calls `action` once, in the first frame that is so much later.
---@param seconds number
---@param action fun()
---@return albedo.ModHandle
function mod.after(seconds, action) end

---Calls `action` after each period, but at most once a frame.
---@param seconds number
---@param action fun()
---@return albedo.ModHandle
function mod.every(seconds, action) end

---Runs `task` at once as a coroutine, in which `mod.wait` can be used.
---@param task function
---@param ... any its arguments
---@return albedo.ModHandle
function mod.start(task, ...) end

---In a task: waits so long, or until the next frame.
---@param seconds number?
function mod.wait(seconds) end
