#include "reflect/gen/depfile.h"

#include <stdlib.h>
#include <string.h>

#include "reflect/gen/support/system.h"
#include "reflect/gen/support/text.h"

static const char *escaped(const char *path) {
  if (strpbrk(path, "\r\n"))
    die(EXIT_FAILURE, "%s: a depfile cannot name a path with a line break", path);
  Text text = {0};
  for (const char *at = path; *at; at++) {
    /* Backslashes stand for themselves, except in a run that ends at an escaped character. */
    const char *after = at + strspn(at, "\\");
    if (*after && strchr(" \t#:", *after)) text_add(&text, "\\");
    if (*at == '$') text_add(&text, "$");
    text_add_bytes(&text, at, 1);
  }
  return text_string(&text);
}

/* Only the compiler knows what a .c file includes. */
static const char *source_rules(const Options *options, const char *target, const char *source) {
  List command = command_from("CC", "cc"), flags = split("-M -MP -MT", ' ');
  list_extend(&command, &flags);
  list_add(&command, target);
  list_add(&command, real_path(source));
  list_extend(&command, &options->compile_flags);
  list_add(&command, format("-I%s", installed("include")));
  const char *rules;
  if (!run(&command, &rules, NULL)) die(EXIT_FAILURE, "the C compiler failed");
  return rules;
}

void write_depfile(const Options *options, const List *headers) {
  const char *slash = ends_with(options->folder, "/") ? "" : "/";
  const char *target = escaped(format("%s%s%s%s", options->folder, slash, options->name,
                                      options->builds ? ".so" : "_reflect.c"));
  List inputs = {0};
  list_extend(&inputs, headers);
  foreach (const char, rules, options->rules)
    if (is_file(rules)) list_add(&inputs, real_path(rules));

  Text text = {0};
  text_add(&text, "%s:", target);
  foreach (const char, input, inputs) text_add(&text, " \\\n  %s", escaped(input));
  text_add(&text, "\n");
  /* With an empty rule, a file that is deleted does not stop make. */
  foreach (const char, input, inputs) text_add(&text, "%s:\n", escaped(input));
  foreach (const char, source, options->sources)
    text_add(&text, "%s", source_rules(options, target, source));
  make_folders(folder_of(options->depfile));
  write_file(options->depfile, text_string(&text));
}
