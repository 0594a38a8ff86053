-- What there is to run, as a tree of files, `describe` blocks and scenes. It grows as workers load
-- the blocks, and gives out results in the tree's order, whichever worker finishes first.
local choose = require "albedo.test.choose"
local explain = require "albedo.test.explain"
local text = require "albedo.test.text"

---One scene or `it`, or an error outside any. Plain data.
---@class albedo.Result
---@field id string the same in every run and shard
---@field order string its place in the tree, such as "2.1.14"
---@field file string
---@field line integer?
---@field name string with the names of the `describe` blocks around it
---@field status "success"|"failure"|"error"|"pending"
---@field message string?
---@field output string? what it printed
---@field seconds number?
---@field outside boolean? it is no scene
---@field unrun boolean? it was skipped because of another error
---@field death "crash"|"timeout"? how it ended its worker
---@field state albedo.EndState?
---@field hash string?
---@field svg string?
---@field replay string?
---@field note string? why a picture or the replay is missing
---@field rerun string?
---@field engine string? its name
---@field findings albedo.Findings?
---@field scene string? the scene that it was made from, if that has another name
---@field seed integer? under --repeat
---@field title string? its name, without that seed

---@class albedo.Node
---@field parent albedo.Node?
---@field id integer
---@field order string
---@field file string
---@field line integer?
---@field name string
---@field title string the name, less `suffix`; empty for a file
---@field suffix string tells namesakes apart
---@field first_turn integer where dealing its scenes to shards starts
---@field leaf boolean?
---@field seed integer? under --repeat
---@field key string? unique among its siblings, but for the repeats of one scene
---@field children albedo.Node[]? the chosen ones, once it is loaded
---@field keys table<string, integer>? of all its children
---@field claimed boolean?
---@field unclaimed integer how many of it and all in it no worker has begun
---@field visitors integer the workers that are in it
---@field ready boolean? its setup has run
---@field result albedo.Result? a scene's result, or a block's first error
---@field before string? what loading and setup printed
---@field after string? what teardown printed

---@class albedo.Entry
---@field name string
---@field line integer?
---@field leaf boolean

---@class albedo.Plan
---@field root albedo.Node
---@field options albedo.TestOptions
---@field only table<integer, true>? the ids of the nodes to keep
---@field total integer the scenes that match the filter, in all shards
---@field digest integer of their ids
---@field chosen integer those of them that are to run here
---@field nodes table<albedo.Result, albedo.Node>
local Plan = {}
Plan.__index = Plan

---@param node albedo.Node?
---@param count integer
local function add_unclaimed(node, count)
  while node do
    node.unclaimed = node.unclaimed + count
    node = node.parent
  end
end

---@param parent albedo.Node?
---@param index integer
---@param key string
---@param node table
---@return albedo.Node
local function new_node(parent, index, key, node)
  node.parent, node.key, node.unclaimed, node.visitors = parent, key, 0, 0
  node.id = text.hash(key, parent and parent.id)
  node.order = (parent and parent.parent and parent.order .. "." or "") .. index
  return node
end

---@param block albedo.Node
---@param child albedo.Node
function Plan:adopt(block, child)
  if self.only and not self.only[child.id] then return end
  table.insert(block.children, child)
  add_unclaimed(child, 1)
  if not child.leaf then return end
  self.chosen = self.chosen + 1
  if self.options.list then self:settle(child, { status = "success" }) end
end

