local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/values"

describe("an enum", function()
  it("has its constants in the module and in the type", function()
    assert.same({ 1, 5, -2, 7 }, { m.KIND_BOX, m.Kind.KIND_BALL, m.KIND_BELOW, m.LOOSE_CONSTANT })
    assert.same({ "KIND_NONE", "KIND_BOX", "KIND_BALL", "KIND_BELOW" }, common.keys(m.Kind))
  end)

  it("gives the name of a value", function()
    assert.same({ "KIND_BALL", "KIND_BELOW" }, { m.Kind[5], m.Kind[-2] })
    assert.is_nil(m.Kind[3])
    assert.is_nil(m.Kind[0.5])
  end)

  it("takes a declared integer or its name, and reads as an integer", function()
    local choice = m.Choice { kind = "KIND_BELOW" }
    assert.equal(-2, choice.kind)
    choice.kind = m.KIND_BALL
    for _, bad in ipairs { 3, 1.5, (1 << 32) + 1, "LAYER_SEA", "1", "KIND_BOX\0", true } do
      raises("Choice.kind: ", function() choice.kind = bad end)
    end
    assert.equal(5, choice.kind)
  end)

  it("takes any combination of flags", function()
    local choice = m.Choice()
    for _, layers in ipairs { m.LAYER_LAND | m.LAYER_SKY, 0, 11 } do
      choice.layers = layers
      assert.equal(layers, m.layer_echo(choice.layers))
    end
    raises("bits that are not in Layer", function() choice.layers = 4 end)
    raises("bits that are not in Layer", m.layer_echo, -1)
  end)

  it("takes any integer that fits if it is open, or a plain parameter", function()
    assert.equal(8080, m.Choice { port = 8080 }.port)
    assert.same({ 99, 1 }, { m.kind_echo(99), m.kind_echo "KIND_BOX" })
    raises("out of range", m.Choice, { port = 1 << 32 })
    raises("out of range", m.kind_echo, 1 << 31)
  end)
end)
