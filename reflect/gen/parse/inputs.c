#include "reflect/gen/parse/parser.h"
#include "reflect/gen/support/system.h"

typedef struct Inputs {
  List paths;
  Map seen;
} Inputs;

static void add_input(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  (void)stack;
  Inputs *inputs = data;
  const char *path = depth ? real_path(take(clang_getFileName(file))) : NULL;
  if (path && map_add(&inputs->seen, path)) list_add(&inputs->paths, path);
}

List included_files(const Unit *unit) {
  Inputs inputs = {0};
  clang_getInclusions(unit->clang, add_input, &inputs);
  return inputs.paths;
}
