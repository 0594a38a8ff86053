---@meta _
-- `scene`, its `s` and its assertions, as lua-language-server sees them.
-- luacheck: no unused, globals scene

-- The sandbox's own stubs give these their members.
---@class (partial) sandbox.Body
---@class (partial) sandbox.Joint
---@class (partial) sandbox.World

---`{ 1, 2, 3 }`, `{ y = 2 }` with the rest zero, or any struct with `x`, `y` and `z`.
---@alias albedo.AnyVector table|userdata

---A quaternion `{ x, y, z, w }`, or an `axis` with `degrees` or with `angle` in radians.
---@alias albedo.AnyRotation table|userdata

---@class albedo.BodyOptions
---@field name string? shown in failures and pictures
---@field mode ("dynamic"|"kinematic"|"static")?
---@field pos albedo.AnyVector?
---@field vel albedo.AnyVector?
---@field rot albedo.AnyRotation?
---@field spin albedo.AnyVector? angular velocity about the world's axes, in rad/s
---@field mass number? by default 1
---@field friction number? by default 0.5; two bodies meet with the geometric mean of theirs
---@field restitution number? by default 0; two bodies meet with the greater of theirs
---@field damping number? `vel` decays as exp(-damping * t)
---@field spin_damping number? `spin` decays as exp(-spin_damping * t)
---@field upright boolean? contacts cannot turn the body
---@field sensor boolean? its contacts are reported, but push nothing; rays and sweeps pass through

---@class albedo.PlaneOptions: albedo.BodyOptions
---@field normal albedo.AnyVector
---@field offset number? from the origin, along `normal`

---@class albedo.SphereOptions: albedo.BodyOptions
---@field radius number

---@class albedo.BoxOptions: albedo.BodyOptions
---@field size albedo.AnyVector its full extents

---@class albedo.RodOptions: albedo.SphereOptions
---@field height number along Y, from end to end

---@class albedo.HullOptions: albedo.BodyOptions
---@field points albedo.AnyVector[]? 4 or more
---@field file string? an OBJ file, relative to the scene file

---@class albedo.MeshOptions: albedo.BodyOptions
---@field vertices albedo.AnyVector[]?
---@field triangles integer[][]? three indices each, from 1
---@field file string? an OBJ file, relative to the scene file

---@class albedo.HeightfieldOptions: albedo.BodyOptions
---@field heights number[][] rows along Z, each of heights along X
---@field spacing number? between neighbours; by default 1

---@class albedo.PartOptions
---@field shape "sphere"|"box"|"capsule"|"cylinder"|"hull"
---@field pos albedo.AnyVector? within the body
---@field rot albedo.AnyRotation?
---@field radius number?
---@field height number?
---@field size albedo.AnyVector?
---@field points albedo.AnyVector[]?
---@field file string?

---@class albedo.CompoundOptions: albedo.BodyOptions
---@field parts albedo.PartOptions[]

---@class albedo.StateChanges
---@field vel albedo.AnyVector?
---@field spin albedo.AnyVector?
---@field mode ("dynamic"|"kinematic"|"static"|string)?
---@field pos albedo.AnyVector?
---@field rot albedo.AnyRotation?

---@class albedo.JointOptions
---@field anchor albedo.AnyVector? of a ball or a hinge, in the world's frame
---@field axis albedo.AnyVector? of a hinge or a slider, in the world's frame
---@field low number? a stop
---@field high number? a stop
---@field collide boolean? without it, joined bodies pass through each other

---@class albedo.SceneState
---@field pos albedo.Vector
---@field rot albedo.Rotation
---@field vel albedo.Vector
---@field spin albedo.Vector
---@field mode string

---@class albedo.SceneContact
---@field a sandbox.Body
---@field b sandbox.Body
---@field point albedo.Vector
---@field normal albedo.Vector pushes `a` out of `b`
---@field depth number

---@class albedo.ContactEvent: albedo.SceneContact
---@field time number
---@field phase "begin"|"end"

---@class albedo.SceneHit
---@field body sandbox.Body
---@field point albedo.Vector
---@field normal albedo.Vector
---@field distance number

---@class albedo.SceneGap
---@field distance number
---@field point_a albedo.Vector on the surface of `a`
---@field point_b albedo.Vector on the surface of `b`
---@field normal albedo.Vector from `b` towards `a`

---@class albedo.SceneSweep
---@field body sandbox.Body
---@field fraction number the share of the motion that is free, from 0 to 1
---@field point albedo.Vector
---@field normal albedo.Vector out of `body`

---@class albedo.Scene
---@field time number seconds so far; read-only
---@field dt number the length of a step; s:timestep sets it
---@field precision { within: number, degrees: number, speed: number } the default tolerances
---@field world sandbox.World the engine's world
local s = {}

