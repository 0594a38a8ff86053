/* Classes: a type's metatables, and the layout of its objects' user values. Made on first use. */
#include "bind/object/object.h"

enum {
  FIRST_SLOTS = 16,
  MEMBER_SLOTS = 1, /* in the members table: the userdata that holds the slots */
  MEMBER_LISTED     /* and the one that holds `listed` */
};

static size_t field_total(const alb_type *type) {
  size_t total = 0;
  for (; type; type = type->base) total += type->count;
  return total;
}

size_t alb_field_position(const alb_field *field) {
  return field_total(field->owner->base) + (size_t)(field - field->owner->fields);
}

/* A C++ class may keep pointers in its private members. */
static bool may_hold_pointers(const alb_type *type) {
  return (type->traits & ALB_TRAIT_POINTER) ||
         (type->cxx && (type->partial || type->cxx->base_count) && type->size >= sizeof(void *));
}

static void lay_out_views(klass *class) {
  int views = 0;
  for (const alb_type *type = class->type; type; type = type->base) {
    for (const alb_field *field = type->fields; field < type->fields + type->count; field++) {
      if (!has_views(field->type) && !is_sequence_field(field)) continue;
      if (views < MAX_USER_VIEWS)
        class->view_values[alb_field_position(field)] = (uint8_t)(USER_VIEWS + views);
      views++;
    }
  }
  bool has_cache = !class->type || views > MAX_USER_VIEWS;
  if (views > MAX_USER_VIEWS) views = MAX_USER_VIEWS;
  class->cache_value = USER_VIEWS + views;
  if (has_cache || views || may_hold_pointers(class->type))
    class->user_values = USER_ANCHOR_TABLE + views + has_cache;
}

void alb_lay_out_class(klass *class) {
  const alb_type *type = class->type;
  memset(class->view_values, 0, field_total(type));
  class->user_values = 0;
  if (type) class->value_size = sizeof(object) + type->size + alb_slack(type->align);
  lay_out_views(class);
}

klass *alb_new_successor(lua_State *L, const alb_type *next) {
  klass *class = lua_newuserdatauv(L, sizeof(klass) + field_total(next), 1);
  set_user_value_from(L, 1, -2); /* an object may be left with the old one */
  return class;
}

static void set_slots(lua_State *L, klass *class, size_t capacity) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, class->members);
  slot *slots =
      memset(lua_newuserdatauv(L, capacity * sizeof(slot), 0), 0, capacity * sizeof(slot));
  lua_rawseti(L, -2, MEMBER_SLOTS);
  lua_pop(L, 1);
  class->slots = slots;
  class->mask = capacity - 1;
  class->slot_count = 0;
}

static void start_members(lua_State *L, klass *class) {
  lua_newtable(L);
  class->members = luaL_ref(L, LUA_REGISTRYINDEX);
  lua_newtable(L);
  class->added = luaL_ref(L, LUA_REGISTRYINDEX);
  class->member_count = MEMBER_LISTED;
  set_slots(L, class, FIRST_SLOTS);
}

void alb_forget_members(context *ctx) {
  alb_cool_all(ctx);
  for (klass *class = ctx->classes; class; class = class->next) {
    if (class->slot_count) memset(class->slots, 0, (class->mask + 1) * sizeof(slot));
    class->slot_count = 0;
    class->listed = NULL;
  }
}

/* A cache that is a quarter full starts again, four times the size. */
void alb_remember_member(lua_State *L, klass *class, const slot *member) {
  if (4 * (size_t) class->slot_count > class->mask) set_slots(L, class, 4 * (class->mask + 1));
  *(slot *)alb_find_slot(class, member->key) = *member;
  class->slot_count++;
}

void alb_remember_listed(lua_State *L, klass *class, const slot *members, size_t count) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, class->members);
  slot *listed =
      memcpy(lua_newuserdatauv(L, count * sizeof(slot), 0), members, count * sizeof(slot));
  lua_rawseti(L, -2, MEMBER_LISTED);
  lua_pop(L, 1);
  class->listed = listed;
  class->listed_count = count;
}

static int make_metatable(lua_State *L, const klass *class, bool collected) {
  /* Sized for all of them, so that the first ones set keep their first place in the hash. */
  lua_createtable(L, 0, class->type ? 32 : 16);
  if (collected) set_function(L, "__gc", alb_collect_object);
  class->ctx->set_metamethods(L, class);
  set_function(L, "__close", alb_close_object);
  lua_pushstring(L, class->type ? class->type->name : "array");
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "__name");
  /* Locked, so a metamethod can trust its first argument. */
  lua_setfield(L, -2, "__metatable");
  return luaL_ref(L, LUA_REGISTRYINDEX);
}

static klass *new_class(lua_State *L, context *ctx, const alb_type *type) {
  alb_need_stack(L, LUA_MINSTACK);
  size_t size = sizeof(klass) + field_total(type);
  klass *class = memset(lua_newuserdatauv(L, size, 0), 0, size);
  class->ctx = ctx;
  class->type = type;
  if (type && type->base) class->base = alb_class_of(L, ctx, type->base);
  alb_lay_out_class(class);
  if (type) start_members(L, class);
  class->metatables[false] = make_metatable(L, class, false);
  class->metatables[true] = make_metatable(L, class, true);
  return class;
}

klass *alb_look_up_class(lua_State *L, context *ctx, const alb_type *type) {
  alb_table_get(L, ctx, TABLE_CLASSES, type);
  klass *class = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return *recent_class(ctx, type) = class;
}

klass *alb_make_class(lua_State *L, context *ctx, const alb_type *type) {
  klass *made = new_class(L, ctx, type);
  klass *class = alb_look_up_class(L, ctx, type); /* a finalizer may have made it meanwhile */
  if (!class) {
    alb_table_set(L, ctx, TABLE_CLASSES, type);
    made->next = ctx->classes;
    ctx->classes = class = made;
  }
  lua_pop(L, 1);
  return class;
}

/* Afterwards an object is a userdata that can do nothing, and that no function accepts. */
void alb_retire_classes(lua_State *L, context *ctx) {
  for (klass *class = ctx->classes; class; class = class->next) {
    class->ctx = NULL;
    for (int i = 0; i < 2; i++) {
      lua_rawgeti(L, LUA_REGISTRYINDEX, class->metatables[i]);
      alb_empty_table(L);
      lua_pop(L, 1);
    }
  }
}
