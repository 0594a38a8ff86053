-- What every kind of report says about results.
local explain = {}

---@param result albedo.Result
---@return boolean
function explain.failed(result) return result.status == "failure" or result.status == "error" end

---For --strict. A scene that was not run because of another error stays skipped.
---@param result albedo.Result
function explain.fail_if_skipped(result)
  local message = result.message or "pending"
  if result.status ~= "pending" or result.unrun or message:find "^not run: " then return end
  result.status, result.message = "failure", "skipped, which --strict forbids: " .. message
end

---@param results albedo.Result[]
---@return table<string, integer> counts by status
function explain.count(results)
  local counts = { success = 0, failure = 0, error = 0, pending = 0 }
  for _, result in ipairs(results) do counts[result.status] = counts[result.status] + 1 end
  return counts
end

---A frame keeps a rotation's w first. Reports and traces have it last, as scenes do.
---@param body table
---@param field string
---@return number[]?
function explain.vector(body, field)
  local v = body[field]
  return v and field == "rot" and { v[2], v[3], v[4], v[1] } or v
end

---@param values number[]
---@return string
local function in_brackets(values)
  local numbers = {}
  for i, value in ipairs(values) do numbers[i] = ("%.6g"):format(value + 0.0) end
  return "(" .. table.concat(numbers, ", ") .. ")"
end

---@param body table
---@return string
local function pose(body)
  local parts = { body.name .. ":" }
  for _, field in ipairs { "pos", "rot", "vel", "spin" } do
    local values = explain.vector(body, field)
    local shown = values and in_brackets(values)
    if shown and (field == "pos" or shown:gsub("%-0%f[,)]", "0") ~= "(0, 0, 0)") then
      table.insert(parts, field .. " " .. shown)
    end
  end
  return "  " .. table.concat(parts, " ")
end

local WHEN = { crash = "the last whole step was", timeout = "played again, it got as far as step" }

---@param result albedo.Result
---@param lines string[]
local function add_state(result, lines)
  local state = assert(result.state)
  local when = WHEN[result.death] or "at step"
  table.insert(lines, ("%s %d, t = %.6g s"):format(when, state.step, state.time))
  for _, body in ipairs(state.bodies) do table.insert(lines, pose(body)) end
  if state.more > 0 then table.insert(lines, ("  and %d more bodies"):format(state.more)) end
  if #state.seeds > 0 then table.insert(lines, "seeds:   " .. table.concat(state.seeds, ", ")) end
end

---All that is known of a failure.
---@param result albedo.Result
---@return string
function explain.failure(result)
  local lines = { result.message or "" }
  if result.state then add_state(result, lines) end
  for _, field in ipairs { "svg", "replay", "note", "rerun" } do
    local label = field == "svg" and "picture:" or field .. ":"
    if result[field] then table.insert(lines, ("%-8s %s"):format(label, result[field])) end
  end
  return table.concat(lines, "\n")
end

return explain
