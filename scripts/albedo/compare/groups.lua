-- Arranges the engines' grades by group and by check.

---@class albedo.Row
---@field name string less its group's
---@field cells albedo.Cell[] one for each engine

---@class albedo.Group
---@field name string
---@field rows albedo.Row[]
---@field columns albedo.Cell[][] for each engine, its cells in the order of the rows

---@param engines albedo.Graded[] which have all run the same checks
---@return albedo.Group[]
return function(engines)
  local groups = {}
  for index, first in ipairs(engines[1].cells) do
    local group_name, name = first.result.name:match "^(.-): (.*)"
    if #groups == 0 or groups[#groups].name ~= group_name then
      table.insert(groups, { name = group_name, rows = {}, columns = {} })
    end
    local group, row = groups[#groups], { name = name, cells = {} }
    for i, engine in ipairs(engines) do
      row.cells[i], group.columns[i] = engine.cells[index], group.columns[i] or {}
      table.insert(group.columns[i], row.cells[i])
    end
    table.insert(group.rows, row)
  end
  return groups
end
