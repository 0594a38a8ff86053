-- What a small program first does with SDL, so that binding lazily cannot hide its cost.
return function(sdl)
  local a, b, both = sdl.SDL_Rect(), sdl.SDL_Rect(), sdl.SDL_Rect()
  a.w, a.h, b.x, b.w, b.h = 4, 4, 1, 4, 4
  assert(sdl.SDL_IntersectRect(a, b, both) == sdl.SDL_TRUE and both.w == 3)
  sdl.SDL_UnionRect(a, b, both)
  assert(sdl.SDL_HasIntersection(a, both) == sdl.SDL_TRUE)

  local event, version = sdl.SDL_Event(), sdl.SDL_version()
  event.type = sdl.SDL_KEYDOWN
  event.key.keysym.scancode = sdl.SDL_SCANCODE_A
  assert(sdl.SDL_GetScancodeName(event.key.keysym.scancode) == "A")
  sdl.SDL_GetVersion(version)
  assert(version.major == sdl.SDL_MAJOR_VERSION)
end
