/* Patterns for names: "dBody{Get,Set}* !dBodyGetData", or "Array<*>::at(int)". */
#include <string.h>

#include "reflect/gen/model/cxx.h"
#include "reflect/gen/rules/rule.h"

typedef struct Choice {
  const char *text;
  bool has_credit;
} Choice;

typedef struct Piece {
  const char *before; /* the plain text that leads to it */
  List choices;       /* none for a star */
} Piece;

typedef struct Pattern {
  const char *text;
  List pieces;
  const char *tail;
  const char *overload; /* its parameters, as `unqualified_list` gives them; or NULL */
  bool excludes, has_credit;
} Pattern;

/* The length of `operator+` or `operator bool`, or 0. */
static size_t operator_length(const char *text) {
  size_t length = strlen("operator");
  if (!starts_with(text, "operator") || identifier_length(text) != length) return 0;
  if (text[length] == ' ') return length + 1 + qualified_length(text + length + 1);
  if (starts_with_any(text + length, "() []")) return length + 2;
  return length + strspn(text + length, "+-*/%^&|~!=<>");
}

static size_t token_length(const char *text) {
  if (operator_length(text)) return operator_length(text);
  if (identifier_length(text)) return identifier_length(text);
  return starts_with(text, "::") ? 2 : 1;
}

const char *find_outside(const char *text, const char *stops) {
  for (int depth = 0; *text && (depth > 0 || !strchr(stops, *text) || starts_with(text, "::"));
       text += token_length(text))
    depth += (*text == '<' || *text == '(') - (*text == '>' || *text == ')');
  return text;
}

/* `depth` counts open <. Within those, only a star that begins an argument is not a pointer's. */
static size_t plain_length(const char *text, int *depth) {
  const char *at = text;
  for (char last = '\0'; *at; at += token_length(at)) {
    bool is_plain = identifier_length(at) || starts_with(at, "::") || strchr("0123456789.<", *at);
    if (*depth ? *at == '{' || (*at == '*' && last && strchr("<,", last)) : !is_plain) break;
    *depth += (*at == '<') - (*at == '>');
    if (*at != ' ') last = *at;
  }
  return (size_t)(at - text);
}

static const char *read_plain(const char **at, int *depth) {
  size_t length = plain_length(*at, depth);
  *at += length;
  return compact(slice(*at - length, length));
}

/* A list of parameters with no spaces or scopes, so that it is the same however it is written. */
static const char *unqualified_list(const char *list) {
  Text text = {0};
  for (const char *at = list; *at; at += token_length(at))
    if (*at != ' ' && *at != ':' &&
        !(identifier_length(at) && starts_with(at + token_length(at), "::")))
      text_add_bytes(&text, at, token_length(at));
  return text_string(&text);
}

static void read_overload(Pattern *pattern, const char **at) {
  const char *end = find_outside(*at + 1, ")");
  if (!*end++) return;
  const char *next = end + strspn(end, " ");
  if (starts_with(next, "const") && qualified_length(next) == strlen("const"))
    end = next + strlen("const");
  pattern->overload = unqualified_list(slice(*at, (size_t)(end - *at)));
  *at = end;
}

/* Without `const`, a list fits both of two twins. */
static bool fits_overload(const Pattern *pattern, const Decl *decl) {
  if (!pattern->overload) return true;
  const Callable *callable = decl ? decl->callable : NULL;
  return callable && (starts_with(unqualified_list(callable->parameters), pattern->overload) ||
                      starts_with(unqualified_list(callable->canonical), pattern->overload));
}

static bool read_choices(Piece *piece, const char **at) {
  do {
    Choice *choice = NEW(Choice);
    *at += 1 + strspn(*at + 1, " ");
    choice->text = read_plain(at, &(int){0});
    list_add(&piece->choices, choice);
    *at += strspn(*at, " ");
  } while (**at == ',');
  return **at == '}';
}

static const char *read_pattern(Pattern *pattern, const char **at) {
  const char *start = *at;
  pattern->excludes = *start == '!';
  int depth = 0;
  for (*at += pattern->excludes;; ++*at) {
    pattern->tail = read_plain(at, &depth);
    if (**at == '(') read_overload(pattern, at);
    if (!**at || **at == ' ') break;
    Piece *piece = NEW(Piece);
    piece->before = pattern->tail;
    list_add(&pattern->pieces, piece);
    bool is_sound = **at == '{' ? read_choices(piece, at) : **at == '*' && (*at)[1] != '*';
    if (!is_sound || pattern->overload)
      return format("'%s' is malformed: write C names with * and {a,b}, and spaces between them",
                    slice(start, (size_t)(*at - start) + strcspn(*at, " ")));
  }
  pattern->text = slice(start, (size_t)(*at - start));
  if (pattern->pieces.count <= MAX_CAPTURES) return NULL;
  return format("'%s' has more than %d of * and {}", pattern->text, MAX_CAPTURES);
}

const char *read_names(Selector *selector, const char *text) {
  for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
    Pattern *pattern = NEW(Pattern);
    const char *problem = read_pattern(pattern, &text);
    if (problem) return problem;
    list_add(&selector->names, pattern);
  }
  return NULL;
}

