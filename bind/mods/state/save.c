/* The saved text, in the words of tokens.h:

     albedo-mods i1 time SECONDS
     mod NAME random WORD WORD WORD WORD
     values STATE DATA ; TABLES .
     objects TYPE ID FLAGS ...
     ...
     end */
#include <math.h>

#include "bind/mods/catalog/catalog.h"
#include "bind/mods/state/snapshot.h"

enum { FORMAT_VERSION = 1, SAVED_READONLY = 1, SAVED_CONST = 2, SAVED_PART = 4 };

/* ---- Saving ---- */

static void put_object(alb_text *out, const alb_mods *host, const snapshot_object *held) {
  const alb_watch *watch = &held->watch;
  const void *address = alb_watched_address(watch);
  uint64_t id = address ? alb_object_id(host, watch->type, address) : 0;
  if (!id) {
    alb_text_put(out, " -");
    return;
  }
  alb_put_type_token(out, host->registry, watch->type);
  alb_put_integer_token(out, (int64_t)id);
  alb_put_integer_token(out, (held->flags & FLAG_READONLY ? SAVED_READONLY : 0) |
                                 (held->flags & FLAG_DEEP ? SAVED_CONST : 0) |
                                 (held->flags & FLAG_INNER ? SAVED_PART : 0));
}

static void put_mod(alb_text *out, const alb_mods *host, const kept_state *kept) {
  alb_text_put(out, "mod");
  alb_put_string_token(out, kept->name, strlen(kept->name));
  alb_text_put(out, " random");
  for (size_t i = 0; i < ALB_JAIL_RANDOM_WORDS; i++)
    alb_put_integer_token(out, (int64_t)kept->random[i]);
  alb_text_put(out, "\nvalues");
  alb_text_add(out, kept->values.text.bytes, kept->values.text.length);
  alb_text_put(out, "\nobjects");
  for (size_t i = 0; i < kept->values.objects.count; i++)
    put_object(out, host, kept->values.objects.items[i]);
  alb_text_put(out, "\n");
}

/* A mod whose state is too large is disabled, and does not keep the game from being saved. */
static alb_status keep_running(alb_mods *host, alb_error *error) {
  for (size_t i = 0; i < host->mods.count; i++) {
    instance *running = ((mod *)host->mods.items[i])->running;
    alb_error why;
    alb_status status = running ? alb_keep_state(running, PACK_TO_SAVE, &why) : ALB_OK;
    if (status == ALB_ERROR_MEMORY) return alb_out_of_memory(error);
    if (status) alb_jail_fail(running->jail, ALB_JAIL_ERROR, "it cannot be saved: %s", why.message);
    if (status) alb_check_instance(running);
  }
  return ALB_OK;
}

static alb_status write_all(alb_mods *host, alb_error *error) {
  alb_text *out = &host->saved;
  alb_text_free(out);
  alb_text_put(out, "albedo-mods");
  alb_put_integer_token(out, FORMAT_VERSION);
  alb_text_put(out, " time");
  alb_put_real_token(out, host->time);
  alb_text_put(out, "\n");
  for (size_t i = 0; i < host->kept.count; i++) put_mod(out, host, host->kept.items[i]);
  alb_text_add(out, "end\n", sizeof "end\n");
  return out->failed ? alb_out_of_memory(error) : ALB_OK;
}

const char *alb_mods_save(alb_mods *mods, alb_error *error) {
  if (alb_begin_host_work(mods, "alb_mods_save", error)) return NULL;
  bool failed = keep_running(mods, error) || write_all(mods, error);
  alb_end_host_work(mods);
  return failed ? NULL : mods->saved.bytes;
}

/* ---- Restoring ---- */

typedef struct restorer {
  alb_mods *host;
  token_reader in;
  alb_list kept;
  double time;
  int64_t version;
  bool out_of_memory;
} restorer;

static bool take_name(restorer *r, char name[MOD_NAME_SIZE]) {
  token_reader ahead = r->in;
  size_t length = 0;
  if (!alb_take_string(&ahead, NULL, &length) || length >= MOD_NAME_SIZE) return false;
  name[length] = '\0';
  return alb_take_string(&r->in, name, &length) && strlen(name) == length;
}

