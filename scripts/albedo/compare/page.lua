-- The page of a comparison. It has no script, and links to the replays and pictures beside it.
local grades = require "albedo.compare.grades"
local plots = require "albedo.compare.plots"
local utils = require "pl.utils"

local TEMPLATE = debug.getinfo(1, "S").source:match "^@(.-)[^/]*$" .. "page.html"

local escape = plots.escape

---@generic T
---@param items T[]
---@param render fun(item: T, index: integer): string
---@return string
local function each(items, render)
  local parts = {}
  for i, item in ipairs(items) do parts[i] = render(item, i) end
  return table.concat(parts, "\n")
end

---@param engine albedo.Graded
---@param index integer
---@return string
local function name_of(engine, index)
  return ('<span class="engine" style="color: %s" title="%s">%s</span>'):format(plots.colour(index),
    escape(engine.adapter), escape(engine.name))
end

---@param engines albedo.Graded[]
---@return string
local function headings(engines)
  return each(engines, function(engine, i) return "<th>" .. name_of(engine, i) .. "</th>" end)
end

---A picture's folder and name have only letters, digits, dots and dashes.
---@param engine albedo.Graded
---@param path string
---@return string
local function address(engine, path) return engine.folder .. "/" .. path:match "[^/]*$" end

---@param engine albedo.Graded
---@param result albedo.Result
---@return string
local function links(engine, result)
  local function link(path, text)
    return path and (' <a href="%s">%s</a>'):format(address(engine, path), text) or ""
  end
  return link(result.svg, "picture") .. link(result.replay, "replay")
end

---@param grade string
---@return string class
local function class_of(grade) return grade == "n/a" and "none" or grade end

---@param name string
---@return string
local function anchor(name) return (name:gsub(" ", "-")) end

---@param group albedo.Group
---@return string
local function summary_row(group)
  return ('<tr><th><a href="#%s">%s</a></th>%s</tr>'):format(anchor(group.name), group.name,
    each(group.columns, function(cells)
      return '<td><div class="bar">' .. each(grades.count(cells), function(entry)
        return ('<span class="%s" style="flex-grow: %d">%d %s</span>'):format(class_of(entry.grade),
          entry.count, entry.count, entry.grade)
      end) .. "</div></td>"
    end))
end

---@param engine albedo.Graded
---@param index integer
---@return string
local function worst_case(engine, index)
  local worst, name = grades.worst(engine.cells), name_of(engine, index)
  if not worst then return "<p>" .. name .. " has nothing that these checks need.</p>" end
  local result = worst.result
  local frame = result.replay and ('<iframe src="%s#small" title="The replay"></iframe>')
    :format(address(engine, result.replay))
    or "<p>" .. escape(result.note or "No replay.") .. "</p>"
  return ("<figure><figcaption>%s %s%s<br><small>%s</small></figcaption>%s</figure>"):format(name,
    escape(result.name), links(engine, result), escape(worst.detail:match "[^\n]*"), frame)
end

---@param engine albedo.Graded
---@param cell albedo.Cell
---@return string
local function check_cell(engine, cell)
  return ('<td class="%s"><details><summary><b>%s</b> %s%s</summary><pre>%s</pre></details></td>')
    :format(class_of(cell.grade), cell.grade, escape(cell.brief), links(engine, cell.result),
      escape(cell.detail))
end

---@param engines albedo.Graded[]
---@param group albedo.Group
---@return string
local function group_table(engines, group)
  local rows = each(group.rows, function(row)
    return ("<tr><th>%s</th>%s<td>%s</td></tr>"):format(escape(row.name),
      each(row.cells, function(cell, i) return check_cell(engines[i], cell) end), plots.check(row))
  end)
  return ('<table id="%s"><tr class="head"><th>%s</th>%s<th class="curve"></th></tr>%s</table>')
    :format(anchor(group.name), group.name, headings(engines), rows)
end

---@param engines albedo.Graded[]
---@param groups albedo.Group[]
---@param command string which made it
---@return string html
return function(engines, groups, command)
  return (assert(utils.readfile(TEMPLATE)):gsub("{{(%a+)}}", {
    command = escape(command),
    headings = headings(engines),
    legend = each(engines, name_of),
    summary = each(groups, summary_row),
    worst = each(engines, worst_case),
    plots = each(groups, function(group)
      return ("<figure><figcaption>%s</figcaption>%s</figure>"):format(group.name,
        plots.group(group))
    end),
    tables = each(groups, function(group) return group_table(engines, group) end),
  }))
end
