-- Follows docs/modding.md: each block of Lua joins the mod, and each console's command is run.
local arena = require "tests.spec.arena.arena"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"

local page = files.read(files.root .. "/docs/modding.md")

local function play(command, folder)
  local args = {}
  for word in command:gmatch "%S+" do table.insert(args, word) end
  return arena.play(args, { cwd = folder }).stdout
end

describe("the modding tutorial", function()
  it("prints what it says at each step", function()
    local folder, code, checked = files.temp_dir(), "", 0
    for language, block in page:gmatch "```(%a+)\n(.-)```" do
      if language == "lua" then
        code = code .. block .. "\n"
        files.write(folder .. "/my-mods/vampire/init.lua", code)
        play("--mods my-mods --frames 700", folder)
      end
      for command, shown in block:gmatch "%$ build/bin/arena ([^\n]+)\n([^$]*)" do
        local output = play(command, folder)
        for line in shown:gmatch "[^\n]+\n" do
          expect.contains(line, output)
          checked = checked + 1
        end
      end
    end
    assert.equal(5, checked)
    expect.contains('"name":"vampire"', files.read(folder .. "/game.html"))
  end)

  it("shows the error that its bad value gives", function()
    local first, second = page:match "```lua\n(.-)```.-```lua\n(.-)```"
    local code = first .. "\n" .. second:gsub('[^\n]*"crowd", 8%)', page:match "Try `(.-)`")
    local folder = files.temp_dir { ["my-mods/vampire/init.lua"] = code }
    local result = arena.run({ "--mods", "my-mods", "--frames", "1" }, { cwd = folder })
    expect.contains(page:match "```text\n(.-)```", result.stderr)
  end)
end)
