/* Contacts are exact. Each test prints its worst errors. */
/* Fixtures: samples/sandbox */
#include "sandbox_support.h"

#include <ode/ode.h>

#ifndef POSES
#define POSES 3000
#endif

#define DEPTH_TOLERANCE 1e-6
#define DEGREES_TOLERANCE 0.01

static const Vec3 origin = {0, 0, 0}, axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const Vec3 box_sizes[] = {{1, 1, 1}, {10, 0.2, 10}};

typedef struct Errors {
  int count, deep;
  double depth, degrees;
} Errors;

static double radius_of(const Body *body) {
  if (body->shape.kind == SHAPE_SPHERE) return body->shape.sphere.radius;
  return body->shape.kind == SHAPE_CAPSULE ? body->shape.capsule.radius : 0;
}

static Vec3 in_world(const Body *body, Vec3 point) {
  return vec3_add(body->pos, quat_rotate(body->rot, point));
}

static void compare(Errors *errors, World *world, const Body *a, const Body *b, Contact wanted) {
  Contact got;
  bool touching = world_contact(world, a, b, &got);
  if (fabs(wanted.depth) > 1e-9) assert_int_equal(touching, wanted.depth > 0);
  if (!touching) return;
  double angle = atan2(vec3_length(vec3_cross(got.normal, wanted.normal)),
                       vec3_dot(got.normal, wanted.normal));
  errors->count++;
  errors->deep += wanted.depth > radius_of(a);
  errors->depth = fmax(errors->depth, fabs(got.depth - wanted.depth));
  errors->degrees = fmax(errors->degrees, angle * 90 / QUARTER_TURN);
}

static void report(const char *title, Errors errors) {
  print_message("%s: %d poses, %d deep, %.1e m, %.1e degrees\n", title, errors.count, errors.deep,
                errors.depth, errors.degrees);
  assert_near(0, errors.depth, DEPTH_TOLERANCE);
  assert_near(0, errors.degrees, DEGREES_TOLERANCE);
}

static Shape random_round_shape(uint64_t *seed, ShapeKind kind) {
  double radius = random_between(seed, 0.05, 0.6);
  return kind == SHAPE_SPHERE ? sphere(radius)
                              : capsule(radius, 2 * radius + 2 * random_unit(seed));
}

/* Puts `b` anywhere, and `a` in or near its box: half of the time, at one of the box's edges. */
static void pose(uint64_t *seed, Body *a, Body *b, Vec3 size) {
  b->pos = random_point(seed, (Vec3){20, 20, 20});
  b->rot = random_rotation(seed);
  a->rot = random_rotation(seed);
  Vec3 at = random_point(seed, vec3_scale(size, 0.5));
  if (random_below(seed, 2))
    at = (Vec3){copysign(size.x / 2, at.x), copysign(size.y / 2, at.y), at.z};
  a->pos = in_world(b, vec3_add(at, random_point(seed, (Vec3){0.4, 0.4, 0.4})));
}

/* ---- ODE's colliders for boxes ---- */

static dGeomID posed(dGeomID geom, Vec3 pos, Quat rot) {
  dGeomSetPosition(geom, pos.x, pos.y, pos.z);
  dGeomSetQuaternion(geom, (dQuaternion){rot.w, rot.x, rot.y, rot.z});
  return geom;
}

static Contact by_ode(const Body *a, const Body *b, Vec3 size) {
  double radius = radius_of(a);
  dGeomID round = a->shape.kind == SHAPE_SPHERE
                      ? dCreateSphere(NULL, radius)
                      : dCreateCapsule(NULL, radius, a->shape.capsule.height - 2 * radius);
  posed(round, a->pos, quat_mul(a->rot, quat_from_axis_angle(axes[0], QUARTER_TURN)));
  dGeomID block = posed(dCreateBox(NULL, size.x, size.y, size.z), b->pos, b->rot);
  dContactGeom found = {.depth = -1};
  dCollide(round, block, 1, &found, sizeof found);
  dGeomDestroy(round);
  dGeomDestroy(block);
  return (Contact){.normal = {found.normal[0], found.normal[1], found.normal[2]},
                   .depth = found.depth};
}

