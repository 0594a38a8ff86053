/* Distances and sweeps against closed forms. Two shapes are posed so that chosen points of their
   surfaces meet, with opposite normals. The gap and the moment of the hit are then known. */
/* Fixtures: samples/sandbox */
#include "sandbox_support.h"

enum { KINDS = SHAPE_COMPOUND + 1, POSES = 16 };

/* A point of a surface. It is on a corner, an edge or a face: `span` is 0, 1 or 2. */
typedef struct Feature {
  Vec3 point, normal;
  int span;
} Feature;

static const Vec3 HALF = {0.5, 0.3, 0.8}, UP = {0, 1, 0};

static Feature on_box(uint64_t *seed, int span) {
  Feature f = {random_point(seed, vec3_scale(HALF, 0.9)), UP, span};
  f.point.y = HALF.y;
  if (span < 2) f.point.x = HALF.x, f.normal.x = random_between(seed, 0.2, 5);
  if (span < 1) f.point.z = HALF.z, f.normal.z = random_between(seed, 0.2, 5);
  f.normal = vec3_normalized(f.normal);
  return f;
}

static Feature on_round(uint64_t *seed, double half_axis, bool side) {
  Vec3 normal = random_direction(seed);
  if (side) normal = vec3_normalized((Vec3){normal.x, 0, normal.z});
  double y = side ? random_between(seed, -half_axis, half_axis) : copysign(half_axis, normal.y);
  return (Feature){vec3_add((Vec3){0, y, 0}, vec3_scale(normal, 0.4)), normal, 2};
}

static Feature on_cylinder(uint64_t *seed, int which) {
  Feature f = on_round(seed, 0.5, true);
  if (which == 0) return f;
  f.point.y = 0.6;
  if (which == 2) return (Feature){{f.point.x / 2, 0.6, f.point.z / 2}, UP, 2};
  f.normal.y = random_between(seed, 0.2, 5);
  return (Feature){f.point, vec3_normalized(f.normal), 1};
}

static Feature feature_of(ShapeKind kind, uint64_t *seed) {
  int which = (int)random_below(seed, 3);
  if (kind == SHAPE_SPHERE) return on_round(seed, 0, false);
  if (kind == SHAPE_CAPSULE) return on_round(seed, 0.5, which == 0);
  if (kind == SHAPE_CYLINDER) return on_cylinder(seed, which);
  if (kind == SHAPE_PLANE) return (Feature){random_point(seed, (Vec3){3, 0, 3}), UP, 2};
  return on_box(seed, which);
}

static void make_shapes(World *world, Shape shapes[KINDS]) {
  Vec3 size = vec3_scale(HALF, 2);
  const Part parts[] = {{sphere(0.01), vec3_scale(HALF, -1), {.w = 1}},
                        {box(size), {0, 0, 0}, {.w = 1}},
                        {sphere(0.1), {0, 0, 0}, {.w = 1}}};
  shapes[SHAPE_SPHERE] = sphere(0.4);
  shapes[SHAPE_BOX] = box(size);
  shapes[SHAPE_CAPSULE] = capsule(0.4, 1.8);
  shapes[SHAPE_PLANE] = plane(UP);
  shapes[SHAPE_CYLINDER] = cylinder(0.4, 1.2);
  shapes[SHAPE_HULL] = box_hull(world, size, (Vec3){0, 0, 0});
  shapes[SHAPE_MESH] = skin(world, shapes[SHAPE_HULL]);
  shapes[SHAPE_COMPOUND] =
      (Shape){SHAPE_COMPOUND, .compound.id = world_add_compound(world, parts, COUNT(parts))};
}

/* Puts the feature at `point`, facing along `normal`, with any twist. */
static void present(Body *body, Feature f, Vec3 point, Vec3 normal, uint64_t *seed) {
  Vec3 axis = vec3_cross(f.normal, normal);
  Quat turn = quat_from_axis_angle(axis, atan2(vec3_length(axis), vec3_dot(f.normal, normal)));
  body->rot = quat_mul(quat_from_axis_angle(normal, random_between(seed, 0, 7)), turn);
  body->pos = vec3_sub(point, quat_rotate(body->rot, f.point));
}

/* The edges that are chosen are level, in their body's frame. */
static Vec3 edge_of(const Body *body, Feature f) {
  return quat_rotate(body->rot, vec3_normalized(vec3_cross(UP, f.normal)));
}

typedef struct Meeting {
  World *world;
  Body *a, *b;
  Vec3 pos, point, normal, tangent; /* `pos` is that of `a` as they meet */
  bool smooth; /* the normal is the only one, so that any motion against it goes deeper */
} Meeting;

