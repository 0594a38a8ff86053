-- Albedo, with objects that the host owns in place of Lua's values.
local m = require "Albedo"

return setmetatable({ Body = m.host_next, Vec3 = m.host_next_vec3 }, { __index = m })
