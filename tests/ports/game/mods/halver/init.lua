local boss = mod.root "boss"
mod.on("tick", function(dt) boss.x = boss.x + dt end)
mod.on("hit", function(hit) hit.damage = hit.damage // 2 end)
