-- Contacts, distances and sweeps, for each pair of shapes.
local define = require "albedo.compare.queries"

for _, kind in ipairs { "contact", "distance", "sweep" } do define(scene, kind) end
