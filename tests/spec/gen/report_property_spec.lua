-- The property behind the report: when `unchecked` is empty, no script reaches a memory error.
-- A header starts with most annotations left out, and gets back only those of the declarations
-- that the report lists. ALBEDO_SEEDS=3-20 tries other headers.
local build = require "tests.spec.support.build"
local families = require "tests.spec.gen.families"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"

local FIRST, LAST = (os.getenv "ALBEDO_SEEDS" or "1-2"):match "(%d+)%-(%d+)"

local function pick(list) return list[math.random(#list)] end

local function make_lines()
  local lines = {}
  for number = 1, 2 * #families.list do
    local names = {}
    for _, kind in ipairs { "count", "items", "free", "Options" } do
      names[kind] = pick(families.names[kind])
    end
    local text = families.list[number % #families.list + 1]:gsub("@", number):gsub("%$(%a+)", names)
    for line in text:gmatch "[^\n]+" do
      local head, body = line:match "^(.*) => (.*)"
      lines[#lines + 1] = { head = head or line, body = body, has_words = math.random(4) == 1 }
    end
  end
  return lines
end

local function write_sources(game, lines)
  local header, source = {}, { '#include "game.h"', families.helpers }
  for i, line in ipairs(lines) do
    local own = line.head:match "^#(.*)"
    local head = line.head:gsub("<(.-)>", line.has_words and "ALB(%1)" or "")
    header[i] = own and "" or head .. (line.body and ";" or "")
    source[#source + 1] = own
      or line.body and line.head:gsub("<.->", ""):gsub("ALB%b()", "") .. " { " .. line.body .. " }"
  end
  files.write(game.folder .. "/game.h", "#include <albedo/annotate.h>\n" .. families.prelude
    .. "#line 1\n" .. table.concat(header, "\n"))
  files.write(game.folder .. "/game.c", table.concat(source, "\n"))
end

--- Follows the generator's errors and its report until they list nothing.
local function follow_report(game, lines)
  for _ = 1, 8 do
    write_sources(game, lines)
    local result, listed = game:gen(), {}
    for line in result.stderr:gmatch "game%.h:(%d+): error" do listed[tonumber(line)] = true end
    for _, entry in ipairs(result.status == 0 and game:report().unchecked or {}) do
      listed[entry.line] = true
    end
    if not next(listed) then return end
    for number in pairs(listed) do lines[number].has_words = true end
  end
  error("the report is not empty: " .. game:read "game.report.json")
end

--- Each function, with the type of each parameter.
local function signatures(lines)
  local list = {}
  for _, line in ipairs(lines) do
    local name, parameters = line.head:gsub("<.->", ""):gsub("ALB%b()", ""):match "([%w_]+)(%b())"
    if line.body then
      local types = { ("%q"):format(name) }
      for parameter in parameters:sub(2, -2):gsub("%b()%b()", "(*)"):gmatch "[^,]+" do
        local type = parameter:gsub("const", ""):match "[%w_]+"
        if type:find "^%l" and parameter:find "%*" then type = "list" end
        if parameter:find "%(" then type = "function" end
        types[#types + 1] = type ~= "void" and ("%q"):format(type) or nil
      end
      list[#list + 1] = "{" .. table.concat(types, ", ") .. "}"
    end
  end
  return "return {" .. table.concat(list, ",\n") .. "}"
end

describe("a header with nothing unchecked", function()
  for seed = tonumber(FIRST), tonumber(LAST) do
    it("lets no random script reach a memory error, with seed " .. seed, function()
      math.randomseed(seed)
      local game, lines = project.new "", make_lines()
      follow_report(game, lines)
      files.write(game.folder .. "/signatures.lua", signatures(lines))
      local built = game:albedo { "build", "game", "game.h", "game.c", "--", "-O0",
        table.unpack(build.flags) }
      assert.equal(0, built.status, built.stderr)
      -- What is not `owned` leaks, which is no error here.
      local result = game:albedo({ "run", files.root .. "/tests/spec/gen/random_script.lua", seed },
        { ASAN_OPTIONS = "detect_leaks=0" })
      assert.equal(0, result.status, result.stderr:sub(1, 3000) .. game:read "game.h")
      assert.is_true(tonumber(result.stdout) > 0.85, "too few functions ran: " .. result.stdout)
    end)
  end
end)
