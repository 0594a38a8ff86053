-- Results as plain lines on standard output.
local report = {}

local LABELS = { success = "ok", failure = "FAIL", error = "ERROR", pending = "skip" }

---@param results albedo.Result[]
---@return table<string, integer> counts by status
function report.count(results)
  local counts = { success = 0, failure = 0, error = 0, pending = 0 }
  for _, result in ipairs(results) do counts[result.status] = counts[result.status] + 1 end
  return counts
end

---@param result albedo.Result
function report.progress(result)
  io.stdout:write(("%-5s %s\n"):format(LABELS[result.status], result.name))
  io.stdout:flush()
end

---@param result albedo.Result
local function explain(result)
  local place = result.line and (" (%s:%d)"):format(result.file, result.line) or ""
  local message = (result.message or ""):gsub("\n", "\n  ")
  io.stdout:write(("\n%s %s%s\n  %s\n"):format(LABELS[result.status], result.name, place, message))
end

---Explains what went wrong, then gives the totals.
---@param results albedo.Result[]
function report.summary(results)
  for _, result in ipairs(results) do
    if result.status == "failure" or result.status == "error" then explain(result) end
  end
  local counts = report.count(results)
  local totals = "\n%d passed, %d failed, %d skipped\n"
  io.stdout:write(totals:format(counts.success, counts.failure + counts.error, counts.pending))
end

return report
