/* Turns clang's types into the model's. */
#include <stdint.h>

#include "reflect/gen/parse/cxx/cxx.h"
#include "reflect/gen/recovered.h"

enum { MAX_RECURSION = 1000, MAX_ALIGNMENT = 1 << 16 };

Type *unsupported_type(Parser *parser, const char *problem) {
  Type *type = new_type(parser->module, ALB_KIND_OPAQUE);
  type->decl.problem = problem;
  return type;
}

/* All but `const`, each after a space; or NULL. */
static const char *qualifiers_of(CXType type) {
  CXType canonical = clang_getCanonicalType(type);
  if (clang_isRestrictQualifiedType(canonical))
    return clang_isVolatileQualifiedType(canonical) ? " volatile __restrict" : " __restrict";
  return clang_isVolatileQualifiedType(canonical) ? " volatile" : NULL;
}

const char *keyword_of(CXCursor declaration) {
  if (declaration.kind == CXCursor_EnumDecl) return "enum";
  return declaration.kind == CXCursor_UnionDecl ? "union" : "struct";
}

/* Versions of clang differ in how they spell a type that has no tag, but none spells it so. */
const char *tag_of(CXCursor declaration) {
  if (starts_with(name_of(declaration), NO_TAG)) return NULL;
  const char *tag = format("%s %s", keyword_of(declaration), name_of(declaration));
  const char *spelling = take(clang_getTypeSpelling(clang_getCursorType(declaration)));
  return equal(tag, spelling) && !ends_with(tag, ")") ? tag : NULL;
}

const char *type_key(CXCursor declaration) {
  if (declaration.kind == CXCursor_TypedefDecl) return name_of(declaration);
  const char *tag = tag_of(declaration);
  return tag ? tag : format("%p", declaration.data[0]); /* the one declaration that it has */
}

static CXType without_keyword(CXType type) {
  return type.kind == CXType_Elaborated ? clang_Type_getNamedType(type) : type;
}

/* The key of the struct, union or enum that a typedef could give its name to, or NULL. */
static const char *named_by(CXCursor typedef_cursor) {
  CXType written = clang_getTypedefDeclUnderlyingType(typedef_cursor);
  CXType type = without_keyword(written);
  if (type.kind != CXType_Record && type.kind != CXType_Enum) return NULL;
  CXCursor declaration = clang_getTypeDeclaration(type);
  return clang_isConstQualifiedType(written) && tag_of(declaration) ? NULL : type_key(declaration);
}

void note_type_declaration(Parser *parser, CXCursor declaration) {
  map_set(&parser->named_types, type_key(declaration), keep(declaration));
  const char *key = declaration.kind == CXCursor_TypedefDecl ? named_by(declaration) : NULL;
  if (!key) return;
  const CXCursor *first = map_get(&parser->first_typedefs, key);
  if (!first || (starts_with(name_of(*first), "__") && !starts_with(name_of(declaration), "__")))
    map_set(&parser->first_typedefs, key, keep(declaration));
}

static Type *read_builtin(Parser *parser, enum CXTypeKind kind) {
  static const struct {
    enum CXTypeKind kind;
    alb_type_ref builtin;
  } table[] = {{CXType_Void, ALB_T_VOID},         {CXType_Bool, ALB_T_BOOL},
               {CXType_Char_S, ALB_T_CHAR},       {CXType_Char_U, ALB_T_CHAR},
               {CXType_SChar, ALB_T_SCHAR},       {CXType_UChar, ALB_T_UCHAR},
               {CXType_Short, ALB_T_SHORT},       {CXType_UShort, ALB_T_USHORT},
               {CXType_Int, ALB_T_INT},           {CXType_UInt, ALB_T_UINT},
               {CXType_Long, ALB_T_LONG},         {CXType_ULong, ALB_T_ULONG},
               {CXType_LongLong, ALB_T_LLONG},    {CXType_ULongLong, ALB_T_ULLONG},
               {CXType_Float, ALB_T_FLOAT},       {CXType_Double, ALB_T_DOUBLE},
               {CXType_LongDouble, ALB_T_LDOUBLE}};
  for (size_t i = 0; i < COUNT_OF(table); i++)
    if (table[i].kind == kind) return builtin_type(parser->module, table[i].builtin);
  return NULL;
}

