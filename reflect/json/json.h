/* Reads JSON text into a tree with yajl, and writes it piece by piece. The locale has no effect. */
#ifndef ALBEDO_REFLECT_JSON_JSON_H
#define ALBEDO_REFLECT_JSON_JSON_H

#include "reflect/base/decimal.h"
#include "reflect/base/text.h"
#include "reflect/object/number.h"

/* The bits that "nan" stands for. */
#define ALB_FLOAT_NAN UINT32_C(0x7FC00000)
#define ALB_DOUBLE_NAN UINT64_C(0x7FF8000000000000)

typedef enum alb_json_kind {
  ALB_JSON_NULL,
  ALB_JSON_FALSE,
  ALB_JSON_TRUE,
  ALB_JSON_NUMBER,
  ALB_JSON_STRING,
  ALB_JSON_ARRAY,
  ALB_JSON_OBJECT
} alb_json_kind;

/* Keys and texts end with a zero byte, and may also have zero bytes within. */
typedef struct alb_json {
  const struct alb_json *next; /* in its array or object */
  const char *key;             /* in an object */
  union {
    const char *text;             /* of a string, or of a number as it was written */
    const struct alb_json *first; /* of an array or object */
  };
  uint32_t key_length;
  uint32_t count; /* of bytes in the text, or of values within */
  uint32_t line;  /* from 1 */
  alb_json_kind kind;
} alb_json;

/* ---- parse.c ---- */

/* The tree is in `arena`, which the caller frees, after a failure too. A BOM and comments are
   passed over. Bad text is ALB_ERROR_DATA, with its line. */
const alb_json *alb_json_parse(alb_arena *arena, const char *text, size_t size, size_t max_depth,
                               alb_error *error);

/* Gives the first value with this key. Gives NULL if there is none, or if `object` is no object. */
const alb_json *alb_json_get(const alb_json *object, const char *key);

/* ---- write.c ---- */

bool alb_is_utf8(const char *text, size_t length);

/* Writes the text in quotes. A byte that is not UTF-8 becomes U+FFFD. */
void alb_json_write_string(alb_text *out, const char *text, size_t length);

/* Writes a number as alb_show_number does. One that is not finite goes in quotes. */
void alb_json_write_number(alb_text *out, alb_number number, size_t size);

/* Writes a bool, a number or an enum. An enum is its name, or its number if it has none. Flags are
   an array of names. `field` tells whether the value is a bit-field, and may be NULL. */
void alb_json_write_scalar(alb_text *out, const alb_type *type, const alb_field *field,
                           const void *at);

/* ---- scalar.c ---- */

/* Checks and stores all that alb_json_write_scalar writes, and a 64-bit integer as a string of
   digits too. On failure nothing is written, and the message names no place. */
alb_status alb_json_read_scalar(const alb_json *value, const alb_scalar_rules *rules, void *at,
                                alb_error *error);

#endif
