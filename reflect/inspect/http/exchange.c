/* The guards that a request must pass, and its way to the program and back. */
#include <stdio.h>
#include <stdlib.h>

#include "reflect/base/ascii.h"
#include "reflect/inspect/http/server.h"
#include "reflect/json/json.h"

enum { MAX_NESTING = 64, MAX_VALUES = 100000 };

static const char json_type[] = "application/json";

static void lack_memory(alb_exchange *exchange) {
  static const char text[] = "{\"error\":{\"code\":\"no_memory\",\"message\":\"out of memory\"}}\n";
  exchange->reply = (alb_reply){alb_fault_status(ALB_FAULT_NO_MEMORY), json_type, .bytes = text,
                                .size = sizeof text - 1};
}

static void refuse(alb_exchange *exchange, alb_fault fault, const char *message) {
  alb_text out = {.memory = &exchange->memory};
  alb_text_format(&out, "{\"error\":{\"code\":\"%s\",\"message\":", alb_fault_code(fault));
  alb_json_write_string(&out, message, strlen(message));
  alb_text_put(&out, "}}\n");
  exchange->reply =
      (alb_reply){alb_fault_status(fault), json_type, NULL, out.bytes, out.length, true};
  if (!out.failed) return;
  alb_text_free(&out);
  lack_memory(exchange);
}

/* Gives what follows `prefix`, whatever the case of its letters; or NULL. */
static const char *after(const char *text, const char *prefix) {
  return text && alb_same_letters(text, prefix, strlen(prefix)) ? text + strlen(prefix) : NULL;
}

/* Any other name may be one that another site's DNS points here. */
static bool is_own_host(const alb_site *site, const char *host) {
  const char *rest = after(host, "127.0.0.1");
  if (!rest) rest = after(host, "localhost");
  char port[16];
  (void)snprintf(port, sizeof port, ":%u", site->port);
  return rest && (strcmp(rest, port) == 0 || (!*rest && site->port == 80));
}

/* The time that this takes does not depend on how much of the token is right. */
static bool has_token(const alb_site *site, const char *authorization) {
  const char *given = after(authorization, "bearer ");
  if (!given) return false;
  given += strspn(given, " ");
  size_t length = strlen(site->token);
  if (strlen(given) != length) return false;
  volatile unsigned difference = 0;
  for (size_t i = 0; i < length; i++) difference |= (unsigned char)(given[i] ^ site->token[i]);
  return difference == 0;
}

static void refuse_method(alb_exchange *exchange, const char *allowed) {
  refuse(exchange, ALB_FAULT_BAD_METHOD,
         strcmp(allowed, "GET") == 0 ? "this route takes GET" : "this route takes POST");
  exchange->reply.allow = allowed;
}

static void serve_file(const alb_site *site, alb_exchange *exchange, const alb_request_head *head) {
  const struct {
    const char *url, *type;
    const alb_page_file *file;
  } files[] = {{"/", "text/html; charset=utf-8", &alb_page_markup},
               {"/page.css", "text/css; charset=utf-8", &alb_page_style},
               {"/page.js", "text/javascript; charset=utf-8", &alb_page_script},
               {"/widgets.js", "text/javascript; charset=utf-8", &site->widgets}};
  for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
    if (strcmp(head->url, files[i].url) != 0) continue;
    if (strcmp(head->method, "GET") == 0 || strcmp(head->method, "HEAD") == 0)
      exchange->reply = (alb_reply){200, files[i].type, .bytes = files[i].file->bytes,
                                    .size = files[i].file->size};
    else
      refuse_method(exchange, "GET");
    return;
  }
  refuse(exchange, ALB_FAULT_NOT_FOUND, "there is no such file");
}

static void refuse_size(alb_exchange *exchange) {
  refuse(exchange, ALB_FAULT_TOO_LARGE, "the body is over 1 MiB");
}

