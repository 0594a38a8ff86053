local m = require "shapes"
local point = m.point_at(7, 0.5)
assert(point.id == 7 and point.at[2] == -0.5)
assert(m.NOWHERE == nil and m.TITLE == "shapes" and m.THIRD == 1 / 3)
assert(m.align == 16 and m.doc == "none" and m.sides == 4)
assert(m.LARGER(2, 9) == 9 and m.CALL(function(n) return n + 1 end, "") == 3)
assert(m.apply(function(n) return n * n end, 5) == 25)
local nest = m.Nest { inner = { level = "LOW" } }
nest.inner.eggs[2].weight = 2.5
assert(m.weight_in(nest) == 2.5 and nest.inner.level == -1)
assert(#nest.inner.eggs[2].spots == 2 and #nest.inner.eggs[2].spots[1] == 3)
m.room.either.marks[4] = 9
assert(m.last_mark() == 9)
print "all is bound"
