/* Macros that are brace initializers. The braces are read here. Each value between them is probed
   for its kind, and stays C text for the user's compiler to work out. */
#include <string.h>

#include "reflect/gen/parse/parser.h"

#define PROBE_PREFIX "alb_item_"

enum { MAX_DEPTH = 32, MAX_ITEMS = 4096, MAX_TOKENS = 1 << 16 };

typedef struct Reader {
  Macros *macros;
  List items, expansions;
  const char *problem;
} Reader;

static List part_of(const List *tokens, size_t first, size_t end) {
  return (List){.items = tokens->items + first, .count = end - first};
}

static bool has_at(const List *tokens, size_t index, const char *text) {
  return index < tokens->count && equal(tokens->items[index], text);
}

/* The index after the bracket that closes the one at `index`; or 0 if none does. */
static size_t after_group(const List *tokens, size_t index) {
  for (int depth = 0; index < tokens->count;) {
    const char *token = tokens->items[index++];
    depth += is_one_of(token, "( [ {") - is_one_of(token, ") ] }");
    if (depth <= 0) return depth ? 0 : index;
  }
  return 0;
}

/* The Lists between the commas, inside the group that the tokens from `first` on are. */
static List split_group(const List *tokens, size_t first) {
  List parts = {0};
  size_t end = tokens->count - 1;
  for (size_t start = first + 1, at = start; start < end; start = ++at) {
    while (at < end && !has_at(tokens, at, ",")) at = after_group(tokens, at);
    List *part = NEW(List);
    *part = part_of(tokens, start, at);
    list_add(&parts, part);
  }
  return parts;
}

/* One step of expansion, if the tokens are just one use of a macro. */
static bool expand(Macros *macros, List *tokens) {
  const List *body = tokens->count ? macro_tokens(macros, tokens->items[0]) : NULL;
  if (!body) return false;
  if (!macro_named(macros, tokens->items[0])->takes_arguments) {
    if (tokens->count == 1) *tokens = *body;
    return tokens->items == body->items;
  }
  if (!has_at(tokens, 1, "(") || after_group(tokens, 1) != tokens->count) return false;
  List head = part_of(body, 0, after_group(body, 0)), result = {0};
  List names = split_group(&head, 0), values = split_group(tokens, 1);
  if (names.count != values.count) return false;
  for (size_t i = head.count; i < body->count && result.count < MAX_TOKENS; i++) {
    List replacement = part_of(body, i, i + 1);
    if (is_one_of(body->items[i], "# ## __VA_ARGS__")) return false;
    foreach (List, value, values)
      if (has_at(list_at(&names, value_index), 0, body->items[i])) replacement = *value;
    list_extend(&result, &replacement);
  }
  *tokens = result;
  return true;
}

static void note_expansion(Reader *reader, const List *use, const List *tokens) {
  Expansion *expansion = NEW(Expansion);
  *expansion = (Expansion){join(use, " "), join(tokens, " ")};
  list_add(&reader->expansions, expansion);
}

/* Expands the tokens if that makes them a list in braces. Inside a list, `(T){...}` is one too. */
static bool to_braces(Reader *reader, List *tokens, bool is_inner) {
  List tried = *tokens;
  for (int depth = 0; depth < MAX_DEPTH; depth++) {
    bool is_wrapped = has_at(&tried, 0, "(") && after_group(&tried, 0) == tried.count;
    if (is_inner && is_wrapped) tried = part_of(&tried, 1, tried.count - 1);
    size_t first = is_inner && has_at(&tried, 0, "(") ? after_group(&tried, 0) : 0;
    if (has_at(&tried, first, "{") && after_group(&tried, first) == tried.count) {
      if (depth) note_expansion(reader, tokens, &tried);
      *tokens = part_of(&tried, first, tried.count);
      return true;
    }
    if (!expand(reader->macros, &tried)) break;
  }
  return false;
}

static Item *add_item(Reader *reader, alb_item_kind kind, const char *key) {
  Item *item = NEW(Item);
  *item = (Item){.kind = kind, .key = key};
  list_add(&reader->items, item);
  if (reader->items.count > MAX_ITEMS) reader->problem = format("it has over %d values", MAX_ITEMS);
  return item;
}

