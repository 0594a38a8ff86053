-- The layers of reflect/ and bind/, and a check of who uses whom. docs/internals.md draws them.
local layers = {}

-- From the bottom up. A layer may use those before it, but an optional one only if `uses` names it.
local ORDER = {
  { "reflect/base" },
  { "reflect/os" },
  { "reflect/registry" },
  { "reflect/object" },
  { "reflect/json" },
  { "reflect/serial", optional = true },
  { "reflect/image", optional = true, uses = { "reflect/serial" } },
  { "reflect/inspect", optional = true },
  { "reflect/reload", optional = true },
  { "reflect/gen", optional = true },
  { "bind/object" },
  { "bind/convert", "bind/call" },
  { "bind/meta" },
  { "bind/api" },
  { "bind/serial", optional = true, uses = { "reflect/serial", "reflect/image" } },
  { "bind/reload", optional = true, uses = { "reflect/reload" } },
  { "bind/standard", optional = true, uses = { "bind/serial", "bind/reload" } },
  { "bind/inspect", optional = true, uses = { "reflect/inspect", "bind/standard" } },
  { "bind/mods", optional = true, uses = { "bind/reload" } },
  { "bind/inspect_mods", optional = true, uses = { "reflect/inspect", "bind/mods" } },
  { "bind/cli", optional = true, uses = { "reflect/serial", "bind/standard", "bind/inspect" } },
  { "bind/entry", optional = true },
}

local by_folder = {}
for rank, layer in ipairs(ORDER) do
  layer.rank = rank
  for _, folder in ipairs(layer) do by_folder[folder] = layer end
end

local function layer_of(file)
  return by_folder[file:match "^%w+/[%w_]+"] or error(file .. " is in no layer", 0)
end

local function may_use(user_file, used_file)
  local user, used = layer_of(user_file), layer_of(used_file)
  if used.rank >= user.rank then return used == user end
  for _, folder in ipairs(user.uses or {}) do
    if by_folder[folder] == used then return true end
  end
  return not used.optional
end

--- The forbidden uses of symbols. `listing` is the output of `nm -A -P -g` for objects whose paths
--- start with reflect/ or bind/.
function layers.check_symbols(listing)
  local definers, uses, faults = {}, {}, {}
  for file, symbol, kind in listing:gmatch "(%S+)%.o: (%S+) (%a)" do
    if kind:find "[Uwv]" then
      table.insert(uses, { file = file .. ".c", symbol = symbol })
    else
      definers[symbol] = file .. ".c"
    end
  end
  assert(#uses > 0, "the listing has no undefined symbol")
  for _, use in ipairs(uses) do
    local definer = definers[use.symbol]
    if definer and not may_use(use.file, definer) then
      table.insert(faults, ("%s uses %s of %s"):format(use.file, use.symbol, definer))
    end
  end
  return faults
end

--- The forbidden #include lines in the text of one file.
function layers.check_includes(file, text)
  local faults = {}
  layer_of(file)
  for header in text:gmatch '#%s*include%s*"(.-)"' do
    local is_own_or_public = not header:find "/" or header:find "^albedo/"
    if not is_own_or_public and not may_use(file, header) then
      table.insert(faults, ("%s includes %s"):format(file, header))
    end
  end
  return faults
end

return layers
