/* Finds the objects to carry over: the factory's objects, globals, roots, what participants hold,
   and then all that their pointers reach. Lists serve as queues, so nothing recurses along
   pointers. */
#include "reflect/object/ffi.h"
#include "reflect/object/standard.h"
#include "reflect/registry/class.h"
#include "reflect/reload/transaction.h"

enum { FIRST_ADDRESS = 4096 }; /* below it, a pointer is a marker */

static alb_pair *own_pair(alb_reload *reload, const alb_type *type) {
  const alb_type *next = alb_next_type(reload, type);
  return next ? alb_pair_of(reload, type, next) : NULL;
}

size_t alb_held_size(const alb_pair *pair, const alb_held *held) {
  const alb_field_pair *tail = pair && held->count == 1 ? alb_flexible_member(pair) : NULL;
  size_t size = held->type->size;
  if (held->size) return held->size;
  if (size && held->count > ALB_MAX_SIZE / size) return SIZE_MAX;
  size_t count = tail ? alb_member_count(pair, tail, held->address) : ALB_UNCOUNTED;
  if (count == ALB_UNCOUNTED) return held->count * size;
  if (count > ALB_MAX_SIZE) return SIZE_MAX;
  size_t end = tail->old->offset + count * tail->old->type->target->size;
  return end > size ? end : size;
}

static bool add(alb_reload *reload, alb_region region, const alb_held *held) {
  region.type = held->type;
  region.count = held->count;
  size_t size = alb_held_size(region.pair, held);
  if (region.room > held->count)
    size = alb_held_size(NULL, &(alb_held){NULL, held->type, region.room, 0});
  return !alb_failed(reload) && alb_add_region(reload, region, (uintptr_t)held->address, size);
}

static bool add_global(alb_reload *reload, const alb_variable *old) {
  const alb_field *field = &old->field;
  const alb_variable *next = alb_related(reload, old, RELATION_NEXT);
  bool is_const =
      field->is_const || (field->type->kind == ALB_KIND_ARRAY && field->type->target_const);
  alb_region region = {.kind = REGION_FIXED, .via = field};
  if (!alb_in_image(reload->old_image, (uintptr_t)old->address)) {
    if (is_const || (old->module != reload->old && !(field->type->traits & ALB_TRAIT_POINTER)))
      return true;
    region.pair =
        next ? alb_pair_of(reload, field->type, next->field.type) : own_pair(reload, field->type);
  } else if (next && !next->is_constant && next->address) {
    is_const |= alb_constant_room(reload->next_image, (uintptr_t)next->address) > 0;
    region.kind = is_const || next->field.is_const ? REGION_CONSTANT : REGION_GLOBAL;
    region.pair = alb_pair_of(reload, field->type, next->field.type);
    region.to = next->address;
  } else {
    region.kind = REGION_CONSTANT;
    if (!is_const &&
        !alb_reload_warn(reload, "%s is removed, and its value is dropped", field->name))
      return false;
  }
  return add(reload, region, &(alb_held){old->address, field->type, 1, field->type->size});
}

/* A script may refer to the registry's copy of a constant struct or array. */
static bool add_constant(alb_reload *reload, const alb_variable *old) {
  const alb_variable *next = alb_related(reload, old, RELATION_NEXT);
  const alb_type *type = old->field.type;
  if (old->module != reload->old || !(alb_is_record(type) || type->kind == ALB_KIND_ARRAY))
    return true;
  alb_region region = {.kind = REGION_CONSTANT, .to = next ? next->address : NULL};
  region.pair = region.to ? alb_pair_of(reload, type, next->field.type) : NULL;
  return add(reload, region, &(alb_held){old->address, type, 1, type->size});
}

/* An entry is NULL only for a constant that has not been used yet. */
static bool add_globals(alb_reload *reload, const alb_module *module) {
  for (size_t i = 0; i < module->variables.count; i++) {
    const alb_variable *variable = module->variables.items[i];
    if (variable && variable->address &&
        !(variable->is_constant ? add_constant : add_global)(reload, variable))
      return false;
  }
  return true;
}

static bool add_created(alb_reload *reload, const alb_watch *tree) {
  for (; tree; tree = tree->right) {
    alb_region region = {.kind = REGION_FACTORY, .pair = own_pair(reload, tree->type)};
    if (!add_created(reload, tree->left) ||
        !add(reload, region, &(alb_held){(void *)tree->address, tree->type, 1, tree->size}))
      return false;
  }
  return true;
}

/* The pointers in one that has ended lead nowhere. */
static bool add_masters(alb_reload *reload) {
  for (alb_master *master = reload->registry->masters.first; master; master = master->next) {
    if (!alb_is_master_needed(reload->registry, master) ||
        (alb_has_ended(master) && !master->is_stored))
      continue;
    alb_region region = {
        .kind = REGION_MASTER, .pair = own_pair(reload, master->type), .master = master};
    if (!region.pair) master->is_stored = false;
    if (!region.pair || (alb_has_ended(master) && region.pair->has_pointers)) continue;
    if (!add(reload, region, &(alb_held){master->bytes, master->type, 1, 0})) return false;
  }
  return !alb_failed(reload);
}

/* A closure's fallback is the function that an override replaced, and will put back. It matters
   only if a field holds the closure, so it is optional. */
static bool add_fallbacks(alb_reload *reload) {
  for (alb_closure *closure = reload->registry->closures; closure; closure = closure->next) {
    void *fallback = alb_load_pointer(&closure->fallback);
    if (!alb_carry_pointer(reload, &closure->fallback, closure->signature) ||
        (fallback && !alb_relate(reload, closure->code, RELATION_FALLBACK, fallback)))
      return false;
  }
  return true;
}

