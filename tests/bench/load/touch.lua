-- Uses every name of a module: the worst case for loading on first use.
return function(sdl)
  local count = 0
  for _ in pairs(sdl) do count = count + 1 end
  assert(count > 2000)
end
