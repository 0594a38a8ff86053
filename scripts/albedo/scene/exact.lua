-- Judges an engine's contacts, distances and sweeps. Each function returns the faults, and a
-- function that says what was wanted and what was got.
local contacts = require "albedo.scene.contacts"
local faults = require "albedo.scene.faults"
local proximity = require "albedo.scene.proximity"
local reference = require "albedo.scene.reference"

local exact = {}

---@alias albedo.Limits { within: number, degrees: number }

---A normal means nothing for a depth below this.
local LEAST_DEPTH = 1e-6

---A motion leaves a surface if the cosine between it and the normal is above this.
local LEAVING = 0.01

local FIELDS = { "depth", "distance", "fraction", "normal", "point", "point_a", "point_b" }

---@param answer table? whole, or the parts that are wanted
---@param none string
---@return string
local function show(answer, none)
  if not answer then return none end
  local parts = {}
  for _, name in ipairs(FIELDS) do
    if answer[name] then parts[#parts + 1] = name .. " " .. faults.show(answer[name]) end
  end
  return #parts > 0 and table.concat(parts, ", ") or "a contact"
end

---@param a albedo.Record
---@param b albedo.Record
---@param wanted table?
---@param got table?
---@param found albedo.Faults
---@param none string stands for an answer of nil
---@return albedo.Faults, albedo.Explain
local function about_pair(a, b, wanted, got, found, none)
  return found, function()
    return ("%s between '%s' and '%s'"):format(show(wanted, none), a.name, b.name),
      found:after(show(got, none))
  end
end

---@param wanted table
---@param got table
---@param limits albedo.Limits
---@return albedo.Faults
local function contact_faults(wanted, got, limits)
  local found = faults.new()
  if wanted.depth then
    found:compare("depth off by %.3g m", math.abs(got.depth - wanted.depth), limits.within)
  end
  if wanted.normal then found:compare_normals(wanted.normal, got.normal, limits.degrees) end
  if wanted.point then
    found:compare("point off by %.3g m", (got.point - wanted.point):length(), limits.within)
  end
  return found
end

---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@param wanted table the limits, and any of depth, normal and point
---@return boolean holds
---@return albedo.Faults, albedo.Explain
function exact.touching(stage, a, b, wanted)
  local got = contacts.between(stage, a, b)
  local found = got and contact_faults(wanted, got, wanted) or faults.new()
  return got ~= nil and #found == 0, about_pair(a, b, wanted, got, found, "no contact")
end

---@param normal albedo.Vector
---@return boolean
local function is_unit(normal) return math.abs(normal:length() - 1) <= 1e-3 end

---What is left of a move of `length` that is made at the limit's angle to the best direction.
---@param length number
---@param limits albedo.Limits
---@return number
local function left_by_tilt(length, limits)
  return length * (1 - math.cos(math.rad(limits.degrees))) / 2 + 1e-14
end

---Several normals are right where a body is equally deep behind two faces. So a normal also passes
---if moving `a` along it by the least depth parts the bodies.
---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@param limits albedo.Limits
---@return albedo.Faults, albedo.Explain
function exact.contact(stage, a, b, limits)
  local got, truth = contacts.between(stage, a, b), reference.between(stage, a, b)
  local wanted, found = truth and { depth = truth.depth, normal = truth.normal }, faults.new()
  if got and wanted then
    found = contact_faults(wanted, got, limits)
    if #found > 0 and is_unit(got.normal) and wanted.depth >= LEAST_DEPTH then
      local left = reference.between(stage, a, b, got.normal:normalized() * wanted.depth)
      if not left or left.depth <= left_by_tilt(wanted.depth, limits) then
        found = contact_faults({ depth = wanted.depth }, got, limits)
      end
    end
  elseif got or wanted then -- a graze may be seen by one and not the other
    local phrase = got and "a contact of %.3g m is not there" or "a contact of %.3g m is missed"
    found:compare(phrase, math.abs((got or wanted).depth), limits.within)
  end
  return about_pair(a, b, wanted, got, found, "no contact")
end

---Whether moving `a` back along the engine's normal closes the gap, as it does for any of several
---equally near points.
---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@param normal albedo.Vector
---@param distance number
---@param limits albedo.Limits
---@return boolean
local function closes_gap(stage, a, b, normal, distance, limits)
  local left = is_unit(normal) and reference.gap(stage, a, b, normal:normalized() * -distance)
  return left and left.distance <= left_by_tilt(distance, limits) or false
end

---The nearest points need not be the reference's, since parallel faces have many. They must lie on
---the two surfaces, at the two ends of the gap.
---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@param wanted albedo.Gap
---@param got albedo.Gap
---@param limits albedo.Limits
---@return albedo.Faults
local function gap_faults(stage, a, b, wanted, got, limits)
  local found, within, distance = faults.new(), limits.within, wanted.distance
  found:compare("distance off by %.3g m", math.abs(got.distance - distance), within)
  -- Points that are each good to `within` fix the direction between them only this well.
  local degrees = math.max(limits.degrees, math.deg(within / distance))
  local is_near = faults.degrees_between(wanted.normal, got.normal) <= degrees
  if distance > within
    and (is_near or not closes_gap(stage, a, b, got.normal, distance, limits)) then
    found:compare_normals(wanted.normal, got.normal, degrees)
  end
  found:compare("point_a is %.3g m off its body", reference.off_surface(stage, a, got.point_a),
    within)
  found:compare("point_b is %.3g m off its body", reference.off_surface(stage, b, got.point_b),
    within)
  local extra = (got.point_a - got.point_b):length() - distance
  found:compare("the points are %.3g m too far apart", extra, 2 * within)
  return found
end

---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@param limits albedo.Limits
---@return albedo.Faults, albedo.Explain
function exact.distance(stage, a, b, limits)
  local got, wanted = proximity.between(stage, a, b), reference.gap(stage, a, b)
  local found = faults.new()
  if got and wanted then
    found = gap_faults(stage, a, b, wanted, got, limits)
  elseif wanted then
    found:compare("a gap of %.3g m is missed", wanted.distance, limits.within)
  elseif got then
    local has_depth = stage.part("sandbox").exact(a.kind, b.kind)
    local contact = has_depth and reference.between(stage, a, b)
    local off = got.distance + (contact and contact.depth or 0)
    found:compare("distance off by %.3g m", off, limits.within)
  end
  return about_pair(a, b, wanted, got, found, "an overlap")
end

---One sweep that is being judged.
---@class albedo.Swept
---@field stage albedo.Stage
---@field record albedo.Record
---@field motion albedo.Vector
---@field limits albedo.Limits
---@field wanted albedo.SweepHit?
---@field got albedo.SweepHit?
---@field found albedo.Faults

-- At a graze, a tiny error in a surface moves the hit far along the motion. So a hit that is late
-- or early passes if surfaces that are off by `within` would give it.

---@param swept albedo.Swept
local function judge_lateness(swept)
  local wanted, got, within = swept.wanted, swept.got, swept.limits.within
  local free = got and got.fraction or 1
  local late = wanted and (free - wanted.fraction) * swept.motion:length() or 0
  if late > within
    and reference.along(swept.stage, swept.record, swept.motion * free, { slack = within }) then
    local phrase = got and "hit is late by %.3g m" or "the body goes %.3g m past its hit"
    if wanted and wanted.fraction == 0 then
      phrase = "the body goes %.3g m into what it starts on"
    end
    swept.found:compare(phrase, late, within)
  end
end

---@param swept albedo.Swept
---@param got albedo.SweepHit
---@param other albedo.Record what the engine says was hit
local function judge_earliness(swept, got, other)
  local stage, wanted, motion, within = swept.stage, swept.wanted, swept.motion, swept.limits.within
  local gap = reference.gap(stage, swept.record, other, motion * got.fraction)
  if gap and gap.distance > within and wanted and wanted.body == got.body then
    local early = (wanted.fraction - got.fraction) * motion:length()
    if early > 0 then swept.found:compare("hit is early by %.3g m", early, within) end
  elseif gap then
    swept.found:compare("the body stops %.3g m from what it is said to hit", gap.distance, within)
  end
  if #swept.found == 0 and got.normal:dot(motion:normalized()) > LEAVING and not wanted then
    swept.found:compare("a motion of %.3g m away from a surface is stopped", motion:length(),
      within)
  end
end

---The true normal that is nearest to the engine's, where the engine stopped the body. An edge or a
---corner has many, so the body is backed off along the engine's, and the way back is measured.
---@param swept albedo.Swept
---@param got albedo.SweepHit
---@param other albedo.Record
---@return albedo.Vector?
local function true_normal(swept, got, other)
  local stage, record, limits = swept.stage, swept.record, swept.limits
  local best = swept.wanted and swept.wanted.normal
  local function off(normal) return faults.degrees_between(normal, got.normal) end
  if best and off(best) <= limits.degrees or not is_unit(got.normal) then return best end
  local back = got.normal * math.max(1e-3, 10 * limits.within)
  local shift = swept.motion * got.fraction + back
  local overlap = stage.part("sandbox").exact(record.kind, other.kind)
    and reference.between(stage, record, other, shift)
  for _, answer in pairs {
    overlap or reference.gap(stage, record, other, shift),
    reference.along(stage, record, back * -2, { shift = shift }),
  } do
    if off(answer.normal) <= limits.degrees then return answer.normal end
    best = best or answer.normal
  end
  return best
end

---@param swept albedo.Swept
---@param other albedo.Record
---@return boolean
local function starts_inside(swept, other)
  local stage, record, unmoved = swept.stage, swept.record, swept.motion * 0
  if reference.gap(stage, record, other, unmoved) then return false end
  if not stage.part("sandbox").exact(record.kind, other.kind) then return true end
  local contact = reference.between(stage, record, other, unmoved)
  return contact ~= nil and contact.depth > swept.limits.within
end

---@param swept albedo.Swept
---@param got albedo.SweepHit
local function judge_hit(swept, got)
  local stage, found, limits = swept.stage, swept.found, swept.limits
  local other = stage.record_of[got.body]
  if other == swept.record then
    return found:compare("the body is stopped by itself, %.3g m short", swept.motion:length(), 0)
  end
  judge_earliness(swept, got, other)
  if #found > 0 then return end
  -- Engines differ on the normal and the point of bodies that overlap already.
  local at_once = got.fraction * swept.motion:length() <= limits.within
  if at_once and starts_inside(swept, other) then return end
  found:compare_normals(true_normal(swept, got, other) or got.normal, got.normal, limits.degrees)
  local off = math.max(reference.off_surface(stage, other, got.point),
    reference.off_surface(stage, swept.record, got.point - swept.motion * got.fraction))
  found:compare("point is %.3g m off the bodies", off, 2 * limits.within)
end

---@param stage albedo.Stage
---@param record albedo.Record
---@param motion albedo.Vector
---@param limits albedo.Limits
---@return albedo.Faults, albedo.Explain
function exact.sweep(stage, record, motion, limits)
  local got, wanted = proximity.along(stage, record, motion), reference.along(stage, record, motion)
  local found = faults.new()
  local swept = {
    stage = stage, record = record, motion = motion, limits = limits, wanted = wanted, got = got,
    found = found,
  }
  local beyond = got and (math.abs(got.fraction - 0.5) - 0.5) * motion:length() or 0
  found:compare("fraction is %.3g m outside the motion", beyond, limits.within)
  if #found == 0 then judge_lateness(swept) end
  if #found == 0 and got then judge_hit(swept, got) end
  local function show_hit(hit)
    return hit and ("'%s' at %s"):format(stage.record_of[hit.body].name, show(hit, "")) or "no hit"
  end
  return found, function()
    return ("%s, as '%s' moves by %s"):format(show_hit(wanted), record.name, motion),
      found:after(show_hit(got))
  end
end

return exact
