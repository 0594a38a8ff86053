local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"
local shell = require "tests.spec.support.shell"

describe("albedo gen --markdown", function()
  local LINES = { "# a <b>c</b> &amp; *d* _e_ `f` \\ [g](h) ![i](j) <!-- k", "- a", "1. a", "2) a",
    "+ a", "> a", "== a", "-- a", "```", "~~~ a", "[a]: b", "<script>" }
  local game, page

  setup(function()
    game = project.new(require "tests.spec.editors.game"
      .. "int secret(void) ALB(hidden);\n#define LIMIT 3\n"
      .. "/// Start.\n/// " .. table.concat(LINES, "\n/// ") .. "\n///\n///         deep\n"
      .. "void odd(void);")
    assert.equal(0, game:gen "--markdown".status)
    page = game:read "game.md"
  end)

  for what, text in pairs {
    ["a type"] = "### Ship\n\nA vessel in space.\n\nHas all that `Entity` has.\n",
    ["a field"] = "- `hull: number` (from 0 to 100)\n\n  What is left of its armour.\n",
    ["a read-only field"] = "- `serial: integer` (read-only)\n",
    ["a property"] = "- `heading: game.Vec` (read-only)\n\n  Where it is going.\n",
    ["a method"] = "- `Ship:scan() -> integer, number` (returns `range`)\n",
    ["a function"] = "- `total(values: number[]) -> number`\n",
    ["an enum"] = "- `KIND_BOX`\n\n  Has corners.\n",
    ["a macro"] = "- `LIMIT: integer` (constant)\n",
  } do
    it("describes " .. what, function() expect.contains(text, page) end)
  end

  it("leaves out what is hidden", function() assert.is_nil(page:find "secret") end)

  it("keeps comments as text", function()
    local html = shell.check({ "cmark", "--unsafe" }, { stdin = page }).stdout
    local text = table.concat(LINES, "\n"):gsub("[&<>]",
      { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" })
    expect.contains("<p>Start.\n" .. text .. "</p>\n<p>deep</p>\n", html)
  end)

  it("is off by default", function()
    assert.equal(0, game:gen("-o", "plain").status)
    assert.same({}, files.list(game.folder .. "/plain", "%.md$"))
  end)
end)
