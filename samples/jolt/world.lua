-- Starts Jolt, and gives a function that makes a world. All bodies are in layer 0.
local jolt = require "jolt"

local MAX_BODIES, MAX_PAIRS = 2048, 8192

jolt.RegisterDefaultAllocator()
jolt.Factory.sInstance = jolt.Factory()
jolt.RegisterTypes()

---@return { system: any, allocator: any, jobs: any }
return function()
  local layers, layer_pairs =
    jolt.BroadPhaseLayerInterfaceTable(1, 1), jolt.ObjectLayerPairFilterTable(1)
  layer_pairs:EnableCollision(0, 0)
  local system = jolt.PhysicsSystem()
  system:Init(MAX_BODIES, 0, MAX_PAIRS, MAX_PAIRS, layers,
    jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, layer_pairs, 1), layer_pairs)

  -- Lua runs on one thread, so Jolt must too if it is to call a script's methods.
  local jobs = jolt.JobSystemSingleThreaded(jolt.cMaxPhysicsJobs)
  return { system = system, allocator = jolt.TempAllocatorMalloc(), jobs = jobs }
end
