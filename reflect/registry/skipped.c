/* Why the generator left a name out. Only an error message asks, so the list is searched as it
   lies in the descriptor, and costs nothing until then. */
#include <string.h>

#include "reflect/registry/class.h"

static bool is_member(const char *entry, const alb_type *owner, const char *name) {
  size_t length = strlen(owner->name);
  bool is_field = strncmp(entry, owner->name, length) == 0 && entry[length] == '.';
  const char *member = is_field ? entry + length + 1 : alb_implied_method_name(entry, owner);
  return member && strcmp(member, name) == 0;
}

const char *alb_why_skipped(const alb_module *module, const alb_type *owner, const char *name) {
  const char *entry = module && module->lasting ? module->descriptor->skipped : NULL;
  while (entry && *entry) {
    const char *reason = entry + strlen(entry) + 1;
    if (owner ? is_member(entry, owner, name) : strcmp(entry, name) == 0) return reason;
    entry = reason + strlen(reason) + 1;
  }
  return NULL;
}

const char *alb_why_member_skipped(const alb_type *type, const char *name) {
  const char *reason = alb_why_skipped(type->module, type, name);
  for (size_t i = 0; !reason && i < alb_base_count(type); i++)
    reason = alb_why_member_skipped(alb_base_type(type, i), name);
  return reason;
}
