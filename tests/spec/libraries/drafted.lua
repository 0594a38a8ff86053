-- Binds an installed library with the rules that --suggest drafts, as they are written.
local json = require "dkjson"
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local function unchecked_share(folder, name)
  local report, count = json.decode(files.read(("%s/%s.report.json"):format(folder, name))), 0
  for _, entry in ipairs(report.unchecked) do
    if entry.kind == "function" then count = count + 1 end
  end
  return count / report.functions.bound
end

--- `args` are the headers and options, and `flags` go after `--`. Returns the module, and the
--- shares of its functions that are unchecked `before` and `after` the rules.
return function(name, args, flags)
  local folder = files.temp_dir()
  local function generate(command, option)
    shell.check(shell.join({ build.command, command, name, option, "rules.lua" }, args,
      { "--", "-O0", "-DALB_NO_DOCS" }, flags or {}), { cwd = folder })
    return unchecked_share(folder, name)
  end
  local before = generate("gen", "--suggest")
  local after = generate("build", "--rules")
  local open = assert(package.loadlib(("%s/%s.so"):format(folder, name), "luaopen_" .. name))
  return open(), { before = before, after = after }
end
