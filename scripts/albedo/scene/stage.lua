-- What lies behind `s`: the engine, its world, and a record of each body.
local abilities = require "albedo.scene.abilities"
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"
local vector = require "albedo.scene.vector"

---@class albedo.Record
---@field id integer
---@field body any the engine's own value
---@field name string
---@field kind string
---@field geometry albedo.Geometry
---@field mode string
---@field pos albedo.Vector where the scene last put it
---@field rot albedo.Rotation
---@field removed boolean?
---@field made { method: string, given: table? }? the call that made it
---@field view table? its shape, as a frame shows it
---@field twin any? its body in the reference world
---@field used integer? greater for a body that the scene has passed to a method more recently

---One of a joint's bodies, and its pose when the joint was made.
---@alias albedo.JointSide { record: albedo.Record, pos: albedo.Vector, rot: albedo.Rotation }

---@class albedo.JointRecord
---@field id integer
---@field kind string
---@field a albedo.JointSide
---@field b albedo.JointSide? nil for the world
---@field options table

---An assertion that failed. It has its arguments and its step only while a transcript is kept.
---@class albedo.Failed: albedo.Call
---@field source string? with `line`, where it is
---@field line integer?
---@field negated boolean
---@field faults albedo.Faults?

---Each method of a scene takes this in place of `s`.
---@class albedo.Stage
---@field engine albedo.Engine
---@field world any
---@field name string the scene's
---@field source string? the chunk's name of the scene's file
---@field seed integer? given for the whole run
---@field seeds integer[]
---@field random table? the scene's own generator
---@field steps integer
---@field dt number
---@field rate number steps in a second
---@field gravity albedo.Vector? what the scene has set
---@field precision albedo.Precision
---@field records albedo.Record[] in the order made
---@field record_of table<any, albedo.Record> by body
---@field joints table<any, albedo.JointRecord> by joint
---@field joints_made integer
---@field followers albedo.Follower[]
---@field before_step (fun(): boolean)[] each stays as long as it returns true
---@field after_step (fun(): boolean)[]
---@field leaving function? tells the observer that the scene has done all that it does at this step
---@field stepped function? tells the observer
---@field calling function? tells the observer that the engine is about to work
---@field stepping boolean?
---@field plots table<string, any>
---@field queries albedo.Query[] those of this step
---@field uses integer counts the bodies passed to methods
---@field observing boolean? a frame is being captured
---@field failed albedo.Failed? the last of the scenes' own assertions that failed
---@field scene table the `s` that it lies behind
---@field trying boolean? s:for_all is under way
---@field transcript albedo.Transcript? keeps the calls of one case
---@field reference_world any?
---@field fail fun(message: string, level: integer) fails the scene, as an assertion does
---@field pending fun(message: string)
---@field outcome ("passed"|"skipped")?
---@field ended boolean?
local Stage = {}
local meta = { __index = Stage }

---The scene that is playing, for assertions.
---@type albedo.Stage?
Stage.current = nil

local parts = {}

---A part of the library, loaded on first use. Kept here, since busted empties package.loaded
---after each file.
---@param name string
---@return any
function Stage.part(name)
  parts[name] = parts[name] or require("albedo.scene." .. name)
  return parts[name]
end

---@param fields table engine, name, source, seed, dt, fail and pending
---@return albedo.Stage
function Stage.new(fields)
  local stage = setmetatable(fields, meta) --[[@as albedo.Stage]]
  stage.steps, stage.seeds, stage.plots = 0, {}, {}
  stage.queries, stage.uses, stage.joints_made = {}, 0, 0
  stage.records, stage.record_of, stage.joints = {}, {}, {}
  stage.followers, stage.before_step, stage.after_step = {}, {}, {}
  stage.precision = abilities.precision(stage.engine)
  stage:set_dt(stage.dt or (1 / 240))
  stage.world = stage.engine.new_world and stage.engine.new_world() or {}
  return stage
end

function Stage:free()
  self.ended = true
  if self.reference_world then Stage.part("sandbox").free_world(self.reference_world) end
  if self.engine.free_world then self.engine.free_world(self.world) end
end

---A rate that is whole but for rounding is made whole, so that whole seconds come out exactly.
---@param dt number
function Stage:set_dt(dt)
  local whole = math.floor(1 / dt + 0.5)
  self.dt, self.rate = dt, math.abs(whole * dt - 1) < 1e-15 and whole or 1 / dt
end

---@return number
function Stage:now() return self.steps / self.rate end

---@param seconds number
---@return integer steps the nearest number
function Stage:steps_in(seconds) return math.floor(seconds * self.rate + 0.5) end

