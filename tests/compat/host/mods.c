/* Uses <albedo/mods.h>. */
#include <albedo/mods.h>
#include <albedo/serial.h>

#include "host.h"

static void print(void *context, const char *mod, const char *text) {
  (void)context;
  printf("[%s] %s\n", mod, text);
}

static void report(void *context, const alb_mod_info *mod) {
  (void)context;
  printf("report %s: state %d, line %d\n", mod->name, mod->state, mod->line);
}

static void *spawn(void *context, const alb_type *type, void *object, alb_error *refusal) {
  (void)refusal;
  printf("spawn %s: hull %g\n", alb_type_name(type), ((Ship *)object)->hull);
  return &((Fleet *)context)->ships[1];
}

static uint64_t object_id(void *context, const alb_type *type, const void *object) {
  (void)type;
  return object == &((Fleet *)context)->ships[0] ? 41 : 0;
}

static void *find_object(void *context, const alb_type *type, uint64_t id) {
  (void)type;
  return id == 41 ? &((Fleet *)context)->ships[0] : NULL;
}

static void play(alb_mods *mods, Ship *ship) {
  for (int damage = 1; damage <= 3; damage++) {
    alb_event_arg args[] = {{"Ship", ship, 0}, {"int", &damage, 0}, {"char", "rock", 0}};
    alb_mods_tick(mods, 0.5);
    OK(alb_mods_emit(mods, "hit", args, 3, &error));
    printf("hull %g, thinks %d\n", ship->hull, ship->think(ship, 10));
  }
}

/* Arguments: the folder of mods, the file to save to, and perhaps one to restore first. */
void run_mods(char **args) {
  Fleet *fleet = make_fleet();
  Ship *ship = &fleet->ships[0];
  alb_mods_options options = {.context = fleet,
                              .print = print,
                              .report = report,
                              .spawn = spawn,
                              .object_id = object_id,
                              .find_object = find_object,
                              .instruction_limit = 1000000,
                              .seed = 5};
  alb_mods *mods = alb_mods_create(registry, &options, &error);
  CHECK(mods);
  OK(alb_set_root(registry, "flagship", type_of("Ship"), ship, &error));
  OK(alb_mods_expose(mods, "Ship game.Vec3 Entity ship_* -Ship.secret MAX_HULL flagship", &error));
  if (args[2]) {
    size_t size;
    char *text = read_file(args[2], &size);
    OK(alb_mods_restore(mods, text, &error));
    free(text);
  }
  OK(alb_mods_load(mods, args[0], &error));
  play(mods, ship);
  OK(alb_mods_poll(mods, &error));

  const char *text = alb_mods_save(mods, &error);
  FILE *file = fopen(args[1], "wb");
  CHECK(text && file && fputs(text, file) >= 0 && fclose(file) == 0);

  OK(alb_mods_reload(mods, "frost", &error));
  OK(alb_mods_disable(mods, "frost", "enough", &error));
  printf("thinks %d\n", ship->think(ship, 10));
  const alb_mod_info *mod;
  for (size_t i = 0; (mod = alb_mod_at(mods, i)); i++)
    printf("mod %s '%s': state %d\n", mod->name, mod->version, mod->state);
  alb_mods_destroy(mods);
  alb_release(registry, NULL, fleet);
}
