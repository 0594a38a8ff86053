/* Finds the path to what a pointer points to: the block that holds it, and then the way in. */
#include "reflect/serial/write/writer.h"

typedef struct block {
  const char *start;
  const alb_type *type;
  size_t count;
  alb_step *step;
  bool is_list, is_hidden, in_container;
} block;

typedef struct tree_node {
  alb_watch watch;
  const block *of;
} tree_node;

typedef struct search {
  alb_writer *writer;
  const alb_run *link;
  bool at_end; /* it may point just past an array */
} search;

static bool owned_twice(alb_writer *writer, const block *first, const alb_run *again) {
  writer->path.length = 0;
  alb_write_path(&writer->path, first->step, alb_message_path_options(writer->job));
  if (writer->path.failed) return alb_job_out_of_memory(writer->job);
  return alb_job_fail(writer->job, again->step,
                      "it is `owned`, but points to %.300s, which is saved already: only one "
                      "pointer to an object can be `owned`",
                      writer->path.length ? writer->path.bytes : "the root");
}

bool alb_add_block(alb_writer *writer, const alb_run *run, alb_holding holding) {
  alb_job *job = writer->job;
  const block *earlier = alb_map_find(&writer->starts, run->first.at, 0);
  if (earlier && holding == ALB_HELD_OWNED) return owned_twice(writer, earlier, run);
  alb_step *step = alb_keep_step(job, run->step);
  block *made = step ? alb_job_allocate(job, sizeof *made, 1) : NULL;
  if (!made) return false;
  *made = (block){run->first.at,
                  run->first.type,
                  run->count,
                  step,
                  run->kind == ALB_SLOT_LIST,
                  writer->where.is_hidden,
                  holding == ALB_HELD_IN_CONTAINER};
  return (earlier || made->in_container ||
          alb_job_put(job, &writer->starts, made->start, 0, made)) &&
         (made->is_hidden || alb_job_push(job, &writer->blocks, (void *)&made, sizeof(block *)));
}

static bool descend(const search *wanted, const alb_type *type, const alb_field *field,
                    const char *at, alb_step *step);

static bool arrive(const search *wanted, const alb_step *step) {
  wanted->writer->path.length = 0;
  alb_write_path(&wanted->writer->path, step, 0);
  return true;
}

static bool descend_elements(const search *wanted, const alb_type *type, const char *first,
                             size_t count, alb_step *step) {
  const alb_run *link = wanted->link;
  size_t offset = (uintptr_t)link->first.at - (uintptr_t)first;
  if (!type->size || offset > count * type->size) return false;
  alb_step index = {.parent = step, .index = offset / type->size, .kind = ALB_STEP_INDEX};
  bool is_element = offset % type->size == 0 && alb_same_type(type, link->first.type);
  if (is_element && link->kind == ALB_SLOT_LIST && link->count <= count - index.index) {
    arrive(wanted, step);
    alb_text_format(&wanted->writer->path, "[%zu:%zu]", index.index, index.index + link->count);
    return true;
  }
  if (index.index < count)
    return descend(wanted, type, NULL, first + index.index * type->size, &index);
  if (is_element && wanted->at_end) return arrive(wanted, &index);
  index.index--;
  return count && wanted->at_end &&
         descend(wanted, type, NULL, first + index.index * type->size, &index);
}

static bool descend_members(const search *wanted, const alb_type *type, const alb_field *via,
                            const char *at, alb_step *step) {
  for (const alb_field *field = type->fields; field < type->fields + type->count; field++) {
    size_t offset = (uintptr_t)wanted->link->first.at - (uintptr_t)at - field->offset;
    bool is_counted =
        alb_is_sequence(field) && field->type->kind == ALB_KIND_ARRAY && !field->element;
    bool is_masked = (field->roles & ALB_ROLE_MASKS_POINTER) && !alb_tag_of(field, via);
    if ((offset > field->type->size && !is_counted) || field->bit_width || is_masked ||
        !alb_is_live(field, via, at))
      continue;
    alb_step name = {.parent = step, .name = field->name, .kind = ALB_STEP_FIELD};
    if (is_counted ? !alb_is_left_out(wanted->writer->job, field) &&
                         descend_elements(wanted, field->type->target, at + field->offset,
                                          alb_length_of(field, at), &name)
                   : descend(wanted, field->type, field, at + field->offset, &name))
      return true;
  }
  return false;
}

