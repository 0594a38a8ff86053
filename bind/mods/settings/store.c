#include "bind/mods/settings/store.h"

#include "bind/mods/api/api.h"
#include "bind/mods/catalog/catalog.h"
#include "bind/mods/sorted.h"
#include "bind/object/errors.h"

enum { LARGEST_STORE = 4 << 20 };

typedef struct choice {
  char mod[MOD_NAME_SIZE], name[SETTING_NAME_SIZE], value[SETTING_VALUE_SIZE];
} choice;

static int by_names(const void *first, const void *second) {
  const choice *a = first, *b = second;
  int order = strcmp(a->mod, b->mod);
  return order ? order : strcmp(a->name, b->name);
}

static choice choice_for(const manifest *read, const setting *declared) {
  choice made = {0};
  memcpy(made.mod, read->name, sizeof made.mod);
  memcpy(made.name, declared->name, sizeof made.name);
  return made;
}

static bool choose(const alb_mods *host, alb_list *chosen, const choice *made) {
  choice *kept = alb_find_sorted(chosen, made, by_names);
  if (kept) return memcpy(kept, made, sizeof *kept);
  kept =
      alb_list_reserve(host->memory, chosen, 1) ? alb_allocate(host->memory, sizeof *kept) : NULL;
  if (!kept) return false;
  *kept = *made;
  alb_insert_at(chosen, alb_sorted_place(chosen, made, by_names), kept);
  return true;
}

static void unchoose(alb_mods *host, const choice *made) {
  choice *kept = alb_find_sorted(&host->chosen, made, by_names);
  if (!kept) return;
  alb_list_remove(&host->chosen, kept);
  alb_free(host->memory, kept, sizeof *kept);
}

void alb_free_chosen(const alb_mods *host, alb_list *chosen) {
  for (size_t i = 0; i < chosen->count; i++)
    alb_free(host->memory, chosen->items[i], sizeof(choice));
  alb_list_free(host->memory, chosen);
}

/* Gives true if the value has changed. */
static bool apply(const alb_mods *host, manifest *read, setting *declared) {
  choice wanted = choice_for(read, declared);
  const choice *found = alb_find_sorted(&host->chosen, &wanted, by_names);
  alb_error why;
  memcpy(wanted.value, declared->default_value, sizeof wanted.value);
  if (found && !alb_check_setting(&declared->info, found->value, wanted.value, &why))
    alb_add_warning(read, "%s: setting '%s' has its default, since the stored value is wrong: %s",
                    read->name, declared->name, why.message);
  bool changed = strcmp(declared->value, wanted.value) != 0;
  memcpy(declared->value, wanted.value, sizeof wanted.value);
  return changed;
}

void alb_apply_chosen(const alb_mods *host, manifest *read) {
  for (size_t i = 0; i < read->settings.count; i++) apply(host, read, read->settings.items[i]);
}

/* A running mod whose values change is marked to be reloaded. */
static bool update(mod *m) {
  bool changed = false;
  size_t warned = strlen(m->manifest->warnings);
  m->manifest->warnings[m->manifest->own_warnings] = '\0';
  for (size_t i = 0; i < m->manifest->settings.count; i++)
    changed |= apply(m->host, m->manifest, m->manifest->settings.items[i]);
  if (strlen(m->manifest->warnings) > warned)
    alb_warn(m->host, m->manifest->warnings + m->manifest->own_warnings);
  m->changed |= changed && m->running;
  return changed && m->running;
}

/* An unknown name gives nil, so that a mod can test for a setting. One that looks misspelt is also
   logged. The upvalue holds the names that have been looked at. */
static int index_settings(lua_State *L) {
  enum { NAME_COST = 100 }; /* in instructions */
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 2);
  lua_pushvalue(L, 2);
  if (lua_type(L, 2) != LUA_TSTRING || lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 0;
  lua_pushvalue(L, 2);
  lua_pushboolean(L, true);
  lua_rawset(L, lua_upvalueindex(1));
  const mod *m = instance_of(L)->mod;
  size_t count = m ? m->manifest->settings.count : 0;
  suggestion search = {.wanted = lua_tostring(L, 2)};
  for (size_t i = 0; i < count; i++)
    alb_consider(&search, ((const setting *)m->manifest->settings.items[i])->name);
  char hint[HINT_SIZE];
  bool is_misspelt = search.best && strcmp(search.best, search.wanted) != 0;
  alb_hint(&search, hint);
  alb_jail_charge(L, NAME_COST * count);
  if (!is_misspelt) return 0;
  lua_pushcfunction(L, alb_mod_print);
  luaL_where(L, 1);
  lua_pushfstring(L, "mod.settings has no '%s'%s", search.wanted, hint);
  lua_concat(L, 2);
  lua_call(L, 1, 0);
  return 0;
}

void alb_push_settings(lua_State *L, const manifest *read) {
  lua_createtable(L, 0, (int)read->settings.count);
  for (size_t i = 0; i < read->settings.count; i++) {
    const alb_mod_setting *each = &((const setting *)read->settings.items[i])->info;
    if (each->type == ALB_SETTING_BOOLEAN)
      lua_pushboolean(L, strcmp(each->value, "true") == 0);
    else if (each->type == ALB_SETTING_INTEGER)
      lua_pushinteger(L, (lua_Integer)alb_setting_number(each));
    else if (each->type == ALB_SETTING_NUMBER)
      lua_pushnumber(L, alb_setting_number(each));
    else
      lua_pushstring(L, each->value);
    lua_setfield(L, -2, each->name);
  }
  if (!read->settings.count) return;
  lua_createtable(L, 0, 1);
  lua_newtable(L);
  lua_pushcclosure(L, index_settings, 1);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
}

