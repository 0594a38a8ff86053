/* C that asks the user's compiler whether it sees each declaration as the parser did. A type is
   spelt with its typedefs, and each typedef has a condition of its own. */
#include "reflect/gen/emit/conditions.h"

#include "reflect/gen/emit/cxx/cxx.h"

/* These warn about things in the user's headers that only this file makes use of. */
static const char pragmas[] =
    IF_GNU "#pragma GCC diagnostic push\n"
           "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n"
           "#pragma GCC diagnostic ignored \"-Wmissing-braces\"\n"
           "#pragma GCC diagnostic ignored \"-Wmissing-field-initializers\"\n"
           "#pragma GCC diagnostic ignored \"-Wmultichar\"\n"
           "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
           "#pragma GCC diagnostic ignored \"-Wparentheses\"\n"
           "#pragma GCC diagnostic ignored \"-Wpedantic\"\n"
           "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
           "#pragma GCC diagnostic ignored \"-Wunused-value\"\n"
           "#endif\n";

/* A header may leave these set, and they would change the layout of Albedo's own structs. */
static const char resets[] = "#pragma pack()\n"
                             "#if defined __GNUC__ && __GNUC__ >= 6 && !defined __clang__\n"
                             "#pragma scalar_storage_order default\n"
                             "#pragma GCC diagnostic error \"-Wscalar-storage-order\"\n"
                             "#endif\n";

/* What depends on the compiler. Any C11 compiler builds the tables, but confirming a declaration
   takes the type of an expression. A parameter list lets _Generic compare any two types. */
static const char dialects[] = IF_GNU
    "#define ALB_GEN_SAME __builtin_types_compatible_p\n"
    "#define ALB_GEN_KIND(T) __builtin_classify_type(+(T)0)\n"
    "#define ALB_GEN_COPY __builtin_memcpy\n"
    "#else\n"
    "#define ALB_GEN_SAME(A, B) _Generic((void (*)(A))0, void (*)(B): 1, default: 0)\n"
    "#define ALB_GEN_KIND(T) _Generic(+(T)0, float: 1, double: 1, long double: 1, default: 0)\n"
    "#define ALB_GEN_COPY(to, from, size) for (unsigned alb_i = 0; alb_i < size; alb_i++) \\\n"
    "  ((char *)to)[alb_i] = ((const char *)from)[alb_i]\n"
    "#endif\n"
    "#undef _Static_assert\n"
    "#if defined __GNUC__ || defined __clang__ || defined __TINYC__ || \\\n"
    "  (defined _MSC_VER && _MSC_VER >= 1939)\n"
    "#define ALB_GEN_TYPE(value, T) __typeof__(value)\n"
    "#define ALB_GEN_FIELD_OF(member, value) ALB_GEN_FIELD(member, __typeof__(value))\n"
    "#define ALB_GEN_LAYOUT_OF(value) ALB_GEN_LAYOUT(__typeof__(value))\n"
    "#define ALB_GEN_SIGN_OF(value) ALB_GEN_SIGN(__typeof__(value))\n"
    "#define ALB_GEN_CHECK(name, condition) _Static_assert(condition, name \\\n"
    "  \" has another type than albedo gen saw: give that the same CC and flags\")\n"
    "#else\n"
    "#define ALB_GEN_TYPE(value, T) T\n"
    "#define ALB_GEN_FIELD_OF(member, value) \\\n"
    "  .offset = (char *)&value.member - (char *)&value, .size = sizeof value.member\n"
    "#define ALB_GEN_LAYOUT_OF(value) \\\n"
    "  .size = sizeof value, .align = (sizeof value | 16) & ~((sizeof value | 16) - 1)\n"
    "#define ALB_GEN_SIGN_OF(value) .flags = _Generic(value, unsigned char: 0, \\\n"
    "  unsigned short: 0, unsigned: 0, default: ALB_TYPE_SIGNED)\n"
    "#define ALB_GEN_CHECK(name, condition) _Static_assert(1, name)\n"
    "#endif\n";

static const char macros[] =
    "#define ALB_GEN_COUNT(array) (sizeof(array) / sizeof((array)[0]))\n"
    "#define ALB_GEN_IS(value, T) ALB_GEN_SAME(__typeof__(value), T)\n"
    "#define ALB_GEN_SIGNED(T) ((T)-1 < (T)1)\n"
    "#define ALB_GEN_CLASS(A, B) (ALB_GEN_KIND(A) == ALB_GEN_KIND(B))\n"
    "#define ALB_GEN_REAL(A, B) (ALB_GEN_CLASS(A, B) && sizeof(A) == sizeof(B))\n"
    "#define ALB_GEN_INTEGER(A, B) \\\n"
    "  (ALB_GEN_REAL(A, B) && ALB_GEN_SIGNED(A) == ALB_GEN_SIGNED(B) && (A)2 == (B)2)\n"
    "#define ALB_GEN_FITS(A, B) \\\n"
    "  (ALB_GEN_INTEGER(A, B) || (ALB_GEN_CLASS(A, B) && sizeof(A) < sizeof(B) && "
    "ALB_GEN_SIGNED(B)))\n"
    "#define ALB_GEN_BYTE_ORDER(T) sizeof((const volatile void *){(T *)1})\n";

