/* Collects the Evidence of each function and field: from the header's text, from what clang made of
   it, and from what the user's compiler sees, since headers show each compiler its own attributes.
 */
#include <ctype.h>
#include <string.h>

#include "reflect/gen/parse/marks.h"

/* How far a declaration or comment may reach; it keeps one huge line from costing quadratic time.
 */
enum { MAX_LEAD = 400, MAX_TEXT = 1 << 15 };

typedef struct Collector {
  Unit *unit;
  Map evidence, macros;
  Map texts;                /* by path: the header's text, ended by a zero */
  Evidence *first_of_run;   /* of the functions with no comment or empty line between them */
  const char *previous_end; /* of the last function's declaration */
} Collector;

static const char *field_key(const char *name, Place place) {
  return format("%s:%u:%s", place.path, place.line, name);
}

const Evidence *evidence_for(const Map *evidence, const Decl *decl) {
  static const Evidence none;
  if (decl->role != ROLE_FIELD && decl->role != ROLE_FUNCTION) return &none;
  const Evidence *found = map_get(
      evidence, decl->role == ROLE_FIELD ? field_key(decl->c_name, decl->place) : decl->c_name);
  return found ? found : &none;
}

/* Gives where the cursor starts in its header's text, or NULL. */
static const char *locate(Collector *collector, CXCursor cursor, const char **text) {
  unsigned offset;
  const Source *source =
      source_at(collector->unit, clang_getRangeStart(clang_getCursorExtent(cursor)), &offset);
  if (!source->text || offset > source->length) return NULL;
  if (!map_get(&collector->texts, source->path))
    map_set(&collector->texts, source->path, slice(source->text, source->length));
  *text = map_get(&collector->texts, source->path);
  return *text + offset;
}

/* Macros that expand to nothing may stand before the place where clang sees a declaration start. */
static const char *with_leading_macros(const char *text, const char *start) {
  const char *found = start;
  for (const char *at = start; at > text && start - at < MAX_LEAD; at--) {
    if (strchr(";{}/#", at[-1])) {
      const char *line_end = memchr(at, '\n', (size_t)(start - at));
      found = line_end ? line_end : at;
      break;
    }
    found = at - 1;
  }
  while (found < start && isspace((unsigned char)*found)) found++;
  return found;
}

static bool is_blank_line(const char *at) {
  at += strspn(at, " \t\r");
  return !*at || *at == '\n';
}

/* Some headers, such as zlib's, put a plain comment under the declaration, and then an empty line.
 */
static const char *comment_below(const char *end) {
  if (*end != ';' || !is_blank_line(end + 1) || !strchr(end, '\n')) return NULL;
  const char *start = strchr(end, '\n') + 1;
  start += strspn(start, " \t");
  if (!starts_with(start, "/*") || strchr("*!", start[2])) return NULL;
  const char *after = token_end(start), *next_line = strchr(after, '\n');
  return !next_line || is_blank_line(next_line + 1) ? comment_text(start, after) : NULL;
}

/* A Doxygen comment belongs to the next declaration even across empty lines. */
static const char *comment_across_gap(const char *text, const char *start) {
  const char *end = start;
  while (end > text && isspace((unsigned char)end[-1])) end--;
  if (end - text < 4 || !starts_with(end - 2, "*/")) return NULL;
  const char *at = end - 4;
  while (at > text && !starts_with(at, "/*")) at--;
  return starts_with(at, "/**") && !strchr("*<", at[3]) ? comment_text(at, end) : NULL;
}

static bool follows_directly(const char *previous_end, const char *text, const char *start) {
  if (!previous_end || previous_end < text || previous_end > start) return false;
  for (const char *at = previous_end; at < start; at++)
    if (*at == '\n' && is_blank_line(at + 1)) return false;
  return true;
}

/* A comment above a run of declarations speaks of each that it names. */
static void share_comment(Evidence *function, const char *name, Evidence *first) {
  if (!first->comment || !strstr(first->comment, name)) return;
  function->comment = first->comment;
  function->shares_comment = first->shares_comment = true;
}