/* Gives members to a type that was opaque so far, if the headers define it. */
void complete_type(Parser *parser, Type *type, CXCursor declaration) {
  CXCursor definition = clang_getCursorDefinition(declaration);
  if (type->kind != ALB_KIND_OPAQUE || type->decl.problem || clang_Cursor_isNull(definition))
    return;
  CXType defined = clang_getCursorType(definition);
  if (clang_Type_getSizeOf(defined) > INT32_MAX || clang_Type_getAlignOf(defined) > MAX_ALIGNMENT) {
    type->decl.problem =
        format("%s is over 2 GiB, or aligned to over 64 KiB", qualified_name(&type->decl));
    return;
  }
  type->kind = definition.kind == CXCursor_UnionDecl ? ALB_KIND_UNION : ALB_KIND_STRUCT;
  if (definition.kind == CXCursor_EnumDecl) type->kind = ALB_KIND_ENUM;
  type->is_partial = clang_isInvalidDeclaration(definition);
  type->is_empty = clang_Type_getSizeOf(defined) == 0;
  queue_members(parser, type, definition);
}

static void name_after_typedef(Parser *parser, Type *type, CXCursor cursor) {
  const char *doc = type->decl.doc ? type->decl.doc : doc_of(parser->unit, cursor);
  type->decl.doc = doc;
  type->spelling = type->decl.name = type->decl.c_name = name_of(cursor);
  type->is_own |= source_of(parser->unit, cursor)->is_reflected;
  type->qualifiers = qualifiers_of(clang_getTypedefDeclUnderlyingType(cursor));
  read_words(parser, &type->decl, cursor);
}

void name_after_origin(Type *type, CXCursor declaration, Origin origin) {
  type->decl.name = type->decl.c_name = "";
  type->decl.owner = origin.decl;
  type->decl.doc = NULL;
  type->is_own = false; /* it stays or goes with what holds it */
  type->spelling =
      origin.expression
          ? format("__typeof__(%s)", origin.expression)
          : take(clang_getTypeSpelling(clang_getEnumDeclIntegerType(declaration))); /* bit-field */
  if (origin.decl->role == ROLE_FIELD) move_words(&type->decl, origin.decl, ON_FIELD, ON_RECORD);
}

static Type *read_tagged(Parser *parser, CXCursor declaration, Origin origin) {
  const char *key = type_key(declaration), *tag = tag_of(declaration);
  if (map_get(&parser->types, key)) return map_get(&parser->types, key);
  if (equal(key, "struct __va_list_tag"))
    return unsupported_type(parser, "va_list is not supported");
  const CXCursor *first_typedef = map_get(&parser->first_typedefs, key);
  bool is_enum = declaration.kind == CXCursor_EnumDecl;
  if (!tag && !first_typedef && !origin.expression && !(origin.decl && origin.decl->is_bit_field))
    return is_enum ? read_type(parser, clang_getEnumDeclIntegerType(declaration), origin).type
                   : unsupported_type(parser, "C has no name for its type");

  CXCursor definition = clang_getCursorDefinition(declaration);
  if (!clang_Cursor_isNull(definition)) declaration = definition;
  const Source *source = source_of(parser->unit, declaration);
  Type *type = new_type(parser->module, ALB_KIND_OPAQUE);
  map_set(&parser->types, key, type);
  describe(parser, &type->decl, declaration);
  type->spelling = type->tag = tag;
  type->is_own = source->is_reflected;
  if (first_typedef)
    name_after_typedef(parser, type, *first_typedef);
  else if (!tag)
    name_after_origin(type, declaration, origin);
  if (!source->is_external || is_enum || !tag) complete_type(parser, type, declaration);
  return type;
}

