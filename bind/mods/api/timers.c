/* Timers, and tasks: coroutines that wait on game time. Each instance has a tree of them, by when
   they are due and then by age. */
#include <math.h>

#include "bind/mods/api/api.h"

/* Sums of frame times fall a little short of the round number that they stand for. */
static const double slack = 1e-6;

typedef struct timer {
  registration registration; /* its user value is its function, or its coroutine */
  alb_watch place;
  double due, start, period;
  lua_State *coroutine;
} timer;

static void unschedule(registration *undone) {
  alb_watch_remove(&undone->owner->timers, &((timer *)undone)->place);
}

/* A double that is not negative sorts as its bits do, so those serve as the tree's key. */
static void schedule(timer *self, double due) {
  unschedule(&self->registration);
  self->due = due;
  memcpy(&self->place.id, &due, sizeof due);
  self->place.key = 2 * (uintptr_t)self->registration.serial;
  alb_watch_insert(&self->registration.owner->timers, &self->place);
}

static double now_for(const timer *self) { return self->registration.owner->host->time; }

/* Counted from the start, so that it does not drift. Periods that one frame spans are skipped. */
static void schedule_next_period(timer *self) {
  double periods = floor((now_for(self) + slack - self->start) / self->period) + 1;
  schedule(self, self->start + periods * self->period);
}

static double check_seconds(lua_State *L, double least) {
  luaL_checktype(L, 1, LUA_TNUMBER);
  double seconds = lua_tonumber(L, 1);
  if (!(seconds >= least) || !isfinite(seconds))
    luaL_argerror(L, 1, lua_pushfstring(L, "expected a time of %f seconds or more", least));
  return seconds;
}

static timer *new_timer(lua_State *L, int body) {
  timer *made = alb_new_registration(L, sizeof *made, 1, body);
  alb_add_registration(&made->registration, unschedule);
  return made;
}

int alb_mod_after(lua_State *L) {
  double seconds = check_seconds(L, 0);
  alb_check_handler(L, 2);
  timer *made = new_timer(L, 2);
  schedule(made, now_for(made) + seconds);
  return 1;
}

/* One that is set while the mod loads counts from the start of the game, so that neither a reload
   nor a saved game shifts it. */
int alb_mod_every(lua_State *L) {
  double period = check_seconds(L, 0.001);
  alb_check_handler(L, 2);
  timer *made = new_timer(L, 2);
  made->period = period;
  made->start = made->registration.owner->loading ? 0 : now_for(made);
  schedule_next_period(made);
  return 1;
}

/* The task must be on the stack. A plain yield waits for the next frame. */
static void resume(lua_State *L, timer *task, int arguments) {
  instance *owner = task->registration.owner;
  timer *outer = owner->task;
  int results = 0;
  owner->task = task;
  task->due = now_for(task);
  int status = alb_jail_resume(owner->jail, task->coroutine, arguments, &results);
  owner->task = outer;
  if (status == LUA_YIELD) lua_pop(task->coroutine, results);
  if (status == LUA_YIELD && task->registration.link) {
    task->registration.serial = ++owner->host->serial;
    schedule(task, task->due);
  } else {
    alb_undo_registration(&task->registration);
  }
  alb_jail_charge(L, 0);
}

int alb_mod_start(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  int count = lua_gettop(L);
  lua_State *coroutine = lua_newthread(L);
  if (!lua_checkstack(coroutine, count)) alb_raise_memory(L);
  timer *task = new_timer(L, count + 1);
  task->coroutine = coroutine;
  lua_rotate(L, 1, 2);
  lua_xmove(L, coroutine, count);
  resume(L, task, count - 1);
  return 1;
}

int alb_mod_wait(lua_State *L) {
  double seconds = lua_isnoneornil(L, 1) ? 0 : check_seconds(L, 0);
  timer *task = instance_of(L)->task;
  if (!task || task->coroutine != L || !lua_isyieldable(L))
    alb_raise(L, "mod.wait: only a function that mod.start runs can wait");
  task->due = now_for(task) + seconds;
  return lua_yield(L, 0);
}

typedef struct timer_round {
  instance *owner;
  alb_watch cursor;
  uint64_t last_serial; /* what is set in this frame waits for the next */
} timer_round;

static timer *next_due(timer_round *r) {
  for (alb_watch *at; (at = alb_watch_after(r->owner->timers, &r->cursor));) {
    timer *found = ALB_OUTER(timer, place, at);
    if (found->due > now_for(found) + slack) break;
    r->cursor.id = at->id;
    r->cursor.key = at->key + 1;
    if (found->registration.serial <= r->last_serial) return found;
  }
  return NULL;
}

static int run_due(lua_State *L) {
  timer_round *r = lua_touserdata(L, 1);
  for (timer *due; (due = next_due(r)); lua_pop(L, 1)) {
    alb_push_registration(L, &due->registration);
    if (due->coroutine) {
      unschedule(&due->registration);
      if (lua_status(due->coroutine) == LUA_YIELD)
        resume(L, due, 0);
      else
        alb_undo_registration(&due->registration); /* the mod has closed it, or run it to its end */
      continue;
    }
    if (due->period > 0)
      schedule_next_period(due);
    else
      alb_undo_registration(&due->registration);
    lua_getiuservalue(L, -1, 1);
    lua_call(L, 0, 0);
  }
  return 0;
}

void alb_run_timers(instance *self, uint64_t last_serial) {
  timer_round probe = {.owner = self, .last_serial = last_serial}, r = probe;
  if (next_due(&probe)) alb_call_mod(self, run_due, &r);
}