---The static plane y = 0, named "ground".
---@param options albedo.BodyOptions?
---@return sandbox.Body
function s:ground(options) end

---A static plane. All behind it is solid.
---@param options albedo.PlaneOptions
---@return sandbox.Body
function s:plane(options) end

---A sphere.
---@param options albedo.SphereOptions
---@return sandbox.Body
function s:sphere(options) end

---A box.
---@param options albedo.BoxOptions
---@return sandbox.Body
function s:box(options) end

---A capsule along Y. `height` includes the caps.
---@param options albedo.RodOptions
---@return sandbox.Body
function s:capsule(options) end

---A cylinder along Y.
---@param options albedo.RodOptions
---@return sandbox.Body
function s:cylinder(options) end

---The convex hull of `points`, or of an OBJ file's vertices.
---@param options albedo.HullOptions
---@return sandbox.Body
function s:hull(options) end

---A static mesh.
---@param options albedo.MeshOptions
---@return sandbox.Body
function s:mesh(options) end

---A static surface over a grid of heights, centred on its position.
---@param options albedo.HeightfieldOptions
---@return sandbox.Body
function s:heightfield(options) end

---One rigid body, made of convex parts.
---@param options albedo.CompoundOptions
---@return sandbox.Body
function s:compound(options) end

---Skips the scene unless the engine has each shape, joint, option, method or function named.
---@param ... string
function s:needs(...) end

---Changes any part of what `s:state` gives.
---@param body sandbox.Body
---@param changes albedo.StateChanges|albedo.SceneState
function s:set(body, changes) end

---A copy of a body's pose, velocities and mode.
---@param body sandbox.Body
---@return albedo.SceneState
function s:state(body) end

---Moves a body at once.
---@param body sandbox.Body
---@param pos albedo.AnyVector?
---@param rot albedo.AnyRotation?
function s:place(body, pos, rot) end

---Removes a body or a joint.
---@param body_or_joint sandbox.Body|sandbox.Joint
function s:remove(body_or_joint) end

---Sets gravity.
---@param gravity albedo.AnyVector
function s:gravity(gravity) end

---Sets the length of a step, before the first. By default it is 1/240 s, or what `--dt` gives.
---@param dt number
function s:timestep(dt) end

---Takes `count` steps, or one.
---@param count integer?
---@param dt number? as for `s:timestep`
function s:step(count, dt) end

---Steps for that long.
---@param seconds number
---@param each_step fun(time: number)? called after every step
function s:run(seconds, each_step) end

---Steps until `fn` gives a true value, and returns that value.
---@param fn fun(time: number): any
---@param timeout number? the scene fails after this many seconds; by default 10
---@return any
function s:wait_until(fn, timeout) end

---Makes a body kinematic and keeps it on `path`, which returns a position and a rotation.
---@param body sandbox.Body
---@param path albedo.Path? nil lets the body go
function s:follow(body, path) end

---Adds a number, or a function of time, to the replay's plot.
---@param name string
---@param value number|fun(time: number): number?
function s:plot(name, value) end

---Nil, or the deepest contact at the present poses.
---@param a sandbox.Body
---@param b sandbox.Body
---@return albedo.SceneContact?
function s:contact(a, b) end

---As `s:contact`, but from the sandbox's exact geometry, whatever the engine.
---@param a sandbox.Body
---@param b sandbox.Body
---@return albedo.SceneContact?
function s:reference(a, b) end

---The shortest line between two bodies, or nil if they overlap.
---@param a sandbox.Body
---@param b sandbox.Body
---@return albedo.SceneGap?
function s:distance(a, b) end

---As `s:distance`, but from the sandbox's exact geometry.
---@param a sandbox.Body
---@param b sandbox.Body
---@return albedo.SceneGap?
function s:reference_distance(a, b) end

---Nil, or the first hit if the body moved by `motion`. The body stays where it is.
---@param body sandbox.Body
---@param motion albedo.AnyVector
---@return albedo.SceneSweep?
function s:sweep(body, motion) end

---As `s:sweep`, but from the sandbox's exact geometry.
---@param body sandbox.Body
---@param motion albedo.AnyVector
---@return albedo.SceneSweep?
function s:reference_sweep(body, motion) end

---The contacts that the last step found: all, or those of `body`, which is then `a`.
---@param body sandbox.Body?
---@return albedo.SceneContact[]
function s:contacts(body) end

