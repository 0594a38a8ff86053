#include "reflect/gen/depfile.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/flags.h"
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

/* Whether make and Ninja can both read it. They have no common escape for `=`, `;`, `&`, `'` and
   the like. */
static bool is_readable(const char *path) {
  for (const char *at = path; *at; at++)
    if (!isalnum((unsigned char)*at) && (unsigned char)*at < 0x80 && !strchr(" #$+,-./:@_~", *at))
      return false;
  return true;
}

/* A name for the file that they can read: its path, or else a link to it beside the depfile. */
static const char *readable_name(const Options *options, const char *path, size_t number) {
  if (is_readable(path)) return path;
  const char *relative = is_absolute(options->depfile) ? NULL : path_within(real_path("."), path);
  if (relative && is_readable(relative))
    return format("%s%s", *relative == '~' ? "./" : "", relative);
  const char *link = format("%s.links/%zu", options->depfile, number);
  make_folders(folder_of(link));
  make_link(path, link);
  return link;
}

/* The paths in a rule that the compiler wrote, after its target. */
static List prerequisites(const char *rule) {
  List paths = {0};
  Text path = {0};
  for (const char *at = rule + strcspn(rule, " "); *at; at++) {
    bool is_escape =
        (*at == '\\' && at[1] && strchr(" \t#:\n", at[1])) || (*at == '$' && at[1] == '$');
    at += is_escape;
    if (*at != '\n' && (is_escape || *at != ' ')) {
      text_add_bytes(&path, at, 1);
    } else if (path.length) {
      list_add(&paths, path.bytes);
      path = (Text){0};
    }
  }
  return paths;
}

/* Only the compiler knows what a source includes. */
static List included_by(const Options *options, const char *source) {
  bool is_cxx = is_cxx_source(source);
  List command = is_cxx ? command_from("CXX", "c++") : command_from("CC", "cc");
  List flags = options->compiler->flags;
  if (options->compiler->is_cxx && !is_cxx) flags = select_flags(&flags, suits_c_beside_cxx);
  list_add_words(&command, "-M -MT target");
  list_add(&command, real_path(source));
  list_extend(&command, &flags);
  list_add(&command, format("-I%s", installed("include")));
  const char *rule;
  if (!run(&command, &rule, NULL)) die(EXIT_FAILURE, "the C%s compiler failed", is_cxx ? "++" : "");
  return prerequisites(rule);
}

static List all_inputs(const Options *options, const List *headers) {
  List paths = {0}, names = {0};
  if (options->library)
    list_add(&paths, options->library);
  else
    list_extend(&paths, headers);
  list_extend(&paths, &options->rules);
  if (options->database) list_add(&paths, options->database);
  foreach (const char, source, options->sources) {
    List included = included_by(options, source);
    list_extend(&paths, &included);
  }
  Map seen = {0};
  foreach (const char, path, paths)
    if (is_file(path) && map_add(&seen, real_path(path)))
      list_add(&names, escaped(readable_name(options, real_path(path), names.count)));
  return names;
}

void write_depfile(const Options *options, const List *headers) {
  const char *slash = ends_with(options->folder, "/") ? "" : "/";
  const char *target = format("%s%s%s%s", options->folder, slash, options->name,
                              options->builds             ? module_suffix(options->compiler)
                              : options->compiler->is_cxx ? "_reflect.cpp"
                                                          : "_reflect.c");
  List inputs = all_inputs(options, headers);
  Text text = {0};
  text_add(&text, "%s:", escaped(target));
  foreach (const char, input, inputs) text_add(&text, " \\\n  %s", input);
  text_add(&text, "\n");
  /* With an empty rule, a file that is deleted does not stop make. */
  foreach (const char, input, inputs) text_add(&text, "%s:\n", input);
  make_folders(folder_of(options->depfile));
  write_file(options->depfile, text_string(&text));
}
