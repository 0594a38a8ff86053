/* Finds the variadic functions that take printf's format, and gives them the word `format`. */
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/parse/parser.h"

#define ATTRIBUTE "__attribute__((format("

/* libclang shows this attribute only in the text of a declaration, with its macros expanded. */
static const char *printed(CXCursor function) {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  const char *text = take(clang_getCursorPrettyPrinted(function, policy));
  clang_PrintingPolicy_dispose(policy);
  return text;
}

/* The format's position, from 1; or 0. An attribute inside parentheses is a callback's. */
static size_t stated_position(const char *text) {
  int depth = 0;
  for (; *text && (depth || !starts_with(text, ATTRIBUTE)); text++)
    depth += (*text == '(') - (*text == ')');
  if (!*text) return 0;
  text += strlen(ATTRIBUTE);
  List parts = split(slice(text, strcspn(text, ")")), ',');
  bool is_printf = parts.count == 3 && strtoul(parts.items[2], NULL, 10) &&
                   is_one_of(parts.items[0], "printf __printf__ gnu_printf __gnu_printf__");
  return is_printf ? strtoul(parts.items[1], NULL, 10) : 0;
}

void read_format(Decl *function, const List *declarations) {
  const Type *signature = type_of(function);
  if (!signature->is_variadic || find_word(function, ALB_WORD_FORMAT)) return;
  /* Compilers know these by name, so headers do not mark them. */
  bool is_standard =
      is_one_of(function->c_name, "printf fprintf dprintf sprintf snprintf asprintf");
  size_t position = is_standard ? signature->members.count : 0;
  foreach (CXCursor, cursor, *declarations)
    if (!position) position = stated_position(printed(*cursor));
  Decl *parameter = list_at(&signature->members, position - 1);
  if (!parameter || !is_c_string(type_of(parameter))) return;
  if (!*parameter->c_name) parameter->name = parameter->c_name = format("arg%zu", position);
  add_words(function, format("format(%s)", parameter->c_name), function->place);
}
