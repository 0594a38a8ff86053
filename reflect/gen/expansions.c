#include "reflect/gen/expansions.h"

#include <string.h>

#define MARK "alb_expansion_"

static const char differs[] = "the C compiler and the parser expand it differently";

/* The text between the next two marks, with no spaces or parentheses. */
static const char *next_answer(const char **output) {
  const char *start = strstr(*output, MARK), *end = start ? strstr(start + 1, MARK) : NULL;
  Text answer = {0};
  if (!end) return "";
  for (const char *at = start + strlen(MARK); at < end; at++)
    if (!strchr(" \t\r\n()", *at)) text_add_bytes(&answer, at, 1);
  *output = end + strlen(MARK);
  return text_string(&answer);
}

static void add_question(Text *questions, const char *text) {
  text_add(questions, MARK " %s " MARK "\n", text);
}

static const char *questions_about(const List *macros) {
  Text questions = {0};
  foreach (Decl, macro, *macros) {
    if (macro->stands_for) add_question(&questions, macro->c_name);
    foreach (Expansion, expansion, macro->expansions) {
      add_question(&questions, expansion->use);
      add_question(&questions, expansion->text);
    }
  }
  return text_string(&questions);
}

static void settle_second_name(Decl *macro, const char *name) {
  if (equal(name, macro->stands_for)) return;
  bool is_name = is_identifier(name) && !equal(name, macro->c_name);
  macro->stands_for = is_name ? name : NULL;
  macro->problem = is_name ? format("it stands for %s", name) : differs;
}

void confirm_expansions(const Options *options, Module *module) {
  const char *questions = questions_about(&module->variables), *output;
  if (!*questions || !options->compiler->answers ||
      !run_compiler(options->compiler, "-E -P -w",
                    format("%s%s", include_lines(options, NULL), questions), &output))
    return;
  foreach (Decl, macro, module->variables) {
    if (macro->stands_for) settle_second_name(macro, next_answer(&output));
    for (size_t i = 0; i < macro->expansions.count; i++) {
      const char *use = next_answer(&output);
      if (!equal(use, next_answer(&output)) && !macro->problem) macro->problem = differs;
    }
  }
}
