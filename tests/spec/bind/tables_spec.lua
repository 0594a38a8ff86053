-- Tables where a struct is wanted.
local albedo = require "albedo"
local raises = require("tests.spec.support.expect").raises

local m = require("tests.spec.support.modules").from_text [[
typedef struct Arrow { float x, y; } Arrow;
typedef struct Turn { float cosine, sine, scale; } Turn;
typedef union Square { float cells[2]; struct { float a, b; }; } Square;
typedef struct Pose { Arrow at; Square square; } Pose;
static inline int turn_turn(Turn a, Turn b) ALB(operator("*"));
static inline int turn_arrow(Turn a, Arrow b) ALB(operator("*"));
static inline int turn_turn(Turn a, Turn b) { (void)a; (void)b; return 3; }
static inline int turn_arrow(Turn a, Arrow b) { (void)a; (void)b; return 2; }
]]

describe("a table", function()
  it("that is assigned to a vector must be a whole list, or have names", function()
    local pose = m.Pose { at = { 1, 2 } }
    raises("Pose.at: expected 2 values, got 1", function() pose.at = { 5 } end)
    assert.equal(1, pose.at.x)
    pose.at = { x = 5 }
    assert.same({ x = 5, y = 0 }, albedo.totable(pose.at))
  end)

  it("that is an operand goes to the struct of its size", function()
    local turn = m.Turn()
    assert.same({ 2, 2, 3 }, { turn * { 1, 2 }, turn * { x = 1, y = 2 }, turn * { 1, 2, 3 } })
  end)

  it("may give several members of a union, if they agree", function()
    local pose = m.Pose { square = { a = 1, b = 2 } }
    assert.is_true(albedo.equal(pose, m.Pose(albedo.totable(pose))))
    raises("'a' and 'cells' share their bytes", m.Square, { cells = { 1, 2 }, a = 3 })
  end)
end)

describe("a type", function()
  it("refuses a metamethod from Lua", function()
    raises("metamethods cannot be added", function() m.Arrow.__tostring = print end)
  end)
end)
