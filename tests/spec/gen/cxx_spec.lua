-- The generator on C++.
local json = require "dkjson"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"
local shell = require "tests.spec.support.shell"

local STRICT = { "-O0", "-pedantic", "-Wall", "-Wextra", "-Werror" }

local function kinds()
  local more = {}
  for _, name in ipairs { "kinds.hpp", "kinds.cpp", "rules.lua" } do
    more[name] = files.read("tests/fixtures/gen/cxx/" .. name)
  end
  return project.new("", more)
end

local function succeeds(result)
  assert(result.status == 0, result.stderr)
  return result
end

local function gen_with_rules(header, rules)
  local game = project.new(header, { ["rules.lua"] = rules })
  return game, game:gen("--lang", "c++", "--rules", "rules.lua")
end

local function check_module(game)
  local function same(expression, text)
    return ("assert(tostring(%s) == %q, %q)"):format(expression, text, expression)
  end
  local function fails(statement, text)
    return ("local ok, why = pcall(function() %s end)\n"
      .. "assert(not ok and why:find(%q, 1, true), why)"):format(statement, text)
  end
  return game:run(table.concat({
    "local phys = m.phys local body = phys.Body()",
    same("m.from_c(1) .. m.LIMIT .. m.TITLE .. phys.unseen() .. phys.LOOSE", "212kinds53"),
    same("m.probe(require'albedo'.type'probe' { n = 4 })", "4"),
    same("body:name() .. body.id .. body.size .. body:scaled(3)", "body126"),
    same("body:set(1) .. body:set(phys.Point()) .. body:set_real(1)", "intpointdouble"),
    same("body:pick(1) .. body:pick(1, 2) .. body:add(1) .. body:add(1, 1)", "13112"),
    same("body:bump(1, 2) .. body:wide(65)", "365"),
    same("phys.Body.count() .. phys.Body.made .. phys.Body.gravity", "119.5"),
    same("phys.Body.Mode.Moving .. phys.RIGHT .. phys.Body.Limits.MOST", "117"),
    same("(2 * (phys.Point(1, 2) + phys.Point(1, 1))):min()", "4.0"),
    same("phys.new_point() == phys.Point(1, 2)", "true"),
    same("phys.Heir(5):scaled(2) .. phys.Heir():scaled(2, 1)", "105"),
    same("((m.geo.vec2 { at = { 1, 2 } } + m.geo.vec2 { at = { 1, 1 } }) * 2).at[2]", "6.0"),
    same("phys['Array<int>'](7):get() .. phys['Array<int>'](7):size()", "71"),
    same("phys['Array<int>'].room .. phys.twice(2)", "44.0"),
    same("phys.SealedInt():get() .. phys.SealedInt():times(2, 3)", "636"),
    same("phys.weigh(phys.Sack())", "3"),
    "body.whole, body.bits = 0, 5 body:place().x = 3 body.odd:push { n = 8 }",
    same("body.real .. body.bits .. body.pos.x .. body.odd:get().n", "0.053.08"),
    fails("m.Old { n = 10 }", "9"),
    fails("phys.Body.Limits { n = 8 }", "7"),
    fails("body:add(8)", "7"),
    fails("body:bump(1, 6)", "5"),
    fails("body:secret()", "secret"),
    fails("body:gone()", "gone"),
    fails("body:declared()", "supplies phys::Body::declared()"),
    fails("body:indirect()", "supplies phys::Body::unwritten()"),
    fails("body.odd:never_written()", "supplies phys::Array<phys::Unequal>::never_written()"),
    fails("body.odd:lacks {}", "it does not compile"),
    "print 'done'",
  }, "\n"))
end

