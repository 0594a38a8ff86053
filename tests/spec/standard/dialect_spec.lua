local albedo = require "albedo"
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

describe("standard types", function()
  it("work in C++11 with no RTTI and no exceptions", function()
    local folder = files.temp_dir { ["lean.hpp"] = [[
      #include <deque>
      #include <functional>
      #include <map>
      #include <memory>
      #include <string>
      struct Leaf { int size = 1; };
      struct Tree {
        std::map<std::string, std::deque<std::pair<int, std::string>>> rows;
        std::unique_ptr<Leaf> own;
        std::shared_ptr<const Leaf> shared;
        std::function<Leaf(Leaf, std::unique_ptr<Leaf>)> join;
      };]] }
    shell.check(shell.join({ build.command, "build", "lean", "lean.hpp", "--", "-std=c++11", "-O0",
      "-fno-rtti", "-fno-exceptions", "-Wall", "-Wextra", "-Wpedantic", "-Werror" }, build.flags),
      { cwd = folder })
    package.cpath = folder .. "/?.so;" .. package.cpath
    local tree = require "lean".Tree { rows = { a = { { 1, "b" } } }, own = {}, shared = { 2 },
      join = function(a, b) return { size = a.size + b.size } end }
    assert.same({ "b", 2 }, { tree.rows.a[1][2], tree.shared.size })
    assert.equal(6, tree.join({ size = 5 }, tree.own).size)
    assert.is_nil(albedo.totable(tree).own)
  end)
end)
