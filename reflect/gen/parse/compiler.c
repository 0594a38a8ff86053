/* Asks the user's compiler which names the headers show it. They may show clang others. */
#include "reflect/gen/parse/parser.h"
#include "reflect/gen/support/system.h"

static List preprocessor(const Options *options) {
  List command = split("env", ' '); /* so that a missing compiler is only a failed command */
  List compiler = command_from("CC", "cc"), flags = split("-E -P -w -xc /dev/null", ' ');
  list_extend(&command, &compiler);
  list_extend(&command, &flags);
  foreach (const char, flag, options->compile_flags) {
    if (is_one_of(flag, "-MF -MT -MQ -o"))
      flag_index++;
    else if (!starts_with(flag, "-M")) /* these write files */
      list_add(&command, flag);
  }
  list_add(&command, format("-I%s", installed("include")));
  foreach (Header, header, options->headers) {
    list_add(&command, "-include");
    list_add(&command, header->path);
  }
  return command;
}

static const char *after_literal(const char *at) {
  char quote = *at++;
  for (; *at && *at != quote && *at != '\n'; at++)
    if (*at == '\\' && at[1]) at++;
  return *at ? at + 1 : at;
}

const char *preprocessed_headers(const Options *options) {
  List command = preprocessor(options);
  const char *text;
  return run(&command, &text, &text) ? text : NULL;
}

Map *names_for_compiler(const Options *options) {
  const char *at = preprocessed_headers(options);
  if (!at) return NULL;
  Map *names = NEW(Map);
  while (*at) {
    size_t length = identifier_length(at);
    if (length) map_add(names, slice(at, length));
    at = *at == '"' || *at == '\'' ? after_literal(at) : at + (length ? length : 1);
  }
  return names->count ? names : NULL;
}

void check_seen(const Parser *parser, Decl *decl) {
  const Map *names = parser->compiler_sees;
  if (names && is_identifier(decl->c_name) && !map_get(names, decl->c_name))
    decl->problem = format("the headers hide %s from the C compiler", decl->c_name);
}