/* gcc ignores the pragma for a function that has an `asm` label or only an inline body, so the
   assembler is told too. */
const char *weak_pragmas(const External *external) {
  const char *pragma = format("#pragma weak %s\n", external->name);
  if (equal(external->name, external->symbol) && !external->is_defined) return pragma;
  return format("%s__asm__(%s);\n", pragma, quote_c(format(".weak %s", external->symbol)));
}

const char *only_for_gnu(const Text *lines) {
  return lines->length ? format(IF_GNU "%s#endif\n", text_string(lines)) : "";
}

const char *emit_prologue(const Module *module, const char *includes) {
  if (module->is_cxx) return cxx_prologue(module, includes);
  Text text = {0}, weak = {0};
  foreach (External, external, module->weak) text_add(&weak, "%s", weak_pragmas(external));
  text_add(&text, "%s", only_for_gnu(&weak));
  foreach (const char, tag, module->early_tags) text_add(&text, "%s;\n", tag);
  text_add(&text, "%s\n%s%s%s\n%s%s", includes, pragmas, module->wrappers, resets, dialects,
           macros);
  return text_string(&text);
}

static const char *written(Ref ref, const char *qualifiers);

/* A typedef that the compiler lacks, or gives another meaning, is seen through. */
static Ref confirmed(Ref ref) {
  while (ref.type->kind == ALB_KIND_ALIAS && ref.type->decl.problem)
    ref = (Ref){ref.type->target.type, ref.is_const || ref.type->target.is_const};
  return ref;
}

/* The type in a form that a qualifier or any declarator can follow. */
static const char *operand(Ref ref, const char *qualifiers) {
  ref = confirmed(ref);
  const char *text = written((Ref){ref.type, false}, NULL);
  if (!text) return NULL;
  bool is_function = resolve(ref).type->kind == ALB_KIND_FUNCTION;
  if (ref.type->kind == ALB_KIND_ARRAY || ref.type->kind == ALB_KIND_FUNCTION)
    text = format("__typeof__(%s)", text);
  return is_function
             ? text
             : format("%s%s%s", text, ref.is_const ? " const" : "", qualifiers ? qualifiers : "");
}

static const char *written_signature(const Type *signature) {
  List parameters = {0};
  foreach (Decl, parameter, signature->members) {
    const char *text =
        written(parameter->written.type ? parameter->written : parameter->type, NULL);
    if (!text) return NULL;
    list_add(&parameters, text);
  }
  if (signature->is_variadic) list_add(&parameters, "...");
  const char *result = operand(signature->target, NULL);
  return result ? format("%s(%s)", result, parameters.count ? join(&parameters, ", ") : "void")
                : NULL;
}

static const char *written_array(const Type *array) {
  const Type *inner = confirmed(array->target).type;
  const char *element = operand(array->target, array->qualifiers);
  if (!element || (inner->kind == ALB_KIND_ARRAY && !inner->count)) return NULL;
  return format("%s[%s]", element, array->count ? array->count : "");
}

/* NULL if C has no way to spell it. */
static const char *written(Ref ref, const char *qualifiers) {
  ref = confirmed(ref);
  const Type *type = ref.type;
  if (ref.is_const || qualifiers) return operand(ref, qualifiers);
  if (!is_derived(type)) return type->qualifiers && type->tag ? type->tag : type->spelling;
  if (type->decl.problem) return NULL;
  if (type->kind == ALB_KIND_FUNCTION) return written_signature(type);
  if (type->kind == ALB_KIND_ARRAY) return written_array(type);
  const char *target = operand(type->target, type->qualifiers);
  return target ? format("%s *", target) : NULL;
}

/* gcc makes `noreturn` a qualifier of the function that a pointer leads to, so that is compared. */
static const char *has_type(const char *value, Ref ref) {
  ref = confirmed(ref);
  bool is_callback = ref.type->kind == ALB_KIND_POINTER && callback_of(ref.type);
  const char *type = written(is_callback ? ref.type->target : (Ref){ref.type, false}, NULL);
  return type ? format("ALB_GEN_IS(%s%s, %s)", is_callback ? "*" : "", value, type) : NULL;
}

static bool is_number(const Type *type) { return type->builtin && type->kind != ALB_KIND_VOID; }

/* Numbers of one size and sign are alike, as `long` and `long long` or `float` and `_Float32` are.
   Only `long double` shares its size with a type of another format. */