/* A type that is held by value needs its members, even if it is the system's. */
static Ref read_held_type(Parser *parser, CXType type, Origin origin) {
  Ref ref = read_type(parser, type, origin);
  CXType canonical = clang_getCanonicalType(type);
  if (canonical.kind == CXType_Record && parser->module->is_cxx)
    complete_class(parser, resolve(ref).type, canonical);
  else if (canonical.kind == CXType_Record)
    complete_type(parser, resolve(ref).type, clang_getTypeDeclaration(canonical));
  return ref;
}

static Origin origin_at(Decl *decl, CXCursor cursor, const char *expression, unsigned depth) {
  Origin origin = {decl, expression, NEW(List), depth};
  List children = children_of(cursor);
  foreach (CXCursor, child, children)
    if (child->kind == CXCursor_ParmDecl) list_add(origin.parameters, child);
  return origin;
}

static bool is_canonical_typedef(Parser *parser, CXCursor cursor) {
  const char *key = named_by(cursor);
  const CXCursor *first = key ? map_get(&parser->first_typedefs, key) : NULL;
  return first && equal(name_of(*first), name_of(cursor));
}

/* Words after the typedef of a callback speak of its result, as they do after a function. */
static void move_result_words(Decl *decl, Type *type) {
  Type *signature = type->kind == ALB_KIND_POINTER ? type->target.type : type;
  if (signature->kind == ALB_KIND_FUNCTION) move_words(decl, &signature->decl, ON_CALLBACK, 0);
}

Type *read_alias(Parser *parser, CXCursor cursor, const char *name, unsigned depth) {
  Decl *decl = read_decl(parser, ROLE_TYPE, cursor);
  decl->name = decl->c_name = name;
  Origin origin = origin_at(decl, cursor, format("(*(%s *)0)", decl->c_name), depth);
  Ref target = read_type(parser, clang_getTypedefDeclUnderlyingType(cursor), origin);
  move_result_words(decl, target.type);
  Type *alias = new_type(parser->module, ALB_KIND_ALIAS);
  decl->type = alias->decl.type;
  alias->decl = *decl;
  alias->spelling = decl->c_name;
  alias->target = target;
  alias->resolved = resolve(target);
  alias->is_own = source_of(parser->unit, cursor)->is_reflected;
  map_set(&parser->types, decl->c_name, alias);
  return alias;
}

/* A project's own `size_t` or `int64_t` may be any type. */
Type *standard_number(Parser *parser, CXCursor typedef_cursor) {
  const char *name = name_of(typedef_cursor);
  CXType underlying = clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(typedef_cursor));
  bool is_standard = ends_with(name, "_t") &&
                     clang_Location_isInSystemHeader(clang_getCursorLocation(typedef_cursor)) &&
                     read_builtin(parser, underlying.kind);
  return is_standard ? find_builtin(parser->module, name) : NULL;
}

static Ref read_typedef(Parser *parser, CXCursor cursor, Origin origin) {
  if (parser->module->is_cxx) return read_cxx_typedef(parser, cursor, origin);
  const char *name = name_of(cursor);
  CXType underlying = clang_getTypedefDeclUnderlyingType(cursor);
  Type *type = map_get(&parser->types, name);
  if (type) return (Ref){type, false};
  if (equal(name, "__builtin_va_list"))
    return (Ref){unsupported_type(parser, "va_list is not supported"), false};
  if (is_canonical_typedef(parser, cursor)) return read_type(parser, underlying, origin);
  type = standard_number(parser, cursor);
  return (Ref){type ? type : read_alias(parser, cursor, name, origin.depth), false};
}

