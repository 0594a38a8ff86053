/* Walks the top level of the headers. */
#include <string.h>

#include "reflect/gen/parse/cxx/cxx.h"
#include "reflect/gen/recovered.h"
#include "reflect/gen/rules/rule.h"

static bool declares_type(CXCursor cursor) {
  return cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_StructDecl ||
         cursor.kind == CXCursor_UnionDecl || cursor.kind == CXCursor_EnumDecl;
}

/* In C, a type that is declared inside a struct is visible outside it too. */
static void find_types(const List *cursors, Map *seen, List *types) {
  foreach (CXCursor, cursor, *cursors) {
    if (!declares_type(*cursor)) continue;
    list_add(types, cursor);
    if (cursor->kind == CXCursor_TypedefDecl || !clang_isCursorDefinition(*cursor)) continue;
    if (!map_add(seen, type_key(*cursor))) continue;
    List children = children_of(*cursor);
    find_types(&children, seen, types);
  }
}

static bool is_reflected(Parser *parser, CXCursor cursor) {
  return source_of(parser->unit, cursor)->is_reflected;
}

static bool takes_just_a_pointer(CXCursor function) {
  CXType type = clang_getCanonicalType(clang_getCursorType(function));
  return clang_getNumArgTypes(type) == 1 && clang_getArgType(type, 0).kind == CXType_Pointer;
}

static bool has_type(CXCursor variable, const char *tag) {
  CXType type = clang_getCanonicalType(clang_getCursorType(variable));
  return type.kind == CXType_Record && equal(type_key(clang_getTypeDeclaration(type)), tag);
}

static enum CXChildVisitResult add_use(CXCursor cursor, CXCursor parent, CXClientData uses) {
  (void)parent;
  if (cursor.kind == CXCursor_UnaryExpr) return CXChildVisit_Continue; /* sizeof uses nothing */
  if (cursor.kind != CXCursor_DeclRefExpr) return CXChildVisit_Recurse;
  CXCursor used = clang_getCursorReferenced(cursor);
  if (used.kind != CXCursor_EnumConstantDecl && clang_getCursorLinkage(used) > CXLinkage_NoLinkage)
    list_add(uses, name_of(used));
  return CXChildVisit_Continue;
}

void note_external(Parser *parser, CXCursor cursor) {
  Module *module = parser->module;
  const char *name = name_of(cursor);
  External *external = map_get(&module->externals, name);
  if (!external) map_set(&module->externals, name, external = NEW(External));
  external->name = name;
  if (clang_getCursorLinkage(cursor) == CXLinkage_External)
    external->symbol = take(clang_Cursor_getMangling(cursor));
  if (cursor.kind == CXCursor_VarDecl)
    external->is_container = has_type(cursor, "struct alb_container");
  else
    external->is_releaser = takes_just_a_pointer(cursor);
  bool is_tentative =
      cursor.kind == CXCursor_VarDecl && clang_Cursor_getStorageClass(cursor) == CX_SC_None;
  if (!(clang_isCursorDefinition(cursor) || is_tentative) ||
      (source_of(parser->unit, cursor)->is_external && !is_wrapper(cursor)))
    return;
  external->is_defined = true;
  clang_visitChildren(cursor, add_use, &external->uses);
}

void note_releaser(Parser *parser, CXCursor function, const char *name) {
  if (!takes_just_a_pointer(function)) return;
  External *external = NEW(External);
  *external = (External){.name = name, .is_releaser = true};
  map_set(&parser->module->externals, name, external);
}

/* A later declaration inherits annotations, but not the comment or the names of parameters. */
static void merge_earlier(Parser *parser, Decl *decl, CXCursor earlier) {
  const char *doc = doc_of(parser->unit, earlier);
  if (doc) decl->doc = doc;
  if (decl->role != ROLE_FUNCTION) return;
  foreach (Decl, parameter, type_of(decl)->members)
    if (!*parameter->name && type_of(decl)->decl.owner == decl)
      parameter->name = parameter->c_name =
          name_of(clang_Cursor_getArgument(earlier, parameter_index));
}

static const char *global_problem(const Decl *global, CXCursor cursor) {
  const Type *type = type_of(global);
  if (global->problem) return global->problem;
  if (clang_getCursorTLSKind(cursor) != CXTLS_None) return "it is thread-local";
  if (clang_getCursorLinkage(cursor) != CXLinkage_External && !resolve(global->type).is_const)
    return "it is static, so each C file has its own copy";
  if (type->kind == ALB_KIND_ARRAY && !type->count) return "the array's length is unknown";
  return NULL;
}

