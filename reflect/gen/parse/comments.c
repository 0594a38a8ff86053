/* Finds a declaration's comment in the header's text. libclang's own search gives none for macros
   or after a function, and attaches section headings. */
#include <ctype.h>
#include <string.h>

#include "reflect/gen/parse/parser.h"

/* How far a declaration may be from the ends of its line; it keeps one huge line from costing
   quadratic time. */
enum { MAX_GAP = 200 };

typedef struct Span {
  const char *start, *end;
} Span;

static bool has_at(Span text, const char *at, const char *wanted) {
  size_t length = strlen(wanted);
  return at >= text.start && (size_t)(text.end - at) >= length && !memcmp(at, wanted, length);
}

static const char *line_start(Span text, const char *at) {
  while (at > text.start && at[-1] != '\n') at--;
  return at;
}

static const char *skip_blanks(Span text, const char *at) {
  while (at < text.end && (*at == ' ' || *at == '\t')) at++;
  if (at == text.start && has_at(text, at, "\xEF\xBB\xBF")) return skip_blanks(text, at + 3);
  return at;
}

static const char *find(Span text, const char *at, const char *wanted) {
  while (at < text.end && !has_at(text, at, wanted)) at++;
  return at;
}

static bool points_back(Span text, const char *at) {
  return has_at(text, at + 2, "<") || has_at(text, at + 3, "<");
}

/* A `//` comment after a declaration goes on in the comments that are aligned under it. */
static Span line_comments_from(Span text, const char *start) {
  ptrdiff_t column = start - line_start(text, start);
  const char *end = find(text, start, "\n");
  while (end < text.end) {
    const char *next = skip_blanks(text, end + 1);
    if (!has_at(text, next, "//") || next - (end + 1) != column) break;
    end = find(text, next, "\n");
  }
  return (Span){start, end};
}

static Span trailing_comment(Span text, const char *end) {
  bool has_ended = false;
  for (const char *at = end; at < text.end && at - end < MAX_GAP; at++) {
    if (has_at(text, at, "//")) return line_comments_from(text, at);
    if (has_at(text, at, "/*")) return (Span){at, find(text, at + 2, "*/")};
    if (strchr("\n{}", *at) || (has_ended && !isspace((unsigned char)*at))) break;
    if (*at == '"') at = find(text, at + 1, "\"");
    if (has_at(text, at, ";")) has_ended = true;
  }
  return (Span){0};
}

static Span block_comment_until(Span text, const char *end) {
  const char *start = end;
  while (start > text.start && !has_at(text, start, "/*")) start--;
  bool is_alone = skip_blanks(text, line_start(text, start)) == start;
  return is_alone && !points_back(text, start) ? (Span){start, end} : (Span){0};
}

/* Comments that are indented further than the declaration continue the line above. */
static Span line_comments_above(Span text, const char *line) {
  ptrdiff_t indent = skip_blanks(text, line) - line;
  Span comment = {NULL, line};
  while (line > text.start) {
    line = line_start(text, line - 1);
    const char *start = skip_blanks(text, line);
    if (!has_at(text, start, "//") || points_back(text, start) || start - line > indent + 4) break;
    comment.start = start;
  }
  return comment;
}

static Span leading_comment(Span text, const char *start) {
  const char *line = start;
  for (; line > text.start && line[-1] != '\n'; line--) {
    if (has_at(text, line - 2, "*/")) return block_comment_until(text, line - 2);
    if (strchr(";{},", line[-1]) || start - line > MAX_GAP) return (Span){0};
  }
  if (line == text.start) return (Span){0};
  const char *end = line - 1;
  while (end > text.start && strchr(" \t\r", end[-1])) end--;
  if (has_at(text, end - 2, "*/")) return block_comment_until(text, end - 2);
  return line_comments_above(text, line);
}

static bool is_rule(const char *line) { return !line[strspn(line, "-=*/#_~ ")]; }

static bool is_heading(const char *line) {
  return strspn(line, "-=*#") >= 3 || starts_with(line, "MARK:") || is_one_of(line, "@{ @}");
}

static const char *strip_markers(const char *line, bool is_opening) {
  line += strspn(line, " \t");
  if (is_opening) line += 2;
  line += strspn(line, is_opening ? "*/!<" : "*");
  line += strspn(line, " ");
  if (starts_with(line, "@brief ") || starts_with(line, "\\brief ")) line += strlen("@brief ");
  return trimmed(line, strlen(line));
}

static const char *clean(Span comment) {
  if (!comment.start) return NULL;
  bool is_block = comment.start[1] == '*';
  while (is_block && comment.end > comment.start + 2 && comment.end[-1] == '*') comment.end--;
  char *raw = slice(comment.start, (size_t)(comment.end - comment.start));
  for (char *at = raw; *at; at++)
    if (iscntrl((unsigned char)*at) && *at != '\n') *at = ' ';
  List lines = split(trimmed(raw, strlen(raw)), '\n');
  Text text = {0};
  foreach (const char, line, lines) {
    const char *content = strip_markers(line, !is_block || line_index == 0);
    if (!is_heading(content)) text_add(&text, "%s\n", is_rule(content) ? "" : content);
  }
  const char *doc = trimmed(text_string(&text), text.length);
  return *doc ? as_utf8(doc) : NULL;
}

static bool is_marked(Span text, Span comment) {
  const char *mark = comment.start ? comment.start + 2 : text.end;
  return mark < text.end && strchr("*/!<", *mark);
}

const char *doc_of(Unit *unit, CXCursor cursor) {
  CXSourceRange range = clang_getCursorExtent(cursor);
  unsigned start, end;
  const Source *source = source_at(unit, clang_getRangeStart(range), &start);
  if (source != source_at(unit, clang_getRangeEnd(range), &end)) return NULL;
  if (source->is_external || !source->text || start > end || end > source->length) return NULL;
  Span text = {source->text, source->text + source->length};
  Span above = leading_comment(text, text.start + start);
  Span after = trailing_comment(text, text.start + end);
  bool prefers_above = is_marked(text, above) && !is_marked(text, after);
  return clean(after.start && !prefers_above ? after : above);
}
