/* Opens and closes a jail. */
#include "bind/mods/jail/internal.h"

static const double longest_seconds = 1e6;
static const double backstop_seconds = 1, backstop_per_instruction = 200e-9;
static const uint64_t most_instructions = (uint64_t)1 << 56;

static int64_t time_budget(const alb_jail_limits *limits) {
  double seconds = limits->seconds;
  if (seconds == 0 && limits->instructions && !ALB_HAS_THREADS) return 0;
  if (seconds == 0 && limits->instructions)
    seconds = backstop_seconds + backstop_per_instruction * (double)limits->instructions;
  if (seconds == 0) seconds = ALB_JAIL_DEFAULT_MILLISECONDS / 1e3;
  if (limits->is_debugged || seconds < 0 || seconds > longest_seconds) return 0;
  return seconds < 1e-9 ? 1 : (int64_t)(seconds * 1e9 + 0.5);
}

static void set_limits(alb_jail *jail, const alb_jail_limits *limits) {
  jail->cap = limits->memory ? limits->memory : ALB_JAIL_DEFAULT_MEMORY;
  if (jail->cap > SIZE_MAX / 4) jail->cap = SIZE_MAX / 4;
  jail->time_budget = time_budget(limits);
  jail->instruction_budget =
      (int64_t)(limits->instructions < most_instructions ? limits->instructions
                                                         : most_instructions);
  jail->is_debugged = limits->is_debugged;
  if (jail->is_debugged && is_lockstep(jail)) jail->instruction_budget = (int64_t)most_instructions;
  jail->fuel = INT64_MAX;
  alb_jail_seed(jail, limits->seed, 0);
}

static alb_status open_state(alb_jail *jail, alb_error *error) {
  lua_State *L = jail->main = alb_new_lua_state(alb_jail_allocate, jail);
  if (L) {
    *(alb_jail **)lua_getextraspace(L) = jail;
    lua_setwarnf(L, alb_jail_on_warning, jail);
    if (alb_is_other_lua(L)) return alb_fail(error, ALB_ERROR_UNSUPPORTED, ALB_OTHER_LUA);
    if (counts_instructions(jail)) lua_sethook(L, alb_jail_hook, LUA_MASKCOUNT, HOOK_STEP);
    lua_pushcfunction(L, alb_jail_open_libraries);
    if (lua_pcall(L, 0, 0, 0) == LUA_OK && !alb_jail_must_stop(jail)) return ALB_OK;
  }
  alb_jail_fail_memory(jail);
  return alb_fail(error, ALB_ERROR_MEMORY, "%s", jail->failure.message);
}

alb_status alb_jail_open(alb_guard *guard, const alb_jail_limits *limits, void *owner,
                         alb_jail **opened, alb_error *error) {
  *opened = NULL;
  if (limits->seconds != limits->seconds)
    return alb_fail(error, ALB_ERROR_ARGUMENT, "the time budget is not a number");
  if (!ALB_HAS_THREADS && time_budget(limits))
    return alb_fail(error, ALB_ERROR_UNAVAILABLE,
                    "a time limit needs a thread, and this target has none: set "
                    "instruction_limit in place of time_limit");
  alb_jail *jail = alb_allocate(&guard->memory, sizeof *jail);
  if (!jail) return alb_out_of_memory(error);
  jail->guard = guard;
  jail->memory = guard->memory;
  jail->owner = owner;
  jail->drop_caches = limits->drop_caches;
  set_limits(jail, limits);
  alb_status status =
      jail->time_budget ? alb_watchdog_cover(guard, jail->time_budget, error) : ALB_OK;
  if (status == ALB_OK) status = open_state(jail, error);
  if (status == ALB_OK)
    *opened = jail;
  else
    alb_jail_close(jail);
  return status;
}

void alb_jail_close(alb_jail *jail) {
  if (!jail) return;
  alb_watchdog_settle(jail); /* it may still hold the jail from its last sample */
  jail->exempt = true;
  if (jail->main) lua_close(jail->main);
  alb_jail_free_unfreed(jail);
  alb_free(&jail->guard->memory, jail, sizeof *jail);
}

lua_State *alb_jail_state(const alb_jail *jail) { return jail->main; }
void *alb_jail_owner(const alb_jail *jail) { return jail->owner; }
bool alb_jail_is_busy(const alb_jail *jail) { return jail->entry; }
uint64_t *alb_jail_random(alb_jail *jail) { return jail->random; }

bool alb_jail_exempt(lua_State *L, bool is_exempt) {
  bool was_exempt = alb_jail_of(L)->exempt;
  alb_jail_of(L)->exempt = is_exempt;
  return was_exempt;
}

bool alb_jail_hides_addresses(lua_State *L) { return is_lockstep(alb_jail_of(L)); }