---A list that gains an event whenever two bodies begin or cease to touch.
---@param a sandbox.Body?
---@param b sandbox.Body?
---@param fn fun(event: albedo.ContactEvent)? called with each event
---@return albedo.ContactEvent[]
---@overload fun(self, a: sandbox.Body, fn: fun(event: albedo.ContactEvent)): albedo.ContactEvent[]
---@overload fun(self, fn: fun(event: albedo.ContactEvent)): albedo.ContactEvent[]
function s:on_contact(a, b, fn) end

---Nil, or the nearest hit.
---@param from albedo.AnyVector
---@param direction albedo.AnyVector
---@param options { reach: number?, ignore: sandbox.Body? }?
---@return albedo.SceneHit?
function s:raycast(from, direction, options) end

---Pushes for the next step, or for `seconds`. `at` is a point in the world.
---@param body sandbox.Body
---@param force albedo.AnyVector|fun(time: number): albedo.AnyVector
---@param options { at: albedo.AnyVector?, seconds: number? }?
function s:force(body, force, options) end

---Twists for the next step, or for `seconds`.
---@param body sandbox.Body
---@param torque albedo.AnyVector|fun(time: number): albedo.AnyVector
---@param options { seconds: number? }?
function s:torque(body, torque, options) end

---Changes a body's velocity at once. `at` is a point in the world.
---@param body sandbox.Body
---@param impulse albedo.AnyVector
---@param options { at: albedo.AnyVector? }?
function s:impulse(body, impulse, options) end

---Joins two bodies, or `a` to the world.
---@param kind "ball"|"hinge"|"slider"|string
---@param a sandbox.Body
---@param b sandbox.Body?
---@param options albedo.JointOptions
---@return sandbox.Joint
---@overload fun(self, kind: string, a: sandbox.Body, options: albedo.JointOptions): sandbox.Joint
function s:joint(kind, a, b, options) end

---The scene's generator, whose seed comes from its name; or a new one with this seed.
---@param seed integer?
---@return albedo.Random
function s:random(seed) end

---Checks `n` random cases. One that fails is shrunk, and printed as a scene to paste.
---@generic Case
---@param n integer
---@param draw fun(random: albedo.Random): Case
---@param check fun(case: Case)
function s:for_all(n, draw, check) end

---A physics test, in a new world. Lists of values before the function make one scene for each
---combination.
---@param name string
---@param sweep table<string, any[]>|fun(s: albedo.Scene)
---@param play fun(s: albedo.Scene, case: table<string, any>)?
function scene(name, sweep, play) end

---@class luassert.internal
local assertions = {}

---Two numbers or vectors are that close. Between rotations, the tolerance is in radians.
---@param wanted any
---@param got any
---@param tolerance number? by default, the engine's precision
---@param message string?
function assertions.near(wanted, got, tolerance, message) end

---Two directions, rotations, or angles in radians are that close.
---@param wanted any
---@param got any
---@param degrees number? by default, the engine's precision
---@param message string?
function assertions.within_degrees(wanted, got, degrees, message) end

---@class albedo.ContactLimits
---@field within number? by default the engine's precision, such as 1e-6 m
---@field degrees number? by default the engine's precision, such as 0.01

---@class albedo.WantedContact: albedo.ContactLimits
---@field depth number?
---@field point albedo.AnyVector?
---@field normal albedo.AnyVector?

---Two bodies touch.
---@param a sandbox.Body
---@param b sandbox.Body
---@param wanted (albedo.WantedContact|string)?
---@param message string?
function assertions.touching(a, b, wanted, message) end

---The engine's depth and normal match the reference.
---@param a sandbox.Body
---@param b sandbox.Body
---@param limits (albedo.ContactLimits|string)?
---@param message string?
function assertions.exact_contact(a, b, limits, message) end

---The engine's distance, points and normal match the reference.
---@param a sandbox.Body
---@param b sandbox.Body
---@param limits (albedo.ContactLimits|string)?
---@param message string?
function assertions.exact_distance(a, b, limits, message) end

---The engine's first hit, as the body moves by `motion`, matches the reference.
---@param body sandbox.Body
---@param motion albedo.AnyVector
---@param limits (albedo.ContactLimits|string)?
---@param message string?
function assertions.exact_sweep(body, motion, limits, message) end

---`fn` holds now and after every step of that time.
---@param fn fun(time: number): any
---@param seconds number
---@param message string?
function assertions.always(fn, seconds, message) end

---`fn` holds now or after some step, by default within 10 s. Stepping stops there.
---@param fn fun(time: number): any
---@param seconds (number|string)?
---@param message string?
function assertions.eventually(fn, seconds, message) end

---A body's speed and spin stay `within` 1e-3 m/s and rad/s for 0.25 `seconds`.
---@param body sandbox.Body
---@param limits ({ seconds: number?, within: number? }|string)?
---@param message string?
function assertions.at_rest(body, limits, message) end
