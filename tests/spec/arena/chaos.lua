-- A mod that does at random all that a mod may, at every moment at which a mod can run.
local game = mod.root "game"

local VALUES = { 0, 1, 2, 3, 5, 12, 15, 20, 30, 40, 50, 64, 100, 600, 999, 1000, 9999, 10000,
  100000, -1, -100, 0.05, 0.1, 5e-324, 1e-160, 1e308, -1e308, 0 / 0, math.huge, math.maxinteger,
  math.mininteger, true, false, "", "hero", ("\xff"):rep(31) }
local COMPONENTS = { "Health", "Brain", "Weapon", "Spikes", "Warhead", "Lifetime", "Pickup",
  "Bounty", "Component", "Entity", "game.Health", "int", "" }

local function pick(list) return list[math.random(math.max(#list, 1))] end
local function value() return pick(VALUES) end
local function vector() return { value(), value(), value() } end
local function anyone() return pick(game.entities) end

local function scramble(object)
  local names = {}
  for name in pairs(object) do names[#names + 1] = name ~= "paused" and name or nil end
  local name = pick(names)
  if type(object[name]) == "userdata" and name ~= "target" then return scramble(object[name]) end
  for _ = 1, 10 do
    if pcall(function() object[name] = value() end) then return end
  end
end

local meddle

local DEEDS = {
  function() scramble(game) end,
  function() scramble(game.rules) end,
  function() scramble(game.armory) end,
  function(entity) scramble(assert(entity)) end,
  function(entity) scramble(assert(pick(entity.components))) end,
  function(entity) entity:add(pick(COMPONENTS)) end,
  function(entity) entity:remove(pick(COMPONENTS)) end,
  function(entity) entity:dismiss() end,
  function(entity) entity:hurt(value()) end,
  function(entity) entity:push(vector()) end,
  function(entity) entity:steer(vector()) end,
  function(entity) entity:jump() end,
  function(entity) entity:follow_tactic(game) end,
  function(entity) entity.target = math.random(4) > 1 and anyone() or nil end,
  function(entity) game:blast(entity, value(), value(), value()) end,
  function(entity) mod.override(entity, "think", function(_, self) meddle(self) end) end,
  function(entity) entity.think(anyone(), game) end,
  function(entity) entity.think = anyone().think end,
  function() game:spawn(math.random(-1, 8), vector()) end,
  function() game:spawn(math.random(0, 7), game:entrance()) end,
  function() mod.spawn("Entity", { mass = value(), radius = value() }) end,
  function() mod.spawn(pick(COMPONENTS)) end,
}

local done = {}

function meddle(entity)
  local index = math.random(#DEEDS)
  if pcall(DEEDS[index], entity or anyone()) and not done[index] then
    done[index], done.count = true, (done.count or 0) + 1
    if done.count == #DEEDS then print "every deed was done" end
  end
end

mod.on("tick", function() for _ = 1, 4 do meddle() end end)
mod.on("wave", function() meddle() end)
mod.on("hit", function(hit) pcall(scramble, hit) meddle(hit.victim) end)
for _, event in ipairs { "spawn", "death", "pickup" } do mod.on(event, meddle) end
