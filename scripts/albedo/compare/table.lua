-- The grades as text: a row for each check, then a row for each group, then each engine's worst.
local grades = require "albedo.compare.grades"
local text = require "albedo.test.text"

---@param rows string[][]
---@return string lines with the columns aligned
local function aligned(rows)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do widths[i] = math.max(widths[i] or 0, utf8.len(cell) or #cell) end
  end
  for number, row in ipairs(rows) do
    local cells = {}
    for i, cell in ipairs(row) do cells[i] = cell .. (" "):rep(widths[i] - utf8.len(cell)) end
    lines[number] = table.concat(cells, "   "):gsub(" +$", "") .. "\n"
  end
  return table.concat(lines)
end

---@param title string
---@param engines albedo.Graded[]
---@return string[]
local function heading(title, engines)
  local row = { title }
  for i, engine in ipairs(engines) do row[i + 1] = text.line(engine.name) end
  return row
end

---@param cells albedo.Cell[]
---@return string
local function counts(cells)
  local parts = {}
  for i, entry in ipairs(grades.count(cells)) do parts[i] = entry.count .. " " .. entry.grade end
  return table.concat(parts, ", ")
end

---@param engine albedo.Graded
---@return string
local function worst_case(engine)
  local worst, name = grades.worst(engine.cells), text.line(engine.name)
  if not worst then
    local reason = engine.cells[1] and engine.cells[1].detail:match "[^\n]+"
    return name .. " has nothing that these checks need\n"
      .. (reason and text.indent("the first was skipped: " .. reason, "  ") or "")
  end
  local result = worst.result
  return ("%s is worst at %s\n%s%s"):format(name, result.name,
    text.indent(worst.detail:match "[^\n]*", "  "),
    text.indent(result.replay and "replay: " .. result.replay or result.note or "no replay", "  "))
end

---@param engines albedo.Graded[]
---@param groups albedo.Group[]
---@return string
return function(engines, groups)
  local checks, summary, worst = {}, { heading("summary", engines) }, {}
  for _, group in ipairs(groups) do
    table.insert(checks, heading(group.name, engines))
    for _, row in ipairs(group.rows) do
      local line = { "  " .. row.name }
      for i, cell in ipairs(row.cells) do
        line[i + 1] = ("%-5s %s"):format(cell.grade, cell.brief)
      end
      table.insert(checks, line)
    end
    table.insert(checks, {})
    local line = { "  " .. group.name }
    for i, cells in ipairs(group.columns) do line[i + 1] = counts(cells) end
    table.insert(summary, line)
  end
  for i, engine in ipairs(engines) do worst[i] = worst_case(engine) end
  return aligned(checks) .. aligned(summary) .. "\n" .. table.concat(worst)
end
