#include "reflect/gen/suggest/suggest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/suggest/draft.h"
#include "reflect/gen/support/system.h"

static void for_each_function(Draft *draft, void (*find)(Function *)) {
  foreach (Function, function, draft->functions) find(function);
}

/* The surest evidence goes first, since the first finding of a kind stands. */
static const Draft *draft_findings(const Options *options, const Module *module) {
  Draft *draft = new_draft(module, read_evidence(options));
  for_each_function(draft, draft_stated);
  for_each_function(draft, draft_callbacks);
  draft_destructors(draft);
  for_each_function(draft, draft_arrays);
  foreach (Function, callback, draft->callbacks) draft_callback_arrays(callback);
  for_each_function(draft, draft_outputs);
  draft_owners(draft);
  draft_by_value(draft);
  for_each_function(draft, draft_kept);
  for_each_function(draft, draft_nullable);
  draft_fields(draft);
  return draft;
}

/* Whether the file has this text, but for a byte order mark and carriage returns. */
static bool has_text(const char *path, const char *text) {
  FILE *file = is_file(path) ? fopen(path, "rb") : NULL;
  if (!file) return false;
  char start[4] = "";
  if (!fgets(start, sizeof start, file) || !equal(start, "\xEF\xBB\xBF")) rewind(file);
  int byte;
  while ((byte = getc(file)) != EOF && (byte == '\r' || (*text && byte == (unsigned char)*text)))
    text += byte != '\r';
  fclose(file);
  return byte == EOF && !*text;
}

void suggest_rules(const Options *options, const Module *module) {
  const char *path = options->suggest;
  const Draft *draft = draft_findings(options, module);
  List rules = group_findings(draft, false), doubtful_rules = group_findings(draft, true);
  const char *text = rules_text(module, &rules, &doubtful_rules);
  if (!real_path(path)) {
    make_folders(folder_of(path));
    write_file(path, text);
  } else if (!has_text(path, text)) {
    die(EXIT_FAILURE,
        "%s exists, and --suggest replaces nothing\nDelete it, or draft what it lacks with "
        "--rules %s --suggest ANOTHER_FILE.",
        path, path);
  }
  fprintf(stderr, "albedo: drafted %zu rule%s and %zu doubtful; read %s, then pass it to --rules\n",
          rules.count, rules.count == 1 ? "" : "s", doubtful_rules.count, path);
}
