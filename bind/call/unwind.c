/* Callbacks with `unwinds`. Lua's own error leaves C's frames, straight to the script that waits,
   so a call that never unwinds pays nothing. */
#include "bind/call/callback.h"

bool alb_unwinds(const error_path *where) {
  bool is_global = where->object && (where->object->flags & FLAG_SINGLE);
  const alb_field *field = !where->field && is_global ? via_of(where->object) : where->field;
  return alb_has(where->type->target->result, ALB_WORD_UNWINDS) ||
         (field && alb_has(field, ALB_WORD_UNWINDS));
}

/* Whether another state of the registry, such as a mod's, runs between here and the waiting call.
   The jump would leave that state broken. */
static bool crosses_another_state(const context *ctx, const frame *waiting, uintptr_t here) {
  for (alb_listener *other = ctx->registry->listeners; other; other = other->next) {
    if (other->changed != ctx->listener.changed) continue;
    const frame *innermost = alb_frame(ALB_OUTER(context, listener, other));
    if (innermost && (uintptr_t)innermost - here < (uintptr_t)waiting - here) return true;
  }
  return false;
}

/* It also leaves if an earlier callback has failed, since this one then does not run. */
void alb_run_unwinding_callback(alb_closure *closure, void *result, void *const *args) {
  context *ctx = closure->context;
  alb_run_callback(closure, result, args);
  if (alb_thread_id() != atomic_load_explicit(&ctx->thread, memory_order_relaxed)) return;
  frame *waiting = alb_frame(ctx);
  if (!waiting || !waiting->failure || waiting->kind == FRAME_OTHER ||
      crosses_another_state(ctx, waiting, ALB_STACK_POSITION()))
    return;
  if (waiting->kind == FRAME_GENERAL_CALL)
    alb_finish_call(ALB_OUTER(call, running, waiting));
  else if (waiting->kind == FRAME_DESTROYING_CALL)
    alb_finish_plain_call(waiting, ctx);
  else
    alb_leave_call(waiting, ctx);
  alb_deliver_failure(waiting->L, ctx, waiting->failure);
}
