local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/values"

describe("a char array", function()
  it("reads and writes as a string", function()
    local text = m.Text { name = "seven77", lines = { "ab", "cde" } }
    assert.equal("seven77", text.name)
    text.name, text.lines[1] = "é", ""
    assert.same({ "é", "", "cde" }, { text.name, text.lines[1], text.lines[2] })
  end)

  it("refuses what C could not read back", function()
    local text = m.Text { name = "kept" }
    for _, bad in ipairs { "eight888", "a\0b", 12, { 65 } } do
      raises("Text.name: ", function() text.name = bad end)
    end
    assert.equal("kept", text.name)
  end)

  it("ends at its size if C left no zero", function()
    local text = m.Text { lines = { "abc" } }
    text:fill()
    assert.equal("xxxxxxxx", text.name)
  end)
end)

describe("a byte array", function()
  it("reads as numbers, and takes a string", function()
    local text = m.Text { bytes = "\1\0\3\255" }
    assert.same({ 1, 0, 3, 255 }, albedo.totable(text.bytes))
    assert.equal("\1\0\3\255", albedo.string(text.bytes))
    assert.equal("\1\0", albedo.string(text.bytes, 2))
    raises("has 4 bytes, not 5", albedo.string, text.bytes, 5)
  end)
end)

describe("a const char pointer", function()
  it("is nil for NULL", function()
    local text = m.Text()
    assert.is_nil(text.title)
    text.title = ""
    assert.equal("", text.title)
    text.title = nil
    assert.is_nil(text:get_title())
  end)

  it("keeps its text, also in copies that outlive the original", function()
    local copies = {}
    for i = 1, 20 do
      local array = albedo.array(m.Text, 1)
      array[1] = m.Text { title = ("long"):rep(20) .. i }
      copies[i] = albedo.copy(array[1])
    end
    common.collect()
    for i, copy in ipairs(copies) do assert.equal(("long"):rep(20) .. i, copy:get_title()) end
  end)
end)

describe("albedo.string of a pointer with no length", function()
  it("reads to a zero byte, or as far as it is told", function()
    local text = require("tests.spec.support.modules").from_text [[
      static inline const unsigned char *greeting(void) { return (const unsigned char *)"hello"; }
    ]].greeting()
    assert.same({ "hello", "he" }, { albedo.string(text), albedo.string(text, 2) })
  end)
end)
