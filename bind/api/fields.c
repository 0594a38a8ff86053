/* Describes fields and annotations as plain tables. */
#include "bind/api/api.h"
#include "reflect/registry/annotations.h"

/* Above INT64_MAX, what no float holds keeps its bits, as the value of a uint64_t does. */
static void push_number(lua_State *L, alb_number number) {
  long double real = alb_round_to_real(number, sizeof(lua_Number));
  if (number.kind == ALB_NUMBER_INT ||
      (number.kind == ALB_NUMBER_UINT && alb_compare_numbers(number, alb_real(real))))
    lua_pushinteger(L, number.bits);
  else
    lua_pushnumber(L, (lua_Number)real);
}

static void push_argument(lua_State *L, const alb_attribute_desc *attribute) {
  int numbers = alb_word_numbers((alb_word)attribute->word);
  if (attribute->text) {
    lua_pushstring(L, attribute->text);
  } else if (numbers == 2) {
    lua_createtable(L, 2, 0);
    for (int i = 0; i < 2; i++) {
      push_number(L, alb_argument(attribute, i));
      lua_rawseti(L, -2, i + 1);
    }
  } else if (numbers) {
    push_number(L, alb_argument(attribute, 0));
  } else {
    lua_pushboolean(L, true);
  }
}

/* `meta` is a table by key; `was` and `when`, which may repeat, are lists. */
void alb_push_attributes(lua_State *L, const alb_attributes *attributes) {
  lua_newtable(L);
  for (size_t i = 0; i < attributes->count; i++) {
    const alb_attribute_desc *attribute = &attributes->items[i];
    alb_word word = (alb_word)attribute->word;
    bool repeats = word == ALB_WORD_META || word == ALB_WORD_WAS || word == ALB_WORD_WHEN;
    if (repeats) luaL_getsubtable(L, -1, alb_word_name(word));
    push_argument(L, attribute);
    if (repeats && word != ALB_WORD_META)
      append_to_list(L);
    else
      lua_setfield(L, -2, repeats ? attribute->key : alb_word_name(word));
    if (repeats) lua_pop(L, 1);
  }
}

static void set_integer(lua_State *L, const char *key, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, key);
}

static void push_description(lua_State *L, context *ctx, const alb_field *field) {
  lua_createtable(L, 0, 8);
  set_string(L, "name", field->name);
  set_string(L, "doc", field->doc);
  alb_push_type(L, ctx, field->type);
  lua_setfield(L, -2, "type");
  alb_push_attributes(L, &field->attributes);
  lua_setfield(L, -2, "attributes");
  if (field->owner->kind == ALB_KIND_ENUM) {
    set_integer(L, "value", field->value);
    return;
  }
  set_integer(L, "offset", (lua_Integer)field->offset);
  if (field->bit_width) set_integer(L, "bits", field->bit_width);
  lua_pushboolean(L,
                  alb_is_protected(field) || (alb_has(field, ALB_WORD_OWNED) && !field->element));
  lua_setfield(L, -2, "readonly");
}

void alb_push_fields(lua_State *L, context *ctx, const alb_type *type) {
  const alb_field *field;
  lua_newtable(L);
  for (size_t i = 0; type->fields && (field = alb_flat_field(type, i)); i++) {
    if (!alb_shows_field(ctx, field)) continue;
    push_description(L, ctx, field);
    append_to_list(L);
  }
}
