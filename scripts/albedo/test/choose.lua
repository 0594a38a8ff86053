-- Chooses the scenes of a run, by --filter and --shard.
local choose = {}

---@param name string
---@param filters string[]
---@return boolean
function choose.matches(name, filters)
  for _, filter in ipairs(filters) do
    local is_pattern, found = pcall(string.find, name, filter)
    if is_pattern and found or name:find(filter, 1, true) then return true end
  end
  return #filters == 0
end

---Deals one block's scenes to the shards in turn. It goes by their ids alone, so that all shards
---agree, whatever order each finds the scenes in.
---@param block albedo.Node
---@param scenes albedo.Node[]
---@param shard albedo.Shard
---@return table<albedo.Node, true> others those that fall to other shards
function choose.deal(block, scenes, shard)
  table.sort(scenes, function(a, b) return a.id < b.id end)
  local others = {}
  for turn, scene in ipairs(scenes) do
    if (block.first_turn + turn) % shard.count + 1 ~= shard.index then others[scene] = true end
  end
  return others
end

return choose
