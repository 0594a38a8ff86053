/* Runs libclang, and tells where things are. */
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/parse/parser.h"
#include "reflect/gen/support/system.h"

#define MAIN_FILE "albedo-input.c"

enum { MAX_ERRORS = 50 }; /* One mistake in C can cause any number. */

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

/* The user's warnings are for the user's compiler: here a warning means that a probe failed. */
static bool is_about_warnings(const char *flag) {
  return (starts_with(flag, "-W") && !starts_with(flag, "-Wp,")) ||
         starts_with(flag, "-pedantic") || equal(flag, "-w");
}

static List clang_arguments(const char *language, const Options *options) {
  List arguments = split("-DALB_GENERATING -ferror-limit=0 -fno-spell-checking -Wsystem-headers "
                         "-Wno-error=implicit-int -Wno-error=implicit-function-declaration "
                         "-Wno-error=int-conversion -Wno-error=incompatible-function-pointer-types "
                         "-Wno-unknown-warning-option -Wno-deprecated-declarations -Wno-multichar "
                         "-Wno-ignored-attributes",
                         ' ');
  list_add(&arguments, format("-x%s", language));
  foreach (const char, flag, options->compile_flags)
    if (!is_about_warnings(flag) && !starts_with(flag, "-fsanitize") &&
        (equal(language, "c") || !starts_with(flag, "-std=")))
      list_add(&arguments, flag);
  list_add(&arguments, format("-I%s", installed("include")));
  return arguments;
}

static bool is_quoted(const Source *source, Unit *unit, CXCursor directive) {
  unsigned end;
  source_at(unit, clang_getRangeEnd(clang_getCursorExtent(directive)), &end);
  return source->text && end > 0 && end <= source->length && source->text[end - 1] == '"';
}

/* Where many libraries share a folder, a header's own parts are those that it includes in quotes,
   or from a folder of its name, as lzma.h does lzma/base.h. */
static void find_parts(Unit *unit) {
  foreach (CXCursor, cursor, unit->cursors) {
    if (cursor->kind != CXCursor_InclusionDirective) continue;
    const Source *includer = source_of(unit, *cursor);
    const char *path = real_path(take(clang_getFileName(clang_getIncludedFile(*cursor))));
    if (!path || !includer->is_reflected) continue;
    const char *folder = format("%.*s/", (int)strcspn(includer->label, "./"), includer->label);
    if (is_quoted(includer, unit, *cursor) || starts_with(name_of(*cursor), folder))
      map_add(&unit->parts, path);
  }
}

static Unit *parse_as(const char *language, const Options *options, const char *extra_lines) {
  const char *text = format("%s%s", include_lines(options, NULL), extra_lines);
  struct CXUnsavedFile file = {MAIN_FILE, text, strlen(text)};
  List arguments = clang_arguments(language, options);

  Unit *unit = NEW(Unit);
  unit->options = options;
  unit->system_folders = system_include_folders();
  unit->index = clang_createIndex(0, 0);
  if (clang_parseTranslationUnit2(unit->index, MAIN_FILE, (const char *const *)arguments.items,
                                  (int)arguments.count, &file, 1,
                                  CXTranslationUnit_DetailedPreprocessingRecord, &unit->clang))
    die(EXIT_FAILURE, "clang cannot parse the headers with the flags '%s'",
        join(&options->compile_flags, " "));
  unit->cursors = children_of(clang_getTranslationUnitCursor(unit->clang));
  find_parts(unit);
  return unit;
}

Unit *open_unit(const Options *options, const char *extra_lines) {
  return parse_as("c", options, extra_lines);
}

void close_unit(Unit *unit) {
  clang_disposeTranslationUnit(unit->clang);
  clang_disposeIndex(unit->index);
}

static bool is_albedos(const char *path) {
  const char *folder = folder_of(path);
  return ends_with(folder, "/albedo") && is_file(format("%s/descriptor.h", folder));
}

static bool is_system_folder(const Unit *unit, const char *folder) {
  foreach (const char, system, unit->system_folders)
    if (equal(system, folder) || path_within(folder, system)) return true;
  return false;
}

