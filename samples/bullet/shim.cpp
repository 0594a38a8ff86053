#include "shim.h"

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletDynamicsCommon.h>

#include <deque>
#include <memory>
#include <vector>

template <class T> using Owned = std::vector<std::unique_ptr<T>>;

// The world comes last, so that it is destroyed while all that it refers to still exists.
struct World {
  std::deque<btTriangleMesh> meshes;
  std::deque<std::vector<float>> heights;
  Owned<btCollisionShape> shapes;
  Owned<btRigidBody> bodies;
  btRigidBody ground{0, nullptr, nullptr};
  Owned<btTypedConstraint> joints;
  std::vector<Point> points;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld bt{&dispatcher, &broadphase, &solver, &configuration};
};

static btVector3 in(Vec3 v) { return {v.x, v.y, v.z}; }
static btTransform in(Pose p) {
  return btTransform(btQuaternion(p.rot.x, p.rot.y, p.rot.z, p.rot.w), in(p.pos));
}
static Vec3 out(const btVector3 &v) { return {v.x(), v.y(), v.z()}; }
static Quat out(const btMatrix3x3 &basis) {
  btQuaternion q;
  basis.getRotation(q);
  return {q.x(), q.y(), q.z(), q.w()};
}

template <class T, class U> static int keep(Owned<T> &list, U *item) {
  list.emplace_back(item);
  return static_cast<int>(list.size()) - 1;
}

// Bullet multiplies restitutions, and scenes take the greater.
static btScalar greater_restitution(const btCollisionObject *a, const btCollisionObject *b) {
  return btMax(a->getRestitution(), b->getRestitution());
}

World *world_new() {
  gCalculateCombinedRestitutionCallback = greater_restitution;
  return new World;
}
void world_free(World *w) { delete w; }
void world_tune(World *w, int iterations, float split_threshold) {
  w->bt.getSolverInfo().m_numIterations = iterations;
  w->bt.getSolverInfo().m_splitImpulsePenetrationThreshold = split_threshold;
}
void world_step(World *w, float dt) { w->bt.stepSimulation(dt, 0); }
void world_set_gravity(World *w, Vec3 gravity) { w->bt.setGravity(in(gravity)); }

int world_sphere(World *w, float radius) { return keep(w->shapes, new btSphereShape(radius)); }
int world_box(World *w, Vec3 half) { return keep(w->shapes, new btBoxShape(in(half))); }
int world_capsule(World *w, float radius, float length) {
  return keep(w->shapes, new btCapsuleShape(radius, length));
}
int world_cylinder(World *w, Vec3 half) { return keep(w->shapes, new btCylinderShape(in(half))); }
int world_cone(World *w, float radius, float height) {
  return keep(w->shapes, new btConeShape(radius, height));
}
int world_plane(World *w, Vec3 normal, float offset) {
  return keep(w->shapes, new btStaticPlaneShape(in(normal), offset));
}
int world_hull(World *w, const Vec3 *points, int count) {
  return keep(w->shapes, new btConvexHullShape(&points->x, count, sizeof *points));
}
int world_mesh(World *w, const Vec3 *corners, int count) {
  btTriangleMesh &mesh = w->meshes.emplace_back();
  for (int i = 0; i + 2 < count; i += 3)
    mesh.addTriangle(in(corners[i]), in(corners[i + 1]), in(corners[i + 2]));
  return keep(w->shapes, new btBvhTriangleMeshShape(&mesh, false));
}
int world_heightfield(World *w, const float *heights, int count, int columns, float spacing,
                      float reach) {
  const float *kept = w->heights.emplace_back(heights, heights + count).data();
  auto *shape =
      new btHeightfieldTerrainShape(columns, count / columns, kept, -reach, reach, 1, false);
  shape->setLocalScaling({spacing, 1, spacing});
  return keep(w->shapes, shape);
}
int world_compound(World *w) { return keep(w->shapes, new btCompoundShape); }
void world_add_child(World *w, int compound, int shape, Pose pose) {
  static_cast<btCompoundShape &>(*w->shapes[compound]).addChildShape(in(pose), &*w->shapes[shape]);
}
void world_set_margin(World *w, int shape, float margin) { w->shapes[shape]->setMargin(margin); }
Vec3 world_inertia(World *w, int shape, float mass) {
  btVector3 inertia;
  w->shapes[shape]->calculateLocalInertia(mass, inertia);
  return out(inertia);
}

Quat diagonalize(Vec3 d, Vec3 p, Vec3 *principal) {
  btMatrix3x3 tensor(d.x, p.z, p.y, p.z, d.y, p.x, p.y, p.x, d.z), axes;
  tensor.diagonalize(axes, 1e-6F, 20);
  *principal = {tensor[0][0], tensor[1][1], tensor[2][2]};
  return out(axes);
}