static Type *read_pointer(Parser *parser, CXType type, Origin origin) {
  if (origin.expression) origin.expression = format("(*%s)", origin.expression);
  bool is_reference = type.kind != CXType_Pointer;
  if (is_reference) origin.expression = NULL;
  Ref target =
      (is_reference ? read_held_type : read_type)(parser, clang_getPointeeType(type), origin);
  /* libclang drops the qualifiers of a type that has an attribute, but not of its canonical one. */
  CXType canonical = clang_getPointeeType(clang_getCanonicalType(type));
  if (resolve(target).type->kind != ALB_KIND_ARRAY && !resolve(target).is_const)
    target.is_const = clang_isConstQualifiedType(canonical);
  Type *pointer = derived_type(parser->module, ALB_KIND_POINTER, target);
  pointer->qualifiers = qualifiers_of(canonical);
  pointer->is_reference = is_reference;
  pointer->is_rvalue = clang_getCanonicalType(type).kind == CXType_RValueReference;
  return pointer;
}

static Type *read_array(Parser *parser, CXType type, Origin origin) {
  const char *whole = origin.expression;
  if (whole) origin.expression = format("%s[0]", whole);
  Ref element = read_held_type(parser, clang_getArrayElementType(type), origin);
  Type *array = derived_type(parser->module, ALB_KIND_ARRAY, element);
  array->qualifiers = qualifiers_of(clang_getArrayElementType(type));
  long long count = clang_getArraySize(type), size = clang_Type_getSizeOf(type);
  if (count > 0 && whole && size > 0)
    array->count = format("ALB_GEN_COUNT(%s)", whole);
  else if (count > 0)
    array->count = format("%lld", count);
  if (type.kind == CXType_VariableArray) array->decl.problem = "its length is variable";
  if (size > (long long)INT32_MAX) array->decl.problem = "the array is larger than 2 GiB";
  return array;
}

/* An array or a function is passed as a pointer. */
static void decay(Parser *parser, Decl *parameter) {
  Ref passed = resolve(parameter->type);
  Ref target = parameter->type;
  if (passed.type->kind == ALB_KIND_ARRAY) {
    target = (Ref){passed.type->target.type, passed.is_const || passed.type->target.is_const};
    parameter->written = parameter->type;
    parameter->array_count = passed.type->count;
    if (resolve(target).type->decl.problem) return;
  } else if (passed.type->kind != ALB_KIND_FUNCTION) {
    return;
  }
  parameter->type = (Ref){derived_type(parser->module, ALB_KIND_POINTER, target), false};
}

/* An old-style definition receives its `float` as a `double`, and its `char` as an `int`. */
static bool is_promoted(CXType declared, CXType passed) {
  enum CXTypeKind from = clang_getCanonicalType(declared).kind;
  enum CXTypeKind to = clang_getCanonicalType(passed).kind;
  return from != to && from != CXType_Enum && (to == CXType_Int || to == CXType_Double);
}

static Decl *read_parameter(Parser *parser, CXType type, const CXCursor *cursor, Origin outer) {
  Decl *parameter = NEW(Decl);
  *parameter = (Decl){.role = ROLE_PARAMETER, .name = "", .c_name = ""};
  Origin origin = {parameter, NULL, NEW(List), outer.depth};
  if (cursor) {
    describe(parser, parameter, *cursor);
    origin = origin_at(parameter, *cursor, NULL, outer.depth);
    if (!is_promoted(clang_getCursorType(*cursor), type)) type = clang_getCursorType(*cursor);
  }
  parameter->type = read_held_type(parser, type, origin);
  decay(parser, parameter);
  return parameter;
}

