/* Uses <albedo/serial.h>. */
#include <albedo/serial.h>

#include "host.h"

/* Arguments: the paths of a binary file and a JSON file to write. */
void save_fleet(char **args) {
  Fleet *fleet = make_fleet();
  OK(alb_save(registry, args[0], NULL, fleet, NULL, &error));
  OK(alb_save(registry, args[1], type_of("Fleet"), fleet,
              &(alb_serial_options){.format = ALB_FORMAT_JSON}, &error));
  alb_release(registry, NULL, fleet);
}

static void print_new(Fleet *fleet) {
  CHECK(fleet);
  print_fleet(fleet);
  alb_release(registry, NULL, fleet);
}

static void count_warning(void *context, const char *message) {
  (void)message;
  ++*(int *)context;
}

static void use_options(const char *data, size_t size) {
  const alb_type *type = type_of("Fleet");
  CHECK(!alb_decode_new(registry, data, size / 2, type, NULL, &error));
  CHECK(error.status == ALB_ERROR_DATA);
  CHECK(!alb_decode_new(registry, data, size, type, &(alb_serial_options){.max_count = 1}, &error));

  alb_bytes bytes, json;
  Ship ship = {.hull = 4, .secret = 9};
  OK(alb_encode(registry, type_of("Ship"), &ship,
                &(alb_serial_options){.flags = ALB_SERIAL_NETWORK}, &bytes, &error));
  OK(alb_dump(registry, bytes.data, bytes.size, NULL, &json, &error));
  CHECK(strstr(json.data, "\"hull\"") && !strstr(json.data, "secret"));
  alb_bytes_free(registry, &bytes);
  alb_bytes_free(registry, &json);

  int warnings = 0;
  const char *edit = "{\"health\": 7, \"shape\": {\"kind\": \"KIND_CRATE\"}, \"oars\": 2}";
  alb_serial_options merge = {.flags = ALB_SERIAL_MERGE, .warn = count_warning};
  merge.context = &warnings;
  OK(alb_decode(registry, edit, strlen(edit), type_of("Ship"), &ship, &merge, &error));
  CHECK(ship.hull == 7 && ship.shape.kind == KIND_BOX && ship.secret == 9 && warnings == 1);

  Tank tank = {0};
  const char *old = "{\"$version\": 1, \"percent\": 50}";
  OK(alb_decode(registry, old, strlen(old), type_of("Tank"), &tank, NULL, &error));
  CHECK(tank.level == 0.5f);
}

/* Argument: a saved fleet. It is loaded in five ways, and printed after each. */
void load_fleet(char **args) {
  const alb_type *type = type_of("Fleet");
  size_t size;
  char *data = read_file(args[0], &size);
  print_new(alb_load_new(registry, args[0], type, NULL, &error));
  print_new(alb_decode_new(registry, data, size, NULL, NULL, &error));

  Fleet fleet = {0};
  OK(alb_load(registry, args[0], type, &fleet, NULL, &error));
  print_fleet(&fleet);
  OK(alb_decode(registry, data, size, type, &fleet, NULL, &error));
  print_fleet(&fleet);
  alb_release(registry, type, &fleet);

  bool applied;
  alb_file_watch *watch = alb_watch_file(registry, args[0], type, &fleet, NULL, &error);
  CHECK(watch && alb_poll_file(watch, &applied, &error) == ALB_OK && applied);
  CHECK(alb_poll_file(watch, &applied, &error) == ALB_OK && !applied);
  alb_unwatch_file(watch);
  print_fleet(&fleet);
  alb_release(registry, type, &fleet);

  use_options(data, size);
  free(data);
}
