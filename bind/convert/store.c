/* Writes a script's value into an object: the general way. Values are converted before the
   address is asked for, since converting may allocate. */
#include "bind/convert/standard.h"

static void store_scalar(lua_State *L, object_offset at, int value, const error_path *where) {
  cell converted = alb_to_scalar(L, value, where);
  char *address = alb_require_address(L, at);
  if (where->field && (where->field->roles & ALB_ROLE_TAG))
    alb_store_tag(L, lua_touserdata(L, at.holder), where, address, converted.integer);
  else
    alb_write_scalar(where, address, converted);
}

static void store_text(lua_State *L, object_offset at, int value, const error_path *where) {
  size_t length = 0, capacity = where->type->count;
  const char *text = lua_tolstring(L, value, &length);
  bool is_string = where->type->target->kind == ALB_KIND_CHAR;
  if (is_string && strlen(text) != length)
    alb_raise_at(L, where, "the string has a zero byte, where C would end it");
  if (length + is_string > capacity)
    alb_raise_at(L, where, "a string of %zu bytes is too long (at most %zu)", length,
                 capacity - is_string);
  char *address = alb_require_address(L, at);
  memcpy(address, text, length);
  memset(address + length, 0, capacity - length);
}

/* Of the classes, only a string can be compared. */
static void carry_protected_class(lua_State *L, const alb_field *field, char *next,
                                  const char *present, const error_path *check) {
  size_t length = 0, next_length = 0;
  if (!check) alb_copy_value(field->type, next, present, NULL);
  if (!check) return;
  bool is_text = alb_is_std_text(field->type);
  const char *text = is_text ? alb_std_text(field->type, present, &length) : "";
  const char *next_text = is_text ? alb_std_text(field->type, next, &next_length) : "";
  if (!is_text || length != next_length || memcmp(text, next_text, length) != 0)
    alb_raise_at(L, check, "that would replace %s.%s, which is read-only", field->owner->name,
                 field->name);
}

/* Copies each read-only field from `present` to `next`. With `check`, it raises if one differs
   instead. */
static void carry_protected(lua_State *L, const alb_type *type, char *next, const char *present,
                            const error_path *check) {
  if (!(type->traits & ALB_TRAIT_PROTECTED)) return;
  for (size_t i = 0; type->kind == ALB_KIND_ARRAY && i < type->count; i++)
    carry_protected(L, type->target, next + i * type->target->size,
                    present + i * type->target->size, check);
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    char *to = next + field->offset;
    const char *from = present + field->offset;
    if (field->roles & ALB_ROLE_OVERLAPS) continue;
    if (!field->is_const && !field->checks.readonly)
      carry_protected(L, field->type, to, from, check);
    else if (field->type->traits & ALB_TRAIT_MOVE)
      carry_protected_class(L, field, to, from, check);
    else if (check && (field->bit_width ? alb_load_field(field, to) != alb_load_field(field, from)
                                        : memcmp(to, from, field->type->size) != 0))
      alb_raise_at(L, check, "that would change %s.%s, which is read-only", type->name,
                   field->name);
    else if (!check)
      alb_copy_field(field, to, from);
  }
}

/* For a vector, `pos = {1, 2}` is far more often a mistake than a wish for z = 0. */
static void refuse_short_vector(lua_State *L, int table, const error_path *where) {
  const alb_type *type = where->type;
  size_t count = alb_is_record(type) ? lua_rawlen(L, table) : 0;
  if (!count || count >= alb_positional_count(type) || alb_entry_count(L, table) != count) return;
  for (size_t i = 0; i < type->count; i++)
    if (type->fields[i].type->kind != ALB_KIND_FLOAT) return;
  alb_raise_at(L, where, "expected %zu values, got %zu (name the fields to give fewer)",
               alb_positional_count(type), count);
}

static bool is_only_movable(const alb_type *type) {
  return (type->traits & ALB_TRAIT_MOVE) && alb_why_uncopyable(type) && !alb_why_immovable(type) &&
         !type->is_base;
}

