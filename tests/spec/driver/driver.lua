-- Runs `albedo test`, and reads what it gives.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local lom = require "lxp.lom"
local shell = require "tests.spec.support.shell"

local driver = {}

--- The text of a scene that passes.
function driver.passing(name) return ("scene(%q, function(s) s:step() end)\n"):format(name) end

--- A statement that sends its own process a signal.
function driver.signal(name)
  return ("local uv = require 'luv' uv.kill(uv.os_getpid(), %q)"):format(name)
end

function driver.run_in(folder, ...) return build.albedo({ "test", ... }, { cwd = folder }) end

--- Runs in a new folder that holds `contents`, and also returns that folder.
function driver.run(contents, ...)
  local folder = files.temp_dir(contents)
  return driver.run_in(folder, ...), folder
end

--- Runs a shell script, in which `albedo` is this build's and `await CONDITION` waits for that.
function driver.script(folder, script)
  local await = [[await() {
    for _ in $(seq 600); do eval "$1" && return; sleep 0.1; done
    echo "never: $1"; exit 1
  }
  ]]
  local env = { PATH = build.dir .. "/bin:" .. os.getenv "PATH", HOME = files.temp_dir() }
  return shell.run({ "bash", "-c", await .. script }, { cwd = folder, env = env })
end

--- The names on the lines with this label, before the explanations.
function driver.names(result, label)
  local names = {}
  for name in result.stdout:gsub("\n\n.*", ""):gmatch("%f[^\n\0]" .. label .. " +([^\n]*)") do
    table.insert(names, (name:gsub("  %[%x+%]$", "")))
  end
  return names
end

function driver.passed(result) return driver.names(result, "ok") end

function driver.children(element, tag)
  local found = {}
  for child in lom.list_children(element, tag) do table.insert(found, child) end
  return found
end

--- A JUnit file's root, and its cases as { name, line, outcome, message, hash, output }.
function driver.junit(path)
  local root, cases = assert(lom.parse(files.read(path))), {}
  for _, suite in ipairs(driver.children(root, "testsuite")) do
    for _, element in ipairs(driver.children(suite, "testcase")) do
      local case = { name = element.attr.name, line = element.attr.line, outcome = "-" }
      for _, child in ipairs(driver.children(element)) do
        if child.tag == "properties" then
          local first = driver.children(child)[1].attr
          case.hash = first.name == "hash" and first.value or nil
        elseif child.tag == "system-out" then
          case.output = child[1]
        else
          case.outcome, case.message = child.tag, child[1]
        end
      end
      table.insert(cases, case)
    end
  end
  return root, cases
end

--- One field of each item.
function driver.column(items, field)
  local values = {}
  for i, item in ipairs(items) do values[i] = item[field] end
  return values
end

return driver
