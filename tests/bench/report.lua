-- Prints tables of figures, and ratios beside their targets.
local report = {}

local LABEL = "%-20s"
local widths = {}

local function print_cells(label, cells, note)
  io.write(LABEL:format(label))
  for i, cell in ipairs(cells) do io.write((" "):rep(widths[i] - #cell), cell) end
  io.write(note and "   " .. note or "", "\n"):flush()
end

--- Starts a table.
function report.table(title, columns)
  for i, column in ipairs(columns) do widths[i] = math.max(#column + 2, 9) end
  print("\n" .. title)
  print_cells("", columns)
end

--- Prints a list of numbers, by default as whole ones. In any list, false is a missing figure.
function report.row(label, values, format, note)
  local cells = {}
  for i, value in ipairs(values) do
    cells[i] = value and (format or "%.0f"):format(value) or "-"
  end
  print_cells(label, cells, note)
end

--- Divides one list by another.
function report.ratios(values, bases)
  local ratios = {}
  for i, value in ipairs(values) do ratios[i] = value and value / bases[i] end
  return ratios
end

function report.geometric_mean(values)
  local product, count = 1, 0
  for _, value in ipairs(values) do
    if value then product, count = product * value, count + 1 end
  end
  return product ^ (1 / count)
end

local function print_target(label, value, bound, target, met)
  io.write(("%-6s  %-52s %7.4g  (%s %g)\n"):format(
    met and "met" or "MISSED", label, value, bound, target)):flush()
end

function report.at_most(label, value, target)
  print_target(label, value, "at most", target, value <= target)
end

function report.at_least(label, value, target)
  print_target(label, value, "at least", target, value >= target)
end

--- Holds the largest of `values` to the target, and names its column.
function report.each_at_most(label, values, columns, target)
  local worst = 1
  for i, value in ipairs(values) do
    if value and (not values[worst] or value > values[worst]) then worst = i end
  end
  report.at_most(("%s, worst case (%s)"):format(label, columns[worst]), values[worst], target)
end

return report
