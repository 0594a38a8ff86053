/* One contained Lua state: allowed libraries, a memory cap, and a budget for each call.

   A jail fails once, and for good: from then on it runs no Lua code, and is only to be closed.
   A guard and its jails are used by one thread at a time. */
#ifndef ALBEDO_BIND_MODS_JAIL_JAIL_H
#define ALBEDO_BIND_MODS_JAIL_JAIL_H

#include "bind/object/stack.h"
#include "reflect/base/memory.h"

typedef struct alb_guard alb_guard;
typedef struct alb_jail alb_jail;

/* ---- The guard: what all the jails of a host share ---- */

/* NULL when out of memory. Its watchdog thread starts with the first jail that has a budget. */
alb_guard *alb_guard_create(const alb_memory *memory);
void alb_guard_destroy(alb_guard *guard); /* after its jails */

/* The jail whose call is innermost, or NULL. */
alb_jail *alb_guard_running(const alb_guard *guard);

/* Within a call: whether three quarters of the room for nested calls is used. */
bool alb_guard_is_deep(const alb_guard *guard);

/* ---- Opening and closing ---- */

enum { ALB_JAIL_DEFAULT_MEMORY = 64 << 20, ALB_JAIL_DEFAULT_MILLISECONDS = 1000 };

/* Zero means the default. */
typedef struct alb_jail_limits {
  size_t memory; /* bytes */
  /* Of CPU time for a call; negative for no limit. With `instructions` it is only a backstop,
     whose default is far more than they need. */
  double seconds;
  uint64_t instructions; /* for a call. It also fixes the order of `pairs`, and printed addresses */
  uint64_t seed;         /* of math.random */
  bool is_debugged;      /* it has `debug` and no budget, and its hook is left to the debugger */
  /* Or NULL. When memory is short, it lets go of what is only cached. It must not allocate. */
  void (*drop_caches)(void *owner);
} alb_jail_limits;

/* The globals are base, coroutine, math, string, table and utf8, without print or require.
   `owner` is for the caller. The jail uses the state's extra space, allocator and hook. */
alb_status alb_jail_open(alb_guard *guard, const alb_jail_limits *limits, void *owner,
                         alb_jail **opened, alb_error *error);

/* Runs none of the jail's Lua code. Never while it is busy. NULL is ignored. */
void alb_jail_close(alb_jail *jail);

lua_State *alb_jail_state(const alb_jail *jail); /* the main thread */
void *alb_jail_owner(const alb_jail *jail);
bool alb_jail_is_busy(const alb_jail *jail); /* a call into it is in progress */
size_t alb_jail_memory(const alb_jail *jail);

/* `L` is any thread of a jail. */
static inline alb_jail *alb_jail_of(lua_State *L) { return *(alb_jail **)lua_getextraspace(L); }

/* The state of math.random, to save and restore. */
enum { ALB_JAIL_RANDOM_WORDS = 4 };
uint64_t *alb_jail_random(alb_jail *jail);

/* ---- Failure ---- */

typedef enum alb_jail_fault {
  ALB_JAIL_ERROR = 1,
  ALB_JAIL_TIME,
  ALB_JAIL_INSTRUCTIONS,
  ALB_JAIL_MEMORY
} alb_jail_fault;

typedef struct alb_jail_failure {
  alb_jail_fault kind;
  int line;          /* 0, and `file` empty, if no Lua code was running */
  char file[256];    /* as given to alb_jail_load */
  char message[512]; /* without "file:line: " */
  char traceback[2048];
} alb_jail_failure;

/* NULL while all is well. */
const alb_jail_failure *alb_jail_failed(const alb_jail *jail);

/* Fails the jail, unless it has failed already, at the place where it is running. If it is not,
   a leading "file:line: " and a trailing Lua traceback are taken from the text. Raises nothing. */
void alb_jail_fail(alb_jail *jail, alb_jail_fault kind, const char *format, ...) ALB_PRINTF(3);

/* A message handler for lua_pcall, between enter and leave: the error fails the jail. */
int alb_jail_on_error(lua_State *L);

/* A C function may keep a Lua function at this index. An error for which no Lua code is running,
   such as a wrong result, is then placed where that function starts. */
enum { ALB_JAIL_CULPRIT = 1 };

/* ---- Calls ---- */

typedef struct alb_jail_entry {
  alb_jail *jail, *outer;
  lua_State *thread;
  struct alb_jail_entry *previous; /* into the same jail */
} alb_jail_entry;

/* Goes around any protected call on `L`, a thread of the jail. No Lua error may pass between the
   two. They nest: a call back into a busy jail shares the budget of the first.

   If enter gives false, skip both the call and leave: the jail has failed, is closing or is running
   a finalizer (where Lua calls no hook), or calls nest too deeply, which fails the calling jail.
   Leave gives false if the jail has failed. */
bool alb_jail_enter(alb_jail *jail, lua_State *L, alb_jail_entry *entry);
bool alb_jail_leave(alb_jail_entry *entry);

/* Enter, lua_pcall on the main thread, and leave. An error fails the jail. On false, the function
   and its arguments are popped, and nothing is pushed. */
bool alb_jail_call(alb_jail *jail, int arguments, int results);

/* Calls `body` in that way, with `request` as a light userdata at index 1. */
bool alb_jail_run(alb_jail *jail, lua_CFunction body, void *request);

/* For the host's own work, even on a failed jail: calls `body` likewise, but with no budget and no
   cap, and gives lua_pcall's status. Its `results`, or its error, are left on the main thread.
   An error does not fail the jail. The body must run no Lua code, and meanwhile none can enter. */
int alb_jail_service(alb_jail *jail, lua_CFunction body, void *request, int results);

/* Enter, lua_resume and leave. Gives LUA_OK or LUA_YIELD, with `*results` values on the coroutine,
   or LUA_ERRRUN if it could not enter or the jail has failed. An error fails the jail. */
int alb_jail_resume(alb_jail *jail, lua_State *coroutine, int arguments, int *results);

/* ---- For C functions that run in a jail, inside a call. Each may raise. ---- */

/* Pushes a text chunk as a function, or raises its syntax error. It may start with a BOM. */
void alb_jail_load(lua_State *L, const char *text, size_t size, const char *file);

/* Counts `work` instructions, and raises if the call is over its budget or the jail has failed.
   Call it in each loop whose length the mod decides. */
void alb_jail_charge(lua_State *L, size_t work);

/* Call it before the game allocates for the mod. One call may claim as much as the memory cap, and
   no container may outgrow that cap over many calls. */
void alb_jail_claim_growth(lua_State *L, size_t old_size, size_t new_size);

/* Lifts the budget and the cap as alb_jail_service does, or puts them back. Gives the old setting.
 */
bool alb_jail_exempt(lua_State *L, bool is_exempt);

/* As luaL_tolstring, but under an instruction budget it shows no address. For `print`. */
const char *alb_jail_tostring(lua_State *L, int index, size_t *length);
bool alb_jail_hides_addresses(lua_State *L);

#endif
