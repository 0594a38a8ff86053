-- Drops balls and boxes on a plane beside a pendulum. Then it casts rays and lists contacts,
-- through callbacks that Bullet calls as virtual methods.
local albedo = require "albedo"
local bt = require "bullet"

local configuration = bt.DefaultCollisionConfiguration()
local world <close> = bt.DiscreteDynamicsWorld(bt.CollisionDispatcher(configuration),
  bt.DbvtBroadphase(), bt.SequentialImpulseConstraintSolver(), configuration)
world:setGravity { 0, -9.81, 0 }

local bodies = {}

---The world keeps the body alive, and the body keeps its shape.
---@param shape any
---@param mass number
---@param pos number[]
local function add(shape, mass, pos)
  local inertia = bt.Vector3(0, 0, 0)
  if mass > 0 then shape:calculateLocalInertia(mass, inertia) end
  local body = bt.RigidBody(mass, nil, shape, inertia)
  body:setCenterOfMassTransform(bt.Transform(bt.Quaternion.getIdentity(), pos))
  body:setUserIndex(#bodies + 1)
  world:addRigidBody(body)
  table.insert(bodies, body)
end

for i = 1, 8 do
  local shape = i % 2 == 0 and bt.SphereShape(0.5) or bt.BoxShape(bt.Vector3(0.5, 0.25, 0.375))
  add(shape, 1, { 0.125 * i, 1.25 * i, 0.0625 * (i % 3) })
end
add(bt.StaticPlaneShape({ 0, 1, 0 }, 0), 0, { 0, 0, 0 })
world:addConstraint(bt.HingeConstraint(bodies[8], { 2, 0, 0 }, { 0, 0, 1 }))

for _ = 1, 480 do world:stepSimulation(1 / 240, 0) end

---@param v any
---@return string
local function show(v) return ("%.9g %.9g %.9g"):format(v:x(), v:y(), v:z()) end

for _, body in ipairs(bodies) do print(show(body:getCenterOfMassPosition())) end

-- This ray passes through balls, and leaves all other hits to its base class.
local Closest = bt.CollisionWorld.ClosestRayResultCallback
local ThroughBalls = albedo.subclass(Closest, {
  addSingleResult = function(self, hit, is_in_world_space)
    local kind = hit.m_collisionObject:getCollisionShape():getShapeType()
    if kind == bt.SPHERE_SHAPE_PROXYTYPE then return self.m_closestHitFraction end
    return Closest.addSingleResult(self, hit, is_in_world_space)
  end,
})

for i = 1, 8 do
  local centre, up = bodies[i]:getCenterOfMassPosition(), bt.Vector3(0, 20, 0)
  local ray <close> = ThroughBalls(centre + up, centre - up)
  world:rayTest(centre + up, centre - up, ray)
  print(("ray %d hits %d at %s"):format(i, ray.m_collisionObject:getUserIndex(),
    show(ray.m_hitPointWorld)))
end

local PrintContacts = albedo.subclass(bt.CollisionWorld.ContactResultCallback, {
  addSingleResult = function(_, point, a, _, _, b)
    print(("%d touches %d at %s, gap %.9g"):format(a:getCollisionObject():getUserIndex(),
      b:getCollisionObject():getUserIndex(), show(point.m_positionWorldOnB), point:getDistance()))
    return 0
  end,
})

local printer = PrintContacts()
for i = 1, 8 do world:contactTest(bodies[i], printer) end
