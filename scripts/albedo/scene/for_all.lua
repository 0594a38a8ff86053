-- s:for_all: checks random cases, and shrinks one that fails.
local check = require "albedo.scene.check"
local choices = require "albedo.scene.choices"
local mistake = require "albedo.scene.mistake"
local paste = require "albedo.scene.paste"
local random = require "albedo.scene.random"
local shrink = require "albedo.scene.shrink"
local transcript = require "albedo.scene.transcript"
local undo = require "albedo.scene.undo"

local for_all = {}

local MOST_CASES = 1000000

-- Shrinking is bounded by work and not by the clock, so that every run prints the same case.
local MOST_TRIES, MOST_STEPS = 5000, 50000

-- A case that makes more calls than these is printed as a call of its check.
local MOST_CALLS, MOST_PRINTED_CALLS = 1000, 40

---The assertions that ask the engine themselves, so that their arguments say all.
local SELF_CONTAINED = {
  touching = true, exact_contact = true, exact_distance = true, exact_sweep = true, at_rest = true,
}

---@class albedo.Outcome
---@field problem any what was raised
---@field way string the same for cases that fail alike
---@field failed albedo.Failed?
---@field skipped boolean

---@class albedo.Property
---@field stage albedo.Stage
---@field mark albedo.Mark
---@field source albedo.Random
---@field draw function
---@field check function
---@field tries integer
---@field steps integer
---@field interrupted boolean? the observer has raised, which ends the scene

---@param problem any
---@return boolean
local function is_failure(problem) return (getmetatable(problem) or {}).__type == "failure" end

---@param property albedo.Property
---@param case any
local function run_check(property, case)
  if property.check(case) == false then
    property.stage.fail(mistake.position() .. "the check returned false", 0)
  end
end

---Plays `action` from the scene's state before the cases. Nil if it passes.
---@param property albedo.Property
---@param action function
---@return albedo.Outcome?
local function attempt(property, action)
  local stage = property.stage
  undo.back_to(stage, property.mark)
  stage.failed = nil
  local ok, problem = pcall(action)
  property.steps = property.steps + stage.steps - property.mark.steps
  if property.interrupted then error(problem, 0) end
  if ok then return nil end
  local text, skipped = tostring(problem), stage.outcome == "skipped"
  local failed = is_failure(problem) and text:find "assert%.[%w_]+ failed" and stage.failed or nil
  local fault = failed and failed.faults and failed.faults[1]
  local way = ("%s %s %s"):format(is_failure(problem), text:match "^.-:%d+:", fault and fault.kind)
  stage.outcome = nil
  return { problem = problem, way = skipped and "skipped" or way, failed = failed,
    skipped = skipped }
end

---Like `attempt`, for a smaller case. Whether it fails in the same way, while there is work left.
---@param property albedo.Property
---@param way string
---@param action function
---@return boolean
local function still_fails(property, way, action)
  if property.tries >= MOST_TRIES or property.steps >= MOST_STEPS then return false end
  property.tries = property.tries + 1
  return (attempt(property, action) or {}).way == way
end

---@class albedo.Tally
---@field count integer of the cases that failed
---@field chosen albedo.Outcome? to be shrunk: the worst, or the first if no error was measured
---@field choices albedo.Choice[]? of that case
---@field worst albedo.Fault?
---@field errors integer of those, the ones that raised an error and failed no assertion

---@param property albedo.Property
---@param n integer
---@return albedo.Tally
local function run_cases(property, n)
  local tally = { count = 0, errors = 0 }
  for _ = 1, n do
    local chooser, drawn = choices.chooser(property.source), false
    local outcome = attempt(property, function()
      local case = property.draw(chooser)
      drawn = true
      run_check(property, case)
    end)
    if outcome and outcome.skipped then property.stage.outcome = "skipped" end
    if outcome and (outcome.skipped or not drawn) then error(outcome.problem, 0) end
    if outcome then
      tally.count = tally.count + 1
      tally.errors = tally.errors + (is_failure(outcome.problem) and 0 or 1)
      tally.chosen, tally.choices = tally.chosen or outcome, tally.choices or chooser.made
      for _, fault in ipairs(outcome.failed and outcome.failed.faults or {}) do
        if not tally.worst or fault.excess > tally.worst.excess then
          tally.worst, tally.chosen, tally.choices = fault, outcome, chooser.made
        end
      end
    end
  end
  return tally
end

---@param property albedo.Property
---@param tally albedo.Tally
---@return albedo.Choice[]
local function smallest_choices(property, tally)
  return shrink(tally.choices, function(given)
    local chooser = choices.chooser(property.source, given)
    local function play() run_check(property, (property.draw(chooser))) end
    return still_fails(property, tally.chosen.way, play) and chooser.made or nil
  end, function(given)
    local chooser = choices.chooser(property.source, given)
    attempt(property, function() property.draw(chooser) end)
    return #chooser.made
  end)
end

