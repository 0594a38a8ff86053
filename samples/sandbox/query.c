/* Contacts and ray casts at the present poses. They move nothing. */
#include "backend.h"
#include "check.h"
#include "collide.h"

static bool deepest_between(const Solid *a, const Solid *b, Contact *deepest) {
  Contact found[MAX_PAIR_CONTACTS];
  if (!sandbox_collide(a, b, 0, found)) return false;
  *deepest = found[0];
  return true;
}

bool body_contact(const Body *a, const Mesh *a_mesh, const Body *b, const Mesh *b_mesh,
                  Contact *deepest, char *error) {
  error[0] = '\0';
  *deepest = (Contact){0};
  if (!sandbox_check_geometry(error, a, a_mesh) || !sandbox_check_geometry(error, b, b_mesh))
    return false;
  if (!sandbox_can_collide(a->shape.kind, b->shape.kind))
    return sandbox_blame(
        error, a,
        a->shape.kind == SHAPE_PLANE
            ? "two planes have no contact, since their overlap has no end"
            : "two meshes have no contact, since neither has an inside; use a hull");
  Solid first = sandbox_solid(a, a_mesh), second = sandbox_solid(b, b_mesh);
  return deepest_between(&first, &second, deepest);
}

static bool get_solid(World *world, const Body *body, Solid *solid) {
  const Mesh *mesh = sandbox_mesh_of(world, body);
  if (!sandbox_check_geometry(world->error, body, mesh)) return false;
  *solid = sandbox_solid(body, mesh);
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
  return body_contact(a, sandbox_mesh_of(world, a), b, sandbox_mesh_of(world, b), deepest,
                      world->error);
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
    if (world->bodies[i] == ignore) continue;
    if (!get_solid(world, world->bodies[i], &solid)) return false;
    if (sandbox_cast(&solid, origin, direction, &nearest)) struck = world->bodies[i];
  }
  if (!struck) return false;
  *hit = (RayHit){struck->id, vec3_moved(origin, direction, nearest.distance), nearest.normal,
                  nearest.distance};
  return true;
}
