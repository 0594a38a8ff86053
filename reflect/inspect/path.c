/* Reads a path, and goes where it leads. */
#include <stdlib.h>

#include "reflect/base/ascii.h"
#include "reflect/inspect/node.h"
#include "reflect/object/path.h"

typedef struct reader {
  alb_task *task;
  alb_path_reader path;
} reader;

size_t alb_name_length(const char *text) {
  size_t length = 0;
  for (unsigned char c; (c = (unsigned char)text[length]); length++) {
    bool is_letter = alb_is_lower(alb_to_lower((char)c)) || c == '_' || c == '$' || c >= 0x80;
    if (!is_letter && !(length && alb_is_digit((char)c))) break;
  }
  return length;
}

alb_node *alb_node_keep(alb_task *task, alb_node node) {
  if (node.depth > ALB_MAX_STEPS)
    return alb_task_fail(task, ALB_FAULT_TOO_LARGE, "the path is more than %d steps from a root",
                         ALB_MAX_STEPS);
  alb_node *kept = alb_task_allocate(task, 1, sizeof *kept);
  if (kept) *kept = node;
  return kept;
}

static void *misspelt(const reader *in, const char *wanted) {
  return alb_task_fail(in->task, ALB_FAULT_BAD_REQUEST,
                       "expected %s at byte %zu of the path '%.400s'", wanted,
                       (size_t)(in->path.next - in->path.start), in->path.start);
}

/* A field's name is a C name, and ends the step wherever it stops being one. */
static bool read_step(reader *in, alb_step *step) {
  const char *wanted = alb_read_step(&in->path, step);
  if (!wanted && step->kind != ALB_STEP_FIELD && step->kind != ALB_STEP_FAR) return true;
  if (wanted) return misspelt(in, wanted);
  size_t length = step->kind == ALB_STEP_FIELD ? alb_name_length(step->name) : 0;
  in->path.next = step->name + length;
  if (!length) return misspelt(in, "a name");
  step->name = alb_arena_text(&in->task->arena, step->name, length);
  return step->name || alb_task_lacks_memory(in->task);
}

/* `step` is the subscript that has just been read. */
static const alb_json *parse_subscript(reader *in, const alb_step *step) {
  alb_error error;
  size_t length = (size_t)(in->path.next - 1 - step->name);
  const alb_json *key = alb_json_parse(&in->task->arena, step->name, length, 1, &error);
  if (key) return key;
  in->path.next = step->name;
  return error.status == ALB_ERROR_MEMORY ? alb_task_lacks_memory(in->task)
                                          : misspelt(in, "an index or a key in JSON");
}

static alb_node *read_id(reader *in, bool by_owners) {
  size_t length = strspn(++in->path.next, "0123456789abcdef");
  if (!length || length > 16) return misspelt(in, "an id");
  uint64_t number = strtoull(in->path.next, NULL, 16);
  in->path.next += length;
  return alb_find_id(in->task, number, by_owners && !*in->path.next);
}

static alb_node *read_global(reader *in) {
  const char *module = in->path.next += 2, *dot = strchr(module, '.');
  size_t length = dot ? alb_name_length(dot + 1) : 0;
  if (!length) return misspelt(in, "a global, as ::module.name,");
  in->path.next = dot + 1 + length;
  module = alb_arena_text(&in->task->arena, module, (size_t)(dot - module));
  const char *name = alb_arena_text(&in->task->arena, dot + 1, length);
  return module && name ? alb_find_global(in->task, module, name) : alb_task_lacks_memory(in->task);
}

static alb_node *read_root(reader *in) {
  alb_step step;
  if (strncmp(in->path.next, "::", 2) == 0) return read_global(in);
  if (!read_step(in, &step)) return NULL;
  const char *name = step.name;
  if (step.kind != ALB_STEP_FIELD) {
    const alb_json *key = parse_subscript(in, &step);
    if (!key) return NULL;
    if (!(name = alb_json_c_string(key))) return misspelt(in, "a root's name in quotes");
  }
  alb_node root = alb_named_root_node(in->task->registry, name);
  if (root.value.at) return alb_node_keep(in->task, root);
  return alb_task_fail(in->task, ALB_FAULT_NOT_FOUND, "there is no root '%.200s'", name);
}

static bool refuse_withheld(alb_task *task, const alb_node *pointer) {
  return alb_points_to_withheld(task->registry, pointer) &&
         !alb_node_fail(task, pointer, ALB_FAULT_REFUSED, "it points to net_transient data");
}

alb_node *alb_dereference(alb_task *task, alb_node *at) {
  if (at->value.type->kind != ALB_KIND_POINTER || alb_is_list(at->value.field)) return at;
  if (!alb_load_pointer(at->value.at))
    return alb_node_fail(task, at, ALB_FAULT_NOT_FOUND, "it is NULL");
  return refuse_withheld(task, at) ? NULL
                                   : alb_node_keep(task, alb_pointee_node(task->registry, at));
}