static void admit(const alb_site *site, alb_exchange *exchange, const alb_request_head *head) {
  static const char api[] = "/api/";
  if (!is_own_host(site, head->host))
    refuse(exchange, ALB_FAULT_FORBIDDEN, "Host must be 127.0.0.1 or localhost, with the port");
  else if (head->origin && !is_own_host(site, after(head->origin, "http://")))
    refuse(exchange, ALB_FAULT_FORBIDDEN, "Origin must be the inspector's own");
  else if (strncmp(head->url, api, sizeof api - 1) != 0)
    serve_file(site, exchange, head);
  else if (!(exchange->has_token = has_token(site, head->authorization)))
    refuse(exchange, ALB_FAULT_UNAUTHORIZED, "send the token as 'Authorization: Bearer TOKEN'");
  else if (!(exchange->route = alb_find_route(head->url + sizeof api - 1)))
    refuse(exchange, ALB_FAULT_NOT_FOUND, "there is no such route");
  else if (strcmp(head->method, exchange->route->method) != 0)
    refuse_method(exchange, exchange->route->method);
  else if (head->length && strtoull(head->length, NULL, 10) > ALB_MAX_BODY)
    refuse_size(exchange);
}

alb_exchange *alb_exchange_start(const alb_site *site, const alb_request_head *head) {
  alb_exchange *exchange = calloc(1, sizeof *exchange);
  if (!exchange) return NULL;
  exchange->memory = alb_memory_from(NULL, NULL);
  exchange->body = (alb_text){.memory = &exchange->memory, .limit = ALB_MAX_BODY};
  admit(site, exchange, head);
  return exchange;
}

bool alb_exchange_receive(alb_exchange *exchange, const char *bytes, size_t size) {
  if (!exchange->reply.status) alb_text_add(&exchange->body, bytes, size);
  exchange->received += size;
  return exchange->received <= ALB_MAX_DISCARDED;
}

static void post(const alb_site *site, alb_exchange *exchange, const alb_json *body) {
  alb_request request = {.route = exchange->route, .body = body};
  uint64_t deadline = alb_nanoseconds() + 1000 * ALB_MILLISECOND * site->timeout;
  if (!alb_mailbox_post(site->mailbox, &request, deadline))
    refuse(exchange, ALB_FAULT_UNAVAILABLE, "the program is not polling the inspector");
  else if (!request.reply)
    lack_memory(exchange);
  else
    exchange->reply =
        (alb_reply){request.status, json_type, NULL, request.reply, request.reply_size, true};
}

static size_t count_values(const alb_json *value) {
  size_t count = 1;
  if (value->kind == ALB_JSON_ARRAY || value->kind == ALB_JSON_OBJECT)
    for (const alb_json *item = value->first; item; item = item->next) count += count_values(item);
  return count;
}

static void parse_and_post(const alb_site *site, alb_exchange *exchange) {
  const alb_text *text = &exchange->body;
  alb_arena arena = {.memory = &exchange->memory};
  alb_error error;
  const alb_json *body = alb_json_parse(&arena, text->length ? text->bytes : "{}",
                                        text->length ? text->length : 2, MAX_NESTING, &error);
  if (body && count_values(body) > MAX_VALUES)
    refuse(exchange, ALB_FAULT_TOO_LARGE, "the body has over 100000 values");
  else if (body)
    post(site, exchange, body);
  else if (error.status == ALB_ERROR_MEMORY)
    lack_memory(exchange);
  else
    refuse(exchange, ALB_FAULT_BAD_REQUEST, error.message);
  alb_arena_free(&arena);
}

void alb_exchange_finish(const alb_site *site, alb_exchange *exchange) {
  if (exchange->body.too_long)
    refuse_size(exchange);
  else if (exchange->body.failed)
    lack_memory(exchange);
  else
    parse_and_post(site, exchange);
}

void alb_exchange_free(alb_exchange *exchange) {
  if (!exchange) return;
  if (exchange->reply.is_allocated) free((void *)exchange->reply.bytes);
  alb_text_free(&exchange->body);
  free(exchange);
}
