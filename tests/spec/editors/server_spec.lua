local json = require "dkjson"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"
local server = require "tests.spec.editors.server"

describe("the stubs of", function()
  local function names_in(path, pattern)
    local names = {}
    for name in files.read(path):gmatch(pattern) do names[name] = true end
    return names
  end

  it("albedo name all that it has", function()
    local names = names_in("scripts/albedo/stubs/albedo.d.lua", "\nfunction albedo%.(%w+)")
    local wanted = {}
    for name, value in pairs(require "albedo") do
      wanted[name] = type(value) == "function" or nil
    end
    assert.same(wanted, names)
  end)

  it("scenes name every method and assertion", function()
    local source, wanted = files.read "scripts/albedo/scene.lua", {}
    local lists = source:match "METHODS = (%b{})" .. source:match "ASSERTIONS = (.-)\n\n"
    for list in lists:gmatch '"(.-)"' do
      for name in list:gmatch "%S+" do wanted[name] = true end
    end
    assert.same(wanted, names_in("scripts/albedo/stubs/scene.d.lua", "\nfunction %a+[:.]([%w_]+)"))
  end)
end)

if build.sanitized then return end -- the rest runs little of Albedo's code
if not server.is_installed then return pending "lua-language-server is not on PATH" end

local SHIP = 'local m = require "game"\nlocal ship = m.Ship()\n'

local RIGHT = SHIP .. [[
local albedo = require "albedo"
ship.pos = { x = 1 }
ship.escort = m.Ship { hull = 9, pos = { 1, 2 }, id = 3 }
local seen, range = m.Ship(1, 50):scan()
print(seen + range, ship.heading.x, ship.path[1].y, ship:tag(), m.Ship(ship).id)
local values = albedo.array("float", { 1, 2 })
print(m.first(values), m.total(values), m.total { 1, 2 }, values[1], albedo.string(
  albedo.array("char", "text")), albedo.type(m.Ship).size, albedo.copy(ship.pos).x)
]]

local WRONG = SHIP .. [[
print(ship.hlul)
ship.hul = 1
print(m.ship_scna, ship.pos.z)
print(require("albedo").aray)
scene("a", function(s) s:sphre { radius = 1 } end)
scene("b", function(s) print(s:sphere { radius = 1 }.vell) end)
scene("c", function(s) s:capsule { radius = 1, hieght = 2 } end)
]]

describe("lua-language-server", function()
  local folder, editor

  setup(function()
    local game = project.new((require "tests.spec.editors.game"))
    folder = game.folder
    assert.equal(0, game:gen().status)
    -- The manual's own settings and scene.
    local settings = assert(json.decode(files.read "docs/editors.md":match "```json\n(.-)```"))
    settings["workspace.library"][1] = build.dir .. "/share/albedo"
    files.write(folder .. "/.luarc.json", json.encode(settings))
    files.write(folder .. "/landing.lua", files.read "docs/scenes.md":match "```lua\n(.-)```")
    files.write(folder .. "/right.lua", RIGHT)
    files.write(folder .. "/wrong.lua", WRONG)
    editor = server.start(folder)
  end)

  teardown(function() return editor and editor:stop() end)

  it("warns of misspelt fields, and of nothing in code that runs", function()
    assert.equal("", build.albedo({ "build", "game", "game.h" }, { cwd = folder }).stderr)
    assert.equal("", build.albedo({ "run", "right.lua" }, { cwd = folder }).stderr)
    assert.same({ "wrong.lua:3 undefined-field", "wrong.lua:4 inject-field",
      "wrong.lua:5 undefined-field", "wrong.lua:5 undefined-field", "wrong.lua:6 undefined-field",
      "wrong.lua:7 undefined-field", "wrong.lua:8 undefined-field", "wrong.lua:9 missing-fields" },
      server.check(folder))
  end)

  for text, wanted in pairs {
    [SHIP .. "print(m.$)"] = "Ship ship_scan KIND_BOX",
    [SHIP .. "print(ship.$)"] = "hull id heading",
    [SHIP .. "ship:$"] = "scan tag",
    ["albedo.$"] = "array gather",
    ['scene("x", function(s) s:$ end)'] = "sphere raycast",
    ['scene("x", { a = { 1 } }, function(s) s:box { $ } end)'] = "size friction",
    ["assert.is_not.at$"] = "at_rest",
  } do
    it("completes " .. text:match "[^\n]*$", function()
      local offered = editor:completions(text)
      for name in wanted:gmatch "%S+" do assert.is_true(offered[name], name) end
    end)
  end

  it("offers a constructor only what it may set", function()
    local offered = editor:completions(SHIP .. "m.Ship { $ }")
    assert.same({ hull = true, id = true }, { hull = offered.hull, id = offered.id,
      serial = offered.serial, scan = offered.scan, heading = offered.heading })
  end)

  it("shows comments on hover", function()
    expect.contains("What is left of its armour.", editor:hover(SHIP .. "print(ship.hu$ll)"))
    expect.contains("Looks for other ships.", editor:hover(SHIP .. "ship:sc$an()"))
    expect.contains("A vessel in space.", editor:hover(SHIP .. "m.Sh$ip()"))
    expect.contains("A writable copy", editor:hover "albedo.co$py()")
    expect.contains("Steps for that long.", editor:hover 'scene("x", function(s) s:r$un(1) end)')
  end)
end)
