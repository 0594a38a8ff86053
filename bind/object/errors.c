#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "bind/object/object.h"

enum { NAME_ROOM = MESSAGE_SIZE / 2, LEVELS_TO_SCRIPT = 4 };

typedef struct message {
  char text[MESSAGE_SIZE];
  size_t length;
} message;

static void add_list(message *out, const char *format, va_list args) {
  size_t room = sizeof out->text - out->length;
  int length = vsnprintf(out->text + out->length, room, format, args);
  if (length > 0) out->length += (size_t)length < room ? (size_t)length : room - 1;
}

ALB_PRINTF(2) static void add(message *out, const char *format, ...) {
  va_list args;
  va_start(args, format);
  add_list(out, format, args);
  va_end(args);
}

/* A property or a constructor may put C functions between us and the script. */
static int script_level(lua_State *L) {
  lua_Debug call;
  for (int level = 1; level <= LEVELS_TO_SCRIPT && lua_getstack(L, level, &call); level++)
    if (lua_getinfo(L, "l", &call) && call.currentline > 0) return level;
  return 1;
}

_Noreturn static void throw_top(lua_State *L) {
  lua_error(L);
  abort(); /* not reached, as lua_error never returns */
}

/* Lua treats an error with exactly this text as a memory error. */
void alb_raise_memory(lua_State *L) {
  lua_pushliteral(L, "not enough memory");
  throw_top(L);
}

void alb_need_stack(lua_State *L, int slots) {
  if (!lua_checkstack(L, slots)) alb_raise_memory(L);
}

void alb_raise_error(lua_State *L, const alb_error *error) {
  if (error->status == ALB_ERROR_MEMORY) alb_raise_memory(L);
  alb_raise(L, "%s", error->message);
}

bool alb_called_as_method(lua_State *L) {
  lua_Debug call;
  return lua_getstack(L, 0, &call) && lua_getinfo(L, "n", &call) &&
         strcmp(call.namewhat, "method") == 0;
}

/* The property that a script is assigning, if this is its setter's value. */
static const char *assigned_property(lua_State *L, const error_path *at) {
  if (!at->field || at->index != 2 || script_level(L) == 1) return NULL;
  const alb_attribute_desc *set =
      alb_attribute(&at->field->owner->result->attributes, ALB_WORD_SET, 0);
  return set ? set->text : NULL;
}

static void add_argument(lua_State *L, message *out, const error_path *at) {
  const char *property = assigned_property(L, at);
  if (property) {
    const alb_type *self = at->field->owner->fields[0].type;
    add(out, "%s.%s", self->target ? self->target->name : self->name, property);
    return;
  }
  lua_Integer number = at->index - (at->index && alb_called_as_method(L));
  add(out, "%s", at->function);
  if (number)
    add(out, ": argument #%d", (int)number);
  else if (at->index)
    add(out, ": self");
  if (number && at->field && *at->field->name) add(out, " (%s)", at->field->name);
}

static void add_path(lua_State *L, message *out, const error_path *at) {
  char name[ALB_SPELLING_SIZE];
  if (at->function) {
    add_argument(L, out, at);
    return;
  }
  if (at->outer)
    add_path(L, out, at->outer);
  else if (at->object)
    add(out, "%s", at->field ? at->object->class->type->name : alb_array_name(at->object, name));
  else
    add(out, "%s", alb_spell(at->type, false, false, name));
  if (out->length > NAME_ROOM) return;
  if (at->key)
    add(out, "[%.80s]", at->key);
  else if (at->field)
    add(out, ".%s", at->field->name);
  else if (at->index && !(at->object && (at->object->flags & FLAG_SINGLE)))
    add(out, "[%lld]", (long long)at->index);
}

void alb_raise_at(lua_State *L, const error_path *at, const char *format, ...) {
  message out = {0};
  if (at) {
    add_path(L, &out, at);
    add(&out, ": ");
  }
  va_list args;
  va_start(args, format);
  add_list(&out, format, args);
  va_end(args);
  luaL_checkstack(L, 4, NULL);
  lua_pushlstring(L, out.text, out.length);
  alb_raise_top(L);
}

void alb_raise_top(lua_State *L) {
  luaL_where(L, script_level(L));
  lua_insert(L, -2);
  lua_concat(L, 2);
  throw_top(L);
}

const char *alb_object_name(const object *o, char buffer[ALB_SPELLING_SIZE]) {
  bool is_const = (o->flags & FLAG_READONLY) && !is_handle(o);
  const alb_type *type = o->class->type;
  if (type && type->kind != ALB_KIND_VOID) return alb_spell(type, is_const, false, buffer);
  alb_type shape = {.kind = ALB_KIND_POINTER, .target_const = is_const};
  shape.target = (alb_type *)(type ? type : extension(o)->element);
  if (!type && !(o->flags & FLAG_UNSIZED)) {
    shape.kind = ALB_KIND_ARRAY;
    shape.count = extension(o)->count;
  }
  return alb_spell(&shape, false, false, buffer);
}

