/* Runs libclang. */
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/parse/parser.h"
#include "reflect/gen/support/system.h"

const char *take(CXString string) {
  const char *bytes = clang_getCString(string);
  const char *copy = bytes ? slice(bytes, strlen(bytes)) : "";
  clang_disposeString(string);
  return copy;
}

const char *name_of(CXCursor cursor) { return take(clang_getCursorSpelling(cursor)); }

CXCursor *keep(CXCursor cursor) { return memcpy(NEW(CXCursor), &cursor, sizeof cursor); }

static enum CXChildVisitResult add_child(CXCursor child, CXCursor parent, CXClientData list) {
  (void)parent;
  if (child.kind != CXCursor_MacroExpansion) list_add(list, keep(child));
  return CXChildVisit_Continue;
}

List children_of(CXCursor cursor) {
  List children = {0};
  clang_visitChildren(cursor, add_child, &children);
  return children;
}

static bool parse(Unit *unit, const List *arguments, const char *extra_lines) {
  const char *text = format("%s%s", include_lines(unit->options, NULL), extra_lines);
  struct CXUnsavedFile file = {MAIN_FILE, text, strlen(text)};
  if (unit->clang) clang_disposeTranslationUnit(unit->clang);
  *unit = (Unit){.options = unit->options, .index = unit->index, .flags = unit->flags};
  if (clang_parseTranslationUnit2(
          unit->index, MAIN_FILE, (const char *const *)arguments->items, (int)arguments->count,
          &file, 1, CXTranslationUnit_DetailedPreprocessingRecord | unit->flags, &unit->clang))
    return false;
  unit->cursors = children_of(clang_getTranslationUnitCursor(unit->clang));
  find_parts(unit);
  return true;
}

static bool has_refused_flag(Unit *unit) {
  List errors = diagnostics(unit, CXDiagnostic_Error);
  foreach (Diagnostic, error, errors)
    if (!*error->place.path && !starts_with(error->message, "unknown argument")) return true;
  return false;
}

/* The compiler's own folder has a few headers that clang lacks, such as <quadmath.h>. It is
   searched only if need be, since some of clang's headers would give way to the ones there. */
static bool needs_compilers_folder(const Unit *unit) {
  const char *folder = unit->options->compiler->own_folder;
  foreach (CXCursor, cursor, unit->cursors)
    if (folder && cursor->kind == CXCursor_InclusionDirective && !clang_getIncludedFile(*cursor) &&
        is_file(format("%s/%s", folder, name_of(*cursor))))
      return true;
  return false;
}

static List with_mode(const Compiler *compiler, const char *mode, const List *arguments) {
  bool keeps_standard = compiler->is_cxx || !strstr(mode, "c++");
  List all = split(mode, ' ');
  foreach (const char, argument, *arguments)
    if (keeps_standard || !starts_with(argument, "-std=")) list_add(&all, argument);
  return all;
}

static Unit *open_unit_with(unsigned flags, const char *mode, const Options *options,
                            const char *extra_lines) {
  static List arguments; /* Every run takes the same, so what one learns is kept. */
  const Compiler *compiler = options->compiler;
  bool is_first = !arguments.count;
  if (is_first) arguments = parser_arguments(compiler);
  Unit *unit = NEW(Unit);
  *unit = (Unit){.options = options, .index = clang_createIndex(0, 0), .flags = flags};
  List all = with_mode(compiler, mode, &arguments);
  bool parsed = parse(unit, &all, extra_lines);
  if (is_first && compiler->answers && (!parsed || has_refused_flag(unit))) {
    arguments = without_refused_flags(&arguments);
    all = with_mode(compiler, mode, &arguments);
    parsed = parse(unit, &all, extra_lines);
  }
  if (is_first && needs_compilers_folder(unit)) {
    list_add(&arguments, format("-idirafter%s", compiler->own_folder));
    all = with_mode(compiler, mode, &arguments);
    parsed = parse(unit, &all, extra_lines);
  }
  if (!parsed)
    die(EXIT_FAILURE, "clang cannot parse the headers with the flags '%s'",
        join(&compiler->flags, " "));
  return unit;
}

Unit *open_unit_without_bodies(const Options *options, const char *extra_lines) {
  return open_unit_with(CXTranslationUnit_SkipFunctionBodies, "-xc++ -DALB_GENERATING", options,
                        extra_lines);
}

Unit *open_unit_as(const char *mode, const Options *options, const char *extra_lines) {
  return open_unit_with(0, mode, options, extra_lines);
}

Unit *open_unit(const Options *options, const char *extra_lines) {
  return open_unit_as(format("-x%s -DALB_GENERATING", options->compiler->language), options,
                      extra_lines);
}

void close_unit(Unit *unit) {
  clang_disposeTranslationUnit(unit->clang);
  clang_disposeIndex(unit->index);
}

Map variables_by_name(const Unit *unit) {
  Map variables = {0};
  foreach (CXCursor, cursor, unit->cursors)
    if (cursor->kind == CXCursor_VarDecl) map_set(&variables, name_of(*cursor), cursor);
  return variables;
}
