-- Bullet's queries. Each reports to a callback, which is a class with a virtual method.
local albedo = require "albedo"
local bt = require "bullet"
local frames = require "frames"

local queries = {}

local from_vector3, to_vector3 = frames.from_vector3, frames.to_vector3

---Bodies go by their user index. The normal points from `b` to `a`.
---@class bullet.Point
---@field a integer
---@field b integer
---@field on_a albedo.Vector
---@field on_b albedo.Vector
---@field normal albedo.Vector
---@field distance number

---@class bullet.Hit
---@field body integer
---@field fraction number
---@field point albedo.Vector
---@field normal albedo.Vector

---@param point any
---@param a any
---@param b any
---@return bullet.Point
local function copy_point(point, a, b)
  return {
    a = a:getUserIndex(), b = b:getUserIndex(), distance = point:getDistance(),
    on_a = from_vector3(point.m_positionWorldOnA), on_b = from_vector3(point.m_positionWorldOnB),
    normal = from_vector3(point.m_normalWorldOnB),
  }
end

---The points that the last step kept.
---@param world any
---@return bullet.Point[]
function queries.manifolds(world)
  local dispatcher, points = world:getDispatcher(), {}
  for i = 0, dispatcher:getNumManifolds() - 1 do
    local pair = dispatcher:getManifoldByIndexInternal(i)
    for k = 0, pair:getNumContacts() - 1 do
      table.insert(points, copy_point(pair:getContactPoint(k), pair:getBody0(), pair:getBody1()))
    end
  end
  return points
end

local Nearest = albedo.subclass(bt.CollisionWorld.ContactResultCallback, {
  addSingleResult = function(self, point, a, _, _, b)
    if not self.point or point:getDistance() < self.point.distance then
      self.point = copy_point(point, a:getCollisionObject(), b:getCollisionObject())
    end
    return 0
  end,
})

---The deepest or nearest point of two bodies that are within `reach` of each other.
---@param world any
---@param a any
---@param b any
---@param reach number
---@return bullet.Point?
function queries.nearest(world, a, b, reach)
  local nearest <close> = Nearest()
  nearest.m_closestDistanceThreshold = reach
  world:contactPairTest(a, b, nearest)
  return nearest.point
end

local Closest = bt.CollisionWorld.ClosestRayResultCallback
local Ray = albedo.subclass(Closest, {
  addSingleResult = function(self, hit, is_in_world_space)
    if hit.m_collisionObject:getUserIndex() == self.ignore then return self.m_closestHitFraction end
    return Closest.addSingleResult(self, hit, is_in_world_space)
  end,
})

---@param world any
---@param from albedo.Vector
---@param to albedo.Vector
---@param mask integer the groups that it can hit
---@param ignore integer? a body
---@return bullet.Hit?
function queries.ray(world, from, to, mask, ignore)
  local ray <close> = Ray(to_vector3(from), to_vector3(to))
  ray.m_collisionFilterMask, ray.ignore = mask, ignore
  world:rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray)
  return ray:hasHit() and {
    body = ray.m_collisionObject:getUserIndex(), fraction = ray.m_closestHitFraction,
    point = from_vector3(ray.m_hitPointWorld), normal = from_vector3(ray.m_hitNormalWorld),
  } or nil
end

local Sweep = albedo.subclass(bt.CollisionWorld.ConvexResultCallback, {
  addSingleResult = function(self, hit)
    local body, normal = hit.m_hitCollisionObject:getUserIndex(), from_vector3(hit.m_hitNormalLocal)
    local is_first = not self.first or hit.m_hitFraction < self.first.fraction
    if is_first and body ~= self.ignore and self.motion:dot(normal) < 0 then
      local point = from_vector3(hit.m_hitPointLocal)
      self.first = { body = body, fraction = hit.m_hitFraction, point = point, normal = normal }
    end
    return 1
  end,
})

---The first surface that any of the convex pieces moves into.
---@param world any
---@param pieces { bt: any, frame: bullet.Frame }[]
---@param pose bullet.Frame
---@param motion albedo.Vector
---@param mask integer the groups that they can hit
---@param ignore integer a body
---@return bullet.Hit?
function queries.sweep(world, pieces, pose, motion, mask, ignore)
  local sweep <close> = Sweep()
  sweep.m_collisionFilterMask, sweep.ignore, sweep.motion = mask, ignore, motion
  for _, piece in ipairs(pieces) do
    local from = frames.within(pose, piece.frame)
    local to = { pos = from.pos + motion, rot = from.rot }
    world:convexSweepTest(piece.bt, frames.to_transform(from), frames.to_transform(to), sweep)
  end
  return sweep.first
end

return queries
