/* The events that the game says it sends. */
#include "bind/mods/describe/describe.h"

static const declared_event *find_event(const alb_mods *host, const char *name) {
  for (size_t i = 0; i < host->events.count; i++)
    if (strcmp(((const declared_event *)host->events.items[i])->name, name) == 0)
      return host->events.items[i];
  return NULL;
}

void alb_require_event(lua_State *L, const char *event) {
  const alb_mods *host = instance_of(L)->host;
  if (!host->events.count || strchr(event, ':') || !strcmp(event, "tick") ||
      find_event(host, event))
    return;
  char hint[HINT_SIZE];
  suggestion search = {.wanted = event};
  alb_consider(&search, "tick");
  for (size_t i = 0; i < host->events.count; i++)
    alb_consider(&search, ((const declared_event *)host->events.items[i])->name);
  alb_raise(L, "mod.on: the game has no event '%s'%s", event, alb_hint(&search, hint));
}

static const char *keep(alb_mods *host, slice s) {
  return alb_arena_text(&host->event_arena, s.start, (size_t)length_of(s));
}

static alb_status add_param(alb_mods *host, declared_event *event, slice text, alb_error *error) {
  slice name = {text.end, text.end};
  while (name.start > text.start && name.start[-1] != ' ') name.start--;
  const char *type_name = keep(host, alb_trim((slice){text.start, name.start}));
  const char *own_name = keep(host, name);
  if (!type_name || !own_name) return alb_out_of_memory(error);
  if (!*type_name || !alb_is_lua_name(own_name) || event->count == MAX_BORROWED)
    return alb_fail(error, ALB_ERROR_ARGUMENT,
                    "expected up to 16 parameters such as 'Enemy victim', got '%.*s'",
                    length_of(text), text.start);
  const alb_type *type = alb_find_type(host->registry, type_name, error);
  if (!type) return error->status;
  if (!alb_is_scalar(type) && !(alb_is_object(type) && alb_sees_type(&host->exposure, type)))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "%s is not exposed to mods", type_name);
  event->params[event->count].type = type_name;
  event->params[event->count++].name = own_name;
  return ALB_OK;
}

static bool is_event_name(const char *name) {
  for (const char *at = name; *at; at++)
    if ((unsigned char)*at < ' ' || strchr(":\"\\`", *at)) return false;
  return *name && strlen(name) <= 200;
}

alb_status alb_mods_declare_event(alb_mods *mods, const char *name, const char *parameters,
                                  const char *doc, alb_error *error) {
  if (!name || !is_event_name(name))
    return alb_fail(error, ALB_ERROR_ARGUMENT,
                    "a declared event's name has 1 to 200 bytes, without : \" \\ `");
  if (mods->folders.count)
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "events must be declared before alb_mods_load");
  if (strcmp(name, "tick") == 0 || find_event(mods, name))
    return alb_fail(error, ALB_ERROR_DUPLICATE, "event '%s' is declared already", name);
  declared_event *made = alb_arena_array(&mods->event_arena, 1, sizeof *made);
  if (!made || !(made->name = keep(mods, slice_of(name))) ||
      !(made->doc = keep(mods, slice_of(doc ? doc : ""))))
    return alb_out_of_memory(error);
  alb_error why;
  for (slice rest = alb_trim(slice_of(parameters ? parameters : "")); length_of(rest);)
    if (add_param(mods, made, alb_trim(alb_split(&rest, ",")), &why))
      return alb_fail(error, why.status, "event '%s': %s", name, why.message);
  return alb_list_push(mods->memory, &mods->events, made) ? ALB_OK : alb_out_of_memory(error);
}
