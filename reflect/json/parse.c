/* Builds a tree from yajl's events. yajl is linked, or opened at first use. */
#include "reflect/base/ascii.h"
#include "reflect/json/json.h"

const alb_json *alb_json_get(const alb_json *object, const char *key) {
  if (!object || object->kind != ALB_JSON_OBJECT) return NULL;
  const alb_json *value = object->first;
  while (value && !alb_spells(value->key, value->key_length, key)) value = value->next;
  return value;
}

#if !defined(ALB_NO_JSON) && !defined(ALB_NO_YAJL) && __has_include(<yajl/yajl_parse.h>)

#include <setjmp.h>
#include <stdalign.h>
#include <yajl/yajl_parse.h>

typedef struct yajl_library {
  yajl_handle (*alloc)(const yajl_callbacks *, yajl_alloc_funcs *, void *);
  int (*config)(yajl_handle, yajl_option, ...);
  yajl_status (*parse)(yajl_handle, const unsigned char *, size_t);
  yajl_status (*complete_parse)(yajl_handle);
  unsigned char *(*get_error)(yajl_handle, int, const unsigned char *, size_t);
  size_t (*get_bytes_consumed)(yajl_handle);
} yajl_library;

#define IMPORT(name) ALB_IMPORT(yajl_library, name, yajl_##name)
static const alb_import imports[] = {IMPORT(alloc),     IMPORT(config),
                                     IMPORT(parse),     IMPORT(complete_parse),
                                     IMPORT(get_error), IMPORT(get_bytes_consumed)};

/* An array or object that has not ended. */
typedef struct open_value {
  alb_json *value, *last;
} open_value;

typedef struct parser {
  yajl_library yajl;
  yajl_handle handle;
  alb_arena *arena, scratch;
  alb_text open;
  const char *text, *key;
  size_t size, max_depth, seen, token_start, key_length;
  uint32_t line;
  const alb_json *root;
  const char *refusal;
  jmp_buf out_of_memory;
} parser;

/* yajl does not check its allocations, so a failure jumps out of it. Its few blocks are in an
   arena, and each has its size stored before it. */
static void *scratch_realloc(void *context, void *block, size_t size) {
  enum { HEADER = alignof(max_align_t) };
  parser *self = context;
  char *made = alb_arena_array(&self->scratch, size / HEADER + 2, HEADER);
  if (!made) longjmp(self->out_of_memory, 1);
  size_t old = block ? ALB_LOAD(size_t, (char *)block - HEADER) : 0;
  ALB_STORE(size_t, made, size);
  if (old) memcpy(made + HEADER, block, old < size ? old : size);
  return made + HEADER;
}

static void *scratch_malloc(void *context, size_t size) {
  return scratch_realloc(context, NULL, size);
}

static void scratch_free(void *context, void *block) { (void)context, (void)block; }

/* Counts the lines up to where yajl has come. They end with LF, CRLF or CR. */
static void catch_up(parser *self) {
  size_t offset = self->yajl.get_bytes_consumed(self->handle), at = self->token_start = self->seen;
  const char *text = self->text;
  for (size_t end = offset < self->size ? offset : self->size; at < end; at++)
    if (text[at] == '\n' || (text[at] == '\r' && (at + 1 == self->size || text[at + 1] != '\n')))
      self->line++;
  self->seen = at;
}

static open_value *innermost(const parser *self) {
  size_t depth = ALB_COUNT(open_value, self->open);
  return depth ? &ALB_ITEMS(open_value, self->open)[depth - 1] : NULL;
}

static alb_json *add(parser *self, alb_json_kind kind) {
  alb_json *value = alb_arena_array(self->arena, 1, sizeof *value);
  if (!value) return NULL;
  catch_up(self);
  *value = (alb_json){
      .key = self->key, .key_length = (uint32_t)self->key_length, .line = self->line, .kind = kind};
  self->key = NULL;
  self->key_length = 0;
  open_value *holder = innermost(self);
  if (!holder) return (alb_json *)(self->root = value);
  *(holder->last ? &holder->last->next : &holder->value->first) = value;
  holder->value->count++;
  return holder->last = value;
}

/* Gives 1 for the first half of an escaped surrogate pair, 2 for the second, and else 0. */
static int surrogate_at(const char *at, const char *end) {
  if (end - at < 6 || at[0] != '\\' || at[1] != 'u' || (at[2] | 0x20) != 'd') return 0;
  return at[3] < '8' ? 0 : (at[3] | 0x20) < 'c' ? 1 : 2;
}

static bool has_half_pair(const char *at, const char *end) {
  while (at < end && (at = memchr(at, '\\', (size_t)(end - at)))) {
    int half = surrogate_at(at, end);
    if (half == 2 || (half == 1 && surrogate_at(at + 6, end) != 2)) return true;
    at += half ? 12 : at + 1 < end ? 2 : 1;
  }
  return false;
}

/* Refuses half a surrogate pair and bytes that are not UTF-8, which yajl would let through. */
static const char *copy_string(parser *self, const unsigned char *text, size_t length) {
  if (has_half_pair(self->text + self->token_start, self->text + self->seen))
    self->refusal = "a string has half of a surrogate pair";
  if (!self->refusal && !alb_is_utf8((const char *)text, length))
    self->refusal = "a string is not UTF-8";
  return self->refusal ? NULL : alb_arena_text(self->arena, (const char *)text, length);
}

