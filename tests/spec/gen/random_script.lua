-- Uses the module `game` at random, and prints the share of its functions that some call reached.
-- It leaves out only what the docs call unchecked, such as albedo.cast.
local albedo, m = require "albedo", require "game"
local signatures = require "signatures"

local STEPS, KEPT = 40000, 6
local numbers = { 0, 1, 2, 3, 7, 40, 1000, -1 }
local kept, kinds, reached, depth = {}, {}, {}, 0
local step

math.randomseed(tonumber((...)))
local function pick(list) return list[math.random(math.max(#list, 1))] end

local function keep(...)
  for _, value in pairs { ... } do
    local ok, type, is_array = pcall(albedo.typeof, value)
    local kind = ok and type and (is_array and "list" or type.name)
    if kind and not kept[kind] then kept[kind], kinds[#kinds + 1] = {}, kind end
    if kind then kept[kind][math.random(math.min(#kept[kind] + 1, KEPT))] = value end
  end
end

local function callback(...)
  keep(...)
  depth = depth + 1
  for _ = 1, depth < 3 and 3 or 0 do pcall(step) end
  depth = depth - 1
end

local function any_kept() return pick(kept[pick(kinds)] or {}) end

local function list()
  local items, item = {}, pick { 1, "text", { 1, 2 }, any_kept() }
  for i = 1, pick { 0, 1, 3, 6 } do items[i] = item end
  return items
end

local function value_of(kind)
  if kind == "function" then return callback end
  if kind == "bool" then return true end
  if kind == "int" or kind == "size_t" then return pick(numbers) end
  if kind == "list" then
    return pick { list(), list(), "abc", albedo.array("int", 1), pick(kept.list or {}) }
  end
  return kind == "Vec" and math.random(2) == 1 and list() or pick(kept[kind] or {})
end

local function anything()
  return pick { pick(numbers), callback, list(), {}, any_kept(), any_kept() }
end

-- Words decide which parameters a script passes, so numbers and lists are left out at random.
local function call()
  local signature, arguments = pick(signatures), { n = 0 }
  for i = 2, #signature do
    local kind = signature[i]
    if not (kind == "int" or kind == "size_t" or kind == "list") or math.random(2) == 1 then
      arguments.n = arguments.n + 1
      arguments[arguments.n] = math.random(10) == 1 and anything() or value_of(kind)
    end
  end
  keep(m[signature[1]](table.unpack(arguments, 1, arguments.n)))
  reached[signature] = true
end

local function key_in(object)
  local type, is_array = albedo.typeof(object)
  return is_array and pick(numbers) or pick(albedo.fields(type)).name
end

local function construct()
  local signature = pick(signatures)
  local type = albedo.type(signature[math.random(2, #signature)])
  keep(type(pick { {}, { [pick(albedo.fields(type)).name] = anything() } }))
end

local function read(object) keep(object[key_in(object)]) end

local function write(object)
  local key = key_in(object)
  local ok, old = pcall(function() return albedo.typeof(object[key]).name end)
  object[key] = ok and math.random(2) == 1 and pick(kept[old] or {}) or anything()
end

local function copy(object) keep(albedo.copy(object)) end
local function close(object) local _ <close> = object end
local function forget() kept[pick(kinds)] = {} end
local function collect() collectgarbage(math.random(20) == 1 and "collect" or "step") end

local actions = { call, call, call, call, call, call, construct, read, read, write, write, copy,
  tostring, pick { close, tostring }, forget, collect }

function step() pick(actions)(any_kept()) end

for _ = 1, STEPS do pcall(step) end

local count = 0
for _ in pairs(reached) do count = count + 1 end
print(count / #signatures)
