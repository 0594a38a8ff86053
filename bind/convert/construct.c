/* Makes values, and fills them from tables and lists of arguments. */
#include "bind/convert/fill_numbers.h"
#include "bind/convert/standard.h"

/* Tables have no order, so fields go in rounds: a tag before its union, and a length or a property
   after what it depends on. */
typedef enum fill_round { ROUND_TAGS, ROUND_FIELDS, ROUND_LAST, ROUND_COUNT } fill_round;

enum { MAX_OVERLAPPING = 32 };

typedef struct filler {
  lua_State *L;
  object_offset at;
  const error_path *where;
  int first, table; /* the values are on the stack from `first`, or else in `table` */
  size_t positional;
  const alb_field *overlapping[MAX_OVERLAPPING];
  size_t overlapping_count;
  unsigned rounds_needed;
} filler;

static fill_round round_of(const alb_field *field) {
  if (!field || (field->roles & ALB_ROLE_LENGTH) || field->formula) return ROUND_LAST;
  return field->roles & ALB_ROLE_TAG ? ROUND_TAGS : ROUND_FIELDS;
}

static bool overlaps_earlier(const filler *fill, const alb_field *field) {
  for (size_t i = 0; i < fill->overlapping_count; i++)
    if (alb_fields_overlap(field, fill->overlapping[i])) return true;
  return false;
}

/* Members of a union may be given together if they agree, as those from albedo.totable do. */
static void check_agreement(const filler *fill, const alb_field *field, const char *before) {
  const char *now = alb_require_address(fill->L, fill->at);
  for (size_t i = 0; i < fill->overlapping_count; i++) {
    const alb_field *other = fill->overlapping[i];
    const char *was = before + other->offset, *is = now + other->offset;
    bool in_order = strcmp(other->name, field->name) < 0;
    if (other->bit_width ? alb_load_field(other, was) != alb_load_field(other, is)
                         : memcmp(was, is, other->type->size) != 0)
      alb_raise_at(fill->L, fill->where, "'%s' and '%s' share their bytes: give only one",
                   in_order ? other->name : field->name, in_order ? field->name : other->name);
  }
}

/* Takes the value on top, if this is the field's round. */
static void fill_field(filler *fill, const alb_field *field, fill_round now) {
  lua_State *L = fill->L;
  fill->rounds_needed |= 1U << round_of(field);
  if (round_of(field) != now) return;
  int value = lua_gettop(L);
  error_path member = alb_inner_path(L, fill->where, field->type, field, 0);
  const char *before =
      overlaps_earlier(fill, field)
          ? lua_pushlstring(L, alb_require_address(L, fill->at), fill->where->type->size)
          : NULL;
  alb_store_member(L, (target){fill->at, true}, fill->where->field, value, &member);
  if (before) check_agreement(fill, field, before);
  lua_settop(L, value);
  if ((field->roles & ALB_ROLE_OVERLAPS) && fill->overlapping_count < MAX_OVERLAPPING)
    fill->overlapping[fill->overlapping_count++] = field;
}

/* As in C, a list gives only the first member of a union. */
static const alb_field *next_positional(const alb_type *type, size_t *index, size_t *end) {
  const alb_field *field;
  do field = alb_flat_field(type, (*index)++);
  while (field && (field->roles & ALB_ROLE_OVERLAPS) && alb_first_bit(field) < *end);
  if (field) *end = alb_end_bit(field);
  return field;
}

static bool is_named_in_table(const filler *fill, const alb_field *field) {
  if (!fill->table) return false;
  lua_pushstring(fill->L, field->name);
  bool is_named = lua_rawget(fill->L, fill->table) != LUA_TNIL;
  lua_pop(fill->L, 1);
  return is_named;
}

static void fill_positional(filler *fill, fill_round now) {
  lua_State *L = fill->L;
  size_t index = 0, end = 0;
  for (size_t i = 0; i < fill->positional; i++) {
    const alb_field *field = next_positional(fill->where->type, &index, &end);
    if (!field)
      alb_raise_at(L, fill->where, "expected at most %zu values, got %zu", i, fill->positional);
    if (is_named_in_table(fill, field))
      alb_raise_at(L, fill->where, "'%s' is given twice, by position and by name", field->name);
    if (fill->table)
      lua_rawgeti(L, fill->table, (lua_Integer)i + 1);
    else
      lua_pushvalue(L, fill->first + (int)i);
    fill_field(fill, field, now);
    lua_pop(L, 1);
  }
}

