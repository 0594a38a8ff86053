/* A load from start to end: the root, far objects, links, hooks, and then commit or undo. */
#include "reflect/serial/read/reader.h"

#include "reflect/object/release.h"
#include "reflect/object/side_blocks.h"

bool alb_count_memory(alb_reader *reader, size_t count, size_t size, const alb_step *step) {
  alb_job *job = reader->job;
  if (size && count > (reader->memory_limit - job->memory_used) / size)
    return alb_job_fail(job, step, "the objects would be over the limit of %zu bytes (max_memory)",
                        reader->memory_limit);
  job->memory_used += count * size;
  return true;
}

bool alb_take_datum(alb_reader *reader, alb_datum *datum, const alb_step *step,
                    alb_far_object **far) {
  *far = NULL;
  if (!alb_open_datum(&reader->document, datum, step)) return false;
  if (datum->kind != ALB_DATUM_FAR) return true;
  *far = &reader->far[datum->count];
  if ((*far)->is_taken)
    return alb_job_fail(reader->job, step, "object #%zu has another owner", datum->count);
  (*far)->is_taken = true;
  *datum = alb_far_datum(&reader->document, datum->count);
  return alb_open_datum(&reader->document, datum, step);
}

typedef struct waiting {
  alb_filling filling;
  size_t index;
} waiting;

bool alb_fill_block(alb_reader *reader, alb_filling *filling, alb_far_object *far, alb_step *step) {
  if (!far) return alb_fill_values(reader, filling, step);
  const alb_cursor *first = &filling->first;
  if (filling->is_blank) alb_construct_values(first->type, first->at, filling->count, NULL);
  filling->is_blank = false;
  *far = (alb_far_object){first->type,    first->owned,     first->at,
                          filling->count, filling->is_list, true};
  return alb_job_push(reader->job, &reader->waiting,
                      &(waiting){*filling, (size_t)(far - reader->far)}, sizeof(waiting));
}

/* The queue starts again whenever it is empty, so a chain keeps it short. */
static bool fill_far_objects(alb_reader *reader) {
  for (size_t i = 0; i < ALB_COUNT(waiting, reader->waiting);) {
    waiting next = ALB_ITEMS(waiting, reader->waiting)[i++];
    if (i == ALB_COUNT(waiting, reader->waiting)) i = reader->waiting.length = 0;
    alb_step step = {
        .index = next.index, .line = alb_line_of(&next.filling.datum), .kind = ALB_STEP_FAR};
    reader->waiting_done++;
    if (!alb_fill_values(reader, &next.filling, &step)) return false;
  }
  return true;
}

static bool prepare_target(alb_reader *reader, alb_filling *root, const alb_type *type,
                           char *object, const alb_step *step) {
  alb_job *job = reader->job;
  if (!type || !alb_same_type(root->first.type, type))
    return alb_job_fail(job, step, "the data holds a %s: load it as a new object",
                        root->first.type->name);
  root->first.at = object;
  reader->root = (alb_cursor){type, .at = object};
  if (job->options.flags & ALB_SERIAL_MERGE) return alb_note_graph(reader);
  if (alb_runs_operations(type))
    return alb_note_graph(reader) && alb_reset_class(reader, &reader->root, step);
  root->first.is_fresh = true;
  return alb_renew(&reader->edit, &root->first, root->room);
}

static void end_root(alb_registry *registry, const alb_change *change) {
  alb_release(registry, change->type, change->at);
}

static bool make_target(alb_reader *reader, alb_filling *root, const alb_step *step) {
  static const alb_change_kind kind = {.undo = end_root};
  if (!alb_prepare(&reader->edit) || !alb_make_object(reader, root, ALB_ORIGIN_ROOT, step))
    return false;
  alb_note(&reader->edit, (alb_change){&kind, root->first.type, .at = root->first.at});
  return true;
}

static bool load_root(alb_reader *reader, const alb_type *type, char *object) {
  alb_job *job = reader->job;
  alb_filling root = {.count = 1, .datum = reader->document.root};
  alb_step step = {
      .name = type ? type->name : "", .line = alb_line_of(&root.datum), .kind = ALB_STEP_ROOT};
  reader->far = alb_job_allocate(job, reader->document.far.count * sizeof *reader->far, 1);
  if (!reader->far || !alb_open_datum(&reader->document, &root.datum, &step)) return false;
  if (!alb_choose_type(reader, type, &root, &step)) return false;
  step.name = root.first.type->name;
  if (!object && !type && root.first.type->size > reader->memory_limit)
    return alb_count_memory(reader, 1, root.first.type->size, &step);
  if (object ? !prepare_target(reader, &root, type, object, &step)
             : !make_target(reader, &root, &step))
    return false;
  reader->root = (alb_cursor){root.first.type, .at = root.first.at};
  return alb_fill_values(reader, &root, &step);
}

/* Hooks may move what loading has just made, so by then no change that is noted may refer to that.
 */
static bool load_all(alb_reader *reader, const alb_type *type, char *object) {
  if (!load_root(reader, type, object) || !fill_far_objects(reader) ||
      !alb_repair_pointers(reader) || !alb_resolve_links(reader))
    return false;
  if (reader->hooks.length) alb_commit(&reader->edit, true);
  return alb_run_pending_hooks(reader);
}

void *alb_read_data(alb_job *job, const char *bytes, size_t size, const alb_type *type,
                    void *object) {
  alb_reader reader = {.job = job,
                       .edit = {job->registry, &job->error, &job->arena, .is_load = true},
                       .memory_limit = alb_job_memory_limit(job, size),
                       .kept_text = job->registry->interned_size};
  bool loaded =
      alb_open_document(job, bytes, size, &reader.document) && load_all(&reader, type, object);
  if (!alb_end_edit(&reader.edit, loaded)) alb_repair_after_undoing(&reader);
  for (size_t i = ALB_COUNT(alb_value, reader.stand_ins); i--;) {
    const alb_value *stand_in = &ALB_ITEMS(alb_value, reader.stand_ins)[i];
    alb_release_values(job->registry, stand_in->type, stand_in->address, 1);
  }
  /* Only now, since the hooks that ended objects could read them. */
  for (size_t i = 0; !loaded && i < ALB_COUNT(char *, reader.interned); i++)
    alb_unintern(job->registry, ALB_ITEMS(char *, reader.interned)[i]);
  alb_text *arrays[] = {&reader.interned,  &reader.waiting, &reader.links,  &reader.hooks,
                        &reader.stand_ins, &reader.given,   &reader.regions};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) alb_text_free(arrays[i]);
  alb_close_document(&reader.document);
  return loaded ? reader.root.at : NULL;
}
