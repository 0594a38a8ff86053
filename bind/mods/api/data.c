/* mod.data: a mod's own table for a game object. A watch drops it when the object ends. */
#include "bind/mods/api/api.h"

typedef struct entry {
  registration registration; /* its user value is the table */
  alb_watch watch;
} entry;

static void drop(registration *undone) {
  alb_watch_remove(&undone->owner->host->registry->watches, &((entry *)undone)->watch);
}

static void object_ended(alb_watch *watch) {
  alb_undo_registration(&ALB_OUTER(entry, watch, watch)->registration);
}

static const alb_watcher data_watcher = {.ended = object_ended};

/* An object shares its data with its bases, but not with its first member. It must be alive. */
static alb_watch watch_for(const instance *owner, object *o) {
  const alb_type *type = o->class->type;
  alb_watch watch = alb_watch_game_object(owner->host, type, alb_resolve(o), &data_watcher);
  while (type->base) type = type->base;
  if (!watch.has_id) watch.id = (uintptr_t)type;
  watch.key = (uintptr_t)owner;
  return watch;
}

/* Takes the table from the top of the stack. */
static void attach(lua_State *L, object *o) {
  entry *made = alb_new_registration(L, sizeof *made, 1, lua_gettop(L));
  alb_add_registration(&made->registration, drop);
  if (alb_resolve(o)) {
    made->watch = watch_for(made->registration.owner, o);
    alb_watch_insert(&o->class->ctx->registry->watches, &made->watch);
  } else {
    alb_undo_registration(&made->registration); /* a finalizer has just ended the object */
  }
  lua_pop(L, 2);
}

static const entry *find_entry(lua_State *L, object *o) {
  alb_watch wanted = watch_for(instance_of(L), o);
  alb_watch *found =
      alb_watch_find(o->class->ctx->registry->watches, wanted.address, wanted.id, wanted.key);
  return found ? ALB_OUTER(entry, watch, found) : NULL;
}

int alb_mod_data(lua_State *L) {
  object *o = alb_check_game_object(L, 1, "mod.data");
  const entry *known = find_entry(L, o);
  if (known) {
    alb_push_registration(L, &known->registration);
    lua_getiuservalue(L, -1, 1);
    return 1;
  }
  lua_newtable(L);
  lua_pushvalue(L, -1);
  attach(L, o);
  return 1;
}

/* The collector must be stopped, or a finalizer could undo the registration that the loop is at. */
void alb_push_all_data(lua_State *L) {
  const instance *self = instance_of(L);
  lua_newtable(L);
  for (const registration *each = self->registrations; each; each = each->next) {
    if (each->undo != drop) continue;
    const alb_watch *watch = &((const entry *)each)->watch;
    const void *address = (const void *)watch->address;
    if (watch->has_id)
      alb_push_handle(L, self->ctx, watch->type, address, watch->id, 0);
    else
      alb_push_reference(L, self->ctx, shape_of(watch->type), address,
                         const_flags(watch->type->is_handle));
    alb_push_registration(L, each);
    replace_with_user_value(L, 1);
    lua_rawset(L, -3);
  }
}

void alb_adopt_all_data(lua_State *L, int table) {
  for (lua_pushnil(L); lua_next(L, table);) {
    object *o = alb_to_object(L, -2);
    bool is_the_games = o && (o->kind == KIND_REFERENCE || o->kind == KIND_HANDLE) && !is_array(o);
    if (is_the_games && alb_resolve(o) && lua_istable(L, -1) && !find_entry(L, o))
      attach(L, o);
    else
      lua_pop(L, 1);
  }
}
