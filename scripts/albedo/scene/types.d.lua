---@meta
-- What passes between the scene library, an engine's adapter and an observer.

---The library passes checked tables with these fields, and takes back anything that has them.
---@alias albedo.XYZ { x: number, y: number, z: number }
---@alias albedo.XYZW { x: number, y: number, z: number, w: number }

---@class albedo.Contact
---@field a any? a body, in a list of contacts
---@field b any?
---@field point albedo.XYZ
---@field normal albedo.XYZ pushes `a` out of `b`
---@field depth number

---@class albedo.Hit
---@field body any
---@field point albedo.XYZ
---@field normal albedo.XYZ
---@field distance number

---@class albedo.BodyState
---@field pos albedo.XYZ
---@field rot albedo.XYZW?
---@field vel albedo.XYZ?
---@field spin albedo.XYZ?
---@field mode string? "dynamic", "kinematic" or "static"

---A shape about its body's origin, under the names of the options that make it.
---@class albedo.Geometry
---@field normal albedo.XYZ? plane
---@field offset number? plane
---@field radius number? sphere, capsule, cylinder
---@field height number? capsule, cylinder
---@field size albedo.XYZ? box
---@field points albedo.XYZ[]? hull
---@field vertices albedo.XYZ[]? mesh; also a hull, from `geometry`
---@field triangles integer[][]? three indices each, from 1, anticlockwise from outside

---An adapter. Worlds, bodies and joints are the engine's own values; a body must be the same Lua
---value each time it is returned. A function reports a problem by raising an error. Only `add`
---and `contact` are required: a scene that needs what is missing is skipped.
---@class albedo.Engine
---@field name string?
---@field shapes string[]? the kinds that `add` takes; by default, all
---The options of a shape or a kind of joint, or with none, those of all bodies. A list serves for
---all shapes. Geometry, `name`, `mode`, `pos` and `rot` need not be listed.
---@field options (string[]|fun(kind: string?): string[])?
---@field new_world (fun(): any)?
---@field free_world fun(world: any)?
---@field add fun(world: any, shape: string, options: table): any returns the body
---@field remove fun(world: any, body_or_joint: any)?
---@field has (fun(world: any, value: any): boolean)? whether it is a live body of this world
---@field state (fun(world: any, body: any): albedo.BodyState)? by default, the body itself
---The present kind and shape; by default, what the body was made with.
---@field geometry (fun(world: any, body: any): string, albedo.Geometry)?
---@field contact fun(world: any, a: any, b: any): albedo.Contact? the deepest, at present poses
---@field place fun(world: any, body: any, pos: albedo.XYZ?, rot: albedo.XYZW?)? moves it at once
---Makes it kinematic, with the velocity that takes it there in `dt`.
---@field drive fun(world: any, body: any, pos: albedo.XYZ?, rot: albedo.XYZW?, dt: number)?
---@field step fun(world: any, dt: number)?
---@field gravity fun(world: any, gravity: albedo.XYZ)?
---@field contacts (fun(world: any): albedo.Contact[])? those of the last step, with `a` and `b`
---The nearest hit. `direction` has length 1, and `ignore` is a body or nil.
---@field raycast albedo.Raycast?
---A force or a torque lasts for the next step. `point` is in the world; nil is the centre of mass.
---@field force fun(world: any, body: any, force: albedo.XYZ, point: albedo.XYZ?)?
---@field torque fun(world: any, body: any, torque: albedo.XYZ)?
---@field impulse fun(world: any, body: any, impulse: albedo.XYZ, point: albedo.XYZ?)?
---"ball" has `anchor`, "hinge" `anchor` and `axis`, "slider" `axis`, in the world's frame.
---A nil `b` is the world. Returns the joint.
---@field joint (fun(world: any, kind: string, a: any, b: any?, options: table): any)?
---@field hash (fun(world: any): integer)? by default, a hash of the bodies' states

---@alias albedo.Raycast fun(world: any, from: albedo.XYZ, direction: albedo.XYZ, reach: number,
---  ignore: any?): albedo.Hit?

---@class albedo.Observer
---@field started fun(probe: albedo.Probe)? before the scene's first line
---@field calling fun(probe: albedo.Probe)? before each step, contact query and ray cast
---@field stepped fun(probe: albedo.Probe)? after each step
---@field ended fun(probe: albedo.Probe, failed: boolean)? before the world is freed

---@class albedo.Probe
---@field steps integer
---@field time number
---@field dt number
---@field hash fun(): string 16 hex digits
---@field seeds fun(): integer[] of the random generators that the scene has made
---@field frame fun(): table
