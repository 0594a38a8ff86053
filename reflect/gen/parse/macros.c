/* Finds the macros that are constants. Each is tried as the initialiser of a variable, which gives
   its type; its value is left to the user's compiler. */
#include <string.h>

#include "reflect/gen/parse/parser.h"

#define PROBE_PREFIX "alb_probe_"

enum { MAX_MACRO_DEPTH = 500 };

/* Every member in <albedo/descriptor.h> and <albedo/container.h>, and their parameters. */
static const char descriptor_names[] =
    "kinds integers numbers text key container release word param name doc spelling read_bits "
    "attributes "
    "attribute_count type offset size value fields enumerators params thunk count align target "
    "kind flags params_named address signature function integer real storage version types "
    "type_count functions function_count spelled_functions spelled_function_count variables "
    "skipped pointer length variable_count parts part_count get resize find insert remove field "
    "index result args object cxx bases base_count construct destroy copy "
    "move assign subclass guard cast library build_id";

typedef struct Macro {
  Decl decl;
  CXCursor cursor; /* valid only while the first unit is open */
  List tokens;     /* of its body */
  bool is_read, is_visited;
  bool is_safe;               /* its expansion cannot disturb the probes that follow it */
  bool has_value, is_defined; /* an integer, in its Decl; and still so at the end of the headers */
  bool is_shadow;             /* it is undefined in the generated C */
} Macro;

struct Macros {
  Unit *unit; /* the first */
  Map by_name;
  List reflected; /* in order */
  List probed;
  bool is_cxx;
};

static void read_tokens(Unit *unit, Macro *macro) {
  CXToken *tokens;
  unsigned count;
  clang_tokenize(unit->clang, clang_getCursorExtent(macro->cursor), &tokens, &count);
  for (unsigned i = 1; i < count; i++)
    if (clang_getTokenKind(tokens[i]) != CXToken_Comment)
      list_add(&macro->tokens, take(clang_getTokenSpelling(unit->clang, tokens[i])));
  clang_disposeTokens(unit->clang, tokens, count);
}

static bool is_balanced(const List *tokens) {
  static const char opening[] = "([{", closing[] = ")]}";
  char *open = allocate(tokens->count + 1);
  size_t depth = 0;
  foreach (const char, token, *tokens) {
    if (is_one_of(token, "; _Pragma") || (equal(token, "{") && token_index == 0)) return false;
    if (equal(token, ",") && !depth) return false;
    if (is_one_of(token, "( [ {")) open[++depth] = closing[strchr(opening, *token) - opening];
    if (is_one_of(token, ") ] }") && open[depth--] != *token) return false;
  }
  return depth == 0;
}

static bool is_safe(Unit *unit, Macros *macros, Macro *macro, unsigned depth) {
  if (macro->is_read) return macro->is_safe;
  if (depth > MAX_MACRO_DEPTH) return false;
  macro->is_read = true;
  read_tokens(unit, macro);
  macro->is_safe = is_balanced(&macro->tokens);
  foreach (const char, token, macro->tokens) {
    Macro *used = map_get(&macros->by_name, token);
    if (used && !is_safe(unit, macros, used, depth + 1)) macro->is_safe = false;
  }
  return macro->is_safe;
}

static void describe_macro(Unit *unit, Macro *macro) {
  macro->decl.place = place_of(unit, macro->cursor);
  macro->decl.doc = doc_of(unit, macro->cursor);
}

Decl *macro_named(const Macros *macros, const char *name) {
  Macro *macro = map_get(&macros->by_name, name);
  if (macro && !macro->decl.place.path) describe_macro(macros->unit, macro);
  return macro ? &macro->decl : NULL;
}

const List *macro_tokens(Macros *macros, const char *name) {
  Macro *macro = map_get(&macros->by_name, name);
  if (!macro) return NULL;
  is_safe(macros->unit, macros, macro, 0); /* which reads them */
  return &macro->tokens;
}

List macro_names(const Macros *macros) {
  List names = {0};
  foreach (Macro, macro, macros->reflected) list_add(&names, macro->decl.name);
  return names;
}

bool is_expression(Macros *macros, const List *tokens) {
  foreach (const char, token, *tokens) {
    Macro *used = map_get(&macros->by_name, token);
    if (used && !is_safe(macros->unit, macros, used, 0)) return false;
  }
  return is_balanced(tokens);
}

/* clang_Cursor_isMacroFunctionLike looks at the last definition, and knows no undefined macro. */
static bool has_parameters(Unit *unit, const Macro *macro) {
  unsigned offset;
  const Source *source = source_at(unit, clang_getCursorLocation(macro->cursor), &offset);
  size_t end = offset + strlen(macro->decl.name);
  if (!source->text) return clang_Cursor_isMacroFunctionLike(macro->cursor);
  return end < source->length && source->text[end] == '(';
}

