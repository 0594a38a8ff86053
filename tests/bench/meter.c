/* The module "meter": what the benchmark measures with. It needs the GNU C library. */
#define _POSIX_C_SOURCE 200809L
#include <lauxlib.h>
#include <lua.h>
#include <malloc.h>
#include <stdlib.h>
#include <time.h>

static lua_Integer allocation_count;

/* Under LD_PRELOAD these stand in for the C library's, and so see Lua's allocations and C's. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
void *__libc_realloc(void *ptr, size_t size);

void *malloc(size_t size) {
  allocation_count++;
  return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
  allocation_count++;
  return __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
  allocation_count++;
  return __libc_realloc(ptr, size);
}

static int allocations(lua_State *L) {
  lua_pushinteger(L, allocation_count);
  return 1;
}

/* The bytes in use on the C heap, which holds Lua's. */
static int heap(lua_State *L) {
  struct mallinfo2 info = mallinfo2();
  lua_pushinteger(L, (lua_Integer)info.uordblks + (lua_Integer)info.hblkhd);
  return 1;
}

static int now(lua_State *L) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  lua_pushnumber(L, (double)time.tv_sec + (double)time.tv_nsec * 1e-9);
  return 1;
}

/* Calls its argument. callgrind is told this name, and counts each call of it. */
static int meter_counted(lua_State *L) {
  lua_settop(L, 1);
  lua_call(L, 0, 0);
  return 0;
}

int luaopen_meter(lua_State *L) {
  static const luaL_Reg functions[] = {{"allocations", allocations},
                                       {"heap", heap},
                                       {"now", now},
                                       {"counted", meter_counted},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