static int on_null(void *context) { return add(context, ALB_JSON_NULL) != NULL; }

static int on_boolean(void *context, int value) {
  return add(context, value ? ALB_JSON_TRUE : ALB_JSON_FALSE) != NULL;
}

static int on_number(void *context, const char *text, size_t length) {
  alb_json *value = add(context, ALB_JSON_NUMBER);
  if (!value) return false;
  value->text = alb_arena_text(((parser *)context)->arena, text, length);
  value->count = (uint32_t)length;
  return value->text != NULL;
}

static int on_string(void *context, const unsigned char *text, size_t length) {
  alb_json *value = add(context, ALB_JSON_STRING);
  if (!value) return false;
  value->text = copy_string(context, text, length);
  value->count = (uint32_t)length;
  return value->text != NULL;
}

static int on_key(void *context, const unsigned char *text, size_t length) {
  parser *self = context;
  catch_up(self);
  self->key = copy_string(self, text, length);
  self->key_length = length;
  return self->key != NULL;
}

static int start(parser *self, alb_json_kind kind) {
  alb_json *value = add(self, kind);
  if (value && ALB_COUNT(open_value, self->open) >= self->max_depth)
    self->refusal = "it is nested too deeply (max_depth)";
  open_value *opened = value && !self->refusal ? ALB_PUSH(open_value, self->open) : NULL;
  if (opened) *opened = (open_value){value, NULL};
  return opened != NULL;
}

static int on_object(void *context) { return start(context, ALB_JSON_OBJECT); }
static int on_array(void *context) { return start(context, ALB_JSON_ARRAY); }

static int on_end(void *context) {
  ((parser *)context)->open.length -= sizeof(open_value);
  return true;
}

static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,      NULL,
                                         on_number, on_string,  on_object, on_key,
                                         on_end,    on_array,   on_end};

/* Gives some of the line around where yajl stopped, as far as that is plain ASCII. */
static const char *excerpt(const parser *self, int *length) {
  enum { BEFORE = 24, AFTER = 8 };
  const char *stop = self->text + self->seen, *start = stop, *end = stop;
  while (start > self->text && stop - start < BEFORE && start[-1] >= ' ' && start[-1] <= '~')
    start--;
  while (end < self->text + self->size && end - stop < AFTER && *end >= ' ' && *end <= '~') end++;
  while (start < end && *start == ' ') start++;
  *length = (int)(end - start);
  return start;
}

static alb_status run(parser *self, alb_error *error) {
  if (setjmp(self->out_of_memory)) return alb_out_of_memory(error);
  yajl_alloc_funcs allocator = {scratch_malloc, scratch_realloc, scratch_free, self};
  self->handle = self->yajl.alloc(&callbacks, &allocator, self);
  self->yajl.config(self->handle, yajl_allow_comments, 1);
  yajl_status status =
      self->yajl.parse(self->handle, (const unsigned char *)self->text, self->size);
  catch_up(self);
  /* The new line ends any comment. */
  if (status == yajl_status_ok)
    status = self->yajl.parse(self->handle, (const unsigned char *)"\n", 1);
  if (status == yajl_status_ok) status = self->yajl.complete_parse(self->handle);
  if (status == yajl_status_ok) return ALB_OK;
  if (status == yajl_status_client_canceled && !self->refusal) return alb_out_of_memory(error);
  const char *why =
      self->refusal ? self->refusal : (char *)self->yajl.get_error(self->handle, 0, NULL, 0);
  int length;
  const char *near = excerpt(self, &length);
  return alb_fail(error, ALB_ERROR_DATA, "line %lu: bad JSON%s%.*s%s: %.*s",
                  (unsigned long)self->line, length ? " near '" : "", length, near,
                  length ? "'" : "", (int)strcspn(why, "\n"), why);
}

const alb_json *alb_json_parse(alb_arena *arena, const char *text, size_t size, size_t max_depth,
                               alb_error *error) {
  size_t skipped = alb_starts_with(text, size, "\xEF\xBB\xBF") ? 3 : 0;
  parser self = {.arena = arena,
                 .scratch = {.memory = arena->memory},
                 .open = {.memory = arena->memory},
                 .text = size ? text + skipped : "",
                 .size = size - skipped,
                 .max_depth = max_depth,
                 .line = 1};
  alb_status status;
  if (alb_starts_with(text, size, "\xFF\xFE") || alb_starts_with(text, size, "\xFE\xFF"))
    status = alb_fail(error, ALB_ERROR_DATA, "line 1: the text is UTF-16: save it as UTF-8");
  else if (size > INT32_MAX)
    status = alb_fail(error, ALB_ERROR_DATA, "JSON text is limited to 2 GiB");
  else
    status = alb_use_library("libyajl.so.2", "reading JSON", imports,
                             sizeof imports / sizeof *imports, &self.yajl, error);
  if (!status) status = run(&self, error);
  alb_arena_free(&self.scratch);
  alb_text_free(&self.open);
  return status ? NULL : self.root;
}

#else

const alb_json *alb_json_parse(alb_arena *arena, const char *text, size_t size, size_t max_depth,
                               alb_error *error) {
  (void)arena, (void)text, (void)size, (void)max_depth;
  alb_fail(error, ALB_ERROR_UNAVAILABLE,
           "reading JSON needs yajl, which this Albedo was built without");
  return NULL;
}

#endif
