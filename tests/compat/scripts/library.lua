-- Uses each member of the `albedo` table.
local albedo, m = require "albedo", require "game"

local T = albedo.type "game.Vec3"
print(T.name, T.kind, T.size, T.align, T.id, T.doc, T.attributes.finite, type(albedo.version))
print(albedo.type("Ship").base.name, albedo.typeof(m.Ship()).name, albedo.typeof(1))
local hull = albedo.fields("Ship")[4]
print(hull.name, hull.type.name, hull.offset, hull.readonly, hull.doc, hull.attributes.range[2])
print(hull.attributes.was[1], hull.attributes.meta.widget, albedo.fields("Kind")[2].value)

local points = albedo.array(T, { { 1, 2, 3 }, { 4, 5, 6 } })
local heights = albedo.gather(points, "y")
albedo.scatter(points, "z", heights)
print(#points, points[2].z, points[3], select(2, albedo.typeof(points)), table.unpack(heights))

local point = albedo.copy(points[1])
print(albedo.equal(point, points[1]), point == points[1], albedo.totable(points)[2].x)
print(albedo.into(point, m.vec3_add, point, point).x, albedo.new("int[3]", { 7, 8 })[2])
print(albedo.string(albedo.array("char", "ahoy")), albedo.cast("float", point, 3)[2])
print(m.sum(albedo.array("int", 4)), m.Ship({ target = albedo.null }).target)

local fleet = m.Fleet()
albedo.resize(fleet.stack, 3)
print(#fleet.stack, albedo.valid(fleet))

for _, format in ipairs { "binary", "json" } do
  local ship = m.Ship { hull = 9, secret = 1 }
  local copy = albedo.decode(m.Ship, albedo.encode(ship, format, { network = true }))
  local path = os.tmpname()
  albedo.save(path, ship, format)
  print(copy.hull, copy.secret, albedo.equal(ship, albedo.load(m.Ship, path)))
  os.remove(path)
end
local _, warnings = albedo.decode(point, '{"y": 8, "w": 1}', { merge = true })
print(point.x, point.y, #warnings)