static bool match(const Pattern *pattern, size_t index, const char *name, Captures *captures) {
  const Piece *piece = list_at(&pattern->pieces, index);
  captures->count = index;
  if (!piece) return equal(name, pattern->tail);
  if (!starts_with(name, piece->before)) return false;
  name += strlen(piece->before);
  captures->at[index].start = name;
  size_t *length = &captures->at[index].length;
  foreach (Choice, choice, piece->choices) {
    *length = strlen(choice->text);
    if (starts_with(name, choice->text) && match(pattern, index + 1, name + *length, captures))
      return true;
  }
  if (piece->choices.count) return false;
  size_t most = strcspn(name, ".");
  for (*length = 0; *length <= most; ++*length)
    if (match(pattern, index + 1, name + *length, captures)) return true;
  return false;
}

bool has_exact_name(const Selector *selector, const char *name) {
  foreach (Pattern, pattern, selector->names)
    if (equal(pattern->text, name)) return true;
  return false;
}

bool selects_name(const Selector *selector, const char *name, const Decl *decl,
                  Captures *captures) {
  bool is_wanted = false, has_wishes = false;
  foreach (Pattern, pattern, selector->names) {
    Captures found;
    has_wishes |= !pattern->excludes;
    if (!match(pattern, 0, name, &found) || !fits_overload(pattern, decl)) continue;
    if (pattern->excludes) return false;
    if (captures && !is_wanted) *captures = found;
    is_wanted = true;
  }
  return is_wanted || (!has_wishes && !strchr(name, '.'));
}

void credit_name(const Selector *selector, const char *name, const Decl *decl) {
  foreach (Pattern, pattern, selector->names) {
    Captures found = {0};
    if (!match(pattern, 0, name, &found) || !fits_overload(pattern, decl)) continue;
    pattern->has_credit = true;
    foreach (Piece, piece, pattern->pieces)
      foreach (Choice, choice, piece->choices)
        choice->has_credit |=
            equal(choice->text, slice(found.at[piece_index].start, found.at[piece_index].length));
  }
}

/* The pattern with only `choice` at the piece `index`. */
static Pattern narrowed(const Pattern *pattern, size_t index, const Choice *choice) {
  Pattern narrow = {.tail = pattern->tail};
  foreach (Piece, piece, pattern->pieces) {
    Piece *copy = memcpy(NEW(Piece), piece, sizeof *piece);
    if (piece_index == index) {
      copy->choices = (List){0};
      list_add(&copy->choices, choice);
    }
    list_add(&narrow.pieces, copy);
  }
  return narrow;
}

static bool matches_any(const Pattern *pattern, const List *names) {
  Captures found;
  foreach (const char, name, *names)
    if (match(pattern, 0, name, &found)) return true;
  return false;
}

/* Past a star nothing is known of the name, so only what leads to it is compared. */
static const char *hint_for(const Pattern *pattern, const List *names) {
  if (matches_any(pattern, names)) return " that the rest of the rule applies to";
  Text stem = {0};
  foreach (Piece, piece, pattern->pieces) {
    const Choice *first = list_at(&piece->choices, 0);
    text_add(&stem, "%s%s", piece->before, first ? first->text : "");
    if (first) continue;
    List starts = {0};
    foreach (const char, name, *names) {
      if (starts_with(name, text_string(&stem))) return "";
      for (size_t length = stem.length - 1; length <= stem.length + 1; length++)
        if (length <= strlen(name)) list_add(&starts, slice(name, length));
    }
    return suggestion(text_string(&stem), &starts);
  }
  return suggestion(format("%s%s", text_string(&stem), pattern->tail), names);
}

static bool report_idle_choices(const Pattern *pattern, const List *names, const char *what,
                                Place place) {
  bool is_idle = false;
  foreach (Piece, piece, pattern->pieces)
    foreach (Choice, choice, piece->choices) {
      Pattern narrow = narrowed(pattern, piece_index, choice);
      if (pattern->excludes ? matches_any(&narrow, names) : choice->has_credit) continue;
      error_at(place, "'%s' in '%s' matches no %s%s", choice->text, pattern->text, what,
               hint_for(&narrow, names));
      is_idle = true;
    }
  return is_idle;
}

bool report_idle_overloads(const Selector *selector, const List *functions, Place place) {
  foreach (Pattern, pattern, selector->names) {
    List lists = {0};
    bool fits = !pattern->overload;
    foreach (Decl, function, *functions) {
      Captures found;
      if (fits || !function->callable || !match(pattern, 0, compact(function->c_name), &found))
        continue;
      fits = fits_overload(pattern, function);
      list_add(&lists, function->callable->canonical);
    }
    if (fits || !lists.count) continue;
    error_at(place, "'%s' matches none of the overloads: %s", pattern->text, join(&lists, ", "));
    return true;
  }
  return false;
}

bool report_idle_names(const Selector *selector, const List *names, const char *what, Place place) {
  bool is_idle = false;
  foreach (Pattern, pattern, selector->names) {
    if (pattern->excludes ? matches_any(pattern, names) : pattern->has_credit) {
      is_idle |= report_idle_choices(pattern, names, what, place);
    } else {
      error_at(place, "'%s' matches no %s%s", pattern->text, what, hint_for(pattern, names));
      is_idle = true;
    }
  }
  return is_idle;
}
