/* The allocator of a jail's state, and its cap. */
#include <stdalign.h>
#include <string.h>

#include "bind/mods/jail/internal.h"

enum { LARGE_OBJECT = 1024, HUGE_BLOCK = 64 * 1024, TIGHT_SHARE = 8, FULL_SHARE = 32 };

/* Under an instruction budget, this comes before each block. */
typedef struct stamp {
  alignas(max_align_t) uint64_t birth;
  uintptr_t seal; /* marks the stamp of a live object */
} stamp;

static uintptr_t seal_for(const void *at) { return ~(uintptr_t)at; }

/* What lua_topointer gives lies a few words into the object's block, at most. */
uint64_t alb_jail_birth(const void *object) {
  const char *at = (const char *)object - sizeof(stamp);
  for (stamp found;; at -= sizeof(void *)) {
    memcpy(&found, at, sizeof found);
    if (found.seal == seal_for(at)) return found.birth;
  }
}

static bool is_object(size_t kind) { return kind >= LUA_TTABLE && kind <= LUA_TTHREAD; }

static ALB_NOINLINE void *resize_stamped(alb_jail *jail, void *block, size_t old_size,
                                         size_t new_size) {
  stamp *old = block ? (stamp *)block - 1 : NULL;
  if (old) old->seal = 0;
  if (!old && !new_size) return NULL;
  stamp *made = jail->memory.allocator(jail->memory.context, old, old ? old_size + sizeof *old : 0,
                                       new_size ? new_size + sizeof *old : 0);
  if (!made || !new_size) return NULL;
  if (old) return made + 1;
  *made = (stamp){++jail->births, is_object(old_size) ? seal_for(made) : 0};
  /* Only these are made at the same moments in every run, whatever the collector does. */
  if (new_size >= LARGE_OBJECT && (old_size == LUA_TSTRING || old_size == LUA_TUSERDATA)) {
    jail->fuel -= (int64_t)(new_size / BYTES_PER_UNIT);
    if (jail->fuel < 0) alb_jail_interrupt(jail);
  }
  return made + 1;
}

static ALB_INLINE void *resize(alb_jail *jail, void *block, size_t old_size, size_t new_size) {
  if (is_lockstep(jail)) return resize_stamped(jail, block, old_size, new_size);
  if (!block && !new_size) return NULL;
  return jail->memory.allocator(jail->memory.context, block, block ? old_size : 0, new_size);
}

/* ---- Finalizers that did not run ---- */

typedef struct unfreed_block {
  struct unfreed_block *next;
  size_t size;
} unfreed_block;

/* Lua skips a finalizer for good if it has no memory or no stack to call it, and only warns. The
   registry then still lists that object, so it must last until the state has been closed. */
void alb_jail_on_warning(void *self, const char *piece, int goes_on) {
  alb_jail *jail = self;
  if (strcmp(piece, "not enough memory") == 0) jail->warned_of_memory = true;
  if (!goes_on || strncmp(piece, "__gc", strlen("__gc")) != 0) return;
  if (!(atomic_fetch_or(&jail->alerts, ALERT_UNFINALIZED) & (ALERT_UNFINALIZED | ALERT_REFUSED)))
    alb_jail_locate(jail);
}

/* There may be no memory left, so the list goes through the blocks. It takes the place of Lua's own
   header, which comes before any object. A block that is too small for it holds no object. */
static void *put_off_freeing(alb_jail *jail, void *block, size_t size) {
  if (size < sizeof(unfreed_block)) return resize(jail, block, size, 0);
  *(unfreed_block *)block = (unfreed_block){jail->unfreed, size};
  jail->unfreed = block;
  return NULL;
}

void alb_jail_free_unfreed(alb_jail *jail) {
  for (unfreed_block *block; (block = jail->unfreed);) {
    jail->unfreed = block->next;
    resize(jail, block, block->size, 0);
  }
}

/* ---- The cap ---- */

/* Whether half of the room that was free after the last collection has been used. */
static bool is_crowded(const alb_jail *jail, size_t used) {
  return 2 * used > jail->least_used + jail->cap;
}

static void count_bytes(alb_jail *jail, size_t old_size, size_t new_size) {
  jail->used += new_size - old_size;
  if (jail->used < jail->least_used) jail->least_used = jail->used;
}

/* Lua collects garbage and asks once more. A memory error calls no message handler, so the place
   is noted here: but not while the block may be a stack, whose frames cannot be read as it moves.
   Lua never asks twice for that, nor for a buffer; their places are noted as they grow large. */
static void refuse(alb_jail *jail, const void *block, size_t size) {
  bool is_retry = (PEEK(jail->alerts) & ALERT_REFUSED) && jail->refused.block == block &&
                  jail->refused.size == size;
  if (jail->failure.kind || jail->exempt) return;
  if (is_retry || !block) alb_jail_locate(jail);
  jail->refused = (refusal){block, size};
  atomic_fetch_or(&jail->alerts, ALERT_REFUSED);
  if (is_retry) alb_jail_fail_memory(jail);
}

