/* The operation `edits`: the changes that are in force, as one JSON document for each root, in the
   format that a load merges. First each change marks its place and the way there. Then the marked
   parts of each root are written. */
#include "reflect/inspect/history/history.h"

typedef struct mark {
  const alb_json *value; /* that was written here */
  bool is_whole;         /* elements came or went, so a load cannot match them by index */
} mark;

typedef struct exporter {
  alb_task *task;
  bool with_lists;
  alb_map marks;
  alb_list roots; /* nodes */
  alb_text notes; /* JSON strings, with commas between them */
  alb_text text;  /* the document of `root` */
  const alb_node *root;
} exporter;

static const void *identity_of(const alb_node *at) {
  return at->value.field ? (const void *)at->value.field : (const void *)at->value.type;
}

static mark *find_mark(const exporter *self, const alb_node *at) {
  return alb_map_find(&self->marks, at->value.at, (uintptr_t)identity_of(at));
}

static void add_note(exporter *self, const char *first, const char *second, const char *third) {
  alb_text line = {.memory = self->notes.memory};
  alb_text_format(&line, "%s%s%s: %s", first, *first && *second ? " " : "", second, third);
  if (self->notes.length) alb_text_put(&self->notes, ",");
  alb_json_write_string(&self->notes, line.failed ? "" : line.bytes, line.failed ? 0 : line.length);
  alb_text_free(&line);
}

/* ---- Marking ---- */

static bool is_optional(const alb_node *at) {
  return at->declared.type->standard == ALB_STD_OPTIONAL;
}

static const char *why_left_out(const exporter *self, const alb_node *at) {
  for (const alb_node *step = at; step; step = step->outer) {
    if (step->property) return "left out, as a file cannot set a property";
    if (step->kind == ALB_NODE_POINTEE && !step->outer->value.owned)
      return "left out, as no root owns it";
    if (step->declared.field && alb_has(step->declared.field, ALB_WORD_TRANSIENT))
      return "left out, as it is transient";
    if (step->value.type->save) return "left out, as its type is saved through a hook";
    if (!self->with_lists && alb_is_list(step->value.field) && !is_optional(step))
      return "left out, as it is in a list";
  }
  return NULL;
}

static mark *mark_way(exporter *self, alb_node *at) {
  const alb_memory *memory = &self->task->registry->memory;
  mark *found = find_mark(self, at);
  if (at->outer && !mark_way(self, at->outer)) return NULL;
  if (found) return found;
  if (!(found = alb_task_allocate(self->task, 1, sizeof *found))) return NULL;
  bool done = alb_map_put(memory, &self->marks, at->value.at, (uintptr_t)identity_of(at), found) &&
              (at->outer || alb_list_push(memory, &self->roots, at));
  return done ? found : alb_task_lacks_memory(self->task);
}

static bool mark_value(exporter *self, alb_node *at, const alb_json *value) {
  bool has_elements = alb_node_has_elements(at),
       has_parts = has_elements || alb_has_fields(at->value.type);
  mark *own = mark_way(self, at);
  if (!own) return false;
  if (!has_parts && at->value.type->kind != ALB_KIND_POINTER) own->value = value;
  if (!has_parts || value->kind != (has_elements ? ALB_JSON_ARRAY : ALB_JSON_OBJECT)) return true;
  size_t index = 0;
  for (const alb_json *item = value->first; item; item = item->next, index++) {
    const alb_field *field = has_elements ? NULL : alb_find_field(at->value.type, item->key);
    if (has_elements ? index >= alb_element_count(&at->value)
                     : !field || alb_field_sight(at, field) != ALB_SIGHT_SHOWN)
      continue;
    alb_node part = field ? alb_field_node(at, field) : alb_element_node(at, index);
    if (part.value.at && !mark_value(self, &part, item)) return false;
  }
  return true;
}

static bool mark_entry(exporter *self, const alb_entry *entry) {
  alb_task *task = self->task;
  alb_node *at = alb_find_place(task, &entry->place, true);
  if (task->fault == ALB_FAULT_NO_MEMORY || !task->walk_left) return false;
  task->fault = ALB_FAULT_NONE;
  const char *reason = at ? why_left_out(self, at) : "left out, as it is no longer there";
  if (reason) {
    add_note(self, entry->object ? entry->object : "", entry->part ? entry->part : "", reason);
    return true;
  }
  if (entry->kind == ALB_ENTRY_SET) {
    const alb_json *value =
        entry->after ? alb_task_parse(task, entry->after) : alb_task_lacks_memory(task);
    return value && mark_value(self, at, value);
  }
  mark *list = mark_way(self, at);
  if (list) list->is_whole = true;
  return list;
}

/* ---- Writing ---- */

/* With `whole`, all parts are written, with the values that they have now. */
static bool put_node(exporter *self, alb_node *at, bool whole, unsigned depth);

static void start_item(exporter *self, unsigned depth, const char *key) {
  alb_text *out = &self->text;
  bool is_first = out->failed || strchr("[{", out->bytes[out->length - 1]);
  alb_text_format(out, "%s\n%*s", is_first ? "" : ",", (int)(2 * depth), "");
  if (!key) return;
  alb_json_write_string(out, key, strlen(key));
  alb_text_put(out, ": ");
}