static void hulls_agree_with_odes_boxes(void **state) {
  World *world = *state;
  assert_true(dInitODE2(0));
  uint64_t seed = 1;
  for (size_t i = 0; i < 2 * COUNT(box_sizes); i++) {
    Vec3 size = box_sizes[i / 2];
    Body *a = add(world, sphere(1), origin), *b = add(world, box_hull(world, size, origin), origin);
    Errors errors = {0};
    while (errors.count < POSES) {
      a->shape = random_round_shape(&seed, i % 2 ? SHAPE_CAPSULE : SHAPE_SPHERE);
      pose(&seed, a, b, size);
      Contact wanted = by_ode(a, b, size);
      bool axis_inside = i % 2 && wanted.depth > radius_of(a) - 1e-9; /* ODE only guesses then */
      if (!axis_inside) compare(&errors, world, a, b, wanted);
    }
    report(i % 2 ? "capsule, ODE" : "sphere, ODE", errors);
  }
  dCloseODE();
}

/* ---- Trying every direction that the corners and edges of two solids allow ---- */

typedef struct Outline {
  Vec3 corners[32], edges[96][2], normals[64];
  size_t corner_count, edge_count, normal_count;
} Outline;

static Outline outline_of(World *world, const Body *body) {
  Outline o = {0};
  if (body->shape.kind != SHAPE_HULL) {
    double half =
        body->shape.kind == SHAPE_SPHERE ? 0 : body->shape.capsule.height / 2 - radius_of(body);
    for (int i = 0; i < 2; i++)
      o.edges[0][i] = o.corners[o.corner_count++] = in_world(body, (Vec3){0, i ? half : -half, 0});
    o.edge_count = half > 0;
    return o;
  }
  const Mesh *m = &world->meshes[body->shape.hull.id - 1];
  for (size_t i = 0; i < m->vertex_count; i++)
    o.corners[o.corner_count++] = in_world(body, m->vertices[i]);
  for (const Triangle *t = m->triangles; t < m->triangles + m->triangle_count; t++) {
    const uint32_t ring[] = {t->a, t->b, t->c, t->a};
    o.normals[o.normal_count++] = vec3_cross(vec3_sub(o.corners[t->b], o.corners[t->a]),
                                             vec3_sub(o.corners[t->c], o.corners[t->a]));
    for (int k = 0; k < 3; k++)
      if (ring[k] < ring[k + 1]) {
        o.edges[o.edge_count][0] = o.corners[ring[k]];
        o.edges[o.edge_count++][1] = o.corners[ring[k + 1]];
      }
  }
  return o;
}

static double furthest(const Outline *o, Vec3 d) {
  double most = -INFINITY;
  for (const Vec3 *p = o->corners; p < o->corners + o->corner_count; p++) {
    double along = p->x * d.x + p->y * d.y + p->z * d.z;
    if (along > most) most = along;
  }
  return most;
}

static void try_direction(Contact *best, const Outline *a, const Outline *b, Vec3 direction) {
  for (int side = -1; side <= 1 && vec3_length(direction) > 1e-12; side += 2) {
    Vec3 normal = vec3_scale(vec3_normalized(direction), side);
    double depth = furthest(b, normal) + furthest(a, vec3_negate(normal));
    if (depth < best->depth) *best = (Contact){.normal = normal, .depth = depth};
  }
}

static Vec3 along(const Vec3 edge[2]) { return vec3_sub(edge[1], edge[0]); }

