local albedo = require "albedo"
local common = require "tests.spec.standard.common"
local expect = require "tests.spec.support.expect"
local inspect = require "albedo.inspect"
local post = require "tests.spec.support.post"

local m, totable = common.module, albedo.totable
local LONG = ("long "):rep(20)

describe("standard types in the inspector", function()
  after_each(common.check_counts)

  local function start(bag)
    local inspector = inspect.start { roots = { bag = bag } }
    return inspector, function(route, body)
      local reply = post(inspector, route, body or "{}")
      assert(not reply:find "'error'", reply)
      return reply
    end
  end

  it("are shown", function()
    local inspector <close>, ask = start(m.Bag { words = { "a" }, counts = { k = 2 }, limit = 4,
      owner = { "ann", 1 }, shape = m.Square() })
    local reply = ask("get", "{'path':'bag','depth':3}")
    for _, part in ipairs { "'name':'bag'", "'words':{'count':1,'items':['a']}", "'keys':['k']",
      "'limit':{'count':1,'items':[4]}", "'first':'ann'", "'type':'Square'", "'shared':null" } do
      expect.contains(part, reply)
    end
    expect.contains("out of range", post(inspector, "insert", "{'path':'bag.numbers','value':101}"))
  end)

  it("are edited, undone and redone", function()
    local bag = m.Bag { items = { { name = "a" }, { name = LONG } }, counts = { k = 2 },
      spare = { name = "rope" }, shapes = { m.Square() }, shape = {} }
    local _ <close>, ask = start(bag)
    local before = albedo.encode(bag, "json")
    local changes = {
      { "set", "'bag.name','value':'" .. LONG .. "'" },
      { "set", "'bag.shape.name','value':'round'" },
      { "insert", "'bag.items','index':0,'value':{'name':'new'}" },
      { "remove", "'bag.items[2]'" },
      { "insert", "'bag.counts','key':'z','value':5" },
      { "remove", "'bag.counts[\\'k\\']'" },
      { "insert", "'bag.limit','value':3" },
      { "remove", "'bag.spare[0]'" },
      { "remove", "'bag.shapes[0]'" },
      { "insert", "'bag.shapes','type':'Square'" },
    }
    for _, change in ipairs(changes) do
      ask(change[1], "{'record':'','path':" .. change[2] .. "}")
    end
    local after = albedo.encode(bag, "json")
    assert.same({ LONG, "round", "new", 2, { z = 5 }, 3, 4 }, { bag.name, bag.shape.name,
      bag.items[1].name, #bag.items, totable(bag.counts), bag.limit, bag.shapes[1]:sides() })
    for _ in ipairs(changes) do ask "undo" end
    assert.equal(before, albedo.encode(bag, "json"))
    for _ in ipairs(changes) do ask "redo" end
    assert.equal(after, albedo.encode(bag, "json"))
  end)

  it("stay as they were if a constructor throws", function()
    local bag = m.Bag { items = { {} } }
    local inspector <close> = start(bag)
    m.until_throw = 1
    expect.contains("no more items", post(inspector, "insert", "{'path':'bag.items'}"))
    assert.equal(1, #bag.items)
  end)
end)
