/* No value reaches one of ODE's assertions, which would abort this program. */
/* Fixtures: samples/sandbox */
#include "sandbox_support.h"

#include <float.h>

#ifndef ROUNDS
#define ROUNDS 3000
#endif

static void assert_refused(World *world, double dt, const char *message) {
  uint64_t before = world_hash(world);
  assert_false(world_step(world, dt));
  assert_string_equal(world->error, message);
  assert_int_equal(world_hash(world), before);
}

static void errors_name_the_body_and_the_field(void **state) {
  (void)state;
  World *world = world_new();
  Body *body = add(world, sphere(1), (Vec3){0, 0, 0});
  body->vel.y = NAN;
  assert_refused(world, DT, "body 1: vel.y is nan, but must be from -1e+06 to 1e+06");
  body->vel.y = 0;
  memcpy(body->name, "ball", sizeof "ball");
  body->rot.w = 0;
  assert_refused(world, DT, "body 'ball': rot's length is 0, but must be from 1e-09 to 1e+09");
  body->rot.w = 1;
  body->shape = plane((Vec3){0, 1, 0});
  assert_refused(world, DT,
                 "body 'ball': mode is dynamic, but a plane must be static or kinematic");
  body->shape.kind = (ShapeKind)99;
  assert_refused(world, DT, "body 'ball': shape.kind is not a ShapeKind");
  body->shape = sphere(1);
  body->id = 0;
  assert_refused(world, DT, "body 'ball': id is not the one that its world gave it");
  body->id = 1;
  assert_refused(world, 0, "world: dt is 0, but must be from 1e-06 to 1");
  run(world, 1);
  assert_string_equal(world->error, "");
  world_free(world);
}

static void assert_no_hull(const Vec3 *points, size_t count, const char *message) {
  char error[SANDBOX_ERROR_SIZE];
  assert_null(mesh_new_hull(points, count, error));
  assert_string_equal(error, message);
}

static void a_hull_must_have_a_volume(void **state) {
  (void)state;
  const char *flat = "points: they are flat, but a hull must have a volume";
  const char *thin = "points: their hull is too small or flat: it must be 0.0001 m thick";
  const Vec3 sizes[] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {1, 1e-7, 1}, {1e-5, 1e-5, 1e-5}};
  Vec3 points[8];
  for (size_t i = 0; i < COUNT(sizes); i++) {
    box_corners(points, sizes[i], (Vec3){1, 2, 3});
    assert_no_hull(points, 8, i < 3 ? flat : thin);
  }
  assert_no_hull(points, 3, "points: 3 are given, but there must be at least 4");
  points[1].z = NAN;
  assert_no_hull(points, 8, "points: z of number 2 is nan, but must be from -100000 to 100000");
}

static void shapes_that_cannot_move_or_meet_say_why(void **state) {
  World *world = *state;
  Body *first = add(world, tiled_floor(world, 1), (Vec3){0, 0, 0});
  Body *second = add(world, first->shape, (Vec3){0, 0, 0});
  Contact contact;
  assert_false(world_contact(world, first, second, &contact));
  assert_non_null(strstr(world->error, "two meshes have no contact"));
  assert_false(world_contact(world, add_ground(world), add_ground(world), &contact));
  assert_non_null(strstr(world->error, "two planes have no contact"));
  first->mode = BODY_DYNAMIC;
  assert_refused(world, DT,
                 "body 1: mode is dynamic, but a mesh must be static or kinematic; use a hull");
  first->shape.kind = SHAPE_HULL;
  assert_refused(world, DT, "body 1: the mesh of shape.hull must be one from mesh_new_hull");
}

static void a_blow_up_stops_the_next_step(void **state) {
  (void)state;
  World *world = world_new();
  add(world, sphere(1), (Vec3){0, 0, 0});
  world->gravity.y = -SANDBOX_MAX_SPEED;
  assert_true(world_step(world, 1));
  assert_true(world_step(world, 1));
  assert_refused(world, 1, "body 1: vel.y is -2000000, but must be from -1e+06 to 1e+06");
  world_free(world);
}

static void too_many_contacts_are_refused(void **state) {
  (void)state;
  World *world = world_new();
  for (int i = 0; i < 1100; i++) add(world, sphere(1), (Vec3){0, 0, 0});
  assert_refused(world, DT, "world: more than 500000 contacts in one step");
  world_free(world);
}

