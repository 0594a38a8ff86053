-- Trees that are deep enough for the flat list, with each form of an array of owned pointers.
local albedo = require "albedo"
local modules = require "tests.spec.support.modules"

local FORMS = {
  Fixed = "struct Fixed *kids[3] ALB(owned);",
  Counted = "struct Counted *kids[4] ALB(owned, len(n)); int n;",
  Block = "struct Block **kids ALB(owned, len(n)); int n;",
  Roomy = "struct Roomy **kids ALB(owned, len(n), capacity(room)); int n, room;",
  Three = "struct Three **kids ALB(owned, len(3));",
  Flexible = "int n; struct Flexible *kids[] ALB(owned, len(n));",
}
local DEPTH = 40

local header = {}
for name, fields in pairs(FORMS) do
  table.insert(header, ("typedef struct %s { int id; %s } %s;"):format(name, fields, name))
end
local m = modules.from_text(table.concat(header, "\n"))

-- Each level has a leaf, the next level and another leaf. This text has no flat list.
local function nested(id)
  if id == DEPTH then return ('{"id": %d}'):format(id) end
  return ('{"id": %d, "kids": [{"id": %d}, %s, {"id": %d}]}'):format(
    id, 100 + id, nested(id + 1), 200 + id)
end

local function assert_whole(node)
  for id = 1, DEPTH - 1 do
    local kids = node.kids
    assert.same({ id, 3, 100 + id, 200 + id }, { node.id, #kids, kids[1].id, kids[3].id })
    node = kids[2]
  end
  assert.equal(DEPTH, node.id)
end

describe("a deep tree", function()
  for name, fields in pairs(FORMS) do
    for _, format in ipairs { "json", "binary" } do
      it(("with `%s` comes back from %s"):format(fields, format), function()
        local tree = albedo.decode(m[name], nested(1))
        assert.matches('"$objects"', albedo.encode(tree, "json"), 1, true)
        local loaded = albedo.decode(m[name], albedo.encode(tree, format))
        assert_whole(loaded)
        assert.equal(albedo.encode(tree), albedo.encode(loaded))
      end)
    end
  end
end)
