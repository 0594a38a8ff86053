-- The command line of `albedo test`.
local argparse = require "argparse"
local discover = require "albedo.test.discover"
local tolerance = require "albedo.test.tolerance"

local options = {}

options.HELP = [[
usage: albedo test PATH... [OPTION...]
       albedo test --merge REPORT... [--junit FILE] [--tap]

Runs physics scenes. A PATH is a scene file or a folder. A folder gives every *.lua and
*.scene.json at any depth, except *.d.lua and files or folders whose names start with . or _
Each of those files is executed, even by --list.

  --engine FILE      run on the engine of this Lua adapter (default: the sandbox)
  --pattern PATTERN  of a folder's files, only those whose name has this text or Lua pattern in
                     it, or fits these wildcards; may be repeated
  --exclude PATTERN  leave out the files and folders that match in that way; may be repeated
  --filter PATTERN   only the scenes whose full name has this text or Lua pattern in it;
                     may be repeated
  --tags A,B         only the scenes with #A or #B in their full name
  --exclude-tags A,B leave out those scenes
  --shard I/N        only the Ith of N shares of the scenes, from 1/N to N/N
  --jobs N           worker processes (default: one for each core)
  --timeout SECONDS  the limit for each scene (default: 60; 0 is none)
  --seed N           the seed of scenes' random generators (default: fixed for each scene)
  --dt SECONDS       the length of a step, where a scene sets none (default: 1/240)
  --repeat N         run each scene with N seeds, counting up from --seed or 1
  --strict           a skipped scene fails
  --list             name the scenes, and run none
  --watch            run again whenever a file that the run used changes

  --junit FILE       also write a JUnit XML report
  --tap              print TAP
  --out DIR          where failed scenes' pictures and replays go (default: albedo-out)
  --replay           write them for passing scenes too
  --merge            join the JUnit reports of all the shards of one run

  --golden DIR       compare each step with the traces in this folder
  --record           write those traces instead
  --tolerance X      the greatest difference allowed in any number (default: 1e-6); FIELD=X for
                     one of pos, rot, vel, spin, values, pos.y, values.NAME; may be repeated
  --end-only         compare, or record, only the state in which each scene ends

  -h, --help         show this

Environment:
  ALBEDO_SEED        the seed, where --seed is not given
  ALBEDO_THREE       the folder of three.js, for replays (default: Debian's)
  NO_COLOR           if set, no colours
  CI                 if set, no colours and no progress line

Exit status: 0 all passed, 1 something failed or no scene was found, 2 wrong usage.
]]

options.DEFAULTS = { timeout = 60, out = "albedo-out" }

local MOST_JOBS, MOST_REPEATS, LONGEST_TIMEOUT = 1024, 100000, 1e6

---@class albedo.Shard
---@field index integer
---@field count integer

---@class albedo.TestOptions
---@field paths string[]
---@field pattern string[]
---@field exclude string[]
---@field filter string[]
---@field tags string[] each may be a list with commas
---@field exclude_tags string[]
---@field repeat integer?
---@field strict boolean?
---@field engine string?
---@field shard albedo.Shard?
---@field jobs integer?
---@field timeout number
---@field seed integer?
---@field dt string? as it was written
---@field list boolean?
---@field watch boolean?
---@field junit string?
---@field tap boolean?
---@field out string
---@field replay boolean?
---@field merge boolean?
---@field golden string?
---@field record boolean?
---@field tolerance string[] as given
---@field limits albedo.Tolerances
---@field end_only boolean?
---@field help boolean?

---@param word string?
---@return integer?
local function whole(word)
  return word and word:find "^-?%d+$" and math.tointeger(tonumber(word)) or nil
end

---@param value number?
---@param least number
---@param most number
---@return number?
local function within(value, least, most)
  return value and value >= least and value <= most and value or nil
end

---@param word string
---@return albedo.Shard?
function options.shard(word)
  local before, after = word:match "^(%d+)/(%d+)$"
  local index, count = whole(before), whole(after)
  return count and within(index, 1, count) and { index = index, count = count }
end

---@param word string a number or a fraction
---@return number?
function options.dt(word)
  local above, below = word:match "^(.*)/(.*)$"
  above, below = tonumber(above or word), tonumber(below or 1)
  return within(above and below and above / below, 1e-6, 1)
end

local PATH = { "a path", function(word) return word ~= "" and word end }
local PATTERN = { "a pattern", PATH[2], repeated = true }
local TAGS = { "tags, such as slow,mesh", function(word) return word:find "[^,#%s]" and word end,
  repeated = true }

-- What each option takes, and how that is read.
---@type table<string, { [1]: string, repeated: boolean?, [2]: fun(word: string): any }>
local VALUES = {
  filter = { "text", function(word) return word end, repeated = true },
  pattern = PATTERN,
  exclude = PATTERN,
  tags = TAGS,
  exclude_tags = TAGS,
  engine = PATH,
  junit = PATH,
  out = PATH,
  golden = PATH,
  shard = { "I/N with I from 1 to N, such as 2/4", options.shard },
  seed = { "a whole number", whole },
  dt = { "seconds from 1e-6 to 1, such as 1/60",
    function(word) return options.dt(word) and word end },
  jobs = {
    "a whole number from 1 to " .. MOST_JOBS,
    function(word) return within(whole(word), 1, MOST_JOBS) end,
  },
  ["repeat"] = {
    "a whole number from 1 to " .. MOST_REPEATS,
    function(word) return within(whole(word), 1, MOST_REPEATS) end,
  },
  timeout = {
    "seconds from 0 to 1e6",
    function(word) return within(tonumber(word), 0, LONGEST_TIMEOUT) end,
  },
  tolerance = {
    "a finite number, 0 or more, or FIELD=NUMBER for pos, rot, vel, spin or values",
    function(word) return tolerance.parse(word) and word end,
    repeated = true,
  },
}

local FLAGS = { "list", "watch", "tap", "replay", "merge", "record", "end_only", "strict" }

local NEEDS = { record = "golden", tolerance = "golden", end_only = "golden" }
local EXCLUDES = {
  list = { "junit", "tap", "record", "replay" },
  merge = {
    "engine", "shard", "jobs", "timeout", "seed", "list", "watch", "out", "replay", "golden",
    "pattern", "exclude", "filter", "tags", "exclude_tags", "repeat", "dt",
  },
  golden = { "repeat" },
}

---@param name string a field of the options
---@return string
function options.flag(name) return "--" .. name:gsub("_", "-") end

---`albedo compare` shares some of the options.
---@param names string[] of the options that take a value
---@param flags string[]
---@return table parser
function options.parser(names, flags)
  local parser = argparse("albedo"):add_help(false)
  parser:argument("paths"):args "*"
  for _, name in ipairs(names) do
    local value = VALUES[name]
    local option = parser:option(options.flag(name)):convert(function(word)
      local problem = ("%s takes %s, not '%s'"):format(options.flag(name), value[1], word)
      return value[2](word) or nil, problem
    end)
    if value.repeated then option:count "*" end
  end
  for _, name in ipairs(flags) do parser:flag(options.flag(name)) end
  parser:flag "-h --help"
  return parser
end

---@param given table
---@return string? problem
local function conflict(given)
  local flag = options.flag
  local function has(name)
    return given[name] and not ((VALUES[name] or {}).repeated and #given[name] == 0)
  end
  for name, needed in pairs(NEEDS) do
    if has(name) and not has(needed) then return flag(name) .. " needs " .. flag(needed) end
  end
  for name, others in pairs(EXCLUDES) do
    for _, other in ipairs(given[name] and others or {}) do
      if has(other) then return flag(other) .. " does not go with " .. flag(name) end
    end
  end
  for _, path in ipairs(given.merge and {} or given.paths) do
    local refusal = discover.refusal(path)
    if refusal then return refusal end
  end
  if #given.paths > 0 then return nil end
  return given.merge and "no report given" or "no scene file or folder given"
end

---@param args string[]
---@return albedo.TestOptions? options
---@return string? problem
function options.parse(args)
  local names = {}
  for name in pairs(VALUES) do table.insert(names, name) end
  local ok, given = options.parser(names, FLAGS):pparse(args)
  if not ok then return nil, given end
  local problem = not given.help and conflict(given)
  if problem then return nil, problem end
  for name, default in pairs(options.DEFAULTS) do given[name] = given[name] or default end
  if given["repeat"] then given.seed = given.seed or whole(os.getenv "ALBEDO_SEED") end
  given.limits = tolerance.parse(given.tolerance[1] and table.concat(given.tolerance, ","))
  return given
end

return options
