/* Native reload: a reflected shared library as a module whose code is replaced, and whose objects
   are carried over, when its file changes. It needs no Lua; Lua states follow by themselves.

   A reload keeps the handles of types, functions and variables, which then describe the new code.
   It ends the module's other handles (fields, attributes, unnamed types and the alb_module), its
   names and docs, addresses in the library, and the addresses of objects whose layout changed: ask
   alb_function_address and alb_find_root again after each poll. */
#ifndef ALBEDO_RELOAD_H
#define ALBEDO_RELOAD_H

#include "reflect.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct alb_reloader alb_reloader;

typedef struct alb_reloader_options {
  /* Hears of removed fields and of values left out of range, once a reload has succeeded. */
  void (*on_warning)(void *context, const char *message);
  void *context;
  void *reserved[6]; /* leave zero */
} alb_reloader_options;

/* Loads a private copy of the library at `path`, and registers its descriptor `MODULE_reflect`.
   `options` may be NULL. */
ALB_API alb_reloader *alb_reloader_open(alb_registry *registry, const char *module,
                                        const char *path, const alb_reloader_options *options,
                                        alb_error *error);

/* Reloads if the file has changed, and says so in `reloaded` unless that is NULL. A failure leaves
   the old code running with nothing changed; it is returned once, and the next change of the file
   is tried again. While this thread is inside the library, the reload waits for a later poll. */
ALB_API alb_status alb_reloader_poll(alb_reloader *reloader, bool *reloaded, alb_error *error);

/* Unloads the module and its code. Destroy the objects that need its finalizers first. */
ALB_API void alb_reloader_close(alb_reloader *reloader);

#ifdef __cplusplus
}
#endif

#endif
