/* Walks the namespaces of C++, and reads what they and classes declare. */
#include "reflect/gen/parse/cxx/cxx.h"

static bool is_typedef(CXCursor cursor) {
  return cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl;
}

bool is_block(CXCursor cursor) {
  /* Older libclang does not expose `extern "C"`, which unlike a variable template has no name. */
  return cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
         (cursor.kind == CXCursor_UnexposedDecl && !*name_of(cursor));
}

/* Lists the declarations of all namespaces but the standard library's. */
static void flatten(const List *cursors, List *found) {
  foreach (CXCursor, cursor, *cursors) {
    if (!clang_isDeclaration(cursor->kind)) continue;
    if (!is_block(*cursor)) {
      list_add(found, cursor);
    } else if (cursor->kind != CXCursor_Namespace || !is_standard(*cursor)) {
      List children = children_of(*cursor);
      flatten(&children, found);
    }
  }
}

static bool is_first_reading(Parser *parser, CXCursor cursor, const Type *scope) {
  const void *declaration = clang_getCanonicalCursor(cursor).data[0];
  return map_add(&parser->read, format("%p %p", declaration, (const void *)scope));
}

void leave_out(Parser *parser, Role role, CXCursor cursor, const char *reason) {
  Decl *decl = NEW(Decl);
  const char *name = cxx_name(cursor);
  *decl = (Decl){.role = role, .name = name, .c_name = name};
  decl->place = place_of(parser->unit, cursor);
  omit(parser->module, decl, reason);
}

static void qualify(Decl *decl, CXCursor cursor, Type *scope) {
  decl->scope = scope;
  decl->name = decl->c_name =
      scope ? format("%s::%s", scope->decl.c_name, name_of(cursor)) : cxx_name(cursor);
}

/* `static const int N = 3` has a value, but may have no address. */
static bool is_constant(const Decl *variable, CXCursor cursor) {
  const Type *type = type_of(variable);
  if (!resolve(variable->type).is_const || !(type->builtin || type->kind == ALB_KIND_ENUM))
    return false;
  if (variable->scope && is_instantiated(scope_of(cursor))) /* Its value waits for a use. */
    return !clang_Cursor_isNull(
        clang_Cursor_getVarDeclInitializer(clang_getSpecializedCursorTemplate(cursor)));
  CXEvalResult value = clang_Cursor_Evaluate(cursor);
  if (value) clang_EvalResult_dispose(value);
  return value != NULL;
}

static void read_variable(Parser *parser, CXCursor cursor, Type *scope) {
  CXType type = clang_getCursorType(cursor);
  const char *type_text = type_name(type);
  bool is_container = type_text && equal(type_text, "alb_container");
  if (type_text && equal(type_text, "alb_module_desc")) return;
  Decl *decl = read_decl(parser, ROLE_GLOBAL, cursor);
  qualify(decl, cursor, scope);
  External *external = NEW(External);
  *external = (External){.name = decl->c_name, .is_container = is_container};
  map_set(&parser->module->externals, external->name, external);
  if (is_container) return;
  decl->type = read_value_type(parser, type, decl, cursor, decl->c_name);
  if (type_of(decl)->is_reference) decl->type = type_of(decl)->target;
  if (is_constant(decl, cursor)) {
    decl->role = ROLE_CONSTANT;
  } else {
    decl->external = external;
    settle_global(parser, decl, cursor);
    if (clang_Cursor_isNull(clang_getCursorDefinition(cursor)) && !is_instantiated(cursor))
      external->symbol = take(clang_Cursor_getMangling(cursor));
  }
  list_add(&parser->module->variables, decl);
}

/* A nameless enum's values are constants of the scope around it, unless a field has its type. */
static void read_cxx_constants(Parser *parser, CXCursor nameless_enum, Type *scope) {
  List *variables = &parser->module->variables;
  size_t known = variables->count;
  Origin origin = {.parameters = NEW(List)};
  if (read_cxx_tagged(parser, clang_getCursorType(nameless_enum), origin)->kind == ALB_KIND_ENUM)
    return;
  read_constants(parser, nameless_enum);
  for (; known < variables->count; known++) ((Decl *)variables->items[known])->scope = scope;
}

