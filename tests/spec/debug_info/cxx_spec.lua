-- `--debug-info` on a C++ library: data members, bases and what is extern "C".
local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"

local SOURCE = [[
  #include <string>
  namespace phys {
  enum class Mode : unsigned char { Static, Dynamic };
  enum class Side : short { Static = -1 };
  struct Vec { float x, y; Vec(float x, float y) : x(x), y(y) {} };
  struct Plain { int restrict; };
  struct Named { std::string name; int id = 7; };
  class Shape { int secret = 1; public: virtual ~Shape(); char layer = 2; };
  template <class T> struct Pair { T first, second; };
  struct Body : Shape, Named {
    char flag = 3;
    Vec pos{1, 2};
    Mode mode = Mode::Dynamic;
    Side side = Side::Static;
    Pair<short> cell{4, 5};
    int Named::*member = nullptr;
    static int count;
    void step(float);
  };
  struct Shared : virtual Plain { int own = 6; };
  int Body::count;
  Shape::~Shape() {}
  void Body::step(float) {}
  }
  extern "C" {
  phys::Body *the_body() { static phys::Body body; return &body; }
  phys::Shared *the_shared() { static phys::Shared shared; return &shared; }
  int named_id(const phys::Named &named) { return named.id; }
  phys::Vec vec_twice(phys::Vec v) { return {2 * v.x, 2 * v.y}; }
  int plain_get(phys::Plain plain) { return plain.restrict; }
  int named_take(phys::Named named) { return named.id; }
  }
]]

for _, compiler in ipairs { "g++", "clang++" } do
  describe(("a library from %s"):format(compiler), function()
    local game = project.new("", { ["a.cpp"] = SOURCE, ["rules.lua"] = [[
      fields("phys::Named", "id", "range(0, 9)")
    ]] })

    setup(function()
      game:library({ compiler, "-g" }, { "a.cpp" })
      local result = game:recover("--rules", "rules.lua")
      assert.equal(0, result.status, result.stderr)
    end)

    it("has its data members, with those of each base", function()
      assert.equal("2\t3\t8\t8\t2.0\ttrue\t-1\t5\t6\n", game:run [[
        local body = m.the_body()
        body.id = body.id + 1
        print(body.layer, body.flag, body.id, m.named_id(body), body.pos.y,
          body.mode == m.phys.Mode.Dynamic, body.side, body.cell.second, m.the_shared().own)
      ]])
      expect.raises("0 to 9", game.run, game, "m.the_body().id = 10")
    end)

    it("copies a class only if its bytes can", function()
      assert.equal("4.0\t3\n",
        game:run "print(m.vec_twice(m.the_body().pos).y, m.plain_get { restrict = 3 })")
      expect.raises("phys::Body", game.run, game, "m.phys.Body()")
      expect.raises("phys::Named", game.run, game, "m.phys.Named { id = 1 }")
    end)

    it("reports the rest", function()
      local reasons = game:reasons "skipped"
      expect.contains('only what is extern "C"', reasons["phys::Body::step"])
      expect.contains('only what is extern "C"', reasons["phys::Body::count"])
      expect.contains("is a class of the C++ library", reasons["phys::Named.name"])
      expect.contains("how Named is passed by value", reasons.named_take)
      assert.equal("a pointer to a member is not supported", reasons["phys::Body.member"])
      assert.equal("it is a virtual base", reasons["phys::Shared.Plain"])
      assert.is_nil(game:registered "game":find "secret")
    end)
  end)
end
