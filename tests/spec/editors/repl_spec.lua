local uv = require "luv"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local modules = require "tests.spec.support.modules"
local shell = require "tests.spec.support.shell"

local _, folder = modules.from_text(require "tests.spec.editors.game", nil, { name = "game" })

local START = 'm = require "game" ship = m.Ship()'

local function output_of(code)
  local result = build.albedo({ "repl" }, { cwd = folder, stdin = START .. "\n" .. code })
  assert.equal("", result.stderr)
  return result.stdout
end

describe("help", function()
  for code, text in pairs {
    ["help()"] = "help(x) describes",
    ["help(m.ship_scan)"] = "ship_scan(const Ship *ship) -> int, float range\n"
      .. "    Looks for other ships.\n",
    ["help(m.total)"] = "total(const float *values) -> float\n",
    ["help(m)"] = "module game\n\nTypes:\n  Entity\n  Kind\n  Ship\n      A vessel in space.\n",
    ["help(m.Kind)"] = "  KIND_BOX = 0\n      Has corners.\n  KIND_BALL = 1\n",
    ["help(m.Ship)"] = "based on Entity\n    A vessel in space.\n\nFields:\n  int id\n"
      .. "  float hull\n      What is left of its armour.\n  int serial (read-only)\n"
      .. "  Vec pos\n  Vec path[2]\n",
    ["help(ship)"] = "  Vec heading (read-only)\n      Where it is going.\n\nMethods:\n"
      .. "  scan() -> int, float range\n      Looks for other ships.\n  tag() -> int\n",
    ["help(ship.path)"] = "An array of Vec: struct, 8 bytes\n",
    ["function m.Ship:boost(by) end help(ship)"] = "  boost(by)\n",
    ["help(albedo.copy)"] = "copy(x)\n    A writable copy that Lua owns.\n",
    ["help(albedo)"] = "  resize(container, length)\n",
    ["help(function(a, ...) end)"] = "function(a, ...)\n",
    ["help(nil)"] = "a Lua nil\n",
  } do
    it("answers " .. code, function() expect.contains(text, output_of(code)) end)
  end
end)

describe("completion", function()
  it("goes by types, and calls nothing", function()
    local cases = {
      { "m.ship_", "ship_scan" },
      { "print(1 + m.Kind.KIND_B", "KIND_BALL KIND_BOX" },
      { "ship.h", "heading hull" },
      { "ship:", "scan tag" },
      { "ship.heading.", "x y" },
      { "ship.escort.escort.path[i].", "x y" },
      { "list[1].po", "pos" },
      { "'a'..shi", "ship" },
      { "string.up", "upper" },
      { "trap.x.", "" },
      { "m.call_count().", "" },
      { "nothing.", "" },
    }
    local code = { 'complete = require "albedo.repl.complete" list = { ship }',
      "trap = setmetatable({}, { __index = m.call_count, __pairs = error })" }
    local wanted = {}
    for i, case in ipairs(cases) do
      code[#code + 1] = ('table.concat(complete(%q, %d), " ")'):format(case[1], #case[1])
      wanted[i] = case[2]
    end
    assert.equal(table.concat(wanted, "\n") .. "\n0\n",
      output_of(table.concat(code, "\n") .. "\nm.call_count()"))
  end)
end)

describe("on a terminal, the REPL", function()
  --- Types each step's keys, and waits for its pattern. Then leaves with Ctrl-D.
  local function session(history, steps)
    local input, output, timer = uv.new_pipe(), uv.new_pipe(), uv.new_timer()
    local screen, status, late = "", nil, false
    local process = assert(uv.spawn("env", {
      args = { "TERM=xterm", "SHELL=/bin/sh", "ALBEDO_HISTORY=" .. history, "script", "-qec",
        "exec " .. shell.quote(build.command) .. " repl", "/dev/null" },
      cwd = folder, stdio = { input, output },
    }, function(code) status = code end))
    output:read_start(function(_, data) screen = screen .. (data or "") end)
    uv.update_time()
    timer:start(60000, 0, function() late = true end)
    local function wait_for(pattern)
      while not (late or status or screen:find(pattern)) do uv.run "once" end
      if not screen:find(pattern) and not status then process:kill "sigterm" end
      assert.matches(pattern, screen)
      screen = ""
    end
    wait_for "> $"
    for _, step in ipairs(steps) do
      input:write(step[1])
      wait_for(step[2])
    end
    -- The prompt may show before the editor has the terminal, but an echo by the editor cannot.
    input:write "x\1"
    wait_for "[\b\r]"
    input:write "\11\4"
    while not (late or status) do uv.run "once" end
    if not status then process:kill "sigterm" end
    for _, handle in ipairs { process, input, output, timer } do handle:close() end
    uv.run "nowait"
    assert.equal(0, status)
  end

  it("edits, completes, and keeps its history for the next time", function()
    local history = files.temp_dir() .. "/history"
    session(history, {
      { START .. "\r", "\n> $" },
      { "ship.hu\t = 7\r", "\n> $" },
      { "print('é', ship:sc\t())\r", "\t1\t7%.0\r\n> $" },
      { "2 * 3\0011\r", "\n36\r\n> $" },
      { "#'é' * 100\r", "\n200\r\n> $" },
    })
    session(history, { { "\27[A\27[A\r", "\n36\r\n> $" } })
  end)

  it("outlives Ctrl-C", function()
    session("", {
      { "kept = 6 * 7 print(kept) while true do end\r", "\n42\r\n" },
      { "\3", "interrupted.*\n> $" },
      { "if kept then\r", "\n>> $" },
      { "x\1", "[\b\r]" },
      { "\3", "\n> $" },
      { "kept\r", "\n42\r\n> $" },
    })
  end)
end)

it("only a REPL on a terminal loads libedit", function()
  local code = 'print(io.open "/proc/self/maps":read "a":find "libedit")'
  assert.equal("nil\n", build.albedo({ "run", "-" }, { stdin = code }).stdout)
  assert.equal("nil\n", output_of(code))
end)
