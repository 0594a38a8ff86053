/* NAME.md: the module's reference, for those who write scripts and have no header. */
#include <string.h>

#include "reflect/gen/emit/emit.h"
#include "reflect/gen/emit/lua_types.h"
#include "reflect/gen/model/cxx.h"

typedef struct Page {
  const Module *module;
  Text file;
  List *attachments;   /* see functions_by_type */
  List *statics;       /* see statics_by_type */
  const char *heading; /* waits for its first entry, so that no section is empty */
} Page;

static bool is_shown(const Decl *decl) { return !find_word(decl, ALB_WORD_HIDDEN); }

static const char *path_of(const Decl *decl) { return lua_path("", decl->name); }

/* A line that no Markdown renderer takes as markup. It must not start with a space. */
static const char *escaped(const char *line) {
  Text text = {0};
  const char *start = line + strspn(line, "0123456789"); /* where a list's marker would be */
  for (const char *at = line; *at; at++) {
    if (strchr("\\`*_[]<>&|~#$", *at) || (at == start && strchr("-+=.):", *at)))
      text_add(&text, "\\");
    text_add_bytes(&text, *at == '\r' || *at == '\n' ? " " : at, 1);
  }
  return text_string(&text);
}

static const char *code(const char *text) {
  return strpbrk(text, "`\r\n") ? escaped(text) : format("`%s`", text);
}

static void add_doc(Page *page, const char *doc, const char *indent) {
  if (!doc) return;
  List lines = split(doc, '\n');
  foreach (const char, line, lines) {
    const char *text = escaped(trimmed(line, strlen(line)));
    text_add(&page->file, "%s%s\n", *text ? indent : "", text);
  }
  text_add(&page->file, "\n");
}

static void add_paragraph(Page *page, const char *text) {
  if (page->heading) text_add(&page->file, "%s\n\n", page->heading);
  page->heading = NULL;
  text_add(&page->file, "%s\n\n", text);
}

static void add_entry(Page *page, const char *title, const List *notes, const char *doc) {
  bool has_notes = notes && notes->count;
  add_paragraph(page,
                format("- %s%s", code(title), has_notes ? format(" (%s)", join(notes, "; ")) : ""));
  add_doc(page, doc, "  ");
}

static const char *bound(const Word *range, int which) {
  unsigned long long bits = range->bits[which];
  if (!bits) return format("%.15g", range->values[which]);
  return range->values[which] < 0 ? format("-%llu", 0 - bits) : format("%llu", bits);
}

static void add_limits(List *notes, const Decl *decl, const char *subject) {
  const Word *range = find_word(decl, ALB_WORD_RANGE);
  if (range) list_add(notes, format("%sfrom %s to %s", subject, bound(range, 0), bound(range, 1)));
  if (find_word(decl, ALB_WORD_FINITE)) list_add(notes, format("%sfinite", subject));
}

static void add_value(Page *page, const Decl *decl) {
  if (!is_shown(decl)) return;
  List notes = {0};
  if (decl->role != ROLE_FIELD && decl->role != ROLE_GLOBAL)
    list_add(&notes, "constant");
  else if (is_read_only(decl) || resolve(decl->type).is_const)
    list_add(&notes, "read-only");
  add_limits(&notes, decl, "");
  add_entry(page, format("%s: %s", path_of(decl), field_type(page->module, decl)), &notes,
            decl->doc);
}

/* A method leaves out its first parameter. */
static void add_function(Page *page, const Decl *function, const char *name, bool is_method) {
  if (!is_shown(function)) return;
  const Type *signature = type_of(function);
  List all = typed_parameters(page->module, function), passed = {0}, notes = {0};
  List results = result_types(page->module, function);
  foreach (const char, parameter, all)
    if (parameter_index || !is_method) list_add(&passed, parameter);
  foreach (Decl, parameter, signature->members) {
    const char *subject = code(parameter_name(&signature->members, parameter));
    if (find_word(parameter, ALB_WORD_DESTROYS))
      list_add(&notes, format("destroys %s", is_method && !parameter_index ? "it" : subject));
    if (is_output(parameter)) list_add(&notes, format("returns %s", subject));
    add_limits(&notes, parameter, format("%s is ", subject));
  }
  add_entry(page,
            format("%s(%s)%s%s", name, join(&passed, ", "), results.count ? " -> " : "",
                   join(&results, ", ")),
            &notes, function->doc);
}

