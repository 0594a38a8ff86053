/* Frames record the calls in progress between Lua and C, so that no error unwinds through C. */
#ifndef ALBEDO_BIND_OBJECT_FRAME_H
#define ALBEDO_BIND_OBJECT_FRAME_H

#include "bind/object/object.h"
#include "reflect/os/error_number.h"

/* FAILURE_THROWN is a bit of its own, since C++ may throw after a callback has failed. */
typedef enum failure { FAILURE_NONE, FAILURE_WAITING, FAILURE_NO_ROOM, FAILURE_THROWN = 4 } failure;

/* Only a script's own call can be left by a callback with `unwinds`. The hot path's kind is
   zero, so that one instruction sets it and `failure`. */
typedef enum frame_kind {
  FRAME_PLAIN_CALL,
  FRAME_DESTROYING_CALL, /* a plain call that may destroy an object */
  FRAME_GENERAL_CALL,
  FRAME_OTHER
} frame_kind;

enum { ALARM_RAISE = 1, ALARM_REPORT = 2, ALARM_HELD = 4 };

/* A frame lives on the C stack while C runs for a script. One with no `L` marks Lua running for C.
   No Lua error may pass between alb_enter and alb_leave: call/unwind.c leaves the frame first. */
typedef struct frame {
  struct frame *outer;
  lua_State *L;
  const alb_type *signature;
  void *const *args;
  frame_kind kind;
  failure failure; /* a callback's error waits on the spare thread's stack */
} frame;

/* The signature for a frame that runs the hooks of one object, which is in use meanwhile. */
extern const alb_type alb_takes_pointer;

static inline frame *alb_frame(context *ctx) {
  return atomic_load_explicit(&ctx->frame, memory_order_relaxed);
}

static inline void alb_enter_as(frame_kind kind, frame *call, lua_State *L, context *ctx,
                                const alb_type *signature, void *const *args) {
  *call = (frame){alb_frame(ctx), L, signature, args, kind, FAILURE_NONE};
  atomic_store_explicit(&ctx->frame, call, memory_order_relaxed);
}

static inline void alb_enter(frame *call, lua_State *L, context *ctx, const alb_type *signature,
                             void *const *args) {
  alb_enter_as(FRAME_OTHER, call, L, ctx, signature, args);
}

static inline void alb_leave(const frame *call, context *ctx) {
  ALB_ASSERT(alb_frame(ctx) == call); /* else a Lua error has skipped an inner alb_leave */
  atomic_store_explicit(&ctx->frame, call->outer, memory_order_relaxed);
}

/* As alb_leave, after a function that the script itself called. */
static inline void alb_leave_call(const frame *call, context *ctx) {
  ctx->last_errno = alb_errno_at(ctx->errno_offset);
  alb_leave(call, ctx);
}

/* Raises for a frame's `failure`, or for the context's alarm, if either calls for that. */
void alb_deliver_failure(lua_State *L, context *ctx, failure what);

/* Raises what went wrong in a callback while C ran. */
static ALB_INLINE void alb_check_callbacks(const frame *call, context *ctx) {
  if (!ALB_LIKELY(!(call->failure | atomic_load_explicit(&ctx->alarm, memory_order_relaxed))))
    alb_deliver_failure(call->L, ctx, call->failure);
}

/* Keeps the value on top alive until no script waits for C, and leaves it on the stack. C may have
   read a pointer to it before a callback replaced that. */
void alb_hold_for_c(lua_State *L, context *ctx);

/* Tells the host of an error that no script waits for. */
void alb_report(context *ctx, const char *message);

/* Whether a C call in progress was given a pointer into these bytes, or to what they own. */
bool alb_in_use(context *ctx, const void *start, size_t size);
bool alb_frames_use(alb_registry *registry, const frame *innermost, const void *start, size_t size);
bool alb_depends_on(alb_registry *registry, uintptr_t address, uintptr_t start, size_t size);
void alb_require_unused(lua_State *L, const error_path *where, object *o, const char *verb);

int alb_add_traceback(lua_State *L); /* a message handler for lua_pcall */

/* Runs `body(request)` protected, with `count` values from the top of the stack as its further
   arguments. On failure it leaves the error, with a traceback if asked. It needs 3 stack slots. */
int alb_protect(lua_State *L, lua_CFunction body, void *request, int count, int results,
                bool traceback);

#endif
