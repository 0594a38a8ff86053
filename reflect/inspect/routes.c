#include <stdlib.h>

#include "reflect/inspect/node.h"

/* A batch starts no further operation once it has used either of these shares. They are counts and
   not times, so a batch behaves the same on any machine. */
enum { MAX_BATCH = 256, SHARE_OF_VALUES = 5000, SHARE_OF_WALK = 50000 };

static const struct {
  const char *code;
  unsigned status;
} faults[] = {[ALB_FAULT_NONE] = {"", 200},
              [ALB_FAULT_BAD_REQUEST] = {"bad_request", 400},
              [ALB_FAULT_UNAUTHORIZED] = {"unauthorized", 401},
              [ALB_FAULT_FORBIDDEN] = {"forbidden", 403},
              [ALB_FAULT_NOT_FOUND] = {"not_found", 404},
              [ALB_FAULT_BAD_METHOD] = {"bad_method", 405},
              [ALB_FAULT_DEAD] = {"dead", 410},
              [ALB_FAULT_TOO_LARGE] = {"too_large", 413},
              [ALB_FAULT_REFUSED] = {"refused", 422},
              [ALB_FAULT_NO_MEMORY] = {"no_memory", 500},
              [ALB_FAULT_UNAVAILABLE] = {"unavailable", 503}};

const char *alb_fault_code(alb_fault fault) { return faults[fault].code; }
unsigned alb_fault_status(alb_fault fault) { return faults[fault].status; }

static alb_operation run_batch;

static bool run_mods(alb_task *task, const alb_json *body) {
  alb_operation *run = task->inspector->mods_page.run;
  if (run) return run(task, body);
  return alb_task_fail(task, ALB_FAULT_NOT_FOUND, "the program does not show its mods");
}

static const alb_route routes[] = {
    {"types", "GET", alb_run_types, {NULL}, 0},
    {"batch", "POST", run_batch, {NULL}, 0},
    {"list", "POST", alb_run_list, {"search", "offset", "limit", "wide"}, 0},
    {"get", "POST", alb_run_get, {"path", "depth", "offset", "limit"}, 1},
    {"set", "POST", alb_run_set, {"path", "value", "record"}, 2},
    {"nudge", "POST", alb_run_nudge, {"path", "by", "record"}, 2},
    {"insert", "POST", alb_run_insert, {"path", "index", "key", "type", "value", "record"}, 1},
    {"remove", "POST", alb_run_remove, {"path", "type", "record"}, 1},
    {"call", "POST", alb_run_call, {"name", "args"}, 1},
    {"check", "POST", alb_run_check, {"name", "index", "value"}, 3},
    {"history", "POST", alb_run_history, {"since"}, 0},
    {"undo", "POST", alb_run_undo, {"cancel"}, 0},
    {"redo", "POST", alb_run_redo, {NULL}, 0},
    {"purge", "POST", alb_run_purge, {NULL}, 0},
    {"edits", "POST", alb_run_edits, {"lists"}, 0},
    {"pause", "POST", alb_run_pause, {"request"}, 0},
    {"samples", "POST", alb_run_samples, {"path", "since", "stop"}, 1},
    {"mods", "POST", run_mods, {"mod", "reload", "evaluate", "setting", "value"}, 0}};

const alb_route *alb_find_route(const char *name) {
  for (size_t i = 0; name && i < sizeof routes / sizeof *routes; i++)
    if (strcmp(routes[i].name, name) == 0) return &routes[i];
  return NULL;
}

static bool is_operation(const alb_route *route) {
  return route && route->run != run_batch && route->run != alb_run_types;
}

static bool takes_member(const alb_route *route, const char *key) {
  for (const char *const *member = route->members; *member; member++)
    if (strcmp(*member, key) == 0) return true;
  return false;
}

