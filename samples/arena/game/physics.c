/* Moves entities with the sandbox, and draws them. Each frame lends the engine's world a body for
   each solid entity and takes it back, so the world holds nothing that needs saving or reloading.
 */
#include <string.h>

#include "systems.h"

#define WALL_HEIGHT 1.5
#define CEILING 30

enum { SCENERY_COUNT = 5 };

/* The floor, and then the four walls. */
static Body scenery(const Game *game, int index) {
  Body body = {.name = "floor", .mode = BODY_STATIC, .rot.w = 1, .mass = 1};
  body.shape = (Shape){SHAPE_PLANE, .plane.normal.y = 1};
  if (index == 0) return body;
  double length = 2 * game->rules.size + 1, away = (game->rules.size + 0.25) * (index % 2 ? 1 : -1);
  Vec3 size = index <= 2 ? (Vec3){0.5, WALL_HEIGHT, length} : (Vec3){length, WALL_HEIGHT, 0.5};
  body.pos = index <= 2 ? (Vec3){away, WALL_HEIGHT / 2, 0} : (Vec3){0, WALL_HEIGHT / 2, away};
  body.shape = (Shape){SHAPE_BOX, .box.size = size};
  strcpy(body.name, "wall");
  return body;
}

static Vec3 gravity_on(const Game *game, const Entity *entity) {
  double strength = entity->traits & TRAIT_FLYING ? 0 : game->rules.gravity;
  return vec3_scale(vec3_normalized(game->rules.down), strength);
}

static Body body_of(const Game *game, const Entity *entity) {
  return (Body){.shape.sphere.radius = entity->radius,
                .pos = entity->pos,
                .rot.w = 1,
                .vel = entity->vel,
                .mass = entity->mass,
                .restitution = entity->bounciness,
                .damping = 0.2,
                .upright = true,
                .force = vec3_scale(gravity_on(game, entity), entity->mass)};
}

/* Shots and pickups meet nothing, so they need no solver. */
static void drift(const Game *game, Entity *entity) {
  entity->vel = vec3_add(entity->vel, vec3_scale(gravity_on(game, entity), FRAME_SECONDS));
  entity->pos = vec3_add(entity->pos, vec3_scale(entity->vel, FRAME_SECONDS));
}

static void confine_axis(double *pos, double *vel, double low, double high) {
  if ((*pos < low && *vel < 0) || (*pos > high && *vel > 0)) *vel = 0;
  *pos = clamp(*pos, low, high);
  *vel = clamp(*vel, -MAX_SPEED, MAX_SPEED);
}

/* Nothing gets over a wall or through it, however fast it goes. A solid entity may sink in a
   little, so that the solver sees the contact. */
static void confine(const Game *game, Entity *entity) {
  double margin = entity->traits & TRAIT_SOLID ? entity->radius / 2 : entity->radius;
  double edge = fmax(game->rules.size - margin, 0);
  confine_axis(&entity->pos.x, &entity->vel.x, -edge, edge);
  confine_axis(&entity->pos.y, &entity->vel.y, margin, CEILING);
  confine_axis(&entity->pos.z, &entity->vel.z, -edge, edge);
}

/* ---- The solver ---- */

typedef struct Loan {
  World *world;
  Entity *owners[SCENERY_COUNT + MAX_ENTITIES]; /* of each body; NULL for scenery */
} Loan;

/* False if the sandbox refuses the body. */
static bool lend(Loan *loan, Entity *owner, Body body) {
  if (!world_add(loan->world, &body)) return false;
  loan->owners[loan->world->body_count - 1] = owner;
  return true;
}

/* The bodies were added in one go, so their ids have no gaps. */
static Entity *owner_of(const Loan *loan, uint64_t id) {
  return loan->owners[id - loan->world->bodies[0]->id];
}

static void feel_contact(const Loan *loan, const Contact *contact) {
  Entity *a = owner_of(loan, contact->a), *b = owner_of(loan, contact->b);
  if (a && contact->normal.y > 0.5) a->grounded = true;
  if (b && contact->normal.y < -0.5) b->grounded = true;
  if (!a || !b) return;
  touch(a, b);
  touch(b, a);
}

static void take_back(Loan *loan) {
  for (size_t i = loan->world->body_count; i-- > 0;) {
    Body *body = loan->world->bodies[i];
    if (loan->owners[i]) {
      loan->owners[i]->pos = body->pos;
      loan->owners[i]->vel = body->vel;
    }
    world_remove(loan->world, body);
  }
}

void move_entities(Game *game) {
  Loan loan = {.world = engine_world()};
  World *world = loan.world;
  world->gravity = (Vec3){0, 0, 0}; /* each body has its own, as a force */
  world->iterations = 4;
  world->push_speed = 4;
  world->bounce_speed = 1;
  world->seed = (uint32_t)game->frame;

  for (int i = 0; i < SCENERY_COUNT; i++) lend(&loan, NULL, scenery(game, i));
  for (size_t i = 0; i < game->entity_count; i++) {
    Entity *entity = game->entities[i];
    entity->grounded = false;
    if (!(entity->traits & TRAIT_SOLID) || !lend(&loan, entity, body_of(game, entity)))
      drift(game, entity);
  }
  if (world_step(world, FRAME_SECONDS))
    for (size_t i = 0; i < world->contact_count; i++) feel_contact(&loan, &world->contacts[i]);
  take_back(&loan);
  for (size_t i = 0; i < game->entity_count; i++) confine(game, game->entities[i]);
}

/* ---- The replay ---- */

static void draw_entity(const Game *game, Entity *entity) {
  Body body = body_of(game, entity);
  memcpy(body.name, entity->name, sizeof entity->name);
  double side = 2 * entity->radius;
  if (entity_get(entity, "Pickup")) body.shape = (Shape){SHAPE_BOX, .box.size = {side, side, side}};
  engine_draw(SCENERY_COUNT + entity->id, &body, entity->color);
}

void game_draw(Game *game) {
  static const float stone[3] = {0.67F, 0.7F, 0.75F};
  for (int i = 0; i < SCENERY_COUNT; i++) {
    Body body = scenery(game, i);
    engine_draw(1 + (uint64_t)i, &body, stone);
  }
  for (size_t i = 0; i < game->entity_count; i++) draw_entity(game, game->entities[i]);

  Entity *hero = game_hero(game);
  engine_plot("hero's hit points", hero ? ((Health *)entity_get(hero, "Health"))->hp : 0);
  engine_plot("score", (double)game->score);
  engine_plot("wave", game->wave);
}
