local boss = mod.root "boss"
assert(not pcall(function() boss.x = 0 / 0 end), "a finite field has taken NaN")
mod.on("tick", function(dt) boss.x = boss.x + dt end)
mod.on("hit", function(hit) hit.damage = hit.damage // 2 end)