static void pose(Meeting *m, uint64_t *seed) {
  Feature of_a = feature_of(m->a->shape.kind, seed), of_b = feature_of(m->b->shape.kind, seed);
  m->point = random_point(seed, (Vec3){5, 5, 5});
  m->normal = random_direction(seed);
  m->tangent = vec3_normalized(vec3_cross(m->normal, random_direction(seed)));
  present(m->a, of_a, m->point, vec3_negate(m->normal), seed);
  present(m->b, of_b, m->point, m->normal, seed);
  m->pos = m->a->pos;
  /* Edges that all but lie along each other meet as a corner would. */
  double crossing = vec3_length(vec3_cross(edge_of(m->a, of_a), edge_of(m->b, of_b)));
  m->smooth = of_a.span == 2 || of_b.span == 2 || (of_a.span && of_b.span && crossing > 0.3);
}

static void for_each_meeting(World *world, void (*check)(const Meeting *, double *worst),
                             const char *name) {
  Shape shapes[KINDS];
  make_shapes(world, shapes);
  Meeting m = {.world = world};
  m.a = add(world, shapes[0], UP);
  m.b = add(world, shapes[0], UP);
  uint64_t seed = 1;
  double worst = 0;
  for (int i = 0; i < KINDS * KINDS * POSES; i++) {
    m.a->shape = shapes[i % KINDS];
    m.b->shape = shapes[i / KINDS % KINDS];
    pose(&m, &seed);
    check(&m, &worst);
  }
  print_message("%s: the worst is off by %.1g m\n", name, worst);
}

static void note(const Meeting *m, double *worst, double error) {
  if (!(fabs(error) <= 1e-6))
    fail_msg("kinds %d and %d: off by %g m", m->a->shape.kind, m->b->shape.kind, error);
  *worst = fmax(*worst, fabs(error));
}

static void check_distance(const Meeting *m, double *worst) {
  const double gaps[] = {0, 1e-9, 1e-5, 0.3, 1000};
  Gap gap;
  for (size_t i = 0; i < COUNT(gaps); i++) {
    m->a->pos = vec3_add(m->pos, vec3_scale(m->normal, gaps[i]));
    assert_true(world_distance(m->world, m->a, m->b, &gap));
    note(m, worst, gap.distance - gaps[i]);
    assert_near(0, vec3_dot(m->normal, vec3_sub(gap.point_b, m->point)), 1e-6);
    assert_near(gaps[i], vec3_dot(m->normal, vec3_sub(gap.point_a, m->point)), 1e-6);
    if (gaps[i] >= 1e-5 && m->smooth) assert_vector(m->normal, gap.normal, 1e-5);
  }
  m->a->pos = vec3_add(m->pos, vec3_scale(m->normal, -1e-8));
  if (m->smooth) assert_false(world_distance(m->world, m->a, m->b, &gap));
}

static void distances_match_for_every_pair(void **state) {
  for_each_meeting(*state, check_distance, "distances");
}

/* The body starts 3 m before the meeting, and comes in at this angle to the surface. */
static bool sweep_at(const Meeting *m, double angle, double lift, SweepHit *hit) {
  Vec3 way = vec3_sub(vec3_scale(m->tangent, cos(angle)), vec3_scale(m->normal, sin(angle)));
  m->a->pos = vec3_add(vec3_add(m->pos, vec3_scale(way, -3)), vec3_scale(m->normal, lift));
  bool found = world_sweep(m->world, m->a, vec3_scale(way, 5), 0, hit);
  assert_string_equal(m->world->error, "");
  return found;
}

static void check_hit(const Meeting *m, double *worst, double angle) {
  SweepHit hit;
  if (!m->smooth) return;
  if (!sweep_at(m, angle, 0, &hit))
    fail_msg("kinds %d and %d: no hit at %g", m->a->shape.kind, m->b->shape.kind, angle);
  assert_int_equal(m->b->id, hit.body);
  note(m, worst, 5 * hit.fraction - 3);
  assert_vector(m->normal, hit.normal, 1e-5);
  assert_near(0, vec3_dot(m->normal, vec3_sub(hit.point, m->point)), 1e-6);
}

static void check_square_hits(const Meeting *m, double *worst) {
  check_hit(m, worst, QUARTER_TURN);
  check_hit(m, worst, 0.3);
}

