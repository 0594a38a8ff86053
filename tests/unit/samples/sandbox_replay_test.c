/* The structs are the whole state of a world. */
/* Fixtures: samples/sandbox */
#include "sandbox_support.h"

/* Bodies of every shape, tumbling onto the ground and a turning paddle. */
static World *new_pile(uint64_t seed) {
  World *world = world_new();
  add_ground(world);
  add(world, tiled_floor(world, 4), (Vec3){2.5, 0.1, 0});
  Body *paddle = add(world, box((Vec3){3, 0.3, 0.3}), (Vec3){0, 0.15, 0});
  paddle->mode = BODY_KINEMATIC;
  paddle->spin.y = 1;
  const Shape shapes[] = {sphere(0.3), box((Vec3){0.4, 0.5, 0.6}), capsule(0.2, 0.9),
                          cylinder(0.3, 0.4),
                          box_hull(world, (Vec3){0.3, 0.4, 0.5}, (Vec3){0.2, 0, 0})};
  for (size_t i = 0; i < 18; i++) {
    Vec3 pos = {0, 0.8 + 0.3 * (double)i, 0};
    pos.x = random_unit(&seed);
    pos.z = random_unit(&seed);
    Body *body = add(world, shapes[i % COUNT(shapes)], pos);
    body->rot = quat_from_axis_angle(pos, 6 * random_unit(&seed));
    body->restitution = random_unit(&seed) / 2;
    body->upright = i % 7 == 0;
  }
  for (size_t i = 0; i < 6; i++) {
    const Body *body = world->bodies[2 * i + 3], *other = i ? world->bodies[2 * i + 4] : NULL;
    assert_non_null(world_add_joint(world, i % 3, body, other, body->pos, (Vec3){1, 2, 3}));
  }
  return world;
}

static void *copy_of(const void *items, size_t size) {
  return size ? memcpy(malloc(size), items, size) : NULL;
}

/* As a loader would: from the saved fields, with all else as world_init leaves it. */
static World *rebuild(const World *saved) {
  World *world = world_new();
  memcpy(world, saved, offsetof(World, bodies));
  world->bodies = malloc(saved->body_count * sizeof(Body *));
  world->body_count = saved->body_count;
  for (size_t i = 0; i < saved->body_count; i++)
    world->bodies[i] = copy_of(saved->bodies[i], sizeof(Body));
  world->joints = malloc(saved->joint_count * sizeof(Joint *));
  world->joint_count = saved->joint_count;
  for (size_t i = 0; i < saved->joint_count; i++)
    world->joints[i] = copy_of(saved->joints[i], sizeof(Joint));
  world->meshes = copy_of(saved->meshes, saved->mesh_count * sizeof(Mesh));
  world->mesh_count = saved->mesh_count;
  for (Mesh *m = world->meshes; m < world->meshes + world->mesh_count; m++) {
    m->vertices = copy_of(m->vertices, m->vertex_count * sizeof(Vec3));
    m->triangles = copy_of(m->triangles, m->triangle_count * sizeof(Triangle));
    m->faces = copy_of(m->faces, m->face_count * sizeof(uint32_t));
    m->cache = NULL;
  }
  return world;
}

/* Gives the world a history that a rebuilt one does not share. */
static void churn(World *world) {
  run(world, 120);
  assert_true(world_remove(world, world->bodies[3]));
  world->bodies[4]->mode = BODY_STATIC;
  world->bodies[5]->shape = box((Vec3){0.3, 0.3, 0.3});
  run(world, 60);
  add(world, sphere(0.4), (Vec3){0.5, 3, 0.5});
  world->bodies[4]->mode = BODY_DYNAMIC;
  world->bodies[6]->mode = BODY_KINEMATIC;
  run(world, 60);
}

static void rebuilt_world_carries_on_bit_for_bit(void **state) {
  (void)state;
  for (uint64_t seed = 1; seed <= 5; seed++) {
    World *world = new_pile(seed);
    churn(world);
    assert_true(world->contact_count > 5);
    World *copy = rebuild(world);
    uint64_t before = world_hash(world);
    add(world, sphere(0.2), (Vec3){0, 2, 0});
    add(copy, sphere(0.2), (Vec3){0, 2, 0});
    run(world, 240);
    run(copy, 240);
    assert_int_not_equal(world_hash(world), before);
    assert_int_equal(world_hash(world), world_hash(copy));
    world_free(copy);
    world_free(world);
  }
}

static void a_rebuilt_mesh_is_checked(void **state) {
  (void)state;
  World *world = new_pile(1), *copy = rebuild(world);
  ((Triangle *)copy->meshes[1].triangles)[2].b = 8;
  assert_false(world_step(copy, DT));
  assert_string_equal(copy->error, "triangles: number 3 has a corner beyond the 8 vertices");
  world_free(copy);
  world_free(world);
}

static void worlds_stepped_in_turn_do_not_disturb_each_other(void **state) {
  (void)state;
  World *alone = new_pile(1), *first = new_pile(1), *second = new_pile(2);
  run(alone, 360);
  for (int i = 0; i < 360; i++) {
    run(first, 1);
    run(second, 1);
    Contact contact;
    world_contact(first, first->bodies[2], NULL, &contact);
  }
  assert_int_equal(world_hash(first), world_hash(alone));
  assert_int_not_equal(world_hash(second), world_hash(alone));
  world_free(alone);
  world_free(first);
  world_free(second);
}

static void hash_sees_one_bit(void **state) {
  (void)state;
  World *world = new_pile(1);
  Body *body = world->bodies[9];
  double *numbers[] = {&body->pos.x, &body->rot.w, &body->vel.y, &body->spin.z};
  for (size_t i = 0; i < COUNT(numbers); i++) {
    uint64_t before = world_hash(world);
    *numbers[i] = nextafter(*numbers[i], 9);
    assert_int_not_equal(world_hash(world), before);
  }
  world_free(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rebuilt_world_carries_on_bit_for_bit),
      cmocka_unit_test(worlds_stepped_in_turn_do_not_disturb_each_other),
      cmocka_unit_test(a_rebuilt_mesh_is_checked),
      cmocka_unit_test(hash_sees_one_bit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
