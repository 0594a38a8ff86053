/* How the hero and the monsters decide where to go. */
#include "systems.h"

#define GRIP 0.12      /* the share of the wanted change of speed that a frame brings */
#define AIR_GRIP 0.02  /* the same, with no ground underfoot */
#define SKIRMISH_GAP 6 /* metres */

void entity_steer(Entity *entity, Vec3 direction) {
  const Brain *brain = COMPONENT(entity, Brain);
  if (!brain) return;
  Vec3 wanted = vec3_scale(heading((Vec3){0, 0, 0}, direction), brain->speed);
  Vec3 change = {wanted.x - entity->vel.x, 0, wanted.z - entity->vel.z};
  entity_push(entity, vec3_scale(change, entity->mass * (entity->grounded ? GRIP : AIR_GRIP)));
}

void entity_jump(Entity *entity) {
  const Brain *brain = COMPONENT(entity, Brain);
  if (brain && entity->grounded) entity->vel.y = brain->jump;
}

static Entity *nearest_foe(Game *game, const Entity *entity) {
  Entity *nearest = NULL;
  double least = INFINITY;
  for (size_t i = 0; i < game->entity_count; i++) {
    Entity *other = game->entities[i];
    if (!is_foe(entity, other) || entity_gap(entity, other) >= least) continue;
    nearest = other;
    least = entity_gap(entity, other);
  }
  return nearest;
}

static Vec3 sideways(Vec3 direction) { return (Vec3){-direction.z, 0, direction.x}; }

static Vec3 circle_around(const Entity *entity, const Entity *target) {
  Vec3 inwards = heading(entity->pos, target->pos);
  double too_far = entity_gap(entity, target) - SKIRMISH_GAP;
  return vec3_add(sideways(inwards), vec3_scale(inwards, too_far));
}

/* Foes repel, the more the nearer they are. Pickups attract, and so does the centre. */
static Vec3 way_to_safety(Game *game, const Entity *entity) {
  Vec3 way = vec3_scale(entity->pos, -0.5 / game->rules.size);
  for (size_t i = 0; i < game->entity_count; i++) {
    Entity *other = game->entities[i];
    Vec3 towards = heading(entity->pos, other->pos);
    if (is_foe(entity, other)) {
      double fear = 2 / fmax(entity_gap(entity, other), 0.2);
      way = vec3_add(way, vec3_scale(vec3_sub(sideways(towards), towards), fear));
    } else if (other->team == TEAM_NEUTRAL && COMPONENT(other, Pickup)) {
      way = vec3_add(way, vec3_scale(towards, 1.2));
    }
  }
  return vec3_length(way) > 0.1 ? way : (Vec3){0, 0, 0};
}

static Vec3 way_to_go(Game *game, const Entity *entity, Tactic tactic) {
  if (tactic == TACTIC_SURVIVE) return way_to_safety(game, entity);
  if (!entity->target) return (Vec3){0, 0, 0};
  if (tactic == TACTIC_SKIRMISH) return circle_around(entity, entity->target);
  return heading(entity->pos, entity->target->pos);
}

void entity_follow_tactic(Entity *entity, Game *game) {
  const Brain *brain = COMPONENT(entity, Brain);
  if (!brain) return;
  entity->target = nearest_foe(game, entity);
  entity_steer(entity, way_to_go(game, entity, brain->tactic));
  bool cornered = entity->target && entity_gap(entity, entity->target) < 0.3;
  if (brain->tactic == TACTIC_POUNCE || (brain->tactic == TACTIC_SURVIVE && cornered))
    entity_jump(entity);
}
