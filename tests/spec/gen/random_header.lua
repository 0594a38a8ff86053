-- Makes a header of random structs, unions and signatures. Each type comes with one sample value,
-- which C code in the header writes and checks, and which a script is given as data.
local random = math.random

local function pick(list) return list[random(#list)] end

local integers = {
  { "signed char", 8, true }, { "unsigned char", 8 }, { "short", 16, true }, { "uint16_t", 16 },
  { "int", 32, true }, { "unsigned", 32 }, { "long long", 64, true }, { "uint64_t", 64 },
}

-- A type is { name, leaves, is_plain }. A leaf is a path into it, with its value in C and in Lua.
local function scalar(name, c, lua)
  return { name = name, is_plain = true, leaves = { { path = "", c = c, lua = lua or c } } }
end

local function integer(bits)
  local name, width, is_signed = table.unpack(pick(integers))
  width = bits and random(width) or width
  local value = random(0) >> (64 - width)
  if is_signed and width < 64 then value = value - (1 << (width - 1)) end
  local type = scalar(name, ("(%s)0x%xULL"):format(name, value), ("0x%x"):format(value))
  type.suffix = bits and " : " .. width
  return type
end

local function number()
  local kind = random(12)
  if kind == 1 then return scalar("_Bool", "1", "true") end
  if kind > 6 then return integer() end
  return scalar(pick { "float", "float", "double", "double", "double", "long double" },
    tostring(random(-4000, 4000) / 8))
end

local function prefixed(leaves, prefix, into, lua_prefix)
  for _, leaf in ipairs(leaves) do
    into[#into + 1] = { path = prefix .. leaf.path, c = leaf.c, lua = leaf.lua,
      lua_path = (lua_prefix or prefix) .. (leaf.lua_path or leaf.path) }
  end
end

local function add_member(record, name, types, is_active)
  local kind = random(record.is_plain and 7 or 10)
  local type = kind > 7 and integer(true) or kind == 1 and #types > 0 and pick(types) or number()
  if #type.leaves > 12 or record.is_plain and not type.is_plain then type = number() end
  local count = kind == 2 and random(3)
  for i = 1, is_active and (count or 1) or 0 do
    prefixed(type.leaves, count and (".%s[%d]"):format(name, i - 1) or "." .. name, record.leaves,
      count and (".%s[%d]"):format(name, i))
  end
  local aligned = not record.is_plain and kind == 3 and " __attribute__((aligned(32)))" or ""
  local gap = kind == 10 and pick { " int : 0;", " short : 3;" } or ""
  return ("%s %s%s%s;%s"):format(type.name, name,
    count and "[" .. count .. "]" or type.suffix or "", aligned, gap)
end

-- Only one member of a union has the sample.
local function add_members(record, prefix, types, is_union, is_active)
  local count = random(record.is_plain and 3 or 5)
  local chosen, lines = random(count), {}
  for i = 1, count do
    local active = is_active and (not is_union or i == chosen)
    if not record.is_plain and #prefix < 3 and random(6) == 1 then
      local inner = random(2) == 1
      lines[i] = ("%s { %s };"):format(inner and "union" or "struct",
        add_members(record, prefix .. i, types, inner, active))
    else
      lines[i] = add_member(record, prefix .. i, types, active)
    end
  end
  return table.concat(lines, " ")
end

local function add_record(out, types)
  local record = { name = "R" .. #types + 1, leaves = {}, is_plain = random(2) == 1 }
  local is_union = not record.is_plain and random(4) == 1
  local packed = not record.is_plain and random(4) == 1 and " __attribute__((packed))" or ""
  out[#out + 1] = ("typedef %s%s { %s } %s;"):format(is_union and "union" or "struct", packed,
    add_members(record, "m", types, is_union, true), record.name)
  types[#types + 1] = record
end

local function in_c(type, variable, template, separator)
  local parts = {}
  for i, leaf in ipairs(type.leaves) do
    parts[i] = template:format(variable .. leaf.path, leaf.c)
  end
  return table.concat(parts, separator)
end

local function made(type, variable)
  return ("%s %s; %s"):format(type.name, variable, in_c(type, variable, "%s = %s;", " "))
end

local function holds(type, variable) return in_c(type, variable, "%s == %s", " && ") end

local function as_data(type)
  if type.leaves[1].path == "" then return type.leaves[1].lua end
  local parts = {}
  for i, leaf in ipairs(type.leaves) do parts[i] = ("[%q] = %s"):format(leaf.lua_path, leaf.lua) end
  return ("{ name = %q, leaves = { %s } }"):format(type.name, table.concat(parts, ", "))
end

-- `take` tells in `arrived` whether its arguments were the samples. `give` calls back with them.
local function add_signature(out, data, index, result, parameters)
  local declared, names, making, tests, samples = {}, {}, {}, {}, {}
  local is_plain = result.is_plain
  for i, type in ipairs(parameters) do
    names[i] = "p" .. i
    declared[i], making[i] = type.name .. " " .. names[i], made(type, names[i])
    tests[i], samples[i] = holds(type, names[i]), as_data(type)
    is_plain = is_plain and type.is_plain
  end
  local list = table.concat(declared, ", ")
  out[#out + 1] = ("static inline %s take%d(%s) { arrived = %s; %s return r; }"):format(
    result.name, index, list, table.concat(tests, " && "), made(result, "r"))
  out[#out + 1] = ("static inline int give%d(%s (*f)(%s)) { %s %s r = f(%s); return %s; }"):format(
    index, result.name, list, table.concat(making, " "), result.name, table.concat(names, ", "),
    holds(result, "r"))
  data[#data + 1] = ("{ is_plain = %s, result = %s, %s },"):format(is_plain, as_data(result),
    table.concat(samples, ", "))
end

-- Two structs that libffi has got wrong: one in each integer register in turn, and one as a result.
local function add_hard_signatures(out, data, first)
  out[#out + 1] = "typedef struct { int id; float x, y; } Mixed;"
  out[#out + 1] = "typedef struct { long double v; } Wide;"
  local mixed = { name = "Mixed", is_plain = true, leaves = {} }
  local wide = { name = "Wide", is_plain = true, leaves = {} }
  for name, value in ("id=7 x=1.5 y=2.5"):gmatch "(%a+)=(%S+)" do
    prefixed(scalar("", value).leaves, "." .. name, mixed.leaves)
  end
  prefixed(scalar("", "3.5").leaves, ".v", wide.leaves)
  for before = 0, 6 do
    local parameters = { scalar("double", "0.25"), mixed, scalar("float", "0.5") }
    for _ = 1, before do table.insert(parameters, 1, integer()) end
    add_signature(out, data, first + before, before % 2 == 1 and wide or mixed, parameters)
  end
end

--- Gives the header, and a Lua expression for { records, signatures }.
return function(seed, record_count, signature_count)
  math.randomseed(seed)
  local out, types, records, signatures = { "#include <stdint.h>", "int arrived;" }, {}, {}, {}
  for i = 1, record_count do
    add_record(out, types)
    local type = types[i]
    out[#out + 1] = ("static inline void fill%d(%s *p) { %s }"):format(i, type.name,
      in_c(type, "(*p)", "%s = %s;", " "))
    out[#out + 1] = ("static inline int check%d(const %s *p) { return %s; }"):format(i, type.name,
      holds(type, "(*p)"))
    records[i] = as_data(type)
  end
  for i = 1, signature_count do
    local only_plain = random(3) > 1
    local function any()
      local type = random(3) == 1 and pick(types) or number()
      return (type.is_plain or not only_plain) and type or number()
    end
    local parameters = {}
    for j = 1, random(14) do parameters[j] = any() end
    add_signature(out, signatures, i, any(), parameters)
  end
  add_hard_signatures(out, signatures, signature_count + 1)
  return table.concat(out, "\n"), ("{ records = { %s },\nsignatures = { %s } }"):format(
    table.concat(records, ",\n"), table.concat(signatures, "\n"))
end
