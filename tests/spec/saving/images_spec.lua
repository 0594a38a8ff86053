-- Images across builds: the manual's example, the check of layouts, and pages that stay unread.
local albedo = require "albedo"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local modules = require "tests.spec.support.modules"
local shell = require "tests.spec.support.shell"

local manual = files.read "docs/images.md"
local HEADER = manual:match "```c\n/%* game%.h %*/\n(.-)```"

-- Each pair is a type and a later version of it.
local CHANGES = {
  { "float x, y;", "float y, x;", '"T1.x: float at 0" where this build has "T1.y: float at 0"' },
  { "int8_t a; int8_t b;", "int8_t a; uint8_t b;", '"T2.b: int8_t at 1" where this build has' },
  { "char a;", "char a, b;", 'where this build has "T3.b: char at 1"' },
  { "struct In4 { short a; } in; char z;", "struct In4 { int a; } in; char z;", '"In4.a: short' },
  { "int *p ALB(owned), n;", "int *p ALB(owned, len(n)), n;", "owned, len(n)" },
  { "enum E6 { A6, B6 } e;", "enum E6 { B6, A6 } e;", '"E6.A6: 0" where this build has "E6.B6' },
  { "unsigned a : 2;", "unsigned a : 3;", "3 bits from bit 0" },
  { "struct Far8 { char a; } *p ALB(owned);", "struct Far8 { char b; } *p ALB(owned);", "Far8.a" },
}

local function build_version(version, header)
  for i, change in ipairs(CHANGES) do
    header = header .. ("typedef struct T%d { %s } T%d;\n"):format(i, change[version], i)
  end
  local includes = "#include <albedo/annotate.h>\n#include <stdint.h>\n"
  local folder = files.temp_dir { ["game.h"] = includes .. header }
  shell.check(shell.join({ build.command, "build", "game", "game.h", "--" }, build.flags),
    { cwd = folder })
  return folder
end

describe("an image in another build", function()
  local old, new, data

  local function run(folder, script)
    local search = ("package.cpath = %q .. package.cpath"):format(folder .. "/?.so;")
    local result = build.stock_lua({ "-e", search, "-e", script }, { cwd = data })
    assert.same({ 0, "" }, { result.status, result.stderr })
    return result.stdout
  end

  setup(function()
    old = build_version(1, HEADER)
    new = build_version(2, (HEADER:gsub("float x, y, z;", "float x, y, z, u;")))
    data = files.temp_dir()
  end)

  it("is baked again from a portable save, as the manual shows", function()
    local opening = 'local albedo, game = require "albedo", require "game"\n'
    local example = opening .. manual:match "```lua\n(%-%- open_level.-)```"
      .. 'local level = open_level("town"); print(level.meshes[1].vertices[1].y, level.start.name)'
    files.write(data .. "/town.json",
      '{"meshes": [{"name": "gate", "vertices": [{"y": 2}]}], "start": {"$ref": "meshes[0]"}}')
    assert.equal("2.0\tgate\n", run(old, example))
    expect.contains(manual:match '\n(town.image: [^\n]*)',
      run(new, opening .. 'print(pcall(albedo.map, game.Level, "town.image"))'))
    assert.equal("2.0\tgate\n", run(new, example))
    os.remove(data .. "/town.json")
    assert.equal("2.0\tgate\n", run(new, example))
  end)

  it("is refused at the first field that differs", function()
    local each = 'local albedo, game = require "albedo", require "game"\nfor i = 1, ' .. #CHANGES
      .. ' do local T, path = game["T" .. i], i .. ".image"; %s end'
    run(old, each:format 'albedo.save(path, T(), "image"); albedo.map(T, path)')
    local messages = run(new, each:format "print(pcall(albedo.map, T, path))"):gmatch "[^\n]+"
    for _, change in ipairs(CHANGES) do expect.contains(change[3], messages()) end
  end)
end)

it("maps a large array without reading it", function()
  local game = modules.from_text(HEADER)
  local path = files.temp_dir() .. "/large.image"
  local source <close> = albedo.decode(game.Level, '{"meshes": [{"name": "hill"}]}')
  albedo.resize(source.meshes[1].vertices, 2000000)
  source.meshes[1].vertices[1000000].x = 5
  albedo.save(path, source, "image")
  local function mapped_kilobytes()
    return tonumber(files.read "/proc/self/status":match "RssFile:%s*(%d+)")
      + tonumber(files.read "/proc/self/status":match "RssShmem:%s*(%d+)")
  end
  local before = mapped_kilobytes()
  local level <close> = albedo.map(game.Level, path)
  assert.equal(5, level.meshes[1].vertices[1000000].x)
  assert.is_true(mapped_kilobytes() - before < 8000)
  local _ <close> = albedo.map(game.Level, path, { verify = true })
  assert.is_true(mapped_kilobytes() - before > 20000)
end)
