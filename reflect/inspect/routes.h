/* The routes under /api/, and their errors. */
#ifndef ALBEDO_REFLECT_INSPECT_ROUTES_H
#define ALBEDO_REFLECT_INSPECT_ROUTES_H

#include <stdbool.h>

typedef enum alb_fault {
  ALB_FAULT_NONE,
  ALB_FAULT_BAD_REQUEST,
  ALB_FAULT_UNAUTHORIZED,
  ALB_FAULT_FORBIDDEN,
  ALB_FAULT_NOT_FOUND,
  ALB_FAULT_BAD_METHOD,
  ALB_FAULT_DEAD,
  ALB_FAULT_TOO_LARGE,
  ALB_FAULT_REFUSED,
  ALB_FAULT_NO_MEMORY,
  ALB_FAULT_UNAVAILABLE
} alb_fault;

const char *alb_fault_code(alb_fault fault);
unsigned alb_fault_status(alb_fault fault);

struct alb_inspector;
struct alb_task;
struct alb_json;
struct alb_request;

/* Writes one JSON value, the result, unless it fails. */
typedef bool alb_operation(struct alb_task *task, const struct alb_json *body);
alb_operation alb_run_types, alb_run_list, alb_run_get, alb_run_set, alb_run_insert, alb_run_remove,
    alb_run_call, alb_run_check, alb_run_nudge, alb_run_history, alb_run_undo, alb_run_redo,
    alb_run_purge, alb_run_edits, alb_run_pause, alb_run_samples;

typedef struct alb_route {
  const char *name, *method;
  alb_operation *run;
  const char *members[7]; /* that its body may have */
  int required;           /* the first so many */
} alb_route;

const alb_route *alb_find_route(const char *name); /* or NULL; for any thread */

/* Runs the request, and fills in its reply. */
void alb_answer_request(struct alb_inspector *inspector, struct alb_request *request);

#endif