static void read_list(Reader *reader, const List *braces, int depth);

/* `.size.x = 1` is read as `.size = {.x = 1}`. */
static void read_value(Reader *reader, List tokens, const char *key, int depth) {
  if (depth > MAX_DEPTH) {
    reader->problem = format("its braces nest more than %d deep", MAX_DEPTH);
  } else if (has_at(&tokens, 0, ".") && tokens.count > 2) {
    add_item(reader, ALB_ITEM_LIST, key);
    size_t first = has_at(&tokens, 2, "=") ? 3 : 2;
    read_value(reader, part_of(&tokens, first, tokens.count), tokens.items[1], depth + 1);
    add_item(reader, ALB_ITEM_END, NULL);
  } else if (has_at(&tokens, 0, "[")) {
    reader->problem = "it has an array designator";
  } else if (to_braces(reader, &tokens, true)) {
    add_item(reader, ALB_ITEM_LIST, key);
    read_list(reader, &tokens, depth + 1);
  } else if (tokens.count && is_expression(reader->macros, &tokens)) {
    add_item(reader, ALB_ITEM_INTEGER, key)->value = join(&tokens, " ");
  } else {
    reader->problem = "it is not a constant";
  }
}

static void read_list(Reader *reader, const List *braces, int depth) {
  List parts = split_group(braces, 0);
  bool has_names = false;
  foreach (List, part, parts) {
    bool is_named = has_at(part, 0, ".") && part->count > 2;
    if (has_names && !is_named) reader->problem = "a value with no name follows a named one";
    if (reader->problem) return;
    has_names = is_named;
    size_t first = !is_named ? 0 : has_at(part, 2, "=") ? 3 : 2;
    read_value(reader, part_of(part, first, part->count), is_named ? part->items[1] : NULL, depth);
  }
  add_item(reader, ALB_ITEM_END, NULL);
}

bool read_initializer(Macros *macros, Decl *macro) {
  Reader reader = {.macros = macros};
  List tokens = {0};
  list_add(&tokens, macro->c_name);
  if (macro->takes_arguments || !to_braces(&reader, &tokens, false)) return false;
  foreach (const char, token, tokens)
    if (equal(token, ";")) return false; /* a block of statements */
  read_list(&reader, &tokens, 0);
  macro->problem = reader.problem;
  macro->expansions = reader.expansions;
  if (!reader.problem) macro->items = reader.items;
  return true;
}

void add_item_probes(Text *lines, const Decl *macro) {
  foreach (Item, item, macro->items)
    if (item->value)
      text_add(lines,
               "#ifdef %s\nstatic const __auto_type " PROBE_PREFIX "%zu_%s = (%s);\n#endif\n",
               macro->c_name, item_index, macro->c_name, item->value);
}

static const char *read_kind(Item *item, CXCursor probe) {
  CXType type = clang_getCanonicalType(clang_getCursorType(probe));
  CXCursor value = innermost(probe);
  if (type.kind >= CXType_Float && type.kind <= CXType_LongDouble) {
    item->kind = ALB_ITEM_REAL;
  } else if (value.kind == CXCursor_StringLiteral) {
    item->kind = ALB_ITEM_TEXT;
    if (clang_Type_getSizeOf(clang_getPointeeType(type)) != 1) return "it holds a wide string";
  } else if (type.kind == CXType_Pointer) {
    item->kind = ALB_ITEM_POINTER;
    if (uses_symbol(probe)) return format("it holds an address: %s", item->value);
  } else if (type.kind != CXType_Enum && (type.kind < CXType_Bool || type.kind > CXType_LongLong)) {
    return format("%s is no number, string or pointer", item->value);
  }
  return NULL;
}

const char *read_item_probes(const Decl *macro, const Map *probes, const char ***complaints) {
  const char *problem = NULL;
  foreach (Item, item, macro->items) {
    if (!item->value) continue;
    const CXCursor *probe =
        map_get(probes, format(PROBE_PREFIX "%zu_%s", item_index, macro->c_name));
    if (!problem && (*complaints)[1]) problem = format("%s is not a constant", item->value);
    if (!problem) problem = probe ? read_kind(item, *probe) : "the headers undefine it";
    *complaints += LINES_PER_PROBE;
  }
  return problem;
}
