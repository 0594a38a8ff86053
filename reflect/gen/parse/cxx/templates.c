/* Finds the members of instantiations, through probes. */
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/parse/cxx/cxx.h"

#define PROBE_PREFIX "alb_instance_"

/* Each round parses the headers again. What is first used after these stays opaque. */
enum { MAX_ROUNDS = 5 };

bool is_instantiated(CXCursor cursor) {
  return !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(cursor));
}

const CXCursor *probe(Parser *parser, const char *text) {
  Probes *probes = parser->probes;
  const char *name = map_get(&probes->numbers, text);
  if (name) return map_get(&probes->cursors, name);
  name = format(PROBE_PREFIX "%zu", probes->numbers.count);
  map_set(&probes->numbers, text, name);
  List parts = split(text, '@');
  text_add(&probes->lines, "%s\n", join(&parts, name));
  probes->has_grown = true;
  return NULL;
}

CXCursor pattern_of(CXCursor cursor) {
  for (;;) {
    cursor = clang_getSpecializedCursorTemplate(cursor);
    CXCursor definition = clang_getCursorDefinition(cursor);
    if (clang_Cursor_isNull(cursor) || !clang_Cursor_isNull(definition)) return definition;
  }
}

static bool is_member(CXCursor cursor) {
  return cursor.kind == CXCursor_CXXBaseSpecifier ||
         (clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_TemplateTypeParameter &&
          cursor.kind != CXCursor_NonTypeTemplateParameter &&
          cursor.kind != CXCursor_TemplateTemplateParameter);
}

static List own_members(CXCursor cursor) {
  List members = {0}, children = children_of(cursor);
  foreach (CXCursor, child, children)
    if (is_member(*child)) list_add(&members, child);
  return members;
}

/* An instantiation shows no members, and nor does `template <> struct List<> {}`. Only its printed
   form tells that from an explicit instantiation. An implicit one has its pattern's place. */
static bool has_members_of_pattern(CXCursor definition) {
  CXCursor pattern = pattern_of(definition);
  if (clang_Cursor_isNull(pattern) || own_members(definition).count) return false;
  if (clang_equalLocations(clang_getCursorLocation(definition), clang_getCursorLocation(pattern)))
    return true;
  const char *printed = take(clang_getCursorPrettyPrinted(definition, NULL));
  return !ends_with(printed, "{\n}") || strstr(printed, " : ");
}

List declared_members(CXCursor definition) {
  return own_members(has_members_of_pattern(definition) ? pattern_of(definition) : definition);
}

static bool can_be_named(CXCursor member) {
  if (member.kind == CXCursor_CXXMethod || member.kind == CXCursor_VarDecl ||
      member.kind == CXCursor_UsingDeclaration)
    return true;
  if (member.kind == CXCursor_ConversionFunction) return equal(name_of(member), "operator bool");
  return member.kind == CXCursor_EnumDecl && is_identifier(name_of(member));
}

/* Spells a base with the instance's arguments. Gives NULL unless its own are plain types. */
static const char *base_in_full(CXType base, CXCursor pattern, CXCursor instance) {
  static const char parameter[] = "type-parameter-0-";
  if (base.kind == CXType_Record) return type_name(base);
  /* libclang spells a dependent template without its scope. */
  CXCursor template = clang_getTypeDeclaration(base);
  const char *text = strchr(take(clang_getTypeSpelling(base)), '<');
  if (pattern.kind != CXCursor_ClassTemplate || template.kind != CXCursor_ClassTemplate || !text ||
      strpbrk(text + 1, "<.") || has_child(pattern, CXCursor_NonTypeTemplateParameter))
    return NULL;
  text = format("%s%s", cxx_name(template), text);
  for (const char *at; (at = strstr(text, parameter));) {
    char *rest;
    unsigned index = (unsigned)strtoul(at + strlen(parameter), &rest, 10);
    CXType argument = clang_Type_getTemplateArgumentAsType(clang_getCursorType(instance), index);
    const char *name = argument.kind == CXType_Invalid ? NULL : type_name(argument);
    if (!name) return NULL;
    text = format("%.*s%s%s", (int)(at - text), text, name, rest);
  }
  return text;
}

