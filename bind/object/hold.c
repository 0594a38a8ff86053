/* Keeps alive what C retains of a call's arguments. C stores these pointers itself, so they have no
   links. */
#include "bind/object/link.h"

typedef struct eraser {
  pointer_walk walk;
  const void *value;
} eraser;

static void erase(const pointer_walk *walk, const found_pointer *found) {
  char *at = (char *)walk->bytes + found->offset;
  if (alb_load_pointer(at) == ((const eraser *)walk)->value) alb_write_slot(at, found->field, NULL);
}

/* C most likely keeps what it retains in one of its holder's fields. */
static void pointee_ended(alb_watch *watch) {
  hold *held = ALB_OUTER(hold, pointee, watch);
  eraser self = {{erase, held->type ? alb_locate(held->anchor, held->offset) : NULL}, held->value};
  if (self.walk.bytes) alb_walk_pointers(&self.walk, shape_of(held->type));
  held->value = NULL;
}

static const alb_watcher pointee_watcher = {.ended = pointee_ended, .late = true};

void alb_end_hold(hold *held) {
  if (!held || !held->ctx) return;
  if (held->pointee.linked) alb_watch_remove(&held->ctx->registry->watches, &held->pointee);
  held->ctx = NULL;
}

/* As with a link, the owner is finalized while all that it retains still exists. */
static int collect_hold(lua_State *L) {
  hold *held = lua_touserdata(L, 1);
  bool is_held = held->ctx && held->ctx->registry && held->anchor;
  object *owner = is_held ? alb_outermost_owner(held->anchor) : NULL;
  if (owner) alb_finalize(owner);
  alb_end_hold(held);
  return 0;
}

static bool close_hold(context *ctx, alb_watch *watch) {
  hold *held = watch->watcher == &pointee_watcher ? ALB_OUTER(hold, pointee, watch) : NULL;
  if (!held || held->ctx != ctx) return false;
  alb_end_hold(held);
  return true;
}

void alb_close_holds(context *ctx) { alb_sweep(ctx, &ctx->registry->watches, close_hold); }

void alb_open_holds(lua_State *L, context *ctx) {
  alb_set_collector(L, ctx, TABLE_HOLD_META, collect_hold);
}

enum { HOLD_ANCHOR = 1, HOLD_POINTEE, HOLD_USER_VALUES = HOLD_POINTEE };

static hold *push_hold(lua_State *L, context *ctx, object_offset at, int holder, int pointee) {
  hold *made = alb_new_collected(L, ctx, sizeof *made, HOLD_USER_VALUES, TABLE_HOLD_META);
  set_user_value_from(L, HOLD_POINTEE, pointee);
  if (!at.holder) return made;
  made->anchor = lua_touserdata(L, at.holder);
  made->offset = at.offset;
  made->type = ((const object *)lua_touserdata(L, holder))->class->type;
  set_user_value_from(L, HOLD_ANCHOR, at.holder);
  alb_pin(L, at.holder);
  return made;
}

static void start_hold(hold *held, context *ctx, object *pointee, void *value) {
  held->ctx = ctx;
  held->value = value;
  held->pointee = pointee ? alb_watch_for(pointee, &pointee_watcher)
                          : (alb_watch){.address = (uintptr_t)value, .watcher = &pointee_watcher};
  alb_watch_insert(&ctx->registry->watches, &held->pointee);
}

void alb_hold(lua_State *L, context *ctx, int holder, int pointee, const void *key) {
  int top = lua_gettop(L);
  object_offset at = holder ? alb_push_anchor(L, (object_offset){holder, 0}) : (object_offset){0};
  if (!holder || !alb_push_anchor_table(L, at.holder, true)) {
    at.holder = 0;
    alb_push_table(L, ctx, TABLE_PINS);
  }
  int table = lua_gettop(L);
  /* One past the pointee's own address, which may be its key as a pinned child. */
  if (!key) key = (const char *)lua_topointer(L, pointee) + 1;
  lua_rawgetp(L, table, key);
  hold *old = lua_touserdata(L, -1);
  if (old) lua_getiuservalue(L, -1, HOLD_POINTEE);
  if (lua_type(L, pointee) == LUA_TUSERDATA && !(old && lua_rawequal(L, -1, pointee))) {
    hold *made = push_hold(L, ctx, at, holder, pointee);
    void *pointer = alb_pointer_to(L, pointee, NULL);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, table, key);
    alb_end_hold(old);
    start_hold(made, ctx, alb_to_object(L, pointee), pointer);
  }
  lua_settop(L, top);
}
