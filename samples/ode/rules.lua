-- albedo build ode ode/ode.h --pkg ode --rules rules.lua
strip "dx d"
snake_case()
methods "dWorld dBody dJoint dJointGroup dGeom dSpace dGeomTriMeshData dGeomHeightfieldData dMass"

-- Who ends with whom. The collector frees worlds and joint groups. A space or a geom may come to
-- belong to a space, so a script destroys those that do not.
functions("d{World,JointGroup}Create", "owned(d$1Destroy)")
params("d{World,Body,Joint,JointGroup,Geom,Space}Destroy", 1, "destroys")
params("dGeom{TriMesh,Heightfield}DataDestroy", 1, "destroys")
functions("dBodyCreate", "borrowed(#1)")
functions("dJointCreate*", "borrowed(#1, #2)")
params("dJointCreate*", 2, "nullable")
params("dJointGroupEmpty", 1, "clears")

local joins_space = "dCreate* d*SpaceCreate !dCreateGeom !dCreateGeomClass"
functions(joins_space, "borrowed(#1)")
params(joins_space, 1, "nullable")
functions("dCreate{TriMesh,Heightfield}", "borrowed(#2)")
params("dSpaceAdd", 2, "requires(dGeomGetSpace, 0), borrowed(#1)")
params("dSpaceRemove", 2, "requires(dGeomGetSpace), detached")
params("dJointAttach dGeomSetBody", ": dBodyID", "nullable")

-- Subtypes. ODE aborts when it is given the wrong one.
types("dSpaceID", "base(dGeomID)")
params("dHashSpace{Get,Set}Levels", 1, "requires(dSpaceGetClass, dHashSpaceClass)")
params("dGeom{Sphere,Box,Plane,Capsule,Cylinder,Ray,TriMesh,Heightfield}*", ": dGeomID",
  "requires(dGeomGetClass, d$1Class)")
params("dGeomTransform*", 1, "requires(dGeomGetClass, dGeomTransformClass)")
params("dGeomSetConvex", 1, "requires(dGeomGetClass, dConvexClass)")
params("dMassSetTrimesh*", ": dGeomID", "requires(dGeomGetClass, dTriMeshClass)")
params("dGeomSetOffset*", 1, "requires(dGeomGetBody)")
params("dJoint{Get,Set,Add}{Ball,Hinge,Slider,Universal,PR,PU,Piston,Fixed,AMotor,LMotor,Plane2D,"
  .. "Transmission,DBall,DHinge}* !dJoint*Hinge2*", 1, "requires(dJointGetType, dJointType$2)")
params("dJoint{Get,Set,Add}Hinge2*", 1, "requires(dJointGetType, dJointTypeHinge2)")

-- Returned arrays are live views of the body.
functions("dBodyGet{Position,LinearVel,AngularVel,Force,Torque}", "len(3), borrowed(#1)")
functions("dBodyGetQuaternion", "len(4), borrowed(#1)")
functions("dBodyGetRotation", "len(12), borrowed(#1)")
functions("dGeomTriMeshGetLastTransform", "len(16), borrowed(#1)")

-- A geom's pose may lie in its body, and so end before the geom does. Scripts get copies.
functions("dGeomGet{,Offset}{Position,Rotation}", "skip")
params("d{Body,Geom}Copy*", 2, "out")
functions("dGeomCopyPosition", 'method("get_position")')
functions("dGeomCopyRotation", 'method("get_rotation")')
functions("dGeomCopyOffsetPosition", 'method("get_offset_position")')
functions("dGeomCopyOffsetRotation", 'method("get_offset_rotation")')

-- Results that come back through pointers. A dVector3 has four numbers; the last is padding.
params("dBody* dJoint* dGeom*", "result", "out")
params("dWorldGetGravity dWorldImpulseToForce dBodyGetMass dGeomGetAABB", -1, "out")
params("dGeomTriMeshGetPoint", -1, "out")
params("dGeomTriMeshGetTriangle", "v0 v1 v2", "out")
params("dGeomRayGet", "start dir", "out")
params("dGeom{Capsule,Cylinder}GetParams dJointGet{Universal,PU}Angles", ": dReal *", "out")
params("dGeomRayGetParams dHashSpaceGetLevels", ": int *", "out")
params("dRFrom* dRfromQ dRSetIdentity dQFrom* dQfromR dQSetIdentity dQMultiply*", 1, "out")
params("dJointSetHinge2Axes", "axis1 axis2", "nullable, len(3)")

-- Collisions. dCollide gives a count and a table of `flags` contacts, of which so many are set.
params("dCollide", "flags", "range(1, 0xffff)")
params("dCollide", "contact", "out, len(flags)")
params("dCollide", "skip", "range(sizeof(dContactGeom), sizeof(dContactGeom))")
params("dSpaceCollide dSpaceCollide2 dNearCallback", "data", "userdata")

-- What ODE keeps without copying.
params("dJointSetFeedback", 2, "nullable, retained")
params("dCreateConvex dGeomSetConvex", "_planes _points _polygons", "retained")
params("dGeomTriMeshDataBuild*", "Vertices Indices Normals", "retained")
params("dGeomTriMeshDataPreprocess2", -1, "nullable")
params("dGeomHeightfieldDataBuild*", "pHeightData pCallback", "retained")
params("dGeomHeightfieldDataBuildCallback dHeightfieldGetHeight", ": void *", "userdata")
params("dCreateTriMesh", "Callback ArrayCallback RayCallback", "nullable, retained")

-- Numbers that would abort, at once or in a later step.
params("dWorld{,Quick}Step", "stepsize", "range(1e-12, 1e6)")
params("dBody{Set,Add}* dGeomSetPosition dWorldSetGravity", ": dReal", "finite")
params("dCreate{Sphere,Box,Capsule,Cylinder} dGeom{Sphere,Box,Capsule,Cylinder}Set*", ": dReal",
  "range(0, 1e12)")
params("dMassSet{Sphere,Box,Capsule,Cylinder}* dMassAdjust", ": dReal", "range(1e-12, 1e30)")
params("dMassSet{Capsule,Cylinder}*", "direction", "range(1, 3)")
params("dBodySetMass", 2, "requires(dMassCheck)")