static Type *read_signature(Parser *parser, CXType type, Origin origin) {
  bool has_prototype = type.kind == CXType_FunctionProto; /* f() is taken for f(void) */
  size_t count = has_prototype ? (size_t)clang_getNumArgTypes(type) : 0;
  List *cursors = origin.parameters, parameters = {0};
  bool has_cursors = cursors->count >= count;
  size_t first = has_cursors ? cursors->count - count : 0;
  for (size_t i = 0; i < count; i++) {
    const CXCursor *cursor = has_cursors ? list_at(cursors, first + i) : NULL;
    list_add(&parameters, read_parameter(parser, clang_getArgType(type, i), cursor, origin));
  }
  cursors->count = first;
  origin.expression = NULL;
  Ref result = read_held_type(parser, clang_getResultType(type), origin);

  Type *signature = derived_type(parser->module, ALB_KIND_FUNCTION, result);
  signature->members = parameters;
  signature->decl.owner = origin.decl;
  foreach (Decl, parameter, parameters) {
    parameter->owner = &signature->decl;
    if (type_of(parameter)->depth >= signature->depth)
      signature->depth = type_of(parameter)->depth + 1;
  }
  signature->is_variadic = has_prototype && clang_isFunctionTypeVariadic(type);
  if (signature->is_variadic && !count)
    signature->decl.problem = "it is variadic, with no parameter before the '...'";
  else if (clang_getFunctionTypeCallingConv(type) != CXCallingConv_C)
    signature->decl.problem = "its calling convention is not C's";
  return signature;
}

Type *read_declared_signature(Parser *parser, Decl *function, CXCursor cursor) {
  Origin origin = {.decl = function, .parameters = NEW(List)};
  for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++)
    list_add(origin.parameters, keep(clang_Cursor_getArgument(cursor, (unsigned)i)));
  CXType type = clang_getCursorType(cursor);
  return read_signature(
      parser, type.kind == CXType_FunctionProto ? type : clang_getCanonicalType(type), origin);
}

static Ref read_other(Parser *parser, CXType type, Origin origin) {
  CXType canonical = clang_getCanonicalType(type);
  if (canonical.kind != type.kind) return read_type(parser, canonical, origin);
  Type *builtin = read_builtin(parser, type.kind);
  if (!builtin) builtin = read_character(parser, type);
  if (builtin) return (Ref){builtin, false};
  bool is_simd = type.kind == CXType_Vector || type.kind == CXType_ExtVector;
  const char *name = is_simd ? "a SIMD vector" : take(clang_getTypeSpelling(type));
  if (type.kind == CXType_Atomic) name = "an _Atomic type";
  Type *other = unsupported_type(parser, format("%s is not supported", name));
  if (!is_simd && type.kind != CXType_Atomic) other->spelling = name;
  return (Ref){other, false};
}

Ref read_type(Parser *parser, CXType written, Origin origin) {
  CXType type = without_keyword(written);
  Ref ref = {0};
  if (++origin.depth > MAX_RECURSION)
    return (Ref){unsupported_type(parser, "its typedefs nest too deep"), false};
  switch (type.kind) {
  case CXType_Typedef: ref = read_typedef(parser, clang_getTypeDeclaration(type), origin); break;
  case CXType_Record:
  case CXType_Enum:
    ref.type = parser->module->is_cxx ? read_cxx_tagged(parser, type, origin)
                                      : read_tagged(parser, clang_getTypeDeclaration(type), origin);
    break;
  case CXType_LValueReference:
  case CXType_RValueReference:
  case CXType_Pointer: ref.type = read_pointer(parser, type, origin); break;
  case CXType_ConstantArray:
  case CXType_IncompleteArray:
  case CXType_VariableArray: ref.type = read_array(parser, type, origin); break;
  case CXType_FunctionProto:
  case CXType_FunctionNoProto: ref.type = read_signature(parser, type, origin); break;
  default: ref = read_other(parser, type, origin);
  }
  ref.is_const |= clang_isConstQualifiedType(written) != 0;
  return ref;
}

Ref read_type_declaration(Parser *parser, CXCursor declaration) {
  Origin origin = {.parameters = NEW(List)};
  if (declaration.kind == CXCursor_TypedefDecl) return read_typedef(parser, declaration, origin);
  return (Ref){read_tagged(parser, declaration, origin), false};
}

Ref read_value_type(Parser *parser, CXType type, Decl *decl, CXCursor cursor,
                    const char *expression) {
  Ref ref = read_held_type(parser, type, origin_at(decl, cursor, expression, 0));
  for (Ref part = resolve(ref); part.type->kind == ALB_KIND_ARRAY;) {
    part = resolve(part.type->target);
    ref.is_const |= part.is_const;
  }
  return ref;
}
