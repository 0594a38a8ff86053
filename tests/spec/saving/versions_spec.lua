-- Old data in a new build.
local albedo = require "albedo"
local expect = require "tests.spec.support.expect"
local modules = require "tests.spec.support.modules"

local old = modules.from_text([[
#include <stdint.h>
typedef enum Kind { SCOUT, TANK, BARGE } Kind;
typedef enum Gear { RADAR = 1, SHIELD = 2 } ALB(flags) Gear;
typedef struct Part { int id; } Part;
typedef struct Motor { Part base ALB(base); int power; } Motor;
typedef struct Ship {
  int16_t health; float speed; Kind kind; Gear gear; int paint; char name[4]; uint8_t slots[2];
  int64_t score; Part *part ALB(owned); int *weak_spot; int log[3]; double fuel;
} Ship;
typedef struct Fleet { Ship *ships ALB(owned, len(count)); int count; } Fleet;
typedef struct Base {
  int percent; char level[8]; int kept;
  int *marks ALB(owned, len(count)); int count;
  struct Base *next ALB(owned);
} Base;
typedef struct Clock { int seconds; } Clock;
]], nil, { name = "before" })

local new = modules.from_text([[
#include <stdbool.h>
#include <stdint.h>
typedef enum Kind { HEAVY ALB(was("TANK")) = 10, SCOUT } Kind;
typedef enum Gear { SHIELD = 4, SONAR ALB(was("RADAR")) = 16 } ALB(flags) Gear;
typedef struct Part { int64_t id; } Part;
typedef struct Engine { Part base ALB(base); float power; } ALB(was("Motor")) Engine;
typedef struct Vessel {
  int armour; int *weak_spot; Part *part ALB(owned); int32_t score; uint16_t slots[4];
  char name[16]; Gear gear; Kind kind; double speed; int hull ALB(was("health"));
  int *log ALB(owned, len(log_count)); int log_count; float fuel;
} ALB(was("Ship")) Vessel;
void vessel_init(Vessel *vessel) ALB(init);
typedef struct Fleet { int count; Vessel *ships ALB(owned, len(count)); } Fleet;

typedef struct Base {
  float percent ALB(range(0, 1)); int level; int kept, total, from, depth;
  int *marks ALB(owned, len(count)); int count;
  struct Base *next ALB(owned);
} ALB(version(2)) Base;
typedef struct BaseV0 {
  int percent; char level[8]; int kept;
  int *marks ALB(owned, len(count)); int count;
  struct Base *next ALB(owned);
} BaseV0;
bool base_migrate(Base *base, const BaseV0 *old, int version) ALB(migrate);

typedef struct Clock { int64_t ticks; int loads ALB(transient); } Clock;
typedef struct ClockSaved { int seconds; const char *zone; } ClockSaved;
void clock_save(const Clock *clock, ClockSaved *out) ALB(save);
void clock_load(Clock *clock, const ClockSaved *saved) ALB(load);
typedef struct Half { int n; } Half;
void half_save(const Half *half, ClockSaved *out) ALB(save);
]], [[
#include <stdlib.h>
void vessel_init(Vessel *vessel) { vessel->armour = 7; vessel->slots[3] = 9; }
bool base_migrate(Base *base, const BaseV0 *old, int version) {
  base->percent = (float)old->percent / 100;
  base->level = atoi(old->level);
  base->from = version;
  base->depth = old->next ? old->next->depth + 1 : 1;
  for (int i = 0; i < old->count; i++) base->total += old->marks[i];
  return old->percent <= 100;
}
void clock_save(const Clock *c, ClockSaved *out) { *out = (ClockSaved){(int)(c->ticks / 60),
  "UTC"}; }
void clock_load(Clock *c, const ClockSaved *saved) { c->ticks = saved->seconds * 60; c->loads++; }
void half_save(const Half *half, ClockSaved *out) { out->seconds = half->n; }
]], { name = "after" })

