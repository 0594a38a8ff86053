-- Standard output for reports. A failed write is remembered, so that the run can go on and say so.
local stdout = {}

local problem

---@param ... string
function stdout.write(...)
  local _, write_problem = io.stdout:write(...)
  local _, flush_problem = io.stdout:flush()
  problem = problem or write_problem or flush_problem
end

---Why output has been lost since the last call, if any has.
---@return string?
function stdout.take_problem()
  local message = problem and "cannot write to standard output: " .. problem
  problem = nil
  return message
end

return stdout
