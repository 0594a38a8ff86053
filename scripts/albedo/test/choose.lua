-- Chooses the scenes of a run, by their files, names, tags and shard.
local choose = {}

---@param name string
---@param wanted string plain text, or a Lua pattern
---@return boolean
local function holds(name, wanted)
  local is_pattern, found = pcall(string.find, name, wanted)
  return (is_pattern and found or name:find(wanted, 1, true)) ~= nil
end

---@param name string
---@param lists string[] of tags, separated by commas
---@return boolean
local function has_tag(name, lists)
  for wanted in table.concat(lists, ","):gmatch "[^,#%s]+" do
    local whole_tag = "#" .. wanted:gsub("%p", "%%%0") .. "[^%w_\x80-\xFF-]"
    if (name .. " "):find(whole_tag) then return true end
  end
  return false
end

---@param name string a scene's full name
---@param options albedo.TestOptions
---@return boolean
function choose.matches(name, options)
  if has_tag(name, options.exclude_tags) then return false end
  if #options.tags > 0 and not has_tag(name, options.tags) then return false end
  for _, filter in ipairs(options.filter) do
    if holds(name, filter) then return true end
  end
  return #options.filter == 0
end

---A shell's wildcards would mean something else in a Lua pattern, where `a*.lua` matches any name.
---@param wanted string
---@return string? pattern for the whole name, if `wanted` has wildcards and nothing that is Lua's
local function from_wildcards(wanted)
  if not wanted:find "[*?]" or wanted:find "[%%^$]" or wanted:find "%.%*" then return nil end
  return "^" .. wanted:gsub("%p", { ["*"] = ".*", ["?"] = ".", ["."] = "%.", ["-"] = "%-",
    ["+"] = "%+", ["("] = "%(", [")"] = "%)" }) .. "$"
end

---@param name string of a file or a folder
---@param paths string[] the ways to write its path, which a pattern with a slash is tried on
---@param patterns string[]
---@return boolean
function choose.matches_file(name, paths, patterns)
  for _, wanted in ipairs(patterns) do
    for _, text in ipairs(wanted:find "/" and paths or { name }) do
      if holds(text, from_wildcards(wanted) or wanted) then return true end
    end
  end
  return false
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