int world_body(World *w, int shape) {
  int index = keep(w->bodies, new btRigidBody(0, nullptr, &*w->shapes[shape]));
  w->bodies[index]->setUserIndex(index);
  return index;
}
void world_set_material(World *w, int index, Material m) {
  btRigidBody &body = *w->bodies[index];
  world_remove_body(w, index);
  body.setMassProps(m.mass, in(m.inertia));
  body.updateInertiaTensor();
  body.setCollisionFlags(m.flags);
  body.setFriction(m.friction);
  body.setRestitution(m.restitution);
  body.setDamping(m.damping, m.spin_damping);
  body.setAngularFactor(m.angular_factor);
  body.forceActivationState(DISABLE_DEACTIVATION);
  w->bt.addRigidBody(&body, m.group, m.mask);
}
void world_remove_body(World *w, int body) {
  if (w->bodies[body]->isInWorld()) w->bt.removeRigidBody(&*w->bodies[body]);
}
Motion world_get_motion(World *w, int index) {
  const btRigidBody &body = *w->bodies[index];
  const btTransform &pose = body.getWorldTransform();
  return {{out(pose.getOrigin()), out(pose.getBasis())},
          out(body.getLinearVelocity()),
          out(body.getAngularVelocity())};
}
void world_set_motion(World *w, int index, Motion motion) {
  btRigidBody &body = *w->bodies[index];
  body.setLinearVelocity(in(motion.vel));
  body.setAngularVelocity(in(motion.spin));
  body.setCenterOfMassTransform(in(motion.pose));
  w->bt.updateSingleAabb(&body);
}
void world_push(World *w, int index, Vec3 force, Vec3 torque, Vec3 impulse, Vec3 torque_impulse) {
  btRigidBody &body = *w->bodies[index];
  body.applyCentralForce(in(force));
  body.applyTorque(in(torque));
  body.applyCentralImpulse(in(impulse));
  body.applyTorqueImpulse(in(torque_impulse));
}

static btTypedConstraint *new_joint(JointKind kind, btRigidBody &a, Pose on_a, btRigidBody &b,
                                    Pose on_b, float low, float high) {
  if (kind == ball) return new btPoint2PointConstraint(a, b, in(on_a.pos), in(on_b.pos));
  if (kind == fixed) return new btFixedConstraint(a, b, in(on_a), in(on_b));
  if (kind == hinge) {
    auto *joint = new btHingeConstraint(a, b, in(on_a), in(on_b));
    if (low <= high) joint->setLimit(low, high);
    return joint;
  }
  auto *joint = new btSliderConstraint(b, a, in(on_b), in(on_a), true);
  joint->setLowerLinLimit(low);
  joint->setUpperLinLimit(high);
  return joint;
}
int world_joint(World *w, JointKind kind, int a, Pose on_a, int b, Pose on_b, float low, float high,
                bool collide) {
  btTypedConstraint *joint =
      new_joint(kind, *w->bodies[a], on_a, b < 0 ? w->ground : *w->bodies[b], on_b, low, high);
  w->bt.addConstraint(joint, !collide);
  return keep(w->joints, joint);
}
void world_remove_joint(World *w, int joint) { w->bt.removeConstraint(&*w->joints[joint]); }

static Point point_of(const btManifoldPoint &p, const btCollisionObject *a,
                      const btCollisionObject *b) {
  return {a->getUserIndex(),         b->getUserIndex(),       out(p.m_positionWorldOnA),
          out(p.m_positionWorldOnB), out(p.m_normalWorldOnB), p.getDistance()};
}
static int report(World *w, std::vector<Point> points) {
  w->points = std::move(points);
  return static_cast<int>(w->points.size());
}

int world_pair(World *w, int a, int b, float reach) {
  struct : btCollisionWorld::ContactResultCallback {
    std::vector<Point> points;
    btScalar addSingleResult(btManifoldPoint &p, const btCollisionObjectWrapper *first, int, int,
                             const btCollisionObjectWrapper *second, int, int) override {
      points.push_back(point_of(p, first->getCollisionObject(), second->getCollisionObject()));
      return 0;
    }
  } result;
  result.m_closestDistanceThreshold = reach;
  w->bt.contactPairTest(&*w->bodies[a], &*w->bodies[b], result);
  return report(w, result.points);
}
int world_manifolds(World *w) {
  std::vector<Point> points;
  for (int i = 0; i < w->dispatcher.getNumManifolds(); i++) {
    const btPersistentManifold &pair = *w->dispatcher.getManifoldByIndexInternal(i);
    for (int k = 0; k < pair.getNumContacts(); k++)
      points.push_back(point_of(pair.getContactPoint(k), pair.getBody0(), pair.getBody1()));
  }
  return report(w, points);
}
int world_ray(World *w, Vec3 from, Vec3 to, int mask) {
  btCollisionWorld::AllHitsRayResultCallback hits(in(from), in(to));
  hits.m_collisionFilterMask = mask;
  w->bt.rayTest(in(from), in(to), hits);
  std::vector<Point> points;
  for (int i = 0; i < hits.m_collisionObjects.size(); i++)
    points.push_back({-1,
                      hits.m_collisionObjects[i]->getUserIndex(),
                      {},
                      out(hits.m_hitPointWorld[i]),
                      out(hits.m_hitNormalWorld[i]),
                      hits.m_hitFractions[i]});
  return report(w, points);
}
int world_sweep(World *w, int shape, Pose from, Pose to, int mask, int ignore) {
  struct : btCollisionWorld::ConvexResultCallback {
    std::vector<Point> points;
    int ignore = 0;
    btScalar addSingleResult(btCollisionWorld::LocalConvexResult &hit, bool) override {
      int body = hit.m_hitCollisionObject->getUserIndex();
      if (body != ignore)
        points.push_back({ignore,
                          body,
                          {},
                          out(hit.m_hitPointLocal),
                          out(hit.m_hitNormalLocal),
                          hit.m_hitFraction});
      return 1;
    }
  } hits;
  hits.ignore = ignore;
  hits.m_collisionFilterMask = mask;
  w->bt.convexSweepTest(static_cast<btConvexShape *>(&*w->shapes[shape]), in(from), in(to), hits);
  return report(w, hits.points);
}
Point world_point(World *w, int index) { return w->points[index]; }
