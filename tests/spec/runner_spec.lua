local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local modules = require "tests.spec.support.modules"
local shell = require "tests.spec.support.shell"

local PASSING = "it('a', function() end) it('b', function() end)"

-- Runs a suite beside one that passes twice, and returns the last line, the status and the output.
local function run_suite(text, env)
  local folder = files.temp_dir { ["a_spec.lua"] = text, ["b_spec.lua"] = PASSING }
  -- Through a file, since shell.run raises on seeing a sanitizer's report.
  local result = shell.run({ "sh", "-c", 'tests/run "$0" -- "$1"/*_spec.lua >"$1/out" 2>&1',
    build.dir, folder }, { env = env })
  local output = files.read(folder .. "/out")
  return output:match "([^\n]*)\n$", result.status, output
end

local function assert_totals(totals, status, ...)
  local line, actual, output = run_suite(...)
  assert.same({ totals, status }, { line, actual }, output)
  return output
end

describe("tests/run", function()
  it("adds up the suites", function()
    assert_totals("4 passed, 0 failed, 1 skipped", 0, PASSING .. " pending 'c'")
  end)

  it("counts and shows failures and errors", function()
    expect.contains("broken", assert_totals("4 passed, 2 failed", 1, PASSING .. [[
      it('c', function() assert.equal(1, 2) end) it('d', function() error 'broken' end)]]))
  end)

  for name, text in pairs {
    ["does not load"] = "it(",
    ["has no test"] = "",
    ["exits early with 0"] = "it('a', function() os.exit(0) end)",
    ["is killed"] = "it('a', function() os.execute 'kill -KILL $PPID' end)",
  } do
    it("fails a suite that " .. name, function() assert_totals("2 passed, 1 failed", 1, text) end)
  end

  it("starts the slow suites first, and names one that their list lacks", function()
    local folder, argv, path = files.temp_dir(), { "tests/run", build.dir, "--" }, {}
    for name in ("abc"):gmatch "." do
      path[name] = files.write(("%s/%s.lua"):format(folder, name), PASSING)
      table.insert(argv, path[name])
    end
    local list = files.write(folder .. "/list", ("%s\nother.lua\n%s\n"):format(path.c, path.b))
    local env = { SLOW_LIST = list, SLOW_SECONDS = "0", JOBS = "1" }
    local output = shell.check(argv, { env = env }).stdout
    local order = {}
    for name in output:gmatch "ok    [^\n]*/(%a)%.lua %(" do order[#order + 1] = name end
    assert.same({ "c", "b", "a" }, order)

    local notes = {}
    for name in output:gmatch "note  [^\n]*/(%a)%.lua took %d+ s" do notes[#notes + 1] = name end
    assert.same(build.sanitized and {} or { "a" }, notes)
  end)

  it("has a list of slow suites that all exist, each named once", function()
    local seen = {}
    for line in io.lines "tests/slow-suites" do
      assert(line:find "^#" or files.exists(line) and not seen[line], "tests/slow-suites: " .. line)
      seen[line] = true
    end
  end)

  if build.sanitized then
    for report, body in pairs {
      ["detected memory leaks"] = "for (int i = 0; i < 9; i++) kept = malloc(8);",
      ["heap-use-after-free"] = "kept = malloc(8); free(kept); *(volatile char *)kept = 0;",
      ["signed integer overflow"] = "volatile int n = 2147483647; n = n + 1;",
    } do
      it("fails a suite on " .. report, function()
        local _, folder = modules.from_text("void fault(void);",
          "#include <stdlib.h>\nvoid *volatile kept;\nvoid fault(void) {" .. body .. "}")
        local name = files.list(folder, "%.so$")[1]:sub(1, -4)
        local _, status, output = run_suite(("it('a', require %q.fault)"):format(name),
          { LUA_CPATH = folder .. "/?.so;;" })
        assert.equal(1, status)
        expect.contains(report, output)
      end)
    end
  end
end)
