local expect = require "tests.spec.support.expect"
local shell = require "tests.spec.support.shell"

describe("the sandbox", function()
  it("does not build on single-precision ODE, and says why", function()
    local result = shell.run { "gcc", "-fsyntax-only", "-Iinclude", "-DdIDESINGLE",
      "samples/sandbox/backend.c" }
    assert.equal(1, result.status)
    expect.contains("The sandbox needs ODE in double precision", result.stderr)
  end)
end)
