#include "reflect/gen/inlines.h"

#include "reflect/gen/emit/conditions.h"

/* After this many runs, a group that fails is given up whole. */
enum { MAX_RUNS = 64 };

typedef struct Search {
  const Options *options;
  const char *prologue;
  List functions; /* of External */
  List broken;    /* their names */
  int runs;
} Search;

static bool compiles(Search *search, size_t first, size_t end) {
  Text code = {0};
  text_add(&code, "%svoid (*alb_used[])(void) = {0", search->prologue);
  for (size_t i = first; i < end; i++)
    text_add(&code, ",\n(void (*)(void))%s", ((External *)search->functions.items[i])->name);
  text_add(&code, "};\n");
  const char *messages;
  search->runs++;
  return run_compiler(search->options->compiler, "-w -c -o /dev/null", text_string(&code),
                      &messages);
}

static void bisect(Search *search, size_t first, size_t end) {
  if (first == end || compiles(search, first, end)) return;
  if (end - first > 1 && search->runs < MAX_RUNS) {
    bisect(search, first, (first + end) / 2);
    bisect(search, (first + end) / 2, end);
    return;
  }
  for (size_t i = first; i < end; i++) {
    External *function = search->functions.items[i];
    function->is_broken = true;
    list_add(&search->broken, function->name);
  }
}

List find_uncompilable(const Options *options, const Module *module) {
  Text prologue = {0};
  text_add(&prologue, "%s", emit_prologue(module, include_lines(options, NULL)));
  foreach (const char, name, module->shadows) text_add(&prologue, "#undef %s\n", name);
  Search search = {.options = options, .prologue = text_string(&prologue)};
  Map seen = {0};
  foreach (Decl, function, module->functions) {
    const External *external = function->external;
    if (external && external->is_defined && !external->is_broken && map_add(&seen, external->name))
      list_add(&search.functions, external);
  }
  if (compiles(&search, 0, 0)) bisect(&search, 0, search.functions.count);
  return search.broken;
}
