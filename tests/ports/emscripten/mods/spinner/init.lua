mod.on("tick", function() while true do pcall(math.abs, 1) end end)
