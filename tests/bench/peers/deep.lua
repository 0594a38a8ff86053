-- Albedo, with a type five bases below Body in its place.
local m = require "Albedo"

return setmetatable({ Body = m.Deep }, { __index = m })
