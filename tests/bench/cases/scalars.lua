-- Reads and writes a field of each scalar kind. The case "get u8" reads the field `u8`.
local cases = { fields = {} }

for name in ("f32 f64 f80 i8 u8 i16 u16 i32 u32 i64 u64"):gmatch "%S+" do
  table.insert(cases.fields, name)
  table.insert(cases.fields, name .. "_range")
end
for name in ("f32_finite character boolean enumeration flags bit_field"):gmatch "%S+" do
  table.insert(cases.fields, name)
end

for _, field in ipairs(cases.fields) do
  local value = field == "boolean" or field:find "^f%d" and 1.5 or 2
  for verb, statement in pairs { get = "local _ = s.%s", set = "s.%s = value" } do
    local loop = ("local s, n, value = ... for _ = 1, n do %s end"):format(statement:format(field))
    cases[verb .. " " .. field] = function(m, n)
      local s, run = m.Scalars { [field] = value }, assert(load(loop))
      return function()
        run(s, n, value)
        assert(s[field] == value)
      end
    end
  end
end

return cases
