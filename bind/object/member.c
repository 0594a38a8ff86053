/* A struct inside a host object starts as a *light* member: a view with no watch, no finalizer and
   no entry in any table. Its parent holds it, lists it, and ends it, also when C invalidates that
   member alone. If C gives a pointer to it, it is *promoted* in place to the reference that it
   stands for, so a script cannot tell the two apart. */
#include "bind/object/index.h"
#include "bind/object/object.h"

/* To find a member, the tree is searched this far back for its parent. */
enum { MAX_LIGHT_OFFSET = 1024 };

static bool can_have_members(const object *o) { return has_own_watch(o) && !is_array(o); }

/* ---- Finding ---- */

typedef struct member_search {
  const context *ctx;
  const alb_type *type;
  uintptr_t address;
  unsigned constness;
  object *found;
} member_search;

/* An offered watch's key is its member. */
static bool note_match(void *context, const alb_watch *offered) {
  member_search *search = context;
  object *member = (object *)offered->key;
  if (offered->address == search->address && member->class->ctx == search->ctx && member->address &&
      (!search->type || offered->type == search->type) && parent_of(member)->address &&
      watch_of(parent_of(member))->key &&
      (search->constness == ANY_CONSTNESS || search->constness == (member->flags & FLAGS_CONST)))
    search->found = member;
  return false;
}

static object *find_light(member_search search) {
  alb_offer_members_at(search.ctx->registry, search.address, note_match, &search);
  return search.found;
}

object *alb_push_light(lua_State *L, context *ctx, const alb_type *type, uintptr_t address,
                       unsigned constness) {
  object *member = find_light((member_search){ctx, type, address, constness, NULL});
  const object *parent = member ? parent_of(member) : NULL;
  if (!parent || !alb_table_find(L, ctx, TABLE_OBJECTS, parent)) return NULL;
  alb_get_user_value(L, -1, parent->class->view_values[alb_field_position(via_of(member))]);
  lua_replace(L, -2);
  ALB_ASSERT(lua_touserdata(L, -1) == member);
  return member;
}

/* ---- Making ---- */

/* A derived struct needs a watch, by which a pointer to its base finds it. */
bool alb_can_be_light(const object *parent, const klass *class, const alb_field *field,
                      unsigned flags) {
  if (!can_have_members(parent) || !parent->address || field->offset >= MAX_LIGHT_OFFSET ||
      alb_base_count(field->type) || !field->type->size)
    return false;
  for (const extended *each = extension(parent)->next_member; each; each = each->next_member)
    if (each->via == field) return false;
  const char *address = parent->address + field->offset;
  member_search search = {class->ctx, field->type, (uintptr_t)address, flags & FLAGS_CONST, NULL};
  return !alb_has_reference(class, address, flags & FLAGS_CONST) && !find_light(search);
}

void alb_make_light(object *member) {
  extended *made = extension(member), *parent = extension(made->parent);
  context *ctx = member->class->ctx;
  member->address = parent->base.address + made->offset;
  if ((uintptr_t)member->address & (member->class->type->align - 1))
    member->flags |= FLAG_MISALIGNED;
  made->is_light = member->class->has_been_light = true;
  made->next_member = parent->next_member;
  parent->next_member = made;
  ctx->index.changes++;
  if (made->offset >= ctx->registry->member_reach) ctx->registry->member_reach = made->offset + 1;
}

/* ---- Ending ---- */

static extended *unlist(extended **place) {
  extended *member = *place;
  *place = member->next_member;
  member->next_member = NULL;
  member->is_light = false;
  return member;
}

static void end_member(extended **place) {
  object *member = &unlist(place)->base;
  member->address = NULL;
  member->flags |= FLAG_DEAD;
  alb_cool(member);
}

void alb_end_members(object *reference) {
  extended **first = &extension(reference)->next_member;
  while (can_have_members(reference) && *first) end_member(first);
}

static bool end_members_if_ours(context *ctx, alb_watch *watch) {
  object *o = alb_watched_object(ctx, watch);
  if (o) alb_end_members(o);
  return false;
}

void alb_end_all_members(context *ctx) {
  alb_sweep(ctx, &ctx->registry->watches, end_members_if_ours);
}

void alb_offer_members(alb_watch *watch, alb_member_test ends, void *context) {
  extended *parent = &ALB_OUTER(watched, watch, watch)->base;
  if (is_array(&parent->base)) return;
  for (extended **place = &parent->next_member; *place;) {
    const alb_type *type = (*place)->base.class->type;
    alb_watch offered = {.address = watch->address + (*place)->offset,
                         .key = (uintptr_t)*place,
                         .type = type,
                         .size = (uint32_t)type->size};
    if (ends(context, &offered)) {
      end_member(place);
      alb_cool(&parent->base);
    } else {
      place = &(*place)->next_member;
    }
  }
}

/* Its members become ordinary views. */
void alb_unfix_members(object *reference) {
  extended **first = &extension(reference)->next_member;
  while (can_have_members(reference) && *first) {
    object *member = &unlist(first)->base;
    member->address = NULL;
    member->flags &= (uint16_t)~FLAG_HOSTED;
    alb_cool(member);
  }
}

/* ---- Promoting ---- */

static int collect_promoted(lua_State *L) {
  const promoted_watch *outside = lua_touserdata(L, 1);
  if (outside->member && outside->member->class->ctx) alb_collect(outside->member);
  return 0;
}

void alb_open_members(lua_State *L, context *ctx) {
  alb_set_collector(L, ctx, TABLE_PROMOTED_META, collect_promoted);
}

static void become_reference(extended *member, promoted_watch *outside) {
  object *o = &member->base;
  extended **place = &extension(member->parent)->next_member;
  while (*place != member) place = &(*place)->next_member;
  unlist(place);
  outside->member = o;
  member->watch = &outside->watch;
  member->is_promoted = true;
  member->kept_at = 0;
  if (!(o->flags & FLAG_CHECKED)) member->via = NULL;
  o->kind = KIND_REFERENCE;
  o->flags |= FLAG_INNER;
  o->class->ctx->index.count++;
  alb_watch_promoted(o);
}

/* The watch and the finalizer go on a new userdata: to give a finalizer to an old one, Lua would
   search through every younger object. The two keep each other alive. */
void alb_promote(lua_State *L) {
  object *member = lua_touserdata(L, -1);
  context *ctx = member->class->ctx;
  alb_need_stack(L, LUA_MINSTACK);
  alb_reserve_index(L, ctx);
  promoted_watch *outside = alb_new_collected(L, ctx, sizeof *outside, 1, TABLE_PROMOTED_META);
  if (is_light(member)) { /* A finalizer may have ended it, or promoted it. */
    alb_push_table(L, ctx, TABLE_PROMOTED);
    lua_pushvalue(L, -3);
    alb_table_set(L, ctx, TABLE_OBJECTS, member);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    set_user_value_from(L, 1, -2);
    become_reference(extension(member), outside);
  }
  lua_pop(L, 1);
}
