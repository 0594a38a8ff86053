/* Which functions are methods, and of what. */
#include <string.h>

#include "reflect/base/ascii.h"
#include "reflect/registry/class.h"

const alb_type *alb_receiver(const alb_function *function) {
  if (!function->signature->count || (function->flags & ALB_NO_RECEIVER)) return NULL;
  const alb_type *type = function->signature->fields[0].type;
  if (type->kind == ALB_KIND_POINTER) type = type->target;
  return alb_is_object(type) ? alb_completed(type) : NULL;
}

/* The rest of `name` after `prefix`, case and underscores aside; NULL if there is none. */
static const char *after_prefix(const char *name, const char *prefix, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (prefix[i] == '_') continue;
    name += strspn(name, "_");
    if (alb_to_lower(*name++) != alb_to_lower(prefix[i])) return NULL;
  }
  name += strspn(name, "_");
  return *name ? name : NULL;
}

const char *alb_implied_method_name(const char *function, const alb_type *receiver) {
  const char *prefix = receiver->name;
  size_t length = strlen(prefix);
  if (strncmp(function, prefix, length) == 0 && function[length] == ':')
    return alb_last_part(function) == function + length + 2 ? function + length + 2 : NULL;
  if (length <= 2 || strcmp(prefix + length - 2, "_t") != 0)
    return after_prefix(function, prefix, length);
  /* The type vec3_t has both vec3_t_add and vec3_trace, and the second is not named `race`. */
  if (strncmp(function, prefix, length) == 0 && function[length] == '_')
    return after_prefix(function, prefix, length);
  return after_prefix(function, prefix, length - 2);
}

const char *alb_method_name(const alb_function *function) {
  const alb_type *type = alb_receiver(function);
  if (!type) return NULL;
  const alb_attribute_desc *given =
      alb_attribute(&function->signature->result->attributes, ALB_WORD_METHOD, 0);
  if (given) return given->text;
  return function->flags & ALB_FUNCTION_METHOD ? alb_last_part(function->name)
                                               : alb_implied_method_name(function->name, type);
}

const char *alb_property_name(const alb_function *function, alb_word word) {
  const alb_attribute_desc *use = alb_attribute(&function->signature->result->attributes, word, 0);
  return use ? use->text : NULL;
}
