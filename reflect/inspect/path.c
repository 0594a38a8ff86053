/* Reads a path, and goes where it leads. */
#include <stdlib.h>

#include "reflect/inspect/cursor.h"

typedef struct reader {
  alb_task *task;
  const char *path, *next;
} reader;

size_t alb_name_length(const char *text) {
  size_t length = 0;
  for (unsigned char c; (c = (unsigned char)text[length]); length++) {
    bool is_letter = ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_' || c == '$' || c >= 0x80;
    if (!is_letter && !(length && c >= '0' && c <= '9')) break;
  }
  return length;
}

alb_spot *alb_spot_keep(alb_task *task, alb_spot spot) {
  if (spot.depth > ALB_MAX_STEPS) {
    alb_task_fail(task, ALB_FAULT_TOO_LARGE, "the path is more than %d steps from a root",
                  ALB_MAX_STEPS);
    return NULL;
  }
  alb_spot *kept = alb_task_allocate(task, 1, sizeof *kept);
  if (kept) *kept = spot;
  return kept;
}

static void *misspelt(const reader *in, const char *wanted) {
  alb_task_fail(in->task, ALB_FAULT_BAD_REQUEST, "expected %s at byte %zu of the path '%.400s'",
                wanted, (size_t)(in->next - in->path), in->path);
  return NULL;
}

static const char *read_name(reader *in) {
  size_t length = alb_name_length(in->next);
  if (!length) return misspelt(in, "a name");
  char *name = alb_task_allocate(in->task, length + 1, 1);
  if (name) memcpy(name, in->next, length);
  in->next += length;
  return name;
}

static const char *closing_bracket(const char *text) {
  for (bool quoted = false; *text; text++) {
    if (*text == ']' && !quoted) return text;
    if (*text == '"') quoted = !quoted;
    if (*text == '\\' && text[1]) text++;
  }
  return NULL;
}

/* Most are plain indices, which need no parser. */
static const alb_json *read_subscript(reader *in) {
  const char *start = ++in->next, *end = closing_bracket(start);
  if (!end) return misspelt(in, "a subscript that ']' closes");
  size_t length = (size_t)(end - start);
  if (length && strspn(start, "0123456789") == length) {
    alb_json *index = alb_task_allocate(in->task, 1, sizeof *index + length + 1);
    if (index)
      *index = (alb_json){.kind = ALB_JSON_NUMBER,
                          .text = memcpy(index + 1, start, length),
                          .count = (uint32_t)length};
    in->next = end + 1;
    return index;
  }
  alb_error error;
  const alb_json *key = alb_json_parse(&in->task->arena, start, length, 1, &error);
  if (!key && error.status != ALB_ERROR_MEMORY) return misspelt(in, "an index or a key in JSON");
  if (!key) alb_task_lacks_memory(in->task);
  in->next = end + 1;
  return key;
}

static alb_spot *read_id(reader *in, bool by_owners) {
  size_t length = strspn(++in->next, "0123456789abcdef");
  if (!length || length > 16) return misspelt(in, "an id");
  uint64_t number = strtoull(in->next, NULL, 16);
  in->next += length;
  return alb_find_id(in->task, number, by_owners && !*in->next);
}

static alb_spot *read_root(reader *in) {
  const char *name = NULL;
  if (*in->next == '[') {
    const alb_json *key = read_subscript(in);
    if (key && !(name = alb_json_c_string(key))) return misspelt(in, "a root's name in quotes");
  } else {
    name = read_name(in);
  }
  if (!name) return NULL;
  alb_spot root = alb_named_root_spot(in->task->registry, name);
  if (root.address) return alb_spot_keep(in->task, root);
  alb_task_fail(in->task, ALB_FAULT_NOT_FOUND, "there is no root '%.200s'", name);
  return NULL;
}

static bool refuse_withheld(alb_task *task, const alb_spot *pointer) {
  return alb_points_to_withheld(task->registry, pointer) &&
         !alb_spot_fail(task, pointer, ALB_FAULT_REFUSED, "it points to net_transient data");
}

alb_spot *alb_dereference(alb_task *task, alb_spot *at) {
  if (at->type->kind != ALB_KIND_POINTER || alb_is_list(at->field)) return at;
  if (!alb_load_pointer(at->address)) {
    alb_spot_fail(task, at, ALB_FAULT_NOT_FOUND, "it is NULL");
    return NULL;
  }
  return refuse_withheld(task, at) ? NULL
                                   : alb_spot_keep(task, alb_pointee_spot(task->registry, at));
}

