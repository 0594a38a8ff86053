/* The life of an instance: its start, calls into it, and its end. */
#include "bind/mods/api/api.h"
#include "bind/mods/catalog/catalog.h"
#include "bind/mods/catalog/source.h"
#include "bind/mods/state/snapshot.h"

/* A mod's state follows a native reload, but cannot save or load. */
#ifdef ALB_NO_RELOAD
static const state_features features = {NULL, NULL};
#else
#include "bind/reload/reload.h"
static const state_features features = {NULL, &alb_lua_participant};
#endif

enum { CAP_PER_KEPT = 4096 }; /* What is kept between frames takes about an eighth of the cap. */

static void drop_caches(void *owner) {
  const instance *self = owner;
  if (self->ctx) alb_stop_keeping_all(self->ctx);
}

static int set_up(lua_State *L) {
  instance *self = lua_touserdata(L, 1);
  alb_open_context(L, self->host->registry, &features);
  self->ctx = alb_context(L);
  self->ctx->policy = &alb_mod_policy;
  self->ctx->policy_owner = self;
  self->ctx->author.is_unsaved = true;
  size_t cap = self->host->options.memory_limit;
  size_t kept_limit = (cap ? cap : ALB_JAIL_DEFAULT_MEMORY) / CAP_PER_KEPT;
  alb_limit_keeping(self->ctx, kept_limit);
  alb_open_mod_api(L, self);
  const kept_state *kept = alb_find_kept(&self->host->kept, self->name);
  if (kept) alb_give_state(L, kept);
  /* An idle mod allocates too little for the collector ever to free what was made on the way. */
  lua_settop(L, 0);
  lua_gc(L, LUA_GCCOLLECT);
  return 0;
}

static alb_status open_jail(instance *self, alb_error *error) {
  const alb_mods_options *game = &self->host->options;
  alb_jail_limits limits = {.memory = game->memory_limit,
                            .seconds = game->time_limit,
                            .is_debugged = game->develop,
                            .drop_caches = drop_caches,
                            .instructions = game->instruction_limit,
                            .seed = game->seed ^ alb_hash(self->name, strlen(self->name))};
  alb_status status = alb_jail_open(self->host->guard, &limits, self, &self->jail, error);
  if (status) return status;
  lua_State *L = alb_jail_state(self->jail);
  int result = alb_jail_service(self->jail, set_up, self, 0);
  if (result == LUA_OK) return ALB_OK;
  if (result == LUA_ERRMEM || lua_type(L, -1) != LUA_TSTRING) return alb_out_of_memory(error);
  return alb_fail(error, ALB_ERROR_DATA, "its state cannot be restored: %s", lua_tostring(L, -1));
}

static instance *open_instance(mod *m, alb_error *error) {
  instance *self = alb_allocate(m->host->memory, sizeof *self);
  if (!self) {
    alb_out_of_memory(error);
    return NULL;
  }
  *self = (instance){.host = m->host, .mod = m};
  memcpy(self->name, m->manifest->name, sizeof self->name);
  memcpy(self->version, m->manifest->version, sizeof self->version);
  if (open_jail(self, error) == ALB_OK) return self;
  alb_stop_instance(self);
  return NULL;
}

/* The earlier version is set aside meanwhile, so that the two never both answer. */
static bool run_init(instance *self) {
  mod *m = self->mod;
  if (m->running) m->running->live = false;
  self->live = self->loading = true;
  alb_set_starting(self->host, m, self);
  bool loaded = alb_call_mod(self, alb_run_init_file, NULL);
  self->loading = false;
  if (m->running) m->running->live = true;
  return loaded;
}

/* init.lua draws the same random numbers at each load. After it, the saved sequence goes on. */
static void take_over(instance *self) {
  mod *m = self->mod;
  const kept_state *kept = alb_find_kept(&m->host->kept, self->name);
  if (kept) memcpy(alb_jail_random(self->jail), kept->random, sizeof kept->random);
  if (m->running) alb_stop_instance(m->running);
  m->running = self;
  alb_note_running(m);
}

/* Watches init.lua after a start that failed before reading it, so that an edit starts the mod
   again. */
static void watch_init_file(mod *m) {
  alb_text text;
  alb_read_source(m, "init.lua", &text, NULL);
  alb_text_free(&text);
}

