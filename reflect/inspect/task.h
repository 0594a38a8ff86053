/* The inspector, and the work on one request. All of it is for the program's thread. */
#ifndef ALBEDO_REFLECT_INSPECT_TASK_H
#define ALBEDO_REFLECT_INSPECT_TASK_H

#include "albedo/inspect.h"
#include "reflect/inspect/http/server.h"
#include "reflect/inspect/routes.h"
#include "reflect/json/json.h"
#include "reflect/registry/scalar.h"

enum {
  ALB_URL_SIZE = 192,
  ALB_MAX_PATH = 2048,
  ALB_MAX_STEPS = 1024, /* from a root to a value, through the owners of an id too */
  ALB_MAX_LIMIT = 10000,
  ALB_DEFAULT_LIMIT = 100,
  ALB_MAX_REPLY_SIZE = 8 << 20,
  /* For one operation. A value takes a microsecond or two, so the most take two frames or so. */
  ALB_MAX_RESULT_VALUES = 25000,
  ALB_MAX_WALKED = 2000000
};

/* The changes that clients have asked to record; see history/history.h. */
typedef struct alb_history {
  alb_list entries;
  size_t position; /* the entries before it are done, and the rest are undone */
  uint64_t revision;
} alb_history;

/* What a higher layer does for the operation `mods`. */
typedef struct alb_mods_page {
  alb_operation *run;
  void *mods;
} alb_mods_page;

struct alb_inspector {
  alb_mailbox mailbox;
  alb_registry *registry;
  alb_site site;
  alb_server *server;
  alb_listener listener;
  uint64_t generation;
  uint64_t run;     /* tells this inspector from one that had its port before */
  alb_list exposed; /* names */
  alb_list ids;     /* in the order of their numbers; see ids.c */
  uint64_t last_id, swept_at;
  alb_history history;
  alb_list plots; /* see plots.c */
  alb_pause_hook pause;
  void *pause_context;
  size_t steps; /* frames that were asked for while paused, and are yet to be sampled */
  alb_mods_page mods_page;
  bool polling, stopping;
  char url[ALB_URL_SIZE];
};

typedef struct alb_task {
  alb_inspector *inspector;
  alb_registry *registry;
  alb_arena arena; /* emptied after each operation */
  alb_text out;
  size_t values_left, walk_left; /* for this operation */
  alb_error error;               /* of an edit */
  alb_fault fault;
  char message[1024];
} alb_task;

/* ---- task.c: each gives false or NULL, with the task's fault set, on failure ---- */

alb_task alb_start_task(alb_inspector *inspector);
void alb_start_operation(alb_task *task); /* clears the fault, and renews the limits */
void alb_end_task(alb_task *task);

/* These give NULL, which a caller can return as a pointer or as false. */
void *alb_task_fail(alb_task *task, alb_fault fault, const char *format, ...) ALB_PRINTF(3);
void *alb_task_lacks_memory(alb_task *task);
void *alb_task_allocate(alb_task *task, size_t count, size_t size); /* zeroed, in its arena */
void *alb_task_allocate_value(alb_task *task, const alb_type *type);

bool alb_task_spend_value(alb_task *task); /* on the reply */
bool alb_task_spend_walk(alb_task *task);

/* Members of a request's body. One that is left out leaves `out` as it is. */
bool alb_task_count(alb_task *task, const alb_json *body, const char *name, size_t most,
                    size_t *out);
bool alb_task_flag(alb_task *task, const alb_json *body, const char *name, bool *out);
bool alb_task_text(alb_task *task, const alb_json *body, const char *name, const char **out);

/* A string's text, or NULL if it is no string or has a zero byte. `value` may be NULL. */
const char *alb_json_c_string(const alb_json *value);

static inline void alb_task_put(alb_task *task, const char *json) {
  alb_text_put(&task->out, json);
}

/* Each writes `before` as it is, and then the value. */
void alb_task_put_string(alb_task *task, const char *before, const char *text);
void alb_task_put_number(alb_task *task, const char *before, alb_number number);

/* Writes a comma, unless an array or object has just been opened. */
void alb_task_separate(alb_task *task);

/* Starts a member of an object. */
void alb_task_put_key(alb_task *task, const char *key);

/* Parses JSON in the task's arena. */
const alb_json *alb_task_parse(alb_task *task, const char *text);

/* ---- pause.c and plots.c ---- */

bool alb_has_played(alb_inspector *inspector);   /* a frame, since the last poll */
void alb_sample_plots(alb_inspector *inspector); /* once a frame */
void alb_forget_plots(alb_inspector *inspector);

/* ---- types.c ---- */

void alb_task_put_type(alb_task *task, const alb_type *type); /* a use of it */

/* ---- expose.c ---- */

/* The function, if it is one that could be exposed. */
const alb_function *alb_find_callable(const alb_registry *registry, const char *name,
                                      alb_error *error);
alb_status alb_check_callable(const alb_function *function, alb_error *error);
bool alb_is_exposed(const alb_inspector *inspector, const char *name);
void alb_forget_exposed(alb_inspector *inspector);

#endif
