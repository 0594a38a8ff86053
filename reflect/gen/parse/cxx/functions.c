/* The functions of C++, as functions of C that may take `this` first. */
#include <string.h>

#include "reflect/gen/parse/cxx/cxx.h"

static bool is_allocator(const char *own) {
  return starts_with(own, "operator new") || starts_with(own, "operator delete");
}

static Access access_of(const Parser *parser, CXCursor cursor) {
  if (parser->is_using && cursor.kind != CXCursor_Constructor) return ACCESS_PUBLIC;
  enum CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(cursor);
  if (cursor.kind == CXCursor_FunctionDecl || access == CX_CXXPublic) return ACCESS_PUBLIC;
  return access == CX_CXXProtected ? ACCESS_PROTECTED : ACCESS_PRIVATE;
}

static CallKind kind_of(CXCursor cursor) {
  if (cursor.kind == CXCursor_Constructor) return CALL_CONSTRUCTOR;
  if (cursor.kind != CXCursor_FunctionDecl)
    return clang_CXXMethod_isStatic(cursor) ? CALL_STATIC : CALL_METHOD;
  return is_class(clang_getCursorLexicalParent(cursor)) ? CALL_FRIEND : CALL_FREE;
}

static const char *constructor_name(const Type *type) {
  const char *own = own_name(type->decl.c_name);
  return slice(own, identifier_length(own));
}

static const char *own_name_of(CXCursor cursor, const Type *scope) {
  if (cursor.kind == CXCursor_Constructor) return constructor_name(scope);
  const char *result =
      cursor.kind == CXCursor_ConversionFunction
          ? take(clang_getTypeSpelling(clang_getCanonicalType(clang_getCursorResultType(cursor))))
          : NULL;
  return result ? format("operator %s", result) : name_of(cursor);
}

static Callable *describe_callable(const Parser *parser, CXCursor cursor, const Type *scope) {
  static const char *const qualifiers[] = {"", "&", "&&"};
  CXType type = clang_getCursorType(cursor);
  int exceptions = clang_getCursorExceptionSpecificationType(cursor);
  Callable *callable = NEW(Callable);
  *callable = (Callable){.kind = kind_of(cursor),
                         .access = access_of(parser, cursor),
                         .own_name = own_name_of(cursor, scope),
                         .qualifier = qualifiers[clang_Type_getCXXRefQualifier(type)],
                         .is_const = clang_CXXMethod_isConst(cursor),
                         .is_virtual = clang_CXXMethod_isVirtual(cursor),
                         .is_pure = clang_CXXMethod_isPureVirtual(cursor),
                         .is_final = has_child(cursor, CXCursor_CXXFinalAttr),
                         .has_attribute = has_child(cursor, CXCursor_UnexposedAttr),
                         .is_instantiated = is_instantiated(cursor)};
  callable->is_noexcept = exceptions == CXCursor_ExceptionSpecificationKind_BasicNoexcept ||
                          exceptions == CXCursor_ExceptionSpecificationKind_DynamicNone;
  const char *suffix = format("%s%s%s", callable->is_const ? " const" : "",
                              *callable->qualifier ? " " : "", callable->qualifier);
  callable->parameters = format("%s%s", parameter_list(type), suffix);
  callable->canonical = format("%s%s", parameter_list(clang_getCanonicalType(type)), suffix);
  return callable;
}

/* ---- Parameters ---- */

static bool is_null(CXCursor value) {
  for (List children; (children = children_of(value)).count;) {
    if (value.kind != CXCursor_UnexposedExpr && value.kind != CXCursor_ParenExpr &&
        value.kind != CXCursor_CStyleCastExpr)
      return false;
    value = *(CXCursor *)children.items[children.count - 1];
  }
  return value.kind == CXCursor_CXXNullPtrLiteralExpr || value.kind == CXCursor_GNUNullExpr ||
         value.kind == CXCursor_IntegerLiteral;
}

/* Any declaration of the function may give a parameter its name or its default. */
static void merge_declaration(Type *signature, CXCursor declaration) {
  if (clang_Cursor_getNumArguments(declaration) != (int)signature->members.count) return;
  foreach (Decl, parameter, signature->members) {
    CXCursor cursor = clang_Cursor_getArgument(declaration, (unsigned)parameter_index);
    CXCursor value = clang_Cursor_getVarDeclInitializer(cursor);
    if (!*parameter->c_name) parameter->name = parameter->c_name = name_of(cursor);
    if (parameter->has_default || clang_Cursor_isNull(value)) continue;
    parameter->has_default = true;
    const Type *type = type_of(parameter);
    if (pointee(type) && !type->is_reference && is_null(value) &&
        !find_word(parameter, ALB_WORD_NULLABLE))
      add_words(parameter, "nullable", parameter->place);
  }
}