static void add_declared_names(Unit *unit, const List *cursors, Map *names) {
  foreach (CXCursor, cursor, *cursors) {
    if (!clang_isDeclaration(cursor->kind) || !source_of(unit, *cursor)->is_reflected) continue;
    List children = cursor->kind == CXCursor_EnumDecl ? children_of(*cursor) : (List){0};
    add_declared_names(unit, &children, names);
    if (cursor->kind == CXCursor_FunctionDecl || cursor->kind == CXCursor_VarDecl ||
        cursor->kind == CXCursor_EnumConstantDecl)
      map_add(names, name_of(*cursor));
  }
}

Macros *find_macros(Unit *unit) {
  Map declared = {0}; /* A macro of any header may replace one of these. */
  add_declared_names(unit, &unit->cursors, &declared);
  Macros *macros = NEW(Macros);
  macros->unit = unit;
  macros->is_cxx = unit->options->compiler->is_cxx;
  List all = {0};
  foreach (CXCursor, cursor, unit->cursors) {
    if (cursor->kind != CXCursor_MacroDefinition) continue;
    Macro *macro = NEW(Macro);
    macro->cursor = *cursor;
    macro->decl.role = ROLE_MACRO;
    macro->decl.name = macro->decl.c_name = name_of(*cursor);
    macro->decl.takes_arguments = has_parameters(unit, macro);
    map_set(&macros->by_name, macro->decl.name, macro);
    bool may_replace = !macro->decl.takes_arguments && map_get(&declared, macro->decl.name);
    if (may_replace || source_of(unit, *cursor)->is_reflected) list_add(&all, macro);
  }
  foreach (Macro, macro, all) {
    if (map_get(&macros->by_name, macro->decl.name) != macro) continue;
    bool may_probe = is_safe(unit, macros, macro, 0) && !macro->decl.takes_arguments;
    if (!macro->tokens.count) continue;
    describe_macro(unit, macro);
    list_add(&macros->reflected, macro);
    if (!read_initializer(macros, &macro->decl) && may_probe) list_add(&macros->probed, macro);
  }
  return macros;
}

const char *probe_lines(const Macros *macros) {
  Text text = {0};
  foreach (Macro, macro, macros->probed)
    text_add(&text, "#ifdef %s\nstatic %s " PROBE_PREFIX "%s = (%s);\n#endif\n", macro->decl.name,
             macros->is_cxx ? "constexpr auto" : "const __auto_type", macro->decl.name,
             macro->decl.name);
  foreach (Macro, macro, macros->reflected) add_item_probes(&text, &macro->decl);
  return text_string(&text);
}

CXCursor innermost(CXCursor cursor) {
  do {
    List children = children_of(cursor);
    if (!children.count) break;
    cursor = *(CXCursor *)children.items[children.count - 1];
  } while (cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_UnexposedExpr);
  return cursor;
}

