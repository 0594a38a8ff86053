-- Does what a page of the manual tells its reader to do.
--
--   a block that starts with a file's name in a comment   is saved as that file
--   a `diff` block                                        changes the file that it names
--   a `console` block                                     is run, and must print the lines shown
--   any other block of C, C++ or Lua                      must be part of a file that is there
--
-- A line that is shown must be printed whole, unless it ends with "...".
-- Before a block, <!-- fails --> says that its commands fail.
-- <!-- new folder --> starts afresh.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local follow = {}

--- The blocks of a page, as { language, text, mark }.
function follow.blocks(name)
  local blocks, page = {}, files.read(files.root .. "/" .. name)
  for before, language, text in page:gmatch "([^\n]*)\n```(%w+)\n(.-\n)```" do
    local mark = before:match "^<!%-%- (.*) %-%->$"
    table.insert(blocks, { language = language, text = text, mark = mark })
  end
  return blocks
end

local function change(folder, diff)
  local name, hunks = diff:match "^%-%-%- (%S+)\n(.*)"
  local text = files.read(folder .. "/" .. name)
  for hunk in (hunks .. "@@\n"):gmatch "(.-)@@\n" do
    local old, new = "", ""
    for sign, line in hunk:gmatch "([ +-]?)([^\n]*\n)" do
      if sign ~= "+" then old = old .. line end
      if sign ~= "-" then new = new .. line end
    end
    local first, last = text:find(old, 1, true)
    assert(first and not text:find(old, last + 1, true), name .. " must have this once:\n" .. old)
    text = text:sub(1, first - 1) .. new .. text:sub(last + 1)
  end
  files.write(folder .. "/" .. name, text)
end

local function check_output(command, shown, output)
  local from = 1
  for line in shown:gmatch "[^\n]+" do
    if line ~= "..." then
      local wanted = "\n" .. (line:match "^(.*)%.%.%.$" or line .. "\n")
      local _, last = ("\n" .. output):find(wanted, from, true)
      from = assert(last, ("%s did not print\n  %s\nbut\n%s"):format(command, line, output))
    end
  end
end

local function run(reader, block)
  for command, shown in ("\n" .. block.text):gsub("\n%$ ", "\0"):gmatch "%z([^\n%z]+)([^%z]*)" do
    if command:find "^cd " then
      reader.folder = reader.folder .. "/" .. command:sub(4)
    else
      local result = shell.run({ "sh", "-c", command .. " 2>&1" }, { cwd = reader.folder,
        env = { PATH = build.dir .. "/bin:" .. os.getenv "PATH", CXXFLAGS = "-O0" } })
      assert((result.status ~= 0) == (block.mark == "fails"), command .. ":\n" .. result.stdout)
      check_output(command, shown, result.stdout)
      reader.commands = reader.commands + 1
    end
  end
end

local function check_excerpt(folder, text)
  local found = shell.check { "find", folder, "-type", "f", "-not", "-name", "*.so" }.stdout
  for path in found:gmatch "[^\n]+" do
    if files.read(path):find(text, 1, true) then return end
  end
  error("no file of the project has\n" .. text)
end

--- Follows the blocks in an empty folder, and returns how many commands it ran.
function follow.all(blocks)
  local reader = { folder = files.temp_dir(), commands = 0 }
  for _, block in ipairs(blocks) do
    if block.mark == "new folder" then reader.folder = files.temp_dir() end
    local name = block.text:match "^[-/][-/*] ([%w_/]+%.%a+)[ */]*\n"
    if block.language == "console" then
      run(reader, block)
    elseif block.language == "diff" then
      change(reader.folder, block.text)
    elseif name then
      files.write(reader.folder .. "/" .. name, block.text)
    elseif block.language ~= "sh" then
      check_excerpt(reader.folder, block.text)
    end
  end
  return reader.commands
end

return follow
