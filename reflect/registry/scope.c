/* Qualified names, such as "phys::Array<phys::Body>::operator[]". */
#include <string.h>

#include "reflect/registry/class.h"

enum { LONGEST_NAME = 4096 };

/* An operator's name is always the last part, and its brackets need not match. */
static bool is_operator(const char *name) {
  size_t length = strlen("operator");
  return strncmp(name, "operator", length) == 0 && name[length] &&
         strchr(" +-*/%^&|~!=<>([,", name[length]);
}

size_t alb_first_part_length(const char *name) {
  if (is_operator(name)) return strlen(name);
  const char *at = name;
  for (int depth = 0; *at && (depth || at[0] != ':' || at[1] != ':'); at++)
    depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
  return (size_t)(at - name);
}

const char *alb_last_part(const char *name) {
  for (size_t length; name[length = alb_first_part_length(name)];) name += length + 2;
  return name;
}

alb_symbol alb_find_in_scope(const alb_symbols *symbols, const char *scope, const char *name) {
  char full[LONGEST_NAME];
  int length = snprintf(full, sizeof full, "%s::%s", scope, name);
  return length > 0 && length < LONGEST_NAME ? alb_symbols_named(symbols, full, (size_t)length)
                                             : (alb_symbol){0};
}

/* Two modules may each have a class of this name, so the result's type must match too. */
const alb_function *alb_find_constructor(const alb_type *type, const char *member,
                                         alb_error *error) {
  const alb_module *module;
  for (size_t m = 0; alb_is_cxx(type) && (module = alb_module_at(type->module->registry, m)); m++) {
    const alb_symbols *names = &module->value_names;
    alb_symbol symbol = member ? alb_find_in_scope(names, type->name, member)
                               : alb_symbols_named(names, type->name, strlen(type->name));
    if (symbol.kind != ALB_SYMBOL_FUNCTION) continue;
    const alb_function *function = alb_symbol_item(module, symbol, error);
    if (!function) return NULL;
    const alb_type *made = function->signature->target;
    if ((function->flags & ALB_FUNCTION_CONSTRUCTOR) && (made == type || made->target == type))
      return function;
  }
  return NULL;
}

const char *alb_spell_function(const alb_function *function, char *text, size_t size) {
  const alb_type *signature = alb_function_signature(function);
  size_t first = (function->flags & ALB_FUNCTION_METHOD) != 0;
  size_t length = (size_t)snprintf(text, size, "%s(", function->name);
  for (size_t i = first; i < signature->count && length < size; i++) {
    const alb_field *param = &signature->fields[i];
    char type[ALB_SPELLING_SIZE];
    alb_spell(param->type, false, false, type);
    bool is_spaced = *param->name && !strchr("*&", type[strlen(type) - 1]);
    length += (size_t)snprintf(text + length, size - length, "%s%s%s%s%s%s", i > first ? ", " : "",
                               param->has_default ? "[" : "", type, is_spaced ? " " : "",
                               param->name, param->has_default ? "]" : "");
  }
  bool is_const = first && signature->fields->type->target_const;
  if (length < size) (void)snprintf(text + length, size - length, is_const ? ") const" : ")");
  return text;
}