describe("albedo build, for C++,", function()
  local ways = {
    { "g++", "-std=c++11" },
    { "clang++", "-std=c++20", "-fno-rtti", "-fno-exceptions" },
  }
  -- Only the generator is sanitized here, so one compiler is enough.
  for _, way in ipairs { ways[1], not build.sanitized and ways[2] or nil } do
    describe("with " .. table.concat(way, " "), function()
      local game, built

      setup(function()
        game = kinds()
        built = succeeds(game:albedo(shell.join({ "build", "game", "kinds.hpp", "kinds.cpp",
          "--rules", "rules.lua", "--markdown", "--" }, STRICT, { table.unpack(way, 2) }),
          { CXX = way[1] }))
      end)

      it("binds each kind of declaration", function()
        assert.equal("done\n", check_module(game))
      end)

      it("warns only of what nothing defines", function()
        expect.contains("supplies phys::Body::declared(), phys::Body::unwritten()", built.stderr)
        assert.equal(2, select(2, built.stderr:gsub("\n", "")), built.stderr)
      end)

      it("skips what cannot be bound, and says why", function()
        local skipped = game:reasons "skipped"
        for name, reason in pairs {
          ["phys::Array<phys::Unequal>::starts_with(const phys::Unequal &) const"] = "not compile",
          ["phys::Array<phys::Unequal>::lacks(const phys::Unequal &) const"] = "not compile",
          ["the copy constructor of phys::Bag"] = "not compile",
          ["the copy constructor of phys::Sack"] = "not compile",
          ["phys::Body.failure"] = "std::exception is not supported",
          ["phys::Body::set(phys::Point &&)"] = "does not move",
          ["phys::Counted"] = "it is a template",
        } do
          expect.contains(reason, skipped[name] or name .. " is not skipped")
        end
        assert.is_nil(json.encode(skipped):find "secret")
      end)

      it("reports a pointer that a constructor may keep, or that a method returns", function()
        assert.same({
          ["phys::Body::Body(phys::Body *)"] = "the constructor may keep 'parent'",
          ["phys::Body::next()"] = "the result's owner is unknown",
        }, game:reasons "unchecked")
      end)

      it("shows overloads and namespaces in the stubs and the reference", function()
        local stubs, page = game:read "game.d.lua", game:read "game.md"
        assert(load(stubs))()
        expect.contains("---@overload fun(x: number, y: number): game.phys.Point\n", stubs)
        expect.contains("---@field set fun(self: game.phys.Body, arg2: integer): string\n"
          .. "---@field set_real", stubs)
        expect.contains("game.members.phys.Body, game.phys.Named, game.phys.Sized\n", stubs)
        expect.contains("M.phys.Body.count = function() end", stubs)
        expect.contains("- `phys.Point() -> game.phys.Point`\n\n- `phys.Point(x: number", page)
        expect.contains("- `phys.Body:add(a: integer, b?: integer) -> integer`", page)
      end)

      it("runs no code to fill its tables", function()
        local symbols = shell.check { "nm", game.folder .. "/game.so" }.stdout
        expect.contains("game_reflect", symbols)
        assert.is_nil(symbols:find "_GLOBAL__sub_I")
      end)
    end)
  end

  it("binds the rarer kinds", function()
    local game = project.new(files.read "tests/fixtures/gen/cxx/corners.h",
      { ["rules.lua"] = 'macro("WORD", "int(int hi, int lo)")' })
    succeeds(game:albedo(shell.join({ "build", "game", "game.h", "--lang", "c++", "--rules",
      "rules.lua", "--", "-std=c++17" }, STRICT)))
    assert.equal("258 7 2.0 4 3 4294967295 4 9 1 1 6 1 1 5 2 8 6 3 1 3 tx false\n", game:run [[
      local b = m.a.b
      local node = b.Node()
      node:release()
      print(table.concat({ m.WORD(1, 2), m.size, m.RED[2], m.second(4), m.say(""), b.BIG,
        b.run(function(n) return 1, n + 1 end), b.Diamond():f(), b.Diamond().t, b.Hiding():f(),
        b.Buffer().items[2], b.Buffer.Y, b.Buffer():deduced(), b.IntBox(1):begin():get(),
        b.IntBox.hits, b.PointerBox():partial(), b["Box<char>"]():special(), b.Mixed():mixed(),
        b.Mixed():f(), b.same_counter, b.text, tostring(require "albedo".valid(node)) }, " "))]])
    local skipped = game:reasons "skipped"
    assert.equal("it is a variadic member", skipped["a::b::Buffer::print(int, ...)"])
    assert.equal("result: a::b::Node::Hidden is not public", skipped["a::b::Node::hidden()"])
    expect.contains("is not supported", skipped["a::b::Buffer.member"])
  end)

  if build.sanitized then return end -- The rest mostly tries the compiler and the linker.

  it("binds Box2D as it is", function()
    local game = project.new ""
    succeeds(game:albedo { "build", "game", "box2d/box2d.h", "--lang", "c++", "--", "-lbox2d",
      "-O0" })
    local count = game:report().functions
    assert.is_true(count.total > 600 and count.bound > 0.98 * count.total)
    assert.equal("-5.0\n", game:run [[
      local world = m.b2World(m.b2Vec2(0, -10))
      local body = world:CreateBody(m.b2BodyDef { type = m.b2_dynamicBody })
      body:CreateFixture(m.b2CircleShape { m_radius = 1 }, 1)
      for _ = 1, 4 do world:Step(0.125, 8, 3) end
      print(body:GetLinearVelocity().y)]])
  end)

  it("lets a host link with what is never defined", function()
    local game = project.new([[
      struct Ship {
        Ship() {}
        Ship(const Ship &);
        int here(), lost();
        int through() { return lost(); }
      };]], { ["game.cpp"] = '#include "game.h"\nint Ship::here() { return 4; }\n' })
    succeeds(game:albedo { "build", "game", "game.h", "game.cpp", "--allow-undefined",
      "--", "-O0" })
    shell.check({ "c++", "-shared", "-fPIC", "-Wl,-z,defs", "-I" .. build.dir .. "/include",
      "game_reflect.cpp", "game.cpp", "-o", "whole.so" }, { cwd = game.folder })
    assert.equal("4\tfalse\tfalse\tfalse\n", game:run [[
      local ship = m.Ship()
      print(ship:here(), (pcall(ship.lost, ship)), (pcall(ship.through, ship)),
        (pcall(require "albedo".copy, ship)))]])
  end)
end)

