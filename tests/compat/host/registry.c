/* Uses <albedo/reflect.h>. */
#include "../generated/game_reflect.h"
#include "host.h"

static void look_up(void) {
  const alb_type *ship = type_of("game.Ship");
  CHECK(alb_find_type_id(registry, alb_type_id(ship), &error) == ship);
  CHECK(alb_type_size(ship) == sizeof(Ship) && alb_type_align(ship) == _Alignof(Ship));
  CHECK(alb_field_offset(alb_find_field(ship, "hull")) == offsetof(Ship, hull));
  CHECK(alb_find_field(ship, "id") && !alb_find_field(ship, "mast"));
  CHECK(alb_type_target_is_const(alb_field_type(alb_find_field(type_of("Fleet"), "motto"))));
  CHECK(type_of("Point") == type_of("Vec3"));
  CHECK(alb_function_address(alb_find_function(registry, "twice", &error)) == (alb_address)twice);
  CHECK(alb_variable_address(alb_find_variable(registry, "difficulty", &error)) == &difficulty);
  CHECK(!alb_find_type(registry, "Raft", &error) && error.status == ALB_ERROR_NOT_FOUND);
}

static double scale(const Vec3 *v, int factor) { return (double)v->y * factor; }

static void call(void) {
  Vec3 v = {1, 2, 3};
  int factor = 4;
  float dot;
  double scaled;
  alb_value args[] = {{type_of("Vec3"), &v}, {type_of("Vec3"), &v}};
  OK(alb_call(registry, "vec3_dot", args, 2, &(alb_value){type_of("float"), &dot}, &error));
  OK(alb_register_function(registry, "late", "scale", "double(const Vec3 *v, int factor)",
                           (alb_address)scale, &error));
  args[1] = (alb_value){type_of("int"), &factor};
  OK(alb_call(registry, "late.scale", args, 2, &(alb_value){type_of("double"), &scaled}, &error));
  printf("dot %g, scaled %g\n", dot, scaled);
  printf("wrong argument %d\n", alb_call(registry, "vec3_dot", args, 2, NULL, &error));
  OK(alb_unload(registry, "late", &error));
  CHECK(!alb_find_module(registry, "late"));
}

static void create(void) {
  const alb_type *type;
  Ship *ship = alb_create(registry, "Ship", &type, &error);
  CHECK(ship && type == type_of("Ship") && alb_created_type(registry, ship) == type);
  OK(alb_set_root(registry, "flagship", NULL, ship, &error));
  CHECK(alb_find_root(registry, "flagship").address == ship);
  printf("hull %g, root %s\n", ship->hull, alb_root_at(registry, 0));
  alb_destroy(registry, type_of("Entity"), ship);
  CHECK(!alb_find_root(registry, "flagship").type && !alb_root_at(registry, 0));

  Lease *lease = alb_create(registry, "Lease", NULL, &error);
  CHECK(lease);
  lease->days = 3;
  alb_destroy(registry, NULL, lease);
  printf("leases ended %d\n", leases_ended);
}

static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
  (void)old_size;
  *(long *)context += (block == NULL && new_size > 0) - (block != NULL && new_size == 0);
  if (new_size > 0) return realloc(block, new_size);
  free(block);
  return NULL;
}

static void use_own_allocator(void) {
  long blocks = 0;
  alb_registry *own = alb_registry_create(allocate, &blocks);
  alb_queued entry = {&game_reflect, NULL};
  alb_queue(&entry);
  OK(alb_register_queued(own, &error));
  OK(alb_preload(alb_find_module(own, "game"), &error));
  printf("newer descriptor %d\n",
         alb_register(own, &(alb_module_desc){.version = 1000, .name = "new"}, &error));
  CHECK(blocks > 0);
  alb_registry_destroy(own);
  CHECK(blocks == 0);
}

void use_registry(char **args) {
  (void)args;
  look_up();
  call();
  create();
  use_own_allocator();
}