bool alb_discover_sources(alb_reload *reload) {
  const alb_module *module;
  if (!add_globals(reload, reload->old)) return false;
  for (size_t m = 0; (module = alb_module_at(reload->registry, m)); m++)
    if (module != reload->old && module != reload->next && !add_globals(reload, module))
      return false;
  return add_created(reload, reload->registry->created) && add_masters(reload) &&
         add_fallbacks(reload);
}

static bool add_roots(alb_reload *reload) {
  const char *name;
  for (size_t i = 0; (name = alb_root_at(reload->registry, i)); i++) {
    alb_value root = alb_find_root(reload->registry, name);
    alb_region region = {.kind = REGION_FIXED, .pair = own_pair(reload, root.type), .name = name};
    if (!add(reload, region, &(alb_held){root.address, root.type, 1, 0})) return false;
  }
  return true;
}

static bool is_followed(const alb_reload *reload, const alb_slot *slot) {
  const alb_type *target = slot->target;
  uintptr_t address = (uintptr_t)slot->value;
  if (!target || !slot->region || slot->region->absorbed) return false;
  if (!target->size && !(alb_is_record(target) && target->count)) return false;
  if (address < FIRST_ADDRESS || address > UINTPTR_MAX - FIRST_ADDRESS) return false;
  if (target->kind == ALB_KIND_CHAR && !slot->counted) return false;
  if (alb_region_at(reload, address)) return true;
  if (alb_in_image(reload->old_image, address) || address % target->align) return false;
  return slot->owned || !alb_region_ending_at(reload, address, target);
}

/* Gives the type of an object that loading made, or NULL. Ask only about an owned pointer: the
   record of any other may be stale. */
static const alb_type *loaded_type(const alb_reload *reload, const alb_type *declared,
                                   void *owned) {
  return alb_origin_of(reload->registry, owned) == ALB_ORIGIN_OWNED
             ? alb_owned_type(reload->registry, declared, owned)
             : NULL;
}

static bool add_loaded(alb_reload *reload, const alb_type *type, void *object) {
  return add(reload, (alb_region){.kind = REGION_FACTORY, .pair = own_pair(reload, type)},
             &(alb_held){object, type, 1, 0});
}

/* An owner decides the next type of what it owns. Any other object keeps its own type. */
static bool follow(alb_reload *reload, const alb_slot *slot) {
  if (!is_followed(reload, slot)) return true;
  const alb_type *loaded =
      slot->owned && !slot->counted ? loaded_type(reload, slot->target, slot->value) : NULL;
  if (loaded) return add_loaded(reload, loaded, slot->value);
  alb_value object = {slot->target, slot->value};
  if (slot->target->cxx && !slot->counted) object = alb_dynamic_type(slot->target, slot->value);
  const alb_type *target = object.type, *next = alb_completed(slot->next_target);
  alb_region region = {.kind = slot->owned ? REGION_HEAP : REGION_FIXED,
                       .room = slot->room,
                       .room_hint = slot->room_hint,
                       .via = slot->field};
  region.is_from_new =
      slot->owned && (alb_contents_kind(slot->field) || (!slot->counted && alb_needs_new(target)));
  bool decides =
      target == slot->target && next->size && (slot->owned || !target->module || !*target->name);
  region.pair = decides ? alb_pair_of(reload, target, next) : own_pair(reload, target);
  if (!slot->owned &&
      (!slot->count || (region.pair && region.pair->same && !region.pair->has_pointers)))
    return !alb_failed(reload);
  return add(reload, region, &(alb_held){object.address, target, slot->count, 0});
}

/* Owned pointers are followed first, since they tell how large a block is, and that it may move. */
bool alb_discover_rest(alb_reload *reload) {
  const alb_list *regions = &reload->regions, *slots = &reload->slots;
  size_t scanned = 0, owned = 0, others = 0;
  if (!add_roots(reload)) return false;
  for (bool fine = true; fine;) {
    if (scanned < regions->count) {
      fine = alb_scan_region(reload, regions->items[scanned++]);
    } else if (owned < slots->count) {
      const alb_slot *slot = slots->items[owned++];
      fine = !slot->owned || follow(reload, slot);
    } else if (others < slots->count) {
      const alb_slot *slot = slots->items[others++];
      fine = slot->owned || follow(reload, slot);
    } else {
      return true;
    }
  }
  return false;
}

bool alb_carry_value(alb_reload *reload, const alb_held *value, void *room) {
  alb_region region = {.kind = REGION_VALUE, .pair = own_pair(reload, value->type), .to = room};
  return add(reload, region, value);
}

bool alb_carry_reference(alb_reload *reload, const alb_held *object, bool owned) {
  alb_region region = {.kind = owned ? REGION_HEAP : REGION_FIXED};
  if (!object->type->size || alb_in_image(reload->old_image, (uintptr_t)object->address))
    return true;
  const alb_type *loaded =
      owned && object->count == 1 ? loaded_type(reload, object->type, object->address) : NULL;
  if (loaded) return add_loaded(reload, loaded, object->address);
  region.pair = own_pair(reload, object->type);
  region.is_from_new = owned && alb_is_cxx(object->type);
  if (region.pair && region.pair->same && !region.pair->has_pointers) return true;
  return add(reload, region, object);
}

bool alb_carry_pointer(alb_reload *reload, void *variable, const alb_type *target) {
  if (target) target = alb_completed(target);
  alb_slot slot = {NULL,   (uintptr_t)variable, alb_load_pointer(variable), target,
                   target, .optional = true};
  return alb_add_slot(reload, &slot);
}
