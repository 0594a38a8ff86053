local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local expect = require "tests.spec.support.expect"
local modules = require "tests.spec.support.modules"

local m = modules.from_text([[
  #include <stddef.h>
  typedef struct Vec { float x, y; } Vec;
  typedef struct Pose { Vec at; float axes[2]; } Pose;
  typedef struct Actor { Pose pose_; int sets; } Actor;
  Pose actor_pose(const Actor *a) ALB(get("pose"), live);
  void actor_set_pose(Actor *a, Pose p) ALB(set("pose"));
  void actor_peek(const Actor *a, Vec *v ALB(out)) ALB(get("peek"), live);
  void vec_double(Vec *v);
  Actor *spawn(void) ALB(unowned);
  int *counter(void) ALB(unowned);

  const char **words(void) ALB(terminated);
  const char **bare_words(void);
  void get_words(const char ***list ALB(out, terminated));
  int letters(const char *const *list ALB(terminated));
  void with_words(void (*use)(const char **list ALB(terminated)));
  typedef struct Menu { const char **items ALB(terminated); } Menu;
  int menu_letters(const Menu *menu);
  extern const char **all_words ALB(terminated);
  typedef struct Blob { int size; short rest[]; } Blob;
  Blob *blob(void) ALB(unowned);

  typedef enum Element { FIRE, ICE, ACID = 3, ELEMENTS } Element;
  typedef struct Armor {
    int resist[ELEMENTS] ALB(indexed(Element), range(0, 9));
    int grid[ELEMENTS][2] ALB(indexed(Element));
  } Armor;
  extern Vec winds[ELEMENTS] ALB(indexed(Element));

  typedef struct Def { int gravity, magic; } Def;
  Def default_def(void) ALB(defaults);
  typedef struct Level { Def def; int number; } Level;
  int def_magic(const Def *def);

  typedef Vec Turn ALB(distinct);
  int vec_kind(Vec v);
  int turn_kind(Turn t);

  enum { AXES = 3 };
  typedef struct Mesh { int count; float *xyz ALB(len(count * AXES)); } Mesh;
  typedef struct Grid { int w, h; short *cells ALB(owned, len((w + 1) * h)); } Grid;
  typedef struct Size { int w, h; } Size;
  typedef struct Strip { int n; int ends[4] ALB(len(n * 2)); } Strip;
  Grid *grid_new(int w, int h) ALB(owned(grid_free));
  void grid_free(Grid *grid);
  float *points_new(void) ALB(owned(points_free), len(6));
  void points_free(float *xyz);
  float sum_points(const float *xyz ALB(len(count * 3)), int count);
  int sum_cells(int w, int h, const int *cells ALB(len(w * h)));
  void count_up(Size size, int *cells ALB(out, len(size.w * size.h)));
  const int *first_cells(const Size *size) ALB(len(size->w * size->h));
  void with_points(void (*use)(const float *xyz ALB(len(n * 3)), int n));
  int evens(int *numbers ALB(out, len(result)), int room);
  int odds(int room, int *numbers ALB(out, len(room), len(result)));
  int spell(char text[8] ALB(out, len(result)));

  typedef struct Cell { int v; } Cell;
  typedef const Cell Fixed;
]], [[
  #include <stdlib.h>
  #include <string.h>
  Pose actor_pose(const Actor *a) { return a->pose_; }
  void actor_set_pose(Actor *a, Pose p) { a->pose_ = p; a->sets++; }
  void actor_peek(const Actor *a, Vec *v) { *v = a->pose_.at; }
  void vec_double(Vec *v) { v->x *= 2; v->y *= 2; }
  Actor *spawn(void) { static Actor a; return &a; }
  int *counter(void) { static int n = 7; return &n; }
  static const char *list[] = {"a", "bc", NULL};
  const char **all_words = list;
  const char **words(void) { return list; }
  const char **bare_words(void) { return list; }
  void get_words(const char ***out) { *out = list; }
  int letters(const char *const *w) { return *w ? (int)strlen(*w) + letters(w + 1) : 0; }
  void with_words(void (*use)(const char **)) { use(list); }
  int menu_letters(const Menu *menu) { return letters(menu->items); }
  Blob *blob(void) { static int room[4] = {2}; return (Blob *)room; }
  Vec winds[ELEMENTS];
  Def default_def(void) { return (Def){10, 42}; }
  int def_magic(const Def *def) { return def->magic; }
  int vec_kind(Vec v) { return (int)v.x + 1; }
  int turn_kind(Turn t) { return (int)t.x + 2; }
  Grid *grid_new(int w, int h) {
    Grid *grid = malloc(sizeof *grid);
    *grid = (Grid){w, h, calloc((size_t)((w + 1) * h), sizeof(short))};
    return grid;
  }
  float *points_new(void) { return calloc(6, sizeof(float)); }
  void points_free(float *xyz) { free(xyz); }
  void grid_free(Grid *grid) { free(grid->cells); free(grid); }
  float sum_points(const float *xyz, int count) {
    float sum = 100.0f * (float)count;
    for (int i = 0; i < 3 * count; i++) sum += xyz[i];
    return sum;
  }
  int sum_cells(int w, int h, const int *cells) {
    int sum = 0;
    for (int i = 0; i < w * h; i++) sum += cells[i];
    return sum;
  }
  void count_up(Size size, int *cells) { for (int i = 0; i < size.w * size.h; i++) cells[i] = i; }
  const int *first_cells(const Size *size) { static int cells[8]; return size ? cells : NULL; }
  void with_points(void (*use)(const float *, int)) { use((float[6]){0}, 2); }
  int evens(int *numbers, int room) {
    for (int i = 0; i < room && i < 3; i++) numbers[i] = 2 * i;
    return room == 1 ? -1 : 3;
  }
  int odds(int room, int *numbers) { numbers[room - 1] = 0; numbers[0] = 1; return 1; }
  int spell(char text[8]) { memcpy(text, "a\0bcd", 5); return 3; }
]])

