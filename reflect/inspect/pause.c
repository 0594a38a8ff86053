/* Pauses the program and steps it, through the hook that it has given. */
#include "reflect/inspect/node.h"

void alb_inspector_set_pause(alb_inspector *inspector, alb_pause_hook hook, void *context) {
  if (!inspector) return;
  inspector->pause = hook;
  inspector->pause_context = context;
  inspector->generation++;
}

bool alb_run_pause(alb_task *task, const alb_json *body) {
  static const char *const names[] = {[ALB_PAUSE_ASK] = "ask",
                                      [ALB_PAUSE_PAUSE] = "pause",
                                      [ALB_PAUSE_STEP] = "step",
                                      [ALB_PAUSE_RESUME] = "resume"};
  alb_inspector *inspector = task->inspector;
  const char *name = names[ALB_PAUSE_ASK];
  if (!alb_task_text(task, body, "request", &name)) return false;
  if (!inspector->pause)
    return alb_task_fail(task, ALB_FAULT_NOT_FOUND, "the program has given no hook for pausing");
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (strcmp(name, names[i]) != 0) continue;
    bool paused = inspector->pause(inspector->pause_context, (alb_pause_request)i);
    inspector->steps += i == ALB_PAUSE_STEP && inspector->plots.count;
    alb_task_put(task, paused ? "{\"paused\":true}" : "{\"paused\":false}");
    return true;
  }
  return alb_task_fail(task, ALB_FAULT_BAD_REQUEST, "'request' must be ask, pause, step or resume");
}

bool alb_has_played(alb_inspector *inspector) {
  if (!inspector->steps)
    return !inspector->pause || !inspector->pause(inspector->pause_context, ALB_PAUSE_ASK);
  inspector->steps--;
  return true;
}
