/* Calls into a jail, and how they nest. */
#include "bind/mods/jail/internal.h"

enum {
  MAX_DEPTH = 190,        /* of calls and coroutines in all jails; just under Lua's own limit */
  MAX_STACK = 512 * 1024, /* bytes of C stack between the outermost call and the start of another */
  /* A mod does not pay for the mods that it calls. But a loop of such calls must end, so with
     them a call may take this many times its budget. */
  NESTED_ALLOWANCE = 32
};

static const int64_t longest_nesting = 4000000000; /* nanoseconds beyond the budget, at most */

static void set_running(alb_guard *guard, alb_jail *jail) {
  POKE(guard->switches, PEEK(guard->switches) + 1);
  POKE(guard->running, jail);
  LIGHT_FENCE();
}

static void heed_alerts(alb_jail *jail) {
  if (PEEK(jail->alerts) & ALERT_WATCHDOG) alb_watchdog_settle(jail);
  unsigned urgent = ALERT_OVERDUE | ALERT_FAILED | (is_lockstep(jail) ? 0 : ALERT_CROWDED);
  if (PEEK(jail->alerts) & urgent) alb_jail_interrupt(jail);
}

static inline void set_thread(alb_jail *jail, lua_State *thread) {
  POKE(jail->thread, thread);
  LIGHT_FENCE();
  if (!ALB_LIKELY(!PEEK(jail->alerts))) heed_alerts(jail);
}

static intptr_t stack_used(const alb_guard *guard) {
  return (intptr_t)(guard->stack_base - ALB_STACK_POSITION());
}

bool alb_guard_is_deep(const alb_guard *guard) {
  return guard->depth > MAX_DEPTH / 4 * 3 || stack_used(guard) > MAX_STACK / 4 * 3;
}

bool alb_jail_descend(alb_jail *jail, lua_State *coroutine, alb_jail_entry *entry) {
  alb_guard *guard = jail->guard;
  if (guard->depth >= MAX_DEPTH || stack_used(guard) > MAX_STACK) return false;
  guard->depth++;
  *entry = (alb_jail_entry){jail, PEEK(guard->running), coroutine, jail->entry};
  jail->entry = entry;
  set_thread(jail, coroutine);
  return true;
}

void alb_jail_ascend(alb_jail_entry *entry) {
  alb_jail *jail = entry->jail;
  jail->guard->depth--;
  jail->entry = entry->previous;
  set_thread(jail, entry->previous ? entry->previous->thread : NULL);
}

static int64_t nanoseconds(const alb_guard *guard) {
  return PEEK(guard->nanoseconds) - guard->excused_nanoseconds;
}

static void begin_call(alb_jail *jail, lua_State *L) {
  POKE(jail->call, PEEK(jail->call) + 1);
  jail->fuel = jail->counted_fuel =
      counts_instructions(jail) ? jail->instruction_budget : INT64_MAX;
  jail->claimed = 0;
  jail->failure.traceback[0] = '\0';
  jail->began_nanoseconds = nanoseconds(jail->guard);
  jail->began_instructions = jail->guard->instructions;
  if (counts_instructions(jail)) lua_sethook(L, alb_jail_hook, LUA_MASKCOUNT, HOOK_STEP);
}

/* A call that has finished does not fail, even if the watchdog has just found it overdue. */
static void end_call(alb_jail *jail) {
  unsigned alerts = PEEK(jail->alerts);
  if (alerts & ALERT_OVERDUE) atomic_fetch_and(&jail->alerts, ~(unsigned)ALERT_OVERDUE);
  if (alerts & ALERT_REFUSED) alb_jail_fail_memory(jail);
  if (alerts & ALERT_UNFINALIZED) alb_jail_fail_unfinalized(jail);
  if (!jail->failure.kind) return;
  jail->guard->excused_nanoseconds += nanoseconds(jail->guard) - jail->began_nanoseconds;
  jail->guard->instructions = jail->began_instructions;
}

static void count_instructions(alb_jail *jail) {
  if (!is_lockstep(jail)) return;
  jail->guard->instructions += jail->counted_fuel - jail->fuel;
  jail->counted_fuel = jail->fuel;
}

