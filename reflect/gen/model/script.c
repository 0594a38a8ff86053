#include "reflect/gen/model/script.h"

#include <ctype.h>
#include <string.h>

static bool is_counted_by(const Decl *decl, const Decl *count) {
  const Word *length = find_word(decl, ALB_WORD_LEN);
  return length && length->sibling == count;
}

static bool counts_one(const Type *signature, const Decl *count, bool of_outputs) {
  foreach (Decl, parameter, signature->members) {
    bool is_out = find_word(parameter, ALB_WORD_OUT) != NULL;
    if (is_counted_by(parameter, count) && is_out == of_outputs) return true;
  }
  return false;
}

List script_parameters(const Type *signature) {
  List passed = {0};
  foreach (Decl, parameter, signature->members)
    if (!find_word(parameter, ALB_WORD_OUT) && !find_word(parameter, ALB_WORD_USERDATA) &&
        !counts_one(signature, parameter, false))
      list_add(&passed, parameter);
  return passed;
}

List script_outputs(const Type *signature, const Decl *decl) {
  List outputs = {0};
  foreach (Decl, parameter, signature->members)
    if (is_output(parameter) && !is_counted_by(decl, parameter) &&
        !counts_one(signature, parameter, true) && !counts_one(signature, parameter, false))
      list_add(&outputs, parameter);
  return outputs;
}

Type *receiver_of(const Decl *function) {
  const Decl *first = list_at(&type_of(function)->members, 0);
  return first ? object_of(type_of(first)) : NULL;
}

/* The rest of `name` after `prefix`, case and underscores aside; or NULL. */
static const char *rest_after(const char *name, const char *prefix) {
  for (; *prefix; prefix++) {
    name += strspn(name, "_");
    if (*prefix != '_' && tolower((unsigned char)*name++) != tolower((unsigned char)*prefix))
      return NULL;
  }
  name += strspn(name, "_");
  return *name ? name : NULL;
}

const char *method_name(const Decl *function) {
  const Type *type = receiver_of(function);
  if (!type) return NULL;
  const Word *given = find_word(function, ALB_WORD_METHOD);
  if (given) return given->text;
  const char *prefix = type->decl.name;
  if (ends_with(prefix, "_t") && !starts_with(function->name, format("%s_", prefix)))
    prefix = slice(prefix, strlen(prefix) - 2);
  return rest_after(function->name, prefix);
}
