/* Declarations with their annotations, and the members of structs, unions and enums. */
#include <string.h>

#include "reflect/gen/parse/cxx/cxx.h"
#include "reflect/gen/recovered.h"

#define ANNOTATION_PREFIX "albedo:"

typedef struct Unread {
  Type *type;
  CXCursor definition;
} Unread;

/* What a field takes from the anonymous structs and unions around it. */
typedef struct Enclosure {
  List words;
  bool is_first, overlaps;
} Enclosure;

void read_words(Parser *parser, Decl *decl, CXCursor cursor) {
  if (!clang_Cursor_hasAttrs(cursor)) return;
  size_t known = decl->words.count;
  List children = children_of(cursor);
  foreach (CXCursor, child, children) {
    const char *text = child->kind == CXCursor_AnnotateAttr ? name_of(*child) : "";
    if (parser->module->library && starts_with(text, NOTE))
      add_note(parser, decl, text + strlen(NOTE));
    if (starts_with(text, ANNOTATION_PREFIX))
      add_words(decl, text + strlen(ANNOTATION_PREFIX), place_of(parser->unit, *child));
  }
  for (; known < decl->words.count; known++) list_add(&parser->words, decl->words.items[known]);
}

void describe(Parser *parser, Decl *decl, CXCursor cursor) {
  decl->name = decl->c_name = name_of(cursor);
  decl->place = place_of(parser->unit, cursor);
  if (decl->role != ROLE_PARAMETER) decl->doc = doc_of(parser->unit, cursor);
  if (clang_getCursorAvailability(cursor) == CXAvailability_NotAvailable)
    decl->problem = format("%s is marked unavailable", decl->c_name);
  if (clang_isInvalidDeclaration(cursor) && !is_class(cursor))
    decl->problem = format("the parser cannot read %s", decl->c_name);
  if (cursor.kind == CXCursor_EnumConstantDecl && parser->module->is_cxx) {
    decl->name = decl->c_name = cxx_name(cursor);
    decl->scope = read_scope(parser, cursor);
  }
  if (cursor.kind == CXCursor_EnumConstantDecl)
    decl->value = clang_getEnumConstantDeclValue(cursor);
  read_words(parser, decl, cursor);
}

Decl *read_decl(Parser *parser, Role role, CXCursor cursor) {
  Decl *decl = NEW(Decl);
  decl->role = role;
  describe(parser, decl, cursor);
  return decl;
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData list) {
  list_add(list, keep(field));
  return CXVisit_Continue;
}

List fields_of(CXType record) {
  List fields = {0};
  clang_Type_visitFields(record, add_field, &fields);
  if (fields.count) return fields;
  /* clang lists none for a struct in which it found an error. */
  List children = children_of(clang_getTypeDeclaration(record));
  foreach (CXCursor, child, children)
    if (child->kind == CXCursor_FieldDecl) list_add(&fields, child);
  return fields;
}

static void read_fields(Parser *parser, Type *owner, CXType record, Enclosure enclosure);

static void flatten(Parser *parser, Type *owner, CXType record, Enclosure enclosure) {
  Decl anonymous = {0};
  list_extend(&anonymous.words, &enclosure.words);
  read_words(parser, &anonymous, clang_getTypeDeclaration(record));
  enclosure.words = anonymous.words;
  read_fields(parser, owner, record, enclosure);
}

static void read_field(Parser *parser, Type *owner, CXCursor cursor, Enclosure enclosure) {
  Decl *field = read_decl(parser, ROLE_FIELD, cursor);
  field->owner = &owner->decl;
  field->is_first = enclosure.is_first;
  field->overlaps = enclosure.overlaps;
  field->is_bit_field = clang_Cursor_isBitField(cursor);
  list_extend(&field->words, &enclosure.words);
  const char *expression = format("((%s *)0)->%s", owner->spelling, field->c_name);
  field->type = read_value_type(parser, clang_getCursorType(cursor), field, cursor,
                                field->is_bit_field ? NULL : expression);
  if (type_of(field)->is_reference) field->problem = "it is a reference";
  list_add(&owner->members, field);
}

static void read_fields(Parser *parser, Type *owner, CXType record, Enclosure enclosure) {
  enclosure.overlaps |= clang_getTypeDeclaration(record).kind == CXCursor_UnionDecl;
  List fields = fields_of(record);
  foreach (CXCursor, field, fields) {
    CXType type = clang_getCanonicalType(clang_getCursorType(*field));
    const char *name = name_of(*field);
    if (clang_getCXXAccessSpecifier(*field) > CX_CXXPublic || starts_with(name, FILLER))
      owner->is_partial = true;
    else if (*name && !strchr(name, '('))
      read_field(parser, owner, *field, enclosure);
    else if (type.kind == CXType_Record)
      flatten(parser, owner, type, enclosure);
    enclosure.is_first = false;
  }
}

static void read_enumerators(Parser *parser, Type *owner, CXCursor definition) {
  List children = children_of(definition);
  foreach (CXCursor, child, children) {
    if (child->kind != CXCursor_EnumConstantDecl || starts_with(name_of(*child), FILLER)) continue;
    Decl *enumerator = read_decl(parser, ROLE_ENUMERATOR, *child);
    enumerator->owner = &owner->decl;
    enumerator->type = owner->decl.type;
    list_add(&owner->members, enumerator);
  }
}

void queue_members(Parser *parser, Type *type, CXCursor definition) {
  Unread *unread = NEW(Unread);
  *unread = (Unread){type, definition};
  list_add(&parser->unread, unread);
}

void read_queued_members(Parser *parser) {
  foreach (Unread, unread, parser->unread) {
    if (unread->type->kind == ALB_KIND_ENUM)
      read_enumerators(parser, unread->type, unread->definition);
    else
      read_fields(parser, unread->type, clang_getCursorType(unread->definition),
                  (Enclosure){.is_first = true});
    if (unread->type->cxx) read_class(parser, unread->type, unread->definition);
  }
  parser->unread = (List){0};
}
