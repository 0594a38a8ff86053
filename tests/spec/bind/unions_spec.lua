local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/owners"

describe("a tagged union", function()
  it("offers only the member that its tag names", function()
    local shape = m.Shape { radius = 2, form = "FORM_DISC" }
    assert.equal(2, shape:size())
    raises("not the active member", function() return shape.text end)
    raises("not the active member", function() shape.box = {} end)
    assert.same({ "form", "radius" }, common.keys(shape))
    assert.same({ "form" }, common.keys(m.Shape()))
    assert.equal("Shape{form = FORM_DISC, radius = 2}", tostring(shape))
  end)

  it("starts a new member at zero, and keeps it while the tag stays", function()
    local shape = m.Shape { form = "FORM_BOX", box = { 1, 2 } }
    shape.form = "FORM_BOX"
    assert.equal(2, shape.box.y)
    shape.form = "FORM_TEXT"
    assert.is_nil(shape.text)
  end)

  it("keeps a member that the new tag shares", function()
    local shape = m.Shape { form = "FORM_BALL", radius = 2 }
    shape.form = "FORM_DISC"
    assert.equal(2, shape.radius)
  end)

  it("stops a kept member from writing over another", function()
    local shape = m.Shape { form = "FORM_BOX" }
    local box = shape.box
    shape.form = "FORM_TEXT"
    raises("no longer the active member", function() box.x = 1 end)
    assert.is_false(albedo.valid(box))
  end)

  it("stops a stored pointer from writing over another member", function()
    local shape, node = m.Shape { form = "FORM_BOX" }, m.Node()
    local wrote = pcall(function()
      node.target = shape.box
      shape.form = "FORM_TEXT"
      node.target.x = 1
    end)
    assert.is_false(wrote)
  end)

  it("may be a named field, with an integer tag after it", function()
    local event = m.Event { type = 1, payload = { number = 64 } }
    local payload = event.payload
    assert.equal(64, payload.number)
    raises("not the active member", function() return payload.point end)
    event.type = 2
    assert.is_nil(payload.point)
    event.payload = { point = m.Point(3) }
    common.collect()
    assert.equal(3, payload.point.x)
    raises("without its tag", function() event.payload = m.Event { type = 1 }.payload end)
  end)

  it("never offers a member whose init has not run", function()
    local channel = m.Channel()
    local switched = pcall(function() channel.open = 1 end)
    assert.is_true(not switched or channel.buffer.storage ~= nil)
  end)

  it("is copied with its tag and what it points to", function()
    local scene = m.Scene { shape = { form = "FORM_BOX", box = { 1, 1 } } }
    scene.shape = m.Shape { form = "FORM_TEXT", text = ("t"):rep(50) }
    scene.event = { type = 2, payload = { point = m.Point(4) } }
    scene = albedo.copy(scene)
    common.collect()
    assert.same({ ("t"):rep(50), 4 }, { scene.shape.text, scene.event.payload.point.x })
  end)
end)

describe("an untagged union", function()
  it("shows the same bytes through each member", function()
    local pun = m.Pun(1)
    assert.equal(0x3F800000, pun.bits)
    pun.bytes = string.pack("f", 2.5)
    assert.equal(2.5, pun.real)
    raises("give only one", m.Pun, { real = 1, bits = 1 })
  end)

  it("gives a pointer that C or the script stored", function()
    assert.equal("from C", m.word_from_c().text)
    local word = m.Word { number = 64 }
    word.point = m.Point(3)
    common.collect()
    assert.equal(3, word.point.x)
  end)

  it("lets no number out as a pointer in a copy of a member", function()
    local overlay = m.Overlay { numbers = { 0, 0, 0, 0, 64 } }
    for _, copy in ipairs { albedo.copy, m.Item } do
      assert.has_error(function() return copy(overlay.item).target end)
    end
  end)

  it("lets no number into a pointer through a stored pointer", function()
    local word = m.Word()
    assert.has_error(function()
      m.Node { target = word.halves }.target.x = 64
      return word.point
    end)
  end)

  it("lets no number reach C as a length", function()
    assert.has_error(function()
      return m.Overlay { numbers = { 0, 0, 0, 0, 200 } }.stack:depth()
    end)
  end)

  for title, write in pairs {
    ["a number"] = function(word) word.number = 64 end,
    ["part of a struct"] = function(word) word.halves.x = 64 end,
    ["a whole struct"] = function(word) word.halves = { 64 } end,
    ["another pointer"] = function(word) word.point = m.Point(-1, -1) end,
  } do
    it("does not take " .. title .. " for a string", function()
      local word = m.word_from_c()
      write(word)
      for _, each in ipairs { word, albedo.copy(word), albedo.array(m.Word, { word })[1] } do
        raises("holds another member", function() return each.text end)
        assert.matches("^Word{number = ", tostring(each))
      end
    end)
  end
end)