static const char *typedef_condition(const Type *alias) {
  const Type *type = alias->resolved.type;
  const char *name = alias->spelling;
  if (!is_number(type) || (equal(type->spelling, "long double") && !equal(name, "_Float64x"))) {
    if (callback_of(type)) return has_type(format("(%s)0", name), alias->target);
    const char *target = written((Ref){alias->target.type, false}, NULL);
    if (!target) return NULL;
    /* A typedef can reverse the bytes of a struct, and still counts as the same type. */
    return format("ALB_GEN_SAME(%s, %s)%s", name, target,
                  is_record(type) ? format(" && ALB_GEN_BYTE_ORDER(%s)", name) : "");
  }
  return format("ALB_GEN_%s(%s, %s)", type->kind == ALB_KIND_FLOAT ? "REAL" : "INTEGER", name,
                type->spelling);
}

static const char *field_condition(const Decl *field) {
  const char *value = format("((%s *)0)->%s", field->owner->type.type->spelling, field->c_name);
  if (!field->is_bit_field) return has_type(format("*&%s", value), field->type);
  /* The registry finds a bit-field's width and sign by itself. */
  const char *type = written(field->type, NULL);
  return type && type_of(field)->builtin
             ? format("sizeof(%s | 0) <= sizeof((%s)0 | 0)", value, type)
             : NULL;
}

static const char *global_condition(const Decl *global) {
  const char *name = global->c_name, *condition = has_type(name, global->type);
  if (!condition || resolve(global->type).is_const) return condition;
  return format("%s && !ALB_GEN_IS(&%s, const __typeof__(%s) *)", condition, name, name);
}

static const char *items_condition(const Decl *macro) {
  List parts = {0};
  list_add(&parts, "1");
  foreach (Item, item, macro->items)
    if (item->kind == ALB_ITEM_INTEGER)
      list_add(&parts, format("ALB_GEN_CLASS(__typeof__(%s), int)", item->value));
  return join(&parts, " && ");
}

const char *use_of_items(const Decl *macro, const char *variable) {
  Text text = {0};
  foreach (Item, item, macro->items)
    if (item->value)
      text_add(&text, "const __typeof__(%s) %s_%zu = %s; ", item->value, variable, item_index,
               item->value);
  return text_string(&text);
}

static const char *constant_condition(const Decl *constant) {
  if (constant->items.count) return items_condition(constant);
  const Type *type = type_of(constant);
  const char *value = format("(%s)", constant->c_name);
  if (is_number(type))
    return format("ALB_GEN_%s(__typeof__%s, %s)", type->kind == ALB_KIND_FLOAT ? "REAL" : "FITS",
                  value, type->spelling);
  if (type->kind == ALB_KIND_ARRAY || (constant->external && is_c_string(type)))
    return format("ALB_GEN_IS(%s[0], char)", value);
  /* An early macro is read while other macros still hide the names of types. */
  return type->kind == ALB_KIND_ENUM || constant->is_early ? NULL : has_type(value, constant->type);
}

const char *condition_of(const Module *module, const Decl *decl) {
  if (module->is_cxx) return cxx_condition_of(decl);
  const Type *type = decl->type.type;
  switch (decl->role) {
  case ROLE_TYPE:
    if (type->kind == ALB_KIND_ALIAS) return typedef_condition(type);
    if (type->kind == ALB_KIND_ENUM) return format("ALB_GEN_CLASS(%s, int)", type->spelling);
    return is_record(type) ? format("ALB_GEN_BYTE_ORDER(%s)", type->spelling) : NULL;
  case ROLE_FIELD: return field_condition(decl);
  case ROLE_FUNCTION: return has_type(decl->external->name, decl->type);
  case ROLE_GLOBAL: return global_condition(decl);
  case ROLE_CONSTANT:
  case ROLE_MACRO: return constant_condition(decl);
  default: return NULL;
  }
}

const char *use_of(const Module *module, const Decl *decl, const char *variable) {
  if (module->is_cxx) return cxx_use_of(decl, variable);
  const char *name = decl->c_name;
  const Type *type = decl->type.type;
  if (decl->role == ROLE_TYPE) {
    bool is_sized = is_record(type) || type->kind == ALB_KIND_ENUM;
    return format("extern char %s[sizeof(%s%s) + 1];", variable, type->spelling,
                  is_sized ? "" : " *");
  }
  if (decl->role == ROLE_FIELD)
    return decl->condition ? ""
                           : format("extern char %s[sizeof(((void)((%s *)0)->%s, 0))];", variable,
                                    decl->owner->type.type->spelling, name);
  if (decl->role == ROLE_FUNCTION)
    return format("void (*%s)(void) = (void (*)(void))%s;", variable, decl->external->name);
  if (decl->items.count) return use_of_items(decl, variable);
  if (decl->external) return format("const volatile void *%s = &%s;", variable, name);
  return format("const __typeof__(%s) %s = %s;", name, variable, name);
}

const char *assertion_of(const Decl *decl) {
  if (!decl->condition) return "";
  return format("ALB_GEN_CHECK(%s, %s);\n", quote_c(qualified_name(decl)), decl->condition);
}
