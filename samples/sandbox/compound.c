/* Bodies that are made of several convex parts. */
#include "backend.h"

void part_init(Part *part) { *part = (Part){.shape.sphere.radius = 0.5, .rot.w = 1}; }

static const Mesh *mesh_of_part(const World *world, const Part *part) {
  return sandbox_mesh_of(world, &part->shape);
}

static Solid solid_of_part(const World *world, const Part *part) {
  return sandbox_shape_at(&part->shape, mesh_of_part(world, part), part->pos, part->rot);
}

const Compound *sandbox_compound_of(const World *world, const Shape *shape) {
  uint64_t id = shape->kind == SHAPE_COMPOUND ? shape->compound.id : 0;
  return id && id <= world->compound_count ? &world->compounds[id - 1] : NULL;
}

Solid sandbox_solid_in(const World *world, const Body *body) {
  Solid solid = sandbox_solid(body, sandbox_mesh_of(world, &body->shape));
  solid.world = world;
  solid.compound = sandbox_compound_of(world, &body->shape);
  if (!solid.compound) return solid;
  Extent extent = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
  for (size_t i = 0; i < solid.compound->part_count; i++) {
    Solid part = solid_of_part(world, &solid.compound->parts[i]);
    Extent bounds = sandbox_bounds(&part);
    extent = sandbox_extent_with(sandbox_extent_with(extent, bounds.low), bounds.high);
  }
  sandbox_set_extent(&solid, extent);
  return solid;
}

size_t sandbox_part_count(const Solid *solid) {
  return solid->compound ? solid->compound->part_count : 1;
}

Solid sandbox_part(const Solid *solid, size_t index) {
  if (!solid->compound) return *solid;
  Solid part = solid_of_part(solid->world, &solid->compound->parts[index]);
  part.body = solid->body;
  part.radius += solid->radius;
  part.pos = sandbox_locate(solid, part.pos);
  for (int i = 0; i < 3; i++) part.axes[i] = sandbox_to_world(solid, part.axes[i]);
  return part;
}

static double volume_of(const Solid *part) {
  Vec3 half = part->half;
  double r = part->radius;
  if (part->mesh) return part->mesh->cache->volume;
  if (part->kind == SHAPE_BOX) return 8 * half.x * half.y * half.z;
  if (part->kind == SHAPE_CYLINDER) return 2 * SANDBOX_PI * half.x * half.x * half.y;
  return SANDBOX_PI * r * r * (2 * half.y + 4 * r / 3);
}

/* A part as a body of 1 kg. */
static Body body_of_part(const World *world, const Part *part) {
  Body body = {.shape = part->shape, .pos = part->pos, .rot = part->rot, .mass = 1};
  const Mesh *hull = mesh_of_part(world, part);
  if (hull) body.shape.hull = hull->cache->solid;
  return body;
}

/* Adds a part's inertia about the compound's centre, by the parallel axis theorem. */
static void add_inertia(HullShape *sum, const Body *part, double share) {
  Tensor own = sandbox_inertia(part, 0);
  Vec3 arm = vec3_sub(body_centre(part), sum->centre), rows[3];
  for (int i = 0; i < 3; i++) {
    Vec3 axis = vec3_axis(i), own_axis = quat_rotate(quat_conjugate(part->rot), axis);
    rows[i] = vec3_add(quat_rotate(part->rot, tensor_times(own, own_axis)),
                       vec3_cross(arm, vec3_cross(axis, arm)));
  }
  sum->moments = vec3_moved(sum->moments, (Vec3){rows[0].x, rows[1].y, rows[2].z}, share);
  sum->products = vec3_moved(sum->products, (Vec3){rows[1].z, rows[2].x, rows[0].y}, share);
}

HullShape sandbox_measure_compound(const World *world, const Compound *compound) {
  HullShape sum = {0};
  double volumes[SANDBOX_MAX_PARTS], total = 0;
  for (size_t i = 0; i < compound->part_count; i++) {
    Solid solid = solid_of_part(world, &compound->parts[i]);
    Body part = body_of_part(world, &compound->parts[i]);
    total += volumes[i] = volume_of(&solid);
    sum.centre = vec3_moved(sum.centre, body_centre(&part), volumes[i]);
  }
  sum.centre = vec3_divide(sum.centre, total);
  for (size_t i = 0; i < compound->part_count; i++) {
    Body part = body_of_part(world, &compound->parts[i]);
    add_inertia(&sum, &part, volumes[i] / total);
  }
  return sum;
}