/* A script has a number where C++ has `const int &`. */
static Ref as_passed(Ref ref) {
  const Type *type = resolve(ref).type, *target = pointee(type);
  if (!type->is_reference || !(resolve(type->target).is_const || type->is_rvalue)) return ref;
  bool is_scalar = target->builtin || target->kind == ALB_KIND_ENUM || pointee(target);
  return is_scalar ? (Ref){unqualified(type->target).type, false} : ref;
}

void lower_references(Type *signature) {
  signature->target = as_passed(signature->target);
  foreach (Decl, parameter, signature->members) {
    if (!type_of(parameter)->is_reference) continue;
    parameter->written = parameter->type;
    parameter->type = as_passed(parameter->type);
  }
}

/* The signature is made again, since each type must come after those that it is derived from. */
static Type *with_receiver(Module *module, const Decl *function, const Type *declared) {
  List parameters = {0};
  if (is_call(function, CALL_METHOD)) {
    Decl *self = NEW(Decl);
    *self = (Decl){.role = ROLE_PARAMETER, .name = "self", .c_name = "this", .is_this = true};
    self->place = function->place;
    self->type.type = derived_type(module, ALB_KIND_POINTER,
                                   (Ref){function->scope, function->callable->is_const});
    list_add(&parameters, self);
    foreach (Decl, parameter, declared->members)
      if (equal(parameter->name, "self")) parameter->name = "self_";
  }
  list_extend(&parameters, &declared->members);
  Ref result = is_call(function, CALL_CONSTRUCTOR) ? function->scope->decl.type : declared->target;
  Type *signature = derived_type(module, ALB_KIND_FUNCTION, result);
  signature->members = parameters;
  signature->is_variadic = declared->is_variadic;
  signature->decl.owner = (Decl *)function;
  foreach (Decl, parameter, parameters) parameter->owner = &signature->decl;
  return signature;
}

/* libclang gives the size of what a reference refers to. */
static bool has_large_argument(const Type *declared, CXCursor cursor) {
  enum { LARGE = 256 };
  foreach (Decl, parameter, declared->members) {
    CXType type = clang_getArgType(clang_getCursorType(cursor), (unsigned)parameter_index);
    bool is_temporary = is_record(type_of(parameter)) || parameter->has_default;
    if (is_temporary && clang_Type_getSizeOf(type) > LARGE) return true;
  }
  return false;
}

static void read_signature(Parser *parser, Decl *function, CXCursor cursor) {
  Type *declared = read_declared_signature(parser, function, cursor);
  merge_declaration(declared, cursor);
  merge_declaration(declared, clang_getCanonicalCursor(cursor));
  merge_declaration(declared, clang_getCursorDefinition(cursor));
  merge_declaration(declared, clang_getSpecializedCursorTemplate(cursor));
  function->callable->result = declared->target;
  function->callable->has_large_argument = has_large_argument(declared, cursor);
  if (cursor.kind == CXCursor_ConversionFunction && callback_of(resolve(declared->target).type))
    function->problem = "it converts to a function pointer";
  if (!declared->is_variadic) lower_references(declared);
  function->type.type = with_receiver(parser->module, function, declared);
  declared->members = (List){0};
  if (!declared->is_variadic) return;
  if (is_call(function, CALL_METHOD) || is_call(function, CALL_CONSTRUCTOR))
    function->problem = "it is a variadic member";
  if (!type_of(function)->members.count) function->problem = declared->decl.problem;
  List declarations = {0};
  list_add(&declarations, keep(cursor));
  if (!function->problem) read_format(function, &declarations);
}

/* ---- The function ---- */

/* Outside its class, a member is declared only to be defined. */
static bool has_template_body(const Parser *parser, CXCursor cursor) {
  CXCursor pattern = clang_getSpecializedCursorTemplate(cursor);
  return !clang_Cursor_isNull(pattern) && (pattern.kind == CXCursor_FunctionTemplate ||
                                           map_get(&parser->last_declarations, key_of(pattern)));
}

