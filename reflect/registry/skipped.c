/* Why the generator left a name out. Only an error message asks, so the list is searched as it
   lies in the descriptor, and costs nothing until then. */
#include <string.h>

#include "reflect/registry/model.h"

static bool is_named(const char *entry, const char *owner, const char *name) {
  size_t length = owner ? strlen(owner) : 0;
  if (owner && (strncmp(entry, owner, length) != 0 || entry[length++] != '.')) return false;
  return strcmp(entry + length, name) == 0;
}

const char *alb_why_skipped(const alb_module *module, const char *owner, const char *name) {
  const char *entry = module && module->lasting ? module->descriptor->skipped : NULL;
  while (entry && *entry) {
    const char *reason = entry + strlen(entry) + 1;
    if (is_named(entry, owner, name)) return reason;
    entry = reason + strlen(reason) + 1;
  }
  return NULL;
}
