/* Functions with the annotations that libraries need most. */
#pragma once
#include <albedo/annotate.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Unit {
  float x, y;
  int ammo, words;
} Unit;

Unit *unit_at(int index) ALB(unowned);

bool unit_locate(const Unit *unit, float *x ALB(out), float *y ALB(out));
double split(double value, int *whole ALB(out));

uint32_t checksum(const void *data ALB(len(size)), size_t size);
float total(const float *values ALB(len(count)), int count);

void unit_follow(Unit *unit, const Unit *leader ALB(nullable));

bool unit_is_armed(const Unit *unit);
void unit_fire(Unit *unit ALB(requires(unit_is_armed)), float angle);

typedef struct ALB(handle(entity_is_valid)) Entity {
  uint32_t index, generation;
} Entity;

bool entity_is_valid(Entity entity);
Entity entity_at(int index);
float entity_mass(Entity entity);

void unit_say(Unit *unit, const char *line);
const char *unit_rank(const Unit *unit);
int text_width(const char *text);
