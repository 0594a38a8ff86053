-- Runs scenes on Jolt, in single precision: albedo test ../scenes --engine engine.lua
local albedo = require "albedo"
local jolt = require "jolt"
local new_world = require "world"
local vector = require "albedo.scene.vector"

local MOTIONS = { static = "Static", kinematic = "Kinematic", dynamic = "Dynamic" }
local FARTHEST = 1e3 -- of a ray or a distance; single precision serves no further
local TOUCHING = 1e-5 -- Jolt stops a body just short of a surface
local ZERO, ONE = jolt.Vec3.sZero(), jolt.Vec3.sOne()

local engine = {
  name = "jolt",
  precision = { within = 1e-3, degrees = 1, speed = 1e-2 },
  shapes = { "plane", "sphere", "box", "capsule", "cylinder", "hull" },
  options = { "vel", "spin", "mass", "friction", "restitution", "upright" },
}

---@param v albedo.Vector
---@return any
local function to_vec3(v) return jolt.Vec3(v.x, v.y, v.z) end

---@param q albedo.Rotation
---@return any
local function to_quat(q) return jolt.Quat(q.x, q.y, q.z, q.w) end

---@param v any
---@return albedo.Vector
local function from_vec3(v) return vector.new(v:GetX(), v:GetY(), v:GetZ()) end

function engine.new_world()
  local world = new_world() --[[@as table]]
  local settings = jolt.PhysicsSettings()
  -- Jolt lets bodies sink 2 cm and sleep, and does not bounce them below 1 m/s.
  settings.mPenetrationSlop, settings.mAllowSleeping = 1e-4, false
  settings.mMinVelocityForRestitution = 0.25
  world.system:SetPhysicsSettings(settings)
  world.bodies, world.by_index = world.system:GetBodyInterface(), {}
  return world
end

function engine.free_world(world) local _ <close> = world.system end

---Each gives a shape with a convex radius of 0, since scenes mean sharp edges.
---@type table<string, fun(options: table): any>
local shapes = {}

function shapes.plane(o) return jolt.PlaneShape(jolt.Plane(to_vec3(o.normal), -o.offset)) end
function shapes.sphere(o) return jolt.SphereShape(o.radius) end
function shapes.box(o) return jolt.BoxShape(to_vec3(o.size / 2), 0) end
function shapes.cylinder(o) return jolt.CylinderShape(o.height / 2, o.radius, 0) end

function shapes.capsule(o)
  local half_length = o.height / 2 - o.radius
  return half_length > 0 and jolt.CapsuleShape(half_length, o.radius) or shapes.sphere(o)
end

function shapes.hull(o)
  local settings = jolt.ConvexHullShapeSettings()
  settings.mMaxConvexRadius = 0
  for _, point in ipairs(o.points) do settings.mPoints:push_back(to_vec3(point)) end
  local result = settings:Create()
  if result:HasError() then error(result:GetError()) end
  return result:Get()
end

function engine.add(world, kind, options)
  local shape = shapes[kind](options)
  local settings = jolt.BodyCreationSettings(shape, to_vec3(options.pos), to_quat(options.rot),
    MOTIONS[options.mode], 0)
  settings.mAllowDynamicOrKinematic = kind ~= "plane"
  settings.mOverrideMassProperties = "CalculateInertia"
  settings.mMassPropertiesOverride.mMass = options.mass or 1
  settings.mFriction, settings.mRestitution = options.friction or 0.5, options.restitution or 0
  settings.mLinearDamping, settings.mAngularDamping = 0, 0
  if options.upright then
    local freedom = jolt.EAllowedDOFs
    settings.mAllowedDOFs = freedom.TranslationX | freedom.TranslationY | freedom.TranslationZ
  end
  local id = world.bodies:CreateAndAddBody(settings, "Activate")
  if id:IsInvalid() then error "the world is full" end
  local body = { id = id, shape = shape, mode = options.mode, is_convex = kind ~= "plane" }
  world.by_index[id:GetIndex()] = body
  engine.set(world, body, options)
  return body
end

function engine.remove(world, body)
  world.bodies:RemoveBody(body.id)
  world.bodies:DestroyBody(body.id)
  world.by_index[body.id:GetIndex()] = nil
end

function engine.state(world, body)
  local bodies, id = world.bodies, body.id
  local q = bodies:GetRotation(id)
  return {
    pos = from_vec3(bodies:GetPosition(id)),
    rot = vector.rotation(q:GetX(), q:GetY(), q:GetZ(), q:GetW()):normalized(),
    vel = from_vec3(bodies:GetLinearVelocity(id)), spin = from_vec3(bodies:GetAngularVelocity(id)),
    mode = body.mode,
  }
end

function engine.place(world, body, pos, rot)
  if rot then world.bodies:SetRotation(body.id, to_quat(rot), "Activate") end
  if pos then world.bodies:SetPosition(body.id, to_vec3(pos), "Activate") end
