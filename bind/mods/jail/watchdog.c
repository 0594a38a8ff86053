/* The watchdog samples which jail runs, and how much CPU time the game's thread has had. Calls
   therefore read no clock, and neither a loaded machine nor a debugger counts against a mod.

   It touches a Lua state only to set the hook of an overdue call. Before that it raises
   ALERT_WATCHDOG, on which the game's thread waits for the lock before it frees any of the jail's
   memory or changes coroutine. */
#include <string.h>

#include "bind/mods/jail/internal.h"
#include "reflect/base/error.h"

enum {
  TICKS_PER_BUDGET = 8,
  SHORTEST_TICK = 1000000,
  LONGEST_TICK = 50000000,
  IDLE_TIME = 200000000 /* with no call for this long, it sleeps until the next */
};

typedef struct sample {
  alb_jail *jail;
  unsigned switches, call;
  intptr_t clock;
  int64_t time;
} sample;

static sample take_sample(alb_guard *guard) {
  sample now = {.switches = PEEK(guard->switches), .jail = PEEK(guard->running), .time = -1};
  if (!now.jail) return now;
  now.call = PEEK(now.jail->call);
  now.clock = PEEK(guard->cpu_clock);
  now.time = alb_read_clock(now.clock);
  return now;
}

/* If others ran between the samples, the jail gets one tick at most, however late this one is. */
static int64_t time_between(alb_guard *guard, const sample *before, const sample *now) {
  if (before->time < 0 || now->time < before->time || before->clock != now->clock) return 0;
  int64_t passed = now->time - before->time;
  bool ran_alone = before->jail == now->jail && before->switches == PEEK(guard->switches);
  return ran_alone || passed < guard->tick ? passed : guard->tick;
}

static void stop_overdue_call(alb_guard *guard, alb_jail *jail, unsigned call) {
  atomic_fetch_or(&jail->alerts, ALERT_WATCHDOG);
  alb_fence_all_threads();
  lua_State *thread = PEEK(jail->thread);
  if (!thread || PEEK(jail->call) != call) return;
  jail->found_overdue = true;
  if (PEEK(guard->running) == jail) lua_sethook(thread, alb_jail_hook, LUA_MASKCOUNT, 1);
}

/* A clock with coarse steps can charge a short call for a whole one. */
static bool is_over_budget(const alb_jail *jail) {
  return jail->time_budget && jail->spent - ALB_CPU_CLOCK_STEP >= jail->time_budget;
}

static void account(alb_guard *guard, const sample *now, int64_t passed) {
  alb_jail *jail = now->jail;
  POKE(guard->nanoseconds, PEEK(guard->nanoseconds) + passed);
  jail->spent = jail->sampled_call == now->call ? jail->spent + passed : 0;
  jail->sampled_call = now->call;
  bool has_heard = PEEK(jail->alerts) & (ALERT_OVERDUE | ALERT_FAILED);
  if (is_over_budget(jail) && !has_heard) stop_overdue_call(guard, jail, now->call);
}

static void park(alb_guard *guard, unsigned switches) {
  atomic_store(&guard->parked, true);
  alb_fence_all_threads();
  if (PEEK(guard->switches) == switches && !PEEK(guard->running))
    while (PEEK(guard->parked) && !guard->quitting) alb_monitor_wait(&guard->monitor, ALB_NEVER);
  POKE(guard->parked, false);
}

static void keep_watch(void *argument) {
  alb_guard *guard = argument;
  sample before = {.time = -1};
  alb_monitor_lock(&guard->monitor);
  for (int64_t idle = 0; !guard->quitting;) {
    sample now = take_sample(guard);
    if (now.jail) account(guard, &now, time_between(guard, &before, &now));
    idle = now.jail || now.switches != before.switches ? 0 : idle + guard->tick;
    before = now;
    if (idle < IDLE_TIME)
      alb_monitor_wait(&guard->monitor, alb_nanoseconds() + (uint64_t)guard->tick);
    else
      park(guard, now.switches);
  }
  alb_monitor_unlock(&guard->monitor);
}

void alb_watchdog_wake(alb_guard *guard) {
  alb_monitor_lock(&guard->monitor);
  POKE(guard->parked, false);
  alb_monitor_notify(&guard->monitor);
  alb_monitor_unlock(&guard->monitor);
}

void alb_watchdog_settle(alb_jail *jail) {
  alb_guard *guard = jail->guard;
  if (!guard->has_watchdog) return;
  alb_monitor_lock(&guard->monitor);
  if (jail->found_overdue) atomic_fetch_or(&jail->alerts, ALERT_OVERDUE);
  jail->found_overdue = false;
  atomic_fetch_and(&jail->alerts, ~(unsigned)ALERT_WATCHDOG);
  alb_monitor_unlock(&guard->monitor);
}

static alb_status start_watchdog(alb_guard *guard, alb_error *error) {
  if (!alb_monitor_start(&guard->monitor)) return alb_out_of_memory(error);
  int failure = alb_thread_start(&guard->watchdog, keep_watch, guard);
  guard->has_watchdog = !failure;
  if (!failure) return ALB_OK;
  alb_monitor_end(&guard->monitor);
  return alb_fail(error, ALB_ERROR_UNAVAILABLE, "cannot start the watchdog's thread: %s",
                  strerror(failure));
}

alb_status alb_watchdog_cover(alb_guard *guard, int64_t budget, alb_error *error) {
  int64_t tick = budget / TICKS_PER_BUDGET;
  if (tick < SHORTEST_TICK) tick = SHORTEST_TICK;
  if (tick > LONGEST_TICK) tick = LONGEST_TICK;
  if (!guard->has_watchdog) {
    guard->tick = tick;
    return start_watchdog(guard, error);
  }
  alb_monitor_lock(&guard->monitor);
  if (tick < guard->tick) guard->tick = tick;
  alb_monitor_unlock(&guard->monitor);
  return ALB_OK;
}

alb_guard *alb_guard_create(const alb_memory *memory) {
  alb_guard *guard = alb_allocate(memory, sizeof *guard);
  if (guard) guard->memory = *memory;
  return guard;
}

void alb_guard_destroy(alb_guard *guard) {
  if (!guard) return;
  alb_memory memory = guard->memory;
  if (guard->has_watchdog) {
    alb_monitor_lock(&guard->monitor);
    guard->quitting = true;
    alb_monitor_notify(&guard->monitor);
    alb_monitor_unlock(&guard->monitor);
    alb_thread_join(&guard->watchdog);
    alb_monitor_end(&guard->monitor);
  }
  alb_free(&memory, guard, sizeof *guard);
}

alb_jail *alb_guard_running(const alb_guard *guard) { return PEEK(guard->running); }
