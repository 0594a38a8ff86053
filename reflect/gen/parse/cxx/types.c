/* The named types of C++. Pointers, arrays and signatures are read as in C. */
#include "reflect/gen/parse/cxx/cxx.h"

Type *read_scope(Parser *parser, CXCursor cursor) {
  CXCursor scope = scope_of(cursor);
  if (is_standard(cursor) || !(is_class(scope) || scope.kind == CXCursor_EnumDecl) ||
      !type_name(clang_getCursorType(scope)))
    return NULL;
  return read_cxx_tagged(parser, clang_getCursorType(scope), (Origin){.parameters = NEW(List)});
}

/* As in C, a function or variable may hide a struct of its name. */
static const char *spelling_for(const Parser *parser, CXCursor declaration, const char *name) {
  if (!map_get(&parser->value_names, name)) return name;
  return format("%s %s", keyword_of(declaration), name);
}

void complete_class(Parser *parser, Type *type, CXType canonical) {
  CXCursor declaration = clang_getTypeDeclaration(canonical);
  if (type->kind != ALB_KIND_OPAQUE || type->is_standard || type->decl.problem) return;
  if (clang_Cursor_isNull(clang_getCursorDefinition(declaration)))
    ask_to_instantiate(parser, type, declaration);
  complete_type(parser, type, declaration);
  if (!is_record(type)) return;
  type->is_empty = false;
  if (is_instantiated(declaration) && *type->decl.c_name)
    list_add(&parser->instances, keep(declaration));
  Class *class = new_class(type);
  class->is_pod = clang_isPODType(canonical);
}

static Type *read_nameless(Parser *parser, CXCursor declaration, Origin origin) {
  if (!origin.expression && !(origin.decl && origin.decl->is_bit_field))
    return declaration.kind == CXCursor_EnumDecl
               ? read_type(parser, clang_getEnumDeclIntegerType(declaration), origin).type
               : unsupported_type(parser, "C++ has no name for its type");
  Type *type = new_type(parser->module, ALB_KIND_OPAQUE);
  map_set(&parser->types, key_of(declaration), type);
  describe(parser, &type->decl, declaration);
  name_after_origin(type, declaration, origin);
  return type;
}

static Type *read_named(Parser *parser, CXCursor declaration, const char *name) {
  Type *type = new_type(parser->module, ALB_KIND_OPAQUE);
  map_set(&parser->types, key_of(declaration), type);
  describe(parser, &type->decl, declaration);
  type->decl.name = type->decl.c_name = name;
  type->spelling = spelling_for(parser, declaration, name);
  type->is_standard = is_standard(declaration);
  type->is_own = source_of(parser->unit, declaration)->is_reflected;
  if (is_public(declaration)) {
    type->decl.scope = read_scope(parser, declaration);
  } else {
    type->decl.problem = format("%s is not public", name);
    type->is_own = false;
  }
  return type;
}

Type *read_cxx_tagged(Parser *parser, CXType written, Origin origin) {
  CXType canonical = clang_getCanonicalType(written);
  CXCursor declaration = clang_getTypeDeclaration(canonical);
  Type *type = map_get(&parser->types, key_of(declaration));
  if (type) return type;
  if ((type = read_standard_type(parser, canonical, origin))) {
    map_set(&parser->types, key_of(declaration), type);
    return type;
  }
  const char *name = type_name(canonical);
  if (name && equal(name, "__va_list_tag"))
    return unsupported_type(parser, "va_list is not supported");
  CXCursor definition = clang_getCursorDefinition(declaration);
  if (!clang_Cursor_isNull(definition)) declaration = definition;
  type = name ? read_named(parser, declaration, name) : read_nameless(parser, declaration, origin);
  if (type != map_get(&parser->types, key_of(declaration))) return type;
  if (declaration.kind == CXCursor_EnumDecl) {
    complete_type(parser, type, declaration);
    if (!type->decl.problem) type->kind = ALB_KIND_ENUM; /* `enum class Id : int;` is whole. */
  } else if (!name || !source_of(parser->unit, declaration)->is_external ||
             is_instantiated(declaration) || has_child(declaration, CXCursor_Constructor)) {
    complete_class(parser, type, canonical);
  }
  return type;
}

Type *read_character(Parser *parser, CXType type) {
  if (type.kind != CXType_WChar && type.kind != CXType_Char16 && type.kind != CXType_Char32)
    return NULL;
  const char *name = type.kind == CXType_WChar    ? "wchar_t"
                     : type.kind == CXType_Char16 ? "char16_t"
                                                  : "char32_t";
  Type *character = map_get(&parser->types, name);
  if (character) return character;
  alb_type_ref wide = type.kind == CXType_WChar ? ALB_T_INT32 : ALB_T_UINT32;
  const Type *number =
      builtin_type(parser->module, clang_Type_getSizeOf(type) == 2 ? ALB_T_UINT16 : wide);
  character = new_type(parser->module, number->kind);
  character->builtin = number->builtin;
  character->decl.name = number->decl.name;
  character->spelling = name;
  map_set(&parser->types, name, character);
  return character;
}

/* `typedef struct { ... } Ship` is the struct's own name, and may have its words and comment. */
static Ref read_own_name(Parser *parser, CXCursor cursor, CXType underlying, Origin origin) {
  Ref ref = read_type(parser, underlying, origin);
  map_set(&parser->types, key_of(cursor), ref.type);
  if (!ref.type->decl.doc) ref.type->decl.doc = doc_of(parser->unit, cursor);
  read_words(parser, &ref.type->decl, cursor);
  return ref;
}

Ref read_cxx_typedef(Parser *parser, CXCursor cursor, Origin origin) {
  Type *type = map_get(&parser->types, key_of(cursor));
  if (type) return (Ref){type, false};
  CXType underlying = clang_getTypedefDeclUnderlyingType(cursor);
  const char *name = cxx_name(cursor), *meant = type_name(underlying);
  if (meant && equal(name, meant)) return read_own_name(parser, cursor, underlying, origin);
  type = standard_number(parser, cursor);
  if (type) return (Ref){type, false};
  CXCursor scope = scope_of(cursor);
  bool is_in_template =
      is_class(scope) ? is_instantiated(scope)
                      : scope.kind != CXCursor_Namespace && scope.kind != CXCursor_TranslationUnit;
  if (is_in_template || is_standard(cursor) || !is_public(cursor) || starts_with(name, "__"))
    return read_type(parser, underlying, origin);
  type = read_alias(parser, cursor, name, origin.depth);
  map_set(&parser->types, key_of(cursor), type);
  type->decl.scope = read_scope(parser, cursor);
  return (Ref){type, false};
}
