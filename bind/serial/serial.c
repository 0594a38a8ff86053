/* albedo.encode, decode, save, load, map and unmap. */
#include "bind/serial/serial.h"

#include "albedo/image.h"
#include "reflect/base/ascii.h"
#include "reflect/object/mapped.h"
#include "reflect/object/release.h"
#include "reflect/serial/job.h"

#ifdef ALB_NO_IMAGES
static void *refuse_image(alb_error *error) {
  alb_fail(error, ALB_ERROR_UNAVAILABLE, "this Albedo was built without images");
  return NULL;
}
#define alb_save_image(registry, path, type, object, options, error) refuse_image(error)
#define alb_map_image(registry, path, type, options, error) ((void)(registry), refuse_image(error))
#endif

/* One call. It is a userdata, so that a Lua error at any moment frees what it holds. */
typedef struct transfer {
  context *ctx;
  const char *function;
  alb_serial_options options;
  bool is_image;
  const char *path, *data;
  size_t size;
  alb_value value;
  void *made;
  alb_bytes bytes;
  alb_text warnings; /* each ends with a zero */
  alb_error error;
} transfer;

static void free_transfer(transfer *self) {
  if (!self->ctx || !self->ctx->registry) return;
  if (self->made) alb_release(self->ctx->registry, NULL, self->made);
  alb_bytes_free(self->ctx->registry, &self->bytes);
  alb_text_free(&self->warnings);
  self->ctx = NULL;
}

static int collect(lua_State *L) {
  free_transfer(lua_touserdata(L, 1));
  return 0;
}

static void hear_warning(void *self, const char *message) {
  alb_text_add(&((transfer *)self)->warnings, message, strlen(message) + 1);
}

/* Leaves `arguments` values on the stack, and then itself. */
static transfer *start(lua_State *L, const char *function, int arguments) {
  context *ctx = alb_own_context(L);
  lua_settop(L, arguments);
  transfer *self = alb_new_collected(L, ctx, sizeof *self, 0, TABLE_TRANSFER_META);
  *self = (transfer){ctx,
                     function,
                     {.flags = ALB_SERIAL_FROM_ONE, .warn = hear_warning, .context = self},
                     .warnings.memory = &ctx->registry->memory};
  return self;
}

static const char *check_string(lua_State *L, const transfer *self, int index, size_t *length) {
  if (lua_type(L, index) != LUA_TSTRING)
    alb_raise_expected(L, &(error_path){.function = self->function, .index = index}, "string",
                       index);
  return lua_tolstring(L, index, length);
}

static const char *check_path(lua_State *L, const transfer *self, int index) {
  size_t length;
  const char *path = check_string(L, self, index, &length);
  if (strlen(path) != length) alb_raise(L, "%s: the path has a zero byte", self->function);
  return path;
}

static void read_format(lua_State *L, transfer *self, int index) {
  const char *name =
      lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : luaL_typename(L, index);
  self->is_image = strcmp(name, "image") == 0;
  if (!self->is_image && strcmp(name, "json") != 0 && strcmp(name, "binary") != 0)
    alb_raise(L, "%s: the format must be \"json\"%s, not '%.100s'", self->function,
              self->path ? ", \"binary\" or \"image\"" : " or \"binary\"", name);
  if (self->is_image && strcmp(self->function, "albedo.save") != 0)
    alb_raise(L, "%s: only albedo.save writes an image, and only albedo.map opens one",
              self->function);
  self->options.format = *name == 'j' ? ALB_FORMAT_JSON : ALB_FORMAT_BINARY;
}