static void check_grazes(const Meeting *m, double *worst) {
  check_hit(m, worst, 1e-2);
  check_hit(m, worst, 1e-4); /* a sphere goes 2e-9 m deep */
  SweepHit hit;
  assert_false(sweep_at(m, 0, 1e-9, &hit));
  assert_false(sweep_at(m, 0, 0, &hit));
}

static void hits_match_for_every_pair(void **state) {
  for_each_meeting(*state, check_square_hits, "hits");
}

static void grazes_match_for_every_pair(void **state) {
  for_each_meeting(*state, check_grazes, "grazes");
}

static void a_body_slides_along_what_it_rests_on(void **state) {
  World *world = *state;
  add(world, tiled_floor(world, 8), (Vec3){0, 0, 0});
  add(world, box((Vec3){4, 1, 8}), (Vec3){6, -0.5, 0});
  const Body *wall = add(world, box((Vec3){1, 4, 8}), (Vec3){7.5, 0, 0});
  const Shape shapes[] = {sphere(0.5), box((Vec3){1, 1, 1}), capsule(0.5, 1), cylinder(0.5, 1)};
  for (size_t i = 0; i < 2 * COUNT(shapes); i++) {
    Body *me = add(world, shapes[i / 2], (Vec3){-3.5, 0.5 - (i % 2 ? 2e-8 : 0), 0.1});
    SweepHit hit;
    assert_true(world_sweep(world, me, (Vec3){20, 0, 1}, 0, &hit));
    assert_int_equal(wall->id, hit.body);
    assert_near(0.5, hit.fraction, 1e-12);
    assert_false(world_sweep(world, me, UP, 0, &hit));
    assert_true(world_sweep(world, me, (Vec3){1, -1, 0}, 0, &hit));
    assert_near(0, hit.fraction, 0);
    assert_vector(UP, hit.normal, 1e-9);
    world_remove(world, me);
  }
}

static void a_sweep_has_an_end_and_slack(void **state) {
  World *world = *state;
  add_ground(world);
  Body *ball = add(world, sphere(0.5), (Vec3){0, 1.5, 0});
  SweepHit hit;
  assert_false(world_sweep(world, ball, (Vec3){0, 0, 0}, 0, &hit));
  assert_false(world_sweep(world, ball, (Vec3){0, -1 + 1e-8, 0}, 0, &hit));
  assert_true(world_sweep(world, ball, (Vec3){0, -1, 0}, 0, &hit));
  assert_near(1, hit.fraction, 0);
  assert_false(world_sweep(world, ball, (Vec3){0, -1.09, 0}, 0.1, &hit));
  assert_true(world_sweep(world, ball, (Vec3){0, -1.11, 0}, 0.1, &hit));
  assert_near(1 / 1.11, hit.fraction, 1e-15);
  assert_false(world_sweep(world, ball, (Vec3){NAN, 0, 0}, 0, &hit));
  assert_non_null(strstr(world->error, "sweep: motion.x is nan"));
}

static void an_overlap_is_a_hit_if_it_would_grow(void **state) {
  World *world = *state;
  add(world, box((Vec3){4, 2, 4}), (Vec3){0, -1, 0});
  const Body *ball = add(world, sphere(0.5), (Vec3){0, 0.3, 0});
  SweepHit hit;
  assert_false(world_sweep(world, ball, (Vec3){9, 0, 0}, 0, &hit));
  assert_false(world_sweep(world, ball, (Vec3){0, 0.01, 0}, 0, &hit));
  assert_true(world_sweep(world, ball, (Vec3){1, -0.01, 0}, 0, &hit));
  assert_near(0, hit.fraction, 0);
  assert_vector(UP, hit.normal, 1e-12);
}

static void distance_from_the_origin_costs_little(void **state) {
  World *world = *state;
  add(world, cylinder(0.5, 1), (Vec3){1e6, 0, 0});
  const Body *crate = add(world, box((Vec3){1, 1, 1}), (Vec3){-1e6, 0.2, 0.8});
  SweepHit hit;
  assert_true(world_sweep(world, crate, (Vec3){4e6, 0, 0}, 0, &hit));
  assert_near(2e6 - 0.5 - 0.4, 4e6 * hit.fraction, 1e-8);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      world_test(distances_match_for_every_pair),
      world_test(hits_match_for_every_pair),
      world_test(grazes_match_for_every_pair),
      world_test(a_body_slides_along_what_it_rests_on),
      world_test(a_sweep_has_an_end_and_slack),
      world_test(an_overlap_is_a_hit_if_it_would_grow),
      world_test(distance_from_the_origin_costs_little),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
