/* C++ that asks the user's compiler whether it sees each declaration as the parser did. A function
   needs no condition, since its thunk compiles only with the right types. */
#include <string.h>

#include "reflect/gen/emit/conditions.h"
#include "reflect/gen/emit/cxx/cxx.h"

/* The first two let each compiler ignore the names that only the other knows. */
static const char warnings[] =
    "pragmas unknown-warning-option pedantic c99-designator c99-extensions c++20-designator "
    "c++20-extensions cast-function-type cast-qual cast-align delete-non-virtual-dtor "
    "delete-abstract-non-virtual-dtor deprecated deprecated-copy deprecated-declarations "
    "invalid-offsetof mismatched-tags missing-braces missing-field-initializers multichar "
    "old-style-cast overlength-strings parentheses unneeded-internal-declaration unused-function "
    "unused-parameter unused-result unused-value zero-as-null-pointer-constant address "
    "ignored-qualifiers ignored-attributes";

static const char macros[] =
    "#pragma pack()\n"
    "#define ALB_GEN_CHECK(name, ...) static_assert(__VA_ARGS__, name \\\n"
    "  \" has another type than albedo gen saw: give that the same CXX and flags\")\n"
    "#define ALB_GEN_COUNT(array) (sizeof(array) / sizeof((array)[0]))\n";

/* Albedo's headers come first, so that no macro or packing of the user's changes them. */
const char *cxx_prologue(const Module *module, const char *includes) {
  Text text = {0};
  text_add(&text, "#pragma GCC diagnostic push\n");
  List names = split(warnings, ' ');
  foreach (const char, name, names)
    text_add(&text, "#pragma GCC diagnostic ignored \"-W%s\"\n", name);
  text_add(&text, "\n#include <albedo/cxx_internal.h>\n");
  foreach (const char, header, module->support_headers) text_add(&text, "#include <%s>\n", header);
  text_add(&text, "\n%s\n%s%s", includes, module->wrappers, macros);
  return text_string(&text);
}

/* The model drops `volatile` and `noexcept`, so only the size of such a type can be compared. */
static bool is_exact(Ref ref) {
  const Type *type = resolve(ref).type;
  if (type->decl.problem || type->kind == ALB_KIND_FUNCTION) return false;
  if (type->kind == ALB_KIND_ARRAY && !type->count) return false;
  return !is_derived(type) || (!type->qualifiers && is_exact(type->target));
}

static const char *has_type(const char *value, Ref ref) {
  const Type *type = resolve(ref).type;
  if (is_exact(ref))
    return format("alb_cxx::alike<decltype(%s), %s>::value", value, spell_c(ref, ""));
  return pointee(type) && !type->is_reference ? format("sizeof(%s) == sizeof(void *)", value)
                                              : NULL;
}

static const char *field_of(const Decl *field) {
  return format("((%s *)0)->%s", field->owner->type.type->spelling, field->c_name);
}

const char *cxx_condition_of(const Decl *decl) {
  if (decl->role == ROLE_FIELD)
    return decl->is_bit_field ? NULL : has_type(field_of(decl), decl->type);
  if (decl->role == ROLE_GLOBAL) return has_type(decl->c_name, decl->type);
  bool is_number = decl->role == ROLE_MACRO && !decl->items.count && type_of(decl)->builtin;
  return is_number ? has_type(decl->c_name, decl->type) : NULL;
}

static const char *on_one_line(const char *text) {
  char *line = slice(text, strlen(text));
  for (char *at = line; (at = strchr(at, '\n')) != NULL;) *at = ' ';
  return line;
}

static const char *use_of_function(const Decl *function, const char *variable) {
  if (!function->callable || is_variadic(function))
    return format("alb_address %s = (alb_address)%s;", variable,
                  function->callable ? exact_address(function) : function->external->name);
  /* When an implicit member fails, gcc names the line that needs it only if that is a template. */
  bool is_template = function->callable->is_implicit || copies_objects(function);
  const char *thunk = format("alb_thunk_of_%s", variable);
  return format("%s%s alb_thunk %s = %s%s;", is_template ? "template <int> " : "",
                on_one_line(call_thunk(function, NULL, thunk)), variable, thunk,
                is_template ? "<0>" : "");
}

const char *cxx_use_of(const Decl *decl, const char *variable) {
  const Type *type = decl->type.type;
  switch (decl->role) {
  case ROLE_TYPE:
    if (type->kind == ALB_KIND_ALIAS || type->kind == ALB_KIND_OPAQUE)
      return format("typedef %s %s;", type->spelling, variable);
    return format("extern char %s[sizeof(%s)];", variable, type->spelling);
  case ROLE_FIELD:
    return decl->condition
               ? ""
               : format("extern char %s[sizeof(((void)%s, 0))];", variable, field_of(decl));
  case ROLE_FUNCTION: return use_of_function(decl, variable);
  case ROLE_BASE: return format("auto %s = &%s;", variable, base_cast(decl));
  case ROLE_OPERATION:
    if (decl->value == OPERATION_COUNT)
      return format("auto %s = %s;", variable, standard_code(type));
    return format("alb_thunk %s = %s;", variable, operation_thunk(decl));
  case ROLE_SUBCLASS: return on_one_line(use_of_subclass(decl->scope, variable));
  case ROLE_GLOBAL:
    return format("const volatile void *%s = __builtin_addressof(%s);", variable, decl->c_name);
  default:
    if (decl->items.count) return use_of_items(decl, variable);
    return format("auto %s = %s;", variable, decl->c_name);
  }
}
