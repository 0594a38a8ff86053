-- albedo build chipmunk chipmunk/chipmunk.h --rules rules.lua -- -lchipmunk -lm
strip "cp CP_"
snake_case()
methods "cpSpace cpBody cpShape cpCircleShape cpSegmentShape cpPolyShape cpConstraint cpArbiter"

-- These types have no size here, so only New and Free are of use.
functions("cp*Alloc cp*Init cp*Init2 cp*InitRaw cp*Destroy", "skip")

-- The collector frees a space. A body ends with its space, and a shape or a constraint with its
-- bodies; Chipmunk frees none of those, so a script removes and frees them.
functions("cpSpaceNew", "owned(cpSpaceFree)")
params("cpSpaceFree", 1, "destroys")
functions("cpSpaceGetStaticBody cpSpaceAdd*Handler", "borrowed(#1)")
functions("cp*ShapeNew*", "borrowed(body)")
params("cp*ShapeNew*", "body", "nullable")
functions("cp*{Joint,Spring,Motor}New*", "borrowed(a, b)")
params("cp{Body,Shape,Constraint}Free", 1, "requires(cp$1GetSpace, 0), destroys")
params("cpSpaceAdd{Body,Shape,Constraint}", 2, "requires(cp$1GetSpace, 0)")
params("cpSpaceRemove{Body,Shape,Constraint}", 2, "requires(cp$1GetSpace)")
params("cpSpaceAddBody", 2, "borrowed(space)")
params("cpSpaceRemoveBody", 2, "detached")

-- Chipmunk aborts if a callback changes the space.
params("cpSpace{Add,Remove}{Body,Shape,Constraint} cpSpaceStep cpSpaceReindex*", 1,
  "requires(cpSpaceIsLocked, 0)")

-- A constraint can be asked for its subtype. A shape cannot, so it gets a type when it is made.
params("cp{Pin,Slide,Pivot,Groove,RotaryLimit,Ratchet,Gear}Joint{Get,Set}*", 1,
  "requires(cpConstraintIs$1Joint)")
params("cp{DampedSpring,DampedRotarySpring,SimpleMotor}{Get,Set}*", 1, "requires(cpConstraintIs$1)")
types("cp{Circle,Segment,Poly}Shape", "base(cpShape)")
functions("cp{Circle,Segment,Poly}ShapeNew*", "as(cp$1Shape)")
functions("cpBoxShapeNew*", "as(cpPolyShape)")
params("cp{Circle,Segment,Poly}Shape{Get,Set}*", 1, "as(cp$1Shape)")

-- Callbacks.
params("cpCollision*Func cpBodyArbiterIteratorFunc", ": cpArbiter *", "scoped")
params("cpCollision*Func cpPostStepFunc cpSpace*QueryFunc cp{Space,Body}*IteratorFunc", -1,
  "userdata")
params("cpSpace*Query cp{Space,Body}Each* cpSpaceAddPostStepCallback", "data", "userdata")
params("cpSpaceAddPostStepCallback", "func", "retained(space)")

-- Arrays, and results that come back through pointers.
params("cp*ForPoly cpPolyShapeNew* cpConvexHull", "verts", "len(count)")
params("cpConvexHull", "result", "out, len(count)")
params("cpConvexHull", "first", "out")
params("cpArbiterGet{Shapes,Bodies}", "a b", "out")
params("cpSpacePointQueryNearest cpSpaceSegmentQueryFirst cpShape{Point,Segment}Query", -1, "out")

params("cpBodyNew cpBodySet{Mass,Moment}", ": cpFloat", "range(0, INFINITY)")
