/* Resting, mass, forces, joints and rays. */
/* Fixtures: samples/sandbox */
#include "sandbox_support.h"

static const Vec3 origin = {0, 0, 0}, x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

enum { FLOOR_KINDS = 6 };

/* As from a file: rounding has broken the top into faces that are not quite level. */
static Shape rough_slab(World *world) {
  Vec3 corners[8];
  uint64_t seed = 1;
  box_corners(corners, (Vec3){10, 0.2, 10}, (Vec3){0, -0.1, 0});
  for (int i = 0; i < 8; i++) corners[i].y += 1e-7 * random_unit(&seed);
  return hull(world, corners, 8);
}

/* Each has its top at y = 0. */
static void add_floor(World *world, int kind) {
  const Vec3 pyramid[] = {{-2, 0, -2}, {2, 0, -2}, {2, 0, 2}, {-2, 0, 2}, {0, -1, 0}};
  const Shape shapes[FLOOR_KINDS] = {plane(y_axis),          hull(world, pyramid, 5),
                                     rough_slab(world),      tiled_floor(world, 10),
                                     box((Vec3){10, 1, 10}), cylinder(3, 1)};
  add(world, shapes[kind], (Vec3){0, kind < 4 ? 0 : -0.5, 0})->mode = BODY_STATIC;
}

static void every_shape_comes_to_rest_on_every_floor(void **state) {
  (void)state;
  for (int i = 0; i < 6 * FLOOR_KINDS; i++) {
    World *world = world_new();
    add_floor(world, i / 6);
    Vec3 size = {1, 0.5, 0.8};
    const Shape shapes[] = {capsule(0.25, 2),
                            cylinder(0.25, 2),
                            cylinder(0.6, 0.5),
                            box(size),
                            box_hull(world, size, origin),
                            box_hull(world, size, (Vec3){1.1, 0, 0})};
    bool rolls = i % 6 < 2;
    Body *body = add(world, shapes[i % 6], (Vec3){-0.13, 0.4, 0.07});
    body->rot = quat_from_axis_angle(z_axis, rolls ? QUARTER_TURN + 0.05 : 0.05);
    run(world, 240);
    Contact contact;
    assert_true(world_contact(world, body, NULL, &contact));
    double worst_height = 0, worst_speed = 0;
    for (int step = 0; step < 120; step++) {
      run(world, 1);
      worst_height = fmax(worst_height, fabs(body_centre(body).y - 0.25));
      worst_speed = fmax(worst_speed, rolls ? fabs(body->vel.y) : body_speed(body));
    }
    if (worst_height > 2e-6 || worst_speed > 1e-5 || body_speed(body) > 1e-3)
      fail_msg("shape %d on floor %d: %g m off, at %g m/s", i % 6, i / 6, worst_height,
               worst_speed);
    world_free(world);
  }
}

static void a_stack_stands(void **state) {
  World *world = *state;
  add_ground(world);
  Vec3 size = {1, 1, 1};
  const Shape shapes[] = {box(size), box(size), box_hull(world, size, origin), cylinder(0.5, 1),
                          cylinder(0.5, 1)};
  Body *top = NULL;
  for (size_t i = 0; i < COUNT(shapes); i++)
    top = add(world, shapes[i], (Vec3){0, 0.5 + (double)i, 0});
  run(world, 720);
  assert_vector((Vec3){0, 4.5, 0}, top->pos, 1e-3);
}

static void a_box_slides_over_the_seams_of_a_mesh(void **state) {
  World *world = *state;
  add(world, tiled_floor(world, 10), origin);
  Body *crate = add(world, box((Vec3){0.7, 0.7, 0.7}), (Vec3){-4, 0.34, 0.1});
  crate->friction = 0;
  crate->vel.x = 4;
  run(world, 480);
  assert_vector((Vec3){4, 0.35, 0.1}, crate->pos, 1e-4);
}

