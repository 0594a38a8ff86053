/* tostring: an object's fields, as a constructor would give them. Pointers are not followed. */
#include <stdio.h>

#include "bind/meta/meta.h"

enum { MAX_SHOWN_ELEMENTS = 32, MAX_SHOWN_DEPTH = 6, MAX_SHOWN_TEXT = 200, MAX_SHOWN_BYTES = 8192 };

/* Builds text in one stack slot, since reading fields uses the stack above it. */
typedef struct formatter {
  lua_State *L;
  const context *ctx;
  int text;
} formatter;

static void append_top(const formatter *out) {
  lua_pushvalue(out->L, out->text);
  lua_insert(out->L, -2);
  lua_concat(out->L, 2);
  lua_replace(out->L, out->text);
}

static void append(const formatter *out, const char *text) {
  lua_pushstring(out->L, text);
  append_top(out);
}

static bool is_full(const formatter *out) {
  return lua_rawlen(out->L, out->text) > MAX_SHOWN_BYTES;
}

static void append_string(const formatter *out, int index) {
  size_t length = 0, used = 0;
  const char *text = lua_tolstring(out->L, index, &length);
  char quoted[4 * MAX_SHOWN_TEXT + 8] = "\"";
  for (size_t i = 0; i < length && i < MAX_SHOWN_TEXT; i++) {
    unsigned char c = (unsigned char)text[i];
    const char *form = c == '"' || c == '\\' ? "\\%c" : c < ' ' || c == 0x7F ? "\\%03d" : "%c";
    used += (size_t)snprintf(quoted + 1 + used, 5, form, c);
  }
  append(out, quoted);
  append(out, length > MAX_SHOWN_TEXT ? "\"..." : "\"");
}

static void append_address(const formatter *out, object *o) {
  char name[ALB_SPELLING_SIZE];
  const policy *limits = out->ctx->policy;
  lua_pushfstring(out->L, limits && limits->hides_addresses(out->L) ? "%s: ..." : "%s: %p",
                  alb_object_name(o, name), (void *)alb_resolve(o));
  append_top(out);
}

static void append_object(const formatter *out, int index, int depth);

/* Takes the value on top. */
static void append_value(const formatter *out, const alb_type *type, bool by_value, int depth) {
  lua_State *L = out->L;
  int index = lua_gettop(L);
  alb_charge(L, out->ctx, 4 * (size_t)VALUE_WORK);
  object *o = alb_to_object(L, index);
  while (type->standard == ALB_STD_OPTIONAL && !lua_isnil(L, index)) type = type->fields->element;
  const alb_field *named =
      type->kind == ALB_KIND_ENUM ? alb_enumerator(type, lua_tointeger(L, index)) : NULL;
  char number[32];
  if (o && (by_value || (is_handle(o) && alb_resolve(o)))) {
    append_object(out, index, depth + 1);
  } else if (o) {
    append_address(out, o);
  } else if (named) {
    append(out, named->name);
  } else if (type->kind == ALB_KIND_FLOAT) {
    (void)snprintf(number, sizeof number, "%.*g", type->size == sizeof(float) ? 7 : 14,
                   lua_tonumber(L, index));
    append(out, number);
  } else if (type->kind == ALB_KIND_UINT && !type->is_handle) {
    (void)snprintf(number, sizeof number, "%llu", (unsigned long long)lua_tointeger(L, index));
    append(out, number);
  } else if (lua_type(L, index) == LUA_TSTRING) {
    append_string(out, index);
  } else {
    (out->ctx->policy ? out->ctx->policy->tostring : luaL_tolstring)(L, index, NULL);
    append_top(out);
  }
  lua_settop(L, index - 1);
}

static void append_fields(const formatter *out, int record, int depth) {
  const alb_field *field;
  const char *separator = "";
  for (size_t i = 0; !is_full(out) && (field = alb_push_next_field(out->L, record, &i));) {
    lua_pushfstring(out->L, "%s%s = ", separator, field->name);
    append_top(out);
    append_value(out, field->type, is_held_by_value(field->type) || is_sequence_field(field),
                 depth);
    separator = ", ";
  }
  if (is_full(out)) append(out, "...");
}

static void append_elements(const formatter *out, int array, int depth) {
  lua_State *L = out->L;
  object *o = lua_touserdata(L, array);
  const alb_type *element = extension(o)->element;
  if (is_map(o)) alb_push_map_keys(L, array);
  for (size_t i = 0; i < alb_require_span(L, o).count; i++) {
    if (i) append(out, ", ");
    if (i == MAX_SHOWN_ELEMENTS || is_full(out)) {
      append(out, "...");
      break;
    }
    if (is_map(o)) {
      lua_rawgeti(L, -1, (lua_Integer)i + 1);
      lua_pushvalue(L, -1);
      append(out, "[");
      append_value(out, via_of(o)->key, false, depth);
      append(out, "] = ");
      lua_gettable(L, array);
    } else {
      alb_push_element(L, array, i);
    }
    append_value(out, element, is_held_by_value(element), depth);
  }
}

static bool shows_contents(const object *o) {
  if (!is_array(o)) return alb_is_record(o->class->type) || is_handle(o);
  return !(o->flags & FLAG_UNSIZED) &&
         !((o->flags & FLAG_MASKED) && (extension(o)->element->traits & ALB_TRAIT_POINTER));
}

static void append_object(const formatter *out, int index, int depth) {
  object *o = lua_touserdata(out->L, index);
  char name[ALB_SPELLING_SIZE];
  alb_need_stack(out->L, LUA_MINSTACK);
  if (!shows_contents(o)) {
    append_address(out, o);
    return;
  }
  if (!is_array(o) || !depth)
    append(out, is_array(o) ? alb_object_name(o, name) : o->class->type->name);
  append(out, "{");
  if (depth > MAX_SHOWN_DEPTH)
    append(out, "...");
  else if (is_array(o))
    append_elements(out, index, depth);
  else
    append_fields(out, index, depth);
  append(out, "}");
}

int alb_object_tostring(lua_State *L) {
  object *o = lua_touserdata(L, 1);
  char name[ALB_SPELLING_SIZE];
  span elements;
  lua_settop(L, 1);
  if (is_array(o) ? !alb_span(o, &elements) : !alb_resolve(o)) {
    lua_pushfstring(L, "%s (destroyed)", alb_object_name(o, name));
    return 1;
  }
  lua_pushliteral(L, "");
  append_object(&(formatter){L, o->class->ctx, 2}, 1, 0);
  lua_settop(L, 2);
  return 1;
}
