-- Uses what a build may have left out, and prints the errors.
local albedo = require "albedo"
local Point = require "point".Point
local path, failures = os.tmpname(), 0

local function try(use)
  local works, message = pcall(use)
  if works then return end
  failures = failures + 1
  print(message)
end

assert(albedo.decode(Point, albedo.encode(Point { x = 4 })).x == 4)
try(function() assert(albedo.encode(Point { x = 4 }, "json"):find '"x": 4') end)
try(function() assert(albedo.decode(Point, '{ "x": 4 }').x == 4) end)
try(function()
  albedo.save(path, Point { x = 4 }, "image")
  assert(albedo.map(Point, path).x == 4)
end)
os.remove(path)
if failures == 0 then print "all works" end