static void a_hull_has_its_mass_wherever_its_origin_is(void **state) {
  World *world = *state;
  world->gravity = origin;
  Vec3 size = {1, 2, 3}, middle = {300, -20, 7}, points[9];
  Quat turn = quat_from_axis_angle(size, 1);
  box_corners(points, size, origin);
  points[8] = (Vec3){0.4, 0.9, 1.4}; /* inside, so it must not count */
  for (int i = 0; i < 9; i++) points[i] = vec3_add(middle, quat_rotate(turn, points[i]));
  Body *far = add(world, hull(world, points, 9), vec3_negate(middle));
  Body *plain = add(world, box(size), (Vec3){0, 10, 0});
  plain->rot = turn;
  assert_vector(origin, body_centre(far), 1e-12);
  body_add_impulse(far, size, x_axis);
  body_add_impulse(plain, size, (Vec3){1, 10, 0});
  assert_near(body_energy(plain), body_energy(far), 1e-10);
  run(world, 240);
  assert_vector(size, body_centre(far), 1e-9);
  assert_vector(plain->spin, far->spin, 1e-6);
}

static void a_pyramid_and_a_cylinder_have_their_textbook_inertia(void **state) {
  const Vec3 pyramid[] = {{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 4, 0}};
  Body *body = add(*state, hull(*state, pyramid, 5), origin);
  assert_vector(y_axis, body_centre(body), 1e-15);
  assert_vector((Vec3){0.8, 0.4, 0.8}, body_inertia(body), 1e-15);
  body->shape = cylinder(2, 6);
  assert_vector((Vec3){4, 2, 4}, body_inertia(body), 1e-15);
}

static void a_force_lasts_for_one_step(void **state) {
  World *world = *state;
  world->gravity = origin;
  Body *body = add(world, sphere(1), origin);
  body->mass = 2.5;
  body_add_force(body, (Vec3){600, 0, 0}, y_axis);
  run(world, 3);
  assert_vector(x_axis, body->vel, 1e-12);
  assert_vector((Vec3){0, 0, -2.5}, body->spin, 1e-7);
  body_add_impulse(body, (Vec3){-2.5, 0, 0}, vec3_add(body->pos, y_axis));
  assert_near(0, body_energy(body), 1e-12);
}

static void a_pendulum_has_its_period(void **state) {
  (void)state;
  double swing = QUARTER_TURN / 18, inertia = 1 + 0.4 * 0.01;
  double period = 4 * QUARTER_TURN * sqrt(inertia / 9.81) * (1 + swing * swing / 16);
  for (JointKind kind = JOINT_BALL; kind <= JOINT_HINGE; kind++) {
    World *world = world_new();
    Body *bob = add(world, sphere(0.1), (Vec3){sin(swing), -cos(swing), 0});
    assert_non_null(world_add_joint(world, kind, bob, NULL, origin, z_axis));
    double crossings[5];
    for (int count = 0; count < 5;) {
      double before = bob->pos.x;
      run(world, 1);
      assert_true(world->steps < 5000);
      if (before > 0 && bob->pos.x <= 0)
        crossings[count++] = DT * ((double)world->steps + bob->pos.x / (before - bob->pos.x));
    }
    assert_near(period, (crossings[4] - crossings[0]) / 4, 5e-4 * period);
    world_free(world);
  }
}

/* With the moving body as either end, and the other of each mode. */
static void joints_stop_at_their_limits(void **state) {
  (void)state;
  for (int i = 0; i < 8; i++) {
    World *world = world_new();
    bool hinge = i & 1, second = i & 2;
    Body *post = add(world, box((Vec3){1, 1, 1}), origin);
    Body *arm = add(world, box_hull(world, (Vec3){2, 0.2, 0.2}, x_axis), origin);
    post->mode = i & 4 ? BODY_KINEMATIC : BODY_STATIC;
    post->rot = quat_from_axis_angle((Vec3){1, 2, 3}, 1);
    Joint *joint = world_add_joint(world, hinge ? JOINT_HINGE : JOINT_SLIDER, second ? post : arm,
                                   second ? arm : post, origin, hinge ? z_axis : (Vec3){-3, 4, 0});
    joint->limited = true;
    joint->low = -0.5;
    joint->high = 0.25;
    run(world, 240);
    double travel = second ? -0.25 : -0.5;
    assert_near(second ? -travel : travel, world_joint_position(world, joint), 1e-5);
    Vec3 wanted =
        hinge ? (Vec3){cos(travel), sin(travel), 0} : (Vec3){1 - 0.6 * travel, 0.8 * travel, 0};
    assert_vector(wanted, body_centre(arm), 1e-5);
    world_free(world);
  }
}

