/* Writes Lua values into a snapshot. Keys are sorted, so equal values give equal text. */
#include <stdlib.h>

#include "bind/mods/state/snapshot.h"

enum { LARGEST_EVENT = 1 << 20 };

static const alb_watcher snapshot_watcher = {0};

snapshot alb_empty_snapshot(alb_mods *host) {
  return (snapshot){.host = host, .text = {.memory = host->memory}};
}

void alb_free_snapshot(snapshot *self) {
  for (size_t i = 0; i < self->objects.count; i++) {
    snapshot_object *held = self->objects.items[i];
    alb_watch_remove(&self->host->registry->watches, &held->watch);
    alb_free(self->host->memory, held, sizeof *held);
  }
  alb_list_free(self->host->memory, &self->objects);
  alb_text_free(&self->text);
}

bool alb_add_to_snapshot(snapshot *self, const alb_type *type, const void *address,
                         unsigned flags) {
  const alb_memory *memory = self->host->memory;
  snapshot_object *held =
      alb_list_reserve(memory, &self->objects, 1) ? alb_allocate(memory, sizeof *held) : NULL;
  if (!held) return false;
  alb_list_push(memory, &self->objects, held);
  if (!address) return true;
  held->flags = flags;
  held->watch = alb_watch_game_object(self->host, type, address, &snapshot_watcher);
  alb_watch_insert(&self->host->registry->watches, &held->watch);
  return true;
}

uint64_t alb_object_id(const alb_mods *host, const alb_type *type, const void *address) {
  const alb_mods_options *game = &host->options;
  return game->object_id ? game->object_id(game->context, type, address) : 0;
}

void alb_put_type_token(alb_text *out, const alb_registry *registry, const alb_type *type) {
  char name[ALB_SPELLING_SIZE];
  alb_spell(type, false, alb_find_type(registry, type->name, NULL) != type, name);
  alb_put_string_token(out, name, strlen(name));
}

typedef struct packer {
  lua_State *L;
  snapshot *out;
  pack_mode mode;
  int numbers, tables; /* table -> its number, and back */
} packer;

/* In the order in which keys are sorted. */
typedef enum form {
  FORM_BOOLEAN,
  FORM_INTEGER,
  FORM_REAL,
  FORM_STRING,
  FORM_REFERENCE,
  FORM_TABLE,
  FORM_COPY,
  FORM_NONE
} form;

static bool is_plain(const packer *p, const object *o) {
  const alb_type *type = o->class->type;
  if (is_handle(o)) return alb_can_make_id(type);
  return type && alb_is_record(type) && alb_is_plain(&p->out->host->exposure, type, NULL);
}

/* A member such as `enemy.pos` is copied, as scripts expect. So is any view that is valid only
   through its parent. */
static bool goes_by_value(const packer *p, object *o) {
  if ((o->flags & FLAG_MOVES) && alb_has_id(p->out->host, o)) return false;
  if (is_array(o) || (o->flags & (FLAG_MOVES | FLAG_CHECKED | FLAG_UNSEEN)) || !alb_resolve(o) ||
      o->kind == KIND_VARIANT || alb_belongs_to_mod(o))
    return true;
  bool is_member =
      (is_view(o) || (o->flags & FLAG_INNER)) && parent_of(o) && !is_array(parent_of(o));
  return is_member && is_plain(p, o);
}

/* Unless the game has an id of its own for it, a handle is saved as its fields. */
static form form_of_handle(const packer *p, object *o) {
  const alb_type *type = o->class->type;
  if (!alb_handle_is_valid(type, o->address)) return FORM_NONE;
  if (p->mode != PACK_TO_SAVE || alb_object_id(p->out->host, type, o->address))
    return FORM_REFERENCE;
  return alb_can_make_id(type) ? FORM_COPY : FORM_NONE;
}

static form form_of_object(const packer *p, object *o) {
  if (!alb_resolve(o)) return FORM_NONE;
  if (is_handle(o)) return form_of_handle(p, o);
  if (goes_by_value(p, o))
    return is_array(o) || alb_is_record(o->class->type) ? FORM_COPY : FORM_NONE;
  bool is_lost =
      p->mode == PACK_TO_SAVE && !alb_object_id(p->out->host, o->class->type, alb_resolve(o));
  return is_lost ? FORM_NONE : FORM_REFERENCE;
}

