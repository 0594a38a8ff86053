/* Writes types as C spells them. */
#include <string.h>

#include "reflect/registry/model.h"

typedef struct writer {
  char *text;
  size_t size, length;
  bool qualified;
} writer;

static void put(writer *out, const char *text) {
  for (; *text && out->length + 1 < out->size; text++) out->text[out->length++] = *text;
  out->text[out->length] = '\0';
}

static void put_space(writer *out) {
  if (out->length && !strchr("*&( ", out->text[out->length - 1])) put(out, " ");
}

static bool needs_parentheses(const alb_type *type) {
  return alb_points_to(type, ALB_KIND_ARRAY) || alb_points_to(type, ALB_KIND_FUNCTION);
}

static void put_named(writer *out, const alb_type *type, bool is_const) {
  if (is_const) put(out, "const ");
  if (out->qualified && type->module) {
    put(out, type->module->name);
    put(out, ".");
  }
  put(out, type->name);
}

/* A declaration reads outwards from where its name would be: this is the part to the left. */
static void put_left(writer *out, const alb_type *type, bool is_const) {
  if (!type->target) {
    put_named(out, type, is_const);
    return;
  }
  put_left(out, type->target, type->target_const || (is_const && type->kind == ALB_KIND_ARRAY));
  if (type->kind != ALB_KIND_POINTER) return;
  put_space(out);
  if (needs_parentheses(type)) put(out, "(");
  put(out, type->is_rvalue ? "&&" : type->is_reference ? "&" : "*");
  if (is_const) put(out, "const");
}

static void put_right(writer *out, const alb_type *type);

static void put_params(writer *out, const alb_type *signature) {
  put(out, signature->count ? "(" : "(void");
  for (size_t i = 0; i < signature->count && out->length + 1 < out->size; i++) {
    if (i) put(out, ", ");
    put_left(out, signature->fields[i].type, false);
    put_right(out, signature->fields[i].type);
  }
  put(out, signature->is_variadic ? ", ...)" : ")");
}

static void put_right(writer *out, const alb_type *type) {
  for (; type->target; type = type->target) {
    char count[32] = "[]";
    if (type->count) (void)snprintf(count, sizeof count, "[%zu]", type->count);
    if (type->kind == ALB_KIND_ARRAY) put(out, count);
    if (type->kind == ALB_KIND_FUNCTION) put_params(out, type);
    if (needs_parentheses(type)) put(out, ")");
  }
}

static const char *spell(writer out, const alb_type *type, bool is_const) {
  if (!out.size) return out.text;
  put_left(&out, type, is_const);
  put_right(&out, type);
  return out.text;
}

const char *alb_type_spell(const alb_type *type, char *buffer, size_t size) {
  return spell((writer){.text = buffer, .size = size}, type, false);
}

const char *alb_spell(const alb_type *type, bool is_const, bool qualified,
                      char buffer[ALB_SPELLING_SIZE]) {
  return spell((writer){buffer, ALB_SPELLING_SIZE, 0, qualified}, type, is_const);
}