/* A setter takes a whole object, so a nested struct's properties cannot be set here. */
static void fill_property(filler *fill, const slot *member, fill_round now) {
  lua_State *L = fill->L;
  const object *value = lua_touserdata(L, fill->at.holder);
  bool is_whole = !fill->at.offset && value->class->type == fill->where->type;
  if (member->set != ACCESS_PROPERTY || !is_whole)
    alb_raise_at(L, fill->where, "'%s' is not a field, and cannot be set here",
                 lua_tostring(L, -2));
  fill->rounds_needed |= 1U << ROUND_LAST;
  if (now != ROUND_LAST) return;
  lua_pushvalue(L, -2);
  lua_pushvalue(L, -2);
  lua_settable(L, fill->at.holder);
}

static bool is_position(lua_State *L, int key, size_t count) {
  return lua_isinteger(L, key) && (lua_Unsigned)lua_tointeger(L, key) - 1 < count;
}

static void fill_named(filler *fill, klass *class, fill_round now) {
  lua_State *L = fill->L;
  const error_path *where = fill->where;
  bool has_place = where->outer || where->object || where->function;
  for (lua_pushnil(L); lua_next(L, fill->table); lua_pop(L, 1)) {
    if (is_position(L, -2, fill->positional)) continue;
    slot member = alb_require_member(L, has_place ? where : NULL, class, -2);
    if (member.field)
      fill_field(fill, member.field, now);
    else
      fill_property(fill, &member, now);
  }
}

static void check_shared_lengths(const filler *fill) {
  const alb_field *field;
  if (!(fill->where->type->traits & ALB_TRAIT_POINTER)) return;
  for (size_t i = 0; (field = alb_flat_field(fill->where->type, i)); i++) {
    const alb_field *length = field->length;
    if (!length || !(length->roles & ALB_ROLE_SHARED_LENGTH) || is_named_in_table(fill, field))
      continue;
    const char *owner = alb_require_address(fill->L, fill->at);
    if (field->type->kind == ALB_KIND_POINTER && !alb_load_pointer(owner + field->offset) &&
        alb_load_field(length, owner + length->offset))
      alb_raise_at(fill->L, fill->where,
                   "'%s' is missing, though %s counts it too (albedo.null "
                   "leaves it out)",
                   field->name, length->name);
  }
}

static void check_formulas(const filler *fill) {
  const alb_field *field;
  if (!(fill->where->type->traits & ALB_TRAIT_LENGTH)) return;
  for (size_t i = 0; (field = alb_flat_field(fill->where->type, i)); i++) {
    if (!field->formula) continue;
    const char *owner = alb_require_address(fill->L, fill->at);
    int64_t count = alb_formula_of_fields(field->formula, owner);
    if (field->type->count && (uint64_t)count > field->type->count)
      alb_raise_at(fill->L, fill->where, "'%s' has room for %zu elements, but %s is %lld",
                   field->name, field->type->count, field->formula->text, (long long)count);
    if (field->type->kind == ALB_KIND_POINTER && count && !is_named_in_table(fill, field) &&
        !alb_load_pointer(owner + field->offset))
      alb_raise_at(fill->L, fill->where,
                   "'%s' is missing, though %s is not 0 (albedo.null leaves it out)", field->name,
                   field->formula->text);
  }
}

static void fill_record(filler *fill) {
  klass *class = alb_class_of(fill->L, context_at(fill->L, fill->at), fill->where->type);
  fill->rounds_needed = 1U << ROUND_TAGS;
  for (fill_round now = ROUND_TAGS; now < ROUND_COUNT; now++) {
    if (!(fill->rounds_needed & 1U << now)) continue;
    fill_positional(fill, now);
    if (fill->table) fill_named(fill, class, now);
  }
  check_shared_lengths(fill);
  check_formulas(fill);
}

size_t alb_positional_count(const alb_type *type) {
  size_t count = 0;
  for (size_t index = 0, end = 0; next_positional(type, &index, &end);) count++;
  return count;
}

size_t alb_entry_count(lua_State *L, int table) {
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
  return count;
}

