local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"

describe("annotations", function()
  it("reach the registry from types, fields and globals", function()
    project.new [[
      #include <stdint.h>
      #include <albedo/container.h>
      #define MAX_HP 100
      typedef enum ALB(flags, open) Mask { M_A ALB(name("a"), was("x")) = 1, M_B ALB(skip) } Mask;
      typedef enum Kind { K_NONE, K_BOX, K_BALL, K_EGG } Kind;
      typedef struct Entity { int id ALB(readonly, hidden); } ALB(version(1 + 1)) Entity;
      typedef struct item_s { float w; } item_t ALB(finite, name("Item"));
      static size_t none(void *field, size_t size) { return field && size ? 0 : 1; }
      static void *at(void *field, size_t size, size_t i) { return (char *)field + size * i; }
      static const void *key_at(void *field, size_t size, size_t i) { return at(field, size, i); }
      static void *lookup(void *field, size_t size, const void *k) { return size && k ? field : 0; }
      static const alb_container ops = {.count = none, .get = at, .key = key_at, .find = lookup};
      typedef struct Ship {
        Entity entity ALB(base);
        float hull ALB(range(-MAX_HP, MAX_HP / 2), was("health", "hp"), step(0.5));
        uint64_t big ALB(range(0, UINT64_MAX)) ALB(transient, net_transient);
        item_t *items ALB(len(n), owned);
        int n ALB(name("item_count"));
        float tint[3] ALB(color, normalized, label("A \"b\", (c" "\x21"), group("Look"));
        Kind kind ALB(meta(unit, "m"), meta("max-speed", 3));
        union {
          struct { float w, h; } ALB(when(K_BOX));
          float r ALB(when(K_BALL, K_EGG));
        } ALB(tag(kind));
        union { int i ALB(when(1)); } ALB(tag(kind)) extra;
        void *map ALB(container(ops), key(const char *), element(struct item_s *));
        int *list ALB(container(ops));
        void *user ALB(userdata);
        unsigned level : 4 ALB(range(1, 9));
      } Ship;
      extern double gravity ALB(readonly, range(0, 30), finite);
    ]]:expect [[
      Mask: size 4 align 4 flags open
      Mask.a = 1 was("x")
      Entity: size 4 align 4 version(2)
      Entity.id: int @0 hidden readonly
      Item: size 4 align 4 finite
      Ship.entity: Entity @0 base
      Ship.hull: float @4 was("health") was("hp") range(-100, 50) step(0.5)
      Ship.big: uint64_t @8 range(0, 18446744073709551615) transient net_transient
      Ship.items: Item * @16 len("item_count") owned
      Ship.tint: float[3] @28 label("A "b", (c!") group("Look") color normalized
      Ship.kind: Kind @40 meta:unit("m") meta:max-speed(3)
      Ship.h: float @48 tag("kind") when(1)
      Ship.r: float @44 tag("kind") when(2) when(3)
      Ship.extra: Ship.extra @52 tag("kind")
      Ship.extra.i: int @0 when(1)
      Ship.map: void * @56 container element("Item *") key("const char *")
      Ship.list: int * @64 container
      Ship.user: void * @72 userdata
      Ship.level: unsigned int @80.0:4 range(1, 9)
      gravity: double finite readonly range(0, 30)
    ]]
  end)

  it("reach the registry from functions and callbacks", function()
    project.new [[
      typedef struct V { float x; } V;
      typedef V *(*Make)(V *seed ALB(nullable, scoped), void *user ALB(userdata)) ALB(owned);
      typedef struct Hooks { Make make; } Hooks;
      enum { THREE = 3 };
      V *v_new(void) ALB(owned);
      V *v_clone(const V *v) ALB(owned(v_free));
      char *v_text(const V *v) ALB(owned(free));
      void v_free(V *v ALB(destroys)) ALB(name("v_drop"));
      void v_open(V **made ALB(out, owned));
      float *v_axes(V *v ALB(name("self"))) ALB(borrowed(v), len(THREE));
      V v_peek(V *v) ALB(borrowed(v));
      void v_sum(const float *xs ALB(len(n), finite), int n, float *total ALB(inout));
      void v_all(V **list ALB(out, len(n)), int *n ALB(out));
      void v_watch(V *v, Make make ALB(retained(v)), void *user ALB(userdata), V *o ALB(retained));
      void v_init(V *v) ALB(init);
      void v_end(V *v) ALB(finalize);
      V v_scale(float by ALB(range(0, 2)), V v) ALB(operator("*"));
      float v_size(const V *v) ALB(get("size"));
      void v_resize(V *v, float size) ALB(set("size"));
    ]]:expect [[
      Hooks.make: (seed: V * nullable scoped, user: void * userdata) V * owned @0
      v_new() V * owned
      v_clone(v: const V *) V * owned("v_drop")
      v_text(v: const V *) char * owned(wrapper)
      v_drop(v: V * destroys) void
      v_open(made: V ** owned out) void
      v_axes(self: V *) float * len(3) borrowed("self")
      v_peek(v: V *) V borrowed("v")
      v_sum(xs: const float * finite len("n"), n: int, total: float * inout) void
      v_all(list: V ** len("n") out, n: int * out) void
      v_init(v: V *) void init
      v_end(v: V *) void finalize
      v_scale(by: float range(0, 2), v: V) V operator("*")
      v_size(v: const V *) float get("size")
      v_resize(v: V *, size: float) void set("size")
    ]]
  end)

  it("leave out what is marked skip, and what depends on it", function()
    local game = project.new [[
      typedef struct Secret { int key; } ALB(skip) Secret;
      typedef struct Box { Secret *secret; int own ALB(skip); int shown; } Box;
      void box_free(Box *box) ALB(skip);
      Box *box_new(void) ALB(owned(box_free));
      void reveal(Secret *secret);
    ]]
    files.write(game.folder .. "/game.c", '#include "game.h"\nvoid box_free(Box *b) { (void)b; }\n')
    local dump = game:dump { "game.h", "game.c" }
    assert.equal("\nBox: size 16 align 8\nBox.shown: int @12\nbox_new() Box * owned(wrapper)\n",
      dump)
    assert.equal("parameter 1: Secret is marked skip", game:reasons "skipped".reveal)
  end)
end)

