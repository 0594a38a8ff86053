/* The sandbox from C. The closed forms are in samples/scenes. */
/* Fixtures: samples/sandbox */
#include "sandbox_support.h"

static void rotations_compose_and_come_apart(void **state) {
  (void)state;
  Quat about_z = quat_from_axis_angle((Vec3){0, 0, 5}, QUARTER_TURN);
  Quat about_x = quat_from_axis_angle((Vec3){1, 0, 0}, QUARTER_TURN);
  assert_vector((Vec3){0, 0, 1}, quat_rotate(quat_mul(about_x, about_z), (Vec3){1, 0, 0}), 1e-15);
  Vec3 axis;
  Quat long_way = quat_from_axis_angle((Vec3){0, 1, 0}, 3 * QUARTER_TURN);
  assert_near(QUARTER_TURN, quat_to_axis_angle(long_way, &axis), 1e-15);
  assert_vector((Vec3){0, -1, 0}, axis, 1e-15);
  assert_vector((Vec3){0.6, 0.8, 0}, vec3_normalized((Vec3){3e200, 4e200, 0}), 1e-15);
}

static void a_capsule_has_the_inertia_of_its_limits(void **state) {
  Body *body = add(*state, capsule(1, 2), (Vec3){0, 0, 0});
  assert_vector((Vec3){0.4, 0.4, 0.4}, body_inertia(body), 1e-15);
  body->shape = capsule(1e-4, 6);
  assert_vector((Vec3){3, 0, 3}, body_inertia(body), 1e-3);
}

static void bodies_keep_their_address_and_id(void **state) {
  World *world = *state, *other = world_new();
  Body *first = add(world, sphere(1), (Vec3){0, 0, 0});
  Body *second = add(world, sphere(1), (Vec3){9, 0, 0});
  for (int i = 0; i < 100; i++) add(world, sphere(1), (Vec3){0, 0, 0});
  assert_false(world_remove(world, add(other, sphere(1), (Vec3){0, 0, 0})));
  assert_string_equal(world->error, "body 1: it is not in this world");
  assert_true(world_remove(world, first));
  assert_null(world_find(world, 1));
  assert_ptr_equal(world_find(world, 2), second);
  assert_int_equal(add(world, sphere(1), (Vec3){0, 0, 0})->id, 103);
  world_free(other);
}

static void normals_push_a_out_of_b(void **state) {
  World *world = *state;
  const Shape shapes[] = {sphere(0.5), box((Vec3){1, 1, 1}), capsule(0.25, 1)};
  for (size_t i = 0; i < 9; i++) {
    Body *upper = add(world, shapes[i / 3], (Vec3){0, 0.9, 0});
    Body *lower = add(world, shapes[i % 3], (Vec3){0, 0, 0});
    Contact contact;
    assert_true(world_contact(world, upper, lower, &contact));
    assert_near(0.1, contact.depth, 1e-12);
    assert_vector((Vec3){0, 1, 0}, contact.normal, 1e-12);
    assert_true(contact.a == upper->id && contact.b == lower->id);
    assert_true(world_contact(world, lower, upper, &contact));
    assert_vector((Vec3){0, -1, 0}, contact.normal, 1e-12);
    upper->pos.y = 1.01;
    assert_false(world_contact(world, upper, lower, &contact));
  }
}

static void a_plane_takes_the_pose_of_its_body(void **state) {
  World *world = *state;
  Body *wall = add(world, plane((Vec3){0, 2, 0}), (Vec3){-3, 0, 0});
  wall->shape.plane.offset = 1;
  wall->rot = quat_from_axis_angle((Vec3){0, 0, 1}, -QUARTER_TURN);
  Contact contact;
  assert_true(world_contact(world, add(world, sphere(1), (Vec3){-1.25, 7, 0}), NULL, &contact));
  assert_near(0.25, contact.depth, 1e-12);
  assert_vector((Vec3){1, 0, 0}, contact.normal, 1e-12);
}