describe("a header of C++ with rare hazards", function()
  local game

  setup(function()
    game = project.new [[
      #include <functional>
      #include <map>
      #include <optional>
      #include <vector>
      struct Lost { int n; ~Lost(); };
      struct Store {
        std::vector<Lost> list;
        std::map<int, Lost> map;
        std::optional<Lost> maybe;
        std::function<Lost(Lost)> hook;
      };
      inline Store &store = *new Store;
      struct Pair : std::pair<int, int> {};
      struct Safe { typedef void (*Flag)(); operator Flag() const { return 0; } };

      struct Document;
      struct Node { Document *in; Node after(Node) const { return *this; } };
      struct Range { const char *name; };
      struct Query {
        Node run(Node root) const { return root; }
        Node lent(Node &root) const ALB(borrowed(root)) { return root; }
        Range named(const char *name) const { return {name}; }
        int parse(const char *begin, const char *end) const { return end - begin; }
      };]]
    succeeds(game:albedo { "build", "game", "game.h", "--lang", "c++", "--", "-O0", "-std=c++17" })
  end)

  it("binds though a container's element has no destructor's code", function()
    local said = game:run [[
      print(#m.store.list, #m.store.map, m.store.maybe, m.store.hook)
      print(pcall(require "albedo".resize, m.store.list, 1))
      print(pcall(function() m.store.hook = print end))]]
    expect.contains("0\t0\tnil\tnil\nfalse\t", said)
    assert.equal(2, select(2, said:gsub("\nfalse\t", "")), said)
  end)

  it("says which bases and conversions are left out", function()
    local skipped = game:reasons "skipped"
    assert.equal("std::pair is not supported as a base", skipped["a base of Pair"])
    assert.equal("it converts to a function pointer", skipped["Safe::operator void (*)()() const"])
  end)

  it("reports a result that may point into an argument, and the two ends of a text", function()
    local unchecked = {}
    for name, reason in pairs(game:reasons "unchecked") do
      if name:find "%(" then unchecked[name:match "[^(]*"] = reason end
    end
    assert.same({
      ["Query::run"] = "the result may point into 'root'",
      ["Query::named"] = "the result may point into 'name'",
      ["Query::parse"] = "'end' may have to point into the text before it",
    }, unchecked)
  end)
end)

describe("rules for C++", function()
  local HEADER = [[
    namespace phys {
    typedef float real;
    struct BigShip {
      enum class Mode { Idle, Busy };
      int moveTo(real x), moveTo(real x) const, moveTo(BigShip &other), moveTo(BigShip *other);
      static int shipCount;
      Mode mode;
      union ALB(tag(mode)) { int idle ALB(when(Mode::Idle)); float busy ALB(when(Mode::Busy)); };
    };
    }]]

  it("lift a namespace, rename, and pick overloads", function()
    local game, result = gen_with_rules(HEADER, [[
      strip "phys::"
      snake_case()
      types("phys::BigShip", 'name("Ship")')
      functions("phys::BigShip::moveTo(float) !*(real) const", 'name("slide")')
      params("phys::*", ": phys::BigShip *", "nullable")]])
    succeeds(result)
    local stubs = game:read "game.d.lua"
    for _, line in ipairs {
      "---@field slide fun(self: game.Ship, x: number): integer",
      "---@field move_to fun(self: game.Ship|table, x: number): integer",
      "---@field move_to fun(self: game.Ship, other: game.Ship): integer",
      "---@field move_to fun(self: game.Ship, other?: game.Ship): integer",
      "M.Ship.ship_count = nil",
      "M.Ship.Mode = nil",
    } do
      expect.contains(line .. "\n", stubs)
    end
    shell.check({ "c++", "-fsyntax-only", "-I" .. build.dir .. "/include", "game_reflect.cpp" },
      { cwd = game.folder })
  end)

  for rule, message in pairs {
    ['functions("*::moveTo(int)", "skip")'] = "matches none of the overloads: (float), ",
    ['instantiate "Array<int>"'] = "rules.lua:1: error: 'Array<int>' is no class",
    ['instantiate "Array<int"'] = 'write instantiate("Array<int>")',
    ['instantiate "A<1>; int x"'] = 'write instantiate("Array<int>")',
  } do
    it("refuse " .. rule, function()
      local _, result = gen_with_rules(HEADER, rule)
      assert.equal(1, result.status)
      expect.contains(message, result.stderr)
    end)
  end
end)

describe("a template whose base has the same name", function()
  it("is bound, and its empty specialization has no members", function()
    local game = project.new([[
      template <int N> struct Rank : Rank<N - 1> { int rank() const { return N; } };
      template <> struct Rank<0> {};
      template <class T> struct Box;
      #define EMPTY(T) template <> struct Box<T> {};
      EMPTY(void)
      template <class T> struct Box : Box<void> { T get() const { return 4; } };
      template struct Box<int>;
      namespace geo {
      namespace detail { template <class T> struct Vec { T x = 6; }; }
      template <class T> struct Vec : detail::Vec<T> {};
      }
      struct Both { Rank<2> rank; Box<int> box; Box<void> none; geo::Vec<short> vec; };]])
    succeeds(game:albedo { "build", "game", "game.h", "--lang", "c++", "--", "-O0" })
    assert.equal("2\t4\t6\tfalse\n", game:run [[
      local both = m.Both()
      print(both.rank:rank(), both.box:get(), both.vec.x,
        (pcall(function() return both.none.get end)))]])
    expect.contains("it has the class's own name", game:reasons "skipped"["a base of Rank<2>"])
  end)
end)

describe("a .hpp that is valid C", function()
  local function api()
    return project.new("", {
      ["api.hpp"] = "struct Pair { int a, b; };\nint sum(struct Pair pair);\n",
      ["api.c"] = '#include "api.hpp"\nint sum(struct Pair pair) { return pair.a + pair.b; }\n',
      ["more.hpp"] = "namespace more { int one(); }\n",
    })
  end

  it("gives a descriptor for a C compiler, as the first release did", function()
    local game = api()
    expect.contains("read as C", succeeds(game:albedo { "gen", "game", "api.hpp" }).stderr)
    game:library({ "cc" }, { "game_reflect.c", "api.c" })
    assert(os.rename(game.folder .. "/libgame.so", game.folder .. "/game.so"))
    expect.contains("sum", game:registered "game")
  end)

  it("is built as C beside a C source", function()
    local game = api()
    succeeds(game:albedo { "build", "game", "api.hpp", "api.c", "--", "-O0" })
    assert.equal("5\n", game:run "print(m.sum { a = 2, b = 3 })")
  end)

  for _, more in ipairs { { "--lang", "c++" }, { "--", "-std=c++11" }, { "more.hpp" } } do
    it("is C++ with " .. table.concat(more, " "), function()
      local game = api()
      assert.equal("", succeeds(game:albedo(shell.join({ "gen", "game", "api.hpp" }, more))).stderr)
      assert.is_true(files.exists(game.folder .. "/game_reflect.cpp"))
      assert.is_false(files.exists(game.folder .. "/game_reflect.c"))
    end)
  end
end)

describe("a C++ header that is given as C", function()
  for _, header in ipairs {
    "namespace a { inline constexpr int n = 1; }",
    "template <class T> concept Any = true;",
    "class A {};\nint broken = ;",
    "#ifndef __cplusplus\n#error only C++\n#endif",
    "#ifdef __cplusplus\nclass A {};\n#endif",
  } do
    it("gets the hint: " .. header:gsub("\n", " "), function()
      expect.contains("give --lang c++", project.new(header):gen().stderr)
    end)
  end

  it("is not what a faulty C header is taken for", function()
    local result = project.new("int broken = ;"):gen()
    assert.equal(1, result.status)
    assert.is_nil(result.stderr:find("C++", 1, true))
  end)
end)