static void read_type_member(Parser *parser, CXCursor cursor, Type *scope) {
  Origin origin = {.parameters = NEW(List)};
  CXType type = clang_getCursorType(cursor);
  if (is_typedef(cursor)) {
    if (!scope || !is_instantiated(scope_of(cursor))) read_cxx_typedef(parser, cursor, origin);
  } else if (type_name(type)) {
    Type *read = read_cxx_tagged(parser, type, origin);
    read->is_own |= !scope && !read->decl.problem; /* as `template class Array<int>;` asks */
  } else if (cursor.kind == CXCursor_EnumDecl) {
    read_cxx_constants(parser, cursor, scope);
  }
  map_set(&parser->named_types, cxx_name(cursor), keep(cursor));
}

void read_member(Parser *parser, CXCursor cursor, Type *scope) {
  if (!is_first_reading(parser, cursor, scope)) return;
  switch (cursor.kind) {
  case CXCursor_FunctionDecl:
  case CXCursor_CXXMethod:
  case CXCursor_Constructor:
  case CXCursor_ConversionFunction: read_callable(parser, cursor, scope, NULL); break;
  case CXCursor_VarDecl: read_variable(parser, cursor, scope); break;
  case CXCursor_FunctionTemplate:
    if (source_of(parser->unit, cursor)->is_reflected)
      leave_out(parser, ROLE_FUNCTION, cursor, "it is a template; an instantiate rule binds it");
    break;
  case CXCursor_ClassTemplate:
    if (source_of(parser->unit, cursor)->is_reflected)
      leave_out(parser, ROLE_TYPE, cursor, "it is a template; an instantiate rule binds it");
    break;
  default:
    if (is_class(cursor) || is_typedef(cursor) || cursor.kind == CXCursor_EnumDecl)
      read_type_member(parser, cursor, scope);
  }
}

static void note_name(Parser *parser, CXCursor cursor) {
  if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl)
    map_add(&parser->value_names, cxx_name(cursor));
  else if (is_class(cursor) || is_typedef(cursor) || cursor.kind == CXCursor_EnumDecl)
    map_set(&parser->named_types, cxx_name(cursor), keep(cursor));
  if (cursor.kind == CXCursor_FunctionTemplate && is_operator_name(name_of(cursor)))
    map_add(&parser->operator_scopes, scope_prefix(cxx_name(cursor)));
  map_set(&parser->last_declarations, key_of(cursor), keep(cursor));
  if (cursor.kind == CXCursor_FunctionDecl) note_releaser(parser, cursor, cxx_name(cursor));
}

static bool is_nameless_enum(CXCursor cursor) {
  return cursor.kind == CXCursor_EnumDecl && !type_name(clang_getCursorType(cursor));
}

void read_cxx_declarations(Parser *parser) {
  List all = {0};
  flatten(&parser->unit->cursors, &all);
  foreach (CXCursor, cursor, all) note_name(parser, *cursor);
  for (int turn = 0; turn < 2; turn++) /* A variable may come to have a nameless enum's type. */
    foreach (CXCursor, cursor, all) {
      const Source *source = source_of(parser->unit, *cursor);
      enum CXCursorKind scope = scope_of(*cursor).kind; /* A member may be defined out here. */
      if (!source->is_reflected && cursor->kind == CXCursor_FunctionDecl && !source->is_external)
        parser->module->passed_over = source->path;
      if (source->is_reflected && is_nameless_enum(*cursor) == turn &&
          (scope == CXCursor_Namespace || scope == CXCursor_TranslationUnit))
        read_member(parser, *cursor, NULL);
    }
  read_instantiations(parser);
}