/* One instruction can run for minutes: a call of a table that is its own __call grows the stack by
   one slot at a time. Only the allocator can stop that. */
static bool must_starve(const alb_jail *jail) {
  return (PEEK(jail->alerts) & (ALERT_OVERDUE | ALERT_FAILED)) && !jail->exempt &&
         PEEK(jail->guard->running) == jail;
}

static ALB_NOINLINE void *allocate_with_care(alb_jail *jail, void *block, size_t old_size,
                                             size_t new_size) {
  if (PEEK(jail->alerts) & ALERT_WATCHDOG) {
    alb_watchdog_settle(jail);
    if (PEEK(jail->alerts) & ALERT_OVERDUE) alb_jail_interrupt(jail);
  }
  if (!new_size && (PEEK(jail->alerts) & ALERT_UNFINALIZED))
    return put_off_freeing(jail, block, old_size);
  size_t held = block ? old_size : 0;
  bool starves = new_size > held && new_size >= HUGE_BLOCK && must_starve(jail);
  bool fits = jail->exempt || new_size <= held || new_size - held <= room_left(jail);
  void *made = fits && !starves ? resize(jail, block, old_size, new_size) : NULL;
  if (!made && new_size) {
    refuse(jail, block, new_size);
    return NULL;
  }
  count_bytes(jail, held, new_size);
  if ((PEEK(jail->alerts) & ALERT_REFUSED) && jail->refused.block == block &&
      jail->refused.size == new_size)
    atomic_fetch_and(&jail->alerts, ~(unsigned)ALERT_REFUSED);
  if (is_crowded(jail, jail->used) && !(PEEK(jail->alerts) & ALERT_CROWDED)) {
    atomic_fetch_or(&jail->alerts, ALERT_CROWDED);
    if (!is_lockstep(jail)) alb_jail_interrupt(jail);
  }
  return made;
}

void *alb_jail_allocate(void *self, void *block, size_t old_size, size_t new_size) {
  alb_jail *jail = self;
  if (!block && !new_size) return NULL;
  if (!ALB_LIKELY(!PEEK(jail->alerts) && new_size < LARGE_OBJECT &&
                  !is_crowded(jail, jail->used + new_size)))
    return allocate_with_care(jail, block, old_size, new_size);
  void *made = resize(jail, block, old_size, new_size);
  if (made || !new_size)
    count_bytes(jail, block ? old_size : 0, new_size);
  else
    refuse(jail, block, new_size);
  return made;
}

/* Lua's collection of last resort cannot do this, so it is done once half of the room is needed. */
static void drop_caches(const alb_jail *jail) {
  if (jail->drop_caches) jail->drop_caches(jail->owner);
}

/* An object with a finalizer is freed only by a second collection. */
static void collect_all(lua_State *L, const alb_jail *jail) {
  lua_gc(L, LUA_GCCOLLECT);
  if (room_left(jail) < jail->cap / 2) lua_gc(L, LUA_GCCOLLECT);
}

/* Lua lets the heap double between cycles, and its collection of last resort runs no finalizer, so
   it cannot free reflected values. One step starts a cycle, which then goes on bit by bit. */
void alb_jail_urge_collector(lua_State *L, alb_jail *jail) {
  if (lua_gc(L, LUA_GCISRUNNING) != 1) return;
  alb_jail_locate(jail);
  drop_caches(jail);
  if (room_left(jail) < jail->cap / TIGHT_SHARE)
    collect_all(L, jail);
  else
    alb_step_collector(L, 0);
  jail->least_used = room_left(jail) < jail->cap / FULL_SHARE ? jail->cap : jail->used;
  atomic_fetch_and(&jail->alerts, ~(unsigned)ALERT_CROWDED);
}

void alb_jail_reserve(lua_State *L, size_t bytes) {
  alb_jail *jail = alb_jail_of(L);
  if (bytes >= HUGE_BLOCK / 4) alb_jail_locate(jail);
  if (bytes > room_left(jail) / 2) drop_caches(jail);
  if (bytes <= room_left(jail) || jail->exempt) return;
  collect_all(L, jail);
  if (bytes <= room_left(jail)) return;
  alb_jail_fail_memory(jail);
  alb_jail_unwind(L);
}

static void check_claim(lua_State *L, alb_jail *jail, size_t bytes, size_t taken) {
  if (bytes <= jail->cap - taken) return;
  alb_jail_fail(jail, ALB_JAIL_MEMORY, "made the game allocate more than its memory cap of %zu KB",
                jail->cap / 1024);
  alb_jail_unwind(L);
}

void alb_jail_claim_growth(lua_State *L, size_t old_size, size_t new_size) {
  alb_jail *jail = alb_jail_of(L);
  if (jail->exempt || new_size <= old_size) return;
  check_claim(L, jail, new_size, 0);
  check_claim(L, jail, new_size - old_size, jail->claimed);
  jail->claimed += new_size - old_size;
  spend_bytes(L, new_size - old_size);
}

size_t alb_jail_memory(const alb_jail *jail) { return jail->used; }