describe("live", function()
  it("sends a write at any depth through the setter", function()
    local actor = m.Actor()
    actor.pose.at.x = 5
    actor.pose.axes[2] = 6
    assert.same({ 5, 6, 2 }, { actor.pose_.at.x, actor.pose_.axes[2], actor.sets })
  end)

  it("starts from the property as it is now", function()
    local actor = m.Actor()
    local at = actor.pose.at
    actor.pose_.at.y = 3
    at.x = 1
    assert.same({ x = 1, y = 3 }, albedo.totable(actor.pose_.at))
    assert.equal(1, at.x)
  end)

  it("sets the property after C has written to it", function()
    local actor = m.Actor { pose_ = { at = { 1, 2 } } }
    actor.pose.at:double()
    assert.equal(4, actor.pose_.at.y)
  end)

  it("loses no write in silence", function()
    local actor = m.Actor()
    expect.raises("Actor.peek is read-only", function() actor.peek.x = 1 end)
    expect.raises("expected number", function() actor.pose.at.x = "far" end)
    expect.raises("read-only", albedo.scatter, { actor.pose }, "at.x", { 1 })
    assert.equal(0, actor.sets)
    albedo.copy(actor.pose).at.x = 9
    assert.equal(0, actor.pose.at.x)
  end)
end)

describe("unowned", function()
  it("gives one object, which Lua never frees", function()
    m.spawn().sets = 3
    common.collect()
    assert.equal(3, m.spawn().sets)
    assert.same({ 7 }, { table.unpack(m.counter()) })
    assert.is_nil(m.counter()[2])
  end)
end)

