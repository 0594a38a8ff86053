/* mod.patch: a write of a number that is undone when the mod stops. The patches of one field form a
   stack over the game's own value. Stored pointers need none of this, since their links undo them.

   Taking a patch out may have to run another mod's function, which is not safe at every moment. So
   a change only marks its stack, and alb_settle_patches brings the marked ones up to date. */
#include "bind/convert/convert.h"
#include "bind/mods/api/api.h"
#include "reflect/os/library.h"

enum { PATCH_VALUE = 1, PATCH_OBJECT = 2 }; /* a patch's user values */

/* A field's bytes. All the bits that are not the field's are zero. */
typedef union value {
  char bytes[sizeof(long double)];
  double aligned;
} value;

typedef struct patch {
  registration registration;
  struct patch_stack *stack;
  struct patch *above;
  bool is_function, has_run;
  value given, result; /* of its last run; a constant has only the result */
} patch;

typedef struct patch_stack {
  alb_watch object;
  alb_watch listed, marked; /* in the host's trees, by age */
  alb_mods *host;
  const alb_field *field;
  alb_kind kind; /* these three are the field's, in case a native reload changes it */
  size_t bit_offset, width;
  value own, written; /* the game's value, and what the field was last given */
  patch *lowest;
  char name[];
} patch_stack;

static value load(const alb_field *field, const char *at) {
  value out = {{0}};
  alb_copy_field(field, out.bytes, at);
  return out;
}

