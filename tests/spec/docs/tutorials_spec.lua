-- The README, the tutorials and the recipes do what they say.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local follow = require "tests.spec.docs.follow"
local json = require "dkjson"
local shell = require "tests.spec.support.shell"

-- A reader's own programs are not built with sanitizers, so they cannot link that build.
if not build.sanitized then
  describe("a reader can follow", function()
    for _, page in ipairs { "README.md", "docs/tutorials/scripting.md", "docs/tutorials/physics.md",
      "docs/tutorials/mods.md" } do
      it(page, function() assert.is_true(follow.all(follow.blocks(page)) >= 4) end)
    end
  end)
end

describe("the recipes", function()
  it("print what they say, and leave nothing unchecked", function()
    local texts = { ["lib.h"] = "", ["rules.lua"] = "",
      ["main.lua"] = 'local lib = require "lib"\n' }
    for _, block in ipairs(follow.blocks "docs/recipes.md") do
      local name = block.language == "c" and "lib.h" or block.text:match "^%-%- (rules%.lua)"
        or block.language == "lua" and "main.lua"
      if name then texts[name] = texts[name] .. block.text end
    end
    texts["lib.c"] = files.read "tests/fixtures/docs/recipes.c.in"
    local folder, shown = files.temp_dir(texts), ""
    for line in texts["main.lua"]:gmatch "%-%-> ([^\n]*\n)" do shown = shown .. line end
    shell.check(shell.join({ build.command, "build", "lib", "lib.h", "lib.c", "--rules",
      "rules.lua", "--", "-O0" }, build.flags), { cwd = folder })
    assert.equal(shown, shell.check({ build.command, "run", "main.lua" }, { cwd = folder }).stdout)
    assert.same({}, json.decode(files.read(folder .. "/lib.report.json")).unchecked)
  end)
end)
