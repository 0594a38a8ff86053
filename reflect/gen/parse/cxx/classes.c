/* The bases, functions and nested declarations of a class. */
#include "reflect/gen/parse/cxx/cxx.h"

/* What decides which constructors C++ supplies. */
typedef struct Survey {
  bool has_constructor, has_copy, has_bases, has_virtuals, has_assignment, has_special_members;
} Survey;

static void omit_base(Parser *parser, Decl *base, const char *reason) {
  base->scope->is_partial = true;
  base->name = base->c_name = format("a base of %s", base->scope->decl.c_name);
  omit(parser->module, base, reason);
}

/* Bases such as std::exception have no data that a script would miss. */
static void skip_standard_base(Parser *parser, Decl *base, const char *name) {
  if (is_one_of(name, "pair tuple optional array vector deque list basic_string map set "
                      "unordered_map unordered_set"))
    omit_base(parser, base, format("std::%s is not supported as a base", name));
}

static void add_base(Parser *parser, Type *type, CXCursor cursor) {
  CXType canonical = clang_getCanonicalType(clang_getCursorType(cursor));
  Decl *base = NEW(Decl);
  *base = (Decl){.role = ROLE_BASE, .place = type->decl.place, .scope = type};
  if (is_standard(clang_getTypeDeclaration(canonical))) {
    skip_standard_base(parser, base, name_of(clang_getTypeDeclaration(canonical)));
    return;
  }
  base->type = read_value_type(parser, canonical, base, cursor, NULL);
  /* A probe gives the class itself for a base such as `Rank<N - 1>`, which it cannot name. */
  if (type_of(base) == type)
    omit_base(parser, base,
              "it has the class's own name, and libclang does not give its arguments");
  if (!type_of(base)->cxx || type_of(base) == type) return;
  base->name = base->c_name =
      format("the base %s of %s", type_of(base)->decl.c_name, type->decl.c_name);
  base->is_virtual = clang_isVirtualBase(cursor) || ends_with(name_of(cursor), "_virtual");
  list_add(&type->cxx->bases, base);
}

/* A probe has a typedef for each public base. */
static bool is_base(CXCursor cursor) {
  return cursor.kind == CXCursor_CXXBaseSpecifier || starts_with(name_of(cursor), "alb_base_");
}

/* The declarations that `using Base::f` brings in. */
static void read_using(Parser *parser, Type *type, CXCursor cursor, Survey *survey) {
  CXCursor set = clang_getCursorReferenced(cursor);
  for (unsigned i = 0; i < clang_getNumOverloadedDecls(set); i++) {
    CXCursor used = clang_getOverloadedDecl(set, i);
    if (used.kind == CXCursor_Constructor) {
      survey->has_special_members = true;
      if (is_copy_or_move(used) || !clang_Cursor_getNumArguments(used)) continue;
      /* With no argument, C++ calls the class's own default constructor. */
      const Decl *inherited = read_callable(parser, used, type, NULL);
      Decl *first = inherited ? list_at(&type_of(inherited)->members, 0) : NULL;
      if (first) first->has_default = false;
    } else if (used.kind == CXCursor_CXXMethod || used.kind == CXCursor_ConversionFunction) {
      read_member(parser, used, type);
    }
  }
}

static void read_friend(Parser *parser, CXCursor cursor) {
  List children = children_of(cursor);
  foreach (CXCursor, child, children)
    if (child->kind == CXCursor_FunctionDecl) read_member(parser, *child, NULL);
}

static void note_member(Survey *survey, CXCursor cursor) {
  survey->has_bases |= is_base(cursor);
  survey->has_virtuals |= clang_CXXMethod_isVirtual(cursor) != 0;
  survey->has_constructor |= cursor.kind == CXCursor_Constructor || is_constructor_template(cursor);
  survey->has_copy |= is_copy_or_move(cursor);
  survey->has_assignment |= equal(name_of(cursor), "operator=");
  survey->has_special_members |= cursor.kind == CXCursor_Destructor || survey->has_assignment;
}

static bool is_function(CXCursor cursor) {
  return cursor.kind == CXCursor_CXXMethod || cursor.kind == CXCursor_Constructor ||
         cursor.kind == CXCursor_ConversionFunction;
}

static void read_members(Parser *parser, Type *type, const List *members, Survey *survey) {
  foreach (CXCursor, member, *members) {
    bool is_open = clang_getCXXAccessSpecifier(*member) == CX_CXXPublic;
    note_member(survey, *member);
    if (member->kind == CXCursor_FriendDecl)
      read_friend(parser, *member);
    else if (is_base(*member) && is_open)
      add_base(parser, type, *member);
    else if (*type->decl.c_name && (is_function(*member) || is_open))
      read_member(parser, *member, type);
  }
  foreach (CXCursor, member, *members) {
    if (member->kind != CXCursor_UsingDeclaration) continue;
    /* Inherited constructors keep their own access, wherever the `using` stands. */
    bool inherits = starts_with(own_name(type->decl.c_name), name_of(*member));
    parser->is_using = clang_getCXXAccessSpecifier(*member) == CX_CXXPublic;
    if (inherits || parser->is_using) read_using(parser, type, *member, survey);
    parser->is_using = false;
  }
}

static void find_parts_of(const Parser *parser, Class *class, CXCursor definition) {
  List fields = fields_of(clang_getCursorType(definition));
  foreach (CXCursor, field, fields) {
    CXType type = clang_getCanonicalType(clang_getCursorType(*field));
    while (type.kind == CXType_ConstantArray) type = clang_getArrayElementType(type);
    const Type *part = map_get(&parser->types, key_of(clang_getTypeDeclaration(type)));
    if (part) list_add(&class->parts, part);
  }
  foreach (Decl, base, class->bases) list_add(&class->parts, type_of(base));
}

void read_class(Parser *parser, Type *type, CXCursor definition) {
  Class *class = type->cxx;
  class->is_abstract = clang_CXXRecord_isAbstract(definition);
  class->is_final = has_child(definition, CXCursor_CXXFinalAttr);
  Survey survey = {0};
  List members = members_of_class(parser, type, definition);
  read_members(parser, type, &members, &survey);
  class->has_implicit_destructor = !survey.has_special_members && !is_instantiated(definition);
  find_parts_of(parser, class, definition);
  if (parser->probes->is_complete) {
    if (!is_standard(definition))
      class->hidden_layout = hash_hidden_members(parser, definition, &members);
    read_pointers(parser, class, definition);
    read_copies(parser, class, definition);
  }
  class->has_copy = survey.has_copy;
  class->has_assignment = survey.has_assignment;
  bool is_aggregate =
      !survey.has_constructor && !survey.has_bases && !survey.has_virtuals && !type->is_partial;
  class->is_plain = is_aggregate && class->is_pod && !survey.has_special_members;
  if (is_aggregate || !*type->decl.c_name) return;
  if (!survey.has_constructor)
    add_implicit_constructor(parser, type, false, ACCESS_PUBLIC);
  else if (has_default_for_subclass(parser, type, definition))
    add_implicit_constructor(parser, type, false, ACCESS_PROTECTED);
  if (!survey.has_copy && !class->is_abstract)
    add_implicit_constructor(parser, type, true, ACCESS_PUBLIC);
}
