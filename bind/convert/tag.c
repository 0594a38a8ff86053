/* A script's write to the tag of a union. */
#include "bind/convert/convert.h"
#include "bind/object/frame.h"
#include "bind/object/policy.h"
#include "reflect/object/union.h"

static void require_switchable(lua_State *L, context *ctx, const error_path *where,
                               const alb_cursor *tag, int64_t value) {
  const alb_field *end = tag->field->owner->fields + tag->field->owner->count;
  for (const alb_field *field = tag->field->owner->fields; field < end; field++) {
    error_path member = {where->outer, field->type, field, .object = where->object};
    if (field->tag == tag->field) alb_require_plain(L, ctx, &member);
  }
  for (alb_switch each = {tag, .value = value}; alb_frame(ctx) && alb_next_member(&each);)
    if (each.was_active && !each.is_active && alb_owns_memory_in_use(ctx, &each.member))
      alb_raise_at(L, where, "cannot change while a C call in progress is using what %s owns",
                   each.member.field->name);
}

static bool frees_memory(const alb_cursor *tag, int64_t value) {
  for (alb_switch each = {tag, .value = value}; alb_next_member(&each);)
    if (each.was_active && !each.is_active &&
        (each.member.owned || (each.member.type->traits & (ALB_TRAIT_OWNS | ALB_TRAIT_FINALIZE))))
      return true;
  return false;
}

void alb_store_tag(lua_State *L, object *holder, const error_path *where, char *at, int64_t value) {
  context *ctx = holder->class->ctx;
  alb_cursor tag = {where->type, at, .field = where->field};
  if (!alb_switches_members(&tag, value)) {
    alb_store_field(tag.field, at, value);
    return;
  }
  require_switchable(L, ctx, where, &tag, value);
  if (frees_memory(&tag, value)) alb_require_original(L, holder, at, where);
  alb_error error;
  frame call;
  void *owner = at - tag.field->offset;
  alb_enter(&call, L, ctx, &alb_takes_pointer, (void *[]){(void *)&owner});
  bool written = alb_write_tag(&(alb_edit){ctx->registry, .error = &error}, &tag, value);
  alb_leave(&call, ctx);
  alb_follow_edit(holder);
  alb_check_callbacks(&call, ctx);
  if (!written) alb_raise_at(L, where, "%s", error.message);
}
