/* Spells the way to a node as a path, for replies, for ids and for errors. */
#include "reflect/inspect/node.h"
#include "reflect/object/path.h"

enum { SHOWN_PATH = 400 }; /* of a message: the rest says what is wrong */

/* The text of a key that is no string. */
static size_t show_key(const alb_type *type, const void *key, char text[ALB_DECIMAL_SIZE]) {
  alb_text out = {.limit = ALB_DECIMAL_SIZE - 1, .bytes = text, .capacity = ALB_DECIMAL_SIZE};
  alb_type number = {.kind = type->is_signed ? ALB_KIND_INT : ALB_KIND_UINT,
                     .size = type->size,
                     .is_signed = type->is_signed};
  alb_json_write_scalar(&out, type->kind == ALB_KIND_ENUM ? &number : type, NULL, key);
  return out.length;
}

static alb_step step_to_key(const alb_type *type, const void *key, char text[ALB_DECIMAL_SIZE]) {
  const alb_field *named = type->kind == ALB_KIND_ENUM && !type->is_flags
                               ? alb_enumerator(type, alb_load_integer(type, key))
                               : NULL;
  if (!named && type->kind != ALB_KIND_POINTER)
    return (alb_step){.name = text, .index = show_key(type, key, text), .kind = ALB_STEP_LITERAL};
  const char *name = named ? named->name : alb_load_pointer(key);
  return (alb_step){
      .name = name ? name : "", .index = name ? strlen(name) : 0, .kind = ALB_STEP_KEY};
}

static ALB_NOINLINE void write_step(alb_text *out, const alb_node *at) {
  char text[ALB_DECIMAL_SIZE];
  alb_step step = {.index = at->index, .kind = ALB_STEP_INDEX};
  if (at->kind == ALB_NODE_FIELD) {
    alb_text_put(out, "."); /* A path from an owner starts with one too. */
    step = (alb_step){.name = at->declared.field->name, .kind = ALB_STEP_FIELD};
  } else if (at->kind == ALB_NODE_ROOT) {
    bool is_name = at->loose || at->declared.field || !at->root[alb_name_length(at->root)];
    step = (alb_step){.name = at->root,
                      .index = strlen(at->root),
                      .kind = is_name ? ALB_STEP_FIELD : ALB_STEP_KEY};
  } else if (alb_node_is_map(at->outer)) {
    step = step_to_key(at->outer->value.field->key, alb_node_key(at), text);
  }
  alb_write_path(out, &step, ALB_PATH_JSON);
}

static void write_steps(alb_text *out, const alb_node *at, const alb_node *from) {
  if (at == from) return;
  write_steps(out, at->outer, from);
  if (at->kind != ALB_NODE_POINTEE) write_step(out, at);
}

/* The text's limit keeps it from ever growing out of the buffer. */
const char *alb_node_path(const alb_node *at, const alb_node *from, char buffer[ALB_MAX_PATH]) {
  *buffer = '\0';
  write_steps(&(alb_text){.limit = ALB_MAX_PATH - 1, .bytes = buffer, .capacity = ALB_MAX_PATH}, at,
              from);
  return buffer;
}

void *alb_node_fail(alb_task *task, const alb_node *at, alb_fault fault, const char *format, ...) {
  char buffer[ALB_MAX_PATH], cause[sizeof task->message - SHOWN_PATH - 8];
  ALB_FORMAT(cause, format);
  const char *path = alb_node_path(at, NULL, buffer);
  size_t cut = strlen(path) > SHOWN_PATH ? strlen(path) - SHOWN_PATH : 0;
  return alb_task_fail(task, fault, "%s%s: %s", cut ? "..." : "", path + cut, cause);
}

alb_edit alb_task_edit(alb_task *task) {
  return (alb_edit){task->registry, &task->error, .arena = &task->arena};
}

bool alb_edit_failed(alb_task *task, const alb_node *at) {
  if (task->error.status == ALB_ERROR_MEMORY) return alb_task_lacks_memory(task);
  return alb_node_fail(task, at, ALB_FAULT_REFUSED, "%s", task->error.message);
}

bool alb_require_sight(alb_task *task, alb_node *record, const alb_field *field) {
  static const char *const reasons[] = {
      [ALB_SIGHT_WITHHELD] = "it is withheld, for the sake of net_transient",
      [ALB_SIGHT_INACTIVE] = "not the active member of its union",
      [ALB_SIGHT_UNTAGGED] = "it lies in a union that does not say which member is in use: "
                             "annotate that with tag(...) and when(...)"};
  alb_sight sight = alb_field_sight(record, field);
  if (sight == ALB_SIGHT_SHOWN) return true;
  alb_node part = alb_field_node(record, field);
  return alb_node_fail(task, &part, ALB_FAULT_REFUSED, "%s", reasons[sight]);
}
