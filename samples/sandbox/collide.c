/* The narrow phase: picks the collider for a pair of shapes. */
#include "collide.h"

/* Pairs that have a collider of their own. One row serves both orders; ODE serves the rest. */
static const struct {
  ShapeKind a, b;
  Collider *collide;
} colliders[] = {
    {SHAPE_CAPSULE, SHAPE_BOX, sandbox_collide_capsule_box},
};

int sandbox_collide_by_ode(const Solid *a, const Solid *b, Contact *contacts) {
  dContactGeom found[MAX_PAIR_CONTACTS];
  int count = dCollide(a->geom, b->geom, MAX_PAIR_CONTACTS, found, sizeof *found);
  for (int i = 0; i < count; i++)
    contacts[i] = (Contact){.point = vec3_from_ode(found[i].pos),
                            .normal = vec3_from_ode(found[i].normal),
                            .depth = found[i].depth};
  return count;
}

static int collide_swapped(Collider *collide, const Solid *a, const Solid *b, Contact *contacts) {
  int count = collide(b, a, contacts);
  for (int i = 0; i < count; i++) contacts[i].normal = vec3_negate(contacts[i].normal);
  return count;
}

static int dispatch(const Solid *a, const Solid *b, Contact *contacts) {
  for (size_t i = 0; i < sizeof colliders / sizeof *colliders; i++) {
    if (colliders[i].a == a->kind && colliders[i].b == b->kind)
      return colliders[i].collide(a, b, contacts);
    if (colliders[i].a == b->kind && colliders[i].b == a->kind)
      return collide_swapped(colliders[i].collide, a, b, contacts);
  }
  return sandbox_collide_by_ode(a, b, contacts);
}

/* A collider can divide by zero on a degenerate pose, and the solver would abort on the result. */
static bool is_usable(const Contact *contact) {
  return isfinite(contact->depth) && isfinite(vec3_length(contact->point)) &&
         fabs(vec3_length(contact->normal) - 1) < 1e-3;
}

int sandbox_collide(const Solid *a, const Solid *b, Contact *contacts) {
  int count = dispatch(a, b, contacts), kept = 0;
  for (int i = 0; i < count; i++) {
    contacts[i].a = a->body->id;
    contacts[i].b = b->body->id;
    if (is_usable(&contacts[i])) contacts[kept++] = contacts[i];
  }
  return kept;
}
