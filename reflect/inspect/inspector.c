/* The life of an inspector. */
#include <stdio.h>

#include "reflect/inspect/control.h"
#include "reflect/inspect/history/history.h"
#include "reflect/object/watch.h"
#include "reflect/os/socket.h"

enum { TIMEOUT_SECONDS = 10, POLL_MILLISECONDS = 2, MIN_TOKEN = 32, MAX_PORT = 65535 };

static alb_status check_options(const alb_inspector_options *options, alb_error *error) {
  if (options->port > MAX_PORT)
    return alb_fail(error, ALB_ERROR_ARGUMENT, "the port %u is over %d", options->port, MAX_PORT);
  const char *token = options->token;
  size_t digits = token ? strspn(token, "0123456789abcdefABCDEF") : 0;
  if (token && (token[digits] || digits < MIN_TOKEN || digits > ALB_MAX_TOKEN))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "the token must be %d to %d hex digits", MIN_TOKEN,
                    ALB_MAX_TOKEN);
  if (!alb_is_zero((const char *)options->reserved, sizeof options->reserved))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "the options' reserved members must be zero");
  return ALB_OK;
}

static alb_status require_json(const alb_memory *memory, alb_error *error) {
  alb_arena arena = {.memory = memory};
  alb_status status = alb_json_parse(&arena, "0", 1, 1, error) ? ALB_OK : error->status;
  alb_arena_free(&arena);
  if (status != ALB_ERROR_UNAVAILABLE) return status;
  alb_error cause = *error;
  return alb_fail(error, status, "the inspector needs yajl: %s", cause.message);
}

/* Ids and generations start at random, so that a client cannot confuse them with an earlier
   run's. */
static alb_status draw_secrets(alb_inspector *inspector, const char *token, alb_error *error) {
  struct {
    unsigned char token[MIN_TOKEN / 2];
    uint64_t id;
    uint32_t generation;
  } drawn;
  if (!alb_random_bytes(&drawn, sizeof drawn))
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "the system gives no random bytes for a token");
  for (size_t i = 0; i < sizeof drawn.token; i++)
    (void)snprintf(inspector->site.token + 2 * i, 3, "%02x", drawn.token[i]);
  if (token) memcpy(inspector->site.token, token, strlen(token) + 1);
  inspector->run = inspector->swept_at = inspector->last_id = drawn.id >> 20;
  inspector->history.revision = inspector->generation = drawn.generation;
  return ALB_OK;
}

static alb_status copy_widgets(alb_inspector *inspector, const char *widgets, alb_error *error) {
  char *copy = alb_copy_string(&inspector->registry->memory, widgets ? widgets : "");
  inspector->site.widgets = (alb_page_file){copy, copy ? strlen(copy) : 0};
  return copy ? ALB_OK : alb_out_of_memory(error);
}

static void types_changed(alb_listener *listener) {
  ALB_OUTER(alb_inspector, listener, listener)->generation++;
}

/* A reload does not convert the removed elements that wait for an undo. So they are destroyed
   first, while the old code is still loaded. */
static void before_reload(alb_listener *listener) {
  alb_task task = alb_start_task(ALB_OUTER(alb_inspector, listener, listener));
  alb_purge_history(&task, "the code has been reloaded since");
  alb_end_task(&task);
}

static void end(alb_inspector *inspector) {
  alb_registry *registry = inspector->registry;
  if (inspector->server) alb_server_stop(&registry->memory, inspector->server);
  alb_monitor_end(&inspector->mailbox.monitor);
  alb_stop_listening(registry, &inspector->listener);
  alb_forget_history(inspector);
  alb_forget_plots(inspector);
  alb_forget_ids(inspector);
  alb_forget_exposed(inspector);
  alb_free_string(&registry->memory, inspector->site.widgets.bytes);
  alb_free(&registry->memory, inspector, sizeof *inspector);
  alb_registry_destroy(registry);
}

static alb_inspector *new_inspector(alb_registry *registry, alb_error *error) {
  alb_inspector *inspector = alb_allocate(&registry->memory, sizeof *inspector);
  if (!inspector || !alb_monitor_start(&inspector->mailbox.monitor)) {
    alb_free(&registry->memory, inspector, sizeof *inspector);
    alb_out_of_memory(error);
    return NULL;
  }
  inspector->registry = registry;
  inspector->site.mailbox = &inspector->mailbox;
  inspector->listener.changed = types_changed;
  inspector->listener.before_reload = before_reload;
  alb_listen(registry, &inspector->listener);
  alb_registry_hold(registry);
  return inspector;
}

alb_inspector *alb_inspector_start_with(alb_registry *registry,
                                        const alb_inspector_options *options, unsigned timeout,
                                        alb_error *error) {
  alb_error unread;
  if (!error) error = &unread;
  alb_inspector_options chosen = options ? *options : (alb_inspector_options){0};
  if (!registry) alb_fail(error, ALB_ERROR_ARGUMENT, "the inspector needs a registry");
  if (!registry || check_options(&chosen, error) || require_json(&registry->memory, error))
    return NULL;
  alb_inspector *inspector = new_inspector(registry, error);
  if (!inspector) return NULL;
  alb_site *site = &inspector->site;
  site->port = chosen.port;
  site->timeout = timeout;
  if (draw_secrets(inspector, chosen.token, error) ||
      copy_widgets(inspector, chosen.widgets, error) ||
      !(inspector->server = alb_server_start(&registry->memory, site, error))) {
    end(inspector);
    return NULL;
  }
  (void)snprintf(inspector->url, sizeof inspector->url, "http://127.0.0.1:%u/#token=%s", site->port,
                 site->token);
  return inspector;
}

alb_inspector *alb_inspector_start(alb_registry *registry, const alb_inspector_options *options,
                                   alb_error *error) {
  return alb_inspector_start_with(registry, options, TIMEOUT_SECONDS, error);
}

const char *alb_inspector_url(const alb_inspector *inspector) { return inspector->url; }

static ALB_NOINLINE size_t work(alb_inspector *inspector, bool is_frame) {
  if (inspector->polling) return 0;
  inspector->polling = true;
  if (is_frame && inspector->plots.count) alb_sample_plots(inspector);
  uint64_t deadline = alb_nanoseconds() + POLL_MILLISECONDS * ALB_MILLISECOND;
  size_t count = 0;
  for (alb_request *request; (request = alb_mailbox_take(&inspector->mailbox));) {
    alb_answer_request(inspector, request);
    alb_mailbox_answer(&inspector->mailbox, request);
    count++;
    if (inspector->stopping || alb_nanoseconds() >= deadline) break;
  }
  inspector->polling = false;
  if (inspector->stopping) end(inspector);
  return count;
}

static bool has_mail(const alb_inspector *inspector) {
  return atomic_load_explicit(&inspector->mailbox.has_mail, memory_order_relaxed);
}

size_t alb_inspector_poll(alb_inspector *inspector) {
  return inspector && (has_mail(inspector) || inspector->plots.count) ? work(inspector, true) : 0;
}

size_t alb_inspector_answer(alb_inspector *inspector) {
  return has_mail(inspector) ? work(inspector, false) : 0;
}

void alb_inspector_await(alb_inspector *inspector, uint64_t deadline) {
  alb_mailbox_await(&inspector->mailbox, deadline);
}

void alb_inspector_stop(alb_inspector *inspector) {
  if (!inspector) return;
  inspector->stopping = true;
  if (!inspector->polling) end(inspector);
}
