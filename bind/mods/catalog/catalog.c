/* Finds the mods in the game's folders, and starts those that are new or changed. */
#include <stdio.h>

#include "bind/mods/catalog/catalog.h"
#include "bind/mods/catalog/source.h"
#include "bind/mods/settings/store.h"
#include "bind/mods/sorted.h"
#include "bind/mods/state/snapshot.h"

static const char manifest_file[] = "mod.conf";

static int has_folder(const void *folder, const void *m) {
  return strcmp(folder, ((const mod *)m)->folder);
}

void alb_free_mod(mod *m) {
  const alb_memory *memory = m->host->memory;
  if (m->running) alb_stop_instance(m->running);
  alb_forget_sources(m);
  alb_free_manifest(memory, m->manifest);
  alb_free_string(memory, m->folder);
  alb_free(memory, m, sizeof *m);
}

static bool is_zip(const origin *from, const char *path) {
  slice whole = slice_of(path);
  return length_of(whole) > 4 && alb_is_word((slice){whole.end - 4, whole.end}, ".zip") &&
         (from->reader.read ? alb_origin_has(from, path)
                            : alb_may_exist(path) && !alb_is_folder(path));
}

static bool add_mod(alb_mods *host, const origin *from, const char *folder, bool quiet) {
  bool has_room = alb_list_reserve(host->memory, &host->mods, 1) &&
                  alb_list_reserve(host->memory, &host->by_folder, 1) &&
                  alb_list_reserve(host->memory, &host->by_name, host->mods.count + 1);
  mod *m = has_room ? alb_allocate(host->memory, sizeof *m) : NULL;
  if (!m) return false;
  m->host = host;
  m->origin = from;
  m->is_zip = is_zip(from, folder);
  m->folder = alb_copy_string(host->memory, folder);
  m->folder_name = m->folder ? strrchr(m->folder, '/') + 1 : "";
  m->manifest = alb_parse_manifest(host->memory, m->folder_name, m->is_zip && m->folder, "", 0,
                                   &(int){0}, NULL);
  if (!m->folder || !m->manifest) {
    alb_free_mod(m);
    return false;
  }
  m->changed = true;
  m->quiet = quiet;
  alb_update_info(m);
  alb_insert_at(&host->by_folder, alb_sorted_place(&host->by_folder, folder, has_folder), m);
  return alb_list_push(host->memory, &host->mods, m);
}

static bool is_known(const alb_mods *host, const char *folder) {
  return alb_find_sorted(&host->by_folder, folder, has_folder);
}

static bool has_file(const origin *from, const char *folder, const char *name) {
  char path[ALB_PATH_ROOM];
  return alb_join_path(path, folder, name) && alb_origin_has(from, path);
}

/* A folder whose init.lua is misnamed or misplaced counts too, so that the player is told. */
static bool is_meant_as_mod(const origin *from, const char *folder, const char *name) {
  static const char *const signs[] = {"init.lua", manifest_file, "Init.lua", "init.lua.txt"};
  for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
    if (has_file(from, folder, signs[i])) return true;
  char unzipped_twice[ALB_PATH_ROOM];
  return is_zip(from, folder) || (alb_join_path(unzipped_twice, folder, name) &&
                                  has_file(from, unzipped_twice, "init.lua"));
}

static bool is_gone(const mod *m) {
  if (m->is_zip) return !is_zip(m->origin, m->folder);
  return m->origin->reader.read ? !is_meant_as_mod(m->origin, m->folder, m->folder_name)
                                : !alb_is_folder(m->folder);
}

static alb_status scan(alb_mods *host, const origin *from, bool quiet, alb_error *error) {
  alb_text names = {.memory = host->memory};
  alb_status status = alb_list_origin(from, &names, error);
  for (size_t at = 0; !status && at < names.length; at += strlen(names.bytes + at) + 1) {
    char path[ALB_PATH_ROOM];
    if (alb_join_path(path, from->path, names.bytes + at) && !is_known(host, path) &&
        is_meant_as_mod(from, path, names.bytes + at) && !add_mod(host, from, path, quiet))
      status = alb_out_of_memory(error);
  }
  alb_text_free(&names);
  return status;
}

/* Leaves the mod pending, unless its manifest is at fault. */
static void read_manifest(mod *m) {
  const alb_memory *memory = m->host->memory;
  alb_text text;
  alb_error error;
  int line = 0;
  alb_forget_sources(m);
  alb_status status = alb_read_source(m, manifest_file, &text, &error);
  manifest *read = status && status != ALB_ERROR_NOT_FOUND
                       ? NULL
                       : alb_parse_manifest(memory, m->folder_name, m->is_zip, text.bytes,
                                            text.length, &line, &error);
  alb_text_free(&text);
  m->pending = read;
  m->changed = !read && error.status == ALB_ERROR_MEMORY;
  m->reason[0] = '\0';
  if (!read) {
    char file[MOD_NAME_SIZE + sizeof manifest_file];
    (void)snprintf(file, sizeof file, "%s/%s", m->folder_name, manifest_file);
    alb_note_failure(m, file, line, error.message, "");
    return;
  }
  alb_apply_chosen(m->host, read);
  bool warns_anew = strcmp(read->warnings, m->manifest->warnings) != 0;
  alb_free_manifest(memory, m->manifest);
  m->manifest = read;
  alb_update_info(m);
  if (warns_anew) alb_warn(m->host, read->warnings);
}