/* From the corners of `from` to the corners and edges of `to`. */
static void try_corners(Contact *best, const Outline *a, const Outline *b, const Outline *from,
                        const Outline *to) {
  for (size_t i = 0; i < from->corner_count; i++) {
    for (size_t k = 0; k < to->corner_count; k++)
      try_direction(best, a, b, vec3_sub(from->corners[i], to->corners[k]));
    for (size_t k = 0; k < to->edge_count; k++) {
      Vec3 edge = along(to->edges[k]), offset = vec3_sub(from->corners[i], to->edges[k][0]);
      try_direction(best, a, b, vec3_cross(edge, vec3_cross(offset, edge)));
    }
  }
}

static Contact by_search(World *world, const Body *first, const Body *second) {
  Outline a = outline_of(world, first), b = outline_of(world, second);
  Contact best = {.depth = INFINITY};
  for (size_t i = 0; i < a.normal_count; i++) try_direction(&best, &a, &b, a.normals[i]);
  for (size_t i = 0; i < b.normal_count; i++) try_direction(&best, &a, &b, b.normals[i]);
  for (size_t i = 0; i < a.edge_count; i++)
    for (size_t k = 0; k < b.edge_count; k++)
      try_direction(&best, &a, &b, vec3_cross(along(a.edges[i]), along(b.edges[k])));
  if (best.depth < 0 && radius_of(first) > 0) {
    try_corners(&best, &a, &b, &a, &b);
    try_corners(&best, &a, &b, &b, &a);
  }
  best.depth += radius_of(first) + radius_of(second);
  return best;
}

static Shape random_hull(World *world, uint64_t *seed, Vec3 size, size_t count) {
  Vec3 points[30];
  for (size_t i = 0; i < count; i++) points[i] = random_point(seed, vec3_scale(size, 0.5));
  return hull(world, points, count);
}

static void boxes_and_their_hulls_agree_with_the_search(void **state) {
  World *world = *state;
  uint64_t seed = 2;
  for (size_t i = 0; i < COUNT(box_sizes); i++) {
    Vec3 size = box_sizes[i];
    Body *a = add(world, sphere(1), origin), *b = add(world, box_hull(world, size, origin), origin);
    Errors errors = {0}, as_box = {0};
    while (errors.count < POSES) {
      a->shape = random_round_shape(&seed, SHAPE_CAPSULE);
      pose(&seed, a, b, size);
      Contact wanted = by_search(world, a, b);
      compare(&errors, world, a, b, wanted);
      Body block = *b;
      block.shape = box(size);
      compare(&as_box, world, a, &block, wanted);
    }
    assert_true(errors.deep > POSES / 4);
    report("capsule and a box's hull, search", errors);
    report("capsule and box, search", as_box);
  }
}

static void random_hulls_agree_with_the_search(void **state) {
  World *world = *state;
  uint64_t seed = 3;
  const ShapeKind kinds[] = {SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_HULL};
  const char *titles[] = {"sphere and hull, search", "capsule and hull, search", "hulls, search"};
  Body *a = add(world, sphere(1), origin), *b = add(world, sphere(1), origin);
  for (size_t i = 0; i < COUNT(kinds); i++) {
    Errors errors = {0};
    for (int n = 0; errors.count < POSES; n++) {
      Vec3 size = {2, 1, 1.5};
      if (n % 20 == 0) {
        b->shape = random_hull(world, &seed, size, 4 + random_below(&seed, 26));
        a->shape = kinds[i] == SHAPE_HULL ? random_hull(world, &seed, size, 7)
                                          : random_round_shape(&seed, kinds[i]);
      }
      pose(&seed, a, b, kinds[i] == SHAPE_HULL ? size : vec3_scale(size, 0.5));
      compare(&errors, world, a, b, by_search(world, a, b));
    }
    assert_true(errors.deep > POSES / 10);
    report(titles[i], errors);
  }
}

static double nudge(uint64_t *seed) {
  return random_below(seed, 4) ? pow(10, -random_between(seed, 2, 16)) : 0;
}

