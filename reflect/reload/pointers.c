/* Gives each pointer its next value. A pointer into the old library must not dangle. So its target
   is found again by name, or its text is copied, or the reload is refused. */
#include "reflect/reload/transaction.h"

static bool refuse(alb_reload *reload, const alb_slot *slot, const char *format, const char *name) {
  char label[ALB_SPELLING_SIZE], cause[2 * ALB_SPELLING_SIZE], otherwise[ALB_SPELLING_SIZE];
  if (slot->optional) return false;
  (void)snprintf(cause, sizeof cause, format, name);
  (void)snprintf(otherwise, sizeof otherwise, "%s of %s",
                 slot->target ? "an element" : "an unreflected member",
                 slot->region && *slot->region->type->name ? slot->region->type->name : "an array");
  return alb_refuse(reload, "%s points to %s", alb_field_label(slot->field, otherwise, label),
                    cause);
}

static bool is_kind(const alb_type *type, alb_kind kind) { return type && type->kind == kind; }

static bool keeps_target(const alb_reload *reload, const alb_slot *slot) {
  return !slot->target || is_kind(slot->target, ALB_KIND_VOID) ||
         is_kind(slot->next_target, ALB_KIND_VOID) ||
         alb_corresponds(reload, slot->target, slot->next_target);
}

static bool fits(const alb_reload *reload, const alb_slot *slot, const alb_function *next) {
  return is_kind(slot->next_target, ALB_KIND_FUNCTION) &&
         alb_corresponds(reload, next->signature, slot->next_target);
}

static bool resolve_reflected(alb_reload *reload, const alb_slot *slot, const alb_function *old,
                              const alb_function *next, char **out) {
  *out = alb_load_pointer(&next->address);
  if (!*out) return refuse(reload, slot, "%s, which the new library lacks", old->name);
  if (fits(reload, slot, next) ||
      (alb_corresponds(reload, old->signature, next->signature) && keeps_target(reload, slot)))
    return true;
  return refuse(reload, slot, "%s, whose signature no longer fits", old->name);
}

static bool copy_text(alb_reload *reload, const alb_slot *slot, size_t room, char **out) {
  const char *end = memchr(slot->value, 0, room);
  size_t length = end ? (size_t)(end - slot->value) : room;
  if (slot->counted && slot->count > length) length = slot->count < room ? slot->count : room;
  *out = alb_arena_text(&reload->reloader->handle_store->arena, slot->value, length);
  return *out || alb_refuse_for_memory(reload);
}

/* A constant that is not reflected has no type but the pointer's. */
static bool resolve_constant(alb_reload *reload, const alb_slot *slot, const alb_image_symbol *old,
                             const alb_image_symbol *next, char **out) {
  size_t offset = (uintptr_t)slot->value - old->address,
         size = slot->target ? slot->target->size : 0;
  const alb_type *type = size ? alb_next_type(reload, alb_completed(slot->next_target)) : NULL;
  bool is_element = type && offset % size == 0 && (old->may_be_smaller || old->size % size == 0);
  if (is_element) offset = offset / size * type->size;
  size_t needed = is_element ? slot->count * type->size : 1;
  bool is_virtual_table = strncmp(old->name, "_ZTV", 4) == 0 && offset == 2 * sizeof(void *);
  *out = (char *)next->address + offset;
  if (!keeps_target(reload, slot) || offset + needed > next->size ||
      (offset && !is_element && !is_virtual_table && old->size != next->size))
    return refuse(reload, slot, "a part of %s that cannot be found again", old->name);
  return true;
}

static bool refuse_missing(alb_reload *reload, const alb_slot *slot, const char *name) {
  if (alb_is_stripped(reload->next_image))
    return refuse(reload, slot, "%s, but the new library is stripped", name);
  return refuse(reload, slot, "%s, which the new library lacks, or has twice", name);
}

/* The user can mend a change of the function's name or signature by declaring it, with no
   restart. */
static bool resolve_unreflected(alb_reload *reload, const alb_slot *slot,
                                const alb_image_symbol *old, char **out) {
  alb_image_symbol next;
  if ((uintptr_t)slot->value != old->address)
    return refuse(reload, slot, "the middle of %s", old->name);
  bool found = alb_symbol_like(reload->next_image, old, &next);
  *out = found ? (char *)next.address : NULL;
  if (found && keeps_target(reload, slot)) return true;
  const alb_function *declared = old->has_namesake ? NULL : alb_newly_reflected(reload, old->name);
  if (declared && (!found || *out == alb_load_pointer(&declared->address))) {
    *out = alb_load_pointer(&declared->address);
    return fits(reload, slot, declared) ||
           refuse(reload, slot, "%s, whose signature no longer fits", old->name);
  }
  if (!found) return refuse_missing(reload, slot, old->name);
  return refuse(
      reload, slot,
      "%s, which may not fit the pointer's new signature: declare it in a reflected header",
      old->name);
}

/* A named array is found again, since C may compare a pointer with it. Other text is copied. A name
   with a dot is one that the compiler made for a literal. */
static bool resolve_text(alb_reload *reload, const alb_slot *slot, size_t room, char **out) {
  uintptr_t address = (uintptr_t)slot->value;
  alb_image_symbol old, next;
  if (!alb_symbol_around(reload->old_image, address, &old) || old.address != address ||
      strchr(old.name, '.') || !alb_symbol_like(reload->next_image, &old, &next) ||
      next.size < slot->count)
    return copy_text(reload, slot, room, out);
  *out = (char *)next.address;
  return true;
}

/* In a DLL, string literals seem to be the tail of the named constant before them. A pointer with
   no type is taken for one if it leads to text, and no pointer into the library follows. */
