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

static CXType without_arrays(CXType written) {
  CXType type = clang_getCanonicalType(written);
  return type.kind == CXType_ConstantArray ? without_arrays(clang_getArrayElementType(type)) : type;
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

/* ---- Copies that would share what a destructor frees ---- */

static enum CXChildVisitResult find_call(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent, (void)data;
  return cursor.kind == CXCursor_CallExpr || cursor.kind == CXCursor_CXXDeleteExpr
             ? CXChildVisit_Break
             : CXChildVisit_Recurse;
}

/* Only the first unit has bodies, so what that one shows is kept. */
static bool may_free(Parser *parser, CXCursor destructor) {
  CXCursor body = clang_getCursorDefinition(destructor);
  const char *name = take(clang_getCursorUSR(destructor));
  if (clang_CXXMethod_isDefaulted(destructor) || clang_CXXMethod_isDefaulted(body) ||
      (has_child(body, CXCursor_CompoundStmt) && !clang_visitChildren(body, find_call, NULL)))
    map_add(&parser->probes->idle_destructors, name);
  return !map_get(&parser->probes->idle_destructors, name);
}

typedef enum Shared { SHARES_NOTHING, SHARES_POINTER, SHARES_WHAT_IT_FREES } Shared;

typedef struct Search {
  Parser *parser;
  bool assigns;
  Map found; /* the Shared of each class so far */
} Search;

static Shared shared_by(Search *search, CXType written);

static Shared shared_by_class(Search *search, CXType type) {
  List members = declared_members(definition_of(type)), parts = fields_and_bases(type);
  bool frees = false;
  foreach (CXCursor, member, members) {
    if (search->assigns ? equal(name_of(*member), "operator=") : is_copy_or_move(*member))
      return SHARES_NOTHING;
    frees |= member->kind == CXCursor_Destructor && may_free(search->parser, *member);
  }
  Shared most = SHARES_NOTHING;
  foreach (CXCursor, part, parts) {
    Shared shared = shared_by(search, clang_getCursorType(*part));
    if (shared > most) most = shared;
  }
  return most && frees ? SHARES_WHAT_IT_FREES : most;
}

static Shared shared_by(Search *search, CXType written) {
  CXType type = without_arrays(written);
  if (type.kind == CXType_Pointer && clang_getPointeeType(type).kind != CXType_FunctionProto)
    return SHARES_POINTER;
  if (type.kind != CXType_Record || is_standard(definition_of(type))) return SHARES_NOTHING;
  const char *key = key_of(definition_of(type));
  Shared *known = map_get(&search->found, key);
  if (known) return *known;
  map_set(&search->found, key, known = NEW(Shared));
  return *known = shared_by_class(search, type);
}

static bool shares_what_it_frees(Parser *parser, CXType type, bool assigns) {
  return shared_by(&(Search){parser, assigns, {0}}, type) == SHARES_WHAT_IT_FREES;
}

void read_copies(Parser *parser, Class *class, CXCursor definition) {
  CXType type = clang_getCursorType(definition);
  class->moves_by_copy = parser->probes->is_complete && !may_move(&(Map){0}, type);
  class->has_shallow_copy = shares_what_it_frees(parser, type, false);
  class->has_shallow_assignment = shares_what_it_frees(parser, type, true);
}