---@param files albedo.SceneFile[]
---@param options albedo.TestOptions
---@param only table<integer, true>?
---@return albedo.Plan
function Plan.new(files, options, only)
  local root = new_node(nil, #files + 1, "", { name = "albedo test", file = "", children = {} })
  root.claimed = true
  local self = setmetatable(
    { root = root, options = options, only = only, total = 0, digest = 0, chosen = 0, nodes = {} },
    Plan)
  for i, file in ipairs(files) do
    local node = new_node(root, i, file.key,
      { file = file.path, name = file.path, title = "", suffix = "", first_turn = i - 2 })
    self:adopt(root, node)
    if file.problem then self:settle(node, { status = "error", message = file.problem }) end
  end
  return self
end

---@param node albedo.Node
function Plan.claim(node)
  if not node.claimed then add_unclaimed(node, -1) end
  node.claimed = true
end

---Gives a node its result, unless it has one: each worker in a block meets that block's errors.
---@param node albedo.Node
---@param result table
function Plan:settle(node, result)
  if node.result then return end
  Plan.claim(node)
  result.id, result.order = ("%016x"):format(node.id), node.order
  result.file, result.line, result.name = node.file, node.line, node.name
  result.outside = not node.leaf or nil
  if node.seed then result.seed, result.title = node.seed, node.title .. node.suffix end
  if self.options.strict then explain.fail_if_skipped(result) end
  node.result, self.nodes[result] = result, node
end

---Gives up all in a block that no worker has begun.
---@param block albedo.Node
---@param reason string
function Plan:abandon(block, reason)
  for _, child in ipairs(block.unclaimed > 0 and block.children or {}) do
    if child.leaf and not child.claimed then
      self:settle(child, { status = "pending", message = "not run: " .. reason, unrun = true })
    end
    Plan.claim(child)
    self:abandon(child, reason)
  end
end

---Namesakes are numbered, so that a name picks one scene.
---@param entries albedo.Entry[]
---@return table<string, integer> indices by key
---@return string[] suffixes
local function tell_apart(entries)
  local indices, suffixes, counts = {}, {}, {}
  for i, entry in ipairs(entries) do
    local base, suffix = (entry.leaf and "scene " or "block ") .. entry.name, ""
    while indices[base .. suffix] do
      counts[base] = (counts[base] or 1) + 1
      suffix = (" (%d)"):format(counts[base])
    end
    indices[base .. suffix], suffixes[i] = i, suffix
  end
  return indices, suffixes
end

---Under --repeat, a scene is one child for each seed.
---@param block albedo.Node
---@param entries albedo.Entry[]
---@param suffixes string[]
---@param options albedo.TestOptions
---@return albedo.Node[]
local function new_children(block, entries, suffixes, options)
  local children, keys = {}, {}
  for key, i in pairs(block.keys) do keys[i] = key end
  for i, entry in ipairs(entries) do
    local suffix, repeats = block.suffix .. suffixes[i], entry.leaf and options["repeat"]
    local title = block.title == "" and entry.name or block.title .. " " .. entry.name
    for turn = 1, repeats or 1 do
      local seed = repeats and (options.seed or 1) + turn - 1 or nil
      local mark = seed and (" [seed=%d]"):format(seed) or ""
      local child = new_node(block, #children + 1, keys[i] .. mark,
        { file = block.file, line = entry.line, leaf = entry.leaf, seed = seed })
      child.title, child.suffix, child.name = title, suffix, title .. suffix .. mark
      child.key, child.first_turn = keys[i], child.id >> 32
      table.insert(children, child)
    end
  end
  return children
end

---@param block albedo.Node
---@param children albedo.Node[]
function Plan:adopt_chosen(block, children)
  local scenes, matching = {}, {}
  for _, child in ipairs(children) do
    if child.leaf and choose.matches(child.title .. child.suffix, self.options) then
      table.insert(scenes, child)
      matching[child] = true
      self.total, self.digest = self.total + 1, self.digest + child.id
    end
  end
  local others = self.options.shard and choose.deal(block, scenes, self.options.shard) or {}
  for _, child in ipairs(children) do
    if not child.leaf or matching[child] and not others[child] then self:adopt(block, child) end
  end
end

---Takes in what a worker found in a block.
---@param block albedo.Node
---@param entries albedo.Entry[]
---@return table<string, integer>? indices of the entries by key, unless another worker found others
function Plan:load(block, entries)
  local indices, suffixes = tell_apart(entries)
  if not block.keys then
    block.keys, block.children = indices, {}
    self:adopt_chosen(block, new_children(block, entries, suffixes, self.options))
  end
  for key in pairs(indices) do
    if not block.keys[key] then return nil end
  end
  for key in pairs(block.keys) do
    if not indices[key] then return nil end
  end
  return indices
end

---@param node albedo.Node
---@return boolean
local function is_finished(node) return node.unclaimed == 0 and node.visitors == 0 end

---@async
---@param node albedo.Node
---@param listener albedo.Listener
local function deliver(node, listener)
  while not (node.ready or is_finished(node)) do coroutine.yield() end
  if node.before then listener.output(node.before) end
  for _, child in ipairs(node.children or {}) do deliver(child, listener) end
  while not is_finished(node) do coroutine.yield() end
  if node.after then listener.output(node.after) end
  if node.result then listener.result(node.result) end
end

---Makes a function that tells the listener all that is next in order and will not change.
---@param listener albedo.Listener
---@return function
function Plan:deliverer(listener)
  return coroutine.wrap(function()
    deliver(self.root, listener)
    while true do coroutine.yield() end
  end)
end

---The name, less its ending, of a scene's picture, replay and trace.
---@param scene albedo.Node
---@return string
function Plan.stem(scene)
  local file = scene.file:match "([^/]*)$":gsub("%.lua$", ""):lower():gsub("%.scene%.json$", "")
  local id = (scene.id ~ scene.id >> 48) & 0xffffffffffff
  return ("%s.%s.%012x"):format(text.slug(file, 30), text.slug(scene.name, 60), id)
end

return Plan
