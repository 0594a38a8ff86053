/* Keeps each mod's alb_mod_info, and tells the game when it changes. */
#include <stdio.h>

#include "bind/mods/catalog/catalog.h"

void alb_update_info(mod *m) {
  const instance *running = m->running;
  m->info = (alb_mod_info){.name = running ? running->name : m->manifest->name,
                           .version = running ? running->version : m->manifest->version,
                           .folder = m->folder,
                           .state = !running       ? ALB_MOD_DISABLED
                                    : m->reason[0] ? ALB_MOD_OUTDATED
                                                   : ALB_MOD_RUNNING,
                           .reason = m->reason,
                           .file = m->file,
                           .traceback = m->traceback,
                           .line = m->info.line,
                           .warnings = m->manifest->warnings,
                           .seconds = m->info.seconds,
                           .memory = running ? alb_jail_memory(running->jail) : 0};
}

void alb_warn(const alb_mods *host, const char *lines) {
  const alb_mods_options *game = &host->options;
  char line[1024];
  for (slice rest = slice_of(lines); game->print && length_of(rest);)
    if (alb_copy_slice(line, sizeof line, alb_split(&rest, "\n")))
      game->print(game->context, "albedo", line);
}

static void report(mod *m) {
  const alb_mods_options *game = &m->host->options;
  alb_update_info(m);
  if (game->report && !m->quiet) game->report(game->context, &m->info);
  m->quiet = false;
}

void alb_note_running(mod *m) {
  m->reason[0] = m->file[0] = m->traceback[0] = '\0';
  m->info.line = 0;
  report(m);
}

void alb_note_failure(mod *m, const char *file, int line, const char *message,
                      const char *traceback) {
  if (line)
    (void)snprintf(m->reason, sizeof m->reason, "%.255s:%d: %.700s", file, line, message);
  else if (*file)
    (void)snprintf(m->reason, sizeof m->reason, "%.255s: %.700s", file, message);
  else
    (void)snprintf(m->reason, sizeof m->reason, "%s", *message ? message : "it failed");
  (void)snprintf(m->file, sizeof m->file, "%.255s", file);
  (void)snprintf(m->traceback, sizeof m->traceback, "%s", traceback);
  m->info.line = line;
  m->quiet = false;
  report(m);
}

void alb_note_jail_failure(mod *m, const alb_jail_failure *failure) {
  bool has_frames = strchr(failure->traceback, '\n');
  alb_note_failure(m, failure->file, failure->line, failure->message,
                   has_frames ? failure->traceback : "");
}

const alb_mod_info *alb_mod_at(const alb_mods *mods, size_t index) {
  mod *m = alb_list_at(&mods->mods, index);
  if (m && m->running) m->info.memory = alb_jail_memory(m->running->jail);
  return m ? &m->info : NULL;
}
