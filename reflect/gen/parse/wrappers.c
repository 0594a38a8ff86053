/* The rule `macro`. A static function calls the macro, and is then bound as any other, under the
   macro's name. The parser, the compiler's check and the generated C all get that function. */
#include <string.h>

#include "reflect/gen/parse/parser.h"
#include "reflect/gen/rules/rule.h"

#define WRAPPER_PREFIX "alb_macro_"

struct Wrapper {
  const Rule *rule;
  const Decl *macro;
  const char *declaration, *definition;
};

/* C would let these pass, and then give wrong values. */
static const char strict[] = "#pragma GCC diagnostic error \"-Wimplicit-function-declaration\"\n"
                             "#pragma GCC diagnostic error \"-Wincompatible-pointer-types\"\n"
                             "#pragma GCC diagnostic error \"-Wint-conversion\"\n"
                             "#pragma GCC diagnostic error \"-Wreturn-type\"\n";

/* The `(` that the signature's last `)` closes, or NULL. */
static const char *parameter_list(const char *signature) {
  if (!ends_with(signature, ")") || strpbrk(signature, ";{}#\\")) return NULL;
  int depth = 0;
  for (const char *at = signature + strlen(signature); --at > signature;) {
    depth += (*at == ')') - (*at == '(');
    if (!depth) return at;
  }
  return NULL;
}

static const char *head_of(const Rule *rule) {
  const char *result =
      slice(rule->signature, (size_t)(parameter_list(rule->signature) - rule->signature));
  if (strchr(result, '(')) result = format("__typeof__(%s)", result);
  return format("static %s " WRAPPER_PREFIX "%s", trimmed(result, strlen(result)), rule->macro);
}

static void refuse(const Wrapper *wrapper, const char *problem) {
  error_at(wrapper->rule->place, "macro(\"%s\", %s): %s", wrapper->rule->macro,
           quote_c(wrapper->rule->signature), problem);
}

static void add_wrapper(List *wrappers, const Macros *macros, const Rule *rule) {
  Wrapper *wrapper = NEW(Wrapper);
  *wrapper = (Wrapper){.rule = rule, .macro = macro_named(macros, rule->macro)};
  foreach (Wrapper, earlier, *wrappers)
    if (equal(earlier->rule->macro, rule->macro)) refuse(wrapper, "an earlier rule binds it");
  if (!wrapper->macro) {
    List names = macro_names(macros);
    refuse(wrapper, format("the headers have no such macro%s", suggestion(rule->macro, &names)));
  } else if (!parameter_list(rule->signature)) {
    refuse(wrapper, "write a signature such as \"int(int hi, int lo)\"");
  } else {
    wrapper->declaration = format("%s%s;\n", head_of(rule), parameter_list(rule->signature));
    list_add(wrappers, wrapper);
  }
}

/* Standard C for all but rare types, whose spelling hides where the name goes. */
static const char *parameter_of(const char *type, const char *name) {
  const char *pointer = strstr(type, "(*"), *open = strchr(type, '(');
  if (open != pointer || strchr(type, '<')) return format("__typeof__(%s) %s", type, name);
  size_t before = strcspn(type, ")[");
  return format("%.*s %s%s", (int)before, type, name, type + before);
}

/* Its parameters have names of its own, so that none hides a name that the macro uses. */
static const char *definition_of(const Wrapper *wrapper, CXCursor declared) {
  List parameters = {0}, names = {0};
  Text uses = {0};
  for (int i = 0; i < clang_Cursor_getNumArguments(declared); i++) {
    CXType type = clang_getCursorType(clang_Cursor_getArgument(declared, (unsigned)i));
    const char *name = format("alb_%d", i + 1);
    list_add(&names, name);
    list_add(&parameters, parameter_of(take(clang_getTypeSpelling(type)), name));
    text_add(&uses, "(void)%s; ", name);
  }
  bool is_void = clang_getCanonicalType(clang_getCursorResultType(declared)).kind == CXType_Void;
  bool is_called = wrapper->macro->takes_arguments || names.count || is_void;
  return format("%s(%s) { %s%s%s%s; }\n", head_of(wrapper->rule),
                names.count ? join(&parameters, ", ") : "void", text_string(&uses),
                is_void ? "" : "return ", wrapper->rule->macro,
                is_called ? format("(%s)", join(&names, ", ")) : "");
}

