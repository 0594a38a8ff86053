/* Finds what Albedo cannot check in a call. The generator has a verdict on the functions that it
   describes; this words it, and judges those described by hand, and function pointers. */
#include <stdio.h>

#include "bind/mods/expose/exposure.h"

static const uint64_t explaining_words = ALB_BIT(ALB_WORD_LEN) | ALB_BIT(ALB_WORD_OUT) |
                                         ALB_BIT(ALB_WORD_INOUT) | ALB_BIT(ALB_WORD_USERDATA) |
                                         ALB_BIT(ALB_WORD_DESTROYS);

static bool is_text(const alb_type *type) {
  return alb_points_to(type, ALB_KIND_CHAR) && type->target_const;
}

static bool ends_with(const char *name, const char *end) {
  size_t length = strlen(name);
  return length >= strlen(end) && strcmp(name + length - strlen(end), end) == 0;
}

static bool looks_like_count(const alb_field *param) {
  const char *name = param->name;
  return alb_is_integer(param->type) &&
         (strcmp(name, "n") == 0 || strcmp(name, "len") == 0 || strcmp(name, "length") == 0 ||
          strncmp(name, "num", 3) == 0 || ends_with(name, "count") || ends_with(name, "Count") ||
          ends_with(name, "_len"));
}

static const alb_field *count_beside(const alb_type *signature, size_t i) {
  const alb_field *params = signature->fields;
  if (i + 1 < signature->count && looks_like_count(&params[i + 1])) return &params[i + 1];
  return i && looks_like_count(&params[i - 1]) ? &params[i - 1] : NULL;
}

static bool doubts_param(const alb_type *signature, size_t i, alb_error *why) {
  const alb_field *param = &signature->fields[i], *count = count_beside(signature, i);
  const alb_type *type = param->type;
  if (type->kind != ALB_KIND_POINTER || (param->attributes.words & explaining_words) ||
      type->target->kind == ALB_KIND_FUNCTION || type->target->kind == ALB_KIND_OPAQUE ||
      ((alb_is_record(type->target) || is_text(type)) && !count))
    return false;
  char name[ALB_SPELLING_SIZE];
  if (*param->name)
    (void)snprintf(name, sizeof name, "'%s'", param->name);
  else
    (void)snprintf(name, sizeof name, "parameter %zu", i + 1);
  const char *others = type->target->kind == ALB_KIND_VOID ? " or ALB(userdata)"
                       : count || type->target_const       ? ""
                                                           : ", ALB(out) or ALB(inout)";
  alb_fail(why, ALB_ERROR_ARGUMENT, "%s needs ALB(len(%s))%s", name, count ? count->name : "n",
           others);
  return true;
}

static bool has_userdata(const alb_type *signature) {
  for (size_t i = 0; i < signature->count; i++)
    if (alb_has(&signature->fields[i], ALB_WORD_USERDATA)) return true;
  return false;
}

bool alb_has_unchecked_params(const alb_type *signature, bool drops_userdata, alb_error *why) {
  drops_userdata &= !has_userdata(signature);
  for (size_t i = signature->count; i--;) {
    const alb_type *type = signature->fields[i].type;
    if (drops_userdata && alb_points_to(type, ALB_KIND_VOID) && !type->target_const)
      drops_userdata = false;
    else if (doubts_param(signature, i, why))
      return true;
  }
  return false;
}

static bool doubts_callback(const alb_type *signature, const alb_field *param, alb_error *why) {
  const alb_type *callback = param->type->target;
  alb_error inner;
  if (alb_has_unchecked_params(callback, has_userdata(signature), &inner))
    alb_fail(why, ALB_ERROR_ARGUMENT, "in the callback '%s', %s", param->name, inner.message);
  else if (!alb_returns_safely(callback) || callback->target->kind == ALB_KIND_POINTER)
    alb_fail(why, ALB_ERROR_ARGUMENT,
             "the callback '%s' gives a pointer, which a disabled mod could not", param->name);
  else
    return false;
  return true;
}

static bool doubts_result(const alb_type *signature, alb_error *why) {
  const alb_type *type = signature->target;
  uint64_t words = ALB_BIT(ALB_WORD_OWNED) | ALB_BIT(ALB_WORD_BORROWED) | ALB_BIT(ALB_WORD_LEN);
  if (type->kind != ALB_KIND_POINTER || type->target->kind == ALB_KIND_FUNCTION || is_text(type) ||
      (signature->result->attributes.words & words))
    return false;
  bool is_one = alb_is_object(type->target) || type->target->kind == ALB_KIND_CHAR;
  alb_fail(why, ALB_ERROR_ARGUMENT, "the result needs %s",
           is_one ? "ALB(owned(free_function)) or ALB(borrowed(parameter))" : "ALB(len(n))");
  return true;
}

bool alb_is_unchecked(const alb_function *function, alb_error *why) {
  const alb_type *signature = alb_function_signature(function);
  if (alb_has_unchecked_params(signature, false, why) || doubts_result(signature, why)) return true;
  for (const alb_field *param = signature->fields; param < signature->result; param++)
    if (alb_points_to(param->type, ALB_KIND_FUNCTION) && doubts_callback(signature, param, why))
      return true;
  if (function->unchecked)
    alb_fail(why, ALB_ERROR_ARGUMENT,
             "if it frees its argument, that needs ALB(destroys) or ALB(clears); the generator's "
             "report has the reason");
  return function->unchecked;
}
