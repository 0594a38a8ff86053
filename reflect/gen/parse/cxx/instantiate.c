/* Instantiations that no declaration names: those of `instantiate` rules, and the operators of a
   class template, which are templates themselves. */
#include <string.h>

#include "reflect/gen/parse/cxx/cxx.h"
#include "reflect/gen/rules/rule.h"

/* Past this many instantiations, `*` is no longer tried on each pair of them. */
enum { MAX_PAIRED = 16 };

static enum CXChildVisitResult find_function(CXCursor cursor, CXCursor parent, CXClientData found) {
  (void)parent;
  CXCursor used = clang_getCursorReferenced(cursor);
  if (!clang_isExpression(cursor.kind) ||
      (used.kind != CXCursor_FunctionDecl && used.kind != CXCursor_CXXMethod))
    return CXChildVisit_Recurse;
  *(CXCursor *)found = used;
  return CXChildVisit_Break;
}

/* The function that a variable's initializer names or calls, or the null cursor. */
static CXCursor probe_function(Parser *parser, const char *initializer) {
  const CXCursor *variable = probe(parser, format("const auto @ = %s;", initializer));
  CXCursor found = clang_getNullCursor();
  if (variable && !clang_isInvalidDeclaration(*variable))
    clang_visitChildren(*variable, find_function, &found);
  return found;
}

/* ---- Rules ---- */

/* Versions of clang spell default arguments differently, so the rule's spelling is a name too. */
static void add_alias(Module *module, Type *type, const Rule *rule) {
  if (equal(compact(type->decl.c_name), compact(rule->instance))) return;
  Type *alias = new_type(module, ALB_KIND_ALIAS);
  alias->decl.name = alias->decl.c_name = alias->spelling = rule->instance;
  alias->decl.place = type->decl.place;
  alias->target = alias->resolved = type->decl.type;
  alias->is_own = true;
}

static bool instantiate_class(Parser *parser, const Rule *rule) {
  const CXCursor *named = probe(parser, format("typedef %s @;", rule->instance));
  if (!named || clang_isInvalidDeclaration(*named)) return false;
  CXType canonical = clang_getCanonicalType(clang_getCursorType(*named));
  if (canonical.kind != CXType_Record) return false;
  Type *type = read_cxx_tagged(parser, canonical, (Origin){.parameters = NEW(List)});
  complete_class(parser, type, canonical);
  type->is_own = true;
  add_alias(parser->module, type, rule);
  return true;
}

/* Rules know it with its arguments, and scripts as one more overload. */
static bool instantiate_function(Parser *parser, const Rule *rule) {
  CXCursor cursor = probe_function(parser, format("&%s", rule->instance));
  const char *own = own_name(rule->instance);
  if (clang_Cursor_isNull(cursor) || !strchr(own, '<')) return false;
  Decl *function = read_callable(parser, cursor, read_scope(parser, cursor), own);
  if (function) function->name = format("%s%s", scope_prefix(function->name), name_of(cursor));
  return true;
}

/* ---- Operators ---- */

static void try_operator(Parser *parser, const char *symbol, const char *left, const char *right) {
  const char *first = left ? format("*(%s const *)0", left) : "";
  CXCursor cursor =
      probe_function(parser, format("sizeof((%s %s *(%s const *)0), 0)", first, symbol, right));
  if (!clang_Cursor_isNull(cursor) && equal(name_of(cursor), format("operator%s", symbol)) &&
      !is_standard(cursor))
    read_callable(parser, cursor, read_scope(parser, cursor), NULL);
}

/* The first of its arguments that is a number, as `float` is of vec<3, float>; or NULL. */
static const char *scalar_of(CXType instance) {
  for (int i = 0; i < clang_Type_getNumTemplateArguments(instance); i++) {
    CXType type =
        clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(instance, (unsigned)i));
    if (type.kind > CXType_Bool && type.kind <= CXType_LongDouble) return type_name(type);
  }
  return NULL;
}

static void try_operators(Parser *parser, CXCursor instance, const List *others) {
  const char *name = type_name(clang_getCursorType(instance));
  const char *scalar = scalar_of(clang_getCursorType(instance));
  List symbols = split("+ - * / % == < <=", ' ');
  foreach (const char, symbol, symbols) {
    try_operator(parser, symbol, name, name);
    if (!scalar || !strchr("+-*/%", *symbol)) continue;
    try_operator(parser, symbol, name, scalar);
    try_operator(parser, symbol, scalar, name);
  }
  try_operator(parser, "-", NULL, name);
  if (others->count > MAX_PAIRED) return;
  foreach (CXCursor, other, *others)
    try_operator(parser, "*", name, type_name(clang_getCursorType(*other)));
}

static bool may_have_operators(const Parser *parser, CXCursor instance) {
  return map_get(&parser->operator_scopes, scope_prefix(cxx_name(instance))) ||
         has_child(pattern_of(instance), CXCursor_FriendDecl);
}

void read_instantiations(Parser *parser) {
  foreach (Rule, rule, *parser->rules) {
    if (rule->kind != RULE_INSTANTIATE) continue;
    bool is_class = instantiate_class(parser, rule);
    if (!is_class && !instantiate_function(parser, rule) && parser->probes->is_complete)
      error_at(rule->place, "'%s' is no class or single function: write it in full, as in %s",
               rule->instance, "\"phys::Array<int>\"");
  }
  read_queued_members(parser);
  List instances = {0};
  foreach (CXCursor, instance, parser->instances)
    if (may_have_operators(parser, *instance)) list_add(&instances, instance);
  foreach (CXCursor, instance, instances) try_operators(parser, *instance, &instances);
  read_queued_members(parser);
}