const alb_field *alb_shown_field(alb_task *task, alb_node *record, const char *name,
                                 alb_fault fault) {
  bool has_fields = alb_has_fields(record->value.type) && !alb_is_list(record->value.field);
  const alb_field *field = has_fields ? alb_find_field(record->value.type, name) : NULL;
  if (field) return alb_require_sight(task, record, field) ? field : NULL;
  char type[ALB_SPELLING_SIZE];
  return alb_node_fail(task, record, fault, "%s has no field '%.200s'",
                       alb_is_list(record->value.field)
                           ? "a list"
                           : alb_spell(record->declared.type, false, false, type),
                       name);
}

static alb_node *find_field(alb_task *task, alb_node *from, const char *name) {
  alb_node *record = alb_dereference(task, from);
  if (record && alb_is_record(record->value.type) && !alb_find_field(record->value.type, name)) {
    alb_node *property = alb_find_property(task, record, name);
    if (property || task->fault) return property;
  }
  const alb_field *field = record ? alb_shown_field(task, record, name, ALB_FAULT_NOT_FOUND) : NULL;
  return field ? alb_node_keep(task, alb_field_node(record, field)) : NULL;
}

const void *alb_make_key(alb_task *task, const alb_node *map, const alb_json *key) {
  const alb_type *type = map->value.field->key;
  void *made = alb_task_allocate_value(task, type);
  if (!made) return NULL;
  alb_error error = {.message = "expected a string with no zero byte"};
  if (type->kind != ALB_KIND_POINTER) {
    if (!alb_json_read_scalar(key, &(alb_scalar_rules){.type = type}, made, &error)) return made;
  } else if (alb_json_c_string(key)) {
    alb_store_pointer(made, key->text);
    return made;
  }
  return alb_node_fail(task, map, ALB_FAULT_BAD_REQUEST, "the key: %s", error.message);
}

static alb_node *find_entry(alb_task *task, alb_node *map, const alb_json *subscript) {
  const void *key = alb_make_key(task, map, subscript);
  if (!key) return NULL;
  alb_node entry = alb_entry_node(map, key);
  if (entry.value.at) return alb_node_keep(task, entry);
  return alb_node_fail(task, &entry, ALB_FAULT_NOT_FOUND, "there is no such entry");
}

static alb_node *find_element(alb_task *task, alb_node *elements, const alb_step *step) {
  size_t digits = strspn(step->name, "0123456789"), count = alb_element_count(&elements->value);
  if (step->name[digits] != ']')
    return alb_node_fail(task, elements, ALB_FAULT_BAD_REQUEST, "an index is an integer from 0");
  if (step->kind == ALB_STEP_INDEX && step->index < count) {
    alb_node element = alb_element_node(elements, step->index);
    if (element.value.at) return alb_node_keep(task, element);
  }
  return alb_node_fail(task, elements, ALB_FAULT_NOT_FOUND, "there is no element %.*s: it has %zu",
                       digits < 30 ? (int)digits : 30, step->name, count);
}

/* Most subscripts are plain indices, which need no parser. */
static alb_node *find_subscript(reader *in, alb_node *from, const alb_step *step) {
  bool is_map = alb_node_is_map(from), is_plain = step->kind == ALB_STEP_INDEX && !is_map;
  const alb_json *key = is_plain ? NULL : parse_subscript(in, step);
  if (!is_plain && !key) return NULL;
  if (!alb_node_has_elements(from))
    return alb_node_fail(in->task, from, ALB_FAULT_NOT_FOUND, "it is no array or list");
  if (refuse_withheld(in->task, from)) return NULL;
  return is_map ? find_entry(in->task, from, key) : find_element(in->task, from, step);
}

static alb_node *read_steps(reader *in, alb_node *at) {
  alb_step step;
  while (at && in->path.next < in->path.end) {
    if (!read_step(in, &step)) return NULL;
    at = step.kind == ALB_STEP_FIELD ? find_field(in->task, at, step.name)
                                     : find_subscript(in, at, &step);
  }
  return at;
}

alb_node *alb_follow_path(alb_task *task, alb_node *from, const char *path) {
  reader in = {task, {path, path, path + strlen(path), .continues = from}};
  return read_steps(&in, from ? from : read_root(&in));
}

alb_node *alb_find_path(alb_task *task, const alb_json *text, bool by_owners) {
  const char *path = alb_json_c_string(text);
  if (!path || text->count >= ALB_MAX_PATH)
    return alb_task_fail(task, path ? ALB_FAULT_TOO_LARGE : ALB_FAULT_BAD_REQUEST,
                         "a path must be a string of under %d bytes, with no zero byte",
                         ALB_MAX_PATH);
  reader in = {task, {path, path, .end = path + text->count}};
  return read_steps(&in, *path == '@' ? read_id(&in, by_owners) : read_root(&in));
}