static bool is_literal_after(const alb_reload *reload, const alb_slot *slot,
                             const alb_image_symbol *old) {
  const char *at = slot->value, *end = (const char *)old->address + old->size;
  if (!old->may_be_smaller || old->is_function || (uintptr_t)at == old->address) return false;
  while (at < end && ((unsigned char)*at >= ' ' || (*at >= '\t' && *at <= '\r'))) at++;
  if (at == end || *at) return false;
  for (at = slot->value; at + sizeof(void *) <= end; at++)
    if (alb_in_image(reload->old_image, (uintptr_t)alb_load_pointer(at))) return false;
  return true;
}

static bool resolve_by_symbol(alb_reload *reload, const alb_slot *slot, char **out) {
  uintptr_t address = (uintptr_t)slot->value;
  size_t room = alb_constant_room(reload->old_image, address);
  alb_image_symbol old, next;
  if (room && is_kind(slot->target, ALB_KIND_CHAR)) return resolve_text(reload, slot, room, out);
  bool may_be_text = !slot->target || is_kind(slot->target, ALB_KIND_VOID);
  if (!alb_symbol_around(reload->old_image, address, &old) ||
      (room && may_be_text && is_literal_after(reload, slot, &old))) {
    if (room && may_be_text && !alb_is_code(reload->old_image, address))
      return copy_text(reload, slot, room, out);
    return refuse(reload, slot, "%s",
                  "something in the old library that has no name: is it stripped?");
  }
  if (!room)
    return refuse(
        reload, slot,
        "%s, a variable that is not carried over: declare it in a reflected header, and restart",
        old.name);
  if (old.is_function) return resolve_unreflected(reload, slot, &old, out);
  if (!alb_symbol_like(reload->next_image, &old, &next))
    return refuse_missing(reload, slot, old.name);
  return resolve_constant(reload, slot, &old, &next, out);
}

static bool resolve_in_image(alb_reload *reload, const alb_slot *slot, char **out) {
  const alb_function *old = alb_related(reload, slot->value, RELATION_FUNCTION);
  const alb_function *next = old ? alb_related(reload, old, RELATION_NEXT) : NULL;
  if (next) return resolve_reflected(reload, slot, old, next, out);
  /* Equal pointers to one text stay equal, whatever their types. */
  bool is_text = is_kind(slot->target, ALB_KIND_CHAR);
  const void *kind = !is_text ? slot->next_target : slot->counted ? (void *)slot->count : NULL;
  *out = alb_map_find(&reload->resolved, slot->value, (uintptr_t)kind);
  return (*out && keeps_target(reload, slot)) ||
         (resolve_by_symbol(reload, slot, out) &&
          alb_reload_put(reload, &reload->resolved, slot->value, kind, *out));
}

/* A function of the host or of a script is not rebuilt, so its arguments must keep their layout. */
static bool keeps_convention(alb_reload *reload, const alb_slot *slot) {
  const alb_type *signature = slot->target;
  for (size_t i = 0; i <= signature->count; i++) {
    const alb_type *type = signature->fields[i].type;
    if (!alb_keeps_layout(reload, type, type)) return false;
  }
  return keeps_target(reload, slot);
}

/* If its signature changes, an override is replaced by the function that it overrode. */
static bool resolve_outside(alb_reload *reload, const alb_slot *slot, char **out) {
  alb_slot earlier = *slot;
  char *next = NULL;
  earlier.value = alb_related(reload, slot->value, RELATION_FALLBACK);
  if (earlier.value && !alb_resolve_slot(reload, &earlier, &next)) return false;
  if (keeps_convention(reload, slot)) return true;
  *out = next;
  return next || refuse(reload, slot, "%s",
                        "a function outside the library, and its signature has changed");
}

bool alb_resolve_slot(alb_reload *reload, const alb_slot *slot, char **out) {
  uintptr_t address = (uintptr_t)slot->value;
  alb_relocation place;
  char name[ALB_SPELLING_SIZE];
  if (alb_in_image(reload->old_image, address) && !alb_region_at(reload, address) &&
      (!alb_next_address(reload, address, slot->target, 0, &place) ||
       alb_constant_room(reload->old_image, address)))
    return resolve_in_image(reload, slot, out);
  *out = slot->value;
  if (is_kind(slot->target, ALB_KIND_FUNCTION)) return resolve_outside(reload, slot, out);
  if (!alb_next_address(reload, address, slot->target, 0, &place))
    return refuse(reload, slot, "%s", "a field or variable that is removed");
  *out = (char *)place.at;
  if (!slot->target || (place.type ? alb_has_member(reload, place.type, 0, slot->next_target)
                                   : keeps_target(reload, slot)))
    return true;
  return refuse(reload, slot, "what is now %s, which its type does not allow",
                alb_spell(place.type ? place.type : slot->target, false, false, name));
}

static bool patch(alb_reload *reload, const alb_slot *slot) {
  const alb_region *region = slot->region;
  char *value = NULL;
  if (region && region->absorbed) return true;
  if (!alb_resolve_slot(reload, slot, &value)) value = NULL;
  if (alb_failed(reload) || value == slot->value) return !alb_failed(reload);
  uintptr_t start = region ? (uintptr_t)alb_region_target(reload, region) : 0;
  if (region && !start) return true; /* it is in a field that is removed */
  void *at = (void *)(start + slot->to);
  if (alb_load_pointer(at) != slot->value) return true; /* a new container has set it */
  bool may_go_back = !region || !region->to || alb_has_class(region->pair);
  if (may_go_back && !alb_keep_bytes(&reload->edit, at, sizeof value, false)) return false;
  alb_store_pointer(at, value);
  return true;
}

bool alb_patch_pointers(alb_reload *reload) {
  for (size_t i = 0; i < reload->slots.count; i++)
    if (!patch(reload, reload->slots.items[i])) return false;
  return true;
}