const char *alb_array_name(const object *array, char buffer[ALB_SPELLING_SIZE]) {
  const alb_field *via = via_of(array); /* a path may start at a plain struct value */
  const object *outer = is_view(array) && array->kind != KIND_ENTRY ? parent_of(array) : NULL;
  if (array->kind == KIND_SEQUENCE && alb_contents_kind(via)) return alb_array_name(outer, buffer);
  if (outer && is_array(outer) && alb_size(array)) {
    size_t length = strlen(alb_array_name(outer, buffer));
    if (!(outer->flags & FLAG_SINGLE))
      (void)snprintf(buffer + length, ALB_SPELLING_SIZE - length, "[%zu]",
                     extension(array)->offset / alb_size(array) + 1);
    return buffer;
  }
  if (array->kind == KIND_ENTRY && alb_contents_kind(via))
    return alb_array_name(parent_of(array), buffer);
  if (!via || !*via->name) return alb_object_name(array, buffer);
  (void)snprintf(buffer, ALB_SPELLING_SIZE, "%s%s%s", via->owner ? via->owner->name : "",
                 via->owner ? "." : "", via->name);
  return buffer;
}

static const char *article(const char *name) {
  return *name && strchr("AEIOaeio", *name) ? "an" : "a";
}

const char *alb_value_name(lua_State *L, int index, char buffer[ALB_SPELLING_SIZE]) {
  const object *o = alb_to_object(L, index);
  if (o) return alb_object_name(o, buffer);
  const context *ctx = alb_context(L);
  const alb_type *type = ctx ? alb_to_type(L, ctx, index) : NULL;
  if (!type) return luaL_typename(L, index);
  (void)snprintf(buffer, ALB_SPELLING_SIZE, "the type %s", type->name);
  return buffer;
}

/* `ship.scan(2)` for `ship:scan(2)`: the first argument is not the receiver. */
static const char *colon_hint(lua_State *L, const error_path *at, int index,
                              char buffer[HINT_SIZE]) {
  lua_Debug call;
  buffer[0] = '\0';
  if (at->outer || !at->function || at->index != 1 || !at->field) return buffer;
  if (!lua_getstack(L, 0, &call) || !lua_getinfo(L, "n", &call) || !call.name) return buffer;
  const alb_type *type = at->type->kind == ALB_KIND_POINTER ? at->type->target : at->type;
  const object *given = alb_to_object(L, index);
  bool is_receiver = given && alb_inherits(given->class->type, type);
  if (alb_is_object(type) && !is_receiver && strcmp(call.namewhat, "field") == 0 &&
      strcmp(call.name, at->function) != 0)
    (void)snprintf(buffer, HINT_SIZE, " (did you mean obj:%s(...), with a colon?)", call.name);
  return buffer;
}

void alb_raise_expected(lua_State *L, const error_path *at, const char *wanted, int index) {
  char given[ALB_SPELLING_SIZE], hint[HINT_SIZE];
  alb_raise_at(L, at, "expected %s, got %s%s", wanted, alb_value_name(L, index, given),
               colon_hint(L, at, index, hint));
}

/* Why two types of one name are not one. */
static const char *difference(const alb_type *wanted, const alb_type *given) {
  if (given->module && !given->module->loads && wanted->module &&
      strcmp(given->module->name, wanted->module->name) == 0)
    return "which is from before its module was unloaded";
  if ((wanted->kind == ALB_KIND_OPAQUE) != (given->kind == ALB_KIND_OPAQUE))
    return "which may be another type: one is opaque, and no shared struct points to it";
  return "which has another layout";
}

void alb_raise_mismatch(lua_State *L, const error_path *at, const alb_type *wanted, int index) {
  char wanted_name[ALB_SPELLING_SIZE], given_name[ALB_SPELLING_SIZE];
  const object *o = alb_to_object(L, index);
  const alb_type *given = o ? o->class->type : NULL;
  if (!given || given == wanted || strcmp(given->name, wanted->name) != 0)
    alb_raise_expected(L, at, alb_spell(wanted, false, false, wanted_name), index);
  alb_raise_at(L, at, "expected %s, got %s, %s", alb_spell(wanted, false, true, wanted_name),
               alb_spell(given, false, true, given_name), difference(wanted, given));
}

/* The outermost object on the way to this one that has no address. */
static object *first_gone(object *o) {
  while ((o->flags & FLAG_EXTENDED) && extension(o)->parent && !alb_resolve(extension(o)->parent) &&
         (is_view(o) || (o->flags & FLAG_INNER)))
    o = extension(o)->parent;
  return o;
}

void alb_raise_gone(lua_State *L, const error_path *at, object *o) {
  char name[ALB_SPELLING_SIZE], cause_name[ALB_SPELLING_SIZE];
  object *cause = first_gone(o);
  alb_object_name(o, name);
  if (cause->kind == KIND_CONTAINED && !(cause->flags & FLAG_DEAD) && !is_array(parent_of(cause)) &&
      parent_of(cause)->class->type->standard)
    alb_raise_at(L, at, "attempt to use %s %s that its %s no longer owns", article(name), name,
                 parent_of(cause)->class->type->name);
  if (cause->kind == KIND_CONTAINED && !(cause->flags & FLAG_DEAD))
    alb_raise_at(L, at, "attempt to use %s %s whose container has moved or dropped it",
                 article(name), name);
  if (cause->kind == KIND_VARIANT)
    alb_raise_at(L, at, "attempt to use %s %s in %s.%s, which is no longer the active member",
                 article(name), name, extension(cause)->via->owner->name,
                 extension(cause)->via->name);
  if (cause->kind == KIND_ELEMENT || cause->kind == KIND_ENTRY)
    alb_raise_at(L, at, "attempt to use %s %s that is no longer in %s", article(name), name,
                 alb_array_name(extension(cause)->parent, cause_name));
  if (cause == o) alb_raise_at(L, at, "attempt to use a destroyed %s", name);
  alb_raise_at(L, at, "attempt to use %s %s of a destroyed %s", article(name), name,
               alb_object_name(cause, cause_name));
}
