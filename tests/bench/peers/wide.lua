-- Albedo, with a type of 200 fields in place of Body.
local m = require "Albedo"

assert(#require("albedo").fields(m.Wide) == 200)
return setmetatable({ Body = m.Wide }, { __index = m })
