/* Private. Collision detection, for bodies that have been checked. */
#ifndef SANDBOX_COLLIDE_H
#define SANDBOX_COLLIDE_H

#include "backend.h"

enum { MAX_PAIR_CONTACTS = 8 };

/* Writes the point, normal and depth of up to MAX_PAIR_CONTACTS contacts, and returns how many.
   Normals push `a` out of `b`. The table in collide.c says which collider serves which shapes. */
typedef int Collider(const Solid *a, const Solid *b, Contact *contacts);

Collider sandbox_collide_by_ode;
Collider sandbox_collide_capsule_box;

/* Any two shapes. This one fills in the ids too. */
Collider sandbox_collide;

/* Gives `solid` the body's shape and pose. */
void sandbox_place(Solid *solid, const Body *body);

/* Fills the world's `contacts`, in an order that depends on the structs alone. */
bool sandbox_find_contacts(World *world);

#endif
