/* The object list. Only the objects that are sent get ids and paths, so the rest cost little. */
#include "reflect/base/ascii.h"
#include "reflect/inspect/node.h"

enum { MAX_SEARCH = 256, MAX_NAME = 256 };

typedef struct listing {
  alb_walk walk;
  const char *search;
  size_t offset, limit, total;
  const alb_type *last_type; /* and whether its name matches */
  bool type_matches;
  bool wide; /* ids and components are searched too */
} listing;

static bool contains(alb_chars text, const char *part) {
  size_t length = strlen(part);
  for (size_t start = 0; start + length <= text.length; start++) {
    size_t same = 0;
    while (same < length && alb_to_lower(text.start[start + same]) == alb_to_lower(part[same]))
      same++;
    if (same == length) return true;
  }
  return false;
}

static alb_chars chars_of(const char *text) { return (alb_chars){text, strlen(text)}; }

static alb_chars display_name(const alb_task *task, alb_node *object, char buffer[ALB_MAX_PATH]) {
  alb_chars name = alb_node_name(task->registry, object);
  if (name.length > MAX_NAME) name.length = MAX_NAME;
  if (name.length) return name;
  if (!object->outer) return chars_of(object->root);
  const alb_node *field = object;
  while (!field->declared.field && field->outer->outer) field = field->outer;
  return chars_of(alb_node_path(object, field->outer, buffer) + 1);
}

/* "12" and "#12" find the object whose field `id` is 12, and "@e07" one whose id ends so. */
static bool matches_id(const listing *self, const alb_node *object) {
  const char *text = self->search + (*self->search == '#');
  if (*self->search == '@') return text[1] && alb_id_ends_with(self->walk.task, object, text + 1);
  alb_number serial;
  if (text[strspn(text, "-0123456789")] || !alb_node_serial(object, &serial)) return false;
  char digits[ALB_DECIMAL_SIZE] = "";
  alb_text out = {.limit = sizeof digits - 1, .bytes = digits, .capacity = sizeof digits};
  alb_json_write_number(&out, serial, 0);
  return alb_spells(digits, out.length, text);
}

/* A component is an owned object that has no name. */
static bool is_matching_component(const listing *self, alb_node *pointer) {
  if (!pointer->value.at || pointer->value.type->kind != ALB_KIND_POINTER ||
      !alb_load_pointer(pointer->value.at))
    return false;
  const alb_type *type = alb_pointee_node(self->walk.task->registry, pointer).value.type;
  return alb_is_record(type) && contains(chars_of(type->name), self->search) &&
         !alb_find_field(type, "name");
}

static bool matches_component(const listing *self, alb_node *object) {
  const alb_field *field;
  for (size_t i = 0; (field = alb_flat_field(object->value.type, i)); i++) {
    if (!alb_owning(field) || alb_has(field, ALB_WORD_HIDDEN) ||
        alb_field_sight(object, field) != ALB_SIGHT_SHOWN)
      continue;
    alb_node part = alb_field_node(object, field);
    bool has_elements = alb_node_has_elements(&part);
    if (!has_elements && is_matching_component(self, &part)) return true;
    if (!has_elements || alb_element_type(field)->kind != ALB_KIND_POINTER) continue;
    for (size_t e = alb_element_count(&part.value); e--;) {
      alb_node element = alb_element_node(&part, e);
      if (is_matching_component(self, &element)) return true;
    }
  }
  return false;
}

static bool matches(listing *self, alb_node *object) {
  if (!*self->search) return true;
  if (object->value.type != self->last_type) {
    self->last_type = object->value.type;
    self->type_matches = contains(chars_of(object->value.type->name), self->search);
  }
  char buffer[ALB_MAX_PATH];
  return self->type_matches ||
         contains(display_name(self->walk.task, object, buffer), self->search) ||
         (self->wide && (matches_id(self, object) || matches_component(self, object)));
}

static bool put_object(alb_task *task, alb_node *object, unsigned level) {
  char buffer[ALB_MAX_PATH];
  alb_task_separate(task);
  alb_task_put(task, "{");
  if (!alb_task_spend_value(task) || !alb_put_id(task, "id", object)) return false;
  alb_put_serial(task, object);
  alb_task_put_key(task, "name");
  alb_chars name = display_name(task, object, buffer);
  alb_json_write_string(&task->out, name.start, name.length);
  alb_task_put_key(task, "type");
  alb_task_put_type(task, object->value.type);
  alb_task_put_string(task, ",\"path\":", alb_node_path(object, NULL, buffer));
  alb_task_put_number(task, ",\"depth\":", alb_unsigned(level));
  alb_task_put(task, "}");
  return true;
}

static bool list_object(alb_walk *walk, alb_node *object, unsigned level) {
  listing *self = (listing *)walk;
  if (!matches(self, object)) return true;
  size_t place = self->total++;
  if (place < self->offset || place - self->offset >= self->limit) return true;
  return put_object(walk->task, object, level);
}

bool alb_run_list(alb_task *task, const alb_json *body) {
  listing self = {{.task = task, .visit = list_object, .listed_only = true},
                  .search = "",
                  .limit = ALB_DEFAULT_LIMIT};
  if (!alb_task_text(task, body, "search", &self.search) ||
      !alb_task_flag(task, body, "wide", &self.wide) ||
      !alb_task_count(task, body, "offset", ALB_MAX_SIZE, &self.offset) ||
      !alb_task_count(task, body, "limit", ALB_MAX_LIMIT, &self.limit))
    return false;
  if (strlen(self.search) > MAX_SEARCH)
    return alb_task_fail(task, ALB_FAULT_TOO_LARGE, "'search' is over %d bytes", MAX_SEARCH);
  alb_task_put(task, "{\"objects\":[");
  if (!alb_walk_objects(&self.walk, NULL)) return false;
  alb_task_put_number(task, "],\"total\":", alb_unsigned(self.total));
  alb_task_put(task, "}");
  return true;
}
