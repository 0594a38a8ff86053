-- Edits a failing case's choices until no smaller case fails: fewer of them, lesser integers, and
-- rounder numbers.
local choices = require "albedo.scene.choices"

-- An integer is tried at each of this many values from its least. Beyond them, the search halves.
local TRIED_IN_TURN = 256

-- The most choices that one element of a list is expected to take.
local LONGEST_ELEMENT = 64

local MOST_ROUNDS = 8

---@class albedo.Shrinking
---@field best albedo.Choice[]
---@field fails fun(given: albedo.Choice[]): albedo.Choice[]? what was drawn, if it fails as before
---@field changed boolean

---@param search albedo.Shrinking
---@param index integer
---@param value any
---@param rank integer?
---@return albedo.Choice[] copy with one value replaced
local function with(search, index, value, rank)
  local given, old = table.move(search.best, 1, #search.best, 1, {}), search.best[index]
  given[index] = { kind = old.kind, low = old.low, high = old.high, value = value, rank = rank }
  return given
end

---@param search albedo.Shrinking
---@param given albedo.Choice[]
---@return boolean taken
local function try(search, given)
  local made = search.fails(given)
  if made then search.best, search.changed = made, true end
  return made ~= nil
end

---@param a albedo.Choice
---@param b albedo.Choice?
---@return boolean
local function alike(a, b)
  return b ~= nil and a.kind == b.kind and a.low == b.low and a.high == b.high
end

---The integer at `index` may be the length of a list. An element that begins at `first` would end
---just before a like choice, so each such run is taken out, with the length one less.
---@param search albedo.Shrinking
---@param index integer
---@param first integer
---@return boolean
local function drop_element(search, index, first)
  local best, tries = search.best, 0
  for after = first + 1, math.min(first + LONGEST_ELEMENT, #best) do
    if alike(best[first], best[after]) and tries < 4 then
      local given = with(search, index, best[index].value - 1)
      table.move(given, after, #given + after - first, first)
      if try(search, given) then return true end
      tries = tries + 1
    end
  end
  return false
end

---@param search albedo.Shrinking
---@param index integer
---@param counts fun(given: albedo.Choice[]): integer how many choices a case draws
local function shorten(search, index, counts)
  local function above_least() return search.best[index].value > search.best[index].low end
  if not above_least() then return end
  if counts(with(search, index, search.best[index].value - 1)) >= #search.best then return end
  local first = index + 1
  while first < #search.best and above_least() do
    if not drop_element(search, index, first) then first = first + 1 end
  end
end

---@param search albedo.Shrinking
---@param index integer
local function lessen(search, index)
  local passes = search.best[index].low
  for _ = 1, TRIED_IN_TURN do
    if passes == search.best[index].value or try(search, with(search, index, passes)) then
      return
    end
    passes = passes + 1
  end
  passes = passes - 1
  while math.ult(1, search.best[index].value - passes) do
    local middle = passes + (search.best[index].value - passes >> 1)
    if not try(search, with(search, index, middle)) then passes = middle end
  end
end

---A number only ever gets shorter. The rank stops a direction or a rotation from going back.
---@param search albedo.Shrinking
---@param index integer
local function simplify(search, index)
  local choice = search.best[index]
  for rank, value in ipairs(choices.simpler[choice.kind](choice)) do
    if choice.kind ~= "number" and rank == choice.rank then return end
    if try(search, with(search, index, value, rank)) then return end
  end
end

---@param search albedo.Shrinking
---@param integers boolean which choices to visit: those, or the others
---@param visit fun(search: albedo.Shrinking, index: integer)
local function each(search, integers, visit)
  local index = 1
  while search.best[index] do
    if (search.best[index].kind == "integer") == integers then visit(search, index) end
    index = index + 1
  end
end

---@param failing albedo.Choice[]
---@param fails fun(given: albedo.Choice[]): albedo.Choice[]?
---@param counts fun(given: albedo.Choice[]): integer
---@return albedo.Choice[]
return function(failing, fails, counts)
  local search = { best = failing, fails = fails }
  for _ = 1, MOST_ROUNDS do
    search.changed = false
    each(search, true, lessen)
    each(search, true, function(_, index) shorten(search, index, counts) end)
    each(search, false, simplify)
    if not search.changed then break end
  end
  return search.best
end