/* `extern const char text[]` has no length, but it reads well as a pointer. */
static void point_to_unsized_string(Parser *parser, Decl *global) {
  const Type *type = type_of(global);
  if (type->kind != ALB_KIND_ARRAY || type->count || !resolve(global->type).is_const) return;
  Ref element = {resolve(type->target).type, true};
  if (element.type->kind != ALB_KIND_CHAR) return;
  global->type = (Ref){derived_type(parser->module, ALB_KIND_POINTER, element), true};
  global->role = ROLE_CONSTANT;
}

void settle_global(Parser *parser, Decl *global, CXCursor cursor) {
  point_to_unsized_string(parser, global);
  global->problem = global_problem(global, cursor);
}

static void read_value(Parser *parser, const List *declarations) {
  Module *module = parser->module;
  CXCursor cursor = *(CXCursor *)declarations->items[declarations->count - 1];
  bool is_function = cursor.kind == CXCursor_FunctionDecl;
  if (has_type(cursor, "struct alb_container") || has_type(cursor, "struct alb_module_desc"))
    return;
  Decl *decl = read_decl(parser, is_function ? ROLE_FUNCTION : ROLE_GLOBAL, cursor);

  decl->type = read_value_type(parser, clang_getCursorType(cursor), decl, cursor,
                               is_function ? NULL : decl->c_name);
  for (size_t i = declarations->count - 1; i-- > 0;)
    merge_earlier(parser, decl, *(CXCursor *)declarations->items[i]);
  decl->external = map_get(&module->externals, decl->c_name);
  if (is_function) {
    if (!decl->external->symbol && !decl->external->is_defined)
      decl->problem = "it is static, and has no body in the headers";
    module->function_total++;
    read_format(decl, declarations);
  } else {
    settle_global(parser, decl, cursor);
  }
  list_add(is_function ? &module->functions : &module->variables, decl);
}

static void read_values(Parser *parser) {
  Map by_name = {0};
  List in_order = {0};
  foreach (CXCursor, cursor, parser->unit->cursors) {
    if (cursor->kind != CXCursor_FunctionDecl && cursor->kind != CXCursor_VarDecl) continue;
    note_external(parser, *cursor);
    if (!is_reflected(parser, *cursor)) {
      if (cursor->kind == CXCursor_FunctionDecl && !is_wrapper(*cursor))
        parser->module->passed_over = source_of(parser->unit, *cursor)->path;
      continue;
    }
    List *declarations = map_get(&by_name, name_of(*cursor));
    if (!declarations) {
      map_set(&by_name, name_of(*cursor), declarations = NEW(List));
      list_add(&in_order, declarations);
    }
    list_add(declarations, cursor);
  }
  foreach (List, declarations, in_order) read_value(parser, declarations);
}

void read_constants(Parser *parser, CXCursor nameless_enum) {
  Decl shared = {0};
  read_words(parser, &shared, nameless_enum);
  List children = children_of(nameless_enum);
  foreach (CXCursor, child, children) {
    if (child->kind != CXCursor_EnumConstantDecl || starts_with(name_of(*child), FILLER)) continue;
    Decl *constant = read_decl(parser, ROLE_CONSTANT, *child);
    list_extend(&constant->words, &shared.words);
    constant->type = read_value_type(parser, clang_getCursorType(*child), constant, *child, NULL);
    list_add(&parser->module->variables, constant);
  }
}

/* The built-in that C's words for a type mean, such as "unsigned" or "long int"; or NULL. */
static Type *builtin_of(Module *module, const List *words) {
  List kept = {0};
  bool is_char = ends_with(join(words, " "), "char");
  foreach (const char, word, *words)
    if (!equal(word, "int") && (is_char || !equal(word, "signed"))) list_add(&kept, word);
  const char *name = join(&kept, " ");
  if (equal(name, "unsigned")) name = "unsigned int";
  if (equal(name, "_Bool")) name = "bool";
  return words->count ? find_builtin(module, *name ? name : "int") : NULL;
}

static Ref read_base_type(Parser *parser, const char *text) {
  Ref ref = {0};
  List words = {0}, parts = split(text, ' ');
  foreach (const char, part, parts) {
    if (equal(part, "const"))
      ref.is_const = true;
    else if (*part)
      list_add(&words, part);
  }
  const CXCursor *declaration = map_get(&parser->named_types, join(&words, " "));
  ref.type = declaration ? read_value_type(parser, clang_getCursorType(*declaration), NEW(Decl),
                                           *declaration, NULL)
                               .type
                         : builtin_of(parser->module, &words);
  return ref;
}