/* Fills a new value from the table, and copies that in. A tagged union needs its tag beside it. */
static void replace_from_table(lua_State *L, object_offset at, int table, const error_path *where) {
  const alb_field *field = alb_tagged_union(where->field);
  object *scratch = alb_new_box(L, context_at(L, at), field ? field->owner : where->type);
  object_offset staged = {lua_gettop(L), field ? field->offset : 0};
  if (field) {
    const char *tag = alb_require_address(L, at) - field->offset + field->tag->offset;
    alb_store_field(field->tag, scratch->address + field->tag->offset,
                    alb_load_field(field->tag, tag));
  } else {
    alb_start_value(L, scratch);
  }
  carry_protected(L, where->type, scratch->address + staged.offset, alb_require_address(L, at),
                  NULL);
  alb_fill(L, staged, table, where);
  carry_protected(L, where->type, scratch->address + staged.offset, alb_require_address(L, at),
                  where);
  if (!field && is_only_movable(where->type)) {
    alb_replace_with_staged(L, at, where);
    return;
  }
  alb_copy(L, at, staged, where);
  if (where->type->operations) alb_finalize_now(L, scratch);
  lua_pop(L, 1);
}

static bool has_type(object *o, const alb_type *type) {
  if (!is_array(o)) return alb_inherits(o->class->type, type);
  return type->kind == ALB_KIND_ARRAY && o->kind != KIND_SEQUENCE &&
         extension(o)->count == type->count && alb_same_type(extension(o)->element, type->target);
}

static void copy_from_object(lua_State *L, target to, int value, const error_path *where) {
  object *source = alb_to_object(L, value);
  if (!source || !has_type(source, where->type)) alb_raise_mismatch(L, where, where->type, value);
  if (alb_tagged_union(where->field))
    alb_raise_at(L, where, "a tagged union cannot be copied without its tag: set its member");
  alb_require_copyable(L, where);
  if (!alb_resolve(source)) alb_raise_gone(L, where, source);
  char *bytes = alb_require(L, alb_push_as_base(L, value, where->type));
  alb_check_numbers(L, where, bytes);
  if (!to.fresh) carry_protected(L, where->type, bytes, alb_require_address(L, to.at), where);
  alb_copy(L, to.at, (object_offset){lua_gettop(L), 0}, where);
  lua_pop(L, 1);
}

/* A new class keeps what its constructor has set, unless the table is a constructor's arguments. */
static bool needs_constructor(lua_State *L, target to, int table, const alb_type *type) {
  return type->cxx && (!to.fresh || lua_rawlen(L, table)) &&
         alb_has_constructors(L, context_at(L, to.at), type);
}

static void store_aggregate(lua_State *L, target to, int value, const error_path *where) {
  const alb_type *type = where->type;
  if (type->kind == ALB_KIND_ARRAY && !type->count)
    alb_raise_at(L, where, "its length is unknown: annotate it with len(...)");
  if (type->kind == ALB_KIND_ARRAY && is_bytes(type->target) && lua_type(L, value) == LUA_TSTRING) {
    store_text(L, to.at, value, where);
  } else if (type->kind == ALB_KIND_ARRAY && type->target->kind == ALB_KIND_CHAR &&
             !alb_to_object(L, value)) {
    alb_raise_expected(L, where, "string", value);
  } else if (!lua_istable(L, value)) {
    copy_from_object(L, to, value, where);
  } else if (needs_constructor(L, to, value, type)) {
    alb_construct_class(L, context_at(L, to.at), value, 1, where);
    copy_from_object(L, to, lua_gettop(L), where);
    lua_pop(L, 1);
  } else if (to.fresh) {
    alb_fill(L, to.at, value, where);
  } else {
    if (!is_only_movable(type)) alb_require_copyable(L, where);
    refuse_short_vector(L, value, where);
    replace_from_table(L, to.at, value, where);
  }
}