static void read_text(Collector *collector, Evidence *function, CXCursor cursor) {
  const char *text, *start = locate(collector, cursor, &text), *name = name_of(cursor);
  if (!start) return;
  start = with_leading_macros(text, start);
  const char *end = find_unnested(start, ";{");
  if (end - start < MAX_TEXT)
    read_function_marks(function, name, slice(start, (size_t)(end - start)), &collector->macros);
  if (!function->comment) function->comment = doc_of(collector->unit, cursor);
  if (!function->comment) function->comment = comment_below(end);
  if (!function->comment) function->comment = comment_across_gap(text, start);
  if (!function->comment && follows_directly(collector->previous_end, text, start))
    share_comment(function, name, collector->first_of_run);
  else
    collector->first_of_run = function;
  collector->previous_end = *end == ';' ? end : NULL;
}

static void read_as_clang_sees(Evidence *function, CXCursor cursor) {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  const char *text = take(clang_getCursorPrettyPrinted(cursor, policy));
  clang_PrintingPolicy_dispose(policy);
  read_function_marks(function, name_of(cursor), text, &(Map){0});
}

static void read_function(Collector *collector, CXCursor cursor) {
  const char *name = name_of(cursor);
  Evidence *function = map_get(&collector->evidence, name);
  if (!function) map_set(&collector->evidence, name, function = NEW(Evidence));
  while ((int)function->parameters.count < clang_Cursor_getNumArguments(cursor))
    list_add(&function->parameters, NEW(Evidence));
  read_text(collector, function, cursor);
  read_as_clang_sees(function, cursor);
  if (!clang_isCursorDefinition(cursor)) return;
  foreach (Evidence, parameter, function->parameters)
    parameter->use = use_in_body(collector->unit, cursor, (unsigned)parameter_index);
}

static enum CXChildVisitResult read_field(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  if (cursor.kind != CXCursor_FieldDecl) return CXChildVisit_Recurse;
  Collector *collector = data;
  const char *text, *start = locate(collector, cursor, &text);
  const char *end = start ? find_unnested(start, ",;{") : NULL;
  if (!end || *end != ';' || end - start > MAX_TEXT) return CXChildVisit_Continue;
  start = with_leading_macros(text, start);
  Evidence *field = NEW(Evidence);
  read_marks(field, slice(start, (size_t)(end - start)), &collector->macros);
  map_set(&collector->evidence, field_key(name_of(cursor), place_of(collector->unit, cursor)),
          field);
  return CXChildVisit_Continue;
}

static void read_as_compiler_sees(const Collector *collector, const char *at) {
  for (const char *end; at && *at; at = *end ? end + 1 : end) {
    end = find_unnested(at, ";{}");
    const char *text = slice(at, (size_t)(end - at));
    if (!strstr(text, "__attribute")) continue;
    for (const char *word = text; *word; word = token_end(word)) {
      if (*word == '(' && !*(word = find_unnested(word + 1, ")"))) break;
      const char *name = slice(word, identifier_length(word));
      Evidence *function = map_get(&collector->evidence, name);
      if (function) read_function_marks(function, name, text, &(Map){0});
    }
  }
}

Map read_evidence(const Options *options) {
  Collector collector = {.unit = open_unit(options, "")};
  foreach (CXCursor, cursor, collector.unit->cursors)
    if (cursor->kind == CXCursor_MacroDefinition) map_add(&collector.macros, name_of(*cursor));
  foreach (CXCursor, cursor, collector.unit->cursors) {
    if (!clang_isDeclaration(cursor->kind) || !source_of(collector.unit, *cursor)->is_reflected)
      continue;
    if (cursor->kind == CXCursor_FunctionDecl)
      read_function(&collector, *cursor);
    else if (cursor->kind == CXCursor_StructDecl)
      clang_visitChildren(*cursor, read_field, &collector);
  }
  close_unit(collector.unit);
  const char *text;
  if (run_compiler(options->compiler, "-E -P -w", include_lines(options, NULL), &text))
    read_as_compiler_sees(&collector, text);
  return collector.evidence;
}
