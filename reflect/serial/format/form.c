/* Works out the forms of this build's types, each once in a job. */
#include "reflect/serial/format/form.h"

#include "reflect/object/match.h"

/* The second word of a key is this, or else `is_raw` and the address of a tagged union's field. */
enum { KEY_HOOKED = 2 };

static alb_form *add(alb_job *job, const void *key, uint64_t more, alb_form made) {
  alb_form *form = alb_job_allocate(job, sizeof *form, 1);
  if (!form) return NULL;
  *form = made;
  form->index = (uint32_t)ALB_COUNT(alb_form *, job->forms);
  if (form->size > INT32_MAX) return alb_job_fail(job, NULL, "a type is too large to save"), NULL;
  bool kept = alb_job_push(job, &job->forms, (void *)&form, sizeof(alb_form *)) &&
              alb_job_put(job, &job->known, key, more, form);
  return kept ? form : NULL;
}

static alb_form *find_or_add(alb_job *job, const void *key, uint64_t more, alb_form made) {
  alb_form *form = alb_map_find(&job->known, key, more);
  return form ? form : add(job, key, more, made);
}

alb_form *alb_slot_form(alb_job *job) {
  return find_or_add(job, job, 0, (alb_form){.kind = ALB_FORM_SLOT, .size = ALB_SLOT_SIZE});
}

const alb_type *alb_scalar_type(alb_form_kind kind, size_t size) {
  if (kind == ALB_FORM_BOOL) return size == 1 ? alb_builtin(ALB_T_BOOL) : NULL;
  if (kind == ALB_FORM_FLOAT)
    return size == 4 ? alb_builtin(ALB_T_FLOAT) : size == 8 ? alb_builtin(ALB_T_DOUBLE) : NULL;
  for (alb_type_ref ref = ALB_T_INT8 + (kind == ALB_FORM_UINT); ref <= ALB_T_UINT64; ref += 2)
    if (alb_builtin(ref)->size == size) return alb_builtin(ref);
  return NULL;
}

static alb_form *scalar_form(alb_job *job, const alb_type *type, bool is_raw) {
  alb_form_kind kind = type->kind == ALB_KIND_ENUM              ? ALB_FORM_ENUM
                       : type->kind == ALB_KIND_FLOAT           ? ALB_FORM_FLOAT
                       : type->kind == ALB_KIND_BOOL && !is_raw ? ALB_FORM_BOOL
                       : type->is_signed                        ? ALB_FORM_INT
                                                                : ALB_FORM_UINT;
  if (kind != ALB_FORM_ENUM) type = alb_scalar_type(kind, type->size);
  return find_or_add(
      job, type, 0,
      (alb_form){
          .kind = kind, .size = type->size, .name = type->name, .type = type, .is_plain = true});
}

static alb_form *array_form(alb_job *job, const alb_type *type, bool is_raw) {
  alb_form made = {
      .kind = ALB_FORM_TEXT, .size = type->count, .count = type->count, .is_plain = true};
  if (alb_is_text(type->target, is_raw)) return find_or_add(job, type, 0, made);
  made.kind = ALB_FORM_ARRAY;
  made.element = alb_form_of(job, &(alb_cursor){.type = type->target, .is_raw = is_raw});
  if (!made.element) return NULL;
  made.size *= made.element->size;
  made.depth = made.element->depth + 1;
  made.is_plain = made.element->is_plain;
  return find_or_add(job, type, is_raw, made);
}

/* Members that exclude each other share their bytes. */
static void lay_out(alb_form *form, const alb_field *via) {
  const alb_member *end = form->members + form->count;
  form->size = form->flag_bytes;
  for (alb_member *member = form->members; member < end; member++) {
    if (member->flag) continue;
    member->offset = form->size;
    form->size += member->form->size;
  }
  form->fixed_size = form->size;
  for (alb_member *member = form->members; member < end; member++) {
    if (!member->flag) continue;
    member->offset = form->fixed_size;
    for (const alb_member *other = form->members; other < member; other++)
      if (other->flag && other->offset + other->form->size > member->offset &&
          !alb_exclude_each_other(member->field, other->field, via))
        member->offset = other->offset + other->form->size;
    if (member->offset + member->form->size > form->size)
      form->size = member->offset + member->form->size;
  }
  if (!form->size) form->size = 1;
}

/* A batch zeroes a union and constructs none of its members. That is right only if all their fields
   are saved. */
static bool is_all_saved(const alb_form *form) {
  if (form->kind == ALB_FORM_ARRAY) return is_all_saved(form->element);
  if (form->kind != ALB_FORM_RECORD) return true;
  for (size_t i = 0; i < form->count; i++)
    if (!is_all_saved(form->members[i].form)) return false;
  return !form->type->partial && form->count == form->type->count &&
         !(form->type->traits & ALB_TRAIT_FINALIZE);
}

