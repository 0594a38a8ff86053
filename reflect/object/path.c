#include "reflect/object/path.h"

#include "reflect/base/decimal.h"

enum { MAX_INDEX_DIGITS = 9 + (SIZE_MAX > UINT32_MAX) * 9 };

static void write_index(alb_text *out, size_t index) {
  char digits[ALB_DECIMAL_SIZE];
  alb_text_add(out, digits, alb_show_number(alb_unsigned(index), 0, digits));
}

static void write_key(alb_text *out, const alb_step *step, unsigned options) {
  alb_text_put(out, "\"");
  for (const char *c = step->name; c < step->name + step->index && !out->failed; c++) {
    if (*c == '"' || *c == '\\') alb_text_put(out, "\\");
    if ((unsigned char)*c < ' ' && (options & ALB_PATH_JSON))
      alb_text_format(out, "\\u%04x", *c);
    else
      alb_text_add(out, c, 1);
  }
  alb_text_put(out, "\"");
}

void alb_write_path(alb_text *out, const alb_step *step, unsigned options) {
  if (step->parent) alb_write_path(out, step->parent, options);
  if (step->kind == ALB_STEP_FIELD) {
    if (step->parent && step->parent->kind != ALB_STEP_ROOT) alb_text_put(out, ".");
    alb_text_put(out, step->name);
  } else if (step->kind == ALB_STEP_FAR) {
    alb_text_put(out, "#");
    write_index(out, step->index);
  } else if (step->kind != ALB_STEP_ROOT) {
    alb_text_put(out, "[");
    if (step->kind == ALB_STEP_INDEX) write_index(out, step->index + (options & ALB_PATH_FROM_ONE));
    if (step->kind == ALB_STEP_KEY) write_key(out, step, options);
    if (step->kind == ALB_STEP_LITERAL) alb_text_add(out, step->name, step->index);
    alb_text_put(out, "]");
  }
}

/* Makes the step one of this kind if its text is all digits. */
static bool read_index(alb_step *step, alb_step_kind kind) {
  size_t index = 0;
  if (!step->index || step->index > MAX_INDEX_DIGITS) return false;
  for (const char *c = step->name; c < step->name + step->index; c++) {
    if (*c < '0' || *c > '9') return false;
    index = index * 10 + (size_t)(*c - '0');
  }
  step->index = index;
  step->kind = kind;
  return true;
}

static const char *read_subscript(alb_path_reader *in, alb_step *step) {
  const char *start = ++in->next, *c = start;
  for (bool quoted = false; c < in->end && (quoted || *c != ']'); c++) {
    if (*c == '"') quoted = !quoted;
    if (*c == '\\' && c + 1 < in->end) c++;
  }
  if (c == in->end) return "a subscript that ']' closes";
  bool is_key = c - start > 1 && *start == '"' && c[-1] == '"';
  *step = (alb_step){.name = start,
                     .index = (size_t)(c - start),
                     .kind = is_key ? ALB_STEP_KEY : ALB_STEP_LITERAL};
  read_index(step, ALB_STEP_INDEX);
  in->next = c + 1;
  return NULL;
}

const char *alb_read_step(alb_path_reader *in, alb_step *step) {
  bool is_first = in->next == in->start && !in->continues, has_mark = in->next < in->end;
  if (has_mark && *in->next == '[') return read_subscript(in, step);
  bool is_far = has_mark && is_first && *in->next == '#';
  if (!is_first && *in->next != '.') return "'.' or '['";
  const char *start = in->next += !is_first || is_far;
  while (in->next < in->end && *in->next != '.' && *in->next != '[') in->next++;
  *step = (alb_step){.name = start, .index = (size_t)(in->next - start), .kind = ALB_STEP_FIELD};
  if (is_far ? read_index(step, ALB_STEP_FAR) : step->index > 0) return NULL;
  in->next = start;
  return "a name";
}