/* Faces and edges coincide, or all but do. Several normals tie, so only the depth is unique. */
static void poses_near_a_grid_have_the_right_depth(void **state) {
  World *world = *state;
  uint64_t seed = 8;
  const Shape shapes[] = {sphere(0.25), capsule(0.25, 1.5), box_hull(world, box_sizes[0], origin)};
  const Shape bases[] = {shapes[2], box_hull(world, box_sizes[1], origin)};
  Body *a = add(world, shapes[0], origin), *b = add(world, shapes[0], origin);
  Errors errors = {0};
  for (int i = 0; i < 8 * POSES; i++) {
    a->shape = shapes[i % 3];
    b->shape = bases[i % 2];
    Vec3 at = random_point(&seed, (Vec3){2.5, 2.5, 2.5}), stray = random_direction(&seed);
    at = vec3_scale((Vec3){round(at.x), round(at.y), round(at.z)}, 0.25);
    a->pos =
        vec3_add(vec3_add(at, vec3_scale(box_sizes[i % 2], 0.5)), vec3_scale(stray, nudge(&seed)));
    size_t turn = random_below(&seed, 6);
    a->rot = quat_mul(quat_from_axis_angle(stray, nudge(&seed)),
                      quat_from_axis_angle(axes[turn % 3], (double)turn * QUARTER_TURN / 2));
    compare(&errors, world, a, b, by_search(world, a, b));
  }
  print_message("near a grid, search: %d poses, %.1e m\n", errors.count, errors.depth);
  assert_true(errors.count > POSES);
  assert_near(0, errors.depth, DEPTH_TOLERANCE);
}

/* Deep in a ball of many faces, nearly all of them must be tried. */
static void a_hull_of_many_points_is_exact(void **state) {
  World *world = *state;
  uint64_t seed = 4;
  Vec3 points[1000];
  for (size_t i = 0; i < COUNT(points); i++) points[i] = random_direction(&seed);
  Body *a = add(world, sphere(0.1), origin), *b = add(world, hull(world, points, 1000), origin);
  const Mesh *m = world->meshes;
  Errors errors = {0};
  for (int i = 0; i < 20; i++) {
    a->pos = vec3_scale(random_direction(&seed), i / 25.0);
    Contact best = {.depth = INFINITY};
    for (const Triangle *t = m->triangles; t < m->triangles + m->triangle_count; t++) {
      Vec3 p = m->vertices[t->a];
      Vec3 n = vec3_normalized(
          vec3_cross(vec3_sub(m->vertices[t->b], p), vec3_sub(m->vertices[t->c], p)));
      double depth = 0.1 + vec3_dot(n, vec3_sub(p, a->pos));
      if (depth < best.depth) best = (Contact){.normal = n, .depth = depth};
    }
    compare(&errors, world, a, b, best);
  }
  report("sphere and a hull of 1,000 points", errors);
}

/* ---- Closed forms ---- */

static Contact sphere_in_cylinder(const Body *a, const Body *b) {
  Vec3 p = quat_rotate(quat_conjugate(b->rot), vec3_sub(a->pos, b->pos));
  Vec3 out = vec3_normalized((Vec3){p.x, 0, p.z}), up = {0, copysign(1, p.y), 0};
  double side = hypot(p.x, p.z) - b->shape.cylinder.radius;
  double cap = fabs(p.y) - b->shape.cylinder.height / 2;
  Vec3 normal = side > cap ? out : up;
  bool at_rim = side > 0 && cap > 0;
  if (at_rim) normal = vec3_normalized(vec3_add(vec3_scale(out, side), vec3_scale(up, cap)));
  return (Contact){.normal = quat_rotate(b->rot, normal),
                   .depth = radius_of(a) - (at_rim ? hypot(side, cap) : fmax(side, cap))};
}

static void a_cylinder_agrees_with_its_closed_form(void **state) {
  World *world = *state;
  uint64_t seed = 5;
  Body *a = add(world, sphere(0.3), origin), *b = add(world, cylinder(0.5, 1.2), origin);
  Errors errors = {0};
  while (errors.count < POSES) {
    pose(&seed, a, b, (Vec3){0.8, 1.2, 0.8});
    compare(&errors, world, a, b, sphere_in_cylinder(a, b));
  }
  report("sphere and cylinder, closed form", errors);
}

