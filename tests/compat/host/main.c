#include "../generated/game_reflect.h"
#include "host.h"

alb_registry *registry;
alb_error error;

void fail(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: %s is false (last error: %s)\n", file, line, condition, error.message);
  fflush(NULL);
  _Exit(1);
}

const alb_type *type_of(const char *name) {
  const alb_type *type = alb_find_type(registry, name, &error);
  CHECK(type);
  return type;
}

char *read_file(const char *path, size_t *size) {
  enum { MOST = 1 << 16 };
  char *text = calloc(1, MOST);
  FILE *file = fopen(path, "rb");
  CHECK(text && file);
  *size = fread(text, 1, MOST - 1, file);
  fclose(file);
  return text;
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(char **args);
  } parts[] = {{"list", list_modules},     {"registry", use_registry}, {"lua", use_lua},
               {"save", save_fleet},       {"load", load_fleet},       {"mods", run_mods},
               {"inspect", use_inspector}, {"reload", use_reloader},   {NULL, NULL}};
  size_t i = 0;
  CHECK(argc > 1);
  while (parts[i].name && strcmp(parts[i].name, argv[1]) != 0) i++;
  CHECK(parts[i].name);

  registry = alb_registry_create(NULL, NULL);
  CHECK(registry);
  OK(alb_register(registry, &game_reflect, &error));
  OK(alb_register_queued(registry, &error));
  parts[i].run(argv + 2);
  alb_registry_destroy(registry);
  return 0;
}
