-- Runs commands.
local shell = {}

local SANITIZER_STATUS = 99 -- set by tests/run

--- Quotes one word for the shell.
function shell.quote(word) return "'" .. tostring(word):gsub("'", [['\'']]) .. "'" end

local function take(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "a"
  file:close()
  os.remove(path)
  return text
end

local function command_line(argv, options)
  local unset, words = {}, {}
  for name, value in pairs(options.env or {}) do
    if value then
      words[#words + 1] = shell.quote(name .. "=" .. value)
    else
      unset[#unset + 1] = "-u " .. shell.quote(name)
    end
  end
  for _, word in ipairs(argv) do words[#words + 1] = shell.quote(word) end
  return ("cd %s && exec env %s %s"):format(
    shell.quote(options.cwd or "."), table.concat(unset, " "), table.concat(words, " "))
end

--- Runs `argv` and returns { stdout, stderr, status }; a signal gives 128 plus its number.
--- Options: `cwd`, `stdin` (text) and `env` (false unsets a variable).
--- Raises if a sanitizer reports anything.
function shell.run(argv, options)
  options = options or {}
  local input, output, errors = os.tmpname(), os.tmpname(), os.tmpname()
  local file = assert(io.open(input, "wb"))
  file:write(options.stdin or "")
  file:close()

  local _, how, code = os.execute(("exec <%s >%s 2>%s; %s"):format(
    shell.quote(input), shell.quote(output), shell.quote(errors), command_line(argv, options)))
  os.remove(input)
  local status = how == "signal" and 128 + code or code
  local result = { stdout = take(output), stderr = take(errors), status = status }
  if status == SANITIZER_STATUS or result.stderr:find "SUMMARY: %a+Sanitizer" then
    error(("a sanitizer stopped %s:\n%s"):format(table.concat(argv, " "), result.stderr), 2)
  end
  return result
end

--- As `run`, but raises with the command's output unless it succeeds.
function shell.check(argv, options)
  local result = shell.run(argv, options)
  if result.status ~= 0 then
    error(("%s\nended with status %d:\n%s%s"):format(
      table.concat(argv, " "), result.status, result.stdout, result.stderr), 2)
  end
  return result
end

--- Joins lists of words into a new one.
function shell.join(...)
  local words = {}
  for _, list in ipairs { ... } do table.move(list, 1, #list, #words + 1, words) end
  return words
end

return shell
