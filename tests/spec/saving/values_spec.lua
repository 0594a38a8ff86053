-- What is saved, and what is refused.
local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local expect = require "tests.spec.support.expect"
local modules = require "tests.spec.support.modules"

local m = modules.from_text([[
#include <stdint.h>
#include <stdbool.h>
typedef enum Mood { CALM = 1, ANGRY } Mood;
typedef struct Vec { float x, y; } ALB(finite) Vec;
typedef struct Item { int weight ALB(range(1, 9)); } Item;
typedef struct Ship {
  char name[6];
  float hull ALB(range(10, 100));
  Mood mood;
  Vec pos;
  uint8_t crew[2] ALB(range(0, 50));
  Item *items ALB(len(item_count));
  int item_count;
  const char *motto;
  int cache ALB(transient);
  int secret ALB(net_transient);
} Ship;
typedef struct Fleet { Ship ships[4]; Ship *flagship; Vec *goal; int (*order)(int); } Fleet;
typedef struct Numbers { int64_t i; uint64_t u; float f; double d; long double l; bool b; } Numbers;
typedef struct Node { struct Node *next ALB(owned); char *text ALB(owned); int n; } Node;
typedef struct Loose { void *any; char *text; struct Hidden *hidden; int *many; } Loose;
typedef struct Mixed { union { void *pointer; int64_t number; }; } Mixed;
typedef union Blend { char c; bool b; struct { char low; int high; } pair; Mood mood; } Blend;
typedef struct Code { char bare[4]; char counted[4] ALB(len(4)); } Code;
typedef struct Wide { _Alignas(64) float lanes[2]; } Wide;
typedef struct Lanes { Wide *all ALB(owned, len(count)); int count; Wide *end; } Lanes;
typedef struct Big { char room[1 << 20] ALB(transient); } Big;
typedef struct Bigs { Big *all ALB(owned, len(count)); int count; } Bigs;
typedef struct Tree { struct Tree *kids ALB(owned, len(count)); int count; } Tree;
typedef struct Packet { Node *head ALB(owned); uint8_t size; short body[] ALB(len(size)); } Packet;
typedef struct Grid { Vec cells[3000]; } Grid;
typedef struct Counted { int id; int *data ALB(owned); } Counted;
void counted_end(Counted *c) ALB(finalize);
int counted_ends(void);
int order_twice(int n);
void ship_break(Ship *ship, int how);
void loose_set(Loose *loose, int which);
void mixed_set(Mixed *mixed);
void code_fill(Code *code, bool bare);
void blend_dirty(Blend *blend, int junk);
void node_loop(Node *node, bool loops);
bool lanes_aligned(const Lanes *lanes);
]], [[
#include <stdlib.h>
#include <string.h>
static int ends;
void counted_end(Counted *c) { free(c->data); ends++; }
int counted_ends(void) { return ends; }
int order_twice(int n) { return 2 * n; }
void ship_break(Ship *s, int how) {
  if (how == 1) s->hull = 500;
  if (how == 2) s->mood = (Mood)7;
  if (how == 3) s->item_count = 2;
  if (how == 4) s->pos.y = 1.0f / 0.0f;
}
void loose_set(Loose *l, int which) {
  static int outside;
  memcpy((char *)l + which * sizeof(void *), &(void *){&outside}, sizeof(void *));
}
void mixed_set(Mixed *mixed) { mixed->pointer = mixed; }
void code_fill(Code *code, bool bare) { memcpy(bare ? code->bare : code->counted, "RIFF", 4); }
void blend_dirty(Blend *b, int junk) { memset(b, junk, sizeof *b); b->pair.high = 5; }
void node_loop(Node *node, bool loops) { node->next->next = loops ? node : NULL; }
bool lanes_aligned(const Lanes *lanes) { return (uintptr_t)lanes->all % 64 == 0; }
]])

