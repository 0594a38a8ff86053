-- C++ classes from C and from mods, in a host whose Lua is compiled as C++.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local modules = require "tests.spec.support.modules"
local shell = require "tests.spec.support.shell"

local MAIN = [[
  local m, albedo = require "classes", require "albedo"
  print(pcall(m.pick.fail, 1))
  print(pcall(m.pick.number))
  local Faulty = albedo.subclass(m.events.Listener, { on_hit = function() error "in Lua" end })
  Source = m.events.Source()
  Source:listen(Faulty())
  print(pcall(Source.hit, Source, 1))
  print("finished " .. Source.finished)
]]

local EXPOSED = [[
  geo::Vec geo::Vec::* geo::operator* geo::Box geo::Box::Mode pick::number pick::fail
  life::Tracked life::NoDefault life::NoDefault::NoDefault life::make
  bases::Both bases::Both::Both bases::Sized bases::Named -bases::Sized.size bases::Sized::doubled
  events::Listener
]]

local MOD = [[
  local m = require "classes"
  local function try(name, body) print(name, select(2, pcall(body))) end
  local v = m.geo.Vec(1, 2)
  try("sum", function() return (v + v * 2):dot { 1, 0 } end)
  try("pick", function() return m.pick.number(1.5) end)
  try("throw", function() return m.pick.fail(1) end)
  try("mode", function() return m.geo.Box.Mode.Moving end)
  try("named", function() return m.life.NoDefault(4).n end)
  try("result", function() return m.life.make(4).id end)
  try("index", function() return v[1000000] end)
  try("unnamed", function() return m.life.Tracked(1) end)
  try("table", function() return m.life.Tracked { id = 1 } end)
  try("method", function() return m.life.make(4):check() end)
  try("field", function() return m.bases.Both().size end)
  try("base", function() return m.bases.Both():doubled() end)
  try("namespace", function() return m.geo.deep end)
  try("subclass", function() return m["events::Listener::<subclass>"]() end)
]]

describe("a C++ host", function()
  local output, folder
  setup(function()
    folder = files.temp_dir { ["main.lua"] = MAIN, ["mods/a/init.lua"] = MOD }
    local lua = shell.check { "pkg-config", "--cflags", "--libs", build.lua .. "-c++" }.stdout
    local flags = {}
    for flag in lua:gmatch "%S+" do table.insert(flags, flag) end
    shell.check(shell.join({ "c++", "-Iinclude", "tests/fixtures/cxx/host.cpp", "-o",
      folder .. "/host", "-rdynamic", build.dir .. "/lib/libalbedo.a", "-lffi", "-lm", "-ldl",
      "-pthread" }, flags, build.flags))
    output = shell.check({ folder .. "/host", EXPOSED },
      { cwd = folder, env = { LUA_CPATH = modules.fixture_dir "cxx/classes" .. "/?.so" } }).stdout
  end)

  local function expect_all(parts)
    for _, part in ipairs(parts) do expect.contains(part, output) end
  end

  it("tells Lua's errors from C++'s exceptions", function()
    expect_all { "main.lua:2: pick::fail: std::out_of_range: too far\n", "no overload takes ()",
      "main.lua:4: in Lua", "finished 1\n" }
  end)

  it("calls overloads, default arguments and constructors by alb_call", function()
    expect_all { "chose double\ndigits 153\npick::number: no overload takes these arguments\n",
      "exception: std::out_of_range: too far\naddress 0\n" }
  end)

  it("finds each base", function()
    expect_all { "root 10; bases bases::Left bases::Right+; root 10\n" }
  end)

  it("lets mods use what it exposes", function()
    expect_all { "sum\t3.0\n", "pick\tdouble\n", "std::out_of_range: too far\nmode\t4\n",
      "named\t4\n", "result\t4\n", "base\t4.0\n" }
  end)

  it("writes their stubs by namespace", function()
    local stubs = files.read(folder .. "/classes.d.lua")
    expect.contains('---@class classes.module\n---@field ["geo"] classes.module.geo\n', stubs)
    expect.contains("---@field public Vec fun(x: number, y: number): classes.geo.Vec\n", stubs)
    assert.is_nil(stubs:find("::", 1, true))
  end)

  it("keeps the rest from mods", function()
    for name, part in pairs {
      index = "operator[] is not exposed", unnamed = "a mod cannot make a life::Tracked",
      table = "a mod cannot make a life::Tracked", method = "check is not exposed",
      field = "size is not exposed", namespace = "has no 'geo::deep'", subclass = "has no",
    } do
      expect.contains(part, output:match("\n" .. name .. "\t[^\n]*"))
    end
  end)
end)
