local ship = ... -- the host's own struct, not a copy

ship.vel = { x = 3, y = 4 }
ship:fly(2)
ship.hull = ship.hull - 10
print(ship.pos)

-- A mistake is an error, and changes nothing.
print(pcall(function() ship.hull = 250 end))
