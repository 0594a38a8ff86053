local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local sample = require "tests.spec.samples.sample"
local shell = require "tests.spec.support.shell"

describe("the sprites sample", function()
  local script = files.read "samples/sprites/main.lua"

  it("has nothing unchecked, and prints what its comments say", function()
    local folder, said = sample.copy "sprites", {}
    shell.check(shell.join({ build.command, "build", "sprites", "sprites.h", "sprites.c", "--" },
      build.flags), { cwd = folder })
    expect.contains('"unchecked": []', files.read(folder .. "/sprites.report.json"))
    for line in script:gmatch "%-%-> ([^\n]*\n)" do said[#said + 1] = line:gsub("  ", "\t") end
    local result = shell.check({ build.command, "run", "main.lua" }, { cwd = folder })
    assert.equal(table.concat(said), result.stdout)
  end)

  it("is what docs/by-value.md shows", function()
    local page = files.read "docs/by-value.md":match "^(.-)\n## Libraries"
    local sources = { c = files.read "samples/sprites/sprites.h", lua = script }
    for language, code in page:gmatch "```(%a+)\n(.-)```" do
      if sources[language] then expect.contains(code, sources[language]) end
    end
  end)
end)
