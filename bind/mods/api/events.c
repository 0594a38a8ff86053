/* Events. The handlers of all mods are in one tree, by the hash of the event's name, then by the
   mod's order, then by age. A dispatch keeps only its place in that order, so handlers may come and
   go meanwhile. */
#include "bind/mods/api/api.h"
#include "bind/mods/describe/describe.h"
#include "bind/mods/state/snapshot.h"

enum { MAX_EVENT_NAME = 200 };

typedef struct subscription {
  registration registration;
  alb_watch place;
  char event[];
} subscription;

typedef struct delivery {
  alb_mods *host;
  const char *event;
  alb_watch cursor;
  uint64_t last_serial; /* handlers that are added meanwhile wait for the next event */
  const borrowed_args *borrowed;
  size_t count;
  /* From the game: */
  const alb_event_arg *args;
  const alb_type *const *types;
  const alb_watch *const *watches; /* NULL for an argument that is no object */
  /* Or from a mod: */
  const snapshot *values;
} delivery;

/* Keys are even, so that a cursor can stand between two. */
static void list_handler(subscription *self) {
  alb_mods *host = self->registration.owner->host;
  alb_watch_remove(&host->handlers, &self->place);
  self->place.id = self->registration.owner->mod->order;
  self->place.key = 2 * (uintptr_t)self->registration.serial;
  alb_watch_insert(&host->handlers, &self->place);
}

static void unsubscribe(registration *undone) {
  alb_watch_remove(&undone->owner->host->handlers, &((subscription *)undone)->place);
}

void alb_reorder_handlers(instance *self) {
  for (registration *each = self->registrations; each; each = each->next)
    if (each->undo == unsubscribe) list_handler((subscription *)each);
}

static uintptr_t hash_of(const char *event) { return (uintptr_t)alb_hash(event, strlen(event)); }

static uint64_t bit_of(uintptr_t hash) { return UINT64_C(1) << hash % 64; }

static const char *check_event(lua_State *L) {
  luaL_checktype(L, 1, LUA_TSTRING);
  size_t length = 0;
  const char *event = lua_tolstring(L, 1, &length);
  luaL_argcheck(L, length && length <= MAX_EVENT_NAME && strlen(event) == length, 1,
                "an event's name has 1 to 200 bytes, none of them zero");
  return event;
}

int alb_mod_on(lua_State *L) {
  const char *event = check_event(L);
  alb_require_event(L, event);
  alb_check_handler(L, 2);
  subscription *made = alb_new_registration(L, sizeof *made + strlen(event) + 1, 1, 2);
  memcpy(made->event, event, strlen(event) + 1);
  made->place.address = hash_of(event);
  instance_of(L)->host->event_bits |= bit_of(made->place.address);
  alb_add_registration(&made->registration, unsubscribe);
  list_handler(made);
  return 1;
}

static subscription *next_handler(const delivery *d) {
  alb_watch *tree = d->host->handlers, *at = alb_watch_after(tree, &d->cursor);
  for (; at && at->address == d->cursor.address; at = alb_watch_after(tree, at)) {
    subscription *found = ALB_OUTER(subscription, place, at);
    if (found->registration.serial <= d->last_serial && found->registration.owner->live &&
        strcmp(found->event, d->event) == 0)
      return !d->borrowed || alb_borrowed_are_alive(d->borrowed) ? found : NULL;
  }
  return NULL;
}

/* An earlier handler may have made the object move. */
static void push_argument(lua_State *L, const delivery *d, size_t index) {
  const alb_event_arg *arg = &d->args[index];
  const alb_type *type = d->types[index];
  const void *object = d->watches[index] ? alb_watched_address(d->watches[index]) : arg->object;
  if (object && (alb_is_scalar(type) || type->is_handle) && type->kind != ALB_KIND_CHAR)
    alb_push_copy(L, instance_of(L)->ctx, type, object);
  else
    alb_push_pointer(L, instance_of(L)->ctx, type, object,
                     const_flags(arg->flags & ALB_EVENT_CONST));
}

/* All of one mod's handlers share a budget, or one that adds more each frame would never end. */
static int run_handlers(lua_State *L) {
  delivery *d = lua_touserdata(L, 1);
  alb_need_stack(L, (int)d->count + LUA_MINSTACK);
  const subscription *handler;
  while ((handler = next_handler(d)) && handler->registration.owner == instance_of(L)) {
    d->cursor.key = handler->place.key + 1;
    alb_push_registration(L, &handler->registration);
    lua_getiuservalue(L, -1, 1);
    if (d->values) alb_unpack(L, d->values);
    for (size_t i = 0; d->args && i < d->count; i++) push_argument(L, d, i);
    lua_call(L, (int)d->count, 0);
    lua_pop(L, 1);
  }
  return 0;
}