/* The key and the value are on top. */
static void read_option(lua_State *L, transfer *self) {
  static const char *const names[] = {"max_size",   "max_depth",     "max_count",
                                      "max_memory", "max_kept_text", "network",
                                      "merge",      "verify",        "format"};
  enum { NETWORK = 5, MERGE, VERIFY, FORMAT, COUNT };
  alb_serial_options *options = &self->options;
  size_t *limits[] = {&options->max_size, &options->max_depth, &options->max_count,
                      &options->max_memory, &options->max_kept_text},
         which = 0;
  suggestion search = {.wanted = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2)
                                                                : luaL_typename(L, -2)};
  for (; which < COUNT && strcmp(search.wanted, names[which]) != 0; which++)
    alb_consider(&search, names[which]);
  char hint[HINT_SIZE];
  if (which == COUNT)
    alb_raise(L, "%s: there is no option '%.100s'%s", self->function, search.wanted,
              alb_hint(&search, hint));
  if (which == FORMAT) {
    read_format(L, self, -1);
  } else if (which >= NETWORK) {
    if (!lua_isboolean(L, -1))
      alb_raise(L, "%s: %s must be true or false", self->function, names[which]);
    static const unsigned flags[] = {ALB_SERIAL_NETWORK, ALB_SERIAL_MERGE, ALB_IMAGE_VERIFY};
    if (which == VERIFY && strcmp(self->function, "albedo.map") != 0)
      alb_raise(L, "%s: only albedo.map has the option verify", self->function);
    if (lua_toboolean(L, -1)) options->flags |= flags[which - NETWORK];
  } else {
    if (lua_type(L, -1) != LUA_TNUMBER || lua_tointeger(L, -1) <= 0)
      alb_raise(L, "%s: %s must be a positive integer", self->function, names[which]);
    *limits[which] = (size_t)lua_tointeger(L, -1);
  }
}

static void read_options(lua_State *L, transfer *self, int index) {
  if (lua_isnil(L, index)) return;
  if (!lua_istable(L, index))
    alb_raise_expected(L, &(error_path){.function = self->function, .index = index},
                       "a table of options", index);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) read_option(L, self);
}

static void read_format_and_options(lua_State *L, transfer *self, int index) {
  if (lua_istable(L, index))
    read_options(L, self, index);
  else if (!lua_isnil(L, index))
    read_format(L, self, index);
  read_options(L, self, index + 1);
}

/* Hooks may call back into Lua, which must not destroy the object meanwhile. */
static void run(lua_State *L, transfer *self, void (*work)(alb_registry *, transfer *)) {
  context *ctx = self->ctx;
  void *args[] = {(void *)&self->value.address};
  frame call;
  alb_enter(&call, L, ctx, &alb_takes_pointer, args);
  work(ctx->registry, self);
  alb_leave(&call, ctx);
  alb_check_callbacks(&call, ctx);
  if (self->warnings.failed) alb_out_of_memory(&self->error);
  if (!self->error.status) return;
  free_transfer(self);
  alb_raise_error(L, &self->error);
}

static int finish(lua_State *L, transfer *self) {
  const alb_text *warnings = &self->warnings;
  bool has_warnings = warnings->length;
  if (has_warnings) lua_newtable(L);
  for (size_t at = 0; at < warnings->length; at += strlen(warnings->bytes + at) + 1) {
    lua_pushstring(L, warnings->bytes + at);
    append_to_list(L);
  }
  free_transfer(self);
  return 1 + has_warnings;
}

/* `array` is room for the type of an array, which may have none in the registry. */
static void find_source(lua_State *L, transfer *self, int index, alb_type *array) {
  object *o = alb_to_object(L, index);
  error_path where = {.function = self->function, .index = index};
  if (!o || o->kind == KIND_SEQUENCE || (o->flags & FLAG_UNSIZED) || !alb_shape(o).count)
    alb_raise_expected(L, &where, "a struct, or an array of a fixed length", index);
  alb_expose(L, index);
  if (!alb_resolve(o)) alb_raise_gone(L, &where, o);
  alb_require_intact(L, index, &where);
  shape of = alb_shape(o);
  *array = (alb_type){.name = "",
                      .kind = ALB_KIND_ARRAY,
                      .size = of.count * of.type->size,
                      .align = of.type->align,
                      .count = of.count,
                      .target = (alb_type *)of.type,
                      .traits = of.type->traits};
  self->value = (alb_value){of.is_array ? array : of.type, alb_require(L, o)};
}