size_t alb_list_length(lua_State *L, const context *ctx, int table, const error_path *where) {
  size_t count = lua_rawlen(L, table);
  alb_charge(L, ctx, count);
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
    if (!is_position(L, -2, count))
      alb_raise_at(L, where, "expected a list, but the table has the key '%.80s'",
                   luaL_tolstring(L, -2, NULL));
  return count;
}

static void fill_elements(lua_State *L, object_offset at, int from, shape of,
                          const error_path *where) {
  if (lua_istable(L, from) && alb_fill_number_elements(L, at, from, of, where)) return;
  const context *ctx = context_at(L, at);
  for (size_t i = 0; i < of.count; i++) {
    alb_charge(L, ctx, VALUE_WORK);
    error_path element = alb_inner_path(L, where, of.type, NULL, i);
    if (lua_istable(L, from))
      lua_rawgeti(L, from, (lua_Integer)i + 1);
    else
      alb_push_element(L, from, i);
    alb_store(L, (target){offset_by(at, i * of.type->size), true}, lua_gettop(L), &element);
    lua_pop(L, 1);
  }
}

/* A global is the one element of its holder. */
static const alb_type *index_type_at(const error_path *where) {
  const alb_field *field = where->field;
  if (!field && where->object && (where->object->flags & FLAG_SINGLE))
    field = via_of(where->object);
  return field && field->type == where->type ? field->index : NULL;
}

static void fill_indexed(lua_State *L, object_offset at, int table, const error_path *where) {
  const alb_type *type = where->type;
  const char *name = where->field ? where->field->name : via_of(where->object)->name;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    size_t i = alb_to_position(L, lua_gettop(L) - 1, index_type_at(where), type->count, name);
    error_path element = alb_inner_path(L, where, type->target, NULL, i);
    const alb_field *named = alb_enumerator(index_type_at(where), (int64_t)i);
    element.key = named ? named->name : NULL;
    alb_store(L, (target){offset_by(at, i * type->target->size), true}, lua_gettop(L), &element);
  }
}

/* C's list for an `indexed` array has positions, and not the enum's values, as its keys. */
static void fill_from(lua_State *L, object_offset at, int table, const error_path *where,
                      bool is_from_c) {
  const alb_type *type = where->type;
  alb_require_plain(L, context_at(L, at), where);
  if (alb_is_record(type)) {
    if (!alb_fill_number_fields(L, at, table, where))
      fill_record(&(filler){L, at, where, .table = table, .positional = lua_rawlen(L, table)});
    return;
  }
  if (index_type_at(where) && !is_from_c) {
    fill_indexed(L, at, table, where);
    return;
  }
  size_t count = alb_list_length(L, context_at(L, at), table, where);
  if (count > type->count)
    alb_raise_at(L, where, "expected at most %zu elements, got %zu", type->count, count);
  fill_elements(L, at, table, (shape){type->target, count, true}, where);
}

void alb_fill(lua_State *L, object_offset at, int table, const error_path *where) {
  int plain = alb_plain_table(L, table, where);
  fill_from(L, at, plain, where, plain != table);
  if (plain != table) lua_remove(L, plain);
}

static size_t length_of(lua_State *L, int index) {
  object *o = alb_to_object(L, index);
  if (o) return is_array(o) ? alb_require_span(L, o).count : 0;
  return lua_isuserdata(L, index) ? 0 : lua_rawlen(L, index);
}

/* The bytes that a struct's flexible array member needs for what the table gives it. */
static size_t tail_size(lua_State *L, const error_path *where, int table) {
  const alb_type *type = where->type;
  if (!(type->traits & ALB_TRAIT_FLEXIBLE) || !lua_istable(L, table)) return 0;
  const alb_field *last = &type->fields[type->count - 1];
  if (last->type->kind != ALB_KIND_ARRAY || last->type->count) return 0;
  lua_pushstring(L, last->name);
  lua_rawget(L, table);
  size_t count = length_of(L, -1), size = last->type->target->size;
  lua_pop(L, 1);
  if (size && count > (ALB_MAX_SIZE - type->size) / size)
    alb_raise_at(L, where, "it would be over the limit of %d bytes", ALB_MAX_SIZE);
  return count * size;
}