/* A class has each base's name as a member, even if the base depends on the arguments. But its own
   name hides that of a base such as `detail::Vec<T>`. */
static const char *base_in_probe(CXCursor base, CXCursor pattern, CXCursor instance) {
  const char *text = take(clang_getTypeSpelling(clang_getCursorType(base)));
  List parameters = children_of(pattern);
  foreach (CXCursor, parameter, parameters) {
    if (parameter->kind != CXCursor_TemplateTypeParameter || !equal(name_of(*parameter), text))
      continue;
    const char *name = type_name(
        clang_Type_getTemplateArgumentAsType(clang_getCursorType(instance), parameter_index));
    if (name && pattern.kind == CXCursor_ClassTemplate) return name;
  }
  const char *own = own_name(text), *name = slice(own, identifier_length(own));
  const char *full =
      equal(name, name_of(pattern))
          ? base_in_full(clang_getCanonicalType(clang_getCursorType(base)), pattern, instance)
          : NULL;
  return full ? full : format("alb_base::%s", name);
}

/* Nothing can derive from a union or a final class. A call whose argument is not known yet names
   all overloads of a method, though not the constructors. */
static const char *probe_by_calls(const Type *type, CXCursor pattern) {
  Text text = {0};
  text_add(&text, "struct @ { char size[sizeof(%s)];", type->spelling);
  Map named = {0};
  List members = own_members(pattern);
  foreach (CXCursor, member, members)
    if (member->kind == CXCursor_CXXMethod &&
        clang_getCXXAccessSpecifier(*member) == CX_CXXPublic && map_add(&named, name_of(*member)))
      text_add(&text, " template <class U> void call%zu(decltype(((%s *)0)->%s(U())) *);",
               member_index, type->spelling, name_of(*member));
  return format("%s };", text_string(&text));
}

static const char *probe_of_pattern(const Type *type, CXCursor pattern, CXCursor instance) {
  Text text = {0};
  if (instance.kind == CXCursor_UnionDecl || has_child(pattern, CXCursor_CXXFinalAttr))
    return probe_by_calls(type, pattern);
  text_add(&text, "struct @ : %s { typedef %s alb_base; using alb_base::alb_base; @() = default;",
           type->decl.c_name, type->spelling);
  Map named = {0};
  List members = own_members(pattern);
  foreach (CXCursor, member, members) {
    if (clang_getCXXAccessSpecifier(*member) != CX_CXXPublic && !clang_CXXMethod_isVirtual(*member))
      continue;
    if (member->kind == CXCursor_CXXBaseSpecifier)
      text_add(&text, " typedef %s alb_base_%zu%s;", base_in_probe(*member, pattern, instance),
               member_index, clang_isVirtualBase(*member) ? "_virtual" : "");
    else if (can_be_named(*member) && map_add(&named, name_of(*member)))
      text_add(&text, " using alb_base::%s;", name_of(*member));
  }
  return format("%s };", text_string(&text));
}

static const char *probe_text(const Type *type, CXCursor instance) {
  return probe_of_pattern(type, pattern_of(instance), instance);
}

/* Its methods are likely to use its nested classes. Asking for those now saves a round. */
static const CXCursor *probe_class(Parser *parser, const Type *type, CXCursor instance) {
  const CXCursor *found = probe(parser, probe_text(type, instance));
  List members = found ? (List){0} : own_members(pattern_of(instance));
  foreach (CXCursor, member, members) {
    if (!is_class(*member) || !is_identifier(name_of(*member)) ||
        !clang_isCursorDefinition(*member) || clang_getCXXAccessSpecifier(*member) != CX_CXXPublic)
      continue;
    Type nested = {.spelling = format("%s::%s", type->decl.c_name, name_of(*member))};
    nested.decl.c_name = nested.spelling;
    probe(parser, probe_of_pattern(&nested, *member, *member));
  }
  return found;
}