static void close_items(exporter *self, unsigned depth, const char *bracket) {
  alb_text *out = &self->text;
  bool is_empty = out->failed || strchr("[{", out->bytes[out->length - 1]);
  alb_text_format(out, "%s%*s%s", is_empty ? "" : "\n", is_empty ? 0 : (int)(2 * depth), "",
                  bracket);
}

/* The value is a scalar's, so an array in it is one of flags. */
static void put_written(alb_text *out, const alb_json *value) {
  if (value->kind == ALB_JSON_STRING) {
    alb_json_write_string(out, value->text, value->count);
  } else if (value->kind == ALB_JSON_ARRAY) {
    alb_text_put(out, "[");
    for (const alb_json *item = value->first; item; item = item->next) {
      put_written(out, item);
      if (item->next) alb_text_put(out, ", ");
    }
    alb_text_put(out, "]");
  } else {
    alb_text_put(out, value->kind == ALB_JSON_NUMBER ? value->text
                      : value->kind == ALB_JSON_TRUE ? "true"
                                                     : "false");
  }
}

/* The path from the document's root to what an unowned pointer points to, or NULL. */
static const char *find_reference(exporter *self, alb_node *pointer, char buffer[ALB_MAX_PATH]) {
  alb_node pointee = alb_pointee_node(self->task->registry, pointer);
  const alb_node *object =
      alb_is_record(pointee.value.type) ? alb_find_object(self->task, &pointee) : NULL;
  const alb_node *root = object;
  while (root && root->outer) root = root->outer;
  if (!root || object->borrowed || root->value.at != self->root->value.at) return NULL;
  alb_node_path(object, root, buffer);
  return buffer + (*buffer == '.');
}

static ALB_NOINLINE void put_reference(exporter *self, alb_node *pointer) {
  char buffer[ALB_MAX_PATH];
  const char *path = find_reference(self, pointer, buffer);
  if (!path) {
    add_note(self, alb_node_path(pointer, NULL, buffer), "", "null, as it points outside its root");
    alb_text_put(&self->text, "null");
    return;
  }
  alb_text_put(&self->text, "{\"$ref\": ");
  alb_json_write_string(&self->text, path, strlen(path));
  alb_text_put(&self->text, "}");
}

/* A length follows from its list. Of the unowned pointers, only those to objects can be written. */
static bool is_saved(const alb_field *field) {
  const alb_type *type = field->type;
  if (alb_has(field, ALB_WORD_TRANSIENT) || (field->roles & (ALB_ROLE_LENGTH | ALB_ROLE_CAPACITY)))
    return false;
  if (type->standard == ALB_STD_FUNCTION || type->standard == ALB_STD_SPAN) return false;
  return type->kind != ALB_KIND_POINTER || alb_owning(field) || field->element ||
         (alb_is_record(alb_pointee(type)) && !alb_is_list(field));
}

/* A union's member is read only together with its tag. */
static bool is_needed_tag(const exporter *self, alb_node *record, const alb_field *tag) {
  const alb_field *field;
  for (size_t i = 0; (tag->roles & ALB_ROLE_TAG) && (field = alb_flat_field(record->value.type, i));
       i++) {
    alb_node part = alb_field_node(record, field);
    if (field->tag == tag && find_mark(self, &part)) return true;
  }
  return false;
}

static bool put_record(exporter *self, alb_node *record, bool whole, unsigned depth) {
  const alb_type *type = record->value.type;
  alb_text_put(&self->text, "{");
  if (record->kind == ALB_NODE_POINTEE && (type->base || type->is_base)) {
    start_item(self, depth + 1, "$type");
    alb_json_write_string(&self->text, type->name, strlen(type->name));
  }
  const alb_field *field;
  for (size_t i = 0; !type->save && (field = alb_flat_field(type, i)); i++) {
    if (alb_is_shadowed(type, field) || alb_field_sight(record, field) != ALB_SIGHT_SHOWN) continue;
    alb_node part = alb_field_node(record, field);
    if (whole ? !is_saved(field) : !find_mark(self, &part) && !is_needed_tag(self, record, field))
      continue;
    start_item(self, depth + 1, field->name);
    if (!put_node(self, &part, whole, depth + 1)) return false;
  }
  close_items(self, depth, "}");
  return true;
}

static void put_key(exporter *self, const alb_node *entry) {
  const alb_type *type = entry->outer->value.field->key;
  const void *key = alb_node_key(entry);
  alb_text_put(&self->text, "{\"key\": ");
  if (type->kind == ALB_KIND_POINTER) {
    const char *text = alb_load_pointer(key) ? alb_load_pointer(key) : "";
    alb_json_write_string(&self->text, text, strlen(text));
  } else {
    alb_json_write_scalar(&self->text, type, NULL, key);
  }
  alb_text_put(&self->text, ", \"value\": ");
}

