/* The registry's types as a mod sees them. The generator's stubs use the same class names. */
#include "bind/mods/describe/describe.h"

bool alb_is_lua_name(const char *name) {
  static const char keywords[] = "and break do else elseif end false for function goto if in local "
                                 "nil not or repeat return then true until while";
  static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  if (!name || *name <= '9' || name[strspn(name, letters)]) return false;
  for (slice rest = slice_of(keywords); length_of(rest);) {
    slice word = alb_split(&rest, " ");
    if (alb_spells(word.start, (size_t)length_of(word), name)) return false;
  }
  return true;
}

void alb_put_dotted(alb_text *out, const char *name, size_t length) {
  for (const char *at = name; at < name + length; at++) {
    if (at[0] == ':' && at[1] == ':') continue;
    alb_text_add(out, *at == ':' ? "." : strchr("<>, *&()[]", *at) ? "_" : at, 1);
  }
}

static void put_class(alb_text *out, const alb_type *type, bool is_input) {
  alb_text_format(out, "%s.", type->module->name);
  alb_put_dotted(out, type->name, strlen(type->name));
  alb_text_put(out, is_input && alb_is_record(type) && !type->is_handle ? "|table" : "");
}

static void put_standard(alb_text *out, const alb_type *type, bool is_input) {
  if (type->is_tuple || alb_is_std_text(type) || type->standard == ALB_STD_FUNCTION) {
    alb_text_put(out, type->is_tuple ? "any[]" : alb_is_std_text(type) ? "string" : "function?");
  } else if (alb_is_std_list(type) && type->standard != ALB_STD_OPTIONAL) {
    alb_put_script_type(out, type->fields->type, type->fields, is_input);
  } else {
    alb_put_script_type(out,
                        alb_is_smart_pointer(type) ? alb_held_type(type) : type->fields->element,
                        NULL, is_input);
    alb_text_put(out, "|nil");
  }
}

static void put_list(alb_text *out, const alb_type *element, bool is_input) {
  if (element->kind == ALB_KIND_CHAR || element->kind == ALB_KIND_VOID) {
    alb_text_put(out, element->kind == ALB_KIND_CHAR ? "string" : "any");
    return;
  }
  bool needs_brackets = is_input && alb_is_record(element);
  alb_text_put(out, needs_brackets ? "(" : "");
  alb_put_script_type(out, element, NULL, is_input);
  alb_text_put(out, needs_brackets ? ")[]" : "[]");
}

static void put_table(alb_text *out, const alb_type *key, const alb_type *element) {
  alb_text_put(out, "table<");
  alb_put_script_type(out, key, NULL, false);
  alb_text_put(out, ", ");
  alb_put_script_type(out, element, NULL, false);
  alb_text_put(out, ">");
}

static void put_pointer(alb_text *out, const alb_type *type, bool is_input) {
  const alb_type *target = type->target;
  if (target->kind == ALB_KIND_FUNCTION) {
    alb_text_put(out, "(");
    alb_put_function_type(out, target, true);
    alb_text_put(out, ")");
  } else if (alb_is_object(target) || (type->is_reference && is_bare_pointee(target))) {
    alb_put_script_type(out, target, NULL, is_input && type->target_const);
  } else {
    put_list(out, target, is_input);
  }
}

void alb_put_script_type(alb_text *out, const alb_type *type, const alb_field *field,
                         bool is_input) {
  type = alb_completed(type);
  if (field && (field->key || field->index))
    put_table(out, field->key ? field->key : field->index,
              field->element ? field->element : type->target);
  else if (field && field->element)
    put_list(out, field->element, false);
  else if (type->kind == ALB_KIND_ARRAY ||
           (field && type->kind == ALB_KIND_POINTER && is_sequence_field(field)))
    put_list(out, type->target, is_input);
  else if (type->standard || type->is_tuple)
    put_standard(out, type, is_input);
  else if (type->kind == ALB_KIND_POINTER)
    put_pointer(out, type, is_input);
  else if (type->module && (alb_is_object(type) || type->kind == ALB_KIND_ENUM))
    put_class(out, type, is_input);
  else
    alb_text_put(out, type->kind == ALB_KIND_BOOL    ? "boolean"
                      : type->kind == ALB_KIND_FLOAT ? "number"
                                                     : "integer");
}

static bool is_passed(const alb_type *signature, const alb_field *param, bool is_callback) {
  if (alb_has(param, ALB_WORD_OUT) || alb_has(param, ALB_WORD_USERDATA)) return false;
  if (is_callback) return !alb_points_to(param->type, ALB_KIND_VOID) || param->length;
  for (const alb_field *list = signature->fields; list < signature->result; list++)
    if (list->length == param && !alb_has(list, ALB_WORD_OUT)) return false;
  return true;
}

static void put_value(alb_text *out, const alb_field *param, bool is_input) {
  bool is_single = alb_is_output(param) && !alb_has(param, ALB_WORD_LEN);
  alb_put_script_type(out, is_single ? param->type->target : param->type, param, is_input);
}

static bool is_returned(const alb_type *signature, const alb_field *param) {
  for (const alb_field *list = signature->fields; list <= signature->result; list++)
    if (list->length == param) return false;
  return alb_is_output(param);
}

void alb_put_function_type(alb_text *out, const alb_type *signature, bool is_callback) {
  const char *mark = "";
  alb_text_put(out, "fun(");
  for (const alb_field *param = signature->fields; param < signature->result; param++) {
    if (!is_passed(signature, param, is_callback)) continue;
    if (alb_is_lua_name(param->name))
      alb_text_format(out, "%s%s", mark, param->name);
    else
      alb_text_format(out, "%sarg%d", mark, (int)(param - signature->fields) + 1);
    alb_text_put(out, alb_has(param, ALB_WORD_NULLABLE) || param->has_default ? "?: " : ": ");
    put_value(out, param, !is_callback);
    mark = ", ";
  }
  if (signature->is_variadic) alb_text_format(out, "%s...: any", mark);
  alb_text_put(out, ")");
  mark = ": ";
  if (signature->target->kind != ALB_KIND_VOID) {
    alb_text_put(out, mark);
    alb_put_script_type(out, signature->target, signature->result, is_callback);
    mark = ", ";
  }
  for (const alb_field *param = signature->fields; param < signature->result; param++) {
    if (!is_returned(signature, param)) continue;
    alb_text_put(out, mark);
    put_value(out, param, is_callback);
    mark = ", ";
  }
}
