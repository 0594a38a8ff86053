-- The copies, moves and assignments that C++ supplies to a class.
local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"

local HEADER = [[
  #include <vector>
  struct Deletes { int *p = new int; ~Deletes() { delete p; } };
  struct Hides { int *p = nullptr; ~Hides(); };
  struct Heir : Hides {};
  class Holder { Deletes parts[2]; };
  struct Pointer { int *p = nullptr; };
  struct Frees : Pointer { ~Frees() { delete p; } };
  struct HalfDone {
    int *p = new int;
    HalfDone() {}
    HalfDone(const HalfDone &) {}
    ~HalfDone() { delete p; }
  };

  struct Many { std::vector<int *> all; ~Many() { for (int *p : all) delete p; } };
  class Inside { std::vector<Deletes> all; };
  struct Refers { int &n = *new int; ~Refers() { delete &n; } };
  struct Made { int *p = new int; ~Made() { delete p; } static Made make() { return Made(); } };
  struct SetsInt { int *p = new int; void operator=(int n) { *p = n; } ~SetsInt() { delete p; } };

  inline int ended;
  struct Named { const char *name = "x"; ~Named(); };
  template <class T> struct Idle { T *p; ~Idle() {} };
  typedef Idle<int> IdleInt;
  struct ALB(copyable) Marked { int *p = nullptr; ~Marked(); };
  struct OfMarked : Marked {};
  struct Counts { int *p = nullptr; virtual ~Counts() { ended++; } };
  struct Defaults { int *p = nullptr; virtual ~Defaults() = default; };
  struct NoPointer { std::vector<int> list; void (*call)(); ~NoPointer() { list.clear(); } };
  struct Given { int *p = nullptr; ~Given() { delete p; } };
  struct Around { Given given; Around() {} };
  inline void take(Around) {}
  struct Listed { int *p = nullptr; ~Listed() { delete p; } };
  inline std::vector<Listed> listed;

  struct Copies { int n = 0; Copies() {} Copies(const Copies &) : n(1) {} };
  struct Moves { int n = 0; Moves() {} Moves(const Moves &) : n(1) {} Moves(Moves &&) : n(2) {} };
  struct OfCopies : Copies { Copies more[2]; };
  struct OfMoves : Copies { Moves more[2]; };]]

describe("a copy that C++ supplies", function()
  local game

  setup(function()
    game = project.new(HEADER, {
      ["game.cpp"] = '#include "game.h"\nHides::~Hides() {} Named::~Named() {}'
        .. " Marked::~Marked() {}",
    })
    local built = game:albedo { "build", "game", "game.h", "game.cpp", "--lang", "c++", "--",
      "-O0", "-std=c++17" }
    assert(built.status == 0, built.stderr)
  end)

  local function copyable(names)
    return game:run(([[
      for name in (%q):gmatch "%%w+" do
        local object = m[name]()
        local is_copied = pcall(require "albedo".copy, object) or pcall(m[name], object)
        if is_copied then io.write(name, " ") end
      end]]):format(names))
  end

  it("is left out if a destructor may free what it would share", function()
    assert.equal("", copyable "Deletes Hides Heir Holder Frees Many Inside Refers Made")
    expect.contains("is not marked copyable",
      game:run 'print(pcall(require "albedo".copy, m.Heir()))')
    local skipped = game:reasons "skipped"
    for _, what in ipairs { "copy constructor", "move constructor", "assignment" } do
      expect.contains("a destructor may free a pointer", skipped[("the %s of Heir"):format(what)])
    end
  end)

  it("is judged apart from the assignment", function()
    assert.equal("HalfDone ", copyable "HalfDone")
    local skipped = game:reasons "skipped"
    expect.contains("a destructor may free", skipped["the assignment of HalfDone"])
    expect.contains("a destructor may free", skipped["the assignment of SetsInt"])
  end)

  it("is kept if nothing is freed, if the headers copy the class, or with copyable", function()
    local names = "Pointer Counts Defaults NoPointer Named IdleInt Given Around Listed Marked "
      .. "OfMarked "
    assert.equal(names, copyable(names))
  end)

  it("serves as the move, unless a part can be moved", function()
    local moved = {}
    for name in game:read "game_reflect.cpp":gmatch "move<(%a+)>" do table.insert(moved, name) end
    table.sort(moved)
    assert.same({ "Moves", "OfMoves" }, moved)
  end)
end)
