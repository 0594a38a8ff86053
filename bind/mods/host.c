/* Makes and ends the host, and runs its frame. */
#include <math.h>

#include "bind/mods/api/api.h"
#include "bind/mods/catalog/catalog.h"
#include "bind/mods/catalog/files.h"
#include "bind/mods/override/hook.h"
#include "bind/mods/settings/store.h"
#include "bind/mods/state/snapshot.h"

void alb_take_thread(alb_mods *host) {
  atomic_store_explicit(&host->thread, alb_thread_id(), memory_order_relaxed);
}

alb_status alb_begin_host_work(alb_mods *host, const char *function, alb_error *error) {
  if (host->busy)
    return alb_fail(error, ALB_ERROR_UNAVAILABLE,
                    "%s cannot be called while a mod is running, or "
                    "from a function in the options",
                    function);
  alb_take_thread(host);
  host->busy++;
  return ALB_OK;
}

void alb_end_host_work(alb_mods *host) {
  ALB_ASSERT(host->busy == 1 && !host->mod_call && !host->borrowed_args);
  if (host->marked_patches) alb_settle_patches(host);
  alb_close_stopped(host);
  if (host->zip) alb_close_zip(host);
  host->busy--;
}

static void registry_changed(alb_listener *listener) {
  alb_mods *host = ALB_OUTER(alb_mods, listener, listener);
  memset(host->exposure.verdicts, 0, sizeof host->exposure.verdicts);
  alb_refresh_hooks(host);
  alb_refresh_patches(host);
}

static const char *fault_in(const alb_registry *registry, const alb_mods_options *options) {
  if (!registry) return "it needs a registry";
  if (isnan(options->time_limit)) return "time_limit is not a number";
  if (!options->object_id != !options->find_object) return "object_id and find_object go together";
  if (!alb_is_zero((const char *)options->reserved, sizeof options->reserved))
    return "the reserved options must be zero";
  return NULL;
}

alb_mods *alb_mods_create(alb_registry *registry, const alb_mods_options *options,
                          alb_error *error) {
  alb_mods_options given = options ? *options : (alb_mods_options){0};
  const char *fault = fault_in(registry, &given);
  if (fault) {
    alb_fail(error, ALB_ERROR_ARGUMENT, "alb_mods_create: %s", fault);
    return NULL;
  }
  const alb_memory *memory = &registry->memory;
  alb_guard *guard = alb_guard_create(memory);
  alb_mods *host = guard ? alb_allocate(memory, sizeof *host) : NULL;
  if (!host) {
    alb_guard_destroy(guard);
    alb_out_of_memory(error);
    return NULL;
  }
  if (!given.memory_limit) given.memory_limit = ALB_JAIL_DEFAULT_MEMORY;
  host->registry = host->exposure.registry = registry;
  host->memory = host->saved.memory = host->saved_settings.memory = host->answer.memory = memory;
  host->event_arena.memory = memory;
  host->options = given;
  host->exposure.hides_unchecked = given.hide_unchecked;
  host->guard = guard;
  host->listener.changed = registry_changed;
  host->listener.lift_patches = alb_lift_patches;
  alb_take_thread(host);
  alb_registry_hold(registry);
  alb_listen(registry, &host->listener);
  return host;
}

void alb_mods_destroy(alb_mods *mods) {
  if (!mods || alb_begin_host_work(mods, "alb_mods_destroy", NULL)) return;
  while (mods->mods.count) alb_free_mod(mods->mods.items[--mods->mods.count]);
  alb_close_stopped(mods);
  alb_settle_patches(mods);
  for (size_t i = 0; i < mods->folders.count; i++) alb_free_origin(mods, mods->folders.items[i]);
  alb_list_free(mods->memory, &mods->folders);
  alb_list_free(mods->memory, &mods->mods);
  alb_list_free(mods->memory, &mods->by_folder);
  alb_list_free(mods->memory, &mods->by_name);
  alb_free_all_kept(mods, &mods->kept);
  alb_free_hooks(mods);
  alb_free_rules(&mods->exposure);
  alb_list_free(mods->memory, &mods->events);
  alb_arena_free(&mods->event_arena);
  alb_free_chosen(mods, &mods->chosen);
  alb_text_free(&mods->saved);
  alb_text_free(&mods->saved_settings);
  alb_text_free(&mods->answer);
  alb_guard_destroy(mods->guard);
  alb_registry *registry = mods->registry;
  alb_stop_listening(registry, &mods->listener);
  alb_free(&registry->memory, mods, sizeof *mods);
  alb_registry_destroy(registry);
}

alb_status alb_mods_expose(alb_mods *mods, const char *names, alb_error *error) {
  if (!names) return alb_fail(error, ALB_ERROR_ARGUMENT, "alb_mods_expose needs names");
  if (mods->folders.count)
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "alb_mods_expose must come before alb_mods_load");
  return alb_add_rules(&mods->exposure, names, error);
}

void alb_mods_tick(alb_mods *mods, double dt) {
  if (alb_begin_host_work(mods, "alb_mods_tick", NULL)) return;
  if (!(dt >= 0) || !isfinite(mods->time + dt)) dt = 0;
  mods->time += dt;
  mods->frames++;
  uint64_t last_serial = mods->serial;
  for (size_t i = 0; i < mods->mods.count; i++) {
    instance *running = ((mod *)mods->mods.items[i])->running;
    if (running && running->timers) alb_run_timers(running, last_serial);
  }
  alb_mods_emit(mods, "tick", &(alb_event_arg){"double", &dt, 0}, 1, NULL);
  alb_end_host_work(mods);
}

mod *alb_find_mod(const alb_mods *host, const char *name, alb_error *error) {
  mod *found = NULL;
  for (size_t i = 0; name && i < host->mods.count; i++) {
    mod *m = host->mods.items[i];
    if (strcmp(m->info.name, name) == 0 && (!found || m->running)) found = m;
  }
  if (!found) alb_fail(error, ALB_ERROR_NOT_FOUND, "no mod named '%s'", name ? name : "");
  return found;
}

alb_status alb_mods_reload(alb_mods *mods, const char *name, alb_error *error) {
  mod *m = alb_find_mod(mods, name, error);
  alb_status status = m ? alb_begin_host_work(mods, "alb_mods_reload", error) : ALB_ERROR_NOT_FOUND;
  if (status) return status;
  m->changed = true;
  alb_start_pending(mods);
  alb_end_host_work(mods);
  return ALB_OK;
}

alb_status alb_mods_disable(alb_mods *mods, const char *name, const char *reason,
                            alb_error *error) {
  mod *m = alb_find_mod(mods, name, error);
  if (!m) return ALB_ERROR_NOT_FOUND;
  m->pending = false;
  if (!reason) reason = "the game disabled it";
  for (const mod_call *call = mods->mod_call; call;
       call = call->outer) /* a version that is loading */
    if (call->callee->mod == m) alb_jail_fail(call->callee->jail, ALB_JAIL_ERROR, "%s", reason);
  if (!m->running) return ALB_OK;
  alb_jail_fail(m->running->jail, ALB_JAIL_ERROR, "%s", reason);
  alb_check_instance(m->running);
  return ALB_OK;
}
