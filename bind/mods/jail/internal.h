/* What the files of the jail share. */
#ifndef ALBEDO_BIND_MODS_JAIL_INTERNAL_H
#define ALBEDO_BIND_MODS_JAIL_INTERNAL_H

#include <stdatomic.h>

#include "bind/mods/jail/jail.h"
#include "reflect/base/error.h"
#include "reflect/os/library.h"
#include "reflect/os/thread.h"

/* These access what the game's thread shares with the watchdog, and compile to plain moves. Where
   order matters, the watchdog fences both threads: see alb_fence_all_threads. */
#define PEEK(variable) atomic_load_explicit(&(variable), memory_order_acquire)
#define POKE(variable, value) atomic_store_explicit(&(variable), value, memory_order_release)
#define LIGHT_FENCE() atomic_signal_fence(memory_order_seq_cst)

enum {
  HOOK_STEP = 128,    /* instructions between two counts */
  CALL_WORK = 4,      /* what a call or a table access from C counts as */
  BYTES_PER_UNIT = 16 /* copying or scanning so many counts as one instruction */
};

#define OVER_TIME "over its time budget of %g ms"

/* Why a jail must leave its fast paths. */
enum {
  ALERT_WATCHDOG = 1, /* the watchdog may be touching the running thread */
  ALERT_OVERDUE = 2,  /* it found the call over its budget */
  ALERT_FAILED = 4,
  ALERT_CROWDED = 8,     /* garbage may be filling the cap */
  ALERT_REFUSED = 16,    /* an allocation failed, and Lua has yet to try again */
  ALERT_UNFINALIZED = 32 /* Lua has skipped a finalizer, so this call is the last */
};

struct alb_guard {
  alb_memory memory;
  _Atomic(alb_jail *) running;
  atomic_uint switches; /* counts the changes of `running` */
  atomic_intptr_t cpu_clock;
  atomic_bool parked;
  /* Two clocks that run while any jail does. They leave out what failed calls have used. */
  _Atomic(int64_t) nanoseconds;
  int64_t excused_nanoseconds, instructions;
  int depth;
  uintptr_t stack_base;
  alb_thread watchdog;
  alb_monitor monitor; /* its lock */
  bool has_watchdog;
  /* Under the watchdog's lock: */
  int64_t tick;
  bool quitting;
};

typedef struct refusal {
  const void *block;
  size_t size;
} refusal;

struct alb_jail {
  atomic_uint alerts;
  int64_t fuel; /* instructions left to this call */
  size_t used, cap, claimed;
  size_t least_used; /* since the collector was last urged on */
  alb_memory memory;
  alb_guard *guard;
  lua_State *main;
  _Atomic(lua_State *) thread;             /* the one that runs, or NULL */
  alb_jail_entry *entry;                   /* the innermost */
  atomic_uint call;                        /* counts the outermost calls */
  int64_t time_budget, instruction_budget; /* 0 for none */
  int64_t began_nanoseconds, began_instructions, counted_fuel;
  bool exempt; /* from the budget and the cap, while the host works on the state or closes it */
  bool is_debugged;
  bool in_handler;       /* the innermost frame is that of alb_jail_on_error */
  bool is_deep;          /* at the noted place, calls nest as only endless recursion makes them */
  bool warned_of_memory; /* so it was not for want of stack that a finalizer was skipped */
  refusal refused;
  void *unfreed;            /* the blocks that Lua has freed since ALERT_UNFINALIZED */
  uint64_t births, aliases; /* counters behind the order and the printed addresses of objects */
  uint64_t random[ALB_JAIL_RANDOM_WORDS];
  void *owner;
  void (*drop_caches)(void *owner);
  /* Under the watchdog's lock: */
  unsigned sampled_call;
  int64_t spent;
  bool found_overdue;
  alb_jail_failure failure;
};

static inline bool is_lockstep(const alb_jail *jail) { return jail->instruction_budget; }

static inline bool counts_instructions(const alb_jail *jail) {
  return is_lockstep(jail) && !jail->is_debugged;
}

static inline size_t room_left(const alb_jail *jail) {
  return jail->used < jail->cap ? jail->cap - jail->used : 0;
}

/* ---- watchdog.c ---- */

alb_status alb_watchdog_cover(alb_guard *guard, int64_t budget, alb_error *error);
void alb_watchdog_wake(alb_guard *guard);

/* Waits until the watchdog has finished with the jail, and learns whether the call is overdue. */
void alb_watchdog_settle(alb_jail *jail);

