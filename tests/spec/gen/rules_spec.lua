local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"

local function generate(header, rules)
  local game = project.new(header, { ["rules.lua"] = rules })
  return game:gen("--rules", "rules.lua"), game
end

local function descriptor(header, rules)
  local result, game = generate(header, rules)
  assert(result.status == 0, result.stderr)
  return game:read "game_reflect.c"
end

--- The rules must do to the bare header just what its own annotations do.
local function same_as_annotated(header, rules)
  local annotated, bare = descriptor(header, ""), header:gsub(" ALB%b()", "")
  assert.are_not.equal(annotated, descriptor(bare, ""))
  assert.are.equal(annotated, descriptor(bare, rules))
end

describe("rules", function()
  it("annotate functions and parameters by name, position and type", function()
    same_as_annotated([[
      typedef struct car *CarID;
      typedef struct bus Bus;
      typedef float Vec[3];
      typedef void *Handle;
      CarID newCar(void) ALB(owned(freeCar));
      Bus *newBus(void) ALB(owned(freeBus));
      void freeCar(CarID ALB(destroys));
      void freeBus(Bus *bus ALB(destroys));
      const float *getPos(CarID car) ALB(len(3));
      const float *getRot(CarID car) ALB(len(9));
      const float *getRaw(CarID car);
      float getMass(CarID car);
      void bounds(Vec low ALB(out), const Vec scale, float *plain);
      void size(int *w ALB(out), int *h ALB(out), const int *unit);
      void tag(void *raw, Handle handle ALB(nullable), unsigned last ALB(range(1, 2)));
    ]], [[
      functions("new*", "owned(free$1)")
      params("free{Car,Bus}", 1, "destroys")
      functions("get* !getRaw: const float *", "len(3)")
      functions("getRot", "len(9)")
      params("*", ": Vec, !const Vec", "out")
      params("size", ": int *, !const int *", "out")
      params("*", ": Handle", "nullable")
      params("tag", -1, "range(1, 2)")
    ]])
  end)

  it("annotate types, fields, enumerators, globals and callbacks", function()
    same_as_annotated([[
      #include <albedo/container.h>
      extern const alb_container ops;
      typedef enum { M_A ALB(name("A")), M_B ALB(skip) } ALB(flags) Mask;
      typedef struct ship_s {
        int *items ALB(len(n)); int n;
        float hull ALB(was("a"), was("b"), meta(unit, "$"), meta(k, 2));
        struct { int x ALB(readonly); } inner;
        void *list ALB(container(ops), element(unsigned short));
        void (*hit)(struct ship_s *by ALB(scoped));
      } ALB(version(2)) Ship, *ShipRef;
      typedef const int *(*Visit)(Ship *ship ALB(scoped), void *data ALB(userdata)) ALB(len(2));
      void each(Visit visit, void *data ALB(userdata));
      void sort(int (*)(Ship *a ALB(scoped)));
      extern double gravity ALB(readonly);
    ]], [[
      types("Mask", "flags")
      types("ship_s ShipRef", "version(2)")
      types("Visit", "len(2)")
      constants("M_{A}", 'name("$1")')
      constants("M_B", "skip")
      fields("ShipRef", "items", "len(n)")
      fields("Ship", ": float", 'was("a"), meta(k, 1)')
      fields("Ship", "hull", 'was("b"), meta(unit, "$$"), meta(k, 2)')
      fields("Ship.inner", "x", "readonly")
      fields("Ship", "list", [=[container(ops),
                                element(unsigned short)]=])
      params("Visit Ship.hit sort.1", ": Ship *", "scoped")
      params("*", "data: void *", "userdata")
      globals("gravity", "readonly")
    ]])
  end)

  it("rename, and group methods", function()
    local game = project.new([[
      #define PH_MAX_BODIES 4
      #define PH_3D 3
      enum phMode { phModeFast = 7 };
      typedef struct world { int stepCount; } *phWorldID;
      typedef struct phxRigid { float invMass; } *phBodyID;
      static struct phxRigid only = {0.5f};
      static inline phBodyID phBodyCreate(phWorldID w) { w->stepCount++; return &only; }
      static inline float phBodyGetXMLMass(phBodyID b) { return 1 / b->invMass; }
      static inline float phBodyPeekInverse(phBodyID b) { return b->invMass; }
      static inline int phBodySum(phBodyID b, const int *v, int n) { return b ? v[n - 1] : 0; }
      static inline int phase(void) { return 1; }
      static inline int phVec3Add(void) { return 2; }
      #define phAlsoAdd phVec3Add
      static inline int phOld(void) { return 3; }
    ]], {
      ["names.lua"] = 'strip "ph phx PH"\nsnake_case()\nmethods "phBody"',
      ["words.lua"] = [[
        functions("phOld", 'name("KeptAsIs")')
        functions("phBodyPeek*", 'get("Own$1")')
        params("phBodySum", 2, "len(#3)")
      ]],
    })
    local result = game:build { "game.h", "--rules", "names.lua", "--rules", "words.lua" }
    assert(result.status == 0, result.stderr)
    assert.are.equal("2.0\t0.5\t0.5\t9\t1\tfalse\n4\t3\t7\t1\t2\t3\t0.0\t2\n", game:run [[
      local world = m.world()
      local body = m.body_create(world)
      print(body:get_xml_mass(), body.inv_mass, body.own_inverse, body:sum { 8, 9 },
        world.step_count, (pcall(function() return world:create() end)))
      print(m.MAX_BODIES, m.PH_3D, m.ModeFast, m.phase(), m.vec3_add(), m.KeptAsIs(),
        m.Rigid().inv_mass, m.also_add())
    ]])
  end)

  it("refer to a nameless parameter by its position", function()
    assert.are.equal(descriptor("void f(const int * ALB(len(arg2)), int arg2);", ""),
      descriptor("void f(const int *, int);", 'params("f", 1, "len(#2)")'))
  end)

  it("apply in sorted order from pairs, with a BOM and CRLF or without", function()
    local rules = [[
      for old in pairs { d = 1, b = 1, e = 1, a = 1, c = 1 } do
        functions([=[f
          g]=], ('was("%s_x")'):format(old))
      end
    ]]
    local words = ' ALB(was("a_x", "b_x", "c_x", "d_x", "e_x"));'
    local wanted = descriptor("void f(void)" .. words .. "void g(void)" .. words, "")
    for _, text in ipairs { rules, "\239\187\191" .. rules:gsub("\n", "\r\n") } do
      assert.are.equal(wanted, descriptor("void f(void); void g(void);", text))
    end
  end)
end)