static form form_of(const packer *p, int index) {
  switch (lua_type(p->L, index)) {
  case LUA_TNIL: return FORM_NONE;
  case LUA_TBOOLEAN: return FORM_BOOLEAN;
  case LUA_TNUMBER: return lua_isinteger(p->L, index) ? FORM_INTEGER : FORM_REAL;
  case LUA_TSTRING: return FORM_STRING;
  case LUA_TTABLE: return FORM_TABLE;
  default: break;
  }
  object *o = alb_to_object(p->L, index);
  if (!o && p->mode == PACK_TO_SEND)
    alb_raise(p->L, "mod.emit: a %s cannot be sent to another mod", luaL_typename(p->L, index));
  return o ? form_of_object(p, o) : FORM_NONE;
}

/* 0 if it has none yet. */
static lua_Integer number_of(const packer *p, int table) {
  lua_pushvalue(p->L, table);
  lua_rawget(p->L, p->numbers);
  lua_Integer number = lua_tointeger(p->L, -1);
  lua_pop(p->L, 1);
  return number;
}

typedef struct key {
  form kind;
  int64_t integer;
  double real;
  const char *text;
  size_t length;
  lua_Integer slot; /* in the list of the table's keys */
} key;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const void *first, const void *second) {
  const key *a = first, *b = second;
  size_t common = a->length < b->length ? a->length : b->length;
  int order = COMPARE(a->kind, b->kind);
  if (!order) order = COMPARE(a->integer, b->integer);
  if (!order) order = COMPARE(a->real, b->real);
  if (!order && common) order = memcmp(a->text, b->text, common);
  if (!order) order = COMPARE(a->length, b->length);
  return order ? order : COMPARE(a->slot, b->slot);
}

static key describe_key(const packer *p, int index, lua_Integer slot) {
  key made = {.kind = form_of(p, index), .slot = slot};
  object *o = alb_to_object(p->L, index);
  if (made.kind == FORM_BOOLEAN) made.integer = lua_toboolean(p->L, index);
  if (made.kind == FORM_INTEGER) made.integer = lua_tointeger(p->L, index);
  if (made.kind == FORM_REAL) made.real = lua_tonumber(p->L, index);
  if (made.kind == FORM_STRING) made.text = lua_tolstring(p->L, index, &made.length);
  if (made.kind == FORM_TABLE) made.integer = number_of(p, index);
  if (made.kind == FORM_COPY && is_handle(o)) /* it has no pointer, and so the same on each run */
    made.integer = (int64_t)alb_hash_of_key(o->class->type, o->address);
  if (made.kind == FORM_REFERENCE) {
    made.integer = (int64_t)alb_object_id(p->out->host, o->class->type, alb_resolve(o));
    made.text = o->class->type->name;
    made.length = strlen(made.text);
  }
  return made;
}

/* Pushes a list of the keys that are kept, and then their descriptions, sorted. */
static const key *push_keys(const packer *p, int table, size_t *count) {
  lua_State *L = p->L;
  size_t room = alb_entry_count(L, table);
  if (p->mode == PACK_TO_SEND) alb_jail_charge(L, 10 * room);
  lua_createtable(L, (int)room, 0);
  key *keys = lua_newuserdatauv(L, room * sizeof *keys, 0);
  int list = lua_gettop(L) - 1;
  *count = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (*count == room || form_of(p, list + 3) == FORM_NONE) continue;
    keys[*count] = describe_key(p, list + 2, (lua_Integer)*count + 1);
    if (keys[*count].kind == FORM_NONE) continue;
    lua_pushvalue(L, list + 2);
    lua_rawseti(L, list, keys[(*count)++].slot);
  }
  qsort(keys, *count, sizeof *keys, compare_keys);
  return keys;
}

static void put_value(const packer *p, int index, bool in_copy);