/* Its path from the folder of the named header that makes it reflected, or NULL. */
static const char *reflected_label(const Unit *unit, const char *path) {
  foreach (Header, header, unit->options->headers) {
    const char *folder = folder_of(header->path);
    const char *label = path_within(folder, path);
    bool is_own = equal(path, header->path) || map_get(&unit->parts, path);
    if (label && (is_own || !is_system_folder(unit, folder))) return label;
  }
  return NULL;
}

/* A lone CR ends a line too. Offsets stay as they are. */
static const char *with_line_feeds(const char *text, size_t length) {
  if (!text || !memchr(text, '\r', length)) return text;
  char *copy = memcpy(allocate(length + 1), text, length);
  for (size_t i = 0; i < length; i++)
    if (copy[i] == '\r' && copy[i + 1] != '\n') copy[i] = '\n';
  return copy;
}

static Source *read_source(Unit *unit, CXFile file, const char *name) {
  Source *source = NEW(Source);
  const char *path = real_path(name);
  const char *slash = strrchr(name, '/');
  source->path = starts_with(name, "./") ? name + 2 : name;
  source->label = slash ? slash + 1 : name;
  source->is_external = true;
  if (!path || is_albedos(path)) return source;
  const char *text = clang_getFileContents(unit->clang, file, &source->length);
  source->text = with_line_feeds(text, source->length);
  const char *label = reflected_label(unit, path);
  if (label) source->label = label;
  source->is_reflected = label != NULL;
  CXSourceLocation start = clang_getLocationForOffset(unit->clang, file, 0);
  source->is_external = !label && clang_Location_isInSystemHeader(start);
  return source;
}

Source *source_at(Unit *unit, CXSourceLocation location, unsigned *offset) {
  CXFile file;
  clang_getExpansionLocation(location, &file, NULL, NULL, offset);
  const char *name = take(clang_getFileName(file));
  if (!map_get(&unit->sources, name)) map_set(&unit->sources, name, read_source(unit, file, name));
  return map_get(&unit->sources, name);
}

Source *source_of(Unit *unit, CXCursor cursor) {
  return source_at(unit, clang_getCursorLocation(cursor), NULL);
}

static Place place_at(Unit *unit, CXSourceLocation location) {
  const Source *source = source_at(unit, location, NULL);
  unsigned line;
  clang_getPresumedLocation(location, NULL, &line, NULL);
  return (Place){.path = source->path, .label = source->label, .line = line};
}

Place place_of(Unit *unit, CXCursor cursor) {
  return place_at(unit, clang_getCursorLocation(cursor));
}

typedef struct Diagnostic {
  Place place;
  const Source *source;
  const char *message;
} Diagnostic;

static List diagnostics(Unit *unit, enum CXDiagnosticSeverity least) {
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

/* It is C++ if that language has no fault to find, or if it includes a name such as <vector>. */
static bool is_cpp(Unit *unit) {
  foreach (CXCursor, cursor, unit->cursors)
    if (cursor->kind == CXCursor_InclusionDirective && !clang_getIncludedFile(*cursor) &&
        is_identifier(name_of(*cursor)))
      return true;
  Unit *other = parse_as("c++", unit->options, "");
  bool parses = !errors_in_files(other).count;
  close_unit(other);
  return parses;
}

static void name_the_cause(Unit *unit) {
  List errors = errors_in_files(unit);
  const Diagnostic *first = list_at(&errors, 0);
  exit_if_wide(&errors);
  if (first && !equal(first->place.path, MAIN_FILE) && is_cpp(unit))
    complain(first->place.path, first->place.line,
             "this looks like C++, and Albedo reads C; put what only C++ has under "
             "#ifdef __cplusplus");
}

void exit_on_errors(Unit *unit) {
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

Map variables_by_name(const Unit *unit) {
  Map variables = {0};
  foreach (CXCursor, cursor, unit->cursors)
    if (cursor->kind == CXCursor_VarDecl) map_set(&variables, name_of(*cursor), cursor);
  return variables;
}