describe("a faulty rule", function()
  local header = [[
    typedef struct Body { float mass; int invI, inv_i; } Body;
    typedef struct World World;
    Body *dBodyCreate(World *world);
    float dBodyGetMass(Body *body);
    float dJoinGetMass(Body *body);
    void dStep(float seconds);
    void Step(void);
    #include <stdio.h>
    typedef struct { FILE *file; } myFILE;
  ]]

  for rule, message in pairs {
    ['functions("dBodyCraete", "skip")'] =
      "'dBodyCraete' matches no function (did you mean 'dBodyCreate'?)",
    ['functions("dStep dBdyGet*", "skip")'] = "matches no function (did you mean 'dBodyGet'?)",
    ['functions("dBody{Create,GetMas}", "skip")'] =
      "'GetMas' in 'dBody{Create,GetMas}' matches no function (did you mean 'dBodyGetMass'?)",
    ['functions("d* !dStop", "skip")'] = "'!dStop' matches no function (did you mean 'dStep'?)",
    ['functions("dStep !d*", "skip")'] = "no function that the rest of the rule applies to",
    ['functions("d*: Bodi *", "skip")'] = "has the type 'Bodi *' (did you mean 'Body'?)",
    ['params("dStep", "secnds", "finite")'] = "no parameter (did you mean 'seconds'?)",
    ['params("dStep", 2, "finite")'] = "nothing that the rule names has a parameter 2",
    ['fields("Body", "mas", "finite")'] = "'mas' matches no field (did you mean 'mass'?)",
    ['globals("*", "hidden")'] = "'*' matches no global",
    ['functions("d*", "hiden")'] = "dBodyCreate: unknown annotation 'hiden' (did you mean 'hidden'",
    ['params("dStep", 1, "out")'] = "parameter seconds of dStep: 'out' needs a pointer",
    ['functions("dStep", "readonly")'] = "dStep: 'readonly' does not apply to this function",
    ['fields("Body", "mass", "range(0, NOPE)")'] = "NOPE",
    ['functions("dStep", "owned($1)")'] = "$1: there is no such * or {} in the name",
    ['functions("dStep", "len(#12)")'] = "#12: there is no such parameter",
    ['functions("d{Step", "skip")'] = "'d{Step' is malformed",
    ['functions("^dStep$", "skip")'] = "'^dStep$' is malformed",
    ['functions(": int[3]", "skip")'] = "'int[3]' is not a type",
    ['functions("dStep")'] = 'write functions("names", "words")',
    ['params("dStep", 0, "out")'] = "write params(",
    ['strip "d"'] = "the function 'dStep' and the function 'Step' would both be 'Step'",
    ['strip "my"'] = "would both be 'FILE'",
    ['strip "dBodi"'] = "'dBodi' matches no prefix of a name (did you mean 'dBody'?)",
    ["snake_case()"] = "the field 'invI' and the field 'inv_i' would both be 'inv_i'",
    ['methods "dBody"'] = 'write "dBody: Body *" to choose',
    ['methods "dBody dJoin: Body *"'] = "dJoinGetMass: dBodyGetMass is already the method",
    ['param("dStep", 1, "out")'] = "a rules file has no 'param' (did you mean 'params'?)",
    ['io.open "x"'] = "a rules file has no 'io'",
    ["local = 1"] = "<name> expected",
    ["error {}"] = "an error with no message",
    ["while true do end"] = "still runs after",
  } do
    it("is an error at its line: " .. rule, function()
      local result = generate(header, "-- first\r\n" .. rule)
      assert.are.equal(1, result.status)
      assert.matches("^rules.lua:2: error: [^\n]*\n$", result.stderr)
      expect.contains(message, result.stderr)
    end)
  end

  it("is placed where a helper function is called", function()
    local result = generate(header, 'local function no(x) functions(x, "skip") end\n\nno "zzz"')
    expect.contains("rules.lua:3: error: 'zzz' matches no function", result.stderr)
  end)

  it("is named if its file is missing, UTF-16 or greedy", function()
    local result, game = generate(header, "\255\254-\0-\0")
    expect.contains("rules.lua: this is UTF-16", result.stderr)
    expect.contains("none.lua: cannot read the rules", game:gen("--rules", "none.lua").stderr)
    files.write(game.folder .. "/big.lua", 'local s = ("x"):rep(1 << 30)')
    expect.contains("big.lua: the rules need more", game:gen("--rules", "big.lua").stderr)
  end)
end)
