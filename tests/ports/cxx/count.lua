-- Fails unless 97% of the functions in a report are bound.
local file <close> = assert(io.open(arg[1]))
local count = require "dkjson".decode(file:read "a").functions
assert(count.bound >= 0.97 * count.total, ("bound %d of %d"):format(count.bound, count.total))
