/* Reads attributes, SAL and parameters' comments from a declaration's text. libclang keeps nothing
   of a macro that expands to nothing, nor of an attribute that only gcc knows. */
#include "reflect/gen/parse/marks.h"

#include <ctype.h>
#include <string.h>

static bool is_comment(const char *at) { return at[0] == '/' && (at[1] == '*' || at[1] == '/'); }

const char *token_end(const char *at) {
  if (starts_with(at, "//")) return at + strcspn(at, "\n");
  if (starts_with(at, "/*")) {
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
  }
  if (*at != '"' && *at != '\'') return at + (identifier_length(at) ? identifier_length(at) : 1);
  const char quote = *at++;
  for (; *at && *at != quote && *at != '\n'; at++)
    if (*at == '\\' && at[1]) at++;
  return *at ? at + 1 : at;
}

const char *find_unnested(const char *at, const char *stops) {
  for (int depth = 0; *at && (depth > 0 || !strchr(stops, *at)); at = token_end(at))
    depth += (*at == '(') - (*at == ')');
  return at;
}

static const char *skip_space(const char *at) {
  while (isspace((unsigned char)*at)) at++;
  return at;
}

const char *comment_text(const char *start, const char *end) {
  if (end - start >= 4 && starts_with(end - 2, "*/")) end -= 2;
  List lines = split(slice(start, (size_t)(end - start)), '\n'), kept = {0};
  foreach (const char, line, lines) {
    const char *content = skip_space(line);
    content += strspn(content, "/*!<");
    list_add(&kept, trimmed(content, strlen(content)));
  }
  const char *text = join(&kept, "\n");
  return as_utf8(trimmed(text, strlen(text)));
}

/* What the parentheses at `at` hold. Doubled ones, as in `OF((int n))`, count as one pair. */
static const char *enclosed(const char *at) {
  for (;;) {
    const char *end = find_unnested(at + 1, ")"), *inner = skip_space(at + 1);
    const char *inner_end = *inner == '(' ? find_unnested(inner + 1, ")") : end;
    if (inner_end == end || skip_space(inner_end + 1) != end)
      return slice(at + 1, (size_t)(end - at - 1));
    at = inner;
  }
}

static List split_list(const char *text) {
  List parts = {0};
  for (const char *end; *text; text = *end ? end + 1 : end) {
    end = find_unnested(text, ",");
    list_add(&parts, trimmed(text, (size_t)(end - text)));
  }
  return parts;
}

static const char *plain_name(const char *start, size_t length) {
  for (; length && *start == '_'; length--) start++;
  while (length && start[length - 1] == '_') length--;
  char *name = slice(start, length);
  for (char *at = name; *at; at++) *at = (char)tolower((unsigned char)*at);
  return name;
}

static void add_mark(Evidence *evidence, const char *at) {
  size_t length = identifier_length(at);
  if (!length) return;
  Mark *mark = NEW(Mark);
  mark->name = plain_name(at, length);
  mark->text = slice(at, length);
  const char *next = skip_space(at + length);
  if (*next == '(') {
    mark->arguments = split_list(enclosed(next));
    mark->text = format("%s(%s)", mark->text, join(&mark->arguments, ", "));
  }
  list_add(&evidence->marks, mark);
}

void read_marks(Evidence *evidence, const char *text, const Map *macros) {
  for (const char *at = text; *at; at = token_end(at)) {
    if (!identifier_length(at)) continue;
    const char *name = slice(at, identifier_length(at)), *next = skip_space(token_end(at));
    if (is_one_of(name, "__attribute__ __attribute") && *next == '(') {
      List attributes = split_list(enclosed(next));
      foreach (const char, attribute, attributes) add_mark(evidence, attribute);
    } else if (map_get(macros, name) || is_one_of(name, "_Nullable _Nonnull")) {
      add_mark(evidence, at);
    }
  }
}

static void read_comments(Evidence *parameter, const char *at, const char *end) {
  for (; at < end; at = token_end(at)) {
    if (!is_comment(at)) continue;
    const char *text = comment_text(at, token_end(at));
    parameter->comment = parameter->comment ? format("%s %s", parameter->comment, text) : text;
  }
}

/* A comment that follows the comma and ends its line belongs to the parameter before it. */
static const char *after_comma(const char *comma) {
  const char *at = comma + 1 + strspn(comma + 1, " \t");
  if (!is_comment(at)) return comma + 1;
  at = token_end(at);
  return at[strspn(at, " \t\r")] == '\n' ? at : comma + 1;
}

static void read_parameters(Evidence *function, const char *text, const Map *macros) {
  List parts = split_list(text);
  bool is_variadic = parts.count && strstr(parts.items[parts.count - 1], "...") &&
                     parts.count > function->parameters.count;
  if (parts.count - is_variadic != function->parameters.count) return;
  foreach (Evidence, parameter, function->parameters) {
    const char *end = find_unnested(text, ","), *next = *end ? after_comma(end) : end;
    read_marks(parameter, slice(text, (size_t)(end - text)), macros);
    if (!parameter->comment) read_comments(parameter, text, next);
    text = next;
  }
}

void read_function_marks(Evidence *function, const char *name, const char *text,
                         const Map *macros) {
  const char *at = text;
  while (*at && !(identifier_length(at) == strlen(name) && starts_with(at, name)))
    at = token_end(at);
  const char *open = strchr(at, '(');
  if (!open) return;
  read_marks(function, slice(text, (size_t)(at - text)), macros);
  read_parameters(function, enclosed(open), macros);
  read_marks(function, find_unnested(open + 1, ")"), macros);
}
