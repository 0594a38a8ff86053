-- From headers to a module: ODE against SWIG, and growth with the number of declarations.
local lfs = require "lfs"
local report = require "tests.bench.report"
local shell = require "tests.spec.support.shell"

local ROUNDS, COUNTS = 2, { 1000, 10000 }
local SAME_COMPILER = { env = { CC = "cc" } } -- as SWIG's wrapper gets

local albedo = assert(package.searchpath("meter", package.cpath)):gsub("bench/[^/]*$", "bin/albedo")
local folder = shell.check { "mktemp", "-d" }.stdout:sub(1, -2)
local _ <close> = setmetatable({}, { __close = function() shell.run { "rm", "-rf", folder } end })

local function pkg_config(...)
  local words = {}
  for word in shell.check { "pkg-config", ... }.stdout:gmatch "%S+" do table.insert(words, word) end
  return words
end

-- The CPU seconds of a command and all that it starts, and the peak KB of the largest of those.
local function cost(argv)
  local output = shell.check(shell.join({ "time", "-f", "%U %S %M" }, argv), SAME_COMPILER)
  local user, system, peak = output.stderr:match "(%S+) (%S+) (%d+)%s*$"
  return user + system, tonumber(peak)
end

local function least_cost(argv)
  local least, peak = math.huge, 0
  for _ = 1, ROUNDS do
    local seconds, kilobytes = cost(argv)
    least, peak = math.min(least, seconds), kilobytes
  end
  return least, peak
end

local function stripped_kb(name)
  local path = ("%s/%s.so"):format(folder, name)
  shell.check { "strip", path }
  return lfs.attributes(path, "size") / 1000
end

-- Also shows that the module loads.
local function function_count(name)
  local open = assert(package.loadlib(("%s/%s.so"):format(folder, name), "luaopen_" .. name))
  local count = 0
  for _, value in pairs(open()) do
    if type(value) == "function" then count = count + 1 end
  end
  return count
end

local function by_albedo()
  local argv = { albedo, "build", "ode_albedo", "ode/ode.h", "--pkg", "ode", "-o", folder }
  local seconds = least_cost(argv)
  shell.check(shell.join(argv, { "--", "-DALB_NO_DOCS" }), SAME_COMPILER)
  return { seconds, stripped_kb "ode_albedo", function_count "ode_albedo" }
end

local function by_swig()
  local wrapper = folder .. "/ode_swig.c"
  local include = "-I" .. pkg_config("--variable=includedir", "ode")[1]
  local seconds = cost { "swig", "-lua", include, "-o", wrapper, "tests/bench/ode_swig.i" }
    + cost(shell.join({ "cc", "-O2", "-fPIC", "-fno-plt", "-shared", "-w", wrapper, "-o",
      folder .. "/ode_swig.so" }, pkg_config("--cflags", "lua5.4"),
      pkg_config("--cflags", "--libs", "ode")))
  return { seconds, stripped_kb "ode_swig", function_count "ode_swig" }
end

local ours, swig = by_albedo(), by_swig()
report.table("Binding ODE at -O2", { "CPU seconds", "stripped kB", "functions" })
for _, row in ipairs { { "Albedo", ours }, { "SWIG", swig } } do
  report.row(row[1], row[2], "%.4g")
end
report.at_most("time to generate and compile, Albedo / SWIG", ours[1] / swig[1], 1 / 3)
report.at_most("stripped size without docs, Albedo / SWIG", ours[2] / swig[2], 0.5)

-- Ten declarations. Each group has signatures of its own, so groups share no generated code.
local GROUP = [[
/* The state of part @. */
typedef struct Part@ { int id; float mass; double pos[3]; struct Part@ *next; } Part@;
typedef enum Mode@ { MODE@_OFF, MODE@_ON } Mode@;
#define PART@_LIMIT (@ + 1)
extern int part@_total;
Part@ *part@_new(Mode@ mode);
void part@_free(Part@ *part);
void part@_reset(Part@ *part);
float part@_mass(const Part@ *part);
float part@_speed(const Part@ *part);
void part@_push(Part@ *part, const double *force, int count);
]]
local DEFINITIONS = "part@_total part@_new part@_free part@_reset part@_mass part@_speed part@_push"

-- The library is built beforehand, and only has to have the symbols.
local function synthetic(count)
  local stem = ("%s/parts%d"):format(folder, count)
  local header <close> = assert(io.open(stem .. ".h", "w"))
  local source <close> = assert(io.open(stem .. ".c", "w"))
  for i = 1, count // 10 do
    header:write((GROUP:gsub("@", i)))
    source:write((DEFINITIONS:gsub("@", i):gsub("%S+", "int %0;")), "\n")
  end
  source:flush()
  shell.check { "cc", "-fPIC", "-shared", stem .. ".c", "-o", stem .. "-library.so" }
  return { "parts", stem .. ".h", "-o", folder, "--", stem .. "-library.so" }
end

local generating, building, peaks, sizes = {}, {}, {}, {}
for i, count in ipairs(COUNTS) do
  local arguments = synthetic(count)
  generating[i] = least_cost(shell.join({ albedo, "gen" }, arguments))
  building[i], peaks[i] = cost(shell.join({ albedo, "build" }, arguments))
  sizes[i] = stripped_kb "parts"
end
report.table("Binding a header, by its declarations", { tostring(COUNTS[1]), tostring(COUNTS[2]) })
report.row("gen, CPU seconds", generating, "%.2f")
report.row("build, CPU seconds", building, "%.2f")
report.row("build, peak KB", peaks)
report.row("stripped kB", sizes)
for _, row in ipairs { { "gen time", generating }, { "build time", building },
  { "memory", peaks }, { "size", sizes } } do
  report.at_most(row[1] .. ", for 10 times the declarations", row[2][2] / row[2][1], 10)
end

-- One struct, in which each member of a tagged union names a field of its own.
local function wide(count)
  local path = ("%s/wide%d.h"):format(folder, count)
  local header <close> = assert(io.open(path, "w"))
  header:write "#include <albedo/annotate.h>\ntypedef struct Wide { union {\n"
  for i = 1, count do header:write((("int *m@ ALB(when(@), len(n@));\n"):gsub("@", i))) end
  header:write "} ALB(tag(kind));\n"
  for i = 1, count do header:write(("int n%d;\n"):format(i)) end
  header:write "int kind; } Wide;\n"
  return { albedo, "gen", "wide", path, "-o", folder }
end

local narrower, wider = least_cost(wide(COUNTS[1])), least_cost(wide(COUNTS[2]))
report.at_most("gen time, for a struct with 10 times the members", wider / narrower, 12)
