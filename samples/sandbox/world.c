#include "backend.h"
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
  for (size_t i = 0; i < world->mesh_count; i++) sandbox_mesh_release(&world->meshes[i]);
  free(world->meshes);
  for (size_t i = 0; i < world->joint_count; i++) free(world->joints[i]);
  free(world->joints);
  for (size_t i = 0; i < world->compound_count; i++) free((void *)world->compounds[i].parts);
  free(world->compounds);
  free(world->contacts);
  world_init(world);
}

bool world_loaded(World *world) {
  for (size_t i = 0; i < world->body_count; i++)
    if (!world->bodies[i]) return false;
  for (size_t i = 0; i < world->joint_count; i++)
    if (!world->joints[i]) return false;
  return true;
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

static void fill_in_mass(const World *world, Shape *shape) {
  if (!sandbox_mass_of(shape)) return;
  const Compound *compound = sandbox_compound_of(world, shape);
  HullShape *spread = compound ? &shape->compound : &shape->hull;
  uint64_t id = spread->id;
  *spread = compound ? sandbox_measure_compound(world, compound)
                     : sandbox_mesh_of(world, shape)->cache->solid;
  spread->id = id;
}

uint64_t world_add_mesh(World *world, const Mesh *mesh) {
  world->error[0] = '\0';
  Mesh copy; /* made first, since `mesh` may be in the array that is about to move */
  if (!sandbox_mesh_copy(world->error, &copy, mesh)) return 0;
  Mesh *meshes =
      sandbox_reserve(world->meshes, &world->mesh_capacity, world->mesh_count + 1, sizeof copy);
  if (!meshes) {
    sandbox_mesh_release(&copy);
    sandbox_out_of_memory(world->error);
    return 0;
  }
  world->meshes = meshes;
  meshes[world->mesh_count++] = copy;
  return world->mesh_count;
}

uint64_t world_add_compound(World *world, const Part *parts, size_t count) {
  world->error[0] = '\0';
  if (!sandbox_prepare_meshes(world) || !sandbox_check_parts(world, &(Compound){parts, count}))
    return 0;
  Compound *compounds = sandbox_reserve(world->compounds, &world->compound_capacity,
                                        world->compound_count + 1, sizeof *compounds);
  if (compounds) world->compounds = compounds;
  Part *copy = compounds ? calloc(count, sizeof *copy) : NULL;
  if (!copy) {
    sandbox_out_of_memory(world->error);
    return 0;
  }
  compounds[world->compound_count++] = (Compound){memcpy(copy, parts, count * sizeof *copy), count};
  return world->compound_count;
}

Body *world_add(World *world, const Body *body) {
  world->error[0] = '\0';
  if (!sandbox_prepare_meshes(world) || !sandbox_check_body(world, body)) return NULL;
  Body *added = reserve_body(world) ? malloc(sizeof *added) : NULL;
  if (!added) {
    sandbox_out_of_memory(world->error);
    return NULL;
  }
  *added = *body;
  fill_in_mass(world, &added->shape);
  added->id = ++world->last_id;
  world->bodies[world->body_count++] = added;
  return added;
}

bool world_remove(World *world, Body *body) {
  world->error[0] = '\0';
  if (!sandbox_check_member(world, body)) return false;
  size_t index = sandbox_body_index(world, body->id);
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
  if (!sandbox_prepare_meshes(world) || !sandbox_check_step(world, dt) ||
      !sandbox_backend_prepare(world))
    return false;
  for (size_t i = 0; i < world->body_count; i++) fill_in_mass(world, &world->bodies[i]->shape);
  if (!sandbox_find_contacts(world) || !sandbox_solve(world, dt)) return false;
  world->steps++;
  report_contacts(world);
  world->error[0] = '\0';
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
