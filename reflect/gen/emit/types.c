/* The table of types in NAME_reflect.c, with the thunks and getters that it points to. */
#include "reflect/gen/emit/tables.h"

static const char *add_entry(Tables *tables, const char *entry) {
  list_add(&tables->entries, entry);
  return format("ALB_T_LOCAL + %zu", tables->entries.count - 1);
}

static const char *shared_entry(Tables *tables, const char *entry) {
  if (!map_get(&tables->shared_entries, entry))
    map_set(&tables->shared_entries, entry, add_entry(tables, entry));
  return map_get(&tables->shared_entries, entry);
}

static const char *call_text(const Type *signature) {
  Text text = {0};
  text_add(&text, "((%s)alb_callee)(", spell_c(signature->decl.type, "*"));
  foreach (Decl, parameter, signature->members)
    text_add(&text, "%s\n      *(%s)alb_args[%zu]", parameter_index ? "," : "",
             spell_c(unqualified(parameter->type), "*"), parameter_index);
  text_add(&text, ")");
  return text_string(&text);
}

static const char *thunk_body(const Type *signature) {
  Ref result = unqualified(signature->target);
  const char *call = call_text(signature);
  if (result.type->kind == ALB_KIND_VOID) return format("  (void)alb_result;\n  %s;\n", call);
  if (!is_record(result.type))
    return format("  *(%s)alb_result = %s;\n", spell_c(result, "*"), call);
  /* A struct with a const member cannot be assigned. */
  return format("  %s = %s;\n  __builtin_memcpy(alb_result, &alb_made, sizeof alb_made);\n",
                spell_c(result, "alb_made"), call);
}

static const char *thunk(Tables *tables, const Type *signature) {
  const char *key = spell_c(signature->decl.type, "");
  const char *name = map_get(&tables->shared_code, key);
  if (name) return name;
  name = format("%s_thunk_%zu", tables->prefix, tables->shared_code.count);
  map_set(&tables->shared_code, key, name);
  text_add(&tables->code, "ALB_GEN_THUNK(%s) {\n%s%s}\n\n", name,
           signature->members.count ? "" : "  (void)alb_args;\n", thunk_body(signature));
  return name;
}

static const char *signature_ref(Tables *tables, const Type *signature, const char *extra) {
  List refs = {0};
  foreach (Decl, parameter, signature->members)
    list_add(&refs, type_ref(tables, unqualified(parameter->type)));
  const char *result = type_ref(tables, unqualified(signature->target));
  const char *parameters = format(",\n     .count = %zu, .params = (const alb_type_ref[]){%s}",
                                  refs.count, join(&refs, ", "));
  const char *way = signature->is_variadic ? ".flags = ALB_TYPE_VARIADIC"
                                           : format(".thunk = %s", thunk(tables, signature));
  return shared_entry(tables, format(".kind = ALB_KIND_FUNCTION, .target = %s, %s%s%s", result, way,
                                     refs.count ? parameters : "", extra));
}

const char *bare_signature_ref(Tables *tables, const Type *signature) {
  return signature_ref(tables, signature, "");
}

const char *array_ref(Tables *tables, Ref element, const char *count_member) {
  return shared_entry(tables, format(".kind = ALB_KIND_ARRAY, .target = %s,%s",
                                     type_ref(tables, element), count_member));
}

static const char *derived_ref(Tables *tables, const Type *type) {
  if (type->kind == ALB_KIND_ARRAY)
    return array_ref(tables, type->target, type->count ? format(" .count = %s", type->count) : "");
  if (type->kind == ALB_KIND_POINTER)
    return shared_entry(
        tables, format(".kind = ALB_KIND_POINTER, .target = %s", type_ref(tables, type->target)));
  const char *attributes = attribute_members(tables, NULL, type);
  return signature_ref(tables, type, format("%s%s", names_member(type), attributes));
}

