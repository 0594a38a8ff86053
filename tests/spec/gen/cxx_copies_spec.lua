-- The copies, moves and assignments that C++ supplies to a class.
local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"

local HEADER = [[
  #include <vector>
  struct Deletes { int *p = new int; ~Deletes() { delete p; } };
  struct Hides { int *p = nullptr; ~Hides(); };
  struct Heir : Hides {};
  class Holder { Deletes parts[2]; };
  struct Pointer { int *p = new int; };
  struct Frees : Pointer { ~Frees() { delete p; } };
  struct HalfDone {
    int *p = new int;
    HalfDone() {}
    HalfDone(const HalfDone &) {}
    ~HalfDone() { delete p; }
  };

  inline int ended;
  struct Counts { int *p = nullptr; virtual ~Counts() { ended++; } };
  struct Defaults { int *p = nullptr; virtual ~Defaults() = default; };
  struct NoPointer { std::vector<int> list; void (*call)(); ~NoPointer() { list.clear(); } };
  struct Given { int *p = nullptr; ~Given() { delete p; } };
  struct Around { Given given; Around() {} };
  inline Around give() { return Around(); }
  struct Listed { int *p = nullptr; ~Listed() { delete p; } };
  inline std::vector<Listed> listed;

  struct Copies { int n = 0; Copies() {} Copies(const Copies &) : n(1) {} };
  struct Moves { int n = 0; Moves() {} Moves(const Moves &) : n(1) {} Moves(Moves &&) : n(2) {} };
  struct OfCopies : Copies { Copies more[2]; };
  struct OfMoves : Copies { Moves more[2]; };]]

describe("a copy that C++ supplies", function()
  local game

  setup(function()
    game = project.new(HEADER, { ["game.cpp"] = '#include "game.h"\nHides::~Hides() {}' })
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
    assert.equal("", copyable "Deletes Hides Heir Holder Frees")
    local skipped = game:reasons "skipped"
    for _, what in ipairs { "copy constructor", "move constructor", "assignment" } do
      expect.contains("a destructor may free a pointer", skipped[("the %s of Heir"):format(what)])
    end
  end)

  it("is judged apart from the assignment", function()
    assert.equal("HalfDone ", copyable "HalfDone")
    expect.contains("a destructor may free", game:reasons "skipped"["the assignment of HalfDone"])
  end)

  it("is kept if nothing is freed, or if the headers copy the class", function()
    local names = "Pointer Counts Defaults NoPointer Given Around Listed "
    assert.equal(names, copyable(names))
  end)

  it("serves as the move, unless a part can be moved", function()
    local moved = {}
    for name in game:read "game_reflect.cpp":gmatch "move<(%a+)>" do table.insert(moved, name) end
    table.sort(moved)
    assert.same({ "Moves", "OfMoves" }, moved)
  end)
end)
