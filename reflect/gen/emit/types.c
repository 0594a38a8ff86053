/* The table of types in NAME_reflect.c, with the thunks and getters that it points to. */
#include <string.h>

#include "reflect/gen/emit/cxx/cxx.h"

const char *constant_array(Tables *tables, const char *type, const List *items) {
  bool is_long = strchr(items->items[0], '{');
  const char *text =
      format("%s%s", is_long ? "\n    " : "", join(items, is_long ? ",\n    " : ", "));
  const char *key = format("%s %s", type, text), *name = map_get(&tables->shared_code, key);
  if (name) return name;
  name = format("%s_list_%zu", tables->prefix, tables->shared_code.count);
  map_set(&tables->shared_code, key, name);
  text_add(&tables->code, "static const %s %s[] = {%s};\n\n", type, name, text);
  return name;
}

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

static const char *thunk_body(const Tables *tables, const Type *signature) {
  if (tables->is_cxx) return format("  %s\n", pointer_call(signature));
  Ref result = unqualified(signature->target);
  const char *call = call_text(signature);
  if (result.type->kind == ALB_KIND_VOID) return format("  (void)alb_result;\n  %s;\n", call);
  if (!is_record(result.type))
    return format("  *(%s)alb_result = %s;\n", spell_c(result, "*"), call);
  /* A struct with a const member cannot be assigned. */
  return format("  %s = %s;\n  ALB_GEN_COPY(alb_result, &alb_made, sizeof alb_made);\n",
                spell_c(result, "alb_made"), call);
}

static const char *thunk(Tables *tables, const Type *signature) {
  const char *key = spell_c(signature->decl.type, "");
  const char *name = map_get(&tables->shared_code, key);
  if (name) return name;
  name = format("%s_thunk_%zu", tables->prefix, tables->shared_code.count);
  map_set(&tables->shared_code, key, name);
  text_add(&tables->code, "ALB_GEN_THUNK(%s) {\n%s%s}\n\n", name,
           signature->members.count ? "" : "  (void)alb_args;\n", thunk_body(tables, signature));
  return name;
}

/* The signature of a function has no words, and in C++ it needs no thunk. */
static const char *signature_ref(Tables *tables, const Type *signature, bool is_callback) {
  List refs = {0};
  Text entry = {0};
  foreach (Decl, parameter, signature->members)
    list_add(&refs, type_ref(tables, unqualified(parameter->type)));
  if (tables->is_cxx && !is_callback && signature->decl.owner->callable)
    return packed_type_ref(tables, "ALB_KIND_FUNCTION",
                           signature->is_variadic ? "ALB_TYPE_VARIADIC" : "0",
                           type_ref(tables, unqualified(signature->target)), &refs);
  if (refs.count) text_add(&entry, ".params = %s, ", constant_array(tables, "alb_type_ref", &refs));
  if (!signature->is_variadic && !signature->is_standard)
    text_add(&entry, ".thunk = %s, ", thunk(tables, signature));
  if (is_callback) text_add(&entry, "%s", attribute_members(tables, NULL, signature));
  text_add(&entry, ".count = %zu,\n     .target = %s, .kind = ALB_KIND_FUNCTION, %s%s", refs.count,
           type_ref(tables, unqualified(signature->target)),
           signature->is_variadic ? ".flags = ALB_TYPE_VARIADIC, " : "",
           is_callback ? names_member(signature) : "");
  return shared_entry(tables, text_string(&entry));
}

const char *bare_signature_ref(Tables *tables, const Type *signature) {
  return signature_ref(tables, signature, false);
}

const char *array_ref(Tables *tables, Ref element, const char *count_member) {
  return shared_entry(tables, format("%s.target = %s, .kind = ALB_KIND_ARRAY", count_member,
                                     type_ref(tables, element)));
}

/* Gives the expression with `x.` in place of each `((__typeof__(x) *)0)->`. */
static const char *in_standard_c(const char *value) {
  static const char open[] = "((__typeof__(", close[] = ") *)0)->";
  for (const char *start, *end; (start = strstr(value, open)) && (end = strstr(start, close));) {
    const char *inner = start + strlen(open);
    value = format("%.*s%.*s.%s", (int)(start - value), value, (int)(end - inner), inner,
                   end + strlen(close));
  }
  return value;
}

static const char *count_of(const Tables *tables, const Type *array) {
  if (!array->count) return "";
  return format(".count = %s, ", tables->is_cxx ? array->count : in_standard_c(array->count));
}

static const char *derived_ref(Tables *tables, const Type *type) {
  if (type->kind == ALB_KIND_ARRAY) return array_ref(tables, type->target, count_of(tables, type));
  if (type->kind == ALB_KIND_FUNCTION) return signature_ref(tables, type, true);
  const char *target = type_ref(tables, type->target);
  if (!tables->is_cxx)
    return shared_entry(tables, format(".target = %s, .kind = ALB_KIND_POINTER", target));
  const char *flags = type->is_rvalue      ? "ALB_TYPE_REFERENCE | ALB_TYPE_RVALUE"
                      : type->is_reference ? "ALB_TYPE_REFERENCE"
                                           : "0";
  return packed_type_ref(tables, "ALB_KIND_POINTER", flags, target, &(List){0});
}