for _, format in ipairs { "json", "binary" } do
  local function upgrade(from, to, text)
    return albedo.decode(to, albedo.encode(albedo.decode(from, text), format))
  end

  describe("old data in " .. format, function()
    it("is matched by name", function()
      local fleet, warnings = upgrade(old.Fleet, new.Fleet, [[{"ships": [{}, {
        "health": -5, "speed": 0.5, "kind": "TANK", "gear": ["RADAR", "SHIELD"], "paint": 3,
        "name": "Ada", "slots": [1, 255], "score": 2147483647, "log": [4, 5, 6], "fuel": 0.25,
        "part": {"$type": "Motor", "id": 8, "power": 90}, "weak_spot": {"$ref": "ships[1].log[2]"}
      }]}]])
      local ship = fleet.ships[2]
      assert.same({ -5, 0.5, new.HEAVY, 20, "Ada", 2147483647, 7, 0.25 },
        { ship.hull, ship.speed, ship.kind, ship.gear, ship.name, ship.score, ship.armour,
          ship.fuel })
      assert.same({ { 1, 255, 0, 9 }, { 4, 5, 6 } },
        { albedo.totable(ship.slots), albedo.totable(ship.log) })
      assert.equal(new.SCOUT, fleet.ships[1].kind)
      local json = albedo.encode(fleet, "json")
      expect.contains('"weak_spot": {"$ref": "ships[1].log[2]"}', json)
      assert.matches('"$type": "Engine",%s+"base": {"id": 8},%s+"power": 90.0', json)
      assert.equal(1, #warnings)
      expect.contains("ships[1].paint: not loaded: Vessel has no such field", warnings[1])
    end)

    it("finds a root that was renamed", function()
      assert.equal(3, upgrade(old.Ship, new.Vessel, '{"health": 3}').hull)
    end)

    it("is an error where it no longer fits", function()
      for part, text in pairs {
        ["score: 2147483648 is out of range for int32_t"] = '{"score": 2147483648}',
        ["kind: Kind has no constant 'BARGE'"] = '{"kind": "BARGE"}',
        ["fuel: 1e300 is out of range for float"] = '{"fuel": 1e300}',
        ["part.power: the integer 16777217 has too many digits for a float"] =
          '{"part": {"$type": "Motor", "power": 16777217}}',
      } do
        expect.raises(part, upgrade, old.Ship, new.Vessel, text)
      end
      local bytes = albedo.encode(new.Fleet(), format)
      assert.equal(0, #albedo.decode(old.Fleet, bytes).ships)
    end)

    it("is migrated, inner objects first", function()
      local base, warnings = upgrade(old.Base, new.Base,
        '{"percent": 50, "level": "12", "kept": 4, "marks": [1, 2, 3], "next":' ..
          ('{"next":'):rep(40) .. "null" .. ("}"):rep(41))
      assert.same({ 0.5, 12, 4, 6, 0, 41, 3 },
        { base.percent, base.level, base.kept, base.total, base.from, base.depth, #base.marks })
      assert.is_nil(warnings)
      base.total = 0
      assert.equal(0, albedo.decode(new.Base, albedo.encode(base, format)).total)
      expect.raises("next: base_migrate returned false", upgrade, old.Base, new.Base,
        '{"marks": [1], "next": {"percent": 101}}')
    end)

    it("is refused if it is newer than the build", function()
      expect.raises("the data has version 2 of Base, and this build knows only up to 0", upgrade,
        new.Base, old.Base, "{}")
    end)

    it("goes through a type's own hooks", function()
      local clock = upgrade(old.Clock, new.Clock, '{"seconds": 2}')
      assert.same({ 120, 1 }, { clock.ticks, clock.loads })
      local bytes = albedo.encode(clock, format)
      assert.is_true(bytes:find "UTC" and not bytes:find "ticks")
      assert.equal(120, albedo.decode(new.Clock, bytes).ticks)
      expect.raises("Half needs both a `save` and a `load` hook", albedo.encode, new.Half(), format)
    end)
  end)
end

describe("typed JSON", function()
  it("is for this build, unless it gives a version", function()
    assert.equal(0, albedo.decode(new.Base, '{"marks": [5]}').total)
    local base = albedo.decode(new.Base, '{"$version": 1, "marks": [5]}')
    assert.same({ 5, 1 }, { base.total, base.from })
  end)
end)

describe("the generator", function()
  it("refuses hooks and capacities of the wrong shape", function()
    local message = expect.raises("(const T *, Saved *)", modules.from_text, [[
      typedef struct T { int *p ALB(len(n), capacity(n)); int n; } T;
      void t_save(T *t) ALB(save);
      int t_load(T *t) ALB(load);
      void t_migrate(T *t, const T *old) ALB(migrate);]])
    expect.contains("(T *, const Saved *) or (T *) that gives bool or void", message)
    expect.contains("(T *, const Old *, int version)", message)
    expect.contains("a pointer that has 'owned' and 'len'", message)
  end)
end)