for _, format in ipairs { "json", "binary" } do
  local function again(x) return (albedo.decode(albedo.typeof(x), albedo.encode(x, format))) end
  local function refuses(part, x) expect.raises(part, albedo.encode, x, format) end

  describe(format, function()
    it("keeps numbers exactly", function()
      for _, d in ipairs { 0.1, -0.0, 1 / 0, -1 / 0, 5e-324, 1.7976931348623157e308, 2.0 ^ 63 } do
        local x = again(m.Numbers { i = math.mininteger, u = -1, f = 0.1, d = d, l = d, b = true })
        assert.same({ math.mininteger, -1, true }, { x.i, x.u, x.b })
        assert.equal(("fdd"):pack(0.1, d, d), ("fdd"):pack(x.f, x.d, x.l))
      end
      local x = again(m.Numbers { f = 0 / 0, d = 0 / 0, l = 0 / 0 })
      assert.is_true(x.f ~= x.f and x.d ~= x.d and x.l ~= x.l)
    end)

    it("saves what scripts stored, and outlives it", function()
      local fleet = m.Fleet { ships = { { items = { { 3 }, { 4 } }, motto = "on" .. "ward" } } }
      fleet.flagship, fleet.goal, fleet.order = fleet.ships[2], fleet.ships[3].pos, m.order_twice
      local copy, is_there = again(fleet), common.watch(fleet)
      fleet = nil -- luacheck: ignore
      assert.is_false(is_there())
      assert.same({ { weight = 3 }, { weight = 4 } }, albedo.totable(copy.ships[1].items))
      assert.equal("onward", copy.ships[1].motto)
      assert.equal(copy.ships[2], copy.flagship)
      copy.goal.x = 8
      assert.same({ 8, 6 }, { copy.ships[3].pos.x, copy.order(3) })
      copy.flagship = m.Ship { name = "new" }
      common.collect()
      assert.equal("new", copy.flagship.name)
    end)

    it("leaves out transient fields, and net_transient ones in network mode", function()
      local ship, net = m.Ship { cache = 1, secret = 2 }, { network = true }
      assert.same({ 0, 2 }, { again(ship).cache, again(ship).secret })
      local bytes = albedo.encode(ship, format, net)
      assert.is_nil(bytes:find "secret")
      assert.equal(0, albedo.decode(m.Ship, bytes).secret)
      assert.equal(0, albedo.decode(m.Ship, albedo.encode(ship, format), net).secret)
    end)

    it("refuses to save what would not load", function()
      for how, part in ipairs { "ships[3].hull: 500 is out of range (10 to 100)",
        "ships[3].mood: 7 is not a Mood", "ships[3].items: it is NULL, but item_count is 2",
        "ships[3].pos.y: expected a finite number, got inf" } do
        local fleet = m.Fleet()
        m.ship_break(fleet.ships[3], how)
        refuses(part, fleet)
      end
      local code = m.Code()
      code:fill(false)
      assert.equal("RIFF", again(code).counted)
      code:fill(true)
      refuses("bare: the string has no zero byte at its end", code)
    end)

    it("names the field and the annotation for a pointer that it cannot follow", function()
      refuses("flagship: it points outside what is being saved: mark the field `owned`, " ..
        "`len(count)` or `transient`", m.Fleet { flagship = m.Ship() })
      refuses("order: it points to no reflected function of its type: mark the field `transient`",
        m.Fleet { order = function(n) return n end })
      for which, name in ipairs { "any", "text", "hidden", "many" } do
        local loose = m.Loose()
        loose:set(which - 1)
        refuses(name .. ": it points outside", loose)
      end
      local mixed = again(m.Mixed())
      mixed:set()
      refuses("pointer: nothing says which member of this union is in use", mixed)
      local node = albedo.decode(m.Node, '{"next": {}}')
      node:loop(true)
      refuses("next.next: it is `owned`, but points to the root", node)
      node:loop(false)
    end)

    it("keeps every value of an untagged union", function()
      local blend = m.Blend()
      blend:dirty(0x7F)
      assert.same({ 0x7F, 5 }, { again(blend).pair.low, again(blend).pair.high })
    end)

    it("saves arrays, over-aligned blocks and pointers past the end", function()
      local bytes = albedo.encode(albedo.array("int", { 1, 2, 3 }), format)
      assert.same({ 1, 2, 3, 0 }, albedo.totable(albedo.decode("int[4]", bytes)))
      local lanes = albedo.decode(m.Lanes,
        '{"all": [{"lanes": [1]}, {}], "end": {"$ref": "all[2]"}}')
      assert.is_true(again(lanes):aligned())
      expect.contains('"end": {"$ref": "all[2]"}', albedo.encode(again(lanes), "json"))
    end)

    it("saves stb_ds's arrays and maps, in the order of their keys", function()
      local owners = modules.fixture "bind/owners"
      local bag = owners.Bag { numbers = { 3, 1 } }
      local twin = owners.Bag { numbers = { 3, 1 } }
      for i = 1, 20 do
        bag.places[i], twin.places[21 - i] = { x = i }, { x = 21 - i }
        bag.prices["k" .. i], twin.prices["k" .. 21 - i] = i / 4, (21 - i) / 4
      end
      assert.equal(albedo.encode(bag, format), albedo.encode(twin, format))
      assert.same(albedo.totable(bag), albedo.totable(again(bag)))
      albedo.decode(bag, [[{"places": {"2": {"y": 5}, "40": {}},
        "items": [{"target": {"$ref": "places[\"2\"]"}}]}]], { merge = true })
      local copy = again(bag)
      assert.same({ 2, 5, 2 }, { copy.items[1].target.x, copy.places[2].y, #copy.places })
    end)

    it("gives a flexible array room", function()
      local packet = again(albedo.decode(m.Packet, '{"head": {"next": {}}, "body": [1, 2, 3]}'))
      assert.same({ 1, 2, 3 }, albedo.totable(packet.body))
      assert.same({ 4, 5 }, albedo.totable(albedo.decode(packet, '{"body": [4, 5]}').body))
      expect.raises("body: 3 elements are too many", albedo.decode, packet, '{"body": [1, 2, 3]}')
      expect.raises("300 is out of range", albedo.decode, m.Packet,
        '{"body": [' .. ("1,"):rep(299) .. "1]}")
    end)

    it("checks every element of a long array", function()
      local grid = m.Grid()
      grid.cells[3000].y = 2
      assert.is_true(albedo.equal(grid, again(grid)))
      albedo.cast("float", grid.cells[2999], 2)[2] = 1 / 0
      refuses("cells[2999].y: expected a finite number", grid)
    end)

    it("saves a tree deeper than the limit on nesting", function()
      local tree = albedo.decode(m.Tree, ('{"kids": ['):rep(400) .. "{}" .. ("]}"):rep(400),
        { max_depth = 1000 })
      assert.equal(401, select(2, albedo.encode(again(tree), "json"):gsub('"kids"', "")))
    end)
  end)
end

describe("JSON", function()
  local function refuses(part, text) expect.raises(part, albedo.decode, m.Fleet, text) end

  it("is written for people", function()
    assert.equal([[
{
  "$albedo": 1,
  "$type": "Ship",
  "name": "Zoë",
  "hull": 12.3,
  "mood": "ANGRY",
  "pos": {"x": 1.0, "y": 1e-7},
  "crew": [4, 0],
  "items": [
    {"weight": 2}
  ],
  "motto": null,
  "secret": 0
}
]], albedo.encode(m.Ship { name = "Zoë", hull = 12.3, mood = "ANGRY", pos = { 1, 1e-7 },
  crew = { 4 }, items = { { 2 } } }, "json"))
  end)

  it("is read as people type it", function()
    local text = '\239\187\191{ // a ship\r\n' ..
      '"pos": {"y": 2E1}, "mood": 2, "name": "\\u00e9\\ud83d\\ude00"\r\n'
    expect.raises("line 2: name: a string of 6 bytes is too long (at most 5)", albedo.decode,
      m.Ship, text .. "}")
    local ship = albedo.decode(m.Ship, text:gsub("\\u00e9", "a") ..
      ', "crew": [1e1, 3.0], "items": [{}], "item_count": 1}')
    assert.same({ "a😀", 20, 2, 10, 3, 1 },
      { ship.name, ship.pos.y, ship.mood, ship.crew[1], ship.crew[2], #ship.items })
  end)

  it("gives the line and the path of a fault", function()
    for part, ship in pairs {
      ["hull: 101 is out of range (10 to 100)"] = '"hull": 101',
      ["hull: 1e39 is out of range for float"] = '"hull": 1e39',
      ['hull: expected a number, got the string "12"'] = '"hull": "12"',
      ["hull: expected a number, got null"] = '"hull": null',
      ["hull: it is given twice"] = '"hull": 11, "hull": 12',
      ["mood: Mood has no constant 'SAD'"] = '"mood": "SAD"',
      ["mood: 3 is not a Mood"] = '"mood": 3',
      ["pos.x: expected a finite number, got nan"] = '"pos": {"x": "nan"}',
      ["pos: expected an object, got an array"] = '"pos": [1, 2]',
      ["crew[2]: expected an integer, got 1.5"] = '"crew": [1, 1.5]',
      ["crew[1]: 51 is out of range (0 to 50)"] = '"crew": [51]',
      ["crew[1]: -1 is out of range for uint8_t (0 to 255)"] = '"crew": [-1]',
      ["crew: 3 elements are too many (at most 2)"] = '"crew": [1, 2, 3]',
      ["name: the string has a zero byte"] = '"name": "a\\u0000"',
      ["item_count: it is 5, but there are 1 elements"] = '"items": [{}], "item_count": 5',
    } do
      refuses("line 3: ships[2]." .. part, '{"ships": [\n{"hull": 0},\n{' .. ship .. "}]}")
    end
    refuses("line 2: bad JSON", '{"ships": [\n}')
    refuses("line 3: bad JSON", '{\r\n"goal": null,\r\n}')
    refuses("line 1: bad JSON", "{} {}")
    refuses([[line 2: bad JSON near '"x": NaN}']], '{\n  "x": NaN}')
    refuses("half of a surrogate pair", '{"a": "\\ud800"}')
    refuses("not UTF-8", '{"a": "\192\128"}')
    refuses("UTF-16", "\255\254{\0}\0")
    refuses("nested too deeply", ("["):rep(100000))
    refuses("format 2", '{"$albedo": 2}')
    refuses("expected Fleet, got Ship", albedo.encode(m.Ship(), "json"))
  end)

  it("lets a pointer lead only to its own type", function()
    refuses("flagship: it points to 'ships[0].pos', which is no Ship",
      '{"flagship": {"$ref": "ships[0].pos"}}')
    refuses("where there is nothing", '{"flagship": {"$ref": "ships[5]"}}')
    refuses("as the field is not `owned`", '{"flagship": {}}')
    refuses("order: counted_ends is a function of another type", '{"order": "counted_ends"}')
    expect.raises("object #0 has another owner", albedo.decode, m.Node,
      '{"next": {"$object": 0}, "$objects": [{"next": {"$object": 0}}]}')
  end)

  it("cannot ask for much memory in a few bytes", function()
    expect.raises("(max_memory)", albedo.decode, m.Bigs, '{"all": [' .. ("{},"):rep(5000) .. "{}]}")
    local text = '{"all": [' .. ("{},"):rep(19) .. "{}]}"
    local bigs = albedo.decode(m.Bigs, text, { max_memory = 21 << 20 })
    expect.raises("(max_memory)", albedo.encode, bigs)
  end)
end)

describe("a loaded object", function()
  it("is finalized once, and all that was in it ends with it", function()
    common.collect()
    local before = m.counted_ends()
    do local _ <close> = albedo.decode(m.Counted, '{"data": 5}') end
    assert.equal(before + 1, m.counted_ends())
    albedo.decode(m.Counted, '{"data": 5}')
    assert.is_false(pcall(albedo.decode, m.Counted, '{"data": 5, "id": "x"}'))
    common.collect()
    assert.equal(before + 3, m.counted_ends())
    local inner
    do
      local node <close> = albedo.decode(m.Node, '{"next": {"text": "two"}}')
      inner = node.next
    end
    assert.is_false(albedo.valid(inner))
  end)

  it("can be loaded into, which ends only what is replaced", function()
    local node = albedo.decode(m.Node, '{"n": 1, "next": {"n": 2}}')
    local inner = node.next
    assert.equal(node, albedo.decode(node, '{"next": {"text": "new"}}', { merge = true }))
    assert.same({ 1, 2 }, { node.n, inner.n })
    expect.raises("next.n", albedo.decode, node, '{"n": 5, "next": {"n": 0.5}}')
    assert.same({ 1, 2 }, { node.n, inner.n })
    albedo.decode(node, '{"next": {}}')
    assert.same({ 0, false }, { node.n, albedo.valid(inner) })
    expect.raises("no `finalize` hook", albedo.decode, m.Node(), "{}")
  end)
end)

describe("the functions", function()
  it("say what is wrong with their arguments", function()
    expect.raises('must be "json" or "binary", not \'xml\'', albedo.encode, m.Vec(), "xml")
    expect.raises("no option 'netwrk' (did you mean 'network'?)", albedo.encode, m.Vec(),
      { netwrk = true })
    expect.raises("max_size must be a positive integer", albedo.decode, m.Vec, "{}",
      { max_size = 0 })
    expect.raises("expected a struct", albedo.encode, { x = 1 })
    expect.raises("expected string", albedo.decode, m.Vec, 5)
    expect.raises("the data is empty", albedo.decode, m.Vec, "")
  end)
end)
