/* Stops a call: from the hook between two instructions, or from a C function that asks. */
#include <inttypes.h>

#include "bind/mods/jail/internal.h"

void alb_jail_interrupt(alb_jail *jail) {
  lua_State *thread = PEEK(jail->thread);
  if (jail->is_debugged && !jail->failure.kind) return;
  if (thread) lua_sethook(thread, alb_jail_hook, LUA_MASKCOUNT, 1);
}

bool alb_jail_must_stop(alb_jail *jail) {
  if (PEEK(jail->alerts) & ALERT_WATCHDOG) alb_watchdog_settle(jail);
  unsigned alerts = PEEK(jail->alerts);
  if (alerts & ALERT_FAILED) return true;
  if (alerts & ALERT_REFUSED)
    alb_jail_fail_memory(jail);
  else if (jail->fuel < 0 && is_lockstep(jail))
    alb_jail_fail(jail, ALB_JAIL_INSTRUCTIONS, "over its budget of %" PRId64 " instructions",
                  jail->instruction_budget);
  else if (alerts & ALERT_OVERDUE)
    alb_jail_fail(jail, ALB_JAIL_TIME, OVER_TIME, (double)jail->time_budget / 1e6);
  return jail->failure.kind;
}

/* The record has the message. This error needs no memory, and nothing in the jail can catch it.
   A function's results may have filled the stack, and one of them then gives up its slot. */
void alb_jail_unwind(lua_State *L) {
  if (!lua_checkstack(L, 1)) lua_pop(L, 1);
  lua_pushlightuserdata(L, NULL);
  for (;;) lua_error(L); /* Lua does not declare that it never returns */
}

void alb_jail_attend(lua_State *L, alb_jail *jail) {
  if (jail->exempt || !jail->entry) return;
  if (alb_jail_must_stop(jail)) alb_jail_unwind(L);
}

void alb_jail_charge(lua_State *L, size_t work) {
  const uint64_t most = (uint64_t)1 << 40;
  alb_jail *jail = alb_jail_of(L);
  if (!jail->exempt) spend(L, jail, work < most ? work : (size_t)most);
}

void alb_jail_hook(lua_State *L, lua_Debug *event) {
  (void)event;
  alb_jail *jail = alb_jail_of(L);
  int count = lua_gethookcount(L);
  if (count != HOOK_STEP)
    lua_sethook(L, alb_jail_hook, is_lockstep(jail) ? LUA_MASKCOUNT : 0, HOOK_STEP);
  jail->fuel -= count;
  if (jail->fuel >= 0 && !PEEK(jail->alerts)) return;
  if (PEEK(jail->alerts) & ALERT_CROWDED) alb_jail_urge_collector(L, jail);
  if (!alb_jail_must_stop(jail)) return;
  lua_sethook(L, alb_jail_hook, LUA_MASKCOUNT, 1);
  alb_jail_unwind(L);
}