static void put_contents(const packer *p, int table, bool in_copy) {
  lua_State *L = p->L;
  alb_need_stack(L, LUA_MINSTACK);
  size_t count = 0;
  const key *keys = push_keys(p, table, &count);
  int list = lua_gettop(L) - 1;
  alb_text_put(&p->out->text, " {");
  for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, list, keys[i].slot);
    put_value(p, list + 2, in_copy);
    lua_rawget(L, table);
    put_value(p, list + 2, in_copy);
  }
  alb_text_put(&p->out->text, " }");
  lua_pop(L, 2);
}

static void put_table_number(const packer *p, int table) {
  lua_State *L = p->L;
  lua_Integer number = number_of(p, table);
  if (!number) {
    number = (lua_Integer)lua_rawlen(L, p->tables) + 1;
    lua_pushvalue(L, table);
    lua_rawseti(L, p->tables, number);
    lua_pushvalue(L, table);
    lua_pushinteger(L, number);
    lua_rawset(L, p->numbers);
  }
  alb_text_format(&p->out->text, " *%lld", (long long)number);
}

static void put_copy(const packer *p, int index) {
  const object *o = lua_touserdata(p->L, index);
  if (is_plain(p, o)) {
    alb_text_put(&p->out->text, " #");
    alb_put_type_token(&p->out->text, p->out->host->registry, o->class->type);
  }
  alb_push_totable(p->L, index);
  put_contents(p, lua_gettop(p->L), true);
  lua_pop(p->L, 1);
}

static void put_reference(const packer *p, object *o) {
  unsigned flags = (o->flags & (FLAGS_CONST | FLAG_INNER)) | (is_view(o) ? FLAG_INNER : 0);
  if (!alb_add_to_snapshot(p->out, o->class->type, alb_resolve(o), flags)) alb_raise_memory(p->L);
  alb_text_put(&p->out->text, " @");
}

static void check_room(const packer *p) {
  const alb_text *text = &p->out->text;
  if (text->too_long)
    alb_raise(p->L, "%s over the limit of %zu bytes",
              p->mode == PACK_TO_SEND ? "mod.emit: the values are" : "its state is", text->limit);
  if (text->failed) alb_raise_memory(p->L);
}

static void put_value(const packer *p, int index, bool in_copy) {
  lua_State *L = p->L;
  alb_text *text = &p->out->text;
  size_t before = text->length;
  switch (form_of(p, index)) {
  case FORM_BOOLEAN: alb_text_put(text, lua_toboolean(L, index) ? " T" : " F"); break;
  case FORM_INTEGER: alb_put_integer_token(text, lua_tointeger(L, index)); break;
  case FORM_REAL: alb_put_real_token(text, lua_tonumber(L, index)); break;
  case FORM_STRING: alb_put_string_token(text, lua_tostring(L, index), lua_rawlen(L, index)); break;
  case FORM_REFERENCE: put_reference(p, lua_touserdata(L, index)); break;
  case FORM_TABLE: in_copy ? put_contents(p, index, true) : put_table_number(p, index); break;
  case FORM_COPY: put_copy(p, index); break;
  case FORM_NONE: alb_text_put(text, " -"); break;
  }
  check_room(p);
  if (p->mode == PACK_TO_SEND && !in_copy) alb_jail_charge(L, text->length - before);
}

void alb_pack(lua_State *L, snapshot *out, int first, pack_mode mode) {
  int last = lua_gettop(L);
  size_t memory = out->host->options.memory_limit;
  out->text.limit = mode == PACK_TO_SEND ? LARGEST_EVENT : memory;
  alb_need_stack(L, LUA_MINSTACK);
  lua_newtable(L);
  lua_newtable(L);
  packer p = {L, out, mode, last + 1, last + 2};
  for (int i = first; i <= last; i++) put_value(&p, i, false);
  alb_text_put(&out->text, " ;");
  for (lua_Integer i = 1; lua_rawgeti(L, p.tables, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
    alb_text_put(&out->text, "\n");
    put_contents(&p, lua_gettop(L), false);
  }
  alb_text_put(&out->text, " .");
  check_room(&p);
  lua_settop(L, last);
}
