/* The address that C gets for a string, a callback or an object. */
#include "bind/object/link.h"
#include "reflect/object/ffi.h"

void *alb_callback_code(lua_State *L, int index) {
  const callback *self = lua_touserdata(L, index);
  return self->closure ? self->closure->code : NULL;
}

static char *first_element(lua_State *L, object *sequence, const error_path *where) {
  span elements = alb_require_span(L, sequence);
  if (!elements.count) return via_of(sequence)->element ? NULL : elements.start;
  char *first = alb_element(sequence, elements, 0);
  size_t last = elements.count - 1;
  if (alb_element(sequence, elements, last) != first + last * extension(sequence)->element->size)
    alb_raise_at(L, where, "this container's elements are not side by side");
  return first;
}

void *alb_pointer_to(lua_State *L, int pointee, const error_path *where) {
  int type = lua_type(L, pointee);
  if (type == LUA_TSTRING) return (void *)lua_tostring(L, pointee);
  if (type != LUA_TUSERDATA) return lua_touserdata(L, pointee);
  object *o = alb_to_object(L, pointee);
  if (!o) return alb_callback_code(L, pointee);
  char *address = o->kind == KIND_SEQUENCE ? first_element(L, o, where) : alb_resolve(o);
  if (!address && o->kind != KIND_SEQUENCE) alb_raise_gone(L, where, o);
  if (where && o->class->type && o->class->type->cxx && alb_is_record(where->type->target))
    address = alb_upcast(o->class->type, where->type->target, address);
  if (where && ((uintptr_t)address & (where->type->target->align - 1)))
    alb_raise_at(L, where, "it is misaligned, as in a packed struct: pass albedo.copy of it");
  return address;
}
