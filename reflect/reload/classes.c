/* Carries objects of C++ classes, whose bytes alone cannot be moved.

   The next object is always constructed first, by the next library. Then each part of it that is a
   class and keeps its layout is replaced by the old part, which the old library moves there. So
   every object stays whole, and each library destroys only what has its own layout. */
#include "reflect/object/list.h"
#include "reflect/object/standard.h"
#include "reflect/object/value.h"
#include "reflect/reload/transaction.h"

#define NAME(type) alb_spell(type, false, false, (char[ALB_SPELLING_SIZE]){0})
#define LABEL(field) alb_field_label(field, "a value", (char[ALB_SPELLING_SIZE]){0})

/* The object layer's messages name no place. */
static bool refuse_at(alb_reload *reload, const alb_field *field) {
  alb_error cause = *reload->error;
  if (cause.status == ALB_ERROR_MEMORY) return false;
  reload->error->status = ALB_OK;
  return alb_refuse(reload, "%s: %s", LABEL(field), cause.message);
}

/* ---- Changes that can be undone ---- */

static void destroy_made(alb_registry *registry, const alb_change *change) {
  (void)registry;
  alb_destroy_sources(change->type, change->at, change->count);
}

static void put_back(alb_registry *registry, const alb_change *change) {
  alb_force_move(registry, change->type, change->old, change->at, 1);
}

static void undo_move(alb_registry *registry, const alb_change *change) {
  alb_destroy_sources(change->type, change->old, 1);
  put_back(registry, change);
}

/* Leaves no value at `at`. Gives where the value waits to be destroyed, or NULL. */
static char *set_aside(alb_reload *reload, const alb_type *type, char *at) {
  static const alb_change_kind kind = {destroy_made, put_back};
  char *spare = alb_edit_allocate(&reload->edit, type->size, type->align);
  if (!spare || !alb_prepare(&reload->edit) ||
      !alb_move_values(reload->registry, type, spare, at, 1, reload->error))
    return NULL;
  alb_note(&reload->edit, (alb_change){&kind, type, .at = spare, .old = at, .count = 1});
  return spare;
}

static bool construct(alb_reload *reload, const alb_type *type, char *at, size_t count) {
  static const alb_change_kind kind = {.undo = destroy_made};
  if (!alb_prepare(&reload->edit) || !alb_construct_values(type, at, count, reload->error))
    return false;
  alb_note(&reload->edit, (alb_change){&kind, type, .at = at, .count = (uint32_t)count});
  return true;
}

/* ---- Which classes can be carried ---- */

/* Such a destructor may free what the next object has taken over. */
static const alb_type *with_own_destructor(const alb_type *type, bool in_members) {
  if (!alb_runs_operations(type)) return NULL;
  if (type->kind == ALB_KIND_ARRAY) return with_own_destructor(type->target, in_members);
  if (alb_holds_elements_within(type)) return with_own_destructor(type->fields->element, true);
  if (type->standard) return NULL;
  if (alb_has_destructor(type) && !type->is_tuple &&
      !(type->operations->flags & ALB_CLASS_IMPLICIT_DESTROY))
    return type;
  const alb_type *found = NULL;
  for (size_t i = 0; !found && i < alb_base_count(type); i++)
    found = with_own_destructor(alb_base_type(type, i), in_members);
  for (size_t i = 0; !found && in_members && i < type->count; i++)
    found = with_own_destructor(type->fields[i].type, true);
  return found;
}

static bool hides_members(const alb_type *type) {
  for (size_t i = 0; type->cxx && i < type->cxx->base_count; i++)
    if (type->cxx->bases[i].is_virtual || hides_members(type->cxx->bases[i].type)) return true;
  return type->partial;
}

/* C++ may have plain pointers to the objects in it. */
static bool holds_objects(const alb_type *type, char *at) {
  if (!alb_runs_operations(type)) return false;
  if (alb_is_smart_pointer(type)) return alb_held_object(type, at);
  if (alb_is_std_list(type)) {
    const alb_type *element = type->fields->element;
    return alb_is_record(element) && !alb_is_std_text(element) &&
           alb_element_count(&(alb_cursor){type->fields->type, at, .field = type->fields});
  }
  for (size_t i = 0; i < type->count; i++)
    if (type->kind == ALB_KIND_ARRAY
            ? holds_objects(type->target, at + i * type->target->size)
            : holds_objects(type->fields[i].type, at + type->fields[i].offset))
      return true;
  return false;
}

bool alb_check_changed_class(alb_reload *reload, const alb_pair_cursor *at) {
  const alb_pair *pair = at->pair;
  const alb_type *owner = with_own_destructor(pair->old, false);
  if (!owner) owner = with_own_destructor(pair->next, false);
  if (owner)
    return alb_refuse(reload, "%s has changed, but %s has a destructor of its own", NAME(pair->old),
                      owner == pair->old || owner == pair->next ? "it" : owner->name);
  if (hides_members(pair->old))
    return alb_refuse(reload, "%s has changed, but it has members that are not reflected",
                      NAME(pair->old));
  for (const alb_field_pair *move = pair->moves; move < pair->moves + pair->move_count; move++)
    if (!move->next && holds_objects(move->old->type, at->from + move->old->offset))
      return alb_refuse(reload, "%s is removed, but it holds objects: empty it first",
                        LABEL(move->old));
  return true;
}

/* What a lambda captures is not described, so it may have changed. A script's function has only a
   pointer to its callee. */
