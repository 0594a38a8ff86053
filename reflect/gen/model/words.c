/* The syntax of annotations. */
#include "reflect/gen/model/words.h"

#include <stdlib.h>
#include <string.h>

#include "reflect/gen/model/cxx.h"

static const WordKind kinds[] = {
#define ANNOTATION(name, ...) {#name, __VA_ARGS__},
#include "reflect/registry/annotations.def"
    {"skip", WORD_SKIP, ON_ANYTHING & ~ON_PARAMETERS, "", FOR_ANY, ""},
    {"name", WORD_NAME, ON_ANYTHING, "s", FOR_ANY, "name(\"new_name\")"},
    {"as", WORD_AS, ON_FUNCTION | ON_PARAMETERS, "i", FOR_ANY, "as(type)"},
    {"copyable", WORD_COPYABLE, ON_RECORD, "", FOR_ANY, ""},
    {"distinct", WORD_DISTINCT, ON_RECORD | ON_OPAQUE, "", FOR_ANY, ""},
};

const WordKind *word_kind(int id) {
  const WordKind *kind = kinds;
  while (kind->id != id) kind++;
  return kind;
}

Word *find_word(const Decl *decl, int id) {
  foreach (Word, word, decl->words)
    if (word->kind->id == id) return word;
  return NULL;
}

Type *base_of(const Type *type) {
  const Word *given = type->kind == ALB_KIND_OPAQUE ? find_word(&type->decl, ALB_WORD_BASE) : NULL;
  if (given) return given->type.type;
  const Decl *first = type->kind == ALB_KIND_STRUCT ? list_at(&type->members, 0) : NULL;
  return first && find_word(first, ALB_WORD_BASE) ? type_of(first) : NULL;
}

bool is_handle(const Type *type) {
  return (is_record(type) || is_integer(type)) && find_word(&type->decl, ALB_WORD_HANDLE);
}

bool is_trimming(const Word *word) {
  return word->kind->id == ALB_WORD_LEN && word->argument && equal(word->argument, "result");
}

bool is_output(const Decl *parameter) {
  return find_word(parameter, ALB_WORD_OUT) || find_word(parameter, ALB_WORD_INOUT);
}

void move_words(Decl *from, Decl *to, unsigned places, unsigned unless) {
  List kept = {0};
  foreach (Word, word, from->words) {
    bool moves = (word->kind->places & places) && !(word->kind->places & unless);
    list_add(moves ? &to->words : &kept, word);
  }
  from->words = kept;
}

/* The closing quote of the literal at `at`, or its last character if it has none. */
static const char *literal_end(const char *at) {
  const char quote = *at;
  while (at[1] && *++at != quote)
    if (*at == '\\' && at[1]) at++;
  return at;
}

/* The first of `stops` that is outside literals and parentheses, or the end. */
static const char *find_outer(const char *at, const char *stops) {
  for (int depth = 0; *at && (depth || !strchr(stops, *at)); at++) {
    if (*at == '"' || *at == '\'') at = literal_end(at);
    depth += (*at == '(') - (*at == ')');
  }
  return at;
}

static List split_at_commas(const char *source) {
  List parts = {0};
  while (*source) {
    const char *end = find_outer(source, ",");
    list_add(&parts, trimmed(source, (size_t)(end - source)));
    source = *end ? end + 1 : end;
  }
  return parts;
}

/* Reads the escape after a backslash; 0 if it is not one that text may hold. */
static char read_escape(const char **at) {
  static const char names[] = "nrt\\\"'?", meanings[] = "\n\r\t\\\"'?";
  const char *found = **at ? strchr(names, **at) : NULL;
  if (found) return meanings[found - names];
  bool is_hex = **at == 'x';
  const char *digits = *at + is_hex;
  size_t length = strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "01234567");
  if (!is_hex && length > 3) length = 3;
  unsigned long code = strtoul(slice(digits, length), NULL, is_hex ? 16 : 8);
  *at = digits + length - 1;
  return (char)(code > 0xFF ? 0 : code);
}

/* The value of adjacent string literals, or NULL if it is anything else. */
static const char *read_string(const char *at) {
  Text text = {0};
  if (*at != '"') return NULL;
  for (; *at == '"'; at += 1 + strspn(at + 1, " "))
    for (at++; *at != '"'; at++) {
      char byte = *at;
      if (byte == '\\') {
        at++;
        byte = read_escape(&at);
      }
      if (!byte) return NULL;
      text_add_bytes(&text, &byte, 1);
    }
  return *at ? NULL : as_utf8(text_string(&text));
}

static bool read_number(Word *word, const char *source) {
  word->numbers[word->numbers[0] ? 1 : 0] = source;
  return *source && *source != '"' && !*find_outer(source, ";{}");
}

static bool read_argument(Word *word, char shape, const char *source) {
  const char *string = read_string(source);
  switch (shape) {
  case 's': word->text = string; return string != NULL;
  case 'k': word->key = is_identifier(source) ? source : string; return word->key && *word->key;
  case 'v': word->text = string; return string || read_number(word, source);
  case 'c':
  case 'i': word->argument = source; return *source && !source[qualified_length(source)];
  case 't': word->argument = source; return *source && !string;
  case 'x': word->argument = source; return read_number(word, source);
  default: return read_number(word, source);
  }
}

/* Makes one word of the arguments from `first` on. */
static bool add_word(Decl *decl, Word word, const List *arguments, size_t first) {
  size_t count = strcspn(word.kind->arguments, "?+*");
  for (size_t i = 0; i < count && first + i < arguments->count; i++)
    if (!read_argument(&word, word.kind->arguments[i], list_at(arguments, first + i))) return false;
  list_add(&decl->words, memcpy(NEW(Word), &word, sizeof word));
  return true;
}

static bool add_use(Decl *decl, Word word, const char *rest) {
  List arguments = {0};
  if (*rest) {
    const char *end = find_outer(rest + 1, ")");
    if (*rest != '(' || !equal(end, ")")) return false;
    arguments = split_at_commas(trimmed(rest + 1, (size_t)(end - rest - 1)));
  }
  const char *shape = word.kind->arguments;
  size_t wanted = strcspn(shape, "?+*");
  if (ends_with(shape, "+")) {
    for (size_t i = 0; i < arguments.count; i++)
      if (!add_word(decl, word, &arguments, i)) return false;
    return arguments.count > 0;
  }
  bool fits = arguments.count == wanted || (strchr(shape, '?') && arguments.count + 1 == wanted);
  return fits && add_word(decl, word, &arguments, 0);
}

static const WordKind *find_kind(const char *name, Place place) {
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (equal(kinds[i].name, name)) return &kinds[i];
  List names = {0};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) list_add(&names, kinds[i].name);
  error_at(place, "unknown annotation '%s'%s", name, suggestion(name, &names));
  return NULL;
}

void add_words(Decl *decl, const char *source, Place place) {
  List uses = split_at_commas(source);
  foreach (const char, use, uses) {
    size_t length = identifier_length(use);
    const WordKind *kind = find_kind(length ? slice(use, length) : use, place);
    const char *rest = use + length + strspn(use + length, " ");
    if (kind && !add_use(decl, (Word){.kind = kind, .place = place}, rest))
      error_at(place, "'%s' is malformed: write %s, with commas between words", use,
               *kind->usage ? kind->usage : kind->name);
  }
}
