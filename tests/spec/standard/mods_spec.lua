local build = require "tests.spec.support.build"
local common = require "tests.spec.standard.common"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

describe("standard types in a mod", function()
  local program = files.temp_dir() .. "/host"

  -- The mod runs twice, the second time with its saved state.
  local function play(code)
    local folder = files.temp_dir { ["mods/a/init.lua"] = [[
      local stock = require "stock"
      local bag, desk = mod.root "bag", mod.root "desk"
      local function try(...) print((select(2, pcall(...)))) end
    ]] .. code }
    return shell.check({ program, common.folder .. "/stock.so" }, { cwd = folder }).stdout
  end

  setup(function()
    shell.check(shell.join({ "cc", "-Iinclude", "tests/fixtures/cxx/stock/mod_host.c",
      "-o", program, "-rdynamic", build.dir .. "/lib/libalbedo.a",
      "-lffi", "-lxxhash", "-lm", "-ldl", "-pthread" }, build.lua_flags(), build.flags))
  end)

  it("are read and written, and kept in its state", function()
    assert.equal("bag+\t3\tr\nbag++\t6\trr\n", play [[
      bag.name = bag.name .. "+"
      table.insert(bag.numbers, 3)
      local note = mod.state.note or stock.Note { replies = { {} } }
      note.replies[1].text = note.replies[1].text .. "r"
      mod.state.note = note
      print(bag.name, stock.sum(bag.numbers), note.replies[1].text)]])
  end)

  it("keep to the mod's limits", function()
    local output = play [[
      try(function() bag.numbers[1] = 101 end)
      try(function() desk.motto = "kept" end)
      try(function() bag.shape = {} end)
      local text = ("x"):rep(1e5)
      for _ = 1, 100 do table.insert(bag.words, text) end]]
    for _, part in ipairs { "out of range", "cannot give the game a std::string_view", "Bag.shape",
      "memory" } do
      expect.contains(part, output)
    end
  end)

  it("are spawned, unless a constructor throws", function()
    local output = play [[
      stock.until_throw = 1
      try(mod.spawn, "Item")
      mod.state.done = mod.state.done or print(mod.spawn("Item", { name = "new" }).name) or true]]
    expect.contains("no more items\nnew\n", output)
  end)

  it("run a mod's function within its budget, and not after it has gone", function()
    local output = play [[
      print(desk:run(1))
      desk.scale = function(number) while number > 5 do end return number * 2 end
      print(desk:run(4))
      if mod.state.again then desk:run(6) end
      mod.state.again = true]]
    assert.matches("^%-1\n8\n0\n8\na: .*budget", output)
  end)
end)