end

function engine.set(world, body, changes)
  if changes.mode and changes.mode ~= body.mode then
    if not body.is_convex then return nil, "unsupported", "a plane must be static" end
    body.mode = changes.mode
    world.bodies:SetMotionType(body.id, MOTIONS[body.mode], "Activate")
  end
  if changes.vel then world.bodies:SetLinearVelocity(body.id, to_vec3(changes.vel)) end
  if changes.spin then world.bodies:SetAngularVelocity(body.id, to_vec3(changes.spin)) end
end

function engine.drive(world, body, pos, rot, dt)
  local _, lack, why = engine.set(world, body, { mode = "kinematic" })
  if lack then return nil, lack, why end
  local now = engine.state(world, body)
  world.bodies:MoveKinematic(body.id, to_vec3(pos or now.pos), to_quat(rot or now.rot), dt)
end

function engine.step(world, dt)
  local errors = world.system:Update(dt, 1, world.allocator, world.jobs)
  if errors ~= jolt.EPhysicsUpdateError.None then error "there are too many contacts" end
end

function engine.gravity(world, gravity) world.system:SetGravity(to_vec3(gravity)) end

function engine.force(world, body, force, point)
  local at = point and to_vec3(point) or world.bodies:GetCenterOfMassPosition(body.id)
  world.bodies:AddForce(body.id, to_vec3(force), at)
end

function engine.torque(world, body, torque) world.bodies:AddTorque(body.id, to_vec3(torque)) end

function engine.impulse(world, body, impulse, point)
  local at = point and to_vec3(point) or world.bodies:GetCenterOfMassPosition(body.id)
  world.bodies:AddImpulse(body.id, to_vec3(impulse), at)
end

local Deepest = albedo.subclass(jolt.CollideShapeCollector, {
  AddHit = function(self, hit)
    if self.gap and self.gap.distance <= -hit.mPenetrationDepth then return end
    self.gap = {
      distance = -hit.mPenetrationDepth, normal = -from_vec3(hit.mPenetrationAxis):normalized(),
      point_a = from_vec3(hit.mContactPointOn1), point_b = from_vec3(hit.mContactPointOn2),
    }
  end,
})

---@param world table
---@param a table
---@param b table
---@param reach number
---@return albedo.Gap?
local function nearest(world, a, b, reach)
  local deepest <close> = Deepest()
  world.bodies:GetTransformedShape(b.id):CollideShape(a.shape, ONE,
    world.bodies:GetCenterOfMassTransform(a.id), { mMaxSeparationDistance = reach }, ZERO, deepest)
  return deepest.gap
end

function engine.contact(world, a, b)
  if not a.is_convex and not b.is_convex then return nil, "unsupported" end
  local gap = nearest(world, a, b, TOUCHING)
  return gap and {
    point = (gap.point_a + gap.point_b) / 2, normal = gap.normal,
    depth = math.max(0, -gap.distance),
  }
end

function engine.distance(world, a, b)
  if not a.is_convex and not b.is_convex then return nil, "unsupported" end
  return nearest(world, a, b, FARTHEST)
end

---@param ignore table? a body
---@return any
local function all_but(ignore)
  return ignore and jolt.IgnoreSingleBodyFilter(ignore.id) or jolt.BodyFilter()
end

function engine.raycast(world, from, direction, reach, ignore)
  reach = math.min(reach, FARTHEST)
  local ray, hit = jolt.RRayCast(to_vec3(from), to_vec3(direction * reach)), jolt.RayCastResult()
  local query = world.system:GetNarrowPhaseQuery()
  if not query:CastRay(ray, hit, {}, {}, all_but(ignore)) then return nil end
  local point = ray:GetPointOnRay(hit.mFraction)
  local shape = world.bodies:GetTransformedShape(hit.mBodyID)
  return {
    body = world.by_index[hit.mBodyID:GetIndex()], distance = hit.mFraction * reach,
    point = from_vec3(point),
    normal = from_vec3(shape:GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point)),
  }
end

local First = albedo.subclass(jolt.CastShapeCollector, {
  AddHit = function(self, hit)
    if self.hit and self.hit.fraction <= hit.mFraction then return end
    self.hit = {
      body = self.world.by_index[hit.mBodyID2:GetIndex()], fraction = hit.mFraction,
      point = from_vec3(hit.mContactPointOn2),
      normal = -from_vec3(hit.mPenetrationAxis):normalized(),
    }
  end,
})

function engine.sweep(world, body, motion)
  if not body.is_convex then return nil, "unsupported", "only a convex shape can be swept" end
  local start = world.bodies:GetCenterOfMassTransform(body.id)
  local cast = jolt.RShapeCast(body.shape, ONE, start, to_vec3(motion))
  local first <close> = First()
  first.world = world
  world.system:GetNarrowPhaseQuery():CastShape(cast, {}, ZERO, first, {}, {}, all_but(body))
  return first.hit
end

return engine