static void a_capsule_lies_still_on_a_box(void **state) {
  World *world = *state;
  const double widths[] = {4, 1}; /* the second is shorter than the capsule */
  for (size_t i = 0; i < COUNT(widths); i++) {
    double z = 9 * (double)i;
    add(world, box((Vec3){widths[i], 1, 4}), (Vec3){0, -0.5, z})->mode = BODY_STATIC;
    Body *log = add(world, capsule(0.25, 2), (Vec3){0.1, 0.4, z});
    log->rot = quat_from_axis_angle((Vec3){0, 0, 1}, QUARTER_TURN + 0.05);
    run(world, 480);
    assert_near(0.25, log->pos.y, 1e-6);
    assert_near(0, body_energy(log), 1e-10);
  }
}

static void a_dead_ball_does_not_hop(void **state) {
  add_ground(*state);
  Body *ball = add(*state, sphere(0.5), (Vec3){0, 0.52, 0});
  ball->vel.y = -10;
  for (int i = 0; i < 240; i++) {
    run(*state, 1);
    assert_true(ball->pos.y < 0.501);
  }
  assert_near(0.5, ball->pos.y, 1e-6);
}

static void mass_does_not_change_how_a_body_rests(void **state) {
  add_ground(*state);
  Body *light = add(*state, sphere(0.5), (Vec3){0, 0.5, 0});
  Body *heavy = add(*state, sphere(0.5), (Vec3){5, 0.5, 0});
  light->mass = SANDBOX_MIN_MASS;
  heavy->mass = SANDBOX_MAX_MASS;
  run(*state, 240);
  assert_near(0.5, light->pos.y, 1e-7);
  assert_near(0.5, heavy->pos.y, 1e-7);
}

static void only_dynamic_bodies_give_way(void **state) {
  World *world = *state;
  Body *lift = add(world, box((Vec3){2, 1, 2}), (Vec3){0, -0.5, 0});
  Body *rider = add(world, sphere(0.5), (Vec3){0, 0.5, 0});
  Body *post = add(world, sphere(0.5), (Vec3){1.2, 0, 0});
  lift->mode = BODY_KINEMATIC;
  post->mode = BODY_STATIC;
  lift->vel.y = post->vel.x = 1;
  run(world, 240);
  assert_vector((Vec3){0, 0.5, 0}, lift->pos, 1e-12);
  assert_vector((Vec3){0, 1.5, 0}, rider->pos, 1e-5);
  assert_vector((Vec3){1.2, 0, 0}, post->pos, 0);
}

static void motion_decays_only_when_asked_to(void **state) {
  World *world = *state;
  world->gravity.y = 0;
  Body *plain = add(world, sphere(1), (Vec3){0, 0, 0});
  Body *damped = add(world, sphere(1), (Vec3){0, 9, 0});
  plain->vel.x = damped->vel.x = plain->spin.y = damped->spin.y = 1;
  damped->damping = 1;
  damped->spin_damping = 2;
  run(world, 240);
  assert_near(0.7, body_energy(plain), 1e-12);
  assert_near(exp(-1), body_speed(damped), 1e-12);
  assert_near(exp(-2), damped->spin.y, 1e-12);
}

static void remove_on_contact(World *world, Contact contact) {
  ++*(int *)world->user;
  assert_false(world_step(world, DT));
  assert_string_equal(world->error, "world: cannot step from its own on_contact");
  assert_true(world_remove(world, world_find(world, contact.b)));
  add(world, sphere(1), (Vec3){0, 50, 0});
}

static void on_contact_may_remove_and_add_bodies(void **state) {
  World *world = *state;
  add_ground(world);
  add(world, box((Vec3){1, 1, 1}), (Vec3){0, 0.49, 0});
  int calls = 0;
  world->user = &calls;
  world->on_contact = remove_on_contact;
  run(world, 2);
  assert_int_equal(calls, 1); /* the box's other three corners went with it */
  assert_null(world_find(world, 2));
  assert_non_null(world_find(world, 3));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rotations_compose_and_come_apart),
      world_test(a_capsule_has_the_inertia_of_its_limits),
      world_test(bodies_keep_their_address_and_id),
      world_test(normals_push_a_out_of_b),
      world_test(a_plane_takes_the_pose_of_its_body),
      world_test(a_capsule_lies_still_on_a_box),
      world_test(a_dead_ball_does_not_hop),
      world_test(mass_does_not_change_how_a_body_rests),
      world_test(only_dynamic_bodies_give_way),
      world_test(motion_decays_only_when_asked_to),
      world_test(on_contact_may_remove_and_add_bodies),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
