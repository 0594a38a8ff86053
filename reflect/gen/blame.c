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
  Blame *blames = allocate((count + 1) * sizeof(Blame)), *whole = &blames[count];
  size_t needing = SIZE_MAX;
  whole->error = "the compiler failed";
  List lines = split(messages, '\n');
  foreach (const char, line, lines) {
    const char *error = strstr(line, ": error: ");
    size_t index = index_of(line);
    if (error) {
      whole->error = error + strlen(": error: ");
      whole->is_indirect |= index >= count;
      if (index >= count) index = needing;
    } else if (!strstr(line, "requested here") && !strstr(line, "required here")) {
      if (strstr(line, ": In ") || strstr(line, ": At global")) needing = SIZE_MAX;
      if (strstr(line, ":   required from here")) needing = index;
      continue;
    }
    if (index < count && !blames[index].error) blames[index].error = whole->error;
  }
  return blames;
}
