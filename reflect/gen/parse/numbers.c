/* Evaluates the numeric arguments of annotations, so that they can be checked. */
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/parse/parser.h"

#define NUMBER_PREFIX "alb_number_"

typedef struct Number {
  Word *word;
  size_t which;
} Number;

/* A plain decimal number needs no run of clang, if a double holds it well. */
static bool read_literal(const char *text, double *value) {
  const char *digits = text + (*text == '-');
  if (strlen(digits) > (strchr(digits, '.') ? 18 : 15) || digits[strspn(digits, "0123456789.")])
    return false;
  if (digits[0] == '0' && digits[1] && digits[1] != '.') return false;
  char *end;
  *value = strtod(text, &end);
  return !*end;
}

static List unread_numbers(const Module *module) {
  List numbers = {0};
  foreach (Word, word, module->numeric)
    for (size_t i = 0; i < COUNT_OF(word->numbers) && word->numbers[i]; i++) {
      if (read_literal(word->numbers[i], &word->values[i])) continue;
      Number *number = NEW(Number);
      *number = (Number){word, i};
      list_add(&numbers, number);
    }
  return numbers;
}

static bool evaluate(const CXCursor *probe, const Number *number) {
  CXEvalResult result = probe ? clang_Cursor_Evaluate(*probe) : NULL;
  if (!result) return false;
  CXEvalResultKind kind = clang_EvalResult_getKind(result);
  double *value = &number->word->values[number->which];
  if (kind == CXEval_Float) *value = clang_EvalResult_getAsDouble(result);
  if (kind == CXEval_Int) {
    uint64_t bits = clang_EvalResult_getAsUnsigned(result);
    *value = clang_EvalResult_isUnsignedInt(result) ? (double)bits : (double)(int64_t)bits;
    number->word->bits[number->which] = bits;
  }
  clang_EvalResult_dispose(result);
  return kind == CXEval_Float || kind == CXEval_Int;
}

static void complain_of(const Number *number, const char *cause) {
  const Word *word = number->word;
  const char *text = word->numbers[number->which];
  if (word->kind->id == ALB_WORD_LEN && is_identifier(text))
    error_at(word->place, "len(%s): no field, parameter or constant has this name%s", text,
             member_suggestion(word->scope, text));
  else
    error_at(word->place, "%s: '%s' is not a constant number: %s", word->kind->name, text, cause);
}

void evaluate_numbers(const Options *options, Module *module) {
  List numbers = unread_numbers(module);
  if (!numbers.count) return;
  Text lines = {0};
  foreach (const char, name, module->shadows) text_add(&lines, "#undef %s\n", name);
  foreach (Number, number, numbers)
    text_add(&lines, "__extension__ static const __auto_type " NUMBER_PREFIX "%zu = +(%s);\n",
             number_index, number->word->numbers[number->which]);

  Unit *unit = open_unit(options, text_string(&lines));
  Map probes = variables_by_name(unit);
  const char **complaints =
      complaints_by_line(unit, module->shadows.count + numbers.count) + module->shadows.count;
  foreach (Number, number, numbers) {
    const CXCursor *probe = map_get(&probes, format(NUMBER_PREFIX "%zu", number_index));
    if (complaints[number_index])
      complain_of(number, complaints[number_index]);
    else if (!evaluate(probe, number))
      complain_of(number, "it has no value at compile time");
  }
  close_unit(unit);
}
