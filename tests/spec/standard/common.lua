-- The module of standard types that these suites share.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local common = {}

local folder = files.scratch .. (build.sanitized and "/sanitized-" or "/plain-") .. "stock"
if not files.exists(folder) then
  local fresh = files.temp_dir()
  shell.check(shell.join({ build.command, "build", "stock", "tests/fixtures/cxx/stock/stock.hpp",
    "--rules", "tests/fixtures/cxx/stock/rules.lua", "-o", fresh,
    "--", "-std=c++20", "-O0", "-Wall", "-Wextra", "-Werror" }, build.flags))
  os.rename(fresh, folder) -- fails only if another suite got there first
end
package.cpath = folder .. "/?.so;" .. package.cpath

common.folder = folder
common.module = require "stock"

--- Asserts that every object which a test made has been destroyed once, where it was made.
function common.check_counts()
  local m = common.module
  m.until_throw = 0
  for _ = 1, 3 do collectgarbage() end
  assert(m.alive == 0, m.alive .. " objects are left")
  assert(m.misplaced == 0, "an object was moved by its bytes")
end

return common
