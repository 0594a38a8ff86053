-- The thunks of C++, which functions share and which the compiler optimises less.
local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"
local shell = require "tests.spec.support.shell"

local function build(game, flags, env)
  local built = game:albedo(
    shell.join({ "build", "game", "game.h", "--lang", "c++", "--", "-std=c++17" }, flags), env)
  assert(built.status == 0, built.stderr)
  return built
end

describe("functions that share a thunk", function()
  local game

  setup(function()
    game = project.new [[
      struct Id { int n; } ALB(handle(is_alive));
      inline bool alive = true;
      inline bool is_alive(Id) noexcept { return alive; }
      inline Id make_id() noexcept { return {1}; }
      inline bool is_odd(Id id) noexcept { return id.n & 1; }

      struct Quiet { int n; };
      ALB(init) inline void start(Quiet *quiet) noexcept { quiet->n = 7; }
      struct Loud { int n; };
      ALB(init) inline void start(Loud *) { throw "no"; }

      inline int twice(int n) { return 2 * n; }
      struct Brain { int (*think)(int); };

      struct Huge { char bytes[64 << 20]; };
      __attribute__((weak)) int by_value(Huge huge) { return huge.bytes[0]; }
      __attribute__((weak)) int by_default(const Huge &huge = Huge()) { return huge.bytes[0]; }

      #define FORCED __attribute__((always_inline)) inline
      ALB(skip) int not_constant() __attribute__((error("it was not optimised")));
      ALB(skip) FORCED int immediate(int n) { return __builtin_constant_p(n) ? n : not_constant(); }
      struct Base {
        virtual ~Base() {}
        FORCED virtual int forced() { return immediate(3); }
        virtual int plain() { return 4; }
        int both() { return 10 * forced() + plain(); }
      };]]
    build(game, { "-O2" })
  end)

  it("are told from a handle's validity test", function()
    assert.equal("true\tfalse\tfalse\n", game:run [[
      local id = m.make_id()
      local was_odd = m.is_odd(id)
      m.alive = false
      print(was_odd, m.is_alive(id), (pcall(m.is_odd, id)))]])
  end)

  it("run as hooks, and no exception leaves one", function()
    assert.equal("7\t0\n", game:run "print(m.Quiet().n, m.Loud().n)")
  end)

  it("are not put in a function pointer by a save", function()
    expect.contains("twice is a function of C++, whose address is not known", game:run [[
      local albedo = require "albedo"
      local text = albedo.encode(m.Brain(), "json"):gsub("null", '"twice"')
      print(pcall(albedo.decode, m.Brain, text))]])
  end)

  it("do not pay for another's large argument", function()
    assert.equal("4\n", game:run "print(m.twice(2))")
  end)

  it("may be overridden, even if the base's must be optimised", function()
    assert.equal("34\t35\n", game:run [[
      local function both(methods) return require "albedo".subclass(m.Base, methods)():both() end
      print(both {}, both { plain = function() return 5 end })]])
  end)
end)

describe("a large module", function()
  local function logged_build(count, flags)
    local lines = {}
    for i = 1, count do lines[i] = ("inline int f%d() { return %d; }"):format(i, i) end
    local game = project.new(table.concat(lines, "\n"), { cxx = 'echo "$@" >>log; exec g++ "$@"' })
    local built = build(game, flags, { CXX = "sh cxx" })
    assert.equal("true\n", game:run(([[
      local is_right = true
      for i = 1, %d do is_right = is_right and m["f" .. i]() == i end
      print(is_right)]]):format(count)))
    return game:read "log":find "inline%-unit%-growth" ~= nil, built.stderr
  end

  it("has less inlined, and the command says how to have more", function()
    local is_limited, said = logged_build(1001, {})
    assert.is_true(is_limited)
    expect.contains("for more, give -O2 after --", said)
  end)

  it("has no such limit with the user's own level, and nor has a smaller one", function()
    assert.same({ false, "" }, { logged_build(1001, { "-O1" }) })
    assert.same({ false, "" }, { logged_build(1000, {}) })
  end)
end)