static void store_pointer(lua_State *L, target to, int value, const error_path *where) {
  context *ctx = context_at(L, to.at);
  if (ctx->policy && ctx->policy->store_pointer(L, ctx, to, value, where)) return;
  alb_push_pointee(L, ctx, value, where, USE_KEPT);
  alb_store_link(L, to.at, lua_gettop(L), where);
  lua_pop(L, 1);
}

void alb_store(lua_State *L, target to, int value, const error_path *where) {
  int top = stack_mark(L);
  if (where->type->is_handle) {
    alb_store_id(L, to.at, value, where);
  } else if (alb_is_scalar(where->type)) {
    store_scalar(L, to.at, value, where);
  } else if (where->type->kind == ALB_KIND_POINTER) {
    store_pointer(L, to, value, where);
  } else if (where->type->standard) {
    alb_store_standard(L, to, value, where);
  } else {
    store_aggregate(L, to, value, where);
  }
  /* A mod's override never makes a function pointer anything else. */
  if (where->masked &&
      !(context_at(L, to.at)->policy && where->field && alb_is_function_variant(where->field)))
    alb_note_masked_write(L, to.at,
                          where->field ? alb_field_extent(where->field) : where->type->size);
  ALB_ASSERT(lua_gettop(L) == top);
}

/* A table may give a read-only number its present value, so a result of albedo.totable is
   accepted. */
static bool is_unchanged(lua_State *L, object_offset at, int value, const error_path *where) {
  const alb_field *field = where->field;
  if (!is_number(field->type)) return false;
  cell converted = alb_to_scalar(L, value, where);
  const char *address = alb_require_address(L, at);
  return field->type->kind == ALB_KIND_FLOAT ? alb_load_real(field->type, address) == converted.real
                                             : alb_load_field(field, address) == converted.integer;
}

static bool has_variants(const alb_type *type) {
  for (size_t i = 0; i < type->count; i++)
    if (alb_has(&type->fields[i], ALB_WORD_WHEN)) return true;
  return false;
}

/* Why a script cannot write the field, or NULL. C's `const` may be initialised, as in C. */
static const char *refusal(const alb_field *field, bool fresh, const char *owner) {
  if (fresh && (field->roles & ALB_ROLE_OPERAND) && alb_is_open_operand(field, owner)) return NULL;
  if (!fresh && (field->roles & ALB_ROLE_KEY)) return "read-only: it says which resource this is";
  bool const_array = field->type->kind == ALB_KIND_ARRAY && field->type->target_const;
  bool can_grow = field->element || (field->capacity && field->type->target->kind != ALB_KIND_CHAR);
  if ((field->is_const || const_array) && !fresh) return "read-only";
  if (alb_why_read_only(field)) return alb_why_read_only(field);
  if (alb_owning(field) && !can_grow) return "read-only: C owns what it points to";
  if ((field->roles & ALB_ROLE_MASKS_POINTER) && !alb_has(field, ALB_WORD_WHEN) &&
      has_variants(field->owner))
    return "read-only: it lies over a tagged member's pointer";
  return NULL;
}

void alb_store_member(lua_State *L, target record, const alb_field *via, int value,
                      const error_path *where) {
  const alb_field *field = where->field;
  target to = {offset_by(record.at, field->offset), record.fresh};
  const char *reason = refusal(field, record.fresh, alb_require_address(L, record.at));
  if (reason && record.fresh && is_unchanged(L, to.at, value, where)) return;
  if (reason) alb_raise_at(L, where, "%s", reason);
  alb_require_active(L, where, via, alb_require_address(L, record.at));
  if (is_sequence_field(field))
    alb_store_sequence(L, to, value, where);
  else
    alb_store(L, to, value, where);
}

void alb_assign_field(lua_State *L, int record, const alb_field *field, int value) {
  const object *o = lua_touserdata(L, record);
  error_path where = alb_field_path(o, field);
  alb_require_writable(L, o, &where);
  alb_store_member(L, (target){.at = {record, 0}}, via_of(o), value, &where);
}
