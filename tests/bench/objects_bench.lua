-- Whether it matters who owns an object, or how large its type is.
local core = require "tests.bench.cases.core"
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

local function compare(title, peers, group, cases)
  local counts = workload.instructions({ "Albedo", table.unpack(peers) }, group, cases)
  report.table(title .. ": instructions per iteration", cases)
  report.row("Body values", counts.Albedo)
  for _, peer in ipairs(peers) do report.row(peer, counts[peer]) end
  for _, peer in ipairs(peers) do
    local ratios = report.ratios(counts[peer], counts.Albedo)
    report.each_at_most(peer .. " / Body values", ratios, cases, 1.10)
  end
end

compare("Host-owned references, 200 fields, five bases deep", { "references", "wide", "deep" },
  "core", core)
compare("Every float field in turn", { "wide" }, "fields", require "tests.bench.cases.fields")