const char *type_ref(Tables *tables, Ref ref) {
  ref = resolve(ref);
  const char **known = &tables->refs[ref.type->id];
  if (!*known)
    *known = ref.type->builtin ? ref.type->builtin->constant : derived_ref(tables, ref.type);
  if (!ref.is_const) return *known;
  return format(ref.type->builtin ? "ALB_T_CONST | %s" : "ALB_T_CONST | (%s)", *known);
}

static const char *field_place(Tables *tables, const Type *owner, const Decl *field) {
  if (field->is_bit_field) {
    const char *name = format("%s_bits_%zu", tables->prefix, tables->shared_code.count);
    map_add(&tables->shared_code, name);
    text_add(&tables->code,
             "static long long %s(const void *alb_object) {\n"
             "  return (long long)((const %s *)alb_object)->%s;\n}\n\n",
             name, owner->spelling, field->c_name);
    return format(".read_bits = %s", name);
  }
  bool is_flexible = type_of(field)->kind == ALB_KIND_ARRAY && !type_of(field)->count;
  return format(is_flexible ? ".offset = __builtin_offsetof(%s, %s)" : "ALB_GEN_FIELD(%s, %s)",
                owner->spelling, field->c_name);
}

static const char *member_entry(Tables *tables, const Type *owner, const Decl *member) {
  Text text = {0};
  text_add(&text, "    {.name = %s, ", quote_c(member->name));
  if (owner->kind == ALB_KIND_ENUM) {
    text_add(&text, ".value = (long long)%s", member->c_name);
  } else {
    text_add(&text, ".type = %s, ", type_ref(tables, member->type));
    text_add(&text, "%s", field_place(tables, owner, member));
  }
  text_add(&text, "%s%s},\n", doc_member(member), attribute_members(tables, member, NULL));
  return text_string(&text);
}

static const char *members_of(Tables *tables, const Type *type, size_t index) {
  if (!type->members.count) return "";
  const char *what = type->kind == ALB_KIND_ENUM ? "enumerator" : "field";
  const char *name = format("%s_%ss_%zu", tables->prefix, what, index);
  text_add(&tables->members, "/* %s */\nstatic const alb_%s_desc %s[] = {\n", type->decl.name, what,
           name);
  foreach (Decl, member, type->members)
    text_add(&tables->members, "%s", member_entry(tables, type, member));
  text_add(&tables->members, "};\n\n");
  return format(",\n     .count = %zu, .%ss = %s", type->members.count, what, name);
}

static const char *layout_of(const Type *type) {
  const char *kind = type->kind == ALB_KIND_UNION ? "UNION" : "STRUCT";
  const char *flags = type->is_partial ? ", .flags = ALB_TYPE_PARTIAL" : "";
  if (!is_record(type)) {
    kind = is_integer(type) ? "INT" : "ENUM";
    flags = format(", ALB_GEN_SIGN(%s)", type->spelling);
  }
  return format(".kind = ALB_KIND_%s, ALB_GEN_LAYOUT(%s)%s", kind, type->spelling, flags);
}

static const char *named_entry(Tables *tables, const Type *type, size_t index) {
  Text text = {0};
  text_add(&text, ".name = %s, ", quote_c(type->decl.name));
  if (type->kind == ALB_KIND_ALIAS)
    text_add(&text, ".kind = ALB_KIND_ALIAS, .target = %s", type_ref(tables, type->target));
  else if (type->kind == ALB_KIND_OPAQUE)
    text_add(&text, ".kind = ALB_KIND_OPAQUE");
  else
    text_add(&text, "%s%s", layout_of(type), members_of(tables, type, index));
  text_add(&text, "%s%s", doc_member(&type->decl), attribute_members(tables, &type->decl, NULL));
  return text_string(&text);
}

void add_named_types(Tables *tables, const Module *module) {
  tables->refs = allocate(module->types.count * sizeof(char *));
  foreach (Type, type, module->named_types) tables->refs[type->id] = add_entry(tables, "");
  foreach (Type, type, module->named_types) {
    const char *entry = named_entry(tables, type, type_index);
    tables->entries.items[type_index] = (void *)entry;
  }
}
