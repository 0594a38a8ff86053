-- Drafts rules for a header, and tells which words they give to what.
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"

local draft = {}
draft.__index = draft

local function matches(pattern, name)
  local before, choices, after = pattern:match "^(.-){(.-)}(.*)$"
  if not before then
    return name:find("^" .. pattern:gsub("%.", "%%."):gsub("%*", "[^.]*") .. "$") ~= nil
  end
  for choice in (choices .. ","):gmatch "(.-)," do
    if matches(before .. choice .. after, name) then return true end
  end
  return false
end

local function selects(patterns, name)
  local is_selected = false
  for exclusion, pattern in patterns:gsub(",%s+", ","):gmatch "(!?)(%S+)" do
    if matches(pattern, name) and exclusion == "!" then return false end
    is_selected = is_selected or matches(pattern, name)
  end
  return is_selected
end

local function read_rules(text)
  local rules, env = {}, {}
  for _, verb in ipairs { "functions", "params", "fields", "types" } do
    env[verb] = function(names, members, words)
      table.insert(rules, { names = names, members = words and members, words = words or members })
    end
  end
  assert(load(text, "=rules", "t", env))()
  return rules
end

local function run(game, ...)
  local result = game:gen(...)
  assert(result.status == 0, result.stderr)
end

--- Raises unless the generator accepts the file, as written and with its doubtful rules enabled.
--- `rules` are those that the user has already.
function draft.new(header, rules)
  local game = project.new(header, { ["own.lua"] = rules or "" })
  run(game, "--rules", "own.lua", "--suggest", "rules.lua")
  local text = game:read "rules.lua"
  local enabled = text:gsub("\n%-%-(%l+%()", "\n%1"):gsub("\n%-%-  ", "\n  ")
  files.write(game.folder .. "/enabled.lua", enabled)
  if enabled ~= text then run(game, "--rules", "own.lua", "--rules", "enabled.lua") end
  run(game, "--rules", "own.lua", "--rules", "rules.lua")
  return setmetatable({ game = game, text = text, sure = read_rules(text),
    all = read_rules(enabled) }, draft)
end

local function words_in(rules, first, name, member, position)
  local words = {}
  for i = first, #rules do
    local rule = rules[i]
    local is_chosen = rule.members == (member and position)
      or member and type(rule.members) == "string" and selects(rule.members, member)
    if is_chosen and selects(rule.names, name) then
      table.insert(words, (rule.words:gsub("%$1", function()
        return name:match((rule.names:gsub("{.*}", "(.*)")))
      end)))
    end
  end
  return table.concat(words, ", ")
end

--- Each line is `name: words` for a function or type, or `name 2 member: words`. Doubtful words
--- follow a `?`.
function draft:expect(lines)
  for line in lines:gmatch "%S[^\n]*" do
    local subject = line:match "^(.-):"
    local name, position, member = subject:match "^(%S+) (%d+) (%S+)$"
    name, position = name or subject, tonumber(position)
    local sure = words_in(self.sure, 1, name, member, position)
    local doubtful = words_in(self.all, #self.sure + 1, name, member, position)
    local found = ("%s: %s%s"):format(subject, sure, doubtful ~= "" and " ? " .. doubtful or "")
    require "luassert".equal(line, (found:gsub(" +", " "):gsub(" $", "")))
  end
  return self
end

return draft
