-- What a script can get wrong, and the whole message that it gets.
local modules = require "tests.spec.support.modules"

local scope = setmetatable({
  albedo = require "albedo",
  v = modules.fixture "values",
  o = modules.fixture "owners",
  c = modules.fixture "callers",
}, { __index = _G })

local mistakes = {
  -- Names
  { "v.Ship().hul = 1", "Ship has no field 'hul' (did you mean 'hull'?)" },
  { "local _ = v.Ship().zzzzzz", "Ship has no field 'zzzzzz'" },
  { "v.Ship { hul = 1 }", "Ship has no field 'hul' (did you mean 'hull'?)" },
  { "v.Vec3():clera()", "Vec3 has no field 'clera' (did you mean 'clear'?)" },
  { "local _ = v.Vec3()[1]", "Vec3 has no field [1]: it is not an array" },
  { "v.Shp()", "module 'values' has no 'Shp' (did you mean 'Ship'?)" },
  { "v.scor = 1", "module 'values' has no 'scor' (did you mean 'score'?)" },
  { "local _ = v.Kind.KIND_BAL", "Kind has no constant 'KIND_BAL' (did you mean 'KIND_BALL'?)" },
  { [[v.Ship().kind = "KIND_BAL"]],
    "Ship.kind: Kind has no constant 'KIND_BAL' (did you mean 'KIND_BALL'?)" },
  { [[albedo.new "Shp"]], "no type named 'Shp' (did you mean 'Ship'?)" },
  { "local _ = v.Ship.hull",
    "Ship.hull belongs to objects, not to the type: make one with Ship()" },
  { "v.Vec3().clear = 1", "Vec3.clear is a method, not a field" },
  { "v.Vec3.x = print", "Vec3.x is a field, so it cannot be a method" },
  -- Values
  { [[v.RigidBody().mass = "1"]], "RigidBody.mass: expected number, got string" },
  { "v.Vec3().x = nil", "Vec3.x: expected number, got nil" },
  { "v.Numbers().i32 = 1.5", "Numbers.i32: expected integer, got 1.5" },
  { "v.Numbers().u8 = 256", "Numbers.u8: 256 is out of range for uint8_t (0 to 255)" },
  { "v.Numbers().f32 = 1e39", "Numbers.f32: 1e+39 is out of range for float" },
  { "v.Numbers().on = 1", "Numbers.on: expected boolean, got number" },
  { "v.Bits().low = 8", "Bits.low: 8 is out of range for unsigned int:3 (0 to 7)" },
  { "v.Ship().hull = 101", "Ship.hull: 101 is out of range (0 to 100)" },
  { "v.Ship().pos.x = 0 / 0", "Vec3.x: expected a finite number, got nan" },
  { "v.Ship().kind = 3", "Ship.kind: 3 is not a Kind" },
  { "v.Choice().layers = 4", "Choice.layers: 4 has bits that are not in Layer" },
  { [[v.Ship().name = "Endeavour"]], "Ship.name: a string of 9 bytes is too long (at most 7)" },
  { [[v.Ship().name = "a\0b"]], "Ship.name: the string has a zero byte, where C would end it" },
  { "v.Ship().pos = v.Money()", "Ship.pos: expected Vec3, got Money" },
  { "v.Ship().pos = v.Vec3", "Ship.pos: expected Vec3, got the type Vec3" },
  { [[v.Fleet { escorts = { {}, { pos = { y = "up" } } } }]],
    "Fleet.escorts[2].pos.y: expected number, got string" },
  { "v.Vec3(1, 2, 3, 4)", "Vec3: expected at most 3 values, got 4" },
  { "v.Vec3 { 1, x = 2 }", "Vec3: 'x' is given twice, by position and by name" },
  { "v.volume = 2", "volume: 2 is out of range (0 to 1)" },
  { "o.Secret()", "cannot make a Secret: it is opaque, so only C functions can" },
  { "v.Kind(1)", "cannot make a Kind: it is no struct, union or array" },
  -- What cannot be written
  { "v.Ship().id = 1", "Ship.id: read-only" },
  { "v.world_up.y = 0", "Vec3.y: read-only, as part of a const Vec3" },
  { "v.MAX_HULL = 1", "values.MAX_HULL is read-only" },
  { "v.Entity().alive = false", "Entity.alive is read-only" },
  { "local _ = v.Entity().damage", "Entity.damage can only be written" },
  { "o.Node():view().value = 1", "Node.value: read-only, as part of a const Node" },
  { "o.point_clear(o.Node():view().at)",
    "point_clear: argument #1 (point): expected a writable object, got const Point" },
  { "o.path_new(1).count = 9", "Path.count: read-only: it is the length of another field" },
  { "o.tree_new(1).root = nil", "Tree.root: read-only: C owns what it points to" },
  -- Arrays and unions
  { "local _ = v.Grid().row[0]", "Grid.row: index 0 is out of range (1 to 3)" },
  { "v.Grid().row[4] = 1", "Grid.row: index 4 is out of range (1 to 3)" },
  { "local _ = v.Grid().row.x", "Grid.row: expected an integer index, got 'x'" },
  { "v.Grid().row = { 1, 2, 3, 4 }", "Grid.row: expected at most 3 elements, got 4" },
  { "local _ = c.bare_primes()[3]", "const int *: index 3 is out of range: "
    .. "its length is unknown (annotate it with len(...), or use albedo.cast)" },
  { "o.Stack { items = { 1, 2, 3, 4, 5 } }", "Stack.items: it has room for 4 elements, not 5" },
  { [[local _ = o.Shape { form = "FORM_BOX" }.radius]],
    "Shape.radius: not the active member while form is FORM_BOX" },
  { "local _ = o.Word { number = 64 }.text",
    "Word.text: the union holds another member, not a pointer" },
  -- Calls
  { "v.Vec3().clear()", "vec3_clear: "
    .. "argument #1 (v): expected Vec3, got nil (did you mean obj:clear(...), with a colon?)" },
  { "v.RigidBody().weight(9.81)", "rigid_body_weight: argument #1 (body): "
    .. "expected RigidBody, got number (did you mean obj:weight(...), with a colon?)" },
  { "v.RigidBody():weight()", "rigid_body_weight: argument #1 (g): expected number, got nil" },
  { "v:vec3_clear()", "vec3_clear: self: expected Vec3, got table" },
  { "v.weigh(nil)", "weigh: argument #1 (body): expected RigidBody, got nil" },
  { "v.weigh(v.Vec3())", "weigh: argument #1 (body): expected RigidBody, got Vec3" },
  { "v.weigh(io.stdout)", "weigh: argument #1 (body): expected RigidBody, got userdata" },
  { "v.vec3_clear { 1, 2, 3 }", "vec3_clear: argument #1 (v): expected Vec3, got table" },
  { "c.text_length(12)", "text_length: argument #1 (text): expected string, got number" },
  { "c.clamp01(2)", "clamp01: argument #1 (x): 2 is out of range (0 to 1)" },
  { "c.halve(math.huge)", "halve: argument #1 (x): expected a finite number, got inf" },
  { [[c.total { 1, "2" }]], "total: argument #1 (values)[2]: expected integer, got string" },
  { "c.total({ 1, 2 }, 2)", "total: expected 1 argument, got 2" },
  { [[c.total(albedo.array("float", 2))]],
    "total: argument #1 (values): expected a table or an array of int, got float[2]" },
  { "c.total3 { 1, 2 }", "total3: argument #1 (values): expected 3 elements, got 2" },
  { "c.bare_set(1, 2)", "bare_set: argument #1 (to): expected an albedo.array of int, got number" },
  { [[c.bare_shout "text"]],
    "bare_shout: argument #1 (text): expected an albedo.array of char, got string" },
  { "local _ = c.bare_handle().a", "a void * has no fields: give it a type with albedo.cast" },
  { "c.apply(1, 2)", "apply: argument #1 (fn): expected function, got number" },
  { [[c.Button().on_click = "click"]], "Button.on_click: expected function, got string" },
  { [[c.apply(function() return "1" end, 1)]],
    "the callback's result: expected integer, got string" },
  { "c.apply_on_thread(function() end, 1)",
    "a Lua callback was called from another thread, and gave zero without running" },
  { "local _ = v.Vec3() + 1", "no operator for Vec3 + number" },
  { "local _ = #v.Vec3()", "no operator # for Vec3" },
  -- Lifetimes
  { "local n = o.node_new(1); n:free(); n.value = 1", "attempt to use a destroyed Node" },
  { "local n = o.node_new(1); n:free(); n:free()",
    "node_free: self: attempt to use a destroyed Node" },
  { "local n = o.node_new(1); local at = n.at; n:free(); at.x = 1",
    "attempt to use a Point of a destroyed Node" },
  { "local p = o.path_new(2); local e = p.points[2]; p:resize(1); e.x = 1",
    "attempt to use a Point that is no longer in Path.points" },
  { "o.Node():free()",
    "node_free: self: cannot destroy a Node that Lua owns: the collector frees it" },
  { "local n = o.node_new(1); o.node_merge(n, n)",
    "node_merge: argument #2 (b): cannot destroy the same Node twice" },
  { "local n = o.node_new(1); n:visit(function() n:free() end)",
    "node_free: self: cannot destroy a Node that a C call in progress is using" },
  { "o.Node().target = o.path_new(1).points[1]",
    "Node.target: cannot keep a pointer to this Point: it can move" },
  { "albedo.copy(o.Buffer())",
    "albedo.copy: argument #1: a Buffer cannot be copied or replaced whole: it has a finalizer" },
  { "albedo.copy(o.tree_new(1))",
    "albedo.copy: argument #1: a Tree cannot be copied or replaced whole: it owns memory" },
  { "albedo.copy {}", "albedo.copy: argument #1: expected an object or an array, got table" },
}

describe("a script's mistake", function()
  for _, mistake in ipairs(mistakes) do
    local code, message = table.unpack(mistake)
    it(code, function()
      local ok, got = pcall(assert(load(code, "=main.lua", "t", scope)))
      assert.is_false(ok)
      assert.equal("main.lua:1: " .. message, (got:gsub("\nstack traceback:.*", "")))
    end)
  end
end)
