#include "game.h"

#include <stdlib.h>

int difficulty = 2, leases_ended, gmGaugeLimit = 9;
const Vec3 UP = {0, 1, 0};

static size_t stack_count(void *field, size_t size) {
  (void)size;
  return (size_t)((Stack *)field)->count;
}
static void *stack_get(void *field, size_t size, size_t i) {
  (void)size;
  return &((Stack *)field)->items[i];
}
static bool stack_resize(void *field, size_t size, size_t count) {
  (void)size;
  if (count <= 4) ((Stack *)field)->count = (int)count;
  return count <= 4;
}
const alb_container stack_interface = {
    .count = stack_count, .get = stack_get, .resize = stack_resize};

static size_t stock_count(void *field, size_t size) {
  (void)size;
  return (size_t)((Stock *)field)->count;
}
static void *stock_get(void *field, size_t size, size_t i) {
  (void)size;
  return &((Stock *)field)->values[i];
}
static const void *stock_key(void *field, size_t size, size_t i) {
  (void)size;
  return &((Stock *)field)->keys[i];
}
static void *stock_find(void *field, size_t size, const void *key) {
  (void)size;
  Stock *stock = field;
  for (int i = 0; i < stock->count; i++)
    if (stock->keys[i] == *(const int *)key) return &stock->values[i];
  return NULL;
}
static void *stock_insert(void *field, size_t size, const void *key) {
  (void)size;
  Stock *stock = field;
  if (stock->count == 4) return NULL;
  stock->keys[stock->count] = *(const int *)key;
  return &stock->values[stock->count++];
}
static void stock_remove(void *field, size_t size, const void *key) {
  Stock *stock = field;
  ptrdiff_t i = (double *)stock_find(field, size, key) - stock->values;
  stock->keys[i] = stock->keys[--stock->count];
  stock->values[i] = stock->values[stock->count];
}
const alb_container stock_interface = {stock_count, stock_get,    NULL,        stock_key,
                                       stock_find,  stock_insert, stock_remove};

Vec3 vec3_add(Vec3 a, Vec3 b) { return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
float vec3_dot(const Vec3 *a, const Vec3 *b) { return a->x * b->x + a->y * b->y + a->z * b->z; }

void ship_init(Ship *ship) { ship->hull = MAX_HULL; }
bool ship_scan(const Ship *ship, float *range) {
  *range = ship->hull / 2;
  return ship->crew_count > 0;
}
void repair(Ship *ship, float amount) { ship->hull += amount; }
float ship_get_damage(const Ship *ship) { return MAX_HULL - ship->hull; }
void ship_set_damage(Ship *ship, float damage) { ship->hull = MAX_HULL - damage; }
int ship_think(Ship *self, int input) { return self->entity.id + input; }

void angle_save(const Angle *angle, SavedAngle *saved) { saved->degrees = angle->quarters * 90; }
void angle_load(Angle *angle, const SavedAngle *saved) { angle->quarters = saved->degrees / 90; }
void tank_migrate(Tank *tank, const OldTank *old, int version) {
  (void)version;
  tank->level = (float)old->percent / 100;
}
void lease_end(Lease *lease) { leases_ended += lease->days; }

struct Berth {
  int number;
};
struct Dock {
  bool open;
  Ship *watched;
  Berth berth;
};

Dock *dock_new(void) {
  Dock *dock = malloc(sizeof *dock);
  if (dock) *dock = (Dock){.open = true, .berth = {7}};
  return dock;
}
void dock_free(Dock *dock) { free(dock); }
void dock_clear(Dock *dock) { dock->open = false; }
bool dock_is_open(const Dock *dock) { return dock->open; }
Berth *dock_berth(Dock *dock) { return &dock->berth; }
void dock_watch(Dock *dock, Ship *ship) { dock->watched = ship; }
float dock_watched_hull(const Dock *dock) { return dock->watched ? dock->watched->hull : -1; }
void berth_detach(Berth *berth) { berth->number = 0; }
int berth_number(const Berth *berth) { return berth->number; }

int sum(const int *values, int count) {
  int total = 0;
  for (int i = 0; i < count; i++) total += values[i];
  return total;
}
void twice(int *value) { *value *= 2; }
int each_step(int count, int (*visit)(const Vec3 *at, void *context), void *context) {
  int total = 0;
  for (int i = 1; i <= count; i++) total += visit(&(Vec3){(float)i, 0, 0}, context);
  return total;
}

void gmGaugeRead(const gmGauge *gauge, int *level) { *level = gauge->fillLevel; }
const int *gmPrimes(void) {
  static const int primes[] = {2, 3, 5};
  return primes;
}
