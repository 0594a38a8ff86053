/* All of SDL.h, but for the functions that take a va_list or that no library supplies. */
%module sdl_swig
%{
#include <SDL.h>
%}
%include <stdint.i>

#define __attribute__(x)
#define __inline__ inline
#define __linux__ 1
#define SDL_COMPILE_TIME_ASSERT(name, condition)

%ignore SDL_Event::padding; /* SWIG takes the < in its length for a template */
%ignore SDL_main;
%ignore SDL_LogMessageV;
%ignore SDL_vasprintf;
%ignore SDL_vsnprintf;
%ignore SDL_vsscanf;
%include <SDL.h>
