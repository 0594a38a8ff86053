-- The value of --tolerance: numbers and FIELD=NUMBER, separated by commas.
local tolerance = {}

local DEFAULT = 1e-6
local AXES = { pos = "xyz", rot = "xyzw", vel = "xyz", spin = "xyz" }

---By field. The key "" has the tolerance of all the others.
---@alias albedo.Tolerances table<string, number>

---@param field string
---@return boolean
local function is_field(field)
  local group, part = field:match "^([^.]*)%.?(.*)"
  if part == "" then return group == field and (group == "values" or AXES[group] ~= nil) end
  return group == "values" or #part == 1 and (AXES[group] or ""):find(part, 1, true) ~= nil
end

---@param text string?
---@return albedo.Tolerances? limits nil if the text is not valid
function tolerance.parse(text)
  local limits = { [""] = DEFAULT }
  for item in (text and text .. "," or ""):gmatch "%s*([^,]-)%s*," do
    local field, word = item:match "^(.-)%s*=%s*([^=]*)$"
    local limit = field and word == "inf" and math.huge or tonumber(word or item)
    if not limit or limit < 0 then return nil end
    if field and not is_field(field) or not field and limit == math.huge then return nil end
    limits[field or ""] = limit
  end
  return limits
end

---@param limits albedo.Tolerances
---@param group string "pos", "rot", "vel", "spin" or "values"
---@param part string an axis, or the name of a plot
---@return number limit the most specific that was given
function tolerance.of(limits, group, part)
  return limits[group .. "." .. part] or limits[group] or limits[""]
end

return tolerance
