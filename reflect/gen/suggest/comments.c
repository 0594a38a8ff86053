/* Takes comments apart, and finds phrases in their sentences. */
#include <ctype.h>
#include <string.h>

#include "reflect/gen/suggest/language.h"

const char *lower_case(const char *text) {
  char *copy = slice(text, strlen(text));
  for (char *at = copy; *at; at++) *at = (char)tolower((unsigned char)*at);
  return copy;
}

/* An apostrophe is dropped, so that "free'd" is "freed". */
static Sentence *new_sentence(const char *start, size_t length) {
  char *text = allocate(length + 1), *plain = allocate(length + 3);
  size_t text_length = 0, plain_length = 0;
  plain[plain_length++] = ' ';
  for (size_t i = 0; i < length; i++) {
    unsigned char byte = (unsigned char)start[i];
    if (byte > ' ' && byte != 0x7F)
      text[text_length++] = (char)byte;
    else if (text_length && text[text_length - 1] != ' ')
      text[text_length++] = ' ';
    if (isalnum(byte) || byte == '_')
      plain[plain_length++] = (char)tolower(byte);
    else if (byte != '\'' && plain[plain_length - 1] != ' ')
      plain[plain_length++] = ' ';
  }
  if (plain[plain_length - 1] != ' ') plain[plain_length] = ' ';
  Sentence *sentence = NEW(Sentence);
  *sentence = (Sentence){trimmed(text, text_length), plain};
  return sentence;
}

List sentences_of(const char *text) {
  List sentences = {0};
  for (const char *start = text, *at = text; text && *at; at++) {
    bool ends = strchr(".!?", *at) && isspace((unsigned char)at[1]);
    if (at[1] && !ends && !starts_with(at, "\n\n")) continue;
    Sentence *sentence = new_sentence(start, (size_t)(at + 1 - start));
    if (sentence->plain[1]) list_add(&sentences, sentence);
    start = at + 1;
  }
  return sentences;
}

/* Whether the phrase starts at the word at `at`. */
static bool matches(const char *at, const char *phrase) {
  for (size_t length; *phrase && *phrase != '|'; phrase += length + (phrase[length] == ' ')) {
    length = strcspn(phrase, " |");
    if (*phrase == '~' || *phrase == '.') {
      for (int skipped = 0; *at && (*phrase == '.' || skipped <= 2); skipped++) {
        if (matches(at, phrase + length + 1)) return true;
        at = strchr(at, ' ') + 1;
      }
      return false;
    }
    if (strncmp(at, phrase, length) != 0 || at[length] != ' ') return false;
    at += length + 1;
  }
  return true;
}

bool says(const Sentence *sentence, const char *phrases) {
  enum { MAX_LENGTH = 1000 }; /* a longer one is a table or a listing */
  if (strlen(sentence->plain) > MAX_LENGTH) return false;
  for (const char *phrase = phrases; *phrase; phrase += *phrase == '|') {
    for (const char *at = sentence->plain + 1; *at; at = strchr(at, ' ') + 1)
      if (*at == *phrase && matches(at, phrase)) return true;
    phrase += strcspn(phrase, "|");
  }
  return false;
}

const Sentence *find_saying(const List *sentences, const char *phrases) {
  foreach (Sentence, sentence, *sentences)
    if (says(sentence, phrases)) return sentence;
  return NULL;
}

typedef struct Parts {
  Text body, result, ignored;
  Map parameters; /* of Text */
  List names;
} Parts;

static Text *parameter_part(Parts *parts, const char **line) {
  const char *at = *line + strspn(*line, " "), *direction = "";
  if (*at == '[' && strchr(at, ']')) {
    direction = slice(at, strcspn(at, "]") + 1);
    at += strlen(direction);
    at += strspn(at, " *");
  }
  const char *name = slice(at, identifier_length(at));
  Text *text = NEW(Text);
  text_add(text, "%s", direction);
  map_set(&parts->parameters, name, text);
  list_add(&parts->names, name);
  *line = at + strlen(name) + (at[strlen(name)] == ':');
  return text;
}

/* The part that the line starts, or NULL if it goes on with the last. It takes off the tag. */
static Text *part_started_by(Parts *parts, const char **line) {
  if (starts_with(*line, "Returns:") || starts_with(*line, "Return value:")) {
    *line = strchr(*line, ':') + 1;
    return &parts->result;
  }
  if (**line != '@' && **line != '\\') return NULL;
  const char *tag = slice(*line + 1, identifier_length(*line + 1));

  bool is_gtk_parameter = **line == '@' && (*line)[1 + strlen(tag)] == ':' &&
                          !is_one_of(tag, "param return returns note brief");
  if (!is_gtk_parameter && is_one_of(tag, "p a c e b ref")) return NULL;
  *line += 1 + (is_gtk_parameter ? 0 : strlen(tag));
  if (is_gtk_parameter || equal(tag, "param")) return parameter_part(parts, line);
  if (is_one_of(tag, "return returns result retval")) return &parts->result;
  if (is_one_of(tag, "sa see since ingroup deprecated")) return &parts->ignored;
  text_add(&parts->body, "\n");
  return &parts->body;
}

Comment read_comment(const char *text) {
  Parts parts = {0};
  Text *part = &parts.body;
  List lines = split(text ? text : "", '\n');
  foreach (const char, line, lines) {
    const char *rest = line;
    Text *started = *line ? part_started_by(&parts, &rest) : &parts.body;
    if (started) part = started;
    text_add(part, "%s\n", rest);
  }
  Comment comment = {.result_text = text_string(&parts.result)};
  comment.body = sentences_of(text_string(&parts.body));
  comment.result = sentences_of(comment.result_text);
  foreach (const char, name, parts.names)
    map_set(&comment.parameters, name, text_string(map_get(&parts.parameters, name)));
  return comment;
}