describe("terminated", function()
  it("counts what C gives up to the NULL", function()
    local seen
    m.with_words(function(list) seen = albedo.totable(list) end)
    for _, list in ipairs { m.words(), m.get_words(), m.all_words } do
      assert.same({ "a", "bc" }, albedo.totable(list))
    end
    assert.same({ "a", "bc" }, seen)
  end)

  it("adds the NULL to what a script gives", function()
    assert.equal(5, m.letters { "ab", "cde" })
    assert.equal(0, m.letters {})
    assert.equal(3, m.letters(m.words()))
    local menu = m.Menu { items = { "open", "quit" } }
    common.collect()
    assert.same({ 8, 2, "quit" }, { menu:letters(), #menu.items, menu.items[2] })
    expect.raises("out of range", function() menu.items[3] = "more" end)
  end)
end)

describe("an array of unknown length", function()
  it("raises past what is known, and names the remedy", function()
    local list = m.bare_words()
    assert.same({ "a", 1, { 1 } }, { list[1], #list, common.keys(list) })
    expect.raises("its length is unknown (annotate it with len(...)", function() return list[2] end)
    expect.raises("its length is unknown", function() for _ in ipairs(list) do assert(list) end end)
    expect.raises("Blob.rest: index 1 is out of range: its length is unknown",
      function() return m.blob().rest[1] end)
    assert.equal("bc", albedo.cast("const char *", list, 2)[2])
  end)
end)

describe("indexed", function()
  it("takes the enum's values and names", function()
    local armor = m.Armor { resist = { FIRE = 1, [m.ACID] = 2 } }
    armor.resist.ICE = 3
    armor.grid.FIRE[1] = 4
    m.winds = { ICE = { 1, 2 } }
    assert.same({ 1, 3, 2 }, { armor.resist[0], armor.resist[m.ICE], armor.resist.ACID })
    assert.same({ 4, 2 }, { armor.grid[m.FIRE][1], m.winds.ICE.y })
    assert.same({ [0] = 1, 3, [3] = 2 }, albedo.totable(armor.resist))
    assert.same({ 0, 1, 3 }, common.keys(albedo.copy(armor.resist)))
    assert.is_true(albedo.equal(armor, m.Armor(albedo.totable(armor))))
  end)

  it("refuses all else", function()
    local resist = m.Armor().resist
    expect.raises("no constant 'FIER' (did you mean 'FIRE'?)", function() return resist.FIER end)
    expect.raises("2 is not a Element", function() return resist[2] end)
    expect.raises("index 4, ELEMENTS is out of range", function() resist[m.ELEMENTS] = 1 end)
    expect.raises("Armor.resist[ICE]: 10 is out of range", function() resist.ICE = 10 end)
  end)
end)

describe("defaults", function()
  it("starts each new value", function()
    assert.same({ gravity = 1, magic = 42 }, albedo.totable(m.Def { gravity = 1 }))
    assert.equal(42, m.def_magic {})
    assert.equal(10, m.Level().def.gravity)
    assert.equal(10, albedo.array(m.Def, 2)[2].gravity)
    assert.equal(42, albedo.decode(m.Def, '{"gravity": 3}').magic)
  end)
end)

describe("distinct", function()
  it("makes a type with its own methods", function()
    assert.same({ 1, 2 }, { m.Vec():kind(), m.Turn():kind() })
    assert.equal("Turn{x = 1, y = 2}", tostring(m.Turn(1, 2)))
    expect.raises("expected Turn, got Vec", m.turn_kind, m.Vec())
  end)
end)

describe("len with arithmetic", function()
  it("counts a field, and guards the fields in it", function()
    local grid = m.grid_new(2, 3)
    assert.equal(9, #grid.cells)
    expect.raises("Grid.w: read-only: the length of another field depends on it",
      function() grid.w = 9 end)
    expect.raises("'ends' has room for 4 elements, but n * 2 is 6", m.Strip, { n = 3 })
    assert.equal(2, #m.Strip { n = 1, ends = { 1, 2 } }.ends)
  end)

  it("works out a count from a multiple of it", function()
    local mesh = m.Mesh { xyz = { 1, 2, 3, 4, 5, 6 } }
    assert.equal(2, mesh.count)
    mesh.xyz = { 1, 2, 3 }
    assert.equal(1, mesh.count)
    expect.raises("expected a multiple of 3 elements, got 2", function() mesh.xyz = { 1, 2 } end)
    expect.raises("expected 6 elements", m.Mesh, { count = 2, xyz = { 1, 2, 3 } })
    expect.raises("'xyz' is missing", m.Mesh, { count = 2 })
    assert.equal(221, m.sum_points { 1, 2, 3, 4, 5, 6 })
    expect.raises("expected a multiple of 3 elements, got 1", m.sum_points, { 1 })
  end)

  it("checks an argument, and sizes an output or a result", function()
    assert.equal(10, m.sum_cells(2, 2, { 1, 2, 3, 4 }))
    expect.raises("expected 6 elements, which is w * h, got 4", m.sum_cells, 2, 3, { 1, 2, 3, 4 })
    expect.raises("w * h is out of range for a count", m.sum_cells, -2, -2, { 1, 2, 3, 4 })
    expect.raises("w * h is out of range for a count", m.sum_cells, 1 << 30, 4, {})
    assert.same({ 0, 1, 2, 3 }, m.count_up { 2, 2 })
    assert.equal(6, #m.first_cells { 2, 3 })
    local count
    m.with_points(function(xyz) count = #xyz end)
    assert.equal(6, count)
  end)

  it("becomes zero when the array that a script stored ends", function()
    local points = m.points_new()
    local mesh = m.Mesh { xyz = points }
    assert.equal(2, mesh.count)
    m.points_free(points)
    assert.equal(0, mesh.count)
  end)

  it("is saved and loaded, and must agree with the data", function()
    local grid = m.grid_new(1, 2)
    grid.cells[4] = 7
    for _, format in ipairs { "json", "binary" } do
      local other = m.grid_new(3, 3)
      albedo.decode(other, albedo.encode(grid, format))
      assert.is_true(albedo.equal(grid, other))
      assert.is_true(albedo.equal(grid, albedo.decode(m.Grid, albedo.encode(grid, format))))
    end
    expect.raises("it has 4 elements, but its length is 20", albedo.decode, grid,
      '{"w": 9, "h": 2, "cells": [1, 2, 3, 4]}')
    expect.raises("it has 1 elements, but its length is 6", albedo.decode, m.Grid,
      '{"w": 1, "h": 3, "cells": [1]}')
    assert.same({ 1, 7 }, { grid.w, grid.cells[4] })
  end)
end)

describe("len(result)", function()
  it("trims an output to the count that is returned", function()
    assert.same({ 3, { 0, 2, 4 } }, { m.evens(8) })
    assert.same({ 3, { 0, 2 } }, { m.evens(2) })
    assert.same({ -1, {} }, { m.evens(1) })
    assert.same({ 1, { 1 } }, { m.odds(4) })
    assert.same({ 3, "a\0b" }, { m.spell() })
  end)
end)

describe("albedo.cast", function()
  it("keeps the const of its type", function()
    local cells = albedo.array(m.Cell, 2)
    for _, name in ipairs { "const Cell", "Cell const", "Fixed" } do
      for _ = 1, 2 do
        expect.raises("read-only", function() albedo.cast(name, cells, 2)[1].v = 1 end)
        expect.raises("read-only", function() albedo.cast(name, cells).v = 1 end)
      end
    end
    expect.raises("read-only", function() albedo.cast("const int[2]", cells)[1] = 1 end)
    albedo.cast("Cell", cells, 2)[2].v = 5
    assert.equal(5, cells[2].v)
  end)
end)
