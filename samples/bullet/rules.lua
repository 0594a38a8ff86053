-- Bullet's names, and who keeps what.
--
--   albedo build bullet btBulletDynamicsCommon.h \
--     BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h \
--     --lang c++ --pkg bullet --rules rules.lua

strip "bt" -- btRigidBody is RigidBody. Methods keep the names that Bullet's manual has.
functions("Select", 'name("DbvtSelect")') -- or btSelect would take its name

-- An object keeps what its constructor got by pointer, with no rule. These calls keep more.
params("*World::add{CollisionObject,RigidBody,Constraint,Action}", 1, "retained")
params("btCompoundShape::addChildShape btCollisionObject::setCollisionShape",
  ": btCollisionShape *", "retained")
params("btRigidBody::setMotionState", 1, "retained, nullable")

-- A body needs no motion state, and one that only anchors joints needs no shape.
params("btRigidBody::btRigidBody", "motionState collisionShape", "nullable")

-- A heightfield does not copy its heights.
params("btHeightfieldTerrainShape::btHeightfieldTerrainShape", ": const float *",
  "len(heightStickWidth * heightStickLength), retained")

-- The rest only shortens the build. Albedo would find by itself that these do not compile, or
-- that the library does not define them.
functions("btAlignedObjectArray<*>::{findBinarySearch,findLinearSearch,findLinearSearch2,remove}",
  "skip")
functions("btSequentialImpulseConstraintSolver::getSSE*", "skip")
functions("btAxisSweep3Internal<*>::processAllOverlappingPairs", "skip")
types("btDefaultSerializer", "skip")
