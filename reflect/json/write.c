#include <math.h>

#include "reflect/json/json.h"

bool alb_is_utf8(const char *text, size_t length) {
  for (size_t i = 0, step; i < length; i += step) {
    step = alb_utf8_length(text + i, length - i);
    if (!step) return false;
  }
  return true;
}

static void write_escape(alb_text *out, unsigned char byte) {
  static const char meanings[] = "\"\\\n\r\t", names[] = "\"\\nrt";
  const char *found = byte ? strchr(meanings, byte) : NULL;
  if (found)
    alb_text_add(out, (char[]){'\\', names[found - meanings]}, 2);
  else
    alb_text_format(out, "\\u%04x", byte < 0x80 ? byte : 0xFFFD);
}

void alb_json_write_string(alb_text *out, const char *text, size_t length) {
  const unsigned char *bytes = (const unsigned char *)text;
  size_t done = 0;
  alb_text_add(out, "\"", 1);
  for (size_t i = 0; i < length;) {
    size_t step = alb_utf8_length(text + i, length - i);
    if (step && bytes[i] >= ' ' && bytes[i] != '"' && bytes[i] != '\\') {
      i += step;
      continue;
    }
    alb_text_add(out, text + done, i - done);
    write_escape(out, bytes[i]);
    done = ++i;
  }
  if (length) alb_text_add(out, text + done, length - done);
  alb_text_add(out, "\"", 1);
}

void alb_json_write_number(alb_text *out, alb_number number, size_t size) {
  char text[ALB_DECIMAL_SIZE];
  size_t length = alb_show_number(number, size, text);
  if (number.kind == ALB_NUMBER_REAL && !isfinite(number.real))
    alb_json_write_string(out, text, length);
  else
    alb_text_add(out, text, length);
}

/* A NaN with unusual bits is written as "nan:BITS", so that it reads back the same. */
static void write_real(alb_text *out, const alb_type *type, const void *at) {
  alb_number number = alb_read_number(type, NULL, at);
  if (isnan(number.real) && type->size == sizeof(float) && ALB_LOAD(uint32_t, at) != ALB_FLOAT_NAN)
    alb_text_format(out, "\"nan:%08lx\"", (unsigned long)ALB_LOAD(uint32_t, at));
  else if (isnan(number.real) && type->size == sizeof(double) &&
           ALB_LOAD(uint64_t, at) != ALB_DOUBLE_NAN)
    alb_text_format(out, "\"nan:%016llx\"", (unsigned long long)ALB_LOAD(uint64_t, at));
  else
    alb_json_write_number(out, number, type->size);
}

static void write_flags(alb_text *out, const alb_type *type, int64_t value) {
  int64_t left = value;
  alb_text_put(out, "[");
  for (const alb_field *flag; (flag = alb_take_flag(type, value, &left));) {
    alb_json_write_string(out, flag->name, strlen(flag->name));
    if (left) alb_text_put(out, ", ");
  }
  if (left) alb_json_write_number(out, alb_integer(left, type->is_signed), 0);
  alb_text_put(out, "]");
}

void alb_json_write_scalar(alb_text *out, const alb_type *type, const alb_field *field,
                           const void *at) {
  if (type->kind == ALB_KIND_FLOAT) {
    write_real(out, type, at);
    return;
  }
  int64_t bits = field && field->bit_width ? alb_load_field(field, at) : alb_load_integer(type, at);
  const alb_field *named = type->kind == ALB_KIND_ENUM ? alb_enumerator(type, bits) : NULL;
  if (type->kind == ALB_KIND_BOOL)
    alb_text_put(out, bits ? "true" : "false");
  else if (type->is_flags)
    write_flags(out, type, bits);
  else if (named)
    alb_json_write_string(out, named->name, strlen(named->name));
  else
    alb_json_write_number(out, alb_integer(bits, type->is_signed || (field && field->bits_signed)),
                          0);
}