static void return_to(alb_jail *jail) {
  const alb_guard *guard = jail->guard;
  static const char message[] = "kept other mods busy for %d times its own budget";
  if (is_lockstep(jail) && (guard->instructions - jail->began_instructions) / NESTED_ALLOWANCE >
                               jail->instruction_budget)
    alb_jail_fail(jail, ALB_JAIL_INSTRUCTIONS, message, NESTED_ALLOWANCE);
  int64_t passed = jail->time_budget ? nanoseconds(guard) - jail->began_nanoseconds : 0;
  if (passed / NESTED_ALLOWANCE > jail->time_budget)
    alb_jail_fail(jail, ALB_JAIL_TIME, message, NESTED_ALLOWANCE);
  if (passed > jail->time_budget + longest_nesting)
    alb_jail_fail(jail, ALB_JAIL_TIME, "kept other mods busy for %.0f s", (double)passed / 1e9);
  if (PEEK(jail->alerts)) heed_alerts(jail);
}

bool alb_jail_enter(alb_jail *jail, lua_State *L, alb_jail_entry *entry) {
  alb_guard *guard = jail->guard;
  if (jail->failure.kind || jail->exempt || lua_gc(L, LUA_GCISRUNNING) != 1) return false;
  if (!guard->depth) {
    guard->stack_base = ALB_STACK_POSITION();
    POKE(guard->cpu_clock, alb_own_cpu_clock());
  }
  if (!jail->entry) begin_call(jail, L);
  if (!alb_jail_descend(jail, L, entry)) {
    alb_jail_fail(PEEK(guard->running), ALB_JAIL_ERROR, "stack overflow: calls nest too deeply");
    return false;
  }
  set_running(guard, jail);
  if (!ALB_LIKELY(!PEEK(guard->parked))) alb_watchdog_wake(guard);
  return true;
}

bool alb_jail_leave(alb_jail_entry *entry) {
  alb_jail *jail = entry->jail;
  set_running(jail->guard, entry->outer);
  alb_jail_ascend(entry);
  count_instructions(jail);
  if (!jail->entry) end_call(jail);
  if (entry->outer && entry->outer != jail) return_to(entry->outer);
  return !jail->failure.kind;
}

/* Lua calls no message handler for these. */
static void note_status(alb_jail *jail, int status) {
  if (status == LUA_ERRMEM) alb_jail_fail_memory(jail);
  if (status != LUA_OK) alb_jail_fail(jail, ALB_JAIL_ERROR, "stack overflow");
}

static bool has_room(alb_jail *jail, int slots) {
  if (lua_checkstack(jail->main, slots)) return true;
  alb_jail_fail_memory(jail);
  return false;
}

bool alb_jail_call(alb_jail *jail, int arguments, int results) {
  lua_State *L = jail->main;
  int function = lua_gettop(L) - arguments;
  alb_jail_entry entry;
  if (has_room(jail, 1) && alb_jail_enter(jail, L, &entry)) {
    lua_pushcfunction(L, alb_jail_on_error);
    lua_insert(L, function);
    note_status(jail, lua_pcall(L, arguments, results, function));
    lua_remove(L, function);
    if (alb_jail_leave(&entry)) return true;
  }
  lua_settop(L, function - 1);
  return false;
}

bool alb_jail_run(alb_jail *jail, lua_CFunction body, void *request) {
  if (!has_room(jail, 2)) return false;
  lua_pushcfunction(jail->main, body);
  lua_pushlightuserdata(jail->main, request);
  return alb_jail_call(jail, 1, 0);
}

int alb_jail_service(alb_jail *jail, lua_CFunction body, void *request, int results) {
  lua_State *L = jail->main;
  bool was_exempt = alb_jail_exempt(L, true);
  int status = LUA_ERRMEM;
  if (lua_checkstack(L, 2 + (results > 0 ? results : 0))) {
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, request);
    status = lua_pcall(L, 1, results, 0);
  } else {
    lua_pushnil(L); /* Lua keeps a few slots spare */
  }
  alb_jail_exempt(L, was_exempt);
  return status;
}

int alb_jail_resume(alb_jail *jail, lua_State *coroutine, int arguments, int *results) {
  lua_State *from = PEEK(jail->thread);
  alb_jail_entry entry;
  *results = 0;
  if (!alb_jail_enter(jail, coroutine, &entry)) return LUA_ERRRUN;
  if (from) jail->fuel -= HOOK_STEP; /* it may end before its first count */
  int status = lua_resume(coroutine, from, arguments, results);
  if (status == LUA_ERRMEM) alb_jail_fail_memory(jail);
  if (status != LUA_OK && status != LUA_YIELD) alb_jail_fail_with(coroutine, jail->main);
  return alb_jail_leave(&entry) ? status : LUA_ERRRUN;
}
