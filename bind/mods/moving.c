/* Objects that move. The game's `identify` gives each an id, by which the host then holds it. */
#include "bind/mods/host.h"

alb_watch alb_watch_game_object(const alb_mods *host, const alb_type *type, const void *address,
                                const alb_watcher *watcher) {
  const alb_mods_options *game = &host->options;
  uint64_t id = 0;
  const alb_resolver *resolver =
      game->identify ? game->identify(game->context, type, address, &id) : NULL;
  return (alb_watch){.address = resolver ? (uintptr_t)resolver : (uintptr_t)address,
                     .id = resolver ? id : 0,
                     .watcher = watcher,
                     .type = type,
                     .size = resolver ? 0 : (uint32_t)type->size,
                     .has_id = resolver};
}

void *alb_watched_address(const alb_watch *watch) {
  if (!watch->linked) return NULL;
  const alb_resolver *resolver = (const alb_resolver *)watch->address;
  return watch->has_id ? resolver->resolve(resolver->context, watch->id) : (void *)watch->address;
}

bool alb_has_id(const alb_mods *host, object *o) {
  const char *address = is_array(o) ? NULL : alb_resolve(o);
  return address && alb_watch_game_object(host, o->class->type, address, NULL).has_id;
}

bool alb_push_by_id(lua_State *L, context *ctx, const alb_type *type, const void *address,
                    unsigned flags) {
  const alb_mods *host = instance_of(L)->host;
  if (!host->options.identify || !alb_is_object(type)) return false;
  alb_watch found = alb_watch_game_object(host, type, address, NULL);
  if (found.has_id)
    alb_push_handle(L, ctx, type, (const alb_resolver *)found.address, found.id,
                    flags & FLAGS_CONST);
  return found.has_id;
}