/* The symbol that a call needs from a source or a library, or NULL. A virtual call needs none. */
static const char *symbol_of(Parser *parser, const Callable *callable, CXCursor cursor) {
  if (callable->is_virtual || has_template_body(parser, cursor) ||
      clang_CXXMethod_isDefaulted(cursor) || clang_Cursor_isFunctionInlined(cursor))
    return NULL;
  const char *symbol = take(clang_Cursor_getMangling(cursor));
  if (!clang_Cursor_isNull(clang_getCursorDefinition(cursor)))
    map_add(&parser->probes->defined, symbol);
  return map_get(&parser->probes->defined, symbol) ? NULL : symbol;
}

static void add_function(Parser *parser, Decl *function, const CXCursor *cursor) {
  const Callable *callable = function->callable;
  Class *class = function->scope ? function->scope->cxx : NULL;
  External *external = NEW(External);
  external->name = full_name(function);
  external->symbol = cursor ? symbol_of(parser, callable, *cursor) : NULL;
  function->external = external;
  bool is_abstract = class && class->is_abstract && callable->kind == CALL_CONSTRUCTOR;
  if (class && (callable->access != ACCESS_PUBLIC || is_abstract))
    list_add(&class->for_subclasses, function);
  if (callable->access != ACCESS_PUBLIC) return;
  parser->module->function_total += !callable->is_implicit;
  if (!is_abstract)
    list_add(&parser->module->functions, function);
  else if (!callable->is_implicit)
    omit(
        parser->module, function,
        format("%s is abstract, so only albedo.subclass can use it", function->scope->decl.c_name));
}

static bool is_wanted(const Callable *callable, CXCursor cursor) {
  if (clang_getCursorAvailability(cursor) == CXAvailability_NotAvailable ||
      is_allocator(callable->own_name) || starts_with(callable->own_name, "operator\"\""))
    return false;
  if (callable->kind == CALL_CONSTRUCTOR)
    return callable->access != ACCESS_PRIVATE && !clang_CXXConstructor_isMoveConstructor(cursor);
  return callable->access == ACCESS_PUBLIC || callable->is_virtual;
}

Decl *read_callable(Parser *parser, CXCursor cursor, Type *scope, const char *own) {
  /* The last declaration has the annotations and default arguments of all. */
  const CXCursor *last = cursor.kind == CXCursor_FunctionDecl
                             ? map_get(&parser->last_declarations, key_of(cursor))
                             : NULL;
  CXCursor first = cursor;
  if (last) cursor = *last;
  Callable *callable = describe_callable(parser, cursor, scope);
  if (own) callable->own_name = own;
  const char *prefix = scope ? format("%s::", scope->decl.c_name) : scope_prefix(cxx_name(cursor));
  const char *name = format("%s%s", prefix, callable->own_name);
  /* A class's own function hides one of the same parameters that `using` brings in. */
  if (!map_add(&parser->read, format("%s%s", name, callable->canonical)) ||
      !is_wanted(callable, cursor))
    return NULL;
  Decl *function = read_decl(parser, ROLE_FUNCTION, cursor);
  function->name = function->c_name = name;
  const char *doc = last ? doc_of(parser->unit, first) : NULL;
  if (doc) function->doc = doc;
  function->scope = scope;
  function->callable = callable;
  read_signature(parser, function, cursor);
  add_function(parser, function, &cursor);
  return function;
}

void add_implicit_constructor(Parser *parser, Type *type, bool copies, Access access) {
  Callable *callable = NEW(Callable);
  const char *parameters = copies ? format("(const %s &)", type->decl.c_name) : "()";
  *callable = (Callable){.kind = CALL_CONSTRUCTOR,
                         .access = access,
                         .own_name = constructor_name(type),
                         .parameters = parameters,
                         .canonical = parameters,
                         .qualifier = "",
                         .is_implicit = true};
  Decl *function = NEW(Decl);
  const char *name = format("%s::%s", type->decl.c_name, callable->own_name);
  *function = (Decl){.role = ROLE_FUNCTION, .name = name, .c_name = name, .callable = callable};
  function->place = type->decl.place;
  function->scope = type;
  Type declared = {0};
  if (copies) {
    Decl *other = NEW(Decl);
    *other = (Decl){.role = ROLE_PARAMETER, .name = "other", .c_name = "other"};
    other->type.type = derived_type(parser->module, ALB_KIND_POINTER, (Ref){type, true});
    other->type.type->is_reference = true;
    list_add(&declared.members, other);
  }
  function->type.type = with_receiver(parser->module, function, &declared);
  add_function(parser, function, NULL);
}
