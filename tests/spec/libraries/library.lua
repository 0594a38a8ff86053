-- Binds an installed library with no rules.
local json = require "dkjson"
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local function is_allowed(reason)
  return reason:find "va_list is not supported$" or reason:find "SIMD vector is not supported$"
end

-- The functions in the headers whose path has `part` in it, according to gcc.
local function declared(folder, name, part, package)
  local flags = {}
  if package then
    for flag in shell.check { "pkg-config", "--cflags", package }.stdout:gmatch "%S+" do
      table.insert(flags, flag)
    end
  end
  shell.check(shell.join({ "gcc", "-fsyntax-only", "-aux-info", "declared", name .. "_reflect.c",
    "-I" .. files.root .. "/include" }, flags),
    { cwd = folder, env = { CCACHE_DISABLE = "1" } }) -- a cache does not keep that list
  local names = {}
  for path, text in files.read(folder .. "/declared"):gmatch "/%* (/[^\n]-):%d+:%u+ %*/([^\n]*)" do
    if path:find(part, 1, true) then names[assert(text:match "([%w_]+) %([^*]", text)] = true end
  end
  return names
end

--- Builds `header` with the pkg-config `package` or the linker flag `link`, and loads it. Raises
--- unless each function of the headers under `part` is bound, or has a good reason not to be.
--- Returns the module, and the report's unchecked entries by name.
return function(library)
  local name, folder = library.name, files.temp_dir()
  shell.check(shell.join({ build.command, "build", name, library.header, "-o", folder },
    library.package and { "--pkg", library.package } or {}, { "--", "-O0", library.link }))
  local module = assert(package.loadlib(("%s/%s.so"):format(folder, name), "luaopen_" .. name))()

  local report = json.decode(files.read(("%s/%s.report.json"):format(folder, name)))
  local wanted, unchecked = declared(folder, name, library.part, library.package), {}
  for _, entry in ipairs(report.skipped) do
    if entry.kind == "function" then
      assert(is_allowed(entry.reason), entry.name .. ": " .. entry.reason)
      wanted[entry.name] = nil
    end
  end
  assert(next(wanted), "gcc lists no function")
  for wanted_name in pairs(wanted) do
    assert(type(module[wanted_name]) == "function", wanted_name .. " is not a function")
  end
  for _, entry in ipairs(report.unchecked) do unchecked[entry.name] = entry end
  return module, unchecked
end