static void write_out(alb_registry *registry, transfer *self) {
  const alb_value *value = &self->value;
  if (self->is_image)
    alb_save_image(registry, self->path, value->type, value->address, &self->options, &self->error);
  else if (self->path)
    alb_save(registry, self->path, value->type, value->address, &self->options, &self->error);
  else
    alb_encode(registry, value->type, value->address, &self->options, &self->bytes, &self->error);
}

static int library_encode(lua_State *L) {
  transfer *self = start(L, "albedo.encode", 3);
  alb_type array;
  read_format_and_options(L, self, 2);
  find_source(L, self, 1, &array);
  run(L, self, write_out);
  lua_pushlstring(L, self->bytes.data, self->bytes.size);
  return finish(L, self);
}

static bool names_json(const char *path) {
  const char *ending = strrchr(path, '.');
  return ending && alb_same_letters(ending, ".json", sizeof ".json");
}

static int library_save(lua_State *L) {
  transfer *self = start(L, "albedo.save", 4);
  alb_type array;
  self->path = check_path(L, self, 1);
  if (names_json(self->path)) self->options.format = ALB_FORMAT_JSON;
  read_format_and_options(L, self, 3);
  find_source(L, self, 2, &array);
  run(L, self, write_out);
  lua_pushboolean(L, true);
  return finish(L, self);
}

static void read_in(alb_registry *registry, transfer *self) {
  const alb_type *type = self->value.type;
  void *target = self->value.address;
  if (target && self->path)
    alb_load(registry, self->path, type, target, &self->options, &self->error);
  else if (target)
    alb_decode(registry, self->data, self->size, type, target, &self->options, &self->error);
  else if (self->path)
    self->made = alb_load_new(registry, self->path, type, &self->options, &self->error);
  else
    self->made =
        alb_decode_new(registry, self->data, self->size, type, &self->options, &self->error);
}

/* Nothing would free what loading allocates for a value with no `finalize` hook. */
static void find_target(lua_State *L, transfer *self, object *o) {
  error_path where = {.type = o->class->type, .object = o};
  const alb_type *type = where.type;
  if (is_array(o) || type->kind != ALB_KIND_STRUCT || (o->flags & FLAG_MASKED))
    alb_raise_expected(L, &(error_path){.function = self->function, .index = 1},
                       "a type or a struct", 1);
  alb_require_writable(L, o, &where);
  if (alb_resource_around(o) && (type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_RESOURCE)))
    alb_raise_at(L, &where, "it holds a resource, which loading would lose");
  if (o->flags & FLAG_CHECKED)
    alb_raise_at(L, &where, "the field that holds it has checks: load a new %s, and assign that",
                 type->name);
  alb_expose(L, 1);
  alb_require_unused(L, NULL, o, "load into");
  self->value = (alb_value){type, alb_require(L, o)};
  bool allocates = (type->traits & ALB_TRAIT_POINTER) &&
                   ((type->traits & (ALB_TRAIT_OWNS | ALB_TRAIT_LENGTH)) || type->load);
  if (allocates && !type->finalize && !alb_has_destructor(type) &&
      alb_room_at(self->ctx, self->value.address))
    alb_raise_at(
        L, &where,
        "it has no `finalize` hook to free what it would own: give the type in place of the value");
}

static void add_size(void *total, char *start, size_t size) {
  (void)start, *(size_t *)total += size;
}

/* The collector sees only a small userdata, and would let loaded worlds pile up. */
static void tell_collector(lua_State *L, const transfer *self, const alb_type *type) {
  size_t size = type->size;
  alb_survey(self->ctx->registry, &(alb_cursor){type, .at = self->made},
             &(alb_surveyor){add_size, NULL, &size, NULL});
  alb_pace_collector(L, self->ctx, size);
}

