/* The quick way to read and write a field of any scalar kind. It takes only what is sure to
   succeed, and leaves all else to the general way, which words the errors. */
#ifndef ALBEDO_BIND_CONVERT_SLOT_H
#define ALBEDO_BIND_CONVERT_SLOT_H

#include "bind/convert/convert.h"

/* Fills all of a zeroed slot but its key. */
void alb_describe_field(const klass *class, const alb_field *field, slot *out);

/* Call it when the general way has allowed a write to this member. Later ones may then be quick. */
void alb_note_assigned(const klass *class, const slot *member);

/* Adds the checks of the fields around an object to a copy of one of its slots. It gives false if
   the member is no number. */
bool alb_narrow_slot(slot *member, const object *o);

/* Pushes the member of the struct at `record`. It gives false if the member is no scalar. */
static ALB_INLINE bool alb_push_slot(lua_State *L, const slot *member, const char *record) {
  const char *at = record + member->offset;
  if (ALB_LIKELY(member->get == ACCESS_FLOAT)) {
    lua_pushnumber(L, ALB_LOAD(float, at));
    return true;
  }
  switch (member->get) {
  case ACCESS_DOUBLE: lua_pushnumber(L, ALB_LOAD(double, at)); break;
  case ACCESS_LONG_DOUBLE: lua_pushnumber(L, (double)ALB_LOAD(long double, at)); break;
  case ACCESS_INT8: lua_pushinteger(L, ALB_LOAD(int8_t, at)); break;
  case ACCESS_UINT8: lua_pushinteger(L, ALB_LOAD(uint8_t, at)); break;
  case ACCESS_INT16: lua_pushinteger(L, ALB_LOAD(int16_t, at)); break;
  case ACCESS_UINT16: lua_pushinteger(L, ALB_LOAD(uint16_t, at)); break;
  case ACCESS_INT32: lua_pushinteger(L, ALB_LOAD(int32_t, at)); break;
  case ACCESS_UINT32: lua_pushinteger(L, ALB_LOAD(uint32_t, at)); break;
  case ACCESS_INT64: lua_pushinteger(L, ALB_LOAD(int64_t, at)); break;
  case ACCESS_BITS: lua_pushinteger(L, alb_load_field(member->field, at)); break;
  case ACCESS_BOOL: lua_pushboolean(L, *at); break;
  case ACCESS_BOOL_BIT: lua_pushboolean(L, *at & 1 << member->field->bit_offset); break;
  default: return false;
  }
  return true;
}

static ALB_INLINE bool store_real_slot(lua_State *L, int index, const slot *member, char *at,
                                       access how) {
  if (!ALB_LIKELY(lua_type(L, index) == LUA_TNUMBER)) return false;
  double value = lua_tonumber(L, index);
  if (!ALB_LIKELY(value >= member->min.real && value <= member->max.real)) return false;
  if (how == ACCESS_FLOAT)
    ALB_STORE(float, at, value);
  else if (how == ACCESS_DOUBLE)
    ALB_STORE(double, at, value);
  else
    ALB_STORE(long double, at, value);
  return true;
}

static ALB_INLINE bool store_integer_slot(lua_State *L, int index, const slot *member, char *at) {
  if (!ALB_LIKELY(lua_isinteger(L, index))) return false;
  int64_t value = lua_tointeger(L, index);
  if (!ALB_LIKELY(value >= member->min.integer && value <= member->max.integer)) return false;
  if (member->has_gaps && !alb_enum_allows(member->field->type, value)) return false;
  if (member->set <= ACCESS_UINT8)
    ALB_STORE(uint8_t, at, value);
  else if (member->set <= ACCESS_UINT16)
    ALB_STORE(uint16_t, at, value);
  else if (member->set <= ACCESS_UINT32)
    ALB_STORE(uint32_t, at, value);
  else if (member->set == ACCESS_INT64)
    ALB_STORE(int64_t, at, value);
  else
    alb_store_field(member->field, at, value);
  return true;
}

static ALB_INLINE bool store_bool_slot(lua_State *L, int index, const slot *member, char *at) {
  if (!ALB_LIKELY(lua_isboolean(L, index))) return false;
  int value = lua_toboolean(L, index);
  if (member->set == ACCESS_BOOL)
    *at = (char)value;
  else
    alb_store_field(member->field, at, value);
  return true;
}

/* Writes the Lua value at `index` to the member of the struct at `record`. It gives false, and
   writes nothing, unless the member is a scalar that allows the value. */
static ALB_INLINE bool alb_store_slot(lua_State *L, int index, const slot *member, char *record) {
  char *at = record + member->offset;
  access how = member->set;
  if (ALB_LIKELY(how == ACCESS_FLOAT)) return store_real_slot(L, index, member, at, ACCESS_FLOAT);
  if (how >= ACCESS_INT8 && how <= ACCESS_BITS) return store_integer_slot(L, index, member, at);
  if (how == ACCESS_BOOL || how == ACCESS_BOOL_BIT) return store_bool_slot(L, index, member, at);
  return (how == ACCESS_DOUBLE || how == ACCESS_LONG_DOUBLE) &&
         store_real_slot(L, index, member, at, how);
}

#endif
