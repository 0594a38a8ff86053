/* Types that scripts use as they use Body, but that have many fields or many bases. */
#pragma once

#include <albedo/annotate.h>
#include <stdbool.h>
#include <stdint.h>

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

typedef enum Stance { STANDING, CROUCHING, PRONE } Stance;
typedef enum ALB(flags) Senses { SIGHT = 1, HEARING = 2, SMELL = 4 } Senses;

#define WITH_AND_WITHOUT_RANGE(type, name) type name, name##_range ALB(range(0, 100))

/* A field of every scalar kind. */
typedef struct Scalars {
  WITH_AND_WITHOUT_RANGE(float, f32);
  WITH_AND_WITHOUT_RANGE(double, f64);
  WITH_AND_WITHOUT_RANGE(long double, f80);
  WITH_AND_WITHOUT_RANGE(int8_t, i8);
  WITH_AND_WITHOUT_RANGE(uint8_t, u8);
  WITH_AND_WITHOUT_RANGE(int16_t, i16);
  WITH_AND_WITHOUT_RANGE(uint16_t, u16);
  WITH_AND_WITHOUT_RANGE(int32_t, i32);
  WITH_AND_WITHOUT_RANGE(uint32_t, u32);
  WITH_AND_WITHOUT_RANGE(int64_t, i64);
  WITH_AND_WITHOUT_RANGE(uint64_t, u64);
  float f32_finite ALB(finite);
  char character;
  bool boolean;
  Stance enumeration;
  Senses flags;
  unsigned bit_field : 7;
} Scalars;