static delivery start_delivery(alb_mods *host, const char *event, size_t count) {
  return (delivery){.host = host,
                    .event = event,
                    .cursor.address = hash_of(event),
                    .last_serial = host->serial,
                    .count = count};
}

static void deliver(delivery *d, const subscription *handler) {
  for (; handler; handler = next_handler(d)) {
    d->cursor.id = handler->place.id;
    d->cursor.key = handler->place.key - 1;
    alb_call_mod(handler->registration.owner, run_handlers, d);
    d->cursor.key = UINTPTR_MAX;
  }
}

/* ---- From the game ---- */

static alb_status find_type(delivery *d, size_t index, const alb_type **type, alb_error *error) {
  const alb_event_arg *arg = &d->args[index];
  alb_error why = {ALB_ERROR_ARGUMENT, "it has no type, and the factory did not make it"};
  *type = arg->type     ? alb_find_type(d->host->registry, arg->type, &why)
          : arg->object ? alb_created_type(d->host->registry, arg->object)
                        : alb_builtin(ALB_T_INT);
  while (!arg->type && *type && (*type)->base && !alb_sees_type(&d->host->exposure, *type))
    *type = (*type)->base;
  if (*type &&
      (alb_is_scalar(*type) || (alb_is_object(*type) && alb_sees_type(&d->host->exposure, *type))))
    return ALB_OK;
  if (*type) alb_fail(&why, ALB_ERROR_ARGUMENT, "%s is not exposed to mods", (*type)->name);
  return alb_fail(error, why.status, "event '%s', argument %zu: %s", d->event, index + 1,
                  why.message);
}

static alb_status check_emit(delivery *d, const alb_type **types, alb_error *error) {
  if (strchr(d->event, ':'))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "event '%s': only mods' events have a colon",
                    d->event);
  if (d->count > MAX_BORROWED || (d->count && !d->args))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "event '%s': it takes a list of up to %d arguments",
                    d->event, MAX_BORROWED);
  alb_status status = ALB_OK;
  for (size_t i = 0; !status && i < d->count; i++) status = find_type(d, i, &types[i], error);
  return status;
}

static ALB_NOINLINE alb_status emit(alb_mods *host, const char *event, const alb_event_arg *args,
                                    size_t count, alb_error *error) {
  const alb_type *types[MAX_BORROWED] = {0};
  delivery d = start_delivery(host, event, count);
  d.args = args;
  d.types = types;
  alb_status status = check_emit(&d, types, error);
  if (status) return status;
  alb_take_thread(host);
  borrowed_args borrowed;
  alb_begin_borrowing(host, &borrowed);
  const alb_watch *watches[MAX_BORROWED] = {0};
  for (size_t i = 0; i < count; i++) watches[i] = alb_borrow_object(host, types[i], args[i].object);
  d.watches = watches;
  d.borrowed = &borrowed;
  deliver(&d, next_handler(&d));
  alb_end_borrowing(host);
  for (size_t i = 0; i < count; i++)
    if ((args[i].flags & ALB_EVENT_SCOPED) && args[i].object)
      alb_invalidate(host->registry, types[i], args[i].object);
  return ALB_OK;
}

alb_status alb_mods_emit(alb_mods *mods, const char *event, const alb_event_arg *args, size_t count,
                         alb_error *error) {
  if (!event) return alb_fail(error, ALB_ERROR_ARGUMENT, "an event needs a name");
  if (!mods->handlers) return ALB_OK;
  uintptr_t hash = hash_of(event);
  if (!(mods->event_bits & bit_of(hash))) return ALB_OK;
  const alb_watch *first = alb_watch_from(mods->handlers, hash, 0);
  return first && first->address == hash ? emit(mods, event, args, count, error) : ALB_OK;
}

/* ---- From a mod ---- */

static int pack_arguments(lua_State *L) {
  alb_pack(L, lua_touserdata(L, 1), 2, PACK_TO_SEND);
  return 0;
}

int alb_mod_emit(lua_State *L) {
  const char *event = check_event(L);
  if (!strchr(event, ':'))
    alb_raise(L, "mod.emit: a mod's event needs a colon in its name, such as '%s:%s'",
              instance_of(L)->name, event);
  alb_mods *host = instance_of(L)->host;
  int count = lua_gettop(L) - 1;
  snapshot values = alb_empty_snapshot(host);
  delivery d = start_delivery(host, event, (size_t)count);
  d.values = &values;
  int status = alb_protect(L, pack_arguments, &values, count, 0, false);
  if (status == LUA_OK) deliver(&d, next_handler(&d));
  alb_free_snapshot(&values);
  if (status != LUA_OK) return lua_error(L);
  alb_jail_charge(L, 0);
  return 0;
}