/* A legal value: mostly a limit, or else anywhere between them on a log scale. */
static double within(uint64_t *seed, double low, double high) {
  switch (random_below(seed, 5)) {
  case 0: return low;
  case 1: return high;
  case 2: return fmin(1, high);
  default: return fmax(low, high * pow(fmax(low, 1e-12) / high, random_unit(seed)));
  }
}

static Vec3 signed_vector(uint64_t *seed, double limit) {
  double parts[3];
  for (int i = 0; i < 3; i++) {
    parts[i] = within(seed, 0, limit);
    if (random_below(seed, 2)) parts[i] = -parts[i];
  }
  return (Vec3){parts[0], parts[1], parts[2]};
}

/* Points that may repeat, lie in a line or be far from the origin. A refusal gives a sphere. */
static Shape extreme_mesh(World *world, uint64_t *seed, Vec3 half, bool convex) {
  Vec3 points[12], middle = signed_vector(seed, SANDBOX_MAX_SIZE / 2);
  Triangle triangles[COUNT(points)];
  if (random_below(seed, 2)) middle = (Vec3){0, 0, 0};
  Quat turn = quat_from_axis_angle(signed_vector(seed, 1), (double)random_below(seed, 2));
  for (uint32_t i = 0; i < COUNT(points); i++) {
    Vec3 point = random_below(seed, 4) ? random_point(seed, half) : signed_vector(seed, half.x);
    points[i] = vec3_add(middle, quat_rotate(turn, point));
    triangles[i] = (Triangle){i, i / 2, random_below(seed, COUNT(points))};
  }
  char error[SANDBOX_ERROR_SIZE];
  Mesh *made = convex ? mesh_new_hull(points, COUNT(points), error)
                      : mesh_new(points, COUNT(points), triangles, COUNT(triangles), error);
  if (!made) return sphere(1);
  uint64_t id = keep(world, made, error);
  return convex ? (Shape){SHAPE_HULL, .hull.id = id} : (Shape){SHAPE_MESH, .mesh.id = id};
}

static Shape extreme_shape(World *world, uint64_t *seed) {
  double sizes[3];
  for (int i = 0; i < 3; i++) sizes[i] = within(seed, SANDBOX_MIN_SIZE, SANDBOX_MAX_SIZE);
  double radius = fmin(sizes[0], SANDBOX_MAX_SIZE / 2);
  Vec3 half = {sizes[0] / 2, sizes[1] / 2, sizes[2] / 2};
  switch (random_below(seed, 12)) {
  case 0: return plane(vec3_add(signed_vector(seed, 1), (Vec3){0, 1e-6, 0}));
  case 1: return sphere(sizes[0]);
  case 2:
  case 3: return capsule(radius, fmax(sizes[1], 2 * radius));
  case 4:
  case 5: return cylinder(sizes[0], sizes[1]);
  case 6: return extreme_mesh(world, seed, half, false);
  case 7:
  case 8: return extreme_mesh(world, seed, half, true);
  default: return box((Vec3){sizes[0], sizes[1], sizes[2]});
  }
}

/* Bodies share `centre`, so that they overlap, often with axes or faces that coincide. */
static void add_extreme_body(World *world, uint64_t *seed, Vec3 centre) {
  Body *body = add(world, extreme_shape(world, seed), centre);
  if (random_below(seed, 2)) body->pos = vec3_add(centre, signed_vector(seed, 10));
  if (random_below(seed, 2)) body->rot = quat_from_axis_angle(signed_vector(seed, 1), 2);
  if (random_below(seed, 2)) body->vel = signed_vector(seed, SANDBOX_MAX_SPEED);
  if (random_below(seed, 2)) body->spin = signed_vector(seed, SANDBOX_MAX_SPEED);
  if (random_below(seed, 8) == 0) body->force = signed_vector(seed, SANDBOX_MAX_FORCE);
  if (random_below(seed, 8) == 0) body->torque = signed_vector(seed, SANDBOX_MAX_FORCE);
  if (random_below(seed, 4) == 0) body->mode = BODY_KINEMATIC;
  body->mass = within(seed, SANDBOX_MIN_MASS, SANDBOX_MAX_MASS);
  body->friction = within(seed, 0, SANDBOX_MAX_FRICTION);
  body->restitution = within(seed, 0, 1);
  body->upright = random_below(seed, 5) == 0;
}

