local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local shell = require "tests.spec.support.shell"

local function repl(input) return build.albedo({ "repl" }, { stdin = input }) end

describe("albedo repl", function()
  it("prints the values of expressions, and nothing for statements", function()
    assert.same({ stdout = "3\n2\tnil\ntable\n", stderr = "", status = 0 },
      repl "x = 2\nx + 1\n\nx, nil\ntype(albedo)")
  end)

  it("reads on while a statement or an expression is unfinished", function()
    assert.equal("8\n3\na\nb\n",
      repl("function twice(n)\nreturn 2 * n\nend\ntwice(\n4)\n1 +\n2\n[[a\nb]]\n").stdout)
  end)

  it("takes a BOM and CRLF", function()
    assert.equal("1\n2\n", repl("\u{FEFF}1\r\n2\r\n").stdout)
  end)

  it("reports errors and goes on", function()
    local result = repl "error 'first'\nx y\nsetmetatable({}, { __tostring = error })\n5\n"
    assert.same({ "5\n", 0 }, { result.stdout, result.status })
    assert.matches("stdin:1: first\nstack traceback:\n\t%[C%]: in %a+ 'error'", result.stderr)
    expect.contains("stdin:1: syntax error near 'y'", result.stderr)
  end)

  it("leaves its own frames out of a traceback", function()
    assert.matches("\n\tstdin:1: in main chunk\n$", repl("error 'x'").stderr)
  end)

  it("reports input that ends too soon", function()
    expect.contains("'end' expected", repl("if true then\n").stderr)
  end)

  it("prompts on a terminal", function()
    local command = shell.quote(build.command) .. " repl"
    local result = shell.check({ "script", "-qec", command, "/dev/null" },
      { env = { ALBEDO_HISTORY = "" }, stdin = "6 *\n7\nos.exit(0, true)\n" })
    expect.contains(">> ", result.stdout)
    expect.contains("42\r\n> ", result.stdout)
  end)
end)
