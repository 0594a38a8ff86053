/* Entities and their lists of components. The registry's factory makes a component from the name
   of its type, and knows that type afterwards, so a new kind of component needs no code here. */
#include <stdlib.h>
#include <string.h>

#include "systems.h"

double knockback_scale = 1;

void entity_init(Entity *entity) {
  *entity = (Entity){.name = "entity",
                     .traits = TRAIT_SOLID,
                     .color = {0.5F, 0.5F, 0.5F},
                     .pos.y = 2,
                     .radius = 0.5,
                     .mass = 10,
                     .think = entity_follow_tactic};
}

void entity_finalize(Entity *entity) {
  for (size_t i = 0; i < entity->component_count; i++)
    alb_destroy(engine_registry(), NULL, entity->components[i]);
  free(entity->components);
  entity->components = NULL;
  entity->component_count = 0;
}

/* The component's place in the list, or the list's length. */
static size_t index_of(const Entity *entity, const char *type) {
  size_t i = 0;
  for (; i < entity->component_count; i++) {
    const alb_type *made_as = alb_created_type(engine_registry(), entity->components[i]);
    if (made_as && strcmp(alb_type_name(made_as), type) == 0) break;
  }
  return i;
}

Component *entity_get(Entity *entity, const char *type) {
  size_t index = index_of(entity, type);
  return index < entity->component_count ? entity->components[index] : NULL;
}

Component *entity_enabled(Entity *entity, const char *type) {
  Component *component = entity_get(entity, type);
  return component && component->enabled ? component : NULL;
}

static bool is_component(const char *name) {
  const alb_type *type = alb_find_type(engine_registry(), name, NULL);
  const alb_type *base = type ? alb_type_base(type) : NULL;
  return base && strcmp(alb_type_name(base), "Component") == 0 &&
         strcmp(alb_type_name(type), name) == 0; /* index_of would not find "game.Health" */
}

Component *entity_add(Entity *entity, const char *type) {
  Component *component = entity_get(entity, type);
  if (component || !is_component(type)) return component;
  Component **list = realloc(entity->components, (entity->component_count + 1) * sizeof *list);
  if (!list) return NULL;
  entity->components = list;
  component = alb_create(engine_registry(), type, NULL, NULL);
  if (component) list[entity->component_count++] = component;
  return component;
}

void entity_remove(Entity *entity, const char *type) {
  size_t index = index_of(entity, type);
  if (index == entity->component_count) return;
  Component **place = &entity->components[index];
  alb_destroy(engine_registry(), NULL, *place);
  memmove(place, place + 1, (--entity->component_count - index) * sizeof *place);
}

void entity_dismiss(Entity *entity) { entity->dead = true; }

void entity_push(Entity *entity, Vec3 impulse) {
  Vec3 change = vec3_divide(vec3_scale(impulse, knockback_scale), entity->mass);
  entity->vel = clamp_each(vec3_add(entity->vel, change), MAX_SPEED);
}

double entity_get_pace(const Entity *entity) { return vec3_length(entity->vel); }

void entity_set_pace(Entity *entity, double pace) {
  double now = entity_get_pace(entity);
  Vec3 direction = now > 0 ? vec3_divide(entity->vel, now) : (Vec3){0, 1, 0};
  entity->vel = clamp_each(vec3_scale(direction, pace), MAX_SPEED);
}

double entity_gap(const Entity *entity, const Entity *other) {
  return vec3_length(vec3_sub(other->pos, entity->pos)) - entity->radius - other->radius;
}