/* The zip stays pending, so it starts once the folder is gone. Its state goes to the folder. */
static void give_way(mod *zip, const mod *twin) {
  char reason[sizeof zip->reason];
  (void)snprintf(reason, sizeof reason,
                 "%.480s is not used, since the folder %.480s has the same mod", zip->folder,
                 twin->folder);
  if (zip->running) {
    alb_keep_state(zip->running, PACK_TO_KEEP, NULL);
    alb_stop_instance(zip->running);
    zip->pending = true;
  }
  if (!zip->pending || strcmp(zip->reason, reason) == 0) return;
  memcpy(zip->reason, reason, sizeof reason);
  zip->quiet = false;
  alb_update_info(zip);
  alb_warn(zip->host, reason);
}

/* A mod that is blocked stays pending, and is reported again only for another reason. */
void alb_start_pending(alb_mods *host) {
  alb_list *mods = &host->mods;
  for (size_t i = 0; i < mods->count; i++)
    if (((mod *)host->by_folder.items[i])->changed) read_manifest(host->by_folder.items[i]);
  alb_order_mods(host);
  for (size_t i = 0; i < mods->count; i++) {
    const mod *twin = alb_unzipped_twin(mods->items[i]);
    if (twin) give_way(mods->items[i], twin);
  }
  for (size_t i = 0; i < mods->count; i++) {
    mod *m = mods->items[i];
    alb_error why;
    if (!m->pending || alb_unzipped_twin(m)) continue;
    m->pending = alb_is_blocked(m, &why);
    if (!m->pending)
      alb_start_mod(m);
    else if (strcmp(m->reason, why.message) != 0)
      alb_note_failure(m, "", 0, why.message, "");
    alb_close_stopped(host);
  }
}

/* Its state is kept, in case it comes back. */
static void remove_mod(mod *m) {
  if (m->running) {
    alb_jail_fail(m->running->jail, ALB_JAIL_ERROR, "its %s is gone", m->is_zip ? "zip" : "folder");
    alb_check_instance(m->running);
  }
  alb_list_remove(&m->host->mods, m);
  alb_list_remove(&m->host->by_folder, m);
  alb_free_mod(m);
}

void alb_free_origin(const alb_mods *host, origin *self) {
  alb_free(host->memory, self, sizeof *self + strlen(self->path) + 1);
}

static const origin *known_origin(const alb_mods *host, const char *path, size_t length) {
  for (size_t i = 0; i < host->folders.count; i++)
    if (alb_spells(path, length, ((const origin *)host->folders.items[i])->path))
      return host->folders.items[i];
  return NULL;
}

static alb_status add_mods(alb_mods *host, const origin *from, alb_error *error) {
  size_t known = host->mods.count;
  alb_status status = scan(host, from, true, error);
  while (status && host->mods.count > known) remove_mod(host->mods.items[host->mods.count - 1]);
  return status;
}

static alb_status add_folder(alb_mods *host, const char *path, const alb_mod_reader *reader,
                             alb_error *error) {
  size_t length = strlen(path);
  while (length > 1 && path[length - 1] == '/') length--;
  const origin *known = known_origin(host, path, length);
  if (known && (known->reader.read != reader->read || known->reader.context != reader->context))
    return alb_fail(error, ALB_ERROR_DUPLICATE, "%s was loaded through another reader", path);
  if (known) return add_mods(host, known, error);
  origin *made = alb_list_reserve(host->memory, &host->folders, 1)
                     ? alb_allocate(host->memory, sizeof *made + length + 1)
                     : NULL;
  if (!made) return alb_out_of_memory(error);
  made->reader = *reader;
  memcpy(made->path, path, length);
  alb_status status = add_mods(host, made, error);
  if (status)
    alb_free_origin(host, made);
  else
    alb_list_push(host->memory, &host->folders, made);
  return status;
}

static alb_status load(alb_mods *mods, const char *folder, const alb_mod_reader *reader,
                       alb_error *error) {
  if (!folder) return alb_fail(error, ALB_ERROR_ARGUMENT, "alb_mods_load needs a folder");
  alb_status status = alb_begin_host_work(mods, "alb_mods_load", error);
  if (status) return status;
  bool is_first = !mods->folders.count;
  status = add_folder(mods, folder, reader, error);
  if (!status && is_first) alb_warn_of_doubts(&mods->exposure, &mods->options);
  if (!status) alb_start_pending(mods);
  alb_end_host_work(mods);
  return status;
}

alb_status alb_mods_load(alb_mods *mods, const char *folder, alb_error *error) {
  return load(mods, folder, &(alb_mod_reader){0}, error);
}

alb_status alb_mods_load_from(alb_mods *mods, const char *folder, const alb_mod_reader *reader,
                              alb_error *error) {
  if (!reader || !reader->list || !reader->read)
    return alb_fail(error, ALB_ERROR_ARGUMENT, "a reader of mods needs `list` and `read`");
  return load(mods, folder, reader, error);
}

static bool note_changes(alb_mods *host) {
  bool any = false;
  for (size_t i = host->mods.count; i--;) {
    mod *m = host->mods.items[i];
    m->changed = m->changed || alb_sources_changed(m);
    any |= m->changed;
    if (m->changed && is_gone(m)) remove_mod(m);
  }
  return any;
}

alb_status alb_mods_poll(alb_mods *mods, alb_error *error) {
  alb_status status = alb_begin_host_work(mods, "alb_mods_poll", error);
  if (status) return status;
  for (size_t i = 0; i < mods->folders.count; i++) {
    alb_status scanned = scan(mods, mods->folders.items[i], false, status ? NULL : error);
    if (!status) status = scanned;
  }
  if (note_changes(mods)) alb_start_pending(mods);
  alb_end_host_work(mods);
  return status;
}
