#include "reflect/gen/blame.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static size_t index_of(const char *line) {
  return starts_with(line, CHECK_FILE ":") ? strtoul(line + strlen(CHECK_FILE ":"), NULL, 10) - 1
                                           : SIZE_MAX;
}

/* gcc names the line that needs a template before the error in it, and clang after. */
Blame *blame_lines(const char *messages, size_t count) {
  Blame *blames = allocate(count * sizeof(Blame));
  const char *last_error = NULL;
  size_t needing = SIZE_MAX;
  List lines = split(messages, '\n');
  foreach (const char, line, lines) {
    const char *error = strstr(line, ": error: ");
    size_t index = index_of(line);
    bool is_indirect = !error || index >= count;
    if (error) last_error = error + strlen(": error: ");
    if (!error && strstr(line, ":   required from here")) {
      needing = index;
      continue;
    }
    if (error && index >= count) index = needing;
    if (!error && !strstr(line, "requested here") && !strstr(line, "required here")) continue;
    if (index >= count) continue;
    if (!blames[index].error) blames[index].error = last_error;
    blames[index].is_indirect |= is_indirect;
  }
  return blames;
}