const alb_field *alb_shown_field(alb_task *task, alb_spot *record, const char *name,
                                 alb_fault fault) {
  bool has_fields = alb_is_record(record->type) && !alb_is_list(record->field);
  const alb_field *field = has_fields ? alb_find_field(record->type, name) : NULL;
  if (field) return alb_require_sight(task, record, field) ? field : NULL;
  char type[ALB_SPELLING_SIZE];
  alb_spot_fail(task, record, fault, "%s has no field '%.200s'",
                alb_is_list(record->field) ? "a list" : alb_spell(record->type, false, false, type),
                name);
  return NULL;
}

static alb_spot *read_field(reader *in, alb_spot *from) {
  in->next++;
  const char *name = read_name(in);
  alb_spot *record = name ? alb_dereference(in->task, from) : NULL;
  const alb_field *field =
      record ? alb_shown_field(in->task, record, name, ALB_FAULT_NOT_FOUND) : NULL;
  return field ? alb_spot_keep(in->task, alb_field_spot(record, field)) : NULL;
}

const void *alb_make_key(alb_task *task, const alb_spot *map, const alb_json *key) {
  const alb_type *type = map->field->key;
  void *made = alb_task_allocate_value(task, type);
  if (!made) return NULL;
  alb_error error = {.message = "expected a string with no zero byte"};
  if (type->kind != ALB_KIND_POINTER) {
    if (!alb_json_read_scalar(key, &(alb_scalar_rules){.type = type}, made, &error)) return made;
  } else if (alb_json_c_string(key)) {
    alb_store_pointer(made, key->text);
    return made;
  }
  alb_spot_fail(task, map, ALB_FAULT_BAD_REQUEST, "the key: %s", error.message);
  return NULL;
}

static alb_spot *find_entry(alb_task *task, alb_spot *map, const alb_json *subscript) {
  const void *key = alb_make_key(task, map, subscript);
  if (!key) return NULL;
  alb_spot entry = alb_entry_spot(map, key);
  if (entry.address) return alb_spot_keep(task, entry);
  alb_spot_fail(task, &entry, ALB_FAULT_NOT_FOUND, "there is no such entry");
  return NULL;
}

static alb_spot *find_element(alb_task *task, alb_spot *elements, const alb_json *subscript) {
  if (subscript->kind != ALB_JSON_NUMBER ||
      subscript->text[strspn(subscript->text, "0123456789")]) {
    alb_spot_fail(task, elements, ALB_FAULT_BAD_REQUEST, "an index is an integer from 0");
    return NULL;
  }
  unsigned long long index = strtoull(subscript->text, NULL, 10);
  size_t count = alb_spot_count(elements);
  alb_spot element = index < count ? alb_element_spot(elements, index) : (alb_spot){0};
  if (element.address) return alb_spot_keep(task, element);
  alb_spot_fail(task, elements, ALB_FAULT_NOT_FOUND, "there is no element %.30s: it has %zu",
                subscript->text, count);
  return NULL;
}

static alb_spot *read_element(reader *in, alb_spot *from) {
  const alb_json *subscript = read_subscript(in);
  if (!subscript) return NULL;
  if (!alb_spot_has_elements(from)) {
    alb_spot_fail(in->task, from, ALB_FAULT_NOT_FOUND, "it is no array or list");
    return NULL;
  }
  if (refuse_withheld(in->task, from)) return NULL;
  return (alb_spot_is_map(from) ? find_entry : find_element)(in->task, from, subscript);
}

static alb_spot *read_steps(reader *in, alb_spot *at) {
  while (at && *in->next) {
    if (*in->next != '.' && *in->next != '[') return misspelt(in, "'.' or '['");
    at = (*in->next == '.' ? read_field : read_element)(in, at);
  }
  return at;
}

alb_spot *alb_follow_path(alb_task *task, alb_spot *from, const char *path) {
  reader in = {task, path, path};
  return read_steps(&in, from ? from : read_root(&in));
}

alb_spot *alb_find_path(alb_task *task, const alb_json *text, bool by_owners) {
  const char *path = alb_json_c_string(text);
  if (!path || text->count >= ALB_MAX_PATH) {
    alb_task_fail(task, path ? ALB_FAULT_TOO_LARGE : ALB_FAULT_BAD_REQUEST,
                  "a path must be a string of under %d bytes, with no zero byte", ALB_MAX_PATH);
    return NULL;
  }
  reader in = {task, path, path};
  return read_steps(&in, *path == '@' ? read_id(&in, by_owners) : read_root(&in));
}