static bool check_body(alb_task *task, const alb_route *route, const alb_json *body, bool batched) {
  if (body->kind != ALB_JSON_OBJECT)
    return alb_task_fail(task, ALB_FAULT_BAD_REQUEST, "%s takes a JSON object", route->name);
  for (const alb_json *member = body->first; member; member = member->next) {
    if (!takes_member(route, member->key) && !(batched && strcmp(member->key, "op") == 0))
      return alb_task_fail(task, ALB_FAULT_BAD_REQUEST, "%s takes no '%.200s'", route->name,
                           member->key);
    if (alb_json_get(body, member->key) != member)
      return alb_task_fail(task, ALB_FAULT_BAD_REQUEST, "'%s' is given twice", member->key);
  }
  for (int i = 0; i < route->required; i++)
    if (!alb_json_get(body, route->members[i]))
      return alb_task_fail(task, ALB_FAULT_BAD_REQUEST, "%s needs '%s'", route->name,
                           route->members[i]);
  return true;
}

static bool run(alb_task *task, const alb_route *route, const alb_json *body, bool batched) {
  if (batched && !is_operation(route))
    return alb_task_fail(task, ALB_FAULT_BAD_REQUEST,
                         "'op' must be the name of a route, other than types and batch");
  return (!is_operation(route) || check_body(task, route, body, batched)) && route->run(task, body);
}

static void put_error(alb_task *task) {
  alb_task_put_string(task, "\"error\":{\"code\":", alb_fault_code(task->fault));
  alb_task_put_string(task, ",\"message\":", task->message);
  alb_task_put(task, "}");
}

/* Writes the member "result" or "error". */
static alb_fault put_outcome(alb_task *task, const alb_route *route, const alb_json *body,
                             bool batched) {
  size_t start = task->out.length;
  alb_start_operation(task);
  alb_task_put(task, "\"result\":");
  bool done = !task->out.failed && run(task, route, body, batched);
  alb_arena_free(&task->arena);
  if (done || task->out.failed) return ALB_FAULT_NONE;
  task->out.length = start;
  put_error(task);
  return task->fault;
}

typedef struct effort {
  size_t values, walked;
} effort;

static void run_next(alb_task *task, const alb_json *body, effort *spent) {
  if (task->inspector->stopping) {
    alb_task_fail(task, ALB_FAULT_UNAVAILABLE, "not run: the inspector is stopping");
    put_error(task);
  } else if (spent->values > SHARE_OF_VALUES || spent->walked > SHARE_OF_WALK) {
    alb_task_fail(task, ALB_FAULT_UNAVAILABLE,
                  "not run: the batch has had its share of a frame, so send the rest again");
    put_error(task);
  } else {
    put_outcome(task, alb_find_route(alb_json_c_string(alb_json_get(body, "op"))), body, true);
    spent->values += ALB_MAX_RESULT_VALUES - task->values_left;
    spent->walked += ALB_MAX_WALKED - task->walk_left;
  }
}

static bool run_batch(alb_task *task, const alb_json *body) {
  if (body->kind != ALB_JSON_ARRAY)
    return alb_task_fail(task, ALB_FAULT_BAD_REQUEST, "batch takes a JSON array");
  if (body->count > MAX_BATCH)
    return alb_task_fail(task, ALB_FAULT_TOO_LARGE, "a batch has at most %d operations", MAX_BATCH);
  effort spent = {0};
  alb_task_put(task, "[");
  for (const alb_json *item = body->first; item; item = item->next) {
    alb_task_separate(task);
    alb_task_put(task, "{");
    run_next(task, item, &spent);
    alb_task_put(task, "}");
  }
  alb_task_put(task, "]");
  return true;
}

/* The generation goes last: an exposed function may change it. */
void alb_answer_request(alb_inspector *inspector, alb_request *request) {
  alb_task task = alb_start_task(inspector);
  alb_sweep_ids(inspector);
  alb_task_put(&task, "{");
  request->status = alb_fault_status(put_outcome(&task, request->route, request->body, false));
  alb_task_put_number(&task, ",\"generation\":", alb_unsigned(inspector->generation));
  alb_task_put(&task, "}\n");
  /* Another thread frees the reply, and may not use the registry's allocator. */
  request->reply = task.out.failed ? NULL : malloc(task.out.length);
  if (request->reply) memcpy(request->reply, task.out.bytes, request->reply_size = task.out.length);
  alb_end_task(&task);
}