static void add_properties(Page *page, const List *functions) {
  List shown = {0};
  foreach (Decl, function, *functions)
    if (is_shown(function)) list_add(&shown, function);
  List properties = properties_of(page->module, &shown);
  foreach (Property, property, properties) {
    List notes = {0};
    if (!property->is_writable) list_add(&notes, "read-only");
    add_entry(page, format("%s: %s", property->name, property->type), &notes, property->doc);
  }
}

static void add_members(Page *page, const Type *type) {
  const List *functions = &page->attachments[type->id];
  const Type *base = base_of(type);
  List bases = bases_of(type);
  foreach (Type, each, bases)
    add_paragraph(page, format("Has all that %s has.", code(path_of(&each->decl))));
  page->heading = "#### Constructors";
  foreach (Decl, function, page->statics[type->id])
    if (is_call(function, CALL_CONSTRUCTOR)) add_function(page, function, path_of(function), false);
  page->heading = "#### Fields";
  foreach (Decl, field, type->members)
    if (!base || field_index) add_value(page, field);
  add_properties(page, functions);
  page->heading = "#### Methods";
  foreach (Decl, function, *functions)
    if (method_name(function))
      add_function(page, function, format("%s:%s", path_of(&type->decl), method_name(function)),
                   true);
  page->heading = "#### Static functions";
  foreach (Decl, function, page->statics[type->id])
    if (is_call(function, CALL_STATIC)) add_function(page, function, path_of(function), false);
  page->heading = "#### Operators";
  foreach (Decl, function, *functions)
    if (operator_symbol(function))
      add_function(page, function, format("%s ", operator_symbol(function)), false);
    else if (is_call(function, CALL_METHOD) && !method_name(function))
      add_function(page, function, path_of(function), false);
}

static void add_type(Page *page, const Type *type) {
  if (type->standard) return;
  add_paragraph(page, format("### %s", escaped(path_of(&type->decl))));
  add_doc(page, type->decl.doc, "");
  if (type->kind == ALB_KIND_ALIAS) {
    add_paragraph(page, format("Another name for %s.",
                               code(script_type(page->module, type->target, NULL, FROM_C))));
  } else if (type->kind == ALB_KIND_ENUM) {
    page->heading = "#### Constants";
    foreach (Decl, constant, type->members)
      if (is_shown(constant)) add_entry(page, own_name(constant->name), NULL, constant->doc);
  } else {
    if (type->kind == ALB_KIND_OPAQUE) add_paragraph(page, "Opaque: only functions can make one.");
    add_members(page, type);
  }
  page->heading = NULL;
}

const char *emit_markdown(const Module *module) {
  Page page = {.module = module,
               .attachments = functions_by_type(module),
               .statics = statics_by_type(module)};
  text_add(&page.file,
           "# %s\n\n```lua\nlocal %s = require \"%s\"\n```\n\n"
           "Call a struct's type to make one, with a table of its fields or with their values in\n"
           "order. A parameter marked `?` may be nil. `albedo.array` makes an `albedo.Array`.\n\n",
           escaped(module->name), is_lua_name(module->name) ? module->name : "m", module->name);
  if (module->is_cxx)
    text_add(&page.file,
             "Where a name is listed several times, the arguments of a call pick one.\n\n");
  page.heading = "## Types";
  foreach (Type, type, module->named_types)
    if (is_shown(&type->decl)) add_type(&page, type);
  page.heading = "## Functions";
  foreach (Decl, function, module->functions)
    if (!is_member_function(function)) add_function(&page, function, path_of(function), false);
  page.heading = "## Constants and globals";
  foreach (Decl, variable, module->variables) add_value(&page, variable);
  return slice(page.file.bytes, page.file.length - 1);
}
