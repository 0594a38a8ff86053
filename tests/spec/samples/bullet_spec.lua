local files = require "tests.spec.support.files"
local sample = require "tests.spec.samples.sample"

describe("the Bullet sample", function()
  local folder = sample.build_bullet()

  it("passes every sample scene", function()
    local outcome = sample.play(folder, files.root .. "/samples/scenes")
    assert.same({ {}, {} }, { outcome.failed, outcome.lacks })
    assert.is_true(outcome.passed >= 53)
  end)

  it("does all that its adapter lists", function()
    local outcome = sample.play(folder, files.root .. "/tests/fixtures/adapters/abilities.lua")
    assert.same({ {}, {} }, { outcome.failed, outcome.lacks })
  end)
end)
