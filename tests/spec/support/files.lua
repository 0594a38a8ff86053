-- Files and temporary folders.
local lfs = require "lfs"
local shell = require "tests.spec.support.shell"

local files = {}

--- The absolute path of the checkout.
files.root = lfs.currentdir()

--- The folder that all suites of one run share. tests/run removes it afterwards.
files.scratch = assert(os.getenv "ALBEDO_SCRATCH", "run specs with `make check ONLY=FILE`")

function files.exists(path) return lfs.attributes(path, "mode") ~= nil end

function files.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

local function make_parents(path)
  local parent = path:match "^(.+)/"
  if parent and not files.exists(parent) then
    make_parents(parent)
    assert(lfs.mkdir(parent))
  end
end

--- Writes a file, making its folders, and returns its path.
function files.write(path, text)
  make_parents(path)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  return path
end

--- The sorted names in a folder; with `pattern`, those that match it.
function files.list(folder, pattern)
  local names = {}
  for name in lfs.dir(folder) do
    if name ~= "." and name ~= ".." and name:find(pattern or "") then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

--- Makes a new folder holding `contents` ({ ["a/b.h"] = text }) and returns its absolute path,
--- which has a space in it.
function files.temp_dir(contents)
  local folder = shell.check { "mktemp", "-d", files.scratch .. "/a dir.XXXXXX" }.stdout:sub(1, -2)
  for name, text in pairs(contents or {}) do files.write(folder .. "/" .. name, text) end
  return folder
end

return files
