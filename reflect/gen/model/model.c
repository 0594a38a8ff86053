#include "reflect/gen/model/model.h"

#include <stdio.h>

enum { MAX_TYPE_DEPTH = 24 };

#define BUILTIN(which, spelling, kind) \
  [ALB_T_##which] = {spelling, "ALB_T_" #which, ALB_KIND_##kind}

static const Builtin builtins[] = {
    BUILTIN(VOID, "void", VOID),
    BUILTIN(BOOL, "bool", BOOL),
    BUILTIN(CHAR, "char", CHAR),
    BUILTIN(SCHAR, "signed char", INT),
    BUILTIN(UCHAR, "unsigned char", UINT),
    BUILTIN(SHORT, "short", INT),
    BUILTIN(USHORT, "unsigned short", UINT),
    BUILTIN(INT, "int", INT),
    BUILTIN(UINT, "unsigned int", UINT),
    BUILTIN(LONG, "long", INT),
    BUILTIN(ULONG, "unsigned long", UINT),
    BUILTIN(LLONG, "long long", INT),
    BUILTIN(ULLONG, "unsigned long long", UINT),
    BUILTIN(FLOAT, "float", FLOAT),
    BUILTIN(DOUBLE, "double", FLOAT),
    BUILTIN(LDOUBLE, "long double", FLOAT),
    BUILTIN(INT8, "int8_t", INT),
    BUILTIN(UINT8, "uint8_t", UINT),
    BUILTIN(INT16, "int16_t", INT),
    BUILTIN(UINT16, "uint16_t", UINT),
    BUILTIN(INT32, "int32_t", INT),
    BUILTIN(UINT32, "uint32_t", UINT),
    BUILTIN(INT64, "int64_t", INT),
    BUILTIN(UINT64, "uint64_t", UINT),
    BUILTIN(SIZE, "size_t", UINT),
    BUILTIN(PTRDIFF, "ptrdiff_t", INT),
    BUILTIN(INTPTR, "intptr_t", INT),
    BUILTIN(UINTPTR, "uintptr_t", UINT),
};

Type *new_type(Module *module, alb_kind kind) {
  Type *type = NEW(Type);
  type->decl = (Decl){.role = ROLE_TYPE, .name = "", .c_name = "", .type = {type, false}};
  type->id = module->types.count;
  type->kind = kind;
  list_add(&module->types, type);
  return type;
}

Type *derived_type(Module *module, alb_kind kind, Ref target) {
  Type *type = new_type(module, kind);
  type->target = target;
  type->depth = resolve(target).type->depth + 1;
  if (type->depth > MAX_TYPE_DEPTH)
    type->decl.problem = format("types nest more than %d deep", MAX_TYPE_DEPTH);
  return type;
}

Type *builtin_type(Module *module, alb_type_ref which) {
  if (!module->builtins[which]) {
    Type *type = module->builtins[which] = new_type(module, builtins[which].kind);
    type->builtin = &builtins[which];
    type->decl.name = type->builtin->spelling;
    type->spelling = which == ALB_T_BOOL && !module->is_cxx ? "_Bool" : type->decl.name;
  }
  return module->builtins[which];
}

Type *find_builtin(Module *module, const char *spelling) {
  for (alb_type_ref i = 0; i < COUNT_OF(builtins); i++)
    if (equal(builtins[i].spelling, spelling)) return builtin_type(module, i);
  return NULL;
}

void omit(Module *module, const Decl *decl, const char *reason) {
  Omission *omission = NEW(Omission);
  *omission = (Omission){.decl = decl, .reason = reason};
  list_add(&module->omissions, omission);
}

List reachable_externals(const Module *module, const List *decls) {
  List externals = {0};
  Map seen = {0};
  foreach (Decl, decl, *decls)
    if (decl->external && map_add(&seen, decl->external->name))
      list_add(&externals, decl->external);
  foreach (External, external, externals)
    foreach (const char, name, external->uses) {
      const External *used = map_get(&module->externals, name);
      if (used && map_add(&seen, name)) list_add(&externals, used);
    }
  return externals;
}

Ref resolve(Ref ref) {
  if (ref.type->kind != ALB_KIND_ALIAS) return ref;
  return (Ref){ref.type->resolved.type, ref.is_const || ref.type->resolved.is_const};
}

Type *type_of(const Decl *decl) { return resolve(decl->type).type; }

Type *pointee(const Type *type) {
  return type->kind == ALB_KIND_POINTER ? resolve(type->target).type : NULL;
}

bool is_record(const Type *type) {
  return type->kind == ALB_KIND_STRUCT || type->kind == ALB_KIND_UNION;
}

bool is_integer(const Type *type) {
  return type->kind == ALB_KIND_INT || type->kind == ALB_KIND_UINT;
}

bool is_derived(const Type *type) {
  return type->kind == ALB_KIND_POINTER || type->kind == ALB_KIND_ARRAY ||
         type->kind == ALB_KIND_FUNCTION;
}

bool is_c_string(const Type *type) {
  return pointee(type) && pointee(type)->kind == ALB_KIND_CHAR && resolve(type->target).is_const;
}

bool holds_pointer(Type *type) {
  if (type->kind == ALB_KIND_ARRAY) return holds_pointer(resolve(type->target).type);
  if (!is_record(type)) return type->kind == ALB_KIND_POINTER;
  if (!type->is_searched)
    foreach (Decl, field, type->members) type->has_pointer |= holds_pointer(type_of(field));
  type->is_searched = true;
  return type->has_pointer;
}

Type *object_of(const Type *type) {
  Type *object = pointee(type) ? pointee(type) : type->decl.type.type;
  bool is_named_integer = is_integer(object) && !object->builtin;
  return is_record(object) || object->kind == ALB_KIND_OPAQUE || is_named_integer ? object : NULL;
}

Type *callback_of(const Type *type) {
  return pointee(type) && pointee(type)->kind == ALB_KIND_FUNCTION ? pointee(type) : NULL;
}

const char *qualified_name(const Decl *decl) {
  if (decl->role == ROLE_FIELD) return format("%s.%s", qualified_name(decl->owner), decl->name);
  if (*decl->name || decl->role != ROLE_TYPE || !decl->owner) return decl->name;
  return format(decl->owner->role == ROLE_FIELD ? "%s" : "%s.type", qualified_name(decl->owner));
}

const char *role_name(const Decl *decl) {
  static const char *const names[] = {"type",     "field",     "enumerator", "parameter",
                                      "function", "global",    "constant",   "macro",
                                      "base",     "operation", "subclass"};
  return names[decl->role];
}

const char *source_suffix(const Module *module) {
  return module->is_cxx ? "_reflect.cpp" : "_reflect.c";
}

/* Spelling a callback in full at each use could take exponential room. */
static bool names_callback(const Type *type) {
  if (type->kind != ALB_KIND_ALIAS || type->resolved.is_const || type->decl.problem) return false;
  return type->resolved.type->kind == ALB_KIND_FUNCTION || callback_of(type->resolved.type);
}

Ref unqualified(Ref ref) {
  return (Ref){names_callback(ref.type) ? ref.type : resolve(ref).type, false};
}

static const char *spell(Ref ref, const char *declarator, bool in_c);

static const char *spell_parameters(const Type *signature, bool in_c) {
  List parameters = {0};
  foreach (Decl, parameter, signature->members)
    list_add(&parameters, spell(unqualified(parameter->type), "", in_c));
  if (signature->is_variadic) list_add(&parameters, "...");
  return parameters.count ? join(&parameters, ", ") : "void";
}

static const char *spell(Ref ref, const char *declarator, bool in_c) {
  /* In the module an array goes by its typedef, as its count is an expression of C's. */
  bool keeps_name =
      names_callback(ref.type) || (!in_c && resolve(ref).type->kind == ALB_KIND_ARRAY);
  if (!keeps_name) ref = resolve(ref);
  const Type *type = ref.type;
  const char *qualifier = ref.is_const ? "const " : "";
  if (type->is_reference && in_c)
    return spell(type->target, format("%s%s", type->is_rvalue ? "&&" : "&", declarator), in_c);
  if (type->kind == ALB_KIND_POINTER)
    return spell(type->target, format("*%s%s", qualifier, declarator), in_c);
  if (!is_derived(type))
    return format("%s%s%s%s", qualifier, in_c ? type->spelling : type->decl.name,
                  *declarator ? " " : "", declarator);
  if (*declarator == '*' || *declarator == '&') declarator = format("(%s)", declarator);
  Ref target = type->target;
  if (type->kind == ALB_KIND_FUNCTION)
    return spell(unqualified(target), format("%s(%s)", declarator, spell_parameters(type, in_c)),
                 in_c);
  target.is_const |= ref.is_const;
  return spell(target, format("%s[%s]", declarator, type->count ? type->count : ""), in_c);
}

const char *spell_c(Ref ref, const char *declarator) { return spell(ref, declarator, true); }

const char *spell_in_module(Ref ref) { return spell(ref, "", false); }

bool is_variadic(const Decl *decl) {
  return decl->role == ROLE_FUNCTION && type_of(decl)->is_variadic;
}

bool variadic_gives_way(const Decl *a, const Decl *b) {
  const Decl *loser = is_variadic(a) ? a : b;
  if (is_variadic(loser)) ((Decl *)loser)->problem = "another declaration has its name";
  return is_variadic(loser);
}

void omit_unfit_functions(Module *module) {
  List kept = {0};
  foreach (Decl, function, module->functions) {
    if (!function->problem) {
      list_add(&kept, function);
      continue;
    }
    omit(module, function, function->problem);
    ((Omission *)module->omissions.items[module->omissions.count - 1])->renamed = function->name;
    function->name = function->c_name;
  }
  module->functions = kept;
}

void error_at(Place place, const char *message, ...) {
  va_list arguments;
  va_start(arguments, message);
  const char *text = format_list(message, arguments);
  va_end(arguments);
  if (place.variadic) {
    if (!place.variadic->problem) place.variadic->problem = format("a rule does not fit: %s", text);
    return;
  }
  static Map told; /* a rule's mistake is told of its first subject only */
  if (!map_add(&told, format("%p:%u:%s", (const void *)place.path, place.line, text))) return;
  complain(place.path, place.line, place.subject ? format("%s: %s", place.subject, text) : text);
}

void warn_at(Place place, const char *message) {
  fprintf(stderr, "%s:%u: warning: %s\n", place.path, place.line, message);
}
