/* Uses <albedo/reload.h>. */
#include <albedo/reload.h>
#include <poll.h>

#include "host.h"

static void count_notice(void *context, const char *message) {
  (void)message;
  ++*(int *)context;
}

static int step(const alb_function *function) {
  return ((int (*)(void *))alb_function_address(function))(
      alb_find_root(registry, "counter").address);
}

/* Arguments: a library, and the one that is to replace it. */
void use_reloader(char **args) {
  int warnings = 0;
  alb_reloader_options options = {.on_warning = count_notice, .context = &warnings};
  alb_reloader *reloader = alb_reloader_open(registry, "counter", args[0], &options, &error);
  CHECK(reloader);
  OK(alb_set_root(registry, "counter", NULL, alb_create(registry, "Counter", NULL, &error),
                  &error));
  const alb_function *function = alb_find_function(registry, "counter_step", &error);
  bool reloaded;
  OK(alb_reloader_poll(reloader, &reloaded, &error));
  printf("reloaded %d, step %d\n", reloaded, step(function));

  CHECK(rename(args[1], args[0]) == 0);
  for (int tries = 0; tries < 1000 && !reloaded; tries++, poll(NULL, 0, 10))
    OK(alb_reloader_poll(reloader, &reloaded, &error));
  printf("reloaded %d, step %d, warnings %d\n", reloaded, step(function), warnings);
  alb_destroy(registry, NULL, alb_find_root(registry, "counter").address);
  alb_reloader_close(reloader);
}