static enum CXChildVisitResult find_symbol(CXCursor cursor, CXCursor parent, CXClientData unused) {
  (void)parent, (void)unused;
  if (cursor.kind == CXCursor_UnaryExpr) return CXChildVisit_Continue; /* sizeof */
  bool is_symbol = cursor.kind == CXCursor_DeclRefExpr &&
                   clang_getCursorReferenced(cursor).kind != CXCursor_EnumConstantDecl;
  return is_symbol ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool uses_symbol(CXCursor cursor) { return clang_visitChildren(cursor, find_symbol, NULL); }

static const char *stand_for(Decl *macro, const char *name) {
  macro->stands_for = name;
  return format("it stands for %s", name);
}

/* Gives the macro its type, or tells why it has none. */
static const char *read_probe(Parser *parser, Decl *decl, CXCursor probe) {
  CXCursor value = innermost(probe);
  CXType type = clang_getCursorType(value);
  enum CXTypeKind kind = clang_getCanonicalType(type).kind;
  bool is_string = value.kind == CXCursor_StringLiteral;
  bool is_array = kind == CXType_ConstantArray || kind == CXType_IncompleteArray;
  if (uses_symbol(probe) && (kind < CXType_Bool || kind > CXType_LongDouble))
    return value.kind == CXCursor_DeclRefExpr ? stand_for(decl, name_of(value))
                                              : "it stands for a function or variable";
  if ((is_array && !is_string) ||
      (kind == CXType_Record && value.kind != CXCursor_CompoundLiteralExpr))
    return "it is not a constant";
  decl->type = read_value_type(parser, type, decl, probe, NULL);
  if (!is_string) return NULL;
  return resolve(type_of(decl)->target).type->kind == ALB_KIND_CHAR ? NULL : "it is a wide string";
}

static void add_names(Map *set, const List *decls) {
  foreach (Decl, decl, *decls) map_set(set, decl->c_name, decl);
}

static Map value_names(const Module *module) {
  Map names = {0};
  add_names(&names, &module->functions);
  add_names(&names, &module->variables);
  foreach (Type, type, module->types)
    if (type->kind == ALB_KIND_ENUM) add_names(&names, &type->members);
  return names;
}

/* The probe of a macro for a variable fails, so this follows its tokens. NULL if it is not one. */
static const char *variable_meant(const Module *module, Macros *macros, const Macro *macro) {
  const char *name = NULL;
  for (unsigned depth = 0; macro && depth < MAX_MACRO_DEPTH; depth++) {
    const List *tokens = &macro->tokens;
    bool is_wrapped = tokens->count == 3 && equal(tokens->items[0], "(");
    if ((tokens->count != 1 && !is_wrapped) || macro->decl.takes_arguments) return NULL;
    name = tokens->items[is_wrapped];
    macro = map_get(&macros->by_name, name);
  }
  return name && map_get(&module->externals, name) ? name : NULL;
}

static bool integer_value(CXCursor probe, long long *value) {
  CXEvalResult result = clang_Cursor_Evaluate(probe);
  if (!result) return false;
  bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
  if (is_integer) *value = clang_EvalResult_getAsLongLong(result);
  clang_EvalResult_dispose(result);
  return is_integer;
}

static void read_probes(Parser *parser, Macros *macros) {
  Map probes = variables_by_name(parser->unit);
  size_t count = macros->probed.count;
  foreach (Macro, macro, macros->reflected) count += macro->decl.items.count;
  const char **complaints = complaints_by_line(parser->unit, count * LINES_PER_PROBE);
  const char **of_items = complaints + macros->probed.count * LINES_PER_PROBE;
  foreach (Macro, macro, macros->reflected) {
    if (!macro->decl.items.count) continue;
    macro->decl.problem = read_item_probes(&macro->decl, &probes, &of_items);
    macro->decl.type.type = builtin_type(parser->module, ALB_T_INT);
  }
  foreach (Macro, macro, macros->probed) {
    const CXCursor *probe = map_get(&probes, format(PROBE_PREFIX "%s", macro->decl.name));
    Decl *decl = &macro->decl;
    const char *complaint = complaints[macro_index * LINES_PER_PROBE + 1];
    macro->is_defined = probe || complaint;
    macro->has_value = probe && !complaint && integer_value(*probe, &decl->value);
    if (complaint) {
      const char *variable = variable_meant(parser->module, macros, macro);
      if (variable) decl->problem = stand_for(decl, variable);
    } else {
      decl->problem = probe ? read_probe(parser, decl, *probe) : "the headers undefine it";
    }
  }
}

/* Whether C code that uses the name gets something other than the declaration. */
static bool replaces(const Macro *macro, const Decl *declared) {
  const Decl *decl = &macro->decl;
  if (!macro->is_defined) return false;
  if (decl->stands_for) return !equal(decl->stands_for, decl->name);
  if (macro->has_value) return declared->external || decl->value != declared->value;
  if (decl->type.type) return true;
  foreach (const char, token, macro->tokens)
    if (equal(token, decl->name)) return false; /* It is taken for a cast of the declaration. */
  return true;
}

void read_macros(Parser *parser, Macros *macros) {
  read_probes(parser, macros);
  read_queued_members(parser);
  Map taken = value_names(parser->module);
  foreach (Macro, macro, macros->reflected) {
    Decl *decl = &macro->decl;
    if (equal(join(&macro->tokens, " "), decl->name)) continue; /* #define RED RED */
    Decl *declared = map_get(&taken, decl->name);
    if (declared && replaces(macro, declared)) {
      declared->problem = "a macro replaces it";
      declared = NULL;
    }
    if (macro->decl.takes_arguments)
      decl->problem = "it takes arguments";
    else if (declared)
      decl->problem = "a declaration has this name";
    else if (!decl->problem && !decl->type.type)
      decl->problem = "it is not a constant";
    list_add(&parser->module->variables, decl);
  }
}

static void note_name(Module *module, Macros *macros, const char *name) {
  Macro *macro = map_get(&macros->by_name, name);
  if (!macro || macro->decl.takes_arguments || macro->is_shadow) return;
  macro->is_shadow = macro->decl.is_early = true;
  list_add(&module->shadows, macro->decl.name);
}

static void note_names(Module *module, Macros *macros, const List *decls) {
  foreach (Decl, decl, *decls)
    if (decl->role != ROLE_PARAMETER && decl->role != ROLE_MACRO && !decl->problem)
      note_name(module, macros, decl->c_name);
}

static bool is_early(Macros *macros, Macro *macro) {
  if (macro->is_visited) return macro->decl.is_early;
  macro->is_visited = true;
  foreach (const char, token, macro->tokens) {
    Macro *used = map_get(&macros->by_name, token);
    if (used && is_early(macros, used)) macro->decl.is_early = true;
  }
  return macro->decl.is_early;
}

void find_shadows(Module *module, Macros *macros) {
  List names = split(descriptor_names, ' ');
  foreach (const char, name, names) note_name(module, macros, name);
  note_names(module, macros, &module->functions);
  note_names(module, macros, &module->variables);
  foreach (Type, type, module->types) {
    note_name(module, macros, type->decl.c_name);
    if (type->tag && type->qualifiers) note_name(module, macros, strchr(type->tag, ' ') + 1);
    note_names(module, macros, &type->members);
  }
  foreach (Macro, macro, macros->probed) is_early(macros, macro);
  foreach (Macro, macro, macros->reflected)
    if (macro->decl.items.count && is_early(macros, macro))
      macro->decl.problem = "it needs a macro that the generated C must undefine";
}