static CXCursor *last_declaration(const Unit *unit, const Wrapper *wrapper) {
  const char *name = format(WRAPPER_PREFIX "%s", wrapper->rule->macro);
  for (size_t i = unit->cursors.count; i-- > 0;) {
    CXCursor *cursor = unit->cursors.items[i];
    if (cursor->kind == CXCursor_FunctionDecl && equal(name_of(*cursor), name)) return cursor;
  }
  return NULL;
}

static void define_wrappers(const Options *options, const List *wrappers) {
  Text lines = {0};
  foreach (Wrapper, wrapper, *wrappers) text_add(&lines, "%s", wrapper->declaration);
  Unit *unit = open_unit(options, text_string(&lines));
  const char **complaints = complaints_by_line(unit, wrappers->count);
  foreach (Wrapper, wrapper, *wrappers) {
    const CXCursor *declared = last_declaration(unit, wrapper);
    if (complaints[wrapper_index] || !declared)
      refuse(wrapper, complaints[wrapper_index] ? complaints[wrapper_index] : "it is no signature");
    else if (!strstr(wrapper->declaration, "..."))
      wrapper->definition = definition_of(wrapper, *declared);
    else
      refuse(wrapper, "a macro cannot be given '...': list the arguments");
  }
  close_unit(unit);
}

/* The compiler's first error, or NULL. */
static const char *compile(const Options *options, const char *definitions) {
  const char *messages, *code = format("%s%s%s", include_lines(options, NULL), strict, definitions);
  if (compiler_accepts(options->compiler, code, &messages)) return NULL;
  const char *error = strstr(messages, "error: ");
  error = error ? error + strlen("error: ") : messages;
  return slice(error, strcspn(error, "\n"));
}

List find_wrappers(Module *module, const Options *options, const Macros *macros,
                   const List *rules) {
  List wrappers = {0};
  foreach (Rule, rule, *rules)
    if (rule->kind == RULE_MACRO) add_wrapper(&wrappers, macros, rule);
  if (wrappers.count) define_wrappers(options, &wrappers);
  exit_if_complained();
  Text code = {0};
  foreach (Wrapper, wrapper, wrappers) text_add(&code, "%s", wrapper->definition);
  module->wrappers = text_string(&code);
  if (!wrappers.count || !options->compiler->answers || !compile(options, module->wrappers))
    return wrappers;
  foreach (Wrapper, wrapper, wrappers) {
    const char *error = compile(options, wrapper->definition);
    if (error) refuse(wrapper, format("the C compiler refuses the call: %s", error));
  }
  exit_if_complained();
  return wrappers;
}

/* The rule's own text comes last, for its typedefs and the names of its parameters. */
const char *wrapper_lines(const List *wrappers) {
  Text lines = {0};
  foreach (Wrapper, wrapper, *wrappers)
    text_add(&lines, "%s%s", wrapper->definition, wrapper->declaration);
  return text_string(&lines);
}

static void remove_named(List *decls, const char *name) {
  List kept = {0};
  foreach (Decl, decl, *decls)
    if (!equal(decl->c_name, name)) list_add(&kept, decl);
  *decls = kept;
}

void read_wrappers(Parser *parser, const List *wrappers) {
  Module *module = parser->module;
  foreach (Wrapper, wrapper, *wrappers) {
    const char *name = wrapper->rule->macro;
    CXCursor cursor = *last_declaration(parser->unit, wrapper);
    Decl *function = read_decl(parser, ROLE_FUNCTION, cursor);
    function->type = read_value_type(parser, clang_getCursorType(cursor), function, cursor, NULL);
    if (module->is_cxx) note_external(parser, cursor);
    function->external = map_get(&module->externals, function->c_name);
    function->name = function->c_name = name;
    function->place = wrapper->macro->place;
    function->doc = wrapper->macro->doc;
    /* As in C, the macro hides a declaration of its name. */
    size_t before = module->functions.count;
    remove_named(&module->functions, name);
    remove_named(&module->variables, name);
    module->function_total += module->functions.count == before;
    list_add(&module->functions, function);
  }
}

bool is_wrapper(CXCursor function) { return starts_with(name_of(function), WRAPPER_PREFIX); }
