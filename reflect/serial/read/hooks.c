/* Versions, and the `load` and `migrate` hooks. Hooks wait until the whole graph is there, and then
   run on what an object holds before the object itself. */
#include "reflect/object/match.h"
#include "reflect/object/release.h"
#include "reflect/serial/read/reader.h"

typedef struct pending_hook {
  const alb_function *function;
  char *object, *other;
  const char *lender; /* the struct whose `shared` fields are shown in `other` */
  const alb_shared_field *shared;
  alb_step *step;
  size_t round; /* how many far objects had been started */
  uint32_t version;
} pending_hook;

static bool postpone(alb_reader *reader, pending_hook hook, alb_step *step) {
  if (!hook.function) return true;
  hook.step = alb_keep_step(reader->job, step);
  hook.round = reader->waiting_done;
  return hook.step && alb_job_push(reader->job, &reader->hooks, &hook, sizeof hook);
}

bool alb_make_stand_in(alb_reader *reader, const alb_type *type, alb_cursor *place,
                       const alb_step *step) {
  if (!alb_count_memory(reader, 1, type->size, step)) return false;
  alb_value made = {type, alb_job_allocate(reader->job, type->size, type->align)};
  if (!made.address ||
      !alb_edited(reader, step, alb_construct_values(type, made.address, 1, &reader->job->error)))
    return false;
  if (!alb_job_push(reader->job, &reader->stand_ins, &made, sizeof made))
    return alb_release_values(reader->job->registry, type, made.address, 1), false;
  *place = (alb_cursor){.type = type, .at = made.address, .is_fresh = true};
  return true;
}

/* What a hook does to a running object cannot be undone, unless that is only bytes. Any other is
   made anew, except a class, which cannot be. */
static bool protect(alb_reader *reader, alb_cursor *object) {
  const alb_type *type = object->type;
  if (object->is_fresh || alb_runs_operations(type)) return true;
  if (!type->partial &&
      !(type->traits & (ALB_TRAIT_OWNS | ALB_TRAIT_FINALIZE | ALB_TRAIT_FLEXIBLE)))
    return alb_touch(reader, object, type->size);
  object->is_fresh = true;
  return alb_renew(&reader->edit, object, SIZE_MAX);
}

static bool load_fields(alb_reader *reader, const alb_cursor *record, const alb_datum *datum,
                        const alb_type *old_type, pending_hook *migration, alb_step *step) {
  alb_reading reading = {record->type, old_type, false, NULL};
  if (!alb_load_members(reader, record, datum, &reading, step)) return false;
  if (!old_type) return true;
  alb_cursor old;
  reading.is_for_old = true;
  if (!alb_make_stand_in(reader, old_type, &old, step) ||
      !alb_load_members(reader, &old, datum, &reading, step))
    return false;
  migration->other = old.at;
  migration->lender = record->at;
  migration->shared = reading.shared;
  return true;
}

/* An edit may be partial, so the stand-in of a running object starts as that would be saved. */
static bool prepare_saved(alb_reader *reader, const alb_type *type, const alb_cursor *record,
                          alb_cursor *saved, alb_step *step) {
  return alb_make_stand_in(reader, type, saved, step) &&
         (record->is_fresh || (type->traits & ALB_TRAIT_POINTER) ||
          alb_job_check(
              reader->job, step,
              alb_run_hook(record->type->save, record->at, saved->at, 0, &reader->job->error)));
}

bool alb_load_record(alb_reader *reader, const alb_cursor *record, const alb_datum *datum,
                     alb_step *step) {
  const alb_type *type = record->type, *saved_type = NULL;
  if (record->is_raw) return load_fields(reader, record, datum, NULL, NULL, step);
  if ((type->save || type->load) && !alb_saved_struct(reader->job, type, &saved_type)) return false;
  bool is_inner = saved_type && !alb_type_version(type); /* the version is the saved struct's */
  const alb_type *versioned = is_inner ? saved_type : type;
  pending_hook migration = {0};
  if (!alb_datum_version(&reader->document, datum, type, alb_type_version(versioned), step,
                         &migration.version))
    return false;
  if (migration.version < alb_type_version(versioned)) migration.function = versioned->migrate;
  alb_cursor object = *record, saved = {0};
  if (saved_type && !prepare_saved(reader, saved_type, record, &saved, step)) return false;
  if ((saved_type || migration.function) && !protect(reader, &object)) return false;
  if (!load_fields(reader, saved_type ? &saved : &object, datum,
                   alb_hook_struct(migration.function), &migration, step))
    return false;
  migration.object = is_inner ? saved.at : object.at;
  pending_hook load = {type->load, object.at, saved.at, .step = NULL};
  bool migrates_first = is_inner || !saved_type;
  return postpone(reader, migrates_first ? migration : load, step) &&
         postpone(reader, migrates_first ? load : migration, step);
}

static void show_field(char *old, const alb_field *old_field, const char *lender,
                       const alb_field *field) {
  memcpy(old + old_field->offset, lender + field->offset, field->type->size);
  if (old_field->length)
    alb_store_field(old_field->length, old + old_field->length->offset,
                    (int64_t)alb_length_of(field, lender));
}

/* What is shared goes in a copy, so that ending the old struct does not free it. */
static bool run_hook(alb_reader *reader, const pending_hook *hook) {
  char *other = hook->other;
  if (hook->shared) {
    const alb_type *type = alb_hook_struct(hook->function);
    ALB_ASSERT(!(type->traits & ALB_TRAIT_MOVE));
    other = alb_job_allocate(reader->job, type->size, type->align);
    if (!other) return false;
    memcpy(other, hook->other, type->size);
  }
  for (const alb_shared_field *shared = hook->shared; shared; shared = shared->next)
    show_field(other, shared->old_field, hook->lender, shared->new_field);
  return alb_job_check(
      reader->job, hook->step,
      alb_run_hook(hook->function, hook->object, other, hook->version, &reader->job->error));
}

/* A far object is loaded after its owner, so rounds go from last to first. */
bool alb_run_pending_hooks(alb_reader *reader) {
  const pending_hook *hooks = ALB_ITEMS(pending_hook, reader->hooks);
  for (size_t end = ALB_COUNT(pending_hook, reader->hooks), first; end; end = first) {
    for (first = end - 1; first && hooks[first - 1].round == hooks[first].round;) first--;
    for (size_t i = first; i < end; i++)
      if (!run_hook(reader, &hooks[i])) return false;
  }
  return true;
}