---Skips the scene, because the engine lacks something.
---@param lack string
---@param user string what needs it
function Stage:skip(lack, user)
  self:skip_because(("has no %s, which %s needs"):format(lack, user))
end

---@param reason string follows the engine's name
function Stage:skip_because(reason)
  local engine = self.engine.name and ("engine '%s'"):format(self.engine.name) or "the engine"
  mistake.calling_from_caller()(self.pending,
    ("%s%s %s"):format(mistake.position(), engine, reason))
end

---The adapter's function of that name. The scene is skipped if there is none.
---@param name string
---@param user string
---@return function
function Stage:need(name, user)
  if not self.engine[name] then self:skip(("'%s'"):format(name), user) end
  return self.engine[name]
end

---An adapter's result. If it is `nil, "unsupported"` and perhaps a reason, the scene is skipped.
---@param user string
---@param ... any
---@return any ...
function Stage:unless_declined(user, ...)
  local result, lack, why = ...
  if not result and lack == "unsupported" then
    self:skip_because(("does not support this %s%s"):format(user,
      why and ": " .. tostring(why) or ""))
  end
  return ...
end

---Calls the adapter's function of that name on the world.
---@param name string
---@param user string
---@param ... any
---@return any
function Stage:call(name, user, ...)
  return (self:unless_declined(user, self:need(name, user)(self.world, ...)))
end

---@param body any
---@param kind string
---@param options table what it was made with
---@return albedo.Record
function Stage:enrol(body, kind, options)
  local id = #self.records + 1
  local record = {
    id = id,
    body = body,
    name = options.name or ("%s %d"):format(kind, id),
    kind = kind,
    geometry = options,
    mode = options.mode or "dynamic",
    pos = options.pos or vector.new(0, 0, 0),
    rot = options.rot or vector.rotation(0, 0, 0, 1),
  }
  self.records[id], self.record_of[body] = record, record
  return record
end

---@param record albedo.Record
---@return boolean
function Stage:is_live(record)
  return not record.removed and (not self.engine.has or self.engine.has(self.world, record.body))
end

---The record of a live body, or nil. One that was added through `s.world` gets its record here.
---@param body any
---@return albedo.Record?
function Stage:find(body)
  local record, engine = self.record_of[body], self.engine
  if record then return self:is_live(record) and record or nil end
  if body ~= nil and engine.has and engine.geometry and engine.has(self.world, body) then
    return self:enrol(body, engine.geometry(self.world, body))
  end
end

---@param what string the method and its argument
---@param body any
---@return albedo.Record
function Stage:record(what, body)
  local record, known = self:find(body), self.record_of[body]
  if known and not record then mistake.raise("%s, '%s', has been removed", what, known.name) end
  mistake.expect(record, what, "a body that is in this scene", body)
  ---@cast record -nil
  if not self.observing then self.uses, record.used = self.uses + 1, self.uses end
  return record
end

---Keeps a query and its answer, for the picture of this step.
---@param query albedo.Query
function Stage:note(query) Stage.part("queries").note(self, query) end

---@return albedo.Record[]
function Stage:live_records()
  local live = {}
  for _, record in ipairs(self.records) do
    if self:is_live(record) then live[#live + 1] = record end
  end
  return live
end

---A copy of a body's pose and velocities.
---@param record albedo.Record
---@return { pos: albedo.Vector, rot: albedo.Rotation, vel: albedo.Vector, spin: albedo.Vector,
---  mode: string }
function Stage:state(record)
  local engine = self.engine
  local source = engine.state and engine.state(self.world, record.body) or record.body
  local function read(name, test, default)
    return check.optional(test, "the engine's " .. name, check.field(source, name), default)
  end
  local pos, mode = read("pos", check.any_vector), check.field(source, "mode")
  if not pos and engine.step then
    mistake.raise("the engine's bodies have no 'pos', so its adapter needs a 'state' that gives it")
  end
  return {
    pos = pos or vector.copy(record.pos),
    rot = read("rot", check.any_rotation, record.rot):normalized(),
    vel = read("vel", check.any_vector, vector.new(0, 0, 0)),
    spin = read("spin", check.any_vector, vector.new(0, 0, 0)),
    mode = type(mode) == "string" and mode or record.mode,
  }
end

---Moves a body at once.
---@param record albedo.Record
---@param pos albedo.Vector?
---@param rot albedo.Rotation?
---@param user string
function Stage:place(record, pos, rot, user)
  self:call("place", user, record.body, pos, rot)
  record.pos, record.rot = pos or record.pos, rot or record.rot
end

return Stage