bool alb_check_std_function(alb_reload *reload, const alb_pair_cursor *at) {
  const alb_type *type = at->pair->old;
  const alb_container *code = &type->std_code->container;
  if (!code->count(at->from, 0) || code->get(at->from, 0, 0)) return true;
  for (size_t i = 0; i < type->size; i += sizeof(void *))
    if (alb_in_image(reload->old_image, (uintptr_t)alb_load_pointer(at->from + i)))
      return alb_refuse(reload, "%s holds a std::function of the old library: empty it first",
                        LABEL(at->old));
  return true;
}

/* ---- Objects ---- */

bool alb_move_classes(alb_reload *reload, alb_pair_cursor at, size_t count) {
  static const alb_change_kind kind = {.undo = undo_move};
  const alb_type *type = at.pair->old, *owner = with_own_destructor(type, true);
  if (reload->copies_for_hook)
    return alb_refuse(reload, "a migrate hook cannot read %s: it is a C++ class", LABEL(at.old));
  if (owner)
    return alb_refuse(reload,
                      "%s would have to move, but %s has a destructor of its own: hold it by a "
                      "pointer",
                      LABEL(at.old), owner->name);
  for (; count--; alb_next_element(&at)) {
    char *to = (char *)at.to;
    if (!set_aside(reload, at.pair->next, to) || !alb_prepare(&reload->edit) ||
        !alb_move_construct(type, to, at.from, reload->error))
      return refuse_at(reload, at.old);
    alb_note(&reload->edit, (alb_change){&kind, type, .at = to, .old = at.from});
  }
  return true;
}

bool alb_construct_region(alb_reload *reload, const alb_region *region) {
  static const alb_change_kind ending = {.commit = destroy_made};
  if (!alb_has_class(region->pair) || region->kind == REGION_GLOBAL || region->is_from_new)
    return true;
  if (!construct(reload, region->pair->next, region->to, region->count) ||
      !alb_prepare(&reload->edit))
    return refuse_at(reload, region->via);
  alb_note(&reload->edit, (alb_change){&ending, region->pair->old, .at = alb_region_start(region),
                                       .count = (uint32_t)region->count});
  return true;
}

static void delete_object(alb_registry *registry, const alb_change *change) {
  (void)registry;
  alb_deleter_of(change->type)(change->at);
}

static bool note_deletion(alb_reload *reload, const alb_change_kind *kind, const alb_type *type,
                          char *object) {
  alb_note(&reload->edit, (alb_change){kind, type, .at = object});
  return alb_prepare(&reload->edit);
}

bool alb_place_with_new(alb_reload *reload, alb_region *region) {
  static const alb_change_kind starting = {.undo = delete_object},
                               ending = {.commit = delete_object};
  const alb_pair *pair = region->pair;
  int owner = alb_contents_kind(region->via);
  bool is_sole =
      owner ? owner == ALB_STD_UNIQUE && (region->via->owner->std_code->flags & ALB_STD_DELETES)
            : region->via && region->count == 1;
  if (!is_sole || !alb_deleter_of(pair->old) || !alb_deleter_of(pair->next))
    return alb_refuse(reload, "%s has changed, but %s owns one that cannot move", NAME(pair->old),
                      owner         ? region->via->owner->name
                      : region->via ? LABEL(region->via)
                                    : "a script");
  if (!alb_prepare(&reload->edit)) return false;
  if (!(region->to = alb_new_object(pair->next, NULL, reload->error))) return false;
  return note_deletion(reload, &starting, pair->next, region->to) &&
         note_deletion(reload, &ending, pair->old, alb_region_start(region));
}

/* ---- Standard containers whose elements have changed ---- */

static alb_cursor contents_at(const alb_field *contents, char *at) {
  return (alb_cursor){contents->type, at, .field = contents};
}

static bool add_elements(alb_reload *reload, const alb_rebuild *rebuild, const alb_cursor *old,
                         alb_cursor *next, size_t count) {
  alb_edit at_once = {reload->registry, .error = reload->error};
  alb_key key;
  for (size_t i = 0; rebuild->key && i < count; i++) {
    if (!alb_convert_key(reload, rebuild, old, i, &key)) return false;
    if (alb_find_entry(next, &key)) return alb_refuse(reload, "two keys have become the same");
    if (!alb_add_entry(&at_once, next, &key, NULL)) return false;
  }
  if (next->field->owner->standard == ALB_STD_ARRAY)
    return count <= alb_element_count(next) || alb_refuse(reload, "it has become shorter");
  return rebuild->key || !count || alb_resize_list(&at_once, next, count);
}

/* If the container keeps its layout, the old one has been moved to `owner`, or has stayed there. */
bool alb_rebuild_standard(alb_reload *reload, alb_rebuild *rebuild, char *owner) {
  const alb_pair *pair = rebuild->owner;
  alb_cursor old = contents_at(rebuild->move->old, pair->same ? owner : rebuild->old_owner),
             next = contents_at(rebuild->move->next, owner);
  size_t count = alb_element_count(&old);
  if (!alb_find_old_elements(reload, rebuild, &old, count)) return false;
  char *spare = set_aside(reload, pair->same ? pair->old : pair->next, owner);
  if (pair->same) old.at = spare;
  if (!spare || !construct(reload, pair->next, owner, 1) ||
      !add_elements(reload, rebuild, &old, &next, count))
    return refuse_at(reload, rebuild->holder);
  rebuild->done = true;
  for (size_t i = 0; i < count; i++) {
    alb_key key;
    if (rebuild->key && !alb_convert_key(reload, rebuild, &old, i, &key)) return false;
    rebuild->elements[i]->to =
        rebuild->key ? alb_find_entry(&next, &key) : alb_element_at(&next, i);
    if (!alb_convert_region(reload, rebuild->elements[i])) return false;
  }
  return true;
}