static bool take_object(restorer *r, snapshot *values) {
  const alb_mods_options *game = &r->host->options;
  char name[MOD_NAME_SIZE] = "";
  int64_t id = 0, saved = 0;
  if (!alb_take_word(&r->in, "-") && !(take_name(r, name) && alb_take_integer(&r->in, 'i', &id) &&
                                       alb_take_integer(&r->in, 'i', &saved)))
    return false;
  const alb_type *type = id ? alb_find_type(r->host->registry, name, NULL) : NULL;
  void *address = type && alb_is_object(type) && game->find_object
                      ? game->find_object(game->context, type, (uint64_t)id)
                      : NULL;
  const alb_type *made = address ? alb_created_type(r->host->registry, address) : NULL;
  if (made && !alb_derives_from(made, type) && made->size <= type->size) address = NULL;
  unsigned flags = (saved & SAVED_READONLY ? FLAG_READONLY : 0) |
                   (saved & SAVED_CONST ? FLAG_DEEP : 0) | (saved & SAVED_PART ? FLAG_INNER : 0);
  r->out_of_memory = !alb_add_to_snapshot(values, type, address, flags);
  return !r->out_of_memory;
}

static bool take_values(restorer *r, snapshot *values) {
  size_t count = 0, objects = 0;
  if (!alb_take_word(&r->in, "values")) return false;
  const char *start = r->in.token;
  if (!alb_skip_values(&r->in, &count, &objects) || count != 2) return false;
  alb_text_put(&values->text, " ");
  alb_text_add(&values->text, start, (size_t)(r->in.token + 1 - start));
  r->out_of_memory = values->text.failed;
  alb_next_token(&r->in);
  bool sound = !r->out_of_memory && alb_take_word(&r->in, "objects");
  while (sound && objects--) sound = take_object(r, values);
  return sound;
}

/* Mods are in the order of their names, so none comes twice. */
static bool take_mod(restorer *r) {
  const kept_state *last = alb_list_at(&r->kept, r->kept.count - 1);
  kept_state *kept = alb_list_reserve(r->host->memory, &r->kept, 1) ? alb_new_kept(r->host) : NULL;
  r->out_of_memory = !kept;
  if (!kept) return false;
  alb_list_push(r->host->memory, &r->kept, kept);
  bool sound = take_name(r, kept->name) && (!last || strcmp(last->name, kept->name) < 0) &&
               alb_take_word(&r->in, "random");
  uint64_t any = 0; /* a generator that is all zero stays so */
  for (size_t i = 0; sound && i < ALB_JAIL_RANDOM_WORDS; i++) {
    int64_t word = 0;
    sound = alb_take_integer(&r->in, 'i', &word);
    any |= kept->random[i] = (uint64_t)word;
  }
  return sound && any && take_values(r, &kept->values);
}

static bool take_all(restorer *r) {
  bool sound = alb_take_word(&r->in, "albedo-mods") && alb_take_integer(&r->in, 'i', &r->version) &&
               r->version == FORMAT_VERSION && alb_take_word(&r->in, "time") &&
               alb_take_real(&r->in, &r->time) && isfinite(r->time) && !signbit(r->time);
  while (sound && alb_take_word(&r->in, "mod")) sound = take_mod(r);
  return sound && alb_take_word(&r->in, "end") && !r->in.length;
}

static alb_status read_text(restorer *r, const char *text, alb_error *error) {
  if (!text || !*text) return ALB_OK;
  r->in = alb_read_tokens(text, strlen(text));
  if (take_all(r)) return ALB_OK;
  if (r->out_of_memory) return alb_out_of_memory(error);
  if (r->version > FORMAT_VERSION)
    return alb_fail(error, ALB_ERROR_VERSION,
                    "the mods' state has format %lld, and this build reads up to %d",
                    (long long)r->version, FORMAT_VERSION);
  return alb_fail(error, ALB_ERROR_DATA, "the mods' state is %s at byte %zu",
                  r->in.length ? "damaged" : "cut short", (size_t)(r->in.token - text));
}

/* Those that are disabled stay so. */
static void stop_for_restart(alb_mods *host) {
  for (size_t i = host->mods.count; i--;) {
    mod *m = host->mods.items[i];
    if (!m->running) continue;
    alb_stop_instance(m->running);
    m->changed = m->quiet = true;
    alb_update_info(m);
  }
  alb_close_stopped(host);
}

alb_status alb_mods_restore(alb_mods *mods, const char *text, alb_error *error) {
  alb_status status = alb_begin_host_work(mods, "alb_mods_restore", error);
  if (status) return status;
  restorer r = {.host = mods};
  status = read_text(&r, text, error);
  if (!status) {
    stop_for_restart(mods);
    alb_list earlier = mods->kept;
    mods->kept = r.kept;
    r.kept = earlier;
    mods->time = r.time;
    alb_start_pending(mods);
  }
  alb_free_all_kept(mods, &r.kept);
  alb_end_host_work(mods);
  return status;
}
