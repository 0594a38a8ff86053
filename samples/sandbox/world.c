#include "check.h"
#include "collide.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void world_init(World *world) {
  *world = (World){.gravity.y = -9.81, .iterations = 50, .bounce_speed = 0.1, .push_speed = 0.2};
}

void world_finalize(World *world) {
  sandbox_backend_free(world->backend);
  for (size_t i = 0; i < world->body_count; i++) free(world->bodies[i]);
  free(world->bodies);
  free(world->contacts);
  world_init(world);
}

World *world_new(void) {
  World *world = malloc(sizeof *world);
  if (world) world_init(world);
  return world;
}

void world_free(World *world) {
  if (world) world_finalize(world);
  free(world);
}

static bool reserve_body(World *world) {
  Body **bodies =
      sandbox_reserve(world->bodies, &world->body_capacity, world->body_count + 1, sizeof(Body *));
  if (bodies) world->bodies = bodies;
  return bodies != NULL;
}

Body *world_add(World *world, const Body *body) {
  world->error[0] = '\0';
  if (!sandbox_check_body(world, body)) return NULL;
  Body *added = reserve_body(world) ? malloc(sizeof *added) : NULL;
  if (!added) {
    sandbox_out_of_memory(world);
    return NULL;
  }
  *added = *body;
  added->id = ++world->last_id;
  world->bodies[world->body_count++] = added;
  return added;
}

bool world_remove(World *world, Body *body) {
  world->error[0] = '\0';
  size_t index = sandbox_body_index(world, body->id);
  if (index == world->body_count || world->bodies[index] != body)
    return sandbox_blame(world, body, "it is not in this world");
  world->body_count--;
  memmove(world->bodies + index, world->bodies + index + 1,
          (world->body_count - index) * sizeof(Body *));
  free(body);
  return true;
}

Body *world_find(World *world, uint64_t id) {
  size_t index = sandbox_body_index(world, id);
  return index < world->body_count ? world->bodies[index] : NULL;
}

/* The contacts hold still meanwhile, since only a step changes them. */
static void report_contacts(World *world) {
  world->stepping = true;
  for (size_t i = 0; i < world->contact_count && world->on_contact; i++) {
    Contact contact = world->contacts[i];
    if (world_find(world, contact.a) && world_find(world, contact.b))
      world->on_contact(world, contact);
  }
  world->stepping = false;
}

bool world_step(World *world, double dt) {
  if (!sandbox_check_step(world, dt) || !sandbox_backend_prepare(world) ||
      !sandbox_find_contacts(world) || !sandbox_solve(world, dt))
    return false;
  world->steps++;
  report_contacts(world);
  world->error[0] = '\0';
  return true;
}

/* Collides the first probe with `other`, and keeps any contact deeper than `deepest`. */
static bool probe(World *world, const Body *other, Contact *deepest) {
  if (!sandbox_check_body(world, other)) return false;
  Solid *probes = world->backend->probes;
  sandbox_place(&probes[1], other);
  Contact found[MAX_PAIR_CONTACTS];
  int count = sandbox_collide(&probes[0], &probes[1], found);
  for (int i = 0; i < count; i++)
    if (found[i].depth > deepest->depth) *deepest = found[i];
  return true;
}

static bool probe_all(World *world, const Body *except, Contact *deepest) {
  for (size_t i = 0; i < world->body_count; i++)
    if (world->bodies[i] != except && !probe(world, world->bodies[i], deepest)) return false;
  return true;
}

bool world_contact(World *world, const Body *a, const Body *b, Contact *deepest) {
  world->error[0] = '\0';
  *deepest = (Contact){0};
  if (a == b) return sandbox_blame(world, a, "a contact takes two different bodies");
  if (!sandbox_check_body(world, a) || !sandbox_backend_prepare(world)) return false;
  sandbox_place(&world->backend->probes[0], a);
  Contact best = {.depth = -INFINITY};
  if (!(b ? probe(world, b, &best) : probe_all(world, a, &best)) || isinf(best.depth)) return false;
  *deepest = best;
  return true;
}

uint64_t world_hash(const World *world) {
  uint64_t hash = XXH3_64bits_withSeed(&world->steps, sizeof world->steps, world->seed);
  for (size_t i = 0; i < world->body_count; i++) {
    const Body *body = world->bodies[i];
    const struct {
      uint64_t id;
      Vec3 pos, vel, spin;
      Quat rot;
    } state = {body->id, body->pos, body->vel, body->spin, body->rot};
    hash = XXH3_64bits_withSeed(&state, sizeof state, hash);
  }
  return hash;
}
