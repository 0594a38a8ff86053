/* The words of the mods' saved state: printable ASCII, with white space between them.

     -  T  F              nil, true, false
     i-12                 an integer
     f3ff8000000000000    a float, by its bits: exact, and the same in any locale
     'a%20b               a string
     *3                   the third table
     @                    the next of the game's objects
     { key value ... }    a table's contents
     # 'Vec3 { ... }      a struct's value, by the names of its fields

   A list of values ends with `;`. Then come the contents of each numbered table, and `.`: so
   neither cycles nor long chains of tables need recursion. */
#ifndef ALBEDO_BIND_MODS_STATE_TOKENS_H
#define ALBEDO_BIND_MODS_STATE_TOKENS_H

#include "reflect/base/text.h"

enum { MAX_BRACES = 210 }; /* only a struct's value nests */

void alb_put_integer_token(alb_text *out, int64_t value);
void alb_put_real_token(alb_text *out, double value);
void alb_put_string_token(alb_text *out, const char *bytes, size_t length);

/* `token` is the present one, which is empty at the end. */
typedef struct token_reader {
  const char *token, *end;
  size_t length;
} token_reader;

token_reader alb_read_tokens(const char *text, size_t length);
void alb_next_token(token_reader *in);

/* Each moves on only if the token is of its kind. */
bool alb_take_word(token_reader *in, const char *word);
bool alb_take_integer(token_reader *in, char mark, int64_t *value);
bool alb_take_real(token_reader *in, double *value);

/* A string is never longer than its token. With NULL `bytes` it is only checked. */
bool alb_take_string(token_reader *in, char *bytes, size_t *length);

/* Checks a list of values and its tables, up to the final `.`, and counts its objects. */
bool alb_skip_values(token_reader *in, size_t *values, size_t *objects);

#endif
