-- What a script gets when C hands it a pointer into something that it already knows.
local albedo = require "albedo"
local expect = require "tests.spec.support.expect"
local modules = require "tests.spec.support.modules"

local raises = expect.raises

local m = modules.from_text([[
typedef struct Cell { int value; } Cell;
typedef struct Row { Cell *cells ALB(len(count)); int count; Cell *chosen; } Row;
Row *row_new(void) ALB(owned);
void row_free(Row *row ALB(destroys));
void row_grow(Row *row);
Cell *row_get(Row *row, int index);
Cell *row_first(Row *row, int *count ALB(out));
void row_each(Row *row, void (*visit)(Cell *));
void cell_retire(Cell *cell ALB(destroys));
typedef struct Slot { Cell *cell; } Slot;
Slot row_slot(Row *row);

typedef struct Actor { void (*think)(struct Actor *); } Actor;
typedef struct Hero { Actor actor ALB(base); int score; } Hero;
Hero *hero_new(void) ALB(owned(free));
void actor_tick(Actor *actor);
]], [[
#include <stdlib.h>
#include <string.h>
Row *row_new(void) { Row *row = calloc(1, sizeof *row); row_grow(row); return row; }
void row_free(Row *row) { free(row->cells); free(row); }
void row_grow(Row *row) {
  Cell *cells = calloc(row->count + 1, sizeof(Cell));
  if (row->count) memcpy(cells, row->cells, row->count * sizeof(Cell));
  free(row->cells);
  row->chosen = row->cells = cells;
  cells[row->count].value = row->count + 1;
  row->count++;
}
Cell *row_get(Row *row, int index) { return &row->cells[index]; }
Cell *row_first(Row *row, int *count) { *count = row->count; return row->cells; }
void row_each(Row *row, void (*visit)(Cell *)) { visit(row->cells); }
void cell_retire(Cell *cell) { cell->value = 0; }
Slot row_slot(Row *row) { return (Slot){row->cells}; }
Hero *hero_new(void) { return calloc(1, sizeof(Hero)); }
void actor_tick(Actor *actor) { actor->think(actor); }
]], { flags = { "-include", "stdlib.h" } })

describe("a plain pointer to a container's element", function()
  local ways = {
    ["a result"] = function(row) return row:get(0) end,
    ["an annotated function's result"] = function(row) return (row:first()) end,
    ["a field"] = function(row) return row.chosen end,
    ["a callback's argument"] = function(row)
      local kept
      row:each(function(cell) kept = cell end)
      return kept
    end,
  }
  for name, get in pairs(ways) do
    it("from " .. name .. " raises once the container has moved", function()
      local row = m.row_new()
      local cell = get(row)
      assert.equal(1, cell.value)
      assert.is_true(rawequal(cell, get(row)) and cell == row.cells[1])
      row:grow()
      raises("a Cell whose container has moved or dropped it", function() return cell.value end)
      cell = get(row)
      assert.equal(1, cell.value)
      row:free()
      assert.is_false(albedo.valid(cell))
    end)
  end

  it("can still be destroyed, as a pool's slot", function()
    local row = m.row_new()
    local cell = row:get(0)
    cell:retire()
    raises("destroyed Cell", function() return cell.value end)
    assert.equal(0, row:get(0).value)
  end)

  it("in a copied struct becomes nil when its target ends", function()
    local row = m.row_new()
    local slot = row:slot()
    row:get(0):retire()
    assert.is_nil(slot.cell)
  end)
end)

describe("a callback in a base's field", function()
  it("gets the derived object", function()
    local hero, seen = m.hero_new(), nil
    hero.think = function(self) seen = self end
    hero:tick()
    assert.is_true(rawequal(hero, seen))
  end)
end)

describe("modules whose headers share a forward declaration", function()
  local PART = [[
    typedef struct Whole%d Whole%d;
    typedef struct Part%d { Whole%d *whole; } Part%d;
    static inline Whole%d *whole_of(Part%d *part) { return part->whole; }
    static inline int is_whole(Whole%d *whole) { return whole != 0; }
  ]]
  for n, order in ipairs { "declaration first", "definition first" } do
    it("share their types, with the " .. order, function()
      local declares = PART:gsub("%%d", n)
      local defines = declares .. ("struct Whole%d { Part%d part; int size; };"):format(n, n)
      if n == 2 then modules.from_text(defines) end
      local a, b = modules.from_text(declares), modules.from_text(defines)
      local whole, part = b["Whole" .. n] { size = 3 }, a["Part" .. n]()
      part.whole = whole
      whole.part = part
      assert.equal(3, a.whole_of(whole.part).size)
      assert.equal(1, a.is_whole(whole))
      assert.equal("struct", albedo.type("Whole" .. n).kind)
    end)
  end

  it("do not take a stranger of the same name for it", function()
    local a = modules.from_text [[
      typedef struct Stranger Stranger;
      static inline int greet(Stranger *stranger) { return stranger != 0; }
    ]]
    local b = modules.from_text "typedef struct Stranger { int x; } Stranger;"
    raises("one is opaque, and no shared struct points to it", a.greet, b.Stranger())
  end)
end)
