-- Saving and loading bodies, against a memcpy and a checksum of the same bytes.
local report = require "tests.bench.report"
local shell = require "tests.spec.support.shell"

local program = assert(package.searchpath("meter", package.cpath)):match "(.*)/" .. "/saving/run"

local function measure(kind, count, format)
  local output = shell.check { program, kind, count, format or "binary" }.stdout
  local figures = {}
  for number in output:gmatch "%S+" do figures[#figures + 1] = tonumber(number) end
  local bytes, copy, save, load, save_peak, load_peak = table.unpack(figures)
  return { bytes / count, copy / count * 1e9, save / count * 1e9, load / count * 1e9,
    save / copy, load / copy, save_peak / bytes, load_peak / bytes }
end

local SAVE, LOAD, SAVE_RATIO, LOAD_RATIO, SAVE_PEAK, LOAD_PEAK = 3, 4, 5, 6, 7, 8
local KINDS = { { "FlatBodies", "flat" }, { "Bodies", "Body[]" }, { "World", "World" } }

report.table("Saving: CPU ns for each body, times the copy, and peak memory over the bodies' size",
  { "bytes", "copy", "save", "load", "save x", "load x", "save mem", "load mem" })
for _, kind in ipairs(KINDS) do
  kind.some, kind.many = measure(kind[1], 100000), measure(kind[1], 1000000)
  report.row(kind[2] .. " 100,000", kind.some, "%.1f")
  report.row(kind[2] .. " 1,000,000", kind.many, "%.1f")
end
report.row("Body[] 20,000 JSON", measure("Bodies", 20000, "json"), "%.1f")

-- A World is no array of plain bodies: each of its bodies is a block of its own.
for _, kind in ipairs { KINDS[1], KINDS[2] } do
  report.at_most(kind[2] .. ": save / copy, 100,000", kind.some[SAVE_RATIO], 4)
  report.at_most(kind[2] .. ": load / copy, 100,000", kind.some[LOAD_RATIO], 4)
end
for _, kind in ipairs(KINDS) do
  local growth = report.ratios(kind.many, kind.some)
  report.each_at_most(kind[2] .. ": a body of 1,000,000 / of 100,000",
    { growth[SAVE], growth[LOAD], growth[SAVE_PEAK], growth[LOAD_PEAK] },
    { "save", "load", "save mem", "load mem" }, 2)
end
