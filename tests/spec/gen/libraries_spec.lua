local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"

describe("ODE's headers", function()
  it("give a module with every function that is not variadic", function()
    local game = project.new ""
    game.flags = { "-O0" }
    local dump = game:dump { "ode/ode.h", "--pkg", "ode" }
    expect.contains("\ndBodySetPosition(: dxBody *, x: double, y: double, z: double) void", dump)
    expect.contains("#include <ode/ode.h>\n", game:read "game_reflect.c")
    local report = game:report()
    assert.is_true(report.functions.bound > 600)
    for _, entry in ipairs(report.skipped) do
      if entry.kind == "function" then assert.equal("it is variadic", entry.reason) end
    end
  end)
end)