/* ---- Listing and setting ---- */

const alb_mod_setting *alb_mod_setting_at(const alb_mods *mods, const char *name, size_t index) {
  const mod *m = alb_find_mod(mods, name, NULL);
  const setting *found = m ? alb_list_at(&m->manifest->settings, index) : NULL;
  return found ? &found->info : NULL;
}

static const setting *find_setting(const mod *m, const char *name, alb_error *error) {
  suggestion search = {.wanted = name ? name : ""};
  for (size_t i = 0; i < m->manifest->settings.count; i++) {
    const setting *each = m->manifest->settings.items[i];
    if (strcmp(each->name, search.wanted) == 0) return each;
    alb_consider(&search, each->name);
  }
  char hint[HINT_SIZE];
  alb_fail(error, ALB_ERROR_NOT_FOUND, "mod '%s' has no setting '%s'%s", m->info.name,
           search.wanted, alb_hint(&search, hint));
  return NULL;
}

static alb_status set(mod *m, const char *name, const char *value, alb_error *error) {
  const setting *declared = find_setting(m, name, error);
  if (!declared) return ALB_ERROR_NOT_FOUND;
  choice made = choice_for(m->manifest, declared);
  alb_error why;
  if (strpbrk(made.mod, "\r\n"))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "the mod's name has a line end");
  if (value && !alb_check_setting(&declared->info, value, made.value, &why))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "%s.%s: %s", made.mod, name, why.message);
  if (!value)
    unchoose(m->host, &made);
  else if (!choose(m->host, &m->host->chosen, &made))
    return alb_out_of_memory(error);
  if (update(m)) alb_start_pending(m->host);
  return ALB_OK;
}

alb_status alb_mods_set_setting(alb_mods *mods, const char *name, const char *setting_name,
                                const char *value, alb_error *error) {
  mod *m = alb_find_mod(mods, name, error);
  alb_status status =
      m ? alb_begin_host_work(mods, "alb_mods_set_setting", error) : ALB_ERROR_NOT_FOUND;
  if (status) return status;
  status = set(m, setting_name, value, error);
  alb_end_host_work(mods);
  return status;
}

/* ---- Storing ---- */

const char *alb_mods_save_settings(alb_mods *mods, alb_error *error) {
  alb_text *out = &mods->saved_settings;
  alb_text_free(out);
  const char *section = NULL;
  for (size_t i = 0; i < mods->chosen.count; i++) {
    const choice *each = mods->chosen.items[i];
    if (!section || strcmp(section, each->mod) != 0) {
      alb_text_put(out, section ? "\n[" : "[");
      alb_put_quoted(out, section = each->mod);
      alb_text_put(out, "]\n");
    }
    alb_text_format(out, "%s = ", each->name);
    alb_put_quoted(out, each->value);
    alb_text_put(out, "\n");
  }
  alb_text_add(out, "", 1);
  if (out->failed) alb_out_of_memory(error);
  return out->failed ? NULL : out->bytes;
}

typedef struct store_reader {
  alb_mods *host;
  alb_list chosen;
  choice next;
  alb_error error;
} store_reader;

static bool take_line(void *context, const ini_line *line) {
  store_reader *r = context;
  if (line->is_section)
    return alb_copy_unquoted(r->next.mod, sizeof r->next.mod, line->key) ||
           alb_refuse_slice(&r->error, "expected a mod's name", line->key);
  if (!*r->next.mod) return alb_refuse_slice(&r->error, "expected '[mod]' first", line->key);
  if (!alb_read_setting_name(line->key, r->next.name, &r->error)) return false;
  if (!alb_copy_unquoted(r->next.value, sizeof r->next.value, line->quoted))
    return alb_refuse_slice(&r->error, "expected a value of up to 255 bytes", line->quoted);
  return choose(r->host, &r->chosen, &r->next) || !alb_out_of_memory(&r->error);
}

static void replace_chosen(alb_mods *host, alb_list *chosen) {
  alb_list earlier = host->chosen;
  host->chosen = *chosen;
  *chosen = earlier;
  bool any = false;
  for (size_t i = 0; i < host->mods.count; i++) any |= update(host->mods.items[i]);
  if (any) alb_start_pending(host);
}

alb_status alb_mods_restore_settings(alb_mods *mods, const char *text, alb_error *error) {
  if (text && strlen(text) > LARGEST_STORE)
    return alb_fail(error, ALB_ERROR_DATA, "the mods' settings are over %d bytes", LARGEST_STORE);
  alb_status status = alb_begin_host_work(mods, "alb_mods_restore_settings", error);
  if (status) return status;
  store_reader r = {.host = mods};
  int line = 0;
  if (alb_read_ini(slice_of(text ? text : ""), take_line, &r, &line, &r.error))
    replace_chosen(mods, &r.chosen);
  else
    status = alb_fail(error, r.error.status, "the mods' settings, line %d: %s", line ? line : 1,
                      r.error.message);
  alb_free_chosen(mods, &r.chosen);
  alb_end_host_work(mods);
  return status;
}
