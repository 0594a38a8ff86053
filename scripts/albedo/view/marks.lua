-- Turns a step's joints and queries into text and simple figures, which both pictures draw.
local markup = require "albedo.view.markup"
local output = require "albedo.output"
local solids = require "albedo.view.solids"
local vector = require "albedo.scene.vector"

local marks = {}

---A figure is made of lists of three numbers. One that has no place is left out.
---@class albedo.view.Mark
---@field style "query"|"reference"|"joint"
---@field kind string
---@field a integer? the id of a body that it is about
---@field b integer?
---@field faint boolean? its body has moved since
---@field title string
---@field details string[]
---@field lines number[][][] each a start and an end
---@field dashes number[][][] the same, for the part of a path that was not travelled
---@field dots number[][]
---@field arrows number[][][] each a point and a normal
---@field axes number[][][] each a point and a direction
---@field ghost { id: integer, pos: number[], rot: number[] }? the outline of a body; rot is xyzw

---@param list table[]
---@param ... any vectors
local function add(list, ...)
  local figure = {}
  for i, v in ipairs { ... } do
    v = vector.copy(v)
    if not solids.in_reach(v) then return end
    figure[i] = { v.x, v.y, v.z }
  end
  table.insert(list, figure[2] and figure or figure[1])
end

---@param mark albedo.view.Mark
---@param name string
---@param value number[]|number
---@param unit string?
local function tell(mark, name, value, unit)
  local text = type(value) == "number" and markup.number(value)
    or "(" .. markup.numbers(vector.copy(value)) .. ")"
  table.insert(mark.details, name .. " " .. text .. (unit or ""))
end

---@param mark albedo.view.Mark
---@param query table a ray or a sweep that has hit
local function add_hit(mark, query)
  add(mark.dots, query.point)
  add(mark.arrows, query.point, query.normal)
  tell(mark, "normal", query.normal)
  tell(mark, "point", query.point)
end

---Each fills in a mark, given the names of its two bodies.
---@type table<string, fun(mark: albedo.view.Mark, query: table, a: string?, b: string?)>
local QUERIES = {}

function QUERIES.contact(mark, _, a, b) mark.title = ("no contact of %s and %s"):format(a, b) end

function QUERIES.distance(mark, query, a, b)
  mark.title = (query.found and "%s is apart from %s" or "%s is not apart from %s"):format(a, b)
  if not query.found then return end
  add(mark.lines, query.point_a, query.point_b)
  add(mark.dots, query.point_a)
  add(mark.dots, query.point_b)
  tell(mark, "distance", query.distance, " m")
  tell(mark, "from", query.point_a)
  tell(mark, "to", query.point_b)
end

function QUERIES.ray(mark, query, _, b)
  local motion = vector.copy(query.motion)
  mark.title = query.found and "a ray hits " .. (b or "a body") or "a ray hits nothing"
  add(mark.dots, query.from)
  add(query.found and mark.lines or mark.dashes, query.from, query.point or motion + query.from)
  tell(mark, "from", query.from)
  tell(mark, "along", motion:normalized())
  if query.distance then tell(mark, "distance", query.distance, " m") end
  if query.found then add_hit(mark, query) end
end

function QUERIES.sweep(mark, query, a, b)
  local motion, q = vector.copy(query.motion), query.rot
  local stop = motion * (query.fraction or 1) + query.from
  mark.title = ("%s, swept%s, hits %s"):format(a, query.earlier and " before it moved" or "",
    query.found and (b or "a body") or "nothing")
  mark.faint = query.earlier
  add(mark.lines, query.from, stop)
  if solids.in_reach(stop) and solids.in_reach(vector.rotation(q[2], q[3], q[4], q[1])) then
    mark.ghost =
      { id = query.a, pos = { stop.x, stop.y, stop.z }, rot = { q[2], q[3], q[4], q[1] } }
  end
  tell(mark, "motion", motion)
  if not query.found then return end
  add(mark.dashes, stop, motion + query.from)
  tell(mark, "fraction", query.fraction)
  add_hit(mark, query)
end

---@param mark albedo.view.Mark
---@param joint table
---@param a albedo.view.Body
---@param b albedo.view.Body? nil for the world
local function fill_joint(mark, joint, a, b)
  local gap = vector.copy(joint.anchor_a) - joint.anchor_b
  mark.title = ("%s joint of %s and %s"):format(mark.kind, a.name,
    b and b.name or "the world")
  add(mark.lines, a.pos, joint.anchor_a)
  if b then add(mark.lines, b.pos, joint.anchor_b) end
  add(mark.dashes, joint.anchor_a, joint.anchor_b)
  add(mark.dots, joint.anchor_a)
  add(mark.dots, joint.anchor_b)
  tell(mark, "anchor", joint.anchor_b)
  if joint.axis then
    add(mark.axes, joint.anchor_b, joint.axis)
    tell(mark, "axis", joint.axis)
  end
  if joint.kind == "slider" then
    tell(mark, "slid", gap:dot(joint.axis), " m")
    gap = gap:cross(joint.axis)
  end
  tell(mark, "gap", gap:length(), " m")
end

---@param style "query"|"reference"|"joint"
---@param source table
---@return albedo.view.Mark
local function new_mark(style, source)
  return { style = style, kind = output.legal(source.kind), a = source.a, b = source.b,
    title = "", details = {}, lines = {}, dashes = {}, dots = {}, arrows = {}, axes = {} }
end

---@param packed albedo.view.Step
---@param bodies albedo.view.Body[] of that step
---@return albedo.view.Mark[] marks the latest query first, and the joints last
function marks.of(packed, bodies)
  local by_id, list = {}, {}
  for _, body in ipairs(bodies) do by_id[body.id] = body end
  local function name(id) return by_id[id] and markup.shorten(by_id[id].name, 40) end
  for _, query in ipairs(packed.queries) do
    local mark = new_mark(query.reference and "reference" or "query", query)
    QUERIES[query.kind](mark, query, name(query.a), name(query.b))
    if query.reference then mark.title = mark.title .. " (reference)" end
    table.insert(list, mark)
  end
  for _, joint in ipairs(packed.joints) do
    table.insert(list, new_mark("joint", joint))
    fill_joint(list[#list], joint, by_id[joint.a], by_id[joint.b])
  end
  return list
end

return marks
