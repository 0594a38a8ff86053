-- Every link in the manual leads somewhere, and the README leads to every page.
local files = require "tests.spec.support.files"
local path = require "pl.path"
local shell = require "tests.spec.support.shell"

local function prose_of(page)
  return (files.read(page):gsub("```.-```", ""))
end

-- As GitHub makes them from headings.
local function anchors_of(page)
  local anchors = {}
  for heading in ("\n" .. prose_of(page)):gmatch "\n#+ ([^\n]+)" do
    local anchor = heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-")
    anchors[anchors[anchor] and anchor .. "-1" or anchor] = true
  end
  return anchors
end

local function links_of(page)
  local links = {}
  for target in prose_of(page):gsub("`[^`\n]*`", "code"):gmatch "%]%(([^)%s]+)%)" do
    local file, anchor = target:match "^([^#]*)#?(.*)"
    if not file:find "^https?:" then
      file = file == "" and page or path.normpath(path.join(path.dirname(page), file))
      table.insert(links, { file = file, anchor = anchor, target = target })
    end
  end
  return links
end

local function faults_of(page)
  local faults = {}
  for _, link in ipairs(links_of(page)) do
    if not files.exists(link.file)
      or link.anchor ~= "" and not anchors_of(link.file)[link.anchor] then
      table.insert(faults, ("%s: %s"):format(page, link.target))
    end
  end
  return faults
end

describe("the manual", function()
  local pages = {}
  for page in shell.check { "find", "README.md", "docs", "samples", "tests", "-name", "*.md" }
    .stdout:gmatch "[^\n]+" do
    table.insert(pages, page)
  end

  it("has no broken link", function()
    local faults = {}
    for _, page in ipairs(pages) do faults = shell.join(faults, faults_of(page)) end
    assert.equal("", table.concat(faults, "\n"))
  end)

  it("would notice one", function()
    local page = files.temp_dir { ["a.md"] = "# One\n[a](#one) [b](#two) [c](b.md)" } .. "/a.md"
    assert.same({ page .. ": #two", page .. ": b.md" }, faults_of(page))
  end)

  it("is all listed in the README", function()
    local listed, missing = {}, {}
    for _, link in ipairs(links_of "README.md") do listed[link.file] = true end
    for _, page in ipairs(pages) do
      if page:find "^docs/" and not listed[page] then table.insert(missing, page) end
    end
    assert.same({}, missing)
  end)
end)