static ALB_NOINLINE void note_length(exporter *self, const alb_node *list) {
  char buffer[ALB_MAX_PATH];
  add_note(self, alb_node_path(list, NULL, buffer), "",
           "the file gives this list just the elements that it has now");
}

/* A load gives a list just the elements that the file has, so those with no edit are there too. */
static bool put_elements(exporter *self, alb_node *at, bool whole, unsigned depth) {
  alb_text_put(&self->text, "[");
  for (size_t i = 0; i < alb_element_count(&at->value); i++) {
    alb_node element = alb_element_node(at, i);
    if (!element.value.at) continue;
    start_item(self, depth + 1, NULL);
    if (alb_node_is_map(at)) put_key(self, &element);
    if (!put_node(self, &element, whole, depth + 1)) return false;
    if (alb_node_is_map(at)) alb_text_put(&self->text, "}");
  }
  close_items(self, depth, "]");
  return true;
}

static bool put_optional(exporter *self, alb_node *at, bool whole, unsigned depth) {
  if (!alb_element_count(&at->value)) {
    alb_text_put(&self->text, "null");
    return true;
  }
  alb_node value = alb_element_node(at, 0);
  return put_node(self, &value, whole, depth);
}

static bool put_pointer(exporter *self, alb_node *at, bool whole, unsigned depth) {
  if (!alb_load_pointer(at->value.at)) {
    alb_text_put(&self->text, "null");
  } else if (at->value.owned) {
    alb_node pointee = alb_pointee_node(self->task->registry, at);
    return put_node(self, &pointee, whole, depth);
  } else {
    put_reference(self, at);
  }
  return !self->task->fault;
}

static bool put_node(exporter *self, alb_node *at, bool whole, unsigned depth) {
  if (at->depth > ALB_MAX_DEPTH || self->text.too_long)
    return alb_node_fail(self->task, at, ALB_FAULT_TOO_LARGE, "the edits pass %d levels or %d MiB",
                         ALB_MAX_DEPTH, ALB_MAX_REPLY_SIZE >> 20);
  const mark *own = whole ? NULL : find_mark(self, at);
  if (own && own->value) {
    put_written(&self->text, own->value);
  } else if (is_optional(at)) {
    return put_optional(self, at, whole || (own && own->is_whole), depth);
  } else if (alb_node_has_elements(at)) {
    if (own && alb_is_list(at->value.field)) note_length(self, at);
    return put_elements(self, at, whole || (own && own->is_whole), depth);
  } else if (alb_is_scalar(at->value.type)) {
    alb_json_write_scalar(&self->text, at->value.type, at->value.field, at->value.at);
  } else if (alb_node_is_text(at) && alb_node_text(self->task->registry, at).start) {
    alb_chars text = alb_node_text(self->task->registry, at);
    alb_json_write_string(&self->text, text.start, text.length);
  } else if (at->value.type->kind == ALB_KIND_POINTER) {
    return put_pointer(self, at, whole, depth);
  } else {
    return put_record(self, at, whole, depth);
  }
  return true;
}

static bool put_document(exporter *self, alb_node *root) {
  alb_task *task = self->task;
  bool is_wrapped = !alb_node_is_object(root);
  self->root = root;
  self->text.length = 0;
  alb_text_put(&self->text, is_wrapped ? "{\"$value\": " : "");
  if (!put_node(self, root, false, 0)) return false;
  alb_text_put(&self->text, is_wrapped ? "}\n" : "\n");
  if (self->text.failed) return alb_task_lacks_memory(task);
  alb_task_separate(task);
  alb_task_put_string(task, "{\"root\":", root->root);
  alb_task_put_key(task, "text");
  alb_json_write_string(&task->out, self->text.bytes, self->text.length);
  alb_task_put(task, "}");
  return true;
}

static bool put_edits(exporter *self) {
  alb_task *task = self->task;
  const alb_list *entries = &task->inspector->history.entries;
  for (size_t i = 0; i < entries->count; i++) {
    const alb_entry *entry = entries->items[i];
    if (entry->applied && !mark_entry(self, entry)) return false;
  }
  alb_task_put(task, "{\"documents\":[");
  for (size_t i = 0; i < self->roots.count; i++)
    if (!put_document(self, self->roots.items[i])) return false;
  if (self->notes.failed) return alb_task_lacks_memory(task);
  alb_task_put(task, "],\"notes\":[");
  if (self->notes.length) alb_text_add(&task->out, self->notes.bytes, self->notes.length);
  alb_task_put(task, "]}");
  return true;
}

bool alb_run_edits(alb_task *task, const alb_json *body) {
  const alb_memory *memory = &task->registry->memory;
  exporter self = {task, true, .notes = {.memory = memory},
                   .text = {.memory = memory, .limit = ALB_MAX_REPLY_SIZE}};
  bool done = alb_task_flag(task, body, "lists", &self.with_lists) && put_edits(&self);
  alb_map_free(memory, &self.marks);
  alb_list_free(memory, &self.roots);
  alb_text_free(&self.notes);
  alb_text_free(&self.text);
  return done;
}
