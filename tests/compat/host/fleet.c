/* The object that the stored saves hold. */
#include <inttypes.h>

#include "host.h"

static void *copy(const void *bytes, size_t size) {
  void *block = malloc(size);
  CHECK(block);
  return memcpy(block, bytes, size);
}

static void add_ships(Fleet *fleet) {
  const Ship ships[] = {{.entity = {1},
                         .name = "Rook",
                         .pos = {1, -2.5f, 0.1f},
                         .hull = 80,
                         .tint = {1, 0.5f, 0.25f},
                         .heading = {0, 0, 1},
                         .crew_count = 12,
                         .lights = LIGHT_PORT | LIGHT_MAST,
                         .code = CODE_LOW,
                         .shape = {KIND_BOX, .width = 2, .height = 3},
                         .think = ship_think,
                         .cache = 8,
                         .secret = 9},
                        {.entity = {2},
                         .name = "Wren",
                         .hull = 35,
                         .code = (Code)77,
                         .shape = {KIND_DISC, .radius = 1.5f}}};
  fleet->ships = copy(ships, sizeof ships);
  fleet->ship_count = fleet->ship_room = 2;
  fleet->leader = fleet->ships[0].target = &fleet->ships[1];

  Ship *scout = alb_create(registry, "Ship", NULL, &error);
  Entity *buoy = alb_create(registry, "Entity", NULL, &error);
  CHECK(scout && buoy);
  *scout = (Ship){.entity = {3}, .name = "Scout", .hull = 5, .target = &fleet->ships[0]};
  buoy->id = 4;
  fleet->ships[1].target = scout;
  fleet->extras = copy((Entity *[]){&scout->entity, NULL, buoy}, 3 * sizeof(Entity *));
  fleet->extra_count = 3;
}

Fleet *make_fleet(void) {
  static const char notes[] = "\"Ahoy\"\n\xC3\xA9\\";
  Fleet *fleet = alb_create(registry, "Fleet", NULL, &error);
  Log *log = malloc(sizeof(Log) + 2 * sizeof(int16_t));
  CHECK(fleet && log);
  log->count = 2, log->entries[0] = -7, log->entries[1] = 300;
  *fleet = (Fleet){.motto = "Onward",
                   .notes = copy(notes, sizeof notes),
                   .log = log,
                   .scores = {10, 20, 30},
                   .score_count = 3,
                   .stack = {2, {5, 6}},
                   .stock = {2, {-4, 11}, {0.5, 1e100}},
                   .numbers = {true,
                               'q',
                               INT8_MIN,
                               UINT8_MAX,
                               INT16_MIN,
                               UINT16_MAX,
                               INT32_MIN,
                               UINT32_MAX,
                               -9007199254740993,
                               UINT64_MAX,
                               3.4e38f,
                               0.1,
                               5,
                               -16,
                               {{1, 2, 3}, {4, 5, 6}}},
                   .bits = {0x01020304},
                   .angle = {3},
                   .tank = {0.75f}};
  add_ships(fleet);
  return fleet;
}

static void print_vec3(const char *name, Vec3 v) {
  printf(" %s %.9g %.9g %.9g", name, v.x, v.y, v.z);
}

static void print_ship(const Fleet *fleet, const Ship *ship) {
  printf("ship %d %s hull %g crew %d lights %d code %d cache %d secret %d\n ", ship->entity.id,
         ship->name, ship->hull, ship->crew_count, ship->lights, ship->code, ship->cache,
         ship->secret);
  print_vec3("pos", ship->pos);
  print_vec3("tint", (Vec3){ship->tint[0], ship->tint[1], ship->tint[2]});
  print_vec3("heading", ship->heading);
  printf(" shape %d %g %g", ship->shape.kind, ship->shape.width, ship->shape.height);
  printf(" thinks %d target", ship->think ? 1 + (ship->think != ship_think) : 0);
  for (size_t i = 0; i < fleet->ship_count; i++)
    if (ship->target == &fleet->ships[i]) printf(" ships[%zu]", i);
  for (int i = 0; i < fleet->extra_count; i++)
    if (ship->target && &ship->target->entity == fleet->extras[i]) printf(" extras[%d]", i);
  puts(ship->target ? "" : " none");
}

static void print_numbers(const Numbers *n) {
  printf("numbers %d %c %d %d %d %d %" PRId32 " %" PRIu32 " %" PRId64 " %" PRIu64 "\n", n->yes,
         n->letter, n->i8, n->u8, n->i16, n->u16, n->i32, n->u32, n->i64, n->u64);
  printf("reals %.9g %.17g bits %d %d grid", n->real, n->wide, n->low, n->high);
  for (int i = 0; i < 6; i++) printf(" %d", n->grid[i / 3][i % 3]);
}

void print_fleet(const Fleet *fleet) {
  printf("motto %s\nnotes %s\n", fleet->motto, fleet->notes);
  printf("room %zu leader %td\n", fleet->ship_room, fleet->leader - fleet->ships);
  for (size_t i = 0; i < fleet->ship_count; i++) print_ship(fleet, &fleet->ships[i]);
  for (int i = 0; i < fleet->extra_count; i++) {
    const Entity *extra = fleet->extras[i];
    if (extra && alb_created_type(registry, extra) == type_of("Ship"))
      print_ship(fleet, (const Ship *)extra);
    else
      printf("entity %d\n", extra ? extra->id : -1);
  }
  print_numbers(&fleet->numbers);
  printf("\nlog");
  for (int i = 0; i < fleet->log->count; i++) printf(" %d", fleet->log->entries[i]);
  printf("\nscores");
  for (int i = 0; i < fleet->score_count; i++) printf(" %d", fleet->scores[i]);
  printf("\nstack");
  for (int i = 0; i < fleet->stack.count; i++) printf(" %d", fleet->stack.items[i]);
  printf("\nstock");
  for (int i = 0; i < fleet->stock.count; i++)
    printf(" %d=%g", fleet->stock.keys[i], fleet->stock.values[i]);
  printf("\nword %" PRIx32 " quarters %d level %g\n", fleet->bits.word, fleet->angle.quarters,
         fleet->tank.level);
}