describe("a misused annotation", function()
  local prelude = "typedef struct V { float x; } V; typedef struct Opaque Opaque; "
    .. "extern const struct alb_container { int unused; } ops;"

  -- The generator stops after each stage that finds errors, so each stage has its own header.
  local function refuses(cases)
    local lines = {}
    for i, case in ipairs(cases) do lines[i] = case[1]:gsub("@", "_" .. i) end
    local game = project.new(prelude .. table.concat(lines, "\n"))
    local result = game:gen()
    assert.equal(1, result.status)
    for i, case in ipairs(cases) do
      local message = case[2]:gsub("@", "_" .. i)
      expect.contains(("game.h:%d: error: %s"):format(i, message), result.stderr)
    end
    assert.equal(#cases, select(2, result.stderr:gsub("error:", "")), result.stderr)
    assert.same({ "game.h" }, files.list(game.folder))
  end

  it("is an error if it is malformed", function()
    refuses {
      { "extern int a@ ALB(redonly);", "unknown annotation 'redonly' (did you mean 'readonly'?)" },
      { "extern int a@ ALB(42);", "unknown annotation '42'" },
      { "extern int a@ ALB(range(1));", "'range(1)' is malformed: write range(low, high)" },
      { "extern int a@ ALB(readonly finite);", "'readonly finite' is malformed" },
      { "extern int a@ ALB(readonly(1));", "'readonly(1)' is malformed" },
      { "extern int a@ ALB(name(b));", "'name(b)' is malformed" },
      { 'extern int a@ ALB(was("a\\0b"));', [['was("a\0b")' is malformed]] },
      { "extern int a@ ALB(range(0, 1; int b));", "'range(0, 1; int b)' is malformed" },
      { "struct S@ { int a ALB(when()); };", "'when()' is malformed" },
      { "struct S@ { void *a ALB(element(Nope)); };", "element(Nope): expected the name of" },
    }
  end)

  it("is an error on a type, a field or a global", function()
    refuses {
      { "struct S@ { int a ALB(out); };", "'out' does not apply to this field: it goes on a" },
      { "struct S@ { int a; } ALB(flags);", "'flags' does not apply to this type" },
      { "extern int *a@ ALB(len(3));", "'len' does not apply to this global" },
      { "struct S@ { int a ALB(readonly, readonly); };", "'readonly' is given twice" },
      { 'struct S@ { int a ALB(name("b")), b; };', "the name 'b' is taken by the field" },
      { 'struct S@ { int a; } ALB(name("V"));', "the name 'V' is taken by the type" },
      { 'struct S@ { int a; } ALB(name("int"));', "'int' is a built-in type" },
      { 'extern int a@ ALB(name("a b"));', 'name("a b"): a name must be an identifier' },
      { 'struct S@ { int a ALB(label("")); };', "'label' needs text that is not empty" },
      { "struct S@ { _Bool a ALB(range(0, 1)); };", "'range' needs a number" },
      { "struct S@ { int a ALB(range(0, NOPE)); };", "range: 'NOPE' is not a constant number" },
      { "extern int n@, a@ ALB(range(0, n@));", "range: 'n@' is not a constant number" },
      { "struct S@ { int *a ALB(len(cuont)), count; };", "len(cuont): no field, parameter or "
        .. "constant has this name (did you mean 'count'?)" },
      { "struct S@ { int *a ALB(len(n)); float n; };", "'len' needs to name an integer" },
      { "struct S@ { int *a ALB(len(n)), n ALB(skip); };", "len(n): no field" },
      { "struct S@ { int a ALB(len(n)), n; };", "'len' needs an array, or a pointer" },
      { "struct S@ { Opaque *a ALB(len(2)); };", "'len' needs an array, or a pointer" },
      { "struct S@ { int a ALB(owned); };", "'owned' needs a pointer" },
      { "struct S@ { int a; V v ALB(base); };", "'base' needs a struct that is a struct's first" },
      { "struct S@ { int a ALB(skip); V v ALB(base); };", "'base' needs" },
      { "struct S@ { V *v ALB(base); };", "'base' needs" },
      { "struct S@ { int k, a ALB(tag(k)); };", "'tag' needs a union" },
      { "struct S@ { union { int a; } u ALB(tag(k)); };", "tag(k): no other field has this name" },
      { "struct S@ { float k; union { int a; } u ALB(tag(k)); };", "'tag' needs to name an enum" },
      { "struct S@ { int k; union { int a; } ALB(tag(k)); };", "a is in a tagged union" },
      { "struct S@ { union { int a ALB(when(1)); }; };", "'when' needs a member of a union that" },
      { "struct S@ { int *a ALB(userdata); };", "'userdata' needs a void *" },
      { "struct S@ { int *a ALB(container(nope)); };", "container(nope): the headers declare no" },
      { "struct S@ { void *a ALB(container(ops)); };", "'container' needs element(T)" },
      { "struct S@ { int *a ALB(element(int)); };", "'element' needs container" },
      { "struct S@ { int *a ALB(container(ops), key(V)); };", "'key' needs a number, an enum or" },
    }
  end)

  it("is an error on a function or a parameter", function()
    refuses {
      { "void f@(int a ALB(out));", "'out' needs a pointer" },
      { "void f@(const int *a ALB(inout));", "'inout' needs a pointer to something that is not" },
      { "void f@(void *a ALB(out));", "'out' needs a pointer to something with a size" },
      { "void f@(int (*a)[] ALB(out));", "'out' needs a pointer to something with a size" },
      { "void f@(int *a ALB(out, inout));", "'out' needs no 'inout'" },
      { "void f@(int a ALB(skip));", "'skip' does not apply to this parameter" },
      { "void f@(V *a ALB(scoped));", "'scoped' does not apply to this parameter" },
      { "void f@(V a ALB(nullable));", "'nullable' needs a pointer" },
      { "void f@(int a ALB(destroys));", "'destroys' needs a pointer" },
      { "void f@(void (*g)(int a ALB(userdata)));", "'userdata' needs a void *" },
      { "void f@(int *a ALB(len(a)));", "len(a): no other parameter has this name" },
      { "void f@(int *a ALB(len(n)), int *n);", "'len' needs to name an integer" },
      { "void f@(int *a ALB(out, len(n)), int *n ALB(out));", "'len' needs a count that is known" },
      { "void f@(V *a ALB(retained(n)), int n);", "'retained' needs to name a pointer" },
      { "void f@(V **a ALB(owned(free)));", "'owned' needs a pointer result, or one given back" },
      { "int f@(void) ALB(owned(free));", "'owned' needs a pointer result" },
      { "V *f@(void) ALB(owned);", "no function destroys just a V" },
      { "struct S@ *f@(void) ALB(owned); void a@(struct S@ *s ALB(destroys)), "
        .. "b@(struct S@ *s ALB(destroys));", "more than one function destroys just a S@" },
      { "V *f@(void) ALB(owned(nope));", "owned(nope): the headers declare no such function" },
      { "V *f@(void) ALB(owned(g@)); void g@(Opaque *o);", "'owned' needs a function whose only" },
      { "void f@(V *a ALB(requires(no)));", "requires(no): the module has no such function" },
      { "int t@(int *); void f@(V *a ALB(requires(t@)));", "'requires' needs a function of just" },
      { "void f@(int a ALB(clears));", "'clears' needs a pointer to data" },
      { 'void f@(int a) ALB(method("m"));', "'method' needs a function whose first parameter" },
      { 'void f@(V *v) ALB(method("x"));', "V already has a field 'x'" },
      { 'void f@(V *v) ALB(method("go")); void v_go(V *v);', "v_go is already V's method 'go'" },
      { "V *f@(V *a) ALB(borrowed(b));", "borrowed(b): no other parameter has this name" },
      { "V *f@(V *a) ALB(borrowed(a), owned(free));", "'borrowed' needs no 'owned' beside it" },
      { "int f@(V *a) ALB(borrowed(a));", "'borrowed' needs a pointer or a struct as the result" },
      { "int f@(void) ALB(len(2));", "'len' needs an array, or a pointer" },
      { "void f@(V v) ALB(init);", "'init' needs a function of one pointer to a struct" },
      { "void f@(V *v, int n) ALB(finalize);", "'finalize' needs a function of one pointer" },
      { "void f@(V *v) ALB(init); void g@(V *v) ALB(init);", "f@ is already the init of V" },
      { 'void f@(V *v) ALB(get("p"));', "'get' needs a function of one struct, with a result" },
      { 'int f@(V *v) ALB(get("x"));', "V already has a field 'x'" },
      { 'void f@(V *v) ALB(set("p"));', "'set' needs a function of a struct and a value" },
      { 'void f@(V v, int p) ALB(set("p"));', "'set' needs a pointer that is not const" },
      { 'V f@(V a, V b) ALB(operator("+="));', "'operator' needs one of + - *" },
      { 'V f@(V a) ALB(operator("+"));', "'operator' needs two operands for +" },
      { 'int f@(V a, V b) ALB(operator("#"));', "'operator' needs one operand for #" },
      { 'int f@(int a, int b) ALB(operator("+"));', "'operator' needs a struct as one of its" },
      { 'void f@(V a, V b) ALB(operator("+"));', "'operator' needs a function with a result" },
    }
  end)

  it("is an error if it names the wrong type", function()
    refuses {
      { "void f@(int *a ALB(as(V)));", "'as' needs a pointer to a struct, or a void *" },
      { "void f@(V *a ALB(as(Nothing)));", "as(Nothing): the headers declare no struct" },
      { "typedef struct O@ O@ ALB(base(O@));", "'base' needs an opaque type that does not derive" },
    }
  end)

  it("keeps a 64-bit bound exactly, beside reals of any size", function()
    local game = project.new [[
      #include <math.h>
      #include <stdint.h>
      typedef struct S {
        int64_t a ALB(range(INT64_MIN + 1, 9007199254740993));
        uint64_t b ALB(range(1, UINT64_MAX - 1));
        double c ALB(range(-INFINITY, 1e300));
      } S;]]
    game:dump { "game.h", "--markdown" }
    expect.contains("from -9223372036854775807 to 9007199254740993", game:read "game.md")
    expect.contains("from 1 to 18446744073709551614", game:read "game.md")
    local said = game:run [[
      print(m.S { a = 9007199254740993 }.a, pcall(m.S, { a = 9007199254740994 }))
      print(pcall(m.S, { b = -1 }))]]
    expect.contains("9007199254740993\tfalse", said)
    expect.contains("(1 to 18446744073709551614)", said)
  end)

  it("is an error if its value makes no sense", function()
    refuses {
      { "extern int a@ ALB(range(2 * 2, 3));", "'range' needs its lower bound first" },
      { "extern long long a@ ALB(range(9007199254740993, 9007199254740992));",
        "'range' needs its lower bound first" },
      { "struct S@ { float a ALB(step(0)); };", "'step' needs a number above 0" },
      { "struct S@ { int *a ALB(len(-1)); };", "'len' needs a whole number from 0" },
      { "struct S@ { int a; } ALB(version(1.5));", "'version' needs a whole number" },
      { "union S@ { int a ALB(when(0.5)); };", "'when' needs a whole number" },
    }
  end)
end)
