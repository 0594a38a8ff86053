/* The operation `mods`. It is in a layer of its own, so that a host links the inspector and the mod
   host together only if it calls alb_inspector_show_mods. */
#include <math.h>

#include "albedo/mods.h"
#include "reflect/inspect/task.h"

static void put_if_finite(alb_task *task, const char *before, double value) {
  if (!isfinite(value)) return;
  alb_task_put(task, before);
  alb_json_write_number(&task->out, alb_real(value), sizeof value);
}

static void put_setting(alb_task *task, const alb_mod_setting *setting) {
  static const char *const types[] = {[ALB_SETTING_BOOLEAN] = "boolean",
                                      [ALB_SETTING_INTEGER] = "integer",
                                      [ALB_SETTING_NUMBER] = "number",
                                      [ALB_SETTING_STRING] = "string",
                                      [ALB_SETTING_CHOICE] = "choice"};
  alb_task_separate(task);
  alb_task_put_string(task, "{\"name\":", setting->name);
  alb_task_put_string(task, ",\"description\":", setting->description);
  alb_task_put_string(task, ",\"type\":", types[setting->type]);
  alb_task_put_string(task, ",\"value\":", setting->value);
  alb_task_put_string(task, ",\"default\":", setting->default_value);
  put_if_finite(task, ",\"min\":", setting->min);
  put_if_finite(task, ",\"max\":", setting->max);
  alb_task_put(task, ",\"choices\":[");
  for (size_t i = 0; setting->choices[i]; i++)
    alb_task_put_string(task, i ? "," : "", setting->choices[i]);
  alb_task_put(task, "]}");
}

static void put_mod(alb_task *task, const alb_mods *mods, const alb_mod_info *mod) {
  static const char *const states[] = {[ALB_MOD_RUNNING] = "running",
                                       [ALB_MOD_OUTDATED] = "outdated",
                                       [ALB_MOD_DISABLED] = "disabled"};
  alb_task_separate(task);
  alb_task_put_string(task, "{\"name\":", mod->name);
  alb_task_put_string(task, ",\"version\":", mod->version);
  alb_task_put_string(task, ",\"state\":", states[mod->state]);
  alb_task_put_string(task, ",\"reason\":", mod->reason);
  alb_task_put_string(task, ",\"traceback\":", mod->traceback);
  alb_task_put_string(task, ",\"warnings\":", mod->warnings);
  put_if_finite(task, ",\"seconds\":", mod->seconds);
  alb_task_put_number(task, ",\"memory\":", alb_unsigned(mod->memory));
  alb_task_put(task, ",\"settings\":[");
  const alb_mod_setting *setting;
  for (size_t i = 0; (setting = alb_mod_setting_at(mods, mod->name, i)); i++)
    put_setting(task, setting);
  alb_task_put(task, "]}");
}

static bool list_mods(alb_task *task, const alb_mods *mods) {
  const alb_mod_info *mod;
  alb_task_put(task, "[");
  for (size_t i = 0; (mod = alb_mod_at(mods, i)); i++) {
    if (!alb_task_spend_value(task)) return false;
    put_mod(task, mods, mod);
  }
  alb_task_put(task, "]");
  return true;
}

static bool pass_failure_on(alb_task *task) {
  alb_status status = task->error.status;
  if (status == ALB_ERROR_MEMORY) return alb_task_lacks_memory(task);
  return alb_task_fail(task,
                       status == ALB_ERROR_NOT_FOUND ? ALB_FAULT_NOT_FOUND : ALB_FAULT_REFUSED,
                       "%s", task->error.message);
}

static bool evaluate(alb_task *task, alb_mods *mods, const char *name, const char *line) {
  const char *values = alb_mods_eval(mods, name, line, &task->error);
  if (!values) return pass_failure_on(task);
  alb_task_put_string(task, "", values);
  return true;
}

static bool run_mods(alb_task *task, const alb_json *body) {
  alb_mods *mods = task->inspector->mods_page.mods;
  const char *name = NULL, *line = NULL, *setting = NULL, *value = NULL;
  bool reload = false;
  if (!alb_task_text(task, body, "mod", &name) || !alb_task_text(task, body, "evaluate", &line) ||
      !alb_task_text(task, body, "setting", &setting) ||
      !alb_task_text(task, body, "value", &value) || !alb_task_flag(task, body, "reload", &reload))
    return false;
  if (reload + !!line + !!setting != !!name || (value && !setting))
    return alb_task_fail(
        task, ALB_FAULT_BAD_REQUEST,
        "mods takes nothing, or 'mod' with one of 'reload', 'evaluate' and 'setting'");
  if (!name) return list_mods(task, mods);
  if (line) return evaluate(task, mods, name, line);
  alb_status status = reload ? alb_mods_reload(mods, name, &task->error)
                             : alb_mods_set_setting(mods, name, setting, value, &task->error);
  alb_task_put(task, "null");
  return status == ALB_OK || pass_failure_on(task);
}

void alb_inspector_show_mods(alb_inspector *inspector, alb_mods *mods) {
  if (!inspector) return;
  inspector->mods_page = (alb_mods_page){mods ? run_mods : NULL, mods};
  inspector->generation++;
}
