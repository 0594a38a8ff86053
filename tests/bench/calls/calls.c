#include "calls.h"

enum { COUNT = 100 };

Unit *unit_at(int index) {
  static Unit units[COUNT];
  Unit *unit = &units[(unsigned)index % COUNT];
  *unit = (Unit){1, 2, 1, 0};
  return unit;
}

bool unit_locate(const Unit *unit, float *x, float *y) {
  *x = unit->x;
  *y = unit->y;
  return true;
}

double split(double value, int *whole) {
  *whole = (int)value;
  return value - *whole;
}

uint32_t checksum(const void *data, size_t size) {
  uint32_t sum = 0;
  for (size_t i = 0; i < size; i++) sum += ((const unsigned char *)data)[i];
  return sum;
}

float total(const float *values, int count) {
  float sum = 0;
  for (int i = 0; i < count; i++) sum += values[i];
  return sum;
}

void unit_follow(Unit *unit, const Unit *leader) { unit->x = leader ? leader->x : 0; }
bool unit_is_armed(const Unit *unit) { return unit->ammo; }
void unit_fire(Unit *unit, float angle) { unit->y = angle; }

bool entity_is_valid(Entity entity) { return entity.index < COUNT && entity.generation == 1; }
Entity entity_at(int index) { return (Entity){(uint32_t)index, 1}; }
float entity_mass(Entity entity) { return (float)entity.index; }

void unit_say(Unit *unit, const char *line) { unit->words += *line != 0; }
const char *unit_rank(const Unit *unit) { return unit->ammo ? "captain" : "cook"; }

int text_width(const char *text) {
  int width = 0;
  while (text[width]) width++;
  return width;
}
