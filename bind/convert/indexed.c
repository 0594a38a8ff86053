/* Arrays that have `indexed`. Their keys are the values of an enum, or its names. */
#include "bind/convert/convert.h"

/* Views of the inner arrays, and the holder of a global, come by the same field. */
const alb_type *alb_index_type(const object *array) {
  const alb_field *via = via_of(array);
  return via && via->index && extension(array)->element == element_of(via->type) ? via->index
                                                                                 : NULL;
}

size_t alb_to_position(lua_State *L, int key, const alb_type *index, size_t count,
                       const char *array) {
  error_path where = {.type = index, .function = array};
  int64_t value = alb_to_scalar(L, key, &where).integer;
  if (value >= 0 && (uint64_t)value < count) return (size_t)value;
  const alb_field *named = alb_enumerator(index, value);
  alb_raise(L, "%s: index %lld%s%s is out of range (it has %zu elements, from 0)", array,
            (long long)value, named ? ", " : "", named ? named->name : "", count);
}

size_t alb_next_position(const alb_type *index, size_t position, size_t count) {
  while (index && position < count && !alb_enum_allows(index, (int64_t)position)) position++;
  return position;
}
