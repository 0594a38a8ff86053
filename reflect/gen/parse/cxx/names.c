/* The qualified names of C++, the same from every version of libclang. */
#include <string.h>

#include "reflect/gen/parse/cxx/cxx.h"

static const char *replaced(const char *text, const char *old, const char *new) {
  for (const char *at; (at = strstr(text, old)) != NULL;)
    text = format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
  return text;
}

static const char *spelling_of(CXType type) {
  const char *text = take(clang_getTypeSpelling(type));
  return replaced(replaced(text, "(anonymous namespace)::", ""), "> >", ">>");
}

const char *type_name(CXType type) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_Record || type.kind == CXType_Enum) /* This drops its qualifiers. */
    type = clang_getCanonicalType(clang_getCursorType(clang_getTypeDeclaration(type)));
  const char *name = spelling_of(type);
  return strstr(name, "(unnamed") || strstr(name, "(anonymous") || strstr(name, "(lambda") ? NULL
                                                                                           : name;
}

const char *key_of(CXCursor cursor) {
  return format("%p", clang_getCanonicalCursor(cursor).data[0]);
}

bool is_class(CXCursor cursor) {
  return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
         cursor.kind == CXCursor_UnionDecl;
}

static bool is_transparent(CXCursor scope) {
  if (scope.kind == CXCursor_Namespace)
    return clang_Cursor_isInlineNamespace(scope) || clang_Cursor_isAnonymous(scope);
  if (scope.kind == CXCursor_EnumDecl) return !clang_EnumDecl_isScoped(scope);
  return scope.kind == CXCursor_LinkageSpec || scope.kind == CXCursor_UnexposedDecl;
}

CXCursor scope_of(CXCursor cursor) {
  do cursor = clang_getCursorSemanticParent(cursor);
  while (is_transparent(cursor));
  return cursor;
}

const char *cxx_name(CXCursor cursor) {
  CXCursor scope = scope_of(cursor);
  const char *prefix = NULL;
  if (scope.kind == CXCursor_Namespace)
    prefix = cxx_name(scope);
  else if (is_class(scope) || scope.kind == CXCursor_EnumDecl)
    prefix = type_name(clang_getCursorType(scope));
  return prefix ? format("%s::%s", prefix, name_of(cursor)) : name_of(cursor);
}

const char *parameter_list(CXType function) {
  List parts = {0};
  for (int i = 0; i < clang_getNumArgTypes(function); i++)
    list_add(&parts, spelling_of(clang_getArgType(function, (unsigned)i)));
  if (clang_isFunctionTypeVariadic(function)) list_add(&parts, "...");
  return format("(%s)", join(&parts, ", "));
}

bool is_public(CXCursor cursor) {
  for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor)) {
    enum CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(cursor);
    if (access == CX_CXXPrivate || access == CX_CXXProtected) return false;
  }
  return true;
}

bool is_standard(CXCursor cursor) {
  CXCursor outermost = cursor;
  for (; clang_isDeclaration(cursor.kind); cursor = scope_of(cursor)) outermost = cursor;
  return outermost.kind == CXCursor_Namespace &&
         is_one_of(name_of(outermost), "std __gnu_cxx __cxxabiv1");
}

static enum CXChildVisitResult find_kind(CXCursor child, CXCursor parent, CXClientData kind) {
  (void)parent;
  return child.kind == *(enum CXCursorKind *)kind ? CXChildVisit_Break : CXChildVisit_Continue;
}

bool has_child(CXCursor cursor, enum CXCursorKind kind) {
  return clang_visitChildren(cursor, find_kind, &kind);
}
