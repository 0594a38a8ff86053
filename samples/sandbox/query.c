/* Contacts, distances, sweeps and ray casts at the present poses. They move nothing. */
#include "backend.h"
#include "check.h"
#include "pieces.h"

static bool deepest_between(const Solid *a, const Solid *b, Contact *deepest) {
  Contact found[MAX_PAIR_CONTACTS];
  if (!sandbox_collide(a, b, 0, found)) return false;
  *deepest = found[0];
  return true;
}

static bool check_pair(char *error, const Body *a, const Body *b) {
  return sandbox_can_collide(a->shape.kind, b->shape.kind) ||
         sandbox_blame(error, a,
                       a->shape.kind == SHAPE_PLANE
                           ? "two planes have no contact, since their overlap has no end"
                           : "two meshes have no contact, since neither has an inside; use a hull");
}

bool body_contact(const Body *a, const Mesh *a_mesh, const Body *b, const Mesh *b_mesh,
                  Contact *deepest, char *error) {
  error[0] = '\0';
  *deepest = (Contact){0};
  if (!sandbox_check_geometry(error, a, a_mesh) || !sandbox_check_geometry(error, b, b_mesh) ||
      !check_pair(error, a, b))
    return false;
  Solid first = sandbox_solid(a, a_mesh), second = sandbox_solid(b, b_mesh);
  return deepest_between(&first, &second, deepest);
}

static bool get_solid(World *world, const Body *body, Solid *solid) {
  if (!sandbox_check_geometry_in(world, body)) return false;
  *solid = sandbox_solid_in(world, body);
  return true;
}

static bool contact_with_any(World *world, const Body *body, Contact *deepest) {
  Solid solid, other;
  if (!get_solid(world, body, &solid)) return false;
  Contact best = {.depth = -1}, found;
  for (size_t i = 0; i < world->body_count; i++) {
    if (world->bodies[i] == body) continue;
    if (!get_solid(world, world->bodies[i], &other)) return false;
    if (deepest_between(&solid, &other, &found) && found.depth > best.depth) best = found;
  }
  if (best.depth >= 0) *deepest = best;
  return best.depth >= 0;
}

bool world_contact(World *world, const Body *a, const Body *b, Contact *deepest) {
  world->error[0] = '\0';
  *deepest = (Contact){0};
  if (a == b) return sandbox_blame(world->error, a, "a contact takes two different bodies");
  if (!sandbox_prepare_meshes(world)) return false;
  if (!b) return contact_with_any(world, a, deepest);
  Solid first, second;
  return get_solid(world, a, &first) && get_solid(world, b, &second) &&
         check_pair(world->error, a, b) && deepest_between(&first, &second, deepest);
}

bool world_distance(World *world, const Body *a, const Body *b, Gap *gap) {
  world->error[0] = '\0';
  *gap = (Gap){0};
  if (a == b) return sandbox_blame(world->error, a, "a distance takes two different bodies");
  Solid first, second;
  return sandbox_prepare_meshes(world) && get_solid(world, a, &first) &&
         get_solid(world, b, &second) && sandbox_distance(&first, &second, gap);
}

/* A body at rest sinks a little into its floor. That much slack lets it slide on to the floor's
   next triangle, or to another body that is level with it. */
static bool find_resting_depth(World *world, const Solid *solid, double *depth) {
  for (size_t i = 0; i < world->body_count; i++) {
    Solid other;
    Contact found;
    if (world->bodies[i] == solid->body || world->bodies[i]->sensor) continue;
    if (!get_solid(world, world->bodies[i], &other)) return false;
    if (deepest_between(solid, &other, &found) && found.depth <= SKIN)
      *depth = fmax(*depth, found.depth);
  }
  return true;
}

bool world_sweep(World *world, const Body *body, Vec3 motion, double slack, SweepHit *hit) {
  world->error[0] = '\0';
  *hit = (SweepHit){0};
  Solid solid;
  if (!sandbox_check_sweep(world->error, motion, slack) || !sandbox_prepare_meshes(world) ||
      !get_solid(world, body, &solid) || !find_resting_depth(world, &solid, &slack))
    return false;
  Sweep sweep = {
      .direction = vec3_normalized(motion), .length = vec3_length(motion), .slack = slack};
  for (size_t i = 0; i < world->body_count && sweep.length > 0; i++) {
    if (world->bodies[i] == body || world->bodies[i]->sensor) continue;
    Solid other = sandbox_solid_in(world, world->bodies[i]);
    sandbox_sweep(&sweep, &solid, &other);
  }
  *hit = sweep.hit;
  return sweep.found;
}

bool world_raycast(World *world, Vec3 origin, Vec3 direction, double range, const Body *ignore,
                   RayHit *hit) {
  world->error[0] = '\0';
  *hit = (RayHit){0};
  if (!sandbox_check_ray(world->error, origin, direction, range) || !sandbox_prepare_meshes(world))
    return false;
  direction = vec3_normalized(direction);
  Entry nearest = {.distance = range};
  const Body *struck = NULL;
  for (size_t i = 0; i < world->body_count; i++) {
    Solid solid;
    if (world->bodies[i] == ignore || world->bodies[i]->sensor) continue;
    if (!get_solid(world, world->bodies[i], &solid)) return false;
    for (size_t k = 0; k < sandbox_part_count(&solid); k++) {
      Solid part = sandbox_part(&solid, k);
      if (sandbox_cast(&part, origin, direction, &nearest)) struck = world->bodies[i];
    }
  }
  if (!struck) return false;
  *hit = (RayHit){struck->id, vec3_moved(origin, direction, nearest.distance), nearest.normal,
                  nearest.distance};
  return true;
}
