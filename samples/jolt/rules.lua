-- Jolt's names, and who keeps what. build.sh has the command.

strip "JPH::"

-- A shape that Lua makes is shared with Jolt, and ends when both have let go of it.
counted "JPH::Ref"
counted "JPH::RefConst"

params("JPH::PhysicsSystem::Init", "in*Interface in*Filter", "retained")
types("JPH::EAllowedDOFs", "flags")