static void add_extreme_joint(World *world, uint64_t *seed, Vec3 centre) {
  const Body *a = world->bodies[random_below(seed, world->body_count)];
  const Body *b = world->bodies[random_below(seed, world->body_count)];
  Vec3 anchor = random_below(seed, 2) ? centre : signed_vector(seed, SANDBOX_MAX_POSITION);
  Vec3 axis = signed_vector(seed, 1);
  Joint *joint = world_add_joint(world, random_below(seed, 3), a, a == b ? NULL : b, anchor, axis);
  if (!joint) return;
  joint->collide = random_below(seed, 2);
  joint->limited = joint->kind != JOINT_BALL && random_below(seed, 2);
  joint->low = joint->high = within(seed, 0, joint->kind == JOINT_HINGE ? 3 : SANDBOX_MAX_POSITION);
  if (random_below(seed, 4) == 0) joint->on_a.pos = signed_vector(seed, SANDBOX_MAX_POSITION);
  if (random_below(seed, 4) == 0) joint->on_b.rot = random_rotation(seed);
}

static World *extreme_world(uint64_t *seed) {
  World *world = world_new();
  world->gravity = signed_vector(seed, SANDBOX_MAX_SPEED);
  world->push_speed = within(seed, 0, SANDBOX_MAX_SPEED);
  world->iterations = random_below(seed, 20) ? 50 : SANDBOX_MAX_ITERATIONS;
  Vec3 centre = signed_vector(seed, random_below(seed, 2) ? 1 : SANDBOX_MAX_POSITION - 10);
  for (size_t n = 2 + random_below(seed, 6); n > 0; n--) add_extreme_body(world, seed, centre);
  for (size_t n = random_below(seed, 8); n > 3; n--) add_extreme_joint(world, seed, centre);
  return world;
}

/* Writes one number of one body, legal or not. */
static void spoil(World *world, uint64_t *seed) {
  const double values[] = {NAN, INFINITY, -INFINITY, DBL_MAX, -DBL_MAX, 1e155,
                           0,   -1,       1e-200,    DBL_MIN, 5e-324};
  Body *b = world->bodies[random_below(seed, world->body_count)];
  Joint unused, *joint = world->joint_count ? world->joints[0] : &unused;
  double *numbers[] = {&b->force.x,
                       &b->torque.z,
                       &b->shape.hull.moments.x,
                       &joint->low,
                       &joint->high,
                       &joint->on_a.pos.x,
                       &joint->on_b.rot.w,
                       &b->pos.x,
                       &b->rot.w,
                       &b->rot.y,
                       &b->vel.z,
                       &b->spin.y,
                       &b->mass,
                       &b->friction,
                       &b->restitution,
                       &b->damping,
                       &b->spin_damping,
                       &b->shape.box.size.x,
                       &b->shape.box.size.y,
                       &b->shape.box.size.z,
                       &b->shape.plane.offset,
                       &world->gravity.x,
                       &world->push_speed,
                       &world->bounce_speed};
  double value = values[random_below(seed, COUNT(values))];
  *numbers[random_below(seed, COUNT(numbers))] = value;
}

static void extreme_values_step_or_are_refused(void **state) {
  (void)state;
  int solved = 0, refused = 0;
  for (uint64_t round = 1; round <= ROUNDS; round++) {
    uint64_t seed = round;
    World *world = extreme_world(&seed);
    for (int step = 0; step < 6; step++) {
      if (random_below(&seed, 8) == 0) spoil(world, &seed);
      Contact contact;
      if (world_contact(world, world->bodies[0], NULL, &contact))
        assert_near(1, vec3_length(contact.normal), 1e-3);
      RayHit hit;
      if (world_raycast(world, world->bodies[1]->pos, random_direction(&seed), INFINITY, NULL,
                        &hit))
        assert_near(1, vec3_length(hit.normal), 1e-3);
      if (random_below(&seed, 16) == 0)
        body_add_impulse(world->bodies[0], signed_vector(&seed, 1e9), hit.point);
      if (!world_step(world, within(&seed, SANDBOX_MIN_DT, SANDBOX_MAX_DT))) {
        assert_non_null(strstr(world->error, "must be"));
        refused++;
        break;
      }
      solved += world->contact_count > 0;
    }
    world_free(world);
  }
  assert_true(solved > ROUNDS / 2 && refused > ROUNDS / 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(errors_name_the_body_and_the_field),
      cmocka_unit_test(a_hull_must_have_a_volume),
      world_test(shapes_that_cannot_move_or_meet_say_why),
      cmocka_unit_test(a_blow_up_stops_the_next_step),
      cmocka_unit_test(too_many_contacts_are_refused),
      cmocka_unit_test(extreme_values_step_or_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
