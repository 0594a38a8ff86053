local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local layers = require "tests.spec.layers.layers"
local shell = require "tests.spec.support.shell"

local function sources(pattern)
  local found = {}
  local listing = shell.check { "find", "reflect", "bind", "-name", pattern }.stdout
  for file in listing:gmatch "[^\n]+" do table.insert(found, file) end
  table.sort(found)
  assert.is_true(#found > 50)
  return found
end

-- The generator and the command are programs of their own, and a module's entry is compiled later.
local function is_in_library(file)
  return not (file:find "^reflect/gen/" or file:find "^bind/cli/" or file:find "^bind/entry/")
end

local function symbols(folder, objects)
  return shell.check(shell.join({ "nm", "-A", "-P", "-g" }, objects), { cwd = folder }).stdout
end

describe("the layers", function()
  it("use no symbol of a higher layer or of another optional feature", function()
    local objects = {}
    for _, file in ipairs(sources "*.c") do
      local is_built = not file:find "/windows/"
      if is_built and (is_in_library(file) or file:find "^bind/cli/") then
        table.insert(objects, (file:gsub("c$", "o")))
      end
    end
    assert.same({}, layers.check_symbols(symbols(build.dir .. "/obj", objects)))
  end)

  it("include no header of a higher layer or of another optional feature", function()
    local faults = {}
    for _, file in ipairs(sources "*.[ch]") do
      faults = shell.join(faults, layers.check_includes(file, files.read(file)))
    end
    assert.same({}, faults)
  end)

  it("leave the system's headers to reflect/os/, and Lua's to lua_compat.h", function()
    local anywhere = [[ assert ctype errno float inttypes limits math setjmp stdalign stdarg
      stdatomic stdbool stddef stdint stdio stdlib string ffi microhttpd xxhash yajl/yajl_parse
      zip ]]
    local faults = {}
    for _, file in ipairs(sources "*.[ch]") do
      for name in files.read(file):gmatch "#%s*include%s*<(.-)%.h>" do
        local home = name:find "^la?u[ax]" and "^bind/object/lua_compat%.h$" or "^reflect/os/"
        local is_allowed = anywhere:find("%s" .. name .. "%s") or file:find(home)
        if is_in_library(file) and not is_allowed then
          table.insert(faults, ("%s includes <%s.h>"):format(file, name))
        end
      end
    end
    assert.same({}, faults)
  end)
end)

describe("the check of the layers", function()
  it("finds the forbidden edges among compiled objects, and no others", function()
    local tree = {
      ["reflect/base/a"] = "int low; extern int middle; int *up = &middle;",
      ["reflect/serial/b"] = "int middle; extern int low; int *down = &low;",
      ["reflect/reload/c"] = "extern int middle; int *across = &middle;",
      ["bind/api/d"] = "extern int middle __attribute__((weak)); int *core = &middle;",
      ["bind/serial/e"] = "extern int middle; int *named = &middle;",
    }
    local folder, objects = files.temp_dir(), {}
    for name, text in pairs(tree) do
      files.write(("%s/%s.c"):format(folder, name), text)
      shell.check({ "gcc", "-c", name .. ".c", "-o", name .. ".o" }, { cwd = folder })
      table.insert(objects, name .. ".o")
    end
    table.sort(objects)
    assert.same({
      "bind/api/d.c uses middle of reflect/serial/b.c",
      "reflect/base/a.c uses middle of reflect/serial/b.c",
      "reflect/reload/c.c uses middle of reflect/serial/b.c",
    }, layers.check_symbols(symbols(folder, objects)))
  end)

  it("finds a forbidden #include", function()
    local text = '#include "reflect/base/text.h"\n#include "bind/meta/meta.h"\n'
    assert.same({ "bind/call/a.c includes bind/meta/meta.h" },
      layers.check_includes("bind/call/a.c", text))
  end)

  it("refuses a folder that has no place among them", function()
    assert.error(function() layers.check_includes("bind/new/a.c", "") end,
      "bind/new/a.c is in no layer")
  end)
end)