static bool add_members(alb_job *job, alb_form *form, const alb_field *via, bool is_raw) {
  uint32_t flags = 0;
  for (size_t i = 0; i < form->type->count; i++) {
    const alb_field *field = &form->type->fields[i];
    bool varies = !is_raw && alb_tag_of(field, via);
    if (form->uses[i] == ALB_USE_AMBIGUOUS || (varies && form->uses[i] > ALB_USE_RAW))
      form->is_plain = false;
    if (form->uses[i] > ALB_USE_RAW) continue;
    alb_cursor place = alb_member_cursor(&(alb_cursor){0}, field, form->uses[i]);
    alb_form *own = alb_form_of(job, &place);
    if (!own) return false;
    form->members[form->count++] = (alb_member){field->name, own, 0, varies ? ++flags : 0, field};
    if (own->depth >= form->depth) form->depth = own->depth + 1;
    form->is_plain &= own->is_plain && (!varies || is_all_saved(own)) &&
                      !(varies && (field->roles & ALB_ROLE_TAG));
  }
  form->flag_bytes = (flags + 7) / 8;
  return true;
}

alb_form *alb_fields_form(alb_job *job, const alb_type *type, const alb_field *via, bool is_raw) {
  if (is_raw) via = NULL;
  alb_form *known = alb_map_find(&job->known, type, (uintptr_t)via | is_raw);
  if (known) return known;
  alb_form made = {.kind = ALB_FORM_RECORD,
                   .version = alb_type_version(type),
                   .depth = 1,
                   .name = type->name,
                   .type = type,
                   .is_plain = (is_raw || !type->load) && !alb_runs_operations(type)};
  made.uses = alb_job_allocate(job, type->count, 1);
  made.members = made.uses ? alb_job_allocate(job, type->count * sizeof(alb_member), 1) : NULL;
  if (!made.members || !alb_find_uses(job, type, via, is_raw, made.uses) ||
      !add_members(job, &made, via, is_raw))
    return NULL;
  lay_out(&made, via);
  return add(job, type, (uintptr_t)via | is_raw, made);
}

/* A hooked type's form has the type's name, and the fields of the struct that the hooks take. */
static alb_form *hooked_form(alb_job *job, const alb_type *type) {
  alb_form *known = alb_map_find(&job->known, type, KEY_HOOKED);
  if (known && known->kind == ALB_FORM_SLOT)
    return alb_job_fail(job, NULL, "%s is saved as a struct that holds it", type->name), NULL;
  if (known) return known;
  const alb_type *saved;
  alb_form *unfinished = alb_saved_struct(job, type, &saved) ? alb_slot_form(job) : NULL;
  if (!unfinished || !alb_job_put(job, &job->known, type, KEY_HOOKED, unfinished)) return NULL;
  const alb_form *fields = alb_fields_form(job, saved, NULL, false);
  if (!fields) return NULL;
  alb_form made = *fields;
  made.name = type->name;
  made.is_plain = false;
  if (alb_type_version(type)) made.version = alb_type_version(type);
  return add(job, type, KEY_HOOKED, made);
}

alb_form *alb_form_of(alb_job *job, const alb_cursor *place) {
  const alb_type *type = place->type;
  if (alb_is_sequence(place->field)) return alb_slot_form(job);
  if (alb_is_long_double(type) && place->is_raw) type = alb_long_double_bytes();
  if (alb_is_scalar(type) && !alb_is_long_double(type))
    return scalar_form(job, type, place->is_raw);
  if (type->kind == ALB_KIND_ARRAY && type->count) return array_form(job, type, place->is_raw);
  if (!alb_is_record(type) || type->standard) return alb_slot_form(job);
  if (!place->is_raw && (type->save || alb_hook_struct(type->load))) return hooked_form(job, type);
  return alb_fields_form(job, type, alb_tagged_union(place->field), place->is_raw);
}

alb_form *alb_entry_form(alb_job *job, const alb_field *map, alb_form *key, alb_form *value) {
  alb_form *known = alb_map_find(&job->known, map, 0);
  alb_member *members = known ? NULL : alb_job_allocate(job, 2 * sizeof *members, 1);
  if (!members) return known;
  members[0] = (alb_member){.name = "key", .form = key};
  members[1] = (alb_member){.name = "value", .form = value};
  alb_form made = {.kind = ALB_FORM_RECORD, .name = "", .count = 2, .members = members};
  lay_out(&made, NULL);
  return add(job, map, 0, made);
}

static bool same_constants(const alb_type *a, const alb_type *b) {
  if (a->count != b->count || a->is_signed != b->is_signed || a->is_flags != b->is_flags)
    return false;
  for (size_t i = 0; i < a->count; i++)
    if (a->fields[i].value != b->fields[i].value ||
        strcmp(a->fields[i].name, b->fields[i].name) != 0)
      return false;
  return true;
}

static bool same_members(const alb_form *saved, const alb_form *own) {
  for (size_t i = 0; i < own->count; i++) {
    const alb_member *a = &saved->members[i], *b = &own->members[i];
    if (a->offset != b->offset || a->flag != b->flag || strcmp(a->name, b->name) != 0 ||
        !alb_same_form(a->form, b->form))
      return false;
  }
  return saved->version == own->version;
}

bool alb_same_form(alb_form *saved, const alb_form *own) {
  if (saved->compared == own) return saved->is_same;
  bool same = saved->kind == own->kind && saved->size == own->size && saved->count == own->count;
  if (same && own->kind == ALB_FORM_ENUM) same = same_constants(saved->type, own->type);
  if (same && own->kind == ALB_FORM_ARRAY) same = alb_same_form(saved->element, own->element);
  if (same && own->kind == ALB_FORM_RECORD) same = same_members(saved, own);
  saved->compared = own;
  return saved->is_same = same;
}
