-- What the generator makes of ids, resources and the words that games need.
local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"

local prelude = "typedef struct V { float x; } V; typedef struct Id { int n; } ALB(handle) Id; "
  .. "typedef enum E { A, B } E; "

local function refuses(cases)
  local lines = {}
  for i, case in ipairs(cases) do lines[i] = case[1]:gsub("@", i) end
  local result = project.new(prelude .. table.concat(lines, "\n")):gen()
  for i, case in ipairs(cases) do
    expect.contains(("game.h:%d: error: %s"):format(i, case[2]), result.stderr)
  end
end

local function unchecked(header)
  local game = project.new(prelude .. header)
  local result = game:gen()
  assert.equal(0, result.status, result.stderr)
  return game:reasons "unchecked"
end

describe("the generator", function()
  it("refuses the words where they mean nothing", function()
    refuses {
      { "int *f@(int *a ALB(terminated));", "'terminated' needs a pointer to pointers" },
      { "void f@(V *a ALB(unowned));", "'unowned' needs 'out' beside it" },
      { "V *f@(V *a) ALB(unowned, borrowed(a));", "'unowned' needs no 'owned' or 'borrowed'" },
      { "struct S@ { int a[2] ALB(indexed(V)); };", "'indexed' needs an enum" },
      { "struct S@ { int a ALB(indexed(E)); };", "'indexed' needs an array" },
      { "V f@(int n) ALB(defaults);", "'defaults' needs a function of nothing" },
      { 'int f@(V v) ALB(get("y"), live);', "'live' needs a 'get' function that gives a struct" },
      { "struct S@ { int n; } ALB(handle(f6));", "'handle' needs a function of just that id" },
      { "void f@(int *a ALB(out, len(result)), int n);", "'len' needs an 'out' array, and an" },
      { "int f@(int *a ALB(out, len(result)));", "'len' needs the room in the array" },
      { "void f@(int *a ALB(len(n * x)), int n, float x);", "len(n * x): " },
      { "void f@(int *a ALB(len(v.y * 2)), V v);", "len(v.y * 2): " },
      { "void f@(int *a ALB(len(n << 1)), int n);", "len(n << 1): " },
    }
    refuses { {
      "typedef struct S { int n; } ALB(handle(state)) S; enum St { NEW, OK, GONE } state(S s);",
      "'handle' needs a function that gives true or false",
    } }
    refuses { { "typedef float F ALB(distinct);", "'distinct' needs a typedef of a struct" } }
  end)

  it("asks who owns a list in a struct result, also in a member", function()
    local reasons = unchecked [[
      typedef struct Bag { int *items ALB(owned, len(n)); int n; } Bag;
      typedef struct Pack { Bag bags[2]; } Pack;
      Bag bag_get(void);
      Pack pack_get(void);
      Pack pack_peek(void) ALB(unowned);
    ]]
    local unknown = "the owner of the result's array is unknown"
    assert.same({ bag_get = unknown, pack_get = unknown }, reasons)
  end)

  it("takes a list's limit for its capacity", function()
    assert.same({ List = "'limit' may be the capacity of 'items'" },
      unchecked "typedef struct List { int *items ALB(owned, len(n)); int n, limit; } List;")
  end)

  it("warns of a struct property that would lose a write", function()
    local header = 'V id_vel(Id id) ALB(get("vel")%s); void id_set(Id id, V v) ALB(set("vel"));'
    expect.contains("game.h:1: warning: a write to a field of Id.vel changes only a copy",
      project.new(prelude .. header:format ""):gen().stderr)
    assert.equal("", project.new(prelude .. header:format ", live"):gen().stderr)
  end)

  it("makes methods of functions that are named after a typedef", function()
    local game = project.new [[
      typedef struct Vec { float x; } Vec;
      typedef Vec Quat;
      static inline int vec_size(Vec v) { return (int)v.x + 1; }
      static inline int quat_size(Quat q) { return (int)q.x + 2; }
      static inline int quat_invert(Quat q) { return (int)q.x + 3; }
    ]]
    expect.contains("game.h:4: warning: quat_size is no method", game:build().stderr)
    assert.equal("1\t3\t2\n", game:run "print(m.Quat():size(), m.Quat():invert(), m.quat_size{0})")
  end)

  it("takes the words from a rules file, and puts them in the stubs", function()
    local game = project.new([[
      typedef unsigned Entity;
      typedef struct Vec { float x; } Vec;
      typedef Vec Quat;
      static inline int entity_alive(Entity e) { return e == 7; }
      static inline int entities(Entity *all, int room) { *all = 7; return room > 0; }
      static inline Quat entity_turn(Entity e) { return (Quat){(float)e}; }
    ]], { ["rules.lua"] = [[
      types("Entity", "handle(entity_alive)")
      types("Quat", "distinct")
      params("entities", "all", "out, len(result)")
    ]] })
    local result = game:build { "game.h", "--rules", "rules.lua" }
    assert.equal(0, result.status, result.stderr)
    assert.equal("7\tQuat{x = 7}\n",
      game:run "local _, all = m.entities(4) print(all[1].value, all[1]:turn())")
    for _, part in ipairs { "@field turn fun(e: game.Entity): game.Quat", "game.Entity[]" } do
      expect.contains(part, game:read "game.d.lua")
    end
  end)
end)

describe("the report", function()
  it("lists structs beside a count, a free by value, and a callback among options", function()
    assert.same({
      draw = "'points' may be an array of unknown length",
      UnloadV = "it may free its argument",
      id_destroy = "it may free its argument",
      start = "'options' holds a callback that C may keep",
      events = "the owner of the result's array is unknown",
    }, unchecked [[
      typedef struct Options { void (*done)(void); } Options;
      typedef struct Events { V *items ALB(len(n)); int n; } Events;
      void draw(const V *points, int size);
      void UnloadV(V v);
      void id_destroy(Id id);
      void start(const Options *options);
      Events events(Id id);
    ]])
  end)

  it("lists the structs through which a script could mislead C", function()
    assert.same({
      Path = "'list' may be an array of unknown length",
      Packet = "'bytes' may be an array of unknown length",
      Joint = "nothing can tell whether the id in 'body' is stale",
      Sound = "the size of 'samples' may depend on rate, frames",
      Model = "what 'mesh' points to may be freed with this struct",
    }, unchecked [[
      typedef struct Path { V *list; int size; } Path;
      typedef struct Packet { float time; char bytes[]; } Packet;
      typedef struct Joint { Id body; } Joint;
      typedef struct Sound { void *samples; int rate, frames; } Sound;
      typedef struct Model { V *mesh; } Model;
      void id_free(Id id ALB(destroys));
      void sound_free(Sound sound ALB(destroys));
      void model_free(Model model ALB(destroys));
    ]])
  end)

  it("is empty once they are annotated, and for what only looks alike", function()
    assert.same({}, unchecked [[
      typedef struct Options { void (*done)(void); } Options;
      void draw(const V *points ALB(len(size)), int size);
      void v_scale(V *v, int size);
      void start(const Options *options ALB(retained));
      V *spawn(void) ALB(unowned);
      const char **names(void) ALB(terminated);
      int id_is_free(Id id);
    ]])
  end)
end)
