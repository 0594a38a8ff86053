/* What a class's members point to, at any depth, in private or not. Each class is searched once,
   however many members hold one. */
#include "reflect/gen/parse/cxx/cxx.h"

static bool find_pointer(Map *seen, CXType written) {
  CXType type = without_arrays(written), target = clang_getPointeeType(type);
  if (target.kind != CXType_Invalid) return target.kind != CXType_FunctionProto;
  if (type.kind != CXType_Record || !map_add(seen, key_of(clang_getTypeDeclaration(type))))
    return false;
  List parts = fields_and_bases(type);
  foreach (CXCursor, part, parts)
    if (find_pointer(seen, clang_getCursorType(*part))) return true;
  return false;
}

/* ---- Pointers to what is not the class's own ---- */

typedef struct Search {
  const Parser *parser;
  Class *class; /* which is told what is found */
  Map seen;
} Search;

static void find_others(Search *search, CXType written, bool is_owned);

/* A standard type owns its elements. A class whose destructor may free is taken to own what its
   pointers lead to, and the search goes on there. */
static void find_in_class(Search *search, CXType type) {
  CXCursor declaration = clang_getTypeDeclaration(type);
  if (is_standard(declaration)) {
    search->class->points_to_text |= equal(name_of(declaration), "basic_string_view");
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
      find_others(search, clang_Type_getTemplateArgumentAsType(type, (unsigned)i), false);
    return;
  }
  bool owns = false;
  List members = declared_members(declaration), parts = fields_and_bases(type);
  foreach (CXCursor, member, members) owns |= may_free(search->parser, *member);
  foreach (CXCursor, part, parts) find_others(search, clang_getCursorType(*part), owns);
}

static void find_others(Search *search, CXType written, bool is_owned) {
  CXType type = without_arrays(written), target = clang_getPointeeType(type);
  if (is_const_char(target))
    search->class->points_to_text = true;
  else if (target.kind == CXType_Record && (!is_owned || type.kind != CXType_Pointer))
    search->class->points_to_class = true;
  else if (target.kind != CXType_Invalid)
    find_others(search, target, false);
  else if (type.kind == CXType_Record &&
           map_add(&search->seen, key_of(clang_getTypeDeclaration(type))))
    find_in_class(search, type);
}

void read_pointers(const Parser *parser, Class *class, CXCursor definition) {
  class->holds_pointer = find_pointer(&(Map){0}, clang_getCursorType(definition));
  find_others(&(Search){parser, class, {0}}, clang_getCursorType(definition), false);
}