/* The T of element(T) and key(T): a named type, or pointers to one. */
static void read_type_argument(Parser *parser, Word *word) {
  List parts = split(word->argument, '*');
  Ref ref = read_base_type(parser, parts.items[0]);
  for (size_t i = 1; ref.type && i < parts.count; i++) {
    const char *qualifier = trimmed(parts.items[i], strlen(parts.items[i]));
    ref = (Ref){derived_type(parser->module, ALB_KIND_POINTER, ref), *qualifier != '\0'};
    if (*qualifier && !equal(qualifier, "const")) ref.type = NULL;
  }
  word->type = ref;
  if (!ref.type)
    error_at(word->place, "%s(%s): expected the name of a type, or a pointer to one",
             word->kind->name, word->argument);
}

static void read_type_arguments(Parser *parser) {
  if (parser->module->is_cxx) qualify_words(parser->module);
  foreach (Word, word, parser->words) {
    if (equal(word->kind->arguments, "t")) read_type_argument(parser, word);
    read_queued_members(parser);
  }
}

static bool has_name(Parser *parser, CXCursor type) {
  return type.kind == CXCursor_TypedefDecl || tag_of(type) ||
         map_get(&parser->first_typedefs, type_key(type));
}

static void read_declarations(Parser *parser) {
  Map seen = {0};
  List types = {0};
  find_types(&parser->unit->cursors, &seen, &types);
  foreach (CXCursor, type, types) note_type_declaration(parser, *type);
  foreach (CXCursor, type, types)
    if (is_reflected(parser, *type) && has_name(parser, *type))
      read_type_declaration(parser, *type);
  read_values(parser);
  read_queued_members(parser);
  read_type_arguments(parser);
  foreach (CXCursor, type, types)
    if (type->kind == CXCursor_EnumDecl && is_reflected(parser, *type) &&
        !map_get(&parser->types, type_key(*type)))
      read_constants(parser, *type);
}

/* Whether <stdint.h>, <stddef.h> or <stdbool.h> may have this name too. */
static bool is_std_name(const char *name) {
  if (ends_with(name, "_t"))
    return starts_with_any(name, "int uint size_ ptrdiff_ wchar_ max_align_ __");
  if (ends_with(name, "_MAX") || ends_with(name, "_MIN") || ends_with(name, "_C"))
    return starts_with_any(name, "INT UINT SIZE_ PTRDIFF_ WCHAR_ WINT_ SIG_ATOMIC_");
  return is_one_of(name, "bool true false NULL offsetof __u_char __u_short __u_int __u_long");
}

static bool has_std_name(Unit *unit, const List *cursors) {
  foreach (CXCursor, cursor, *cursors) {
    if (cursor->kind == CXCursor_InclusionDirective || source_of(unit, *cursor)->is_external)
      continue;
    List inner = declares_type(*cursor) && cursor->kind != CXCursor_TypedefDecl
                     ? children_of(*cursor)
                     : (List){0};
    if (is_std_name(name_of(*cursor)) || has_std_name(unit, &inner)) return true;
  }
  return false;
}

static void refuse_instantiations(const List *rules) {
  foreach (Rule, rule, *rules)
    if (rule->kind == RULE_INSTANTIATE)
      error_at(rule->place,
               "instantiate is for C++, and the headers are read as C: give --lang c++");
}

Module *parse_headers(const Options *options, const List *rules) {
  Parser parser = {.module = NEW(Module), .unit = open_unit(options, ""), .rules = rules};
  bool is_cxx = parser.module->is_cxx = options->compiler->is_cxx;
  parser.module->is_for_clang = options->compiler->is_clang;
  parser.module->name = options->name;
  parser.module->library = options->library;
  parser.module->build_id = options->build_id;
  settle_errors(parser.unit);
  parser.module->early_tags = tags_of_parameters(parser.unit);
  parser.module->has_own_std_names = !is_cxx && has_std_name(parser.unit, &parser.unit->cursors);
  Macros *macros = find_macros(parser.unit);
  List wrappers = find_wrappers(parser.module, options, macros, rules);
  const char *probes = format("%s%s", probe_lines(macros), wrapper_lines(&wrappers));
  if (is_cxx) {
    parser.unit = open_with_probes(&parser, probes);
  } else if (*probes) {
    close_unit(parser.unit);
    parser.unit = open_unit(options, probes);
  }
  parser.module->inputs = included_files(parser.unit);
  if (is_cxx) {
    read_cxx_declarations(&parser);
    read_type_arguments(&parser);
  } else {
    refuse_instantiations(rules);
    read_declarations(&parser);
  }
  read_macros(&parser, macros);
  read_wrappers(&parser, &wrappers);
  read_queued_members(&parser);
  apply_notes(&parser);
  parser.words = annotate_by_rules(parser.module, rules);
  read_type_arguments(&parser);
  apply_notes(&parser);
  find_shadows(parser.module, macros);
  close_unit(parser.unit);
  return parser.module;
}