static void a_joint_lets_go_when_it_or_a_body_is_removed(void **state) {
  World *world = *state;
  Body *hook = add(world, sphere(1), origin), *load = add(world, sphere(1), (Vec3){0, -1, 0});
  Joint *ceiling = world_add_joint(world, JOINT_BALL, hook, NULL, origin, origin);
  Joint *link = world_add_joint(world, JOINT_BALL, load, hook, origin, origin);
  run(world, 10);
  assert_near(-1, load->pos.y, 1e-6);
  assert_int_equal(world->contact_count, 0);
  link->collide = true;
  run(world, 1);
  assert_int_equal(world->contact_count, 1);
  assert_true(world_remove_joint(world, ceiling));
  assert_true(world_remove(world, hook));
  load->vel = origin;
  run(world, 240);
  assert_near(-9.81, load->vel.y, 1e-9);
}

/* A tiny ball at the hit must touch the body by its radius, with the same normal. */
static void rays_agree_with_contacts(void **state) {
  World *world = *state;
  uint64_t seed = 1;
  Vec3 size = {1, 2, 1.5};
  Shape cube = box_hull(world, size, (Vec3){0.2, 0, 0});
  const Shape shapes[] = {sphere(0.7),        box(size), capsule(0.4, 2),  plane(size),
                          cylinder(0.6, 1.5), cube,      skin(world, cube)};
  Body *body = add(world, sphere(1), origin), *ball = add(world, sphere(1e-3), origin);
  for (size_t i = 0; i < 200 * COUNT(shapes); i++) {
    body->shape = shapes[i % COUNT(shapes)];
    body->rot = random_rotation(&seed);
    Vec3 from = vec3_scale(random_direction(&seed), 5), target = random_point(&seed, size);
    Vec3 direction = vec3_sub(target, from);
    RayHit hit;
    Contact contact;
    ball->pos = from;
    bool starts_inside = world_contact(world, ball, body, &contact);
    if (!world_raycast(world, from, direction, 100, ball, &hit)) {
      ball->pos = target;
      assert_true(starts_inside || !world_contact(world, ball, body, &contact) ||
                  contact.depth < 1e-3);
      continue;
    }
    assert_true(!starts_inside && hit.body == body->id && vec3_dot(hit.normal, direction) < 0);
    ball->pos = vec3_add(hit.point, vec3_scale(hit.normal, 5e-4));
    assert_true(world_contact(world, ball, body, &contact));
    assert_near(5e-4, contact.depth, 1e-9);
    assert_vector(hit.normal, contact.normal, 1e-4);
    assert_false(world_raycast(world, from, direction, hit.distance - 1e-6, ball, &hit));
  }
}

static void a_ray_stops_at_the_nearest_body_that_it_enters(void **state) {
  World *world = *state;
  add_ground(world);
  Body *floor = add(world, tiled_floor(world, 10), y_axis);
  Body *me = add(world, capsule(0.5, 2), (Vec3){0, 3, 0});
  RayHit hit;
  assert_true(world_raycast(world, (Vec3){0, 9, 0}, (Vec3){0, -2, 0}, INFINITY, NULL, &hit));
  assert_true(hit.body == me->id && hit.distance == 5);
  assert_true(world_raycast(world, me->pos, (Vec3){0, -1, 0}, INFINITY, NULL, &hit));
  assert_true(hit.body == floor->id && hit.distance == 2); /* through a shared corner */
  assert_false(world_raycast(world, me->pos, origin, 1, NULL, &hit));
  assert_string_equal(world->error,
                      "ray: direction's length is 0, but must be from 1e-09 to 1e+09");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_shape_comes_to_rest_on_every_floor),
      world_test(a_stack_stands),
      world_test(a_box_slides_over_the_seams_of_a_mesh),
      world_test(a_hull_has_its_mass_wherever_its_origin_is),
      world_test(a_pyramid_and_a_cylinder_have_their_textbook_inertia),
      world_test(a_force_lasts_for_one_step),
      cmocka_unit_test(a_pendulum_has_its_period),
      cmocka_unit_test(joints_stop_at_their_limits),
      world_test(a_joint_lets_go_when_it_or_a_body_is_removed),
      world_test(rays_agree_with_contacts),
      world_test(a_ray_stops_at_the_nearest_body_that_it_enters),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
