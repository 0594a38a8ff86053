-- The hand-written glue, with objects that the host owns in place of Lua's values.
local m = require "hand"

return setmetatable({ Body = m.host_next }, { __index = m })
