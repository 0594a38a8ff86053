/* Casts between C++ classes, and runs their code under a guard. */
#include "reflect/registry/class.h"

#include "reflect/registry/load/load.h"
#include "reflect/registry/scalar.h"

int alb_base_distance(const alb_type *type, const alb_type *base) {
  if (!type) return -1;
  type = alb_completed(type);
  if (alb_same_type(type, base)) return 0;
  int best = -1;
  for (size_t i = 0; i < alb_base_count(type); i++) {
    int distance = alb_base_distance(alb_base_type(type, i), base);
    if (distance >= 0 && (best < 0 || distance + 1 < best)) best = distance + 1;
  }
  return best;
}

static void *direct_base(const alb_type *type, size_t index, void *object) {
  const alb_class *class = type->cxx;
  if (!class) return object;
  if (!class->bases[index].is_virtual) return (char *)object + class->bases[index].offset;
  return class->desc ? class->desc->bases[index].cast(object, false) : NULL;
}

void *alb_upcast(const alb_type *type, const alb_type *base, void *object) {
  if (!type || !object) return NULL;
  type = alb_completed(type);
  if (alb_same_type(type, base)) return object;
  for (size_t i = 0; i < alb_base_count(type); i++)
    if (alb_inherits(alb_base_type(type, i), base))
      return alb_upcast(alb_base_type(type, i), base, direct_base(type, i, object));
  return NULL;
}

bool alb_base_offset(const alb_type *type, const alb_type *base, size_t *offset) {
  *offset = 0;
  if (alb_derives_from(type, base)) return true;
  for (size_t i = 0; type && type->cxx && i < type->cxx->base_count; i++) {
    const alb_base *direct = &type->cxx->bases[i];
    if (direct->is_virtual || !alb_base_offset(direct->type, base, offset)) continue;
    *offset += direct->offset;
    return true;
  }
  return false;
}

alb_value alb_base_at(alb_value object, size_t index) {
  if (!object.type || index >= alb_base_count(object.type)) return (alb_value){0};
  return (alb_value){alb_base_type(object.type, index),
                     object.address ? direct_base(object.type, index, object.address) : NULL};
}

const alb_subclass_desc *alb_subclass_of(const alb_function *constructor) {
  const alb_part *part = constructor->module->lasting;
  const alb_type *made = constructor->signature->target->target;
  if (!part || !made || *alb_last_part(constructor->name) != '<') return NULL;
  const alb_cxx_desc *cxx = part->desc->cxx;
  for (const alb_class_desc *class = cxx->classes; class < cxx->classes + cxx->class_count;
       class ++)
    if (part->locals[alb_local_desc(part->desc, class->type) - part->desc->types] == made)
      return class->subclass;
  return NULL;
}

/* ---- The dynamic type ---- */

static bool is_dynamic(const alb_type *type) {
  return type->cxx && type->cxx->desc && (type->cxx->flags & ALB_CLASS_DYNAMIC);
}

/* A class that has the base twice is accepted only if casting up leads to the same part again. */
static void *cast_down(const alb_type *derived, alb_value known, alb_value first) {
  const alb_class *class = derived->cxx;
  for (size_t i = 0; class && class->desc && i < class->base_count; i++) {
    if (class->bases[i].type != known.type) continue;
    void *object = class->desc->bases[i].cast(known.address, true);
    return alb_upcast(derived, first.type, object) == first.address ? object : NULL;
  }
  return NULL;
}

static alb_value step_down(const alb_registry *registry, alb_value known, alb_value first) {
  for (size_t m = 0; m < registry->modules.count; m++) {
    const alb_list *types = &((const alb_module *)registry->modules.items[m])->types;
    for (size_t i = 0; i < types->count; i++) {
      void *object = cast_down(types->items[i], known, first);
      if (object) return (alb_value){types->items[i], object};
    }
  }
  return (alb_value){0};
}

static alb_value search_down(const alb_registry *registry, alb_value first) {
  alb_value known = first;
  while (is_dynamic(known.type) && known.type->derived_size) {
    alb_value next = step_down(registry, known, first);
    if (!next.type) break;
    known = next;
  }
  return known;
}

/* A polymorphic object starts with a pointer to a table of virtual methods. That pointer differs
   for each class and each part of it, so it is the key to what an earlier search found. */
alb_value alb_dynamic_type(const alb_type *type, void *object) {
  if (!object || !is_dynamic(type) || !type->derived_size) return (alb_value){type, object};
  const alb_module *module = type->cxx->provider;
  const void *table = alb_load_pointer(object);
  uint64_t hash = ((uintptr_t)table ^ (uintptr_t)type) * UINT64_C(0x9E3779B97F4A7C15);
  alb_downcast *known = &module->downcasts[(hash >> 32) % ALB_DOWNCASTS];
  if (known->table != table || known->from != type || known->epoch != module->registry->epoch) {
    alb_value found = search_down(module->registry, (alb_value){type, object});
    *known = (alb_downcast){table, type, found.type, (int)((char *)found.address - (char *)object),
                            module->registry->epoch};
  }
  return (alb_value){known->to, (char *)object + known->distance};
}

/* ---- Exceptions ---- */

void alb_describe_exception(char *text, size_t size, const char *type, const char *what) {
  (void)snprintf(text, size, "%s%s%s", type ? type : "an exception of unknown type",
                 what ? ": " : "", what ? what : "");
}

typedef struct guarded_call {
  alb_guarded call;
  alb_error *error;
  alb_status status;
} guarded_call;

static void note_exception(alb_guarded *call, const char *type, const char *what) {
  guarded_call *self = (guarded_call *)call;
  self->status = ALB_ERROR_EXCEPTION;
  if (!self->error) return;
  self->error->status = self->status;
  alb_describe_exception(self->error->message, sizeof self->error->message, type, what);
}

bool alb_run_guarded(alb_thunk guard, alb_thunk thunk, unsigned branch, void *result,
                     void *const *args, alb_error *error) {
  guarded_call self = {{thunk, note_exception, branch}, error, ALB_OK};
  const void *argument = &self;
  (guard ? guard : thunk)(ALB_LOAD(alb_address, &argument), result, args);
  return self.status == ALB_OK;
}

/* ---- Refreshing ---- */

void alb_forget_class(alb_type *type) {
  if (!type->cxx) return;
  type->cxx->desc = NULL;
  type->cxx->provider = NULL;
  type->cxx->guard = NULL;
}

static void extend_reach(const alb_type *type, size_t size) {
  for (size_t i = 0; type->cxx && i < type->cxx->base_count; i++) {
    alb_type *base = type->cxx->bases[i].type;
    base->is_base = true;
    if (base->derived_size < size) base->derived_size = size;
    extend_reach(base, size);
  }
}

void alb_gather_class(alb_type *declared) {
  alb_type *type = declared->twin ? declared->twin : declared;
  if (!declared->cxx || type->cxx->desc) return;
  type->cxx->desc = declared->cxx->own_desc;
  type->cxx->provider = declared->module;
  type->cxx->flags = declared->cxx->own_desc->flags;
  type->cxx->guard = declared->module->descriptor->cxx->guard;
  extend_reach(type, type->size);
}