static bool same(const value *a, const value *b) {
  return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

static void mark(patch_stack *self) {
  if (!self->marked.linked) alb_watch_insert(&self->host->marked_patches, &self->marked);
}

/* Leaves the field as it is. The stack is freed when it is next settled. */
static void abandon(patch_stack *self) {
  alb_watch_remove(&self->host->registry->watches, &self->object);
  while (self->lowest) alb_undo_registration(&self->lowest->registration);
  mark(self);
}

static void object_ended(alb_watch *watch) { abandon(ALB_OUTER(patch_stack, object, watch)); }

static const alb_watcher patch_watcher = {.ended = object_ended};

/* The field's address, if it still holds `expected`. Else the game has written it, which stands. */
static char *find_field(patch_stack *self, const value *expected) {
  char *record = alb_watched_address(&self->object);
  value present = record ? load(self->field, record + self->field->offset) : *expected;
  if (record && same(&present, expected)) return record + self->field->offset;
  abandon(self);
  return NULL;
}

static void take_out(registration *undone) {
  patch *self = (patch *)undone, **link = &self->stack->lowest;
  while (*link != self) link = &(*link)->above;
  *link = self->above;
  mark(self->stack);
}

static size_t order_of(const patch *self) { return self->registration.owner->mod->order; }

static void put_in(patch *self) {
  alb_mods *host = self->stack->host;
  patch **link = &self->stack->lowest;
  while (*link && order_of(*link) <= order_of(self)) link = &(*link)->above;
  self->above = *link;
  *link = self;
  if (order_of(self) >= host->patchers) host->patchers = order_of(self) + 1;
  mark(self->stack);
}

/* ---- Settling ---- */

static value convert(lua_State *L, int index, const object *record, const alb_field *field) {
  error_path where = alb_field_path(record, field);
  value out = {{0}};
  alb_write_scalar(&where, out.bytes, alb_to_scalar(L, index, &where));
  return out;
}

static int run_function(lua_State *L) {
  patch *self = lua_touserdata(L, 1);
  if (!alb_push_registration(L, &self->registration)) return 0;
  lua_getiuservalue(L, 2, PATCH_OBJECT);
  lua_getiuservalue(L, 2, PATCH_VALUE);
  lua_copy(L, -1, ALB_JAIL_CULPRIT);
  alb_push_number_field(L, self->stack->field, self->given.bytes);
  lua_call(L, 1, 1);
  if (self->registration.link)
    self->result = convert(L, 4, lua_touserdata(L, 3), self->stack->field);
  return 0;
}

static bool is_in_force(const patch *self) {
  const instance *owner = self->registration.owner, *starting = owner->host->starting;
  return owner->live && !alb_jail_failed(owner->jail) &&
         !(starting && order_of(self) > starting->mod->order);
}

/* Gives the lowest patch whose function must run again, or else NULL and the field's value. */
static patch *first_stale(const patch_stack *self, value *beneath) {
  *beneath = self->own;
  for (patch *each = self->lowest; each; each = each->above) {
    if (!is_in_force(each)) continue;
    if (each->is_function && !(each->has_run && same(&each->given, beneath))) return each;
    *beneath = each->result;
  }
  return NULL;
}

/* A function may change the stack or end the object, so each run is followed by a new look. */
static void settle(patch_stack *self) {
  for (char *at; (at = find_field(self, &self->written));) {
    value beneath;
    patch *stale = first_stale(self, &beneath);
    if (!stale) {
      alb_copy_field(self->field, at, beneath.bytes);
      self->written = beneath;
      return;
    }
    stale->has_run = true;
    stale->given = stale->result = beneath;
    alb_call_mod(stale->registration.owner, run_function, stale);
  }
}

void alb_settle_patches(alb_mods *host) {
  if (host->settles_patches || host->lifts) return;
  host->settles_patches = true;
  while (host->marked_patches) {
    patch_stack *self = ALB_OUTER(patch_stack, marked, alb_watch_from(host->marked_patches, 0, 0));
    settle(self);
    alb_watch_remove(&host->marked_patches, &self->marked);
    if (self->lowest) continue;
    alb_watch_remove(&host->registry->watches, &self->object);
    alb_watch_remove(&host->patches, &self->listed);
    alb_free(host->memory, self, sizeof *self + strlen(self->name) + 1);
  }
  host->settles_patches = false;
}

static void visit_stacks(alb_mods *host, void (*visit)(patch_stack *)) {
  for (alb_watch *at = alb_watch_from(host->patches, 0, 0); at;
       at = alb_watch_after(host->patches, at))
    visit(ALB_OUTER(patch_stack, listed, at));
}

void alb_set_starting(alb_mods *host, const mod *m, instance *starting) {
  host->starting = starting;
  if (m->order < host->patchers) visit_stacks(host, mark);
  alb_settle_patches(host);
}

static void restack(patch_stack *self) {
  patch *each = self->lowest;
  self->lowest = NULL;
  for (patch *next; each; each = next) {
    next = each->above;
    put_in(each);
  }
}

void alb_reorder_patches(alb_mods *host) {
  host->patchers = 0;
  visit_stacks(host, restack);
}

/* ---- Saving, loading and native reload ---- */

static void lift(patch_stack *self) {
  char *at = find_field(self, &self->written);
  if (at) alb_copy_field(self->field, at, self->own.bytes);
}

static void put_back(patch_stack *self) {
  char *at = find_field(self, &self->own);
  if (at) alb_copy_field(self->field, at, self->written.bytes);
}

/* Another thread must not touch the game's objects, so its saves lift nothing. */
void alb_lift_patches(alb_listener *listener, bool lifts) {
  alb_mods *host = ALB_OUTER(alb_mods, listener, listener);
  if (alb_thread_id() != atomic_load(&host->thread)) return;
  if (lifts ? !host->lifts++ : !--host->lifts) visit_stacks(host, lifts ? lift : put_back);
}

static size_t width_of(const alb_field *field) {
  return field->bit_width ? field->bit_width : 8 * field->type->size;
}

static void refresh(patch_stack *self) {
  const alb_field *now = self->object.linked ? alb_find_field(self->object.type, self->name) : NULL;
  if (now && now->type->kind == self->kind && now->bit_offset == self->bit_offset &&
      width_of(now) == self->width)
    self->field = now;
  else
    abandon(self);
}

void alb_refresh_patches(alb_mods *host) { visit_stacks(host, refresh); }

/* ---- mod.patch ---- */

static bool is_in_union(const object *o, const alb_field *field) {
  if (field->roles & (ALB_ROLE_TAG | ALB_ROLE_OVERLAPS)) return true;
  for (; o; o = parent_of(o))
    if (o->kind == KIND_VARIANT || (o->flags & FLAG_MASKED)) return true;
  return false;
}

static const alb_field *check_field(lua_State *L, object *record) {
  luaL_checktype(L, 2, LUA_TSTRING);
  const alb_field *field = alb_require_member(L, NULL, record->class, 2).field;
  if (!field)
    alb_raise(L, "mod.patch: %s.%s is no field", record->class->type->name, lua_tostring(L, 2));
  error_path where = alb_field_path(record, field);
  alb_require_writable(L, record, &where);
  if (alb_is_protected(field)) alb_raise_at(L, &where, "read-only");
  if (!is_number(field->type))
    alb_raise_at(L, &where, "only a number, a boolean or an enum can be patched%s",
                 alb_is_record(field->type) ? ": patch each of its fields" : "");
  if (is_in_union(record, field)) alb_raise_at(L, &where, "a part of a union cannot be patched");
  return field;
}

/* It allocates nothing of Lua's, so the object stays alive. */
static patch_stack *stack_for(lua_State *L, object *record, const alb_field *field) {
  alb_mods *host = instance_of(L)->host;
  char *address = alb_require(L, record);
  size_t length = strlen(field->name);
  alb_watch watch = alb_watch_game_object(host, record->class->type, address, &patch_watcher);
  watch.key =
      (uintptr_t)(alb_hash(field->name, length) + (uintptr_t)field->owner + (uintptr_t)host);
  alb_watch *found = alb_watch_find(host->registry->watches, watch.address, watch.id, watch.key);
  patch_stack *self = found ? ALB_OUTER(patch_stack, object, found) : NULL;
  if (self && find_field(self, &self->written)) return self;
  if (!(self = alb_allocate(host->memory, sizeof *self + length + 1))) alb_raise_memory(L);
  self->object = watch;
  self->listed.id = self->marked.id = ++host->serial;
  self->host = host;
  self->field = field;
  self->kind = field->type->kind;
  self->bit_offset = field->bit_offset;
  self->width = width_of(field);
  self->own = self->written = load(field, address + field->offset);
  memcpy(self->name, field->name, length);
  alb_watch_insert(&host->registry->watches, &self->object);
  alb_watch_insert(&host->patches, &self->listed);
  return self;
}

int alb_mod_patch(lua_State *L) {
  alb_mods *host = instance_of(L)->host;
  object *record = alb_check_game_object(L, 1, "mod.patch");
  const alb_field *field = check_field(L, record);
  luaL_checkany(L, 3);
  if (host->settles_patches || host->lifts)
    alb_raise(L, "mod.patch cannot be called from a patch's function, or during a save or a load");
  bool is_function = lua_isfunction(L, 3);
  if (is_function) alb_check_handler(L, 3);
  value constant = is_function ? (value){{0}} : convert(L, 3, record, field);
  patch *made = alb_new_registration(L, sizeof *made, PATCH_OBJECT, 3);
  set_user_value_from(L, PATCH_OBJECT, 1);
  made->is_function = is_function;
  made->result = constant;
  made->stack = stack_for(L, record, field);
  alb_add_registration(&made->registration, take_out);
  put_in(made);
  alb_settle_patches(host);
  alb_jail_charge(L, 0);
  return 1;
}
