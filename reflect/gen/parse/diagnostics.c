/* Reads clang's errors and warnings. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/parse/parser.h"

enum { MAX_ERRORS = 50, MAX_WARNINGS = 5 }; /* One mistake in C can cause any number. */

List diagnostics(Unit *unit, enum CXDiagnosticSeverity least) {
  List list = {0};
  CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit->clang);
  for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(all); i < count; i++) {
    CXDiagnostic found = clang_getDiagnosticInSet(all, i);
    if (clang_getDiagnosticSeverity(found) < least) continue;
    Diagnostic *diagnostic = NEW(Diagnostic);
    diagnostic->place = place_at(unit, clang_getDiagnosticLocation(found));
    diagnostic->source = source_at(unit, clang_getDiagnosticLocation(found), NULL);
    diagnostic->message = take(clang_getDiagnosticSpelling(found));
    list_add(&list, diagnostic);
  }
  return list;
}

/* An error in our own file belongs to the header on that line, or to the end of the last one. */
static const char *blamed_header(const Unit *unit, unsigned line) {
  const List *headers = &unit->options->headers;
  const Header *header = list_at(headers, (line < headers->count ? line : headers->count) - 1);
  return header->given;
}

/* clang names UTF-16 only if it has a byte order mark. */
static void exit_if_wide(const List *errors) {
  foreach (Diagnostic, error, *errors) {
    const Source *source = error->source;
    if (source->text && memchr(source->text, 0, source->length))
      die(EXIT_FAILURE, "%s has zero bytes, as UTF-16 does; save it as UTF-8", source->path);
  }
}

static List errors_in_files(Unit *unit) {
  List kept = {0}, errors = diagnostics(unit, CXDiagnostic_Error);
  foreach (Diagnostic, error, errors)
    if (*error->place.path) list_add(&kept, error);
  return kept;
}

/* It is C++ if it includes a name such as <vector>, or if that language has no fault to find where
   C finds its first. */
static bool is_cpp(Unit *unit, Place first) {
  foreach (CXCursor, cursor, unit->cursors)
    if (cursor->kind == CXCursor_InclusionDirective && !clang_getIncludedFile(*cursor) &&
        is_identifier(name_of(*cursor)))
      return true;
  Unit *other = open_unit_as("-xc++ -std=gnu++20 -DALB_GENERATING", unit->options, "");
  bool parses = true;
  List errors = errors_in_files(other);
  foreach (Diagnostic, error, errors)
    parses &= !equal(error->place.path, first.path) || error->place.line > first.line;
  close_unit(other);
  return parses;
}

static void name_the_cause(Unit *unit) {
  List errors = errors_in_files(unit);
  const Diagnostic *first = list_at(&errors, 0);
  exit_if_wide(&errors);
  if (first && equal(first->message, "'stddef.h' file not found"))
    complain(NULL, 0, "libclang lacks its own headers: install clang of the same version");
  if (first && !equal(first->place.path, MAIN_FILE) && !unit->options->compiler->is_cxx &&
      is_cpp(unit, first->place))
    complain(first->place.path, first->place.line,
             "this looks like C++: give --lang c++, or put what only C++ has under "
             "#ifdef __cplusplus");
}

/* Whether the headers are right for their compiler, and only use what clang lacks. Annotations are
   hidden from the compiler, so errors that go away without them are real. */
static bool are_only_the_parsers(Unit *unit, const List *errors) {
  const Options *options = unit->options;
  const char *messages;
  if (!options->compiler->answers || diagnostics(unit, CXDiagnostic_Fatal).count ||
      !compiler_accepts(options->compiler, include_lines(options, NULL), &messages))
    return false;
  Unit *plain = open_unit_as(format("-x%s", options->compiler->language), options, "");
  bool remain = errors_in_files(plain).count >= errors->count;
  close_unit(plain);
  return remain;
}

static void warn_of(const List *errors) {
  size_t shown = 0;
  foreach (Diagnostic, error, *errors)
    if (error->source->is_reflected && shown++ < MAX_WARNINGS)
      fprintf(stderr, "%s:%u: warning: the parser cannot read this, so it may be left out: %s\n",
              error->place.path, error->place.line, error->message);
}

void settle_errors(Unit *unit) {
  List in_files = errors_in_files(unit);
  if (in_files.count && are_only_the_parsers(unit, &in_files)) {
    warn_of(&in_files);
    return;
  }
  name_the_cause(unit);
  List errors = diagnostics(unit, CXDiagnostic_Error);
  foreach (Diagnostic, error, errors) {
    if (error_index == MAX_ERRORS) die(EXIT_FAILURE, "too many errors");
    if (equal(error->place.path, MAIN_FILE))
      complain(NULL, 0, format("%s: %s", blamed_header(unit, error->place.line), error->message));
    else if (*error->place.path)
      complain(error->place.path, error->place.line, error->message);
    else if (!starts_with(error->message, "unknown argument")) /* it may be one of gcc's */
      complain(NULL, 0, error->message);
  }
  exit_if_complained();
}

static const char *early_tag(const char *warning) {
  const char *start = "declaration of '", *end = strstr(warning, "' will not be visible outside");
  if (!end || !starts_with(warning, start)) return NULL;
  const char *tag = slice(warning + strlen(start), (size_t)(end - warning) - strlen(start));
  return starts_with(tag, "enum ") || strchr(tag, '(') ? NULL : tag;
}

List tags_of_parameters(Unit *unit) {
  List tags = {0}, warnings = diagnostics(unit, CXDiagnostic_Warning);
  Map seen = {0};
  foreach (Diagnostic, warning, warnings) {
    const char *tag = early_tag(warning->message);
    if (tag && map_add(&seen, tag)) list_add(&tags, tag);
  }
  return tags;
}

const char **complaints_by_line(Unit *unit, size_t count) {
  const char **messages = allocate(count * sizeof(char *));
  List warnings = diagnostics(unit, CXDiagnostic_Warning);
  foreach (Diagnostic, warning, warnings) {
    size_t line = warning->place.line - unit->options->headers.count - 1;
    if (equal(warning->place.path, MAIN_FILE) && line < count && !messages[line])
      messages[line] = warning->message;
  }
  return messages;
}
