/* Saves and loads any reflected object, as JSON or in a binary format. It needs no Lua.

   Data is matched to types by name, so it outlives changes to them. Loading is all or nothing: on
   failure the target is as it was. What loading allocates is in plain blocks of the registry's
   allocator, which by default are malloc's. `options` may always be NULL.
   docs/saving.md is the manual. */
#ifndef ALBEDO_SERIAL_H
#define ALBEDO_SERIAL_H

#include "reflect.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum alb_format { ALB_FORMAT_BINARY, ALB_FORMAT_JSON } alb_format;

enum {
  ALB_SERIAL_NETWORK = 1, /* `net_transient` fields are neither written nor read */
  ALB_SERIAL_MERGE = 2    /* loading edits the object: what the data lacks stays as it is */
};

/* Zero means default in every member. Saving refuses what loading with the same limits would. */
typedef struct alb_serial_options {
  alb_format format; /* for saving: loading tells by itself */
  unsigned flags;
  size_t max_size;   /* of the data, in bytes: 1 GiB */
  size_t max_depth;  /* of structs and arrays within each other: 200, and at most 1000 */
  size_t max_count;  /* of elements in one array or container: 100 million */
  size_t max_memory; /* that the loaded objects take: 16 MiB, plus 256 times the data's size */
  /* A `const char *` that is not `owned` loads as text that lasts as long as the registry. Once
     earlier loads have left more bytes than this, new text is refused: 64 MiB. */
  size_t max_kept_text;
  /* Hears once of each field in the data that was not loaded. It must not touch the object. */
  void (*warn)(void *context, const char *message);
  void *context;
  void *reserved[8];
} alb_serial_options;

/* A zero byte follows the data, so JSON is a C string too. */
typedef struct alb_bytes {
  char *data;
  size_t size, capacity;
} alb_bytes;

ALB_API void alb_bytes_free(alb_registry *registry, alb_bytes *bytes);

/* ---- Saving ----
   For an object of the factory's, `type` may be a base, or NULL. */

ALB_API alb_status alb_encode(alb_registry *registry, const alb_type *type, const void *object,
                              const alb_serial_options *options, alb_bytes *out, alb_error *error);

/* Replaces the file in one step: after a failure or a crash it is whole, old or new. */
ALB_API alb_status alb_save(alb_registry *registry, const char *path, const alb_type *type,
                            const void *object, const alb_serial_options *options,
                            alb_error *error);

/* ---- Loading into an object ----
   The object must be valid, or all zeros. Unless it is merged into, what it held is finalized and
   freed, and it starts again from `init` at the same address. */

ALB_API alb_status alb_decode(alb_registry *registry, const void *data, size_t size,
                              const alb_type *type, void *object, const alb_serial_options *options,
                              alb_error *error);
ALB_API alb_status alb_load(alb_registry *registry, const char *path, const alb_type *type,
                            void *object, const alb_serial_options *options, alb_error *error);

/* ---- Loading a new object ----
   The factory makes the type that the data names, which must be `type` or derive from it, unless
   `type` is NULL. alb_created_type tells which it is. End it with alb_release, or with a
   `destroys` function through alb_call; never with a bare `free`. */

ALB_API void *alb_decode_new(alb_registry *registry, const void *data, size_t size,
                             const alb_type *type, const alb_serial_options *options,
                             alb_error *error);
ALB_API void *alb_load_new(alb_registry *registry, const char *path, const alb_type *type,
                           const alb_serial_options *options, alb_error *error);

/* Ends an object and all that it owns. A struct that has a `finalize` hook frees its own `owned`
   fields; this frees those of any other. The object itself is freed if the factory made it, and
   then `type` may be a base, or NULL; otherwise it is left all zeros. */
ALB_API void alb_release(alb_registry *registry, const alb_type *type, void *object);

/* Turns binary data into the JSON that saving would have given, with none of its types. The JSON
   must be within both `max_size` and `max_memory`. */
ALB_API alb_status alb_dump(alb_registry *registry, const void *data, size_t size,
                            const alb_serial_options *options, alb_bytes *out, alb_error *error);

/* ---- Watching a file ---- */

typedef struct alb_file_watch alb_file_watch;

/* Reads nothing yet. The watch keeps a copy of `options`. */
ALB_API alb_file_watch *alb_watch_file(alb_registry *registry, const char *path,
                                       const alb_type *type, void *object,
                                       const alb_serial_options *options, alb_error *error);

/* Merges the file into the object, on the first call and whenever it has changed, and then sets
   `applied`, which may be NULL. A bad edit changes nothing, and is an error once. After the
   object is invalidated it gives ALB_ERROR_UNAVAILABLE. */
ALB_API alb_status alb_poll_file(alb_file_watch *watch, bool *applied, alb_error *error);

ALB_API void alb_unwatch_file(alb_file_watch *watch);

#ifdef __cplusplus
}
#endif

#endif