static void push_root(lua_State *L, transfer *self, const alb_type *type) {
  alb_reserve_owned(L, self->ctx, shape_of(type), 0);
  alb_fill_owned(L, lua_gettop(L), self->made, shape_of(type).count, NULL);
  self->made = NULL;
}

/* An object with no pointer is copied into a Lua value. Any other stays where it was loaded. */
static void push_made(lua_State *L, transfer *self) {
  alb_registry *registry = self->ctx->registry;
  const alb_type *type = alb_created_type(registry, self->made);
  unsigned rooted = ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE | ALB_TRAIT_FLEXIBLE | ALB_TRAIT_MOVE;
  if (!has_views(type)) {
    if (type->kind == ALB_KIND_POINTER)
      alb_raise(L, "%s: a pointer cannot be loaded by itself", self->function);
    alb_push_copy(L, self->ctx, type, self->made);
  } else if (!(type->traits & rooted) && !type->partial) {
    memcpy(alb_new_value(L, self->ctx, shape_of(type))->address, self->made, type->size);
  } else {
    tell_collector(L, self, type);
    push_root(L, self, type);
    alb_unwrap(L);
  }
}

static int read_for(lua_State *L, transfer *self) {
  object *target = alb_to_object(L, 1);
  read_options(L, self, 3);
  if (target)
    find_target(L, self, target);
  else if (!lua_isnil(L, 1))
    self->value.type = alb_check_type(L, self->function);
  run(L, self, read_in);
  if (target)
    lua_pushvalue(L, 1);
  else
    push_made(L, self);
  return finish(L, self);
}

static int library_decode(lua_State *L) {
  transfer *self = start(L, "albedo.decode", 3);
  self->data = check_string(L, self, 2, &self->size);
  return read_for(L, self);
}

static int library_load(lua_State *L) {
  transfer *self = start(L, "albedo.load", 3);
  self->path = check_path(L, self, 2);
  return read_for(L, self);
}

static void map_in(alb_registry *registry, transfer *self) {
  self->made = alb_map_image(registry, self->path, self->value.type, &self->options, &self->error);
}

/* Most of an image takes no memory until it is used, but the collector must still come to it. */
static int library_map(lua_State *L) {
  enum { MOST_CHARGED = 1 << 20 };
  transfer *self = start(L, "albedo.map", 3);
  self->path = check_path(L, self, 2);
  read_options(L, self, 3);
  if (!lua_isnil(L, 1)) self->value.type = alb_check_type(L, self->function);
  run(L, self, map_in);
  const alb_type *type = alb_created_type(self->ctx->registry, self->made);
  size_t size = alb_mapping_at(self->ctx->registry, self->made)->size;
  if (!is_aggregate(type)) alb_raise(L, "albedo.map: the root must be a struct or an array");
  alb_pace_collector(L, self->ctx, size < MOST_CHARGED ? size : MOST_CHARGED);
  push_root(L, self, type);
  return finish(L, self);
}

static int library_unmap(lua_State *L) {
  const context *ctx = alb_own_context(L);
  object *o = alb_to_object(L, 1);
  error_path where = {.function = "albedo.unmap", .index = 1};
  if (o && !alb_resolve(o)) alb_raise_gone(L, &where, o);
  const alb_mapping *mapping = o ? alb_mapping_at(ctx->registry, alb_resolve(o)) : NULL;
  if (!mapping || mapping->root != alb_resolve(o) || !(o->flags & FLAG_FINALIZABLE))
    alb_raise_expected(L, &where, "a result of albedo.map", 1);
  alb_require_unused(L, &where, o, "unmap");
  alb_finalize_now(L, o);
  return 0;
}

void alb_add_saving(lua_State *L, context *ctx) {
  static const luaL_Reg functions[] = {{"encode", library_encode},
                                       {"decode", library_decode},
                                       {"save", library_save},
                                       {"load", library_load},
                                       {"map", library_map},
                                       {"unmap", library_unmap},
                                       {NULL, NULL}};
  alb_set_collector(L, ctx, TABLE_TRANSFER_META, collect);
  alb_set_functions(L, ctx, functions);
}