/* Any other standard type keeps its elements in blocks of their own. */
static bool descend_standard(const search *wanted, const alb_type *type, const char *at,
                             alb_step *step) {
  if (!alb_holds_elements_within(type)) return false;
  alb_cursor list = {type->fields->type, (char *)at, type->fields, .owned = NULL};
  size_t count = alb_element_count(&list);
  const char *first = count ? alb_element_at(&list, 0) : NULL;
  if (!first) return false;
  return type->standard == ALB_STD_ARRAY
             ? descend_elements(wanted, list.field->element, first, count, step)
             : descend(wanted, list.field->element, NULL, first, step);
}

static bool descend(const search *wanted, const alb_type *type, const alb_field *field,
                    const char *at, alb_step *step) {
  const alb_run *link = wanted->link;
  bool fits = link->first.type->kind == ALB_KIND_VOID
                  ? type->kind != ALB_KIND_POINTER && at == link->first.at
                  : alb_upcast(type, link->first.type, (char *)at) == link->first.at;
  if (fits && link->count == 1) return arrive(wanted, step);
  if (type->standard) return descend_standard(wanted, type, at, step);
  if (field && field->element) return false;
  if (type->kind == ALB_KIND_ARRAY)
    return descend_elements(wanted, type->target, at, type->count, step);
  return alb_is_record(type) && !type->save &&
         descend_members(wanted, type, alb_tagged_union(field), at, step);
}

static bool look_in(const search *wanted, const block *in) {
  if (!in || in->is_hidden) return false;
  return in->is_list ? descend_elements(wanted, in->type, in->start, in->count, in->step)
                     : descend(wanted, in->type, NULL, in->start, in->step);
}

static bool index_blocks(alb_writer *writer) {
  for (; writer->indexed < ALB_COUNT(block *, writer->blocks); writer->indexed++) {
    tree_node *node = alb_job_allocate(writer->job, sizeof *node, 1);
    if (!node) return false;
    node->of = ALB_ITEMS(block *, writer->blocks)[writer->indexed];
    node->watch.address = (uintptr_t)node->of->start;
    node->watch.id = writer->indexed;
    alb_watch_insert(node->of->in_container ? &writer->element_tree : &writer->tree, &node->watch);
  }
  return true;
}

static const block *last_block_up_to(alb_watch *tree, uintptr_t address) {
  const block *found = NULL;
  for (; tree; tree = tree->address <= address ? tree->right : tree->left)
    if (tree->address <= address) found = ALB_OUTER(tree_node, watch, tree)->of;
  return found;
}

static bool look_everywhere(const search *wanted) {
  uintptr_t address = (uintptr_t)wanted->link->first.at - wanted->at_end;
  return look_in(wanted, last_block_up_to(wanted->writer->element_tree, address)) ||
         look_in(wanted, last_block_up_to(wanted->writer->tree, address));
}

bool alb_put_link(alb_writer *writer, const alb_run *link, bool *found) {
  search wanted = {writer, link, false}, past = {writer, link, true};
  if (!alb_add_listed_objects(writer)) return false;
  *found = look_in(&wanted, alb_map_find(&writer->starts, link->first.at, 0));
  if (!*found && !index_blocks(writer)) return false;
  *found =
      *found || look_everywhere(&wanted) || (link->kind == ALB_SLOT_LINK && look_everywhere(&past));
  if (writer->path.failed) return alb_job_out_of_memory(writer->job);
  return !*found ||
         alb_put_text(writer, link->out, ALB_SLOT_LINK, writer->path.bytes, writer->path.length);
}
