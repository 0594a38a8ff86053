-- Albedo for premake5's gmake action. Call both functions inside a project:
--   local albedo = dofile "PREFIX/share/albedo/premake.lua"
--   albedo.link()
--   albedo.generate { name = "game", headers = { "src/game.h" } }
local PREFIX = path.getabsolute "../.."
local GENERATOR = PREFIX .. "/libexec/albedo/albedo-gen"
local LUA_PKG = assert(io.readfile(PREFIX .. "/lib/pkgconfig/albedo.pc")):match "Requires: (%S+)"

-- What the makefile compiles a file with. The precompiled header does not exist yet, so its
-- source stands in for it.
local MAKE_FLAGS = "$(filter-out -MD -MMD -MP,$(ALL_%sFLAGS)) $(if $(PCH),-include $(PCH) "
  .. "$(subst -include $(OBJDIR)/$(notdir $(PCH)),,$(FORCE_INCLUDE)),$(FORCE_INCLUDE))"

local albedo = {}

---One word of a command in a makefile.
---@param word string
---@return string
local function quoted(word) return "'" .. word:gsub("'", [['\'']]):gsub("%$", "$$") .. "'" end

---@param file string
---@return string
local function prerequisite(file) return (file:gsub("[ #:]", "\\%0"):gsub("%$", "$$")) end

---@param option string
---@param packages string
---@return string
local function pkg_config(option, packages)
  local output, status = os.outputof(("pkg-config %s %s"):format(option, packages))
  if status ~= 0 then error("albedo.link: pkg-config does not find all of: " .. packages, 3) end
  return output
end

---@param caller string
---@param options table
---@param known string[]
local function check_keys(caller, options, known)
  for key in pairs(options) do
    if not table.contains(known, key) then
      error(("%s: unknown option '%s'; it takes %s"):format(
        caller, key, table.concat(known, ", ")), 3)
    end
  end
end

---Adds Albedo's headers and library, and what they need. With `lua = false`, Lua is left to you.
---@param options { shared: boolean?, lua: boolean? }?
function albedo.link(options)
  options = options or {}
  check_keys("albedo.link", options, { "shared", "lua" })
  local packages = "libffi libxxhash" .. (options.lua == false and "" or " " .. LUA_PKG)
  includedirs { PREFIX .. "/include" }
  for folder in pkg_config("--cflags-only-I", packages):gmatch "%-I(%S+)" do
    includedirs { folder }
  end
  linkoptions { "-L" .. quoted(PREFIX .. "/lib"), pkg_config("--libs-only-L", packages) }
  if options.shared then linkoptions { "-Wl,-rpath," .. quoted(PREFIX .. "/lib") } end
  links { options.shared and "albedo" or ":libalbedo.a" }
  for name in pkg_config("--libs-only-l", packages):gmatch "%-l(%S+)" do links { name } end
  links { "m", "dl", "pthread" }
end

---@class albedo.PremakeBindings
---@field name string
---@field headers string|string[]
---@field rules (string|string[])?
---@field folder string? where the files go; by default, generated/PROJECT
---@field flags (string|string[])?
---@field allow_undefined boolean?
---@field language ("C"|"C++")? by default, C++ for a .hpp, unless the project is C

---@param options albedo.PremakeBindings
---@return boolean
local function is_cxx(options)
  if options.language then return options.language == "C++" end
  for _, header in ipairs(table.flatten { options.headers }) do
    if table.contains({ ".hpp", ".hh", ".hxx", ".h++", ".H" }, path.getextension(header)) then
      return true
    end
  end
  return false
end

---@param options albedo.PremakeBindings
---@return string
local function source_suffix(options) return is_cxx(options) and "_reflect.cpp" or "_reflect.c" end

---The makefile's text that generates the bindings before anything is compiled.
---@param options albedo.PremakeBindings with absolute paths
---@param project table as premake has baked it
---@return string
local function make_rules(options, project)
  local function relative(file)
    return path.isabsolute(file) and path.getrelative(project.location, file) or file
  end
  local folder = relative(options.folder)
  local stem = prerequisite(path.join(folder, options.name))
  local own = ("%s-%s"):format(project.name, options.name)
  -- Configurations differ in their definitions, so only the last one built has a stamp.
  local depfile, stamp = own .. ".d", prerequisite(own) .. ".$(config).stamp"
  local words = { PREFIX .. "/bin/albedo", "gen", options.name, "-o", folder, "--depfile", depfile }
  for _, header in ipairs(table.flatten { options.headers }) do
    table.insert(words, relative(header))
  end
  for _, rules in ipairs(table.flatten { options.rules }) do
    words = table.join(words, "--rules", relative(rules))
  end
  if options.allow_undefined then table.insert(words, "--allow-undefined") end
  words = table.join(words, "--lang", is_cxx(options) and "c++" or "c")
  local source, compiler = stem .. source_suffix(options), is_cxx(options) and "CXX" or "CC"
  local function command(list) return table.concat(table.translate(list, quoted), " ") end
  return table.concat({
    ".DEFAULT_GOAL := all",
    "prebuild: " .. source,
    ("%s_reflect.h: | %s"):format(stem, source),
    ("%s: $(firstword $(MAKEFILE_LIST)) %s"):format(source, prerequisite(GENERATOR)),
    ('\t$(SILENT) %s="$(%s)" %s -- %s %s'):format(compiler, compiler, command(words),
      MAKE_FLAGS:format(is_cxx(options) and "CXX" or "C"),
      command(table.flatten { options.flags })),
    ("%s: %s"):format(source, stamp),
    stamp .. ":",
    ('\t$(SILENT) rm -f %s.*.stamp && touch "$@"'):format(quoted(own)),
    "-include " .. prerequisite(depfile),
  }, "\n")
end

-- Paths are relative to the makefile, whose place is known only when premake expands tokens.
premake.albedo_rules = premake.albedo_rules or {}

---Generates a module and compiles it into the project, which can include "NAME_reflect.h".
---@param options albedo.PremakeBindings
function albedo.generate(options)
  check_keys("albedo.generate", options,
    { "name", "headers", "rules", "folder", "flags", "allow_undefined", "language" })
  if not options.name or not options.headers then
    error("albedo.generate: name and headers are required", 2)
  end
  if not table.contains({ "C", "C++" }, options.language or "C") then
    error('albedo.generate: language is "C" or "C++"', 2)
  end
  options = table.merge({ language = project().language == "C" and "C" or nil }, options)
  local folder = path.getabsolute(options.folder or path.join("generated", project().name))
  local source = ("%s/%s%s"):format(folder, options.name, source_suffix(options))
  files { source }
  includedirs { folder }
  if not os.isfile(GENERATOR) then
    if os.isfile(source) then return end
    error(("albedo.generate: there is no %s, and this Albedo has no generator"):format(source), 2)
  end

  local resolved = table.merge(options, { folder = folder })
  resolved.headers = table.translate(table.flatten { options.headers }, function(header)
    return os.isfile(header) and path.getabsolute(header) or header
  end)
  resolved.rules = table.translate(table.flatten { options.rules }, function(rules)
    return path.getabsolute(rules)
  end)
  table.insert(premake.albedo_rules, function(baked) return make_rules(resolved, baked) end)
  makesettings { ("%%{premake.albedo_rules[%d](prj)}"):format(#premake.albedo_rules) }
end

return albedo
