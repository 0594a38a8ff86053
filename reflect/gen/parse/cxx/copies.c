/* What the copy, move and assignment that C++ supplies to a class would do. */
#include "reflect/gen/parse/cxx/cxx.h"

bool is_constructor_template(CXCursor cursor) {
  return cursor.kind == CXCursor_FunctionTemplate &&
         clang_getTemplateCursorKind(cursor) == CXCursor_Constructor;
}

bool is_copy_or_move(CXCursor cursor) {
  return cursor.kind == CXCursor_Constructor && (clang_CXXConstructor_isCopyConstructor(cursor) ||
                                                 clang_CXXConstructor_isMoveConstructor(cursor));
}

CXType without_arrays(CXType written) {
  CXType type = clang_getCanonicalType(written);
  return type.kind == CXType_ConstantArray ? without_arrays(clang_getArrayElementType(type)) : type;
}

bool is_const_char(CXType canonical) {
  return (canonical.kind == CXType_Char_S || canonical.kind == CXType_Char_U) &&
         clang_isConstQualifiedType(canonical);
}

static CXCursor definition_of(CXType record) {
  return clang_getCursorDefinition(clang_getTypeDeclaration(record));
}

List fields_and_bases(CXType record) {
  List parts = fields_of(record), members = declared_members(definition_of(record));
  foreach (CXCursor, member, members)
    if (member->kind == CXCursor_CXXBaseSpecifier) list_add(&parts, member);
  return parts;
}

/* ---- Moves ---- */

/* C++ supplies no move constructor to a class that declares a destructor or a copy. One that it
   does supply only copies, unless a base or a field can be moved. */
static bool may_move(Map *seen, CXType written) {
  CXType type = without_arrays(written);
  if (type.kind != CXType_Record)
    return type.kind == CXType_Unexposed || type.kind == CXType_RValueReference;
  if (!map_add(seen, key_of(definition_of(type)))) return false;
  List members = declared_members(definition_of(type));
  bool has_none_supplied = false;
  foreach (CXCursor, member, members) {
    if (clang_CXXConstructor_isMoveConstructor(*member) || is_constructor_template(*member))
      return true;
    has_none_supplied |= member->kind == CXCursor_Destructor || is_copy_or_move(*member);
  }
  List parts = has_none_supplied ? (List){0} : fields_and_bases(type);
  foreach (CXCursor, part, parts)
    if (may_move(seen, clang_getCursorType(*part))) return true;
  return false;
}

/* ---- Destructors that free nothing ---- */

static enum CXChildVisitResult find_call(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent, (void)data;
  return cursor.kind == CXCursor_CallExpr || cursor.kind == CXCursor_CXXDeleteExpr
             ? CXChildVisit_Break
             : CXChildVisit_Recurse;
}

static enum CXChildVisitResult note_if_idle(CXCursor cursor, CXCursor parent, CXClientData idle) {
  (void)parent;
  if (cursor.kind == CXCursor_Destructor && clang_isCursorDefinition(cursor) &&
      (clang_CXXMethod_isDefaulted(cursor) || !clang_visitChildren(cursor, find_call, NULL)))
    map_add(idle, take(clang_getCursorUSR(cursor)));
  bool is_scope = is_class(cursor) || cursor.kind == CXCursor_ClassTemplate ||
                  cursor.kind == CXCursor_ClassTemplatePartialSpecialization ||
                  (is_block(cursor) && !equal(name_of(cursor), "std"));
  return is_scope ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

Map idle_destructors(const Unit *unit) {
  Map idle = {0};
  clang_visitChildren(clang_getTranslationUnitCursor(unit->clang), note_if_idle, &idle);
  return idle;
}

bool may_free(const Parser *parser, CXCursor member) {
  return member.kind == CXCursor_Destructor && !clang_CXXMethod_isDefaulted(member) &&
         !map_get(&parser->probes->idle_destructors, take(clang_getCursorUSR(member)));
}

/* ---- Copies that would share what a destructor frees ---- */

typedef enum Shared { SHARES_NOTHING, SHARES_POINTER, SHARES_WHAT_IT_FREES } Shared;

typedef struct Search {
  const Parser *parser;
  bool assigns;
  List *freeing; /* as in Class */
  Map found;     /* the Shared of each class so far */
} Search;

static Shared shared_by(Search *search, CXType written);

static bool is_copy_assignment(CXCursor member) {
  if (member.kind != CXCursor_CXXMethod || !equal(name_of(member), "operator=")) return false;
  CXType source = clang_getCanonicalType(clang_getArgType(clang_getCursorType(member), 0));
  if (source.kind == CXType_LValueReference || source.kind == CXType_RValueReference)
    source = clang_getPointeeType(source);
  return equal(name_of(clang_getTypeDeclaration(source)),
               name_of(clang_getCursorSemanticParent(member)));
}

/* A container's copy shares what the copies of its elements do. */
static Shared shared_by_standard(Search *search, CXType type) {
  Shared most = SHARES_NOTHING;
  if (is_one_of(name_of(clang_getTypeDeclaration(type)), "unique_ptr shared_ptr weak_ptr span"))
    return most;
  for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++) {
    Shared shared = shared_by(search, clang_Type_getTemplateArgumentAsType(type, (unsigned)i));
    if (shared > most) most = shared;
  }
  return most;
}

static Shared shared_by_class(Search *search, CXType type) {
  List members = declared_members(definition_of(type)), parts = fields_and_bases(type);
  bool frees = false;
  foreach (CXCursor, member, members) {
    if (search->assigns ? is_copy_assignment(*member) : is_copy_or_move(*member))
      return SHARES_NOTHING;
    frees |= may_free(search->parser, *member);
  }
  Shared most = SHARES_NOTHING;
  foreach (CXCursor, part, parts) {
    Shared shared = shared_by(search, clang_getCursorType(*part));
    if (shared > most) most = shared;
  }
  const char *name = most && frees ? type_name(type) : NULL;
  if (most && frees) list_add(search->freeing, name ? name : "?");
  return most && frees ? SHARES_WHAT_IT_FREES : most;
}

/* `const char *` is nearly always a literal. */
static bool can_be_freed(CXType target) {
  return target.kind != CXType_FunctionProto && !is_const_char(target);
}

static Shared shared_by(Search *search, CXType written) {
  CXType type = without_arrays(written);
  if (type.kind == CXType_Pointer || type.kind == CXType_LValueReference)
    return can_be_freed(clang_getPointeeType(type)) ? SHARES_POINTER : SHARES_NOTHING;
  if (type.kind != CXType_Record) return SHARES_NOTHING;
  const char *key = key_of(clang_getTypeDeclaration(type));
  Shared *known = map_get(&search->found, key);
  if (known) return *known;
  map_set(&search->found, key, known = NEW(Shared));
  return *known = is_standard(clang_getTypeDeclaration(type)) ? shared_by_standard(search, type)
                                                              : shared_by_class(search, type);
}

static bool shares_what_it_frees(const Parser *parser, Class *class, CXType type, bool assigns) {
  Search search = {parser, assigns, &class->freeing, {0}};
  return shared_by(&search, type) == SHARES_WHAT_IT_FREES;
}

void read_copies(const Parser *parser, Class *class, CXCursor definition) {
  CXType type = clang_getCursorType(definition);
  class->moves_by_copy = !may_move(&(Map){0}, type);
  if (is_standard(definition)) return;
  class->has_shallow_copy = shares_what_it_frees(parser, class, type, false);
  class->has_shallow_assignment = shares_what_it_frees(parser, class, type, true);
}