const char *type_ref(Tables *tables, Ref ref) {
  ref = resolve(ref);
  const char **known = &tables->refs[ref.type->id];
  if (!*known)
    *known = ref.type->builtin ? ref.type->builtin->constant : derived_ref(tables, ref.type);
  if (!ref.is_const) return *known;
  return format(ref.type->builtin ? "ALB_T_CONST | %s" : "ALB_T_CONST | (%s)", *known);
}

static const char *bits_member(Tables *tables, const Type *owner, const Decl *field) {
  const char *name = format("%s_bits_%zu", tables->prefix, tables->shared_code.count);
  map_add(&tables->shared_code, name);
  /* The registry probes blank bytes, which have no table of virtual methods. */
  if (tables->is_cxx) text_add(&tables->code, "__attribute__((no_sanitize(\"vptr\"))) ");
  text_add(&tables->code,
           "static long long %s(const void *alb_object) {\n"
           "  return (long long)((const %s *)alb_object)->%s;\n}\n\n",
           name, owner->spelling, field->c_name);
  return format(".read_bits = %s, ", name);
}

/* A type with no name is spelt `__typeof__(value)`. This gives that value, or NULL for any other
   type. */
static const char *value_of(const Tables *tables, const Type *type) {
  static const char outer[] = "__typeof__(";
  if (tables->is_cxx || !starts_with(type->spelling, outer)) return NULL;
  return in_standard_c(
      slice(type->spelling + strlen(outer), strlen(type->spelling) - sizeof outer));
}

static const char *field_place(const Tables *tables, const Type *owner, const Decl *field) {
  if (field->is_bit_field || owner->standard) return "";
  bool is_flexible = type_of(field)->kind == ALB_KIND_ARRAY && !type_of(field)->count;
  const char *value = value_of(tables, owner);
  if (value && !is_flexible) return format(", ALB_GEN_FIELD_OF(%s, %s)", field->c_name, value);
  return format(", ALB_GEN_%s(%s, %s)", is_flexible ? "OFFSET" : "FIELD", field->c_name,
                owner->spelling);
}

static const char *member_entry(Tables *tables, const Type *owner, const Decl *member) {
  bool is_field = owner->kind != ALB_KIND_ENUM;
  Text text = {0};
  text_add(&text, "    {.name = %s, ", quote_c(member->name));
  if (!is_field) text_add(&text, ".value = (long long)%s, ", member->c_name);
  text_add(&text, "%s", doc_member(member));
  if (member->is_bit_field) text_add(&text, "%s", bits_member(tables, owner, member));
  text_add(&text, "%s", attribute_members(tables, member, NULL));
  if (is_field)
    text_add(&text, ".type = %s%s", type_ref(tables, member->type),
             field_place(tables, owner, member));
  return format("%s},\n", text_string(&text));
}

static const char *members_of(Tables *tables, const Type *type, size_t index) {
  if (!type->members.count) return "";
  const char *what = type->kind == ALB_KIND_ENUM ? "enumerator" : "field";
  const char *name = format("%s_%ss_%zu", tables->prefix, what, index);
  text_add(&tables->members, "// %s\nstatic const alb_%s_desc %s[] = {\n", type->decl.name, what,
           name);
  foreach (Decl, member, type->members)
    text_add(&tables->members, "%s", member_entry(tables, type, member));
  text_add(&tables->members, "};\n\n");
  return format(".%ss = %s, ", what, name);
}

static uint32_t hidden_layout(const Class *class) {
  uint32_t hash = class->hidden_layout;
  foreach (Decl, base, class->bases) hash = 31 * hash + hidden_layout(type_of(base)->cxx);
  return hash;
}

static const char *layout_of(const Tables *tables, const Type *type) {
  const char *value = value_of(tables, type), *of = value ? "_OF" : "";
  const char *subject = value ? value : type->spelling;
  const char *kind = type->kind == ALB_KIND_UNION ? "UNION" : "STRUCT";
  const char *flags = type->is_partial ? ", .flags = ALB_TYPE_PARTIAL" : "";
  if (!is_record(type)) {
    kind = is_integer(type) ? "INT" : "ENUM";
    flags = format(", ALB_GEN_SIGN%s(%s)", of, subject);
  }
  uint32_t hash = type->cxx ? hidden_layout(type->cxx) : 0;
  const char *hidden = hash ? format(".hidden_layout = %luU, ", (unsigned long)hash) : "";
  return format(".count = %zu,\n     ALB_GEN_LAYOUT%s(%s), %s.kind = ALB_KIND_%s%s",
                type->members.count, of, subject, hidden, kind, flags);
}

static const char *named_entry(Tables *tables, const Type *type, size_t index) {
  Text text = {0};
  text_add(&text, ".name = %s, %s", quote_c(type->decl.name), doc_member(&type->decl));
  text_add(&text, "%s", members_of(tables, type, index));
  text_add(&text, "%s", attribute_members(tables, &type->decl, NULL));
  if (type->kind == ALB_KIND_ALIAS)
    text_add(&text, ".target = %s, .kind = ALB_KIND_ALIAS", type_ref(tables, type->target));
  else
    text_add(&text, "%s",
             type->kind == ALB_KIND_OPAQUE ? ".kind = ALB_KIND_OPAQUE" : layout_of(tables, type));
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
