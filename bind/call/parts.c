/* Ends what the arguments of a call own, when the call destroys or clears them. */
#include "bind/call/call.h"

static object *given_object(const call *c, size_t i) {
  const argument *arg = &c->args[i];
  return arg->object || !arg->source ? arg->header : alb_to_object(c->L, arg->source);
}

bool alb_note_argument_parts(call *c) {
  const call_plan *how = c->plan;
  bool has_parts = false;
  for (size_t i = 0; i < c->signature->count; i++) {
    const alb_field *param = &c->signature->fields[i];
    object *o = given_object(c, i);
    if (o && (how->guess.empties >> i & 1)) alb_doubt_argument(o, how->guess.frees >> i & 1);
    if (!o || !((is_array(o) ? extension(o)->element : o->class->type)->traits & ALB_TRAIT_OWNS))
      continue;
    if (!has_parts) c->destroyed = c->cleared = (alb_parts){how->ctx->registry, {0}};
    has_parts = true;
    bool by_pointer = param->type->kind == ALB_KIND_POINTER;
    shape of = alb_shape(o);
    void *address = by_pointer ? c->args[i].value.pointer : alb_resolve(o);
    if (alb_destroys(how->function, param))
      alb_note_parts(&c->destroyed, of.type, address, of.count, c->signature);
    else if (by_pointer && alb_has(param, ALB_WORD_CLEARS))
      alb_note_parts(&c->cleared, o->class->type, address, 1, NULL);
  }
  return has_parts;
}

void alb_end_argument_parts(call *c) {
  alb_end_parts(&c->destroyed);
  for (size_t i = 0; i < c->signature->count; i++) {
    object *o = alb_has(&c->signature->fields[i], ALB_WORD_CLEARS) ? given_object(c, i) : NULL;
    if (o) alb_keep_parts(&c->cleared, o->class->type, alb_resolve(o));
  }
  alb_end_parts(&c->cleared);
}