---Takes out the time that passes, and then each call, wherever the case fails without it.
---@param property albedo.Property
---@param way string
---@param calls albedo.Call[]
---@param failed albedo.Failed
---@return albedo.Call[]? calls nil if they do not fail as the case does
local function fewest_calls(property, way, calls, failed)
  local function fails(these)
    return still_fails(property, way, function() transcript.play(property.stage, these, failed) end)
  end
  local function unwritable(value) return value == transcript.UNWRITABLE end
  local all, steps = table.move(calls, 1, #calls, 2, { failed }), {}
  for i, call in ipairs(all) do
    if #all > MOST_CALLS or transcript.holds(call.arguments, unwritable) then return nil end
    steps[i], call.step = call.step, property.mark.steps
  end
  if not fails(calls) then
    for i, call in ipairs(all) do call.step = steps[i] end
    if not fails(calls) then return nil end
  end
  repeat
    local before = #calls
    for index = #calls, 1, -1 do
      local rest = calls[index] and transcript.without(calls, index, failed)
      if rest and fails(rest) then calls = rest end
    end
  until #calls == before
  return #calls <= MOST_PRINTED_CALLS and calls or nil
end

---@param property albedo.Property
---@param tally albedo.Tally
---@return fun() play the smallest case
---@return fun(since: integer): string write it as a scene, once it has been played
local function smallest_case(property, tally)
  local stage, given = property.stage, smallest_choices(property, tally)
  local log, drawn = transcript.new(stage), {}
  local function draw() return (property.draw(choices.chooser(property.source, given))) end
  local outcome = attempt(property, function()
    stage.transcript = log
    local case = draw()
    drawn.case, drawn.calls = log:copy(case), table.move(log.calls, 1, #log.calls, 1, {})
    run_check(property, case)
  end)
  local failed = outcome and outcome.failed
  stage.transcript, property.tries, property.steps = nil, 0, 0
  local calls = failed and SELF_CONTAINED[failed.name]
    and fewest_calls(property, tally.chosen.way, log.calls, failed)
  if failed and calls then
    return function() transcript.play(stage, calls, failed) end,
      function(since) return paste.of_calls(log, property.mark, calls, failed, since) end
  end
  return function() run_check(property, draw()) end,
    function() return paste.of_case(log, property.mark, drawn, property.check) end
end

---The cases are hidden from the observer, but for their calls of the engine, which may crash.
---@param property albedo.Property
---@return table resume is closed to end that
local function unobserved(property)
  local stage = property.stage
  local leaving, stepped, calling = stage.leaving, stage.stepped, stage.calling
  stage.leaving, stage.stepped = nil, nil
  stage.calling = calling and function()
    property.interrupted = true
    calling()
    property.interrupted = false
  end
  return setmetatable({}, {
    __close = function()
      stage.leaving, stage.stepped, stage.calling = leaving, stepped, calling
    end,
  })
end

---@param property albedo.Property
---@param n integer
---@return albedo.Tally, (fun())?, (fun(since: integer): string)?
local function search(property, n)
  local _ <close> = unobserved(property)
  local tally = run_cases(property, n)
  if tally.errors == n then error(tally.chosen.problem, 0) end -- a mistake in the check itself
  property.steps = 0
  if not tally.chosen then return tally end
  return tally, smallest_case(property, tally)
end

---@param tally albedo.Tally
---@param n integer
---@param outcome albedo.Outcome? of the smallest case
---@param scene string
---@return string
local function report(tally, n, outcome, scene)
  local lines = { ("%ss:for_all failed in %d of %d cases (%.3g%%)")
    :format(mistake.position(), tally.count, n, 100 * tally.count / n) }
  if tally.worst then table.insert(lines, "worst:  " .. tally.worst.text) end
  table.insert(lines, "The smallest case that was found:\n\n" .. scene .. "\n")
  if not outcome then
    table.insert(lines, "It passed when it was played again, so it depends on the cases before it.")
  end
  table.insert(lines, tostring((outcome or tally.chosen).problem))
  return table.concat(lines, "\n")
end

---Each case starts from the scene as it is now. The one that fails is left in it, for the report.
---@param stage albedo.Stage
---@param n any
---@param draw any
---@param verify any
function for_all.for_all(stage, n, draw, verify)
  local is_count = type(n) == "number" and math.tointeger(n) and n >= 1 and n <= MOST_CASES
  mistake.expect(is_count, "s:for_all: the count", "a whole number from 1 to 1e6", n)
  if stage.trying then mistake.raise "s:for_all cannot be called within a case of another" end
  local property = {
    stage = stage, mark = undo.mark(stage), source = random.random(stage), tries = 0, steps = 0,
    draw = check.callable("s:for_all: draw", draw),
    check = check.callable("s:for_all: check", verify),
  }
  stage.trying = true
  local _ <close> = setmetatable({}, { __close = function() stage.trying = false end })
  local tally, play, write = search(property, n | 0)
  if not (play and write) then return undo.back_to(stage, property.mark) end
  local since = stage.uses
  local outcome = attempt(property, play)
  local message = report(tally, n | 0, outcome, write(since))
  if is_failure(tally.chosen.problem) then stage.fail(message, 0) end
  error(message, 0)
end

return for_all
