/* The inspector: a web page, and a JSON API, that show and edit a running program's objects.

     alb_set_root(registry, "world", world_type, &world, &error);
     alb_inspector *inspector = alb_inspector_start(registry, NULL, &error);
     fprintf(stderr, "%s\n", inspector ? alb_inspector_url(inspector) : error.message);
     while (running) {
       step(&world);
       alb_inspector_poll(inspector);
     }
     alb_inspector_stop(inspector);

   It listens on 127.0.0.1 only, and asks for a token. Threads of its own talk to clients, but
   touch nothing of yours: objects are read and written, and functions called, only inside
   alb_inspector_poll. Call all of these on the thread that uses the registry. */
#ifndef ALBEDO_INSPECT_H
#define ALBEDO_INSPECT_H

#include "reflect.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct alb_inspector alb_inspector;

/* Zero means default. Strings are copied. */
typedef struct alb_inspector_options {
  unsigned port;       /* default: any that is free */
  const char *token;   /* 32 to 128 hex digits; default: 32 random ones */
  const char *widgets; /* JavaScript for the page: the widgets that `meta(widget, "name")` names */
  void *reserved[8];   /* leave zero */
} alb_inspector_options;

/* `options` may be NULL. Fails with ALB_ERROR_UNAVAILABLE if the port is taken, or if
   libmicrohttpd or yajl is not installed. The inspector keeps the registry until it stops. */
ALB_API alb_inspector *alb_inspector_start(alb_registry *registry,
                                           const alb_inspector_options *options, alb_error *error);

/* "http://127.0.0.1:PORT/#token=TOKEN". Whoever has it can edit the program's objects. */
ALB_API const char *alb_inspector_url(const alb_inspector *inspector);

/* Lets clients call this function. It is kept by name, so it lasts through a native reload. Fails
   if JSON cannot carry its parameters, or if it destroys an object or makes an `owned` one. */
ALB_API alb_status alb_inspector_expose(alb_inspector *inspector, const char *function,
                                        alb_error *error);

typedef enum alb_pause_request {
  ALB_PAUSE_ASK,   /* change nothing */
  ALB_PAUSE_PAUSE, /* play no more frames, but go on polling */
  ALB_PAUSE_STEP,  /* play one more frame, and be paused then */
  ALB_PAUSE_RESUME
} alb_pause_request;

/* Notes the request, and returns whether the program is paused now. It runs inside
   alb_inspector_poll, so it must leave the playing of a frame to the main loop. */
typedef bool (*alb_pause_hook)(void *context, alb_pause_request request);

/* Gives the page its Pause and Step buttons. A NULL hook takes them away. */
ALB_API void alb_inspector_set_pause(alb_inspector *inspector, alb_pause_hook hook, void *context);

struct alb_mods;

/* Gives the page a Mods page, where a client can reload a mod, change its settings and run code in
   it. Call it with NULL before alb_mods_destroy, unless the inspector has stopped. */
ALB_API void alb_inspector_show_mods(alb_inspector *inspector, struct alb_mods *mods);

/* Answers the requests that are waiting, and returns how many. Call it once a frame, at a moment
   when objects may be changed, added and removed. It never waits for a client, and with no request
   and no plot it reads two flags. It does nothing for NULL, or from within an exposed function. */
ALB_API size_t alb_inspector_poll(alb_inspector *inspector);

/* Closes the port, drops the requests that are waiting, and frees the inspector. It takes NULL.
   It destroys the elements that it kept for an undo, so call it while their `finalize` hooks can
   run. From within an exposed function, it takes effect as alb_inspector_poll returns. */
ALB_API void alb_inspector_stop(alb_inspector *inspector);

#ifdef __cplusplus
}
#endif

#endif
