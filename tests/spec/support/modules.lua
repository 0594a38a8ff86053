-- Builds Lua modules from C with `albedo build`, as a user would.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local modules = {}

local loaded = {}
local unnamed = 0

-- Builds the headers and sources in `source` into `output`.
local function compile(name, source, output, flags)
  local argv = { build.command, "build", name, "-o", output }
  for _, file in ipairs(files.list(source, "%.[ch]p?p?$")) do
    table.insert(argv, source .. "/" .. file)
  end
  shell.check(shell.join(argv, { "--", "-I" .. files.root, "-lm" }, build.flags, flags or {}))
end

local function require_from(folder, name)
  local cpath = package.cpath
  package.cpath = folder .. "/?.so;" .. cpath
  local ok, module = pcall(require, name)
  package.cpath = cpath
  if not ok then error(module, 0) end
  return module
end

--- Builds a module from the text of a header and of its C file, requires it, and returns it with
--- the folder that holds NAME.so. The header may use ALB, and the C file needs no #include of it.
--- Options: `name` (by default a new one) and `flags` (a list).
function modules.from_text(header, source, options)
  options = options or {}
  local key = table.concat({ header, source or "", options.name or "",
    table.concat(options.flags or {}, " ") }, "\0")
  if not loaded[key] then
    unnamed = unnamed + 1
    local name = options.name or "module" .. unnamed
    local folder = files.temp_dir {
      [name .. ".h"] = "#pragma once\n#include <albedo/annotate.h>\n#line 1\n" .. header .. "\n",
      [name .. ".c"] = source and ('#include "%s.h"\n#line 1\n%s\n'):format(name, source),
    }
    compile(name, folder, folder, options.flags)
    loaded[key] = { require_from(folder, name), folder }
  end
  return table.unpack(loaded[key])
end

--- Builds tests/fixtures/GROUP/NAME, once a run, and returns the folder that holds NAME.so.
function modules.fixture_dir(path)
  local name = path:match "[^/]+$"
  local folder = files.scratch .. (build.sanitized and "/sanitized-" or "/plain-") .. name
  if not files.exists(folder) then
    local fresh = files.temp_dir()
    compile(name, "tests/fixtures/" .. path, fresh)
    os.rename(fresh, folder) -- fails only if another suite got there first
  end
  return folder
end

--- Builds tests/fixtures/GROUP/NAME as the module NAME, and requires it.
function modules.fixture(path)
  loaded[path] = loaded[path] or require_from(modules.fixture_dir(path), path:match "[^/]+$")
  return loaded[path]
end

return modules
