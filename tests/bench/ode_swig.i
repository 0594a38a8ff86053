/* All of ode/ode.h, but for the functions that the library does not supply. */
%module ode_swig
%{
#include <ode/ode.h>
%}
%include <stdint.i>

#define __attribute__(x)
#define __x86_64__ 1
#define __inline inline

%ignore dJointAddPUTorque;
%ignore dGeomTriMeshDataGet;
%include <ode/precision.h>
%include <ode/odeconfig.h>
%include <ode/compatibility.h>
%include <ode/common.h>
%include <ode/odeinit.h>
%include <ode/contact.h>
%include <ode/error.h>
%include <ode/memory.h>
%include <ode/odemath.h>
%include <ode/matrix.h>
%include <ode/matrix_coop.h>
%include <ode/timer.h>
%include <ode/rotation.h>
%include <ode/mass.h>
%include <ode/misc.h>
%include <ode/objects.h>
%include <ode/collision_space.h>
%include <ode/collision.h>
%include <ode/collision_trimesh.h>
%include <ode/threading.h>
%include <ode/threading_impl.h>
%include <ode/cooperative.h>
%include <ode/export-dif.h>
%include <ode/version.h>