static bool is_whole_value(lua_State *L, int index, const alb_type *type) {
  const object *o = alb_to_object(L, index);
  return !alb_is_record(type) || type->is_handle || type->standard || lua_istable(L, index) ||
         (o && o->class->type == type);
}

object *alb_construct(lua_State *L, context *ctx, int first, int count, const error_path *where) {
  const alb_type *type = where->type;
  alb_need_stack(L, LUA_MINSTACK);
  if (type->cxx && alb_has_constructors(L, ctx, type))
    return alb_construct_class(L, ctx, first, count, where);
  alb_require_plain(L, ctx, where);
  object *value = alb_is_record(type) && !type->is_handle
                      ? alb_new_struct(L, alb_class_of(L, ctx, type),
                                       count == 1 ? tail_size(L, where, first) : 0)
                      : alb_new_box(L, ctx, type);
  object_offset whole = {lua_gettop(L), 0};
  alb_start_value(L, value);
  if (count == 1 && is_whole_value(L, first, type))
    alb_store(L, (target){whole, true}, first, where);
  else if (count && !alb_fill_listed_numbers(L, value, first, count, where))
    fill_record(&(filler){L, whole, where, .first = first, .positional = (size_t)count});
  return value;
}

void alb_construct_id(lua_State *L, context *ctx, int first, int count, const error_path *where) {
  const object *given = count == 1 ? alb_to_object(L, first) : NULL;
  if (given && given->class->type == where->type) {
    lua_pushvalue(L, first);
    return;
  }
  alb_need_stack(L, LUA_MINSTACK);
  const object *box = alb_new_box(L, ctx, where->type);
  filler fill = {L, {lua_gettop(L), 0}, where, .first = first, .positional = (size_t)count};
  if (count == 1 && lua_istable(L, first)) {
    fill.table = first;
    fill.positional = lua_rawlen(L, first);
  }
  fill_record(&fill);
  alb_push_id(L, ctx, where->type, box->address, ID_ISSUED);
  lua_remove(L, -2);
}

object *alb_construct_from(lua_State *L, context *ctx, int index, const error_path *where) {
  const object *source = alb_to_object(L, index);
  if (where->type->standard) return alb_stage_standard(L, ctx, index, where);
  if (source && (where->type->traits & ALB_TRAIT_MOVE) &&
      alb_inherits(source->class->type, where->type)) {
    alb_require_plain(L, ctx, where);
    return alb_push_clone(L, ctx, index, NULL, where);
  }
  if (source && is_aggregate(where->type) && alb_inherits(source->class->type, where->type)) {
    object *value = alb_new_box(L, ctx, where->type);
    alb_store(L, (target){{lua_gettop(L), 0}, true}, index, where);
    return value;
  }
  if (!is_whole_value(L, index, where->type)) alb_raise_mismatch(L, where, where->type, index);
  return alb_construct(L, ctx, index, 1, where);
}

object *alb_construct_array(lua_State *L, context *ctx, const alb_type *element, int from,
                            const error_path *where) {
  const object *source = alb_to_object(L, from);
  bool is_text = lua_type(L, from) == LUA_TSTRING && is_bytes(element);
  if (!is_text && !lua_istable(L, from) && !(source && is_array(source) && !is_map(source)))
    alb_raise_expected(L, where, element->kind == ALB_KIND_CHAR ? "string" : "a table or an array",
                       from);
  object *numbers = lua_istable(L, from) ? alb_new_number_list(L, ctx, element, from, where) : NULL;
  if (numbers) return numbers;
  shape of = {element,
              lua_istable(L, from) ? alb_list_length(L, ctx, from, where) : length_of(L, from),
              true};
  object *array = alb_new_value(L, ctx, of);
  alb_start_value(L, array);
  if (is_text)
    memcpy(array->address, lua_tostring(L, from), of.count);
  else
    fill_elements(L, (object_offset){lua_gettop(L), 0}, from, of, where);
  return array;
}

const void *alb_stage_result(lua_State *L, context *ctx, int index, const error_path *where,
                             cell *scalar) {
  if (!is_number(where->type)) {
    if (!(where->type->traits & ALB_TRAIT_MOVE)) alb_require_copyable(L, where);
    return alb_construct_from(L, ctx, index, where)->address;
  }
  alb_write_scalar(where, scalar, alb_to_scalar(L, index, where));
  lua_pushnil(L);
  return scalar;
}
