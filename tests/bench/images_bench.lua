-- Mapping a level's image, against loading it from the binary format. Both files are in the cache.
local report = require "tests.bench.report"
local shell = require "tests.spec.support.shell"

local folder = assert(package.searchpath("meter", package.cpath)):match "(.*)/" .. "/images/"
local LOAD, MAP, PER_POINTER = 1, 2, 4

local function measure(label, pointers, bytes)
  local output = shell.check { folder .. "run", folder .. "level", pointers, bytes }.stdout
  local row = {}
  for seconds in output:gmatch "%S+" do row[#row + 1] = tonumber(seconds) * 1e3 end
  row[PER_POINTER] = row[MAP] * 1e6 / pointers
  report.row(label, row, "%.2f")
  return row
end

report.table("Images: CPU ms to open a level, by its size and its pointers",
  { "binary", "mapped", "verified", "ns a pointer" })
local large = measure("256 MB, 1,000", 1000, 256 << 20)
local some = measure("0.6 MB, 10,000", 10000, 64 * 10000)
local more = measure("6 MB, 100,000", 100000, 64 * 100000)
local many = measure("64 MB, 1,000,000", 1000000, 64 * 1000000)

report.at_least("256 MB with 1,000 pointers: binary / mapped", large[LOAD] / large[MAP], 50)
report.each_at_most("a pointer among more / among 10,000",
  { more[PER_POINTER] / some[PER_POINTER], many[PER_POINTER] / some[PER_POINTER] },
  { "100,000", "1,000,000" }, 2)
