/* What is known of the members of a class that are not reflected. Native reload tells by a hash
   when they have changed. Nothing follows them, so the hash covers every class that they lead to.
 */
#include "reflect/gen/parse/cxx/cxx.h"

typedef struct Layout {
  uint32_t hash;           /* of its own members */
  List parts;              /* of CXCursor: the classes that those mention */
  const void *last_search; /* the declaration of the last class that led to it */
} Layout;

static bool is_array(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

/* The text has no path or line, as the spelling of a nameless type would. */
static void add_type(Text *text, List *parts, CXType written) {
  CXType type = clang_getCanonicalType(written), target = clang_getPointeeType(type);
  text_add(text, "%d(", (int)type.kind);
  if (is_array(type)) {
    text_add(text, "%lld ", clang_getArraySize(type));
    add_type(text, parts, clang_getArrayElementType(type));
  } else if (target.kind != CXType_Invalid) {
    add_type(text, parts, target);
  } else if (type.kind == CXType_Record || type.kind == CXType_Enum) {
    CXCursor declaration = clang_getTypeDeclaration(type);
    if (is_identifier(name_of(declaration))) text_add(text, "%s", name_of(declaration));
    if (!is_standard(declaration)) list_add(parts, keep(declaration));
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
      add_type(text, parts, clang_Type_getTemplateArgumentAsType(type, (unsigned)i));
  }
  text_add(text, ")");
}

static void add_field(Text *text, List *parts, CXCursor field) {
  const char *name = name_of(field);
  text_add(text, "%s %lld %d ", is_identifier(name) ? name : "",
           clang_Cursor_getOffsetOfField(field), clang_getFieldDeclBitWidth(field));
  add_type(text, parts, clang_getCursorType(field));
}

static uint32_t hash_of(const Text *text) { return (uint32_t)alb_hash(text->bytes, text->length); }

static Layout *layout_of(Parser *parser, CXCursor declaration) {
  Layout *layout = map_get(&parser->layouts, key_of(declaration));
  if (layout) return layout;
  map_set(&parser->layouts, key_of(declaration), layout = NEW(Layout));
  Text text = {0};
  List fields = fields_of(clang_getCursorType(declaration));
  List members = declared_members(declaration);
  foreach (CXCursor, field, fields) add_field(&text, &layout->parts, *field);
  foreach (CXCursor, member, members) {
    if (member->kind == CXCursor_CXXBaseSpecifier)
      add_type(&text, &layout->parts, clang_getCursorType(*member));
    else if (member->kind == CXCursor_EnumConstantDecl)
      text_add(&text, "%s=%lld ", name_of(*member), clang_getEnumConstantDeclValue(*member));
    else if (clang_CXXMethod_isVirtual(*member))
      text_add(&text, "%s ", name_of(*member));
  }
  layout->hash = text.length ? hash_of(&text) : 0;
  return layout;
}

/* Only a typedef in a probe stands for a base of an instantiation. */
static bool is_hidden_base(CXCursor member) {
  if (member.kind == CXCursor_TypedefDecl)
    return starts_with(name_of(member), "alb_base_") && ends_with(name_of(member), "_virtual");
  return member.kind == CXCursor_CXXBaseSpecifier &&
         (clang_getCXXAccessSpecifier(member) != CX_CXXPublic || clang_isVirtualBase(member));
}

uint32_t hash_hidden_members(Parser *parser, CXCursor definition, const List *members) {
  Text text = {0};
  List parts = {0}, fields = fields_of(clang_getCursorType(definition));
  foreach (CXCursor, field, fields)
    if (clang_getCXXAccessSpecifier(*field) > CX_CXXPublic) add_field(&text, &parts, *field);
  foreach (CXCursor, member, *members)
    if (is_hidden_base(*member)) add_type(&text, &parts, clang_getCursorType(*member));
  if (!text.length) return 0;
  uint32_t hash = hash_of(&text);
  foreach (CXCursor, part, parts) {
    Layout *layout = layout_of(parser, *part);
    if (layout->last_search == definition.data[0]) continue;
    layout->last_search = definition.data[0];
    hash = 31 * hash + layout->hash;
    list_extend(&parts, &layout->parts);
  }
  return hash;
}