static void a_mesh_agrees_with_the_hull_that_it_covers(void **state) {
  World *world = *state;
  uint64_t seed = 6;
  Vec3 size = {2, 2, 2};
  Body *a = add(world, sphere(1), origin),
       *b = add(world, random_hull(world, &seed, size, 30), origin);
  Shape surface = skin(world, b->shape);
  Errors errors = {0};
  while (errors.count < POSES / 3) {
    a->shape = random_round_shape(&seed, errors.count % 2 ? SHAPE_CAPSULE : SHAPE_SPHERE);
    pose(&seed, a, b, size);
    Contact wanted = by_search(world, a, b);
    Body covered = *b;
    covered.shape = surface;
    if (wanted.depth < radius_of(a)) compare(&errors, world, a, &covered, wanted);
  }
  report("sphere or capsule and mesh, search", errors);
}

/* The contact's depth along its normal is just enough to part any two convex shapes. */
static void a_contact_parts_its_bodies(void **state) {
  World *world = *state;
  uint64_t seed = 7;
  Vec3 size = {1, 0.6, 0.8};
  const Shape shapes[] = {sphere(0.4),
                          capsule(0.3, 1.2),
                          cylinder(0.4, 0.7),
                          box(size),
                          random_hull(world, &seed, size, 20),
                          plane(axes[1])};
  Body *a = add(world, sphere(1), origin), *b = add(world, sphere(1), origin);
  for (int i = 0; i < POSES; i++) {
    a->shape = shapes[i % 5];
    b->shape = shapes[i / 5 % 6];
    pose(&seed, a, b, vec3_scale(size, 0.5));
    Contact first, then;
    if (!world_contact(world, a, b, &first)) continue;
    assert_true(world_contact(world, b, a, &then));
    assert_near(first.depth, then.depth, 1e-8);
    a->pos = vec3_add(a->pos, vec3_scale(first.normal, first.depth - 1e-7));
    assert_true(world_contact(world, a, b, &then));
    assert_near(1e-7, then.depth, 1e-8);
    assert_vector(vec3_add(first.point, vec3_scale(first.normal, first.depth / 2)), then.point,
                  1e-3);
    a->pos = vec3_add(a->pos, vec3_scale(first.normal, 2e-7));
    assert_false(world_contact(world, a, b, &then));
  }
}

static void a_contact_needs_no_world(void **state) {
  (void)state;
  Vec3 corners[8];
  char error[SANDBOX_ERROR_SIZE];
  box_corners(corners, (Vec3){2, 2, 2}, (Vec3){0, -1, 0});
  Mesh *cube = mesh_new_hull(corners, 8, error);
  Body a = {.shape = sphere(1), .pos = {1.3, 0.4, 0}, .rot.w = 1};
  Body b = {.shape.kind = SHAPE_HULL, .rot.w = 1};
  Contact contact;
  assert_true(body_contact(&a, NULL, &b, cube, &contact, error));
  assert_near(0.5, contact.depth, 1e-15);
  assert_vector((Vec3){0.6, 0.8, 0}, contact.normal, 1e-15);
  assert_vector((Vec3){0.85, -0.2, 0}, contact.point, 1e-15);
  assert_false(body_contact(&a, NULL, &b, NULL, &contact, error));
  assert_non_null(strstr(error, "mesh_new_hull"));
  mesh_free(cube);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      world_test(hulls_agree_with_odes_boxes),
      world_test(boxes_and_their_hulls_agree_with_the_search),
      world_test(random_hulls_agree_with_the_search),
      world_test(poses_near_a_grid_have_the_right_depth),
      world_test(a_hull_of_many_points_is_exact),
      world_test(a_cylinder_agrees_with_its_closed_form),
      world_test(a_mesh_agrees_with_the_hull_that_it_covers),
      world_test(a_contact_parts_its_bodies),
      cmocka_unit_test(a_contact_needs_no_world),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
