/* Private. ODE aborts on bad input, so nothing reaches it unchecked. Each function returns false
   after writing the reason to `error`, which has SANDBOX_ERROR_SIZE bytes, or to the world's. */
#ifndef SANDBOX_CHECK_H
#define SANDBOX_CHECK_H

#include "sandbox.h"

/* To mingw's gcc, `printf` names Microsoft's formats, which lack %zu. */
#if defined __MINGW32__ && !defined __clang__
#define C_PRINTF gnu_printf
#else
#define C_PRINTF printf
#endif

bool sandbox_fail(char *error, const char *format, ...) __attribute__((format(C_PRINTF, 2, 3)));
bool sandbox_out_of_memory(char *error);

/* As sandbox_fail, after the body's name. */
bool sandbox_blame(char *error, const Body *body, const char *problem);

/* Only the shape and the pose. `mesh` is that of a hull or a mesh. */
bool sandbox_check_geometry(char *error, const Body *body, const Mesh *mesh);
/* The same for a body in a world, which may be a compound. */
bool sandbox_check_geometry_in(World *world, const Body *body);
bool sandbox_check_parts(World *world, const Compound *compound);
bool sandbox_check_sweep(char *error, Vec3 motion, double slack);
bool sandbox_check_ray(char *error, Vec3 origin, Vec3 direction, double range);
bool sandbox_check_anchor(char *error, Vec3 anchor, Vec3 axis);
bool sandbox_check_joint(char *error, const Joint *joint, size_t index);

bool sandbox_check_member(World *world, const Body *body);
bool sandbox_check_body(World *world, const Body *body);
bool sandbox_check_step(World *world, double dt);

#endif
