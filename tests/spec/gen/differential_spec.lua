-- Random types and signatures are written from C and read from Lua, and the reverse.
-- ALBEDO_SEEDS=N tries that many seeds.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"
local random_header = require "tests.spec.gen.random_header"
local shell = require "tests.spec.support.shell"

local RECORDS, SIGNATURES = 40, 40

local script = [[
local function make(sample)
  if type(sample) ~= "table" then return sample end
  local object = m[sample.name]()
  for path, value in pairs(sample.leaves) do
    load("local o, v = ...; o" .. path .. " = v")(object, value)
  end
  return object
end

local function compare(sample, value, place)
  if type(sample) ~= "table" then return assert(value == sample, place) end
  for path, wanted in pairs(sample.leaves) do
    assert(load("return (...)" .. path)(value) == wanted, place .. path)
  end
end

local function each(signature, visit)
  local values = {}
  for i, sample in ipairs(signature) do values[i] = visit(sample, i) end
  return table.unpack(values)
end

-- Only a type that libffi cannot describe may be refused: by libffi, or from debug information.
local function unless_refused(signature, uses_libffi, action)
  local done, message = pcall(action)
  local may_refuse = uses_libffi and not signature.is_plain
  assert(done or may_refuse and message:find "libffi cannot pass"
    or not signature.is_plain and message:find "debug information does not show how", message)
end

for i, sample in ipairs(cases.records) do
  local object = m[sample.name]()
  m["fill" .. i](object)
  compare(sample, object, sample.name)
  assert(m["check" .. i](make(sample)) == 1, sample.name)
end

for i, signature in ipairs(cases.signatures) do
  unless_refused(signature, without_thunks, function()
    m.arrived = 0
    compare(signature.result, m["take" .. i](each(signature, make)), "take" .. i)
    assert(m.arrived == 1, "the arguments of take" .. i)
  end)
  unless_refused(signature, true, function()
    assert(m["give" .. i](function(...)
      for j, sample in ipairs(signature) do compare(sample, select(j, ...), "give" .. i) end
      return make(signature.result)
    end) == 1, "the result of give" .. i)
  end)
end
print(#cases.records, #cases.signatures)
]]

local function check(game, cases, without_thunks)
  assert.equal(("%d\t%d\n"):format(RECORDS, SIGNATURES + 7),
    game:run(("local cases, without_thunks = %s, %s\n%s"):format(cases, without_thunks, script)))
end

-- With no thunk in its descriptor, every call goes through libffi.
local function build_without_thunks(game, compiler)
  files.write(game.folder .. "/bare.c", (game:read "game_reflect.c":gsub(", %.thunk = [%w_]+", "")))
  shell.check(shell.join({ compiler, "-w", "-shared", "-fPIC", "bare.c", "-o", "game.so",
    build.dir .. "/share/albedo/module_entry.c", "-I" .. build.dir .. "/include",
    "-DALB_ENTRY_OPEN=luaopen_game", "-DALB_ENTRY_DESCRIPTOR=game_reflect", "-DALB_NO_INSTALL_PATH",
    shell.check { "pkg-config", "--cflags-only-I", build.lua }.stdout:match "%S+" }),
    { cwd = game.folder })
end

describe("C and Lua see the same values", function()
  for seed = 1, tonumber(os.getenv "ALBEDO_SEEDS") or 1 do
    for offset, compiler in ipairs { "gcc", "clang" } do
      it(("under %s, with seed %d"):format(compiler, seed), function()
        local header, cases = random_header(2 * seed + offset, RECORDS, SIGNATURES)
        local game = project.new(header)
        game.strict = { "-w", "-Wno-psabi", "-Wno-packed-bitfield-compat", "-O1" }
        local result = game:build(nil, { CC = compiler })
        assert.same({ 0, "" }, { result.status, result.stderr })
        assert.same({}, game:reasons "skipped")
        check(game, cases, false)
        build_without_thunks(game, compiler)
        check(game, cases, true)
      end)

      it(("from %s's debug information, with seed %d"):format(compiler, seed), function()
        local header, cases = random_header(2 * seed + offset, RECORDS, SIGNATURES)
        local game = project.new((header:gsub("static inline ", "")))
        game:library({ compiler, "-gdwarf-" .. 4 + seed % 2 }, { "-xc", "game.h" })
        game.strict = { "-w", "-Wno-psabi", "-Wno-packed-bitfield-compat" }
        assert.equal(0, game:recover().status)
        assert.is_true(#game:report().skipped < SIGNATURES // 4)
        check(game, cases, false)
      end)
    end
  end
end)
