/* Types that scripts use as they use Body, but that have many fields or many bases. */
#pragma once

#include <albedo/annotate.h>

#include "model.h"

#define TEN(x) x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7, x##8, x##9
#define FIFTY(x) TEN(x##0), TEN(x##1), TEN(x##2), TEN(x##3), TEN(x##4)

/* 200 fields, with Body's last. */
typedef struct Wide {
  float FIFTY(a), FIFTY(b), FIFTY(c), TEN(d), TEN(e), TEN(f), TEN(g), h, i;
  Vec3 pos, vel;
  int id, flags;
  float friction, restitution, drag, mass;
} Wide;

static inline void wide_push(Wide *wide, float impulse) { wide->vel.y += impulse; }

#define DERIVED(Type, Base, field) \
  typedef struct Type {            \
    Base as_##Base ALB(base);      \
    int field;                     \
  } Type

DERIVED(Level1, Body, one);
DERIVED(Level2, Level1, two);
DERIVED(Level3, Level2, three);
DERIVED(Level4, Level3, four);
DERIVED(Deep, Level4, five);

/* Its fields are checked on each write, but for the last two. */
typedef struct Guarded {
  float hull ALB(range(0, 100)), speed ALB(finite);
  int ammo ALB(range(0, 99));
  Vec3 pos ALB(finite);
  float mass;
  int id;
} Guarded;