void alb_start_mod(mod *m) {
  alb_error error;
  bool is_kept = !m->running || alb_keep_state(m->running, PACK_TO_KEEP, &error) == ALB_OK;
  instance *self = is_kept ? open_instance(m, &error) : NULL;
  if (!self) {
    watch_init_file(m);
    alb_note_failure(m, "", 0, error.message, "");
  } else if (run_init(self)) {
    take_over(self);
  } else {
    alb_jail_fail(self->jail, ALB_JAIL_ERROR, "it could not be run"); /* if nothing else is known */
    alb_stop_instance(self);
    alb_note_jail_failure(m, alb_jail_failed(self->jail));
  }
  alb_set_starting(m->host, m, NULL);
}

/* The instance's links restore what they replaced. Ending its values then clears the pointers to
   them that other mods have stored. */
static void unexpose_values(context *ctx) {
  alb_close_links(ctx);
  alb_close_holds(ctx);
  alb_watch *blocks = ctx->registry->blocks;
  for (alb_watch *block = alb_watch_from(blocks, 0, 0); block;
       block = alb_watch_after(blocks, block))
    if (((const object *)block->key)->class->ctx == ctx)
      alb_invalidate_range(ctx->registry, (void *)block->address, block->size);
}

void alb_stop_instance(instance *self) {
  self->live = false;
  while (self->registrations) alb_undo_registration(self->registrations);
  if (self->ctx) unexpose_values(self->ctx);
  if (self->mod && self->mod->running == self) self->mod->running = NULL;
  self->mod = NULL;
  self->next_stopped = self->host->stopped;
  self->host->stopped = self;
}

/* Closing runs the game's finalizers, which may stop further mods. */
void alb_close_stopped(alb_mods *host) {
  while (host->stopped) {
    instance *self = host->stopped;
    host->stopped = self->next_stopped;
    ALB_ASSERT(!self->registrations && !(self->jail && alb_jail_is_busy(self->jail)));
    alb_jail_close(self->jail);
    alb_free(host->memory, self, sizeof *self);
  }
}

void alb_check_instance(instance *self) {
  mod *m = self->mod;
  if (!m || m->running != self || !alb_jail_failed(self->jail) || alb_jail_is_busy(self->jail))
    return;
  self->live = false;
  self->host->busy++;
  alb_keep_state(self, PACK_TO_KEEP, NULL);
  alb_stop_instance(self);
  alb_settle_patches(self->host);
  alb_note_jail_failure(m, alb_jail_failed(self->jail));
  self->host->busy--;
}

static int calls_into(const instance *callee) {
  int count = 0;
  for (const mod_call *call = callee->host->mod_call; call; call = call->outer)
    count += call->callee == callee;
  return count;
}

/* If a loop of calls overflowed the stack, whichever mod was running would fail. The mod that
   closes the loop is blamed instead: it calls one that has been entered as often as itself. */
static bool stop_endless_calls(const instance *callee) {
  enum { MOST_ROUNDS = 40, FEW_ROUNDS = 4 };
  const mod_call *caller = callee->host->mod_call;
  if (!caller) return false;
  int rounds = calls_into(caller->callee);
  if (rounds < (alb_guard_is_deep(callee->host->guard) ? FEW_ROUNDS : MOST_ROUNDS)) return false;
  if (calls_into(callee) < rounds) return false;
  alb_jail_fail(caller->callee->jail, ALB_JAIL_ERROR,
                "stack overflow: its events or overrides set each other off %d times", rounds);
  return true;
}

bool alb_call_mod(instance *self, lua_CFunction body, void *request) {
  alb_mods *host = self->host;
  if (stop_endless_calls(self)) return false;
  if (!alb_jail_is_busy(self->jail)) self->printed_lines = self->printed_bytes = 0;
  timing *outer = host->mod_call ? &host->mod_call->timing : NULL;
  mod_call call = {self, host->mod_call, alb_start_timing(&self->meter, outer)};
  frame running;
  host->mod_call = &call;
  host->busy++;
  atomic_store_explicit(&self->ctx->thread, atomic_load(&host->thread), memory_order_relaxed);
  alb_enter(&running, NULL, self->ctx, NULL, NULL);
  bool done = alb_jail_run(self->jail, body, request);
  alb_leave(&running, self->ctx);
  host->busy--;
  host->mod_call = call.outer;
  double seconds = call.timing.start ? alb_end_timing(&self->meter, &call.timing, outer) : 0;
  if (seconds > 0 && self->mod) self->mod->info.seconds += seconds;
  if (!done) alb_check_instance(self);
  return done;
}
