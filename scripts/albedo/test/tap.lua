-- Results as TAP version 13 on standard output.
local explain = require "albedo.test.explain"
local stdout = require "albedo.test.stdout"
local text = require "albedo.test.text"

---@param number integer
---@param result albedo.Result
---@return string
local function lines_of(number, result)
  local failed = explain.failed(result)
  local name = text.line(result.name):gsub("[\\#]", "\\%0")
  local skip = result.status == "pending" and " # SKIP " .. text.line(result.message or "pending")
  local lines = ("%s %d - %s%s\n"):format(failed and "not ok" or "ok", number, name, skip or "")
  if result.hash then lines = lines .. text.indent("hash: " .. result.hash, "# ") end
  if failed then
    lines = lines .. text.indent(explain.failure(result), "# ")
  elseif result.replay then
    lines = lines .. text.indent("replay: " .. result.replay, "# ")
  end
  return lines .. (result.output and text.indent(result.output, "# | ") or "")
end

---@return albedo.Reporter
return function()
  -- A failure is complete only at the end of the run, so it and all that follows wait.
  local held, count = {}, 0
  ---@param render fun(): string
  ---@param hold boolean?
  local function put(render, hold)
    if hold or #held > 0 then return table.insert(held, render) end
    stdout.write(render())
  end
  put(function() return "TAP version 13\n" end)
  return {
    output = function(output) put(function() return text.indent(output, "# | ") end) end,
    result = function(result)
      count = count + 1
      local number = count
      put(function() return lines_of(number, result) end, explain.failed(result))
    end,
    finish = function()
      for _, render in ipairs(held) do stdout.write(render()) end
      stdout.write(("1..%d\n"):format(count))
    end,
  }
end