void ask_to_instantiate(Parser *parser, const Type *type, CXCursor declaration) {
  if (!clang_Cursor_isNull(pattern_of(declaration))) probe_class(parser, type, declaration);
}

static void add_used(List *members, CXCursor using) {
  CXCursor set = clang_getCursorReferenced(using);
  for (unsigned i = 0; i < clang_getNumOverloadedDecls(set); i++) {
    CXCursor used = clang_getOverloadedDecl(set, i);
    /* A constructor that C++ supplies has its class's place, and not one of its own. */
    if (used.kind != CXCursor_Constructor ||
        !clang_equalLocations(clang_getCursorLocation(used),
                              clang_getCursorLocation(clang_getCursorSemanticParent(used))))
      list_add(members, keep(used));
  }
}

static enum CXChildVisitResult add_called(CXCursor cursor, CXCursor parent, CXClientData members) {
  (void)parent;
  if (cursor.kind != CXCursor_MemberRefExpr) return CXChildVisit_Recurse;
  CXCursor called = clang_getCursorReferenced(cursor);
  if (called.kind == CXCursor_CXXMethod) list_add(members, keep(called));
  add_used(members, cursor);
  return CXChildVisit_Break;
}

List members_of_class(Parser *parser, const Type *type, CXCursor definition) {
  if (!*type->decl.c_name || !has_members_of_pattern(definition)) return own_members(definition);
  List members = {0};
  const CXCursor *found = probe_class(parser, type, definition);
  List lines = found ? children_of(*found) : (List){0};
  foreach (CXCursor, line, lines) {
    if (line->kind == CXCursor_UsingDeclaration) add_used(&members, *line);
    if (line->kind == CXCursor_FunctionTemplate) clang_visitChildren(*line, add_called, &members);
    if (line->kind == CXCursor_TypedefDecl && starts_with(name_of(*line), "alb_base_") &&
        !clang_isInvalidDeclaration(*line))
      list_add(&members, line);
  }
  return members;
}

/* A probe inherits no constructor that has no parameters, but its own is deleted without one. */
bool has_default_for_subclass(Parser *parser, const Type *type, CXCursor definition) {
  if (!has_members_of_pattern(definition)) return false;
  List members = members_of_class(parser, type, definition);
  foreach (CXCursor, member, members)
    if (clang_CXXConstructor_isDefaultConstructor(*member)) return false; /* It is read already. */
  const CXCursor *found = probe(parser, probe_text(type, definition));
  List lines = found ? children_of(*found) : (List){0};
  foreach (CXCursor, line, lines)
    if (line->kind == CXCursor_Constructor)
      return clang_getCursorAvailability(*line) != CXAvailability_NotAvailable;
  return false;
}

static void reopen(Parser *parser, const char *extra_lines) {
  Probes *probes = parser->probes;
  const Options *options = parser->unit->options;
  close_unit(parser->unit);
  parser->unit =
      open_unit_without_bodies(options, format("%s%s", extra_lines, text_string(&probes->lines)));
  probes->cursors = (Map){0};
  foreach (CXCursor, cursor, parser->unit->cursors)
    if (clang_isDeclaration(cursor->kind) && starts_with(name_of(*cursor), PROBE_PREFIX))
      map_set(&probes->cursors, name_of(*cursor), cursor);
}

Unit *open_with_probes(Parser *parser, const char *extra_lines) {
  Probes *probes = parser->probes = NEW(Probes);
  probes->idle_destructors = idle_destructors(parser->unit);
  for (int round = 0; round < MAX_ROUNDS; round++) {
    Parser trial = {.module = NEW(Module), .unit = parser->unit, .probes = probes};
    trial.module->is_cxx = true;
    trial.rules = parser->rules;
    probes->has_grown = false;
    read_cxx_declarations(&trial);
    if (!probes->has_grown && (round || !*extra_lines)) break;
    reopen(parser, extra_lines);
  }
  probes->is_complete = true;
  return parser->unit;
}