/* ---- budget.c ---- */

void alb_jail_hook(lua_State *L, lua_Debug *event);

/* Makes the running thread call the hook before its next instruction. */
void alb_jail_interrupt(alb_jail *jail);

/* Turns what is pending into a failure, and tells whether the jail has one. */
bool alb_jail_must_stop(alb_jail *jail);
void alb_jail_attend(lua_State *L, alb_jail *jail); /* raises if so */
_Noreturn void alb_jail_unwind(lua_State *L);

/* alb_jail_charge, for inner loops. `work` is far below 2^63. */
static inline void spend(lua_State *L, alb_jail *jail, size_t work) {
  jail->fuel -= (int64_t)work;
  if (!ALB_LIKELY(jail->fuel >= 0 && !PEEK(jail->alerts))) alb_jail_attend(L, jail);
}

static inline void spend_bytes(lua_State *L, size_t bytes) {
  spend(L, alb_jail_of(L), bytes / BYTES_PER_UNIT);
}

/* ---- call.c ---- */

/* Enter and leave for a coroutine of the running jail. False if the C stack has no room. */
bool alb_jail_descend(alb_jail *jail, lua_State *coroutine, alb_jail_entry *entry);
void alb_jail_ascend(alb_jail_entry *entry);

/* ---- memory.c ---- */

void *alb_jail_allocate(void *self, void *block, size_t old_size, size_t new_size);
void alb_jail_on_warning(void *self, const char *piece, int goes_on);
void alb_jail_free_unfreed(alb_jail *jail); /* once its state has been closed */
void alb_jail_urge_collector(lua_State *L, alb_jail *jail);
void alb_jail_fail_memory(alb_jail *jail);
void alb_jail_fail_unfinalized(alb_jail *jail);

/* Lua collects no garbage to make room for a luaL_Buffer. This does, or else fails the jail. */
void alb_jail_reserve(lua_State *L, size_t bytes);

/* A buffer at most doubles when it grows. */
static inline void make_room(luaL_Buffer *buffer, size_t more) {
  if (more > buffer->size - buffer->n)
    alb_jail_reserve(buffer->L, more > buffer->size ? more : buffer->size);
}

static inline void add_value(luaL_Buffer *buffer) {
  size_t length;
  lua_tolstring(buffer->L, -1, &length);
  make_room(buffer, length);
  luaL_addvalue(buffer);
}

/* Under an instruction budget: grows with the time at which the object was made. */
uint64_t alb_jail_birth(const void *object);

/* ---- failure.c ---- */

/* Notes the running place in the failure record. It allocates nothing. */
void alb_jail_locate(alb_jail *jail);

/* Fails the jail with the error on top of `L`, running its __tostring on `worker`. */
void alb_jail_fail_with(lua_State *L, lua_State *worker);

/* ---- The libraries ---- */

int alb_jail_open_libraries(lua_State *L);

/* Each changes Lua's own library, which is on top of the stack. */
void alb_jail_open_coroutine(lua_State *L);
void alb_jail_open_math(lua_State *L);
void alb_jail_open_order(lua_State *L);
void alb_jail_open_search(lua_State *L);
void alb_jail_open_string(lua_State *L);
void alb_jail_open_table(lua_State *L);
void alb_jail_open_utf8(lua_State *L);
void alb_jail_remove(lua_State *L, const char *name);
void alb_jail_wrap(lua_State *L, const char *name, lua_CFunction wrapper);

/* In a wrapper: runs Lua's function in the same frame, so that its messages are unchanged. */
static inline int call_stock(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }

/* Wrappers that charge for each argument; the second for their bytes too. */
int alb_jail_counts_arguments(lua_State *L);
int alb_jail_reads_arguments(lua_State *L);

int alb_jail_load_function(lua_State *L);
void alb_jail_seed(alb_jail *jail, uint64_t first, uint64_t second);

/* Pushes the text that stands for a value's address under an instruction budget. It is the same on
   every platform, as that of %p is not. */
const char *alb_jail_push_alias(lua_State *L, int index);

/* Checks that the first argument acts as a list. */
lua_Integer alb_jail_list_length(lua_State *L, bool writes);

/* Pops two values, and tells whether the lower goes first. */
typedef bool (*alb_jail_less)(lua_State *L);
void alb_jail_sort_list(lua_State *L, int list, int count, alb_jail_less less);
int alb_jail_sort(lua_State *L);

#endif
