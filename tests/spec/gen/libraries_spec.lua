local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"

describe("ODE's headers", function()
  it("give a module with every function", function()
    local game = project.new ""
    game.flags = { "-O0" }
    local dump = game:dump { "ode/ode.h", "--pkg", "ode" }
    expect.contains("\ndBodySetPosition(: dxBody *, x: double, y: double, z: double) void", dump)
    expect.contains("#include <ode/ode.h>\n", game:read "game_reflect.c")
    local report = game:report()
    assert.is_true(report.functions.bound > 600)
    assert.equal(report.functions.total, report.functions.bound)
  end)
end)
