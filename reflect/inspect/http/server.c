/* All that speaks to libmicrohttpd, which is linked, or opened at first use. */
#define _DEFAULT_SOURCE 1
#include "reflect/inspect/http/server.h"

#if !defined(ALB_NO_MICROHTTPD) && __has_include(<microhttpd.h>)
#include <microhttpd.h>
#include <stdlib.h>

#include "reflect/inspect/http/clients.h"
#include "reflect/os/library.h"
#include "reflect/os/socket.h"

enum {
  CONNECTION_MEMORY = 32 * 1024, /* the headers must fit in it */
  THREAD_STACK = 512 * 1024,
  BACKLOG = 256,
  DRAIN_MILLISECONDS = 100
};

typedef struct MHD_Connection mhd_connection;
typedef struct MHD_Response mhd_response;

typedef struct library {
  struct MHD_Daemon *(*start_daemon)(unsigned, uint16_t, MHD_AcceptPolicyCallback, void *,
                                     MHD_AccessHandlerCallback, void *, ...);
  void (*stop_daemon)(struct MHD_Daemon *);
  const union MHD_ConnectionInfo *(*get_connection_info)(mhd_connection *,
                                                         enum MHD_ConnectionInfoType, ...);
  enum MHD_Result (*set_connection_option)(mhd_connection *, enum MHD_CONNECTION_OPTION, ...);
  const char *(*lookup_connection_value)(mhd_connection *, enum MHD_ValueKind, const char *);
  mhd_response *(*create_response_from_buffer)(size_t, void *, enum MHD_ResponseMemoryMode);
  enum MHD_Result (*add_response_header)(mhd_response *, const char *, const char *);
  enum MHD_Result (*queue_response)(mhd_connection *, unsigned, mhd_response *);
  void (*destroy_response)(mhd_response *);
} library;

#define IMPORT(name) ALB_IMPORT(library, name, MHD_##name)
static const alb_import imports[] = {IMPORT(start_daemon),
                                     IMPORT(stop_daemon),
                                     IMPORT(get_connection_info),
                                     IMPORT(set_connection_option),
                                     IMPORT(lookup_connection_value),
                                     IMPORT(create_response_from_buffer),
                                     IMPORT(add_response_header),
                                     IMPORT(queue_response),
                                     IMPORT(destroy_response)};

struct alb_server {
  library mhd;
  alb_site *site;
  alb_clients clients;
  struct MHD_Daemon *daemon;
  alb_socket listener; /* the daemon closes it */
};

static const char *const safety_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"}};

static void set_state(alb_server *server, struct MHD_Connection *connection,
                      alb_client_state state) {
  const union MHD_ConnectionInfo *info =
      server->mhd.get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT);
  alb_clients_set(&server->clients, info ? info->socket_context : NULL, state);
}

static bool add_headers(const library *mhd, struct MHD_Response *response, const alb_reply *reply) {
  bool added = mhd->add_response_header(response, "Content-Type", reply->content_type);
  for (size_t i = 0; i < sizeof safety_headers / sizeof *safety_headers; i++)
    added &= mhd->add_response_header(response, safety_headers[i][0], safety_headers[i][1]);
  if (reply->allow) added &= mhd->add_response_header(response, "Allow", reply->allow);
  if (reply->status == MHD_HTTP_UNAUTHORIZED)
    added &= mhd->add_response_header(response, "WWW-Authenticate", "Bearer");
  return added;
}

/* The bytes last until `end_request`. */
static enum MHD_Result send_reply(const library *mhd, struct MHD_Connection *connection,
                                  const alb_reply *reply) {
  struct MHD_Response *response =
      mhd->create_response_from_buffer(reply->size, (void *)reply->bytes, MHD_RESPMEM_PERSISTENT);
  if (!response) return MHD_NO;
  enum MHD_Result result = add_headers(mhd, response, reply)
                               ? mhd->queue_response(connection, reply->status, response)
                               : MHD_NO;
  mhd->destroy_response(response);
  return result;
}

static const char *header(const alb_server *server, struct MHD_Connection *connection,
                          const char *name) {
  return server->mhd.lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* A refusal waits for a body of any usual size: to close on one that is unread would reset the
   connection, and the client might never see why. */
static enum MHD_Result start_request(alb_server *server, struct MHD_Connection *connection,
                                     const char *url, const char *method, void **state) {
  alb_request_head head = {method,
                           url,
                           header(server, connection, "Host"),
                           header(server, connection, "Origin"),
                           header(server, connection, "Authorization"),
                           header(server, connection, "Content-Length")};
  alb_exchange *exchange = *state = alb_exchange_start(server->site, &head);
  if (!exchange) return MHD_NO;
  if (exchange->has_token) set_state(server, connection, ALB_CLIENT_KNOWN);
  bool is_huge = head.length && strtoull(head.length, NULL, 10) > ALB_MAX_DISCARDED;
  if (exchange->reply.status && (is_huge || header(server, connection, "Expect")))
    return send_reply(&server->mhd, connection, &exchange->reply);
  return MHD_YES;
}

/* The connection's time limit is for a silent client, so it is off while the program works. */
static void await_reply(alb_server *server, struct MHD_Connection *connection,
                        alb_exchange *exchange) {
  set_state(server, connection, ALB_CLIENT_SERVED);
  server->mhd.set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
  alb_exchange_finish(server->site, exchange);
  server->mhd.set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT,
                                    server->site->timeout);
  set_state(server, connection, ALB_CLIENT_READING);
}

static enum MHD_Result serve(void *context, struct MHD_Connection *connection, const char *url,
                             const char *method, const char *version, const char *bytes,
                             size_t *size, void **state) {
  (void)version;
  alb_server *server = context;
  alb_exchange *exchange = *state;
  if (!exchange) return start_request(server, connection, url, method, state);
  if (*size) {
    bool goes_on = alb_exchange_receive(exchange, bytes, *size);
    *size = 0;
    return goes_on ? MHD_YES : MHD_NO;
  }
  if (!exchange->reply.status) await_reply(server, connection, exchange);
  return send_reply(&server->mhd, connection, &exchange->reply);
}

static void end_request(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode why) {
  (void)why;
  alb_exchange *exchange = *state;
  if (exchange && exchange->has_token) set_state(context, connection, ALB_CLIENT_KNOWN);
  alb_exchange_free(exchange);
  *state = NULL;
}

static void note_connection(void *context, struct MHD_Connection *connection, void **client,
                            enum MHD_ConnectionNotificationCode event) {
  alb_server *server = context;
  if (event != MHD_CONNECTION_NOTIFY_STARTED) {
    alb_clients_set(&server->clients, *client, ALB_CLIENT_NONE);
    return;
  }
  const union MHD_ConnectionInfo *info =
      server->mhd.get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD);
  *client = alb_clients_admit(&server->clients, (alb_socket)info->connect_fd);
}

static void start_daemon(void *context) {
  alb_server *server = context;
  const struct MHD_OptionItem options[] = {
      {MHD_OPTION_LISTEN_SOCKET, server->listener, NULL},
      {MHD_OPTION_CONNECTION_LIMIT, ALB_CLIENT_PLACES, NULL},
      {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY, NULL},
      {MHD_OPTION_CONNECTION_TIMEOUT, (intptr_t)server->site->timeout, NULL},
      {MHD_OPTION_THREAD_STACK_SIZE, THREAD_STACK, NULL},
      {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)end_request, server},
      {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)note_connection, server},
      {MHD_OPTION_END, 0, NULL}};
  server->daemon = server->mhd.start_daemon(
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
      serve, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}

/* The socket is ours, since libmicrohttpd does not say why it could not make one. */
static alb_status listen_and_serve(alb_server *server, alb_error *error) {
  alb_error why;
  unsigned port = server->site->port;
  if (alb_listen_on_loopback(&port, BACKLOG, &server->listener, &why))
    return alb_fail(error, why.status, "the inspector cannot listen on 127.0.0.1:%u: %s", port,
                    why.message);
  server->site->port = port;
  alb_without_signals(start_daemon, server);
  if (server->daemon) return ALB_OK;
  return alb_fail(error, ALB_ERROR_UNAVAILABLE, "the inspector cannot start its server's thread");
}

static alb_status start(alb_server *server, alb_error *error) {
  alb_status status = alb_use_library("libmicrohttpd.so.12", "the inspector", imports,
                                      sizeof imports / sizeof *imports, &server->mhd, error);
  if (status != ALB_OK) return status;
  if (!alb_monitor_start(&server->clients.monitor)) return alb_out_of_memory(error);
  status = listen_and_serve(server, error);
  if (status != ALB_OK) alb_monitor_end(&server->clients.monitor);
  return status;
}

alb_server *alb_server_start(const alb_memory *memory, alb_site *site, alb_error *error) {
  alb_server *server = alb_allocate(memory, sizeof *server);
  if (!server) {
    alb_out_of_memory(error);
    return NULL;
  }
  server->site = site;
  if (start(server, error) == ALB_OK) return server;
  alb_free(memory, server, sizeof *server);
  return NULL;
}

/* The last replies get a moment to leave: one may be to the call that ends the program. */
void alb_server_stop(const alb_memory *memory, alb_server *server) {
  alb_mailbox_close(server->site->mailbox);
  alb_clients_drain(&server->clients, alb_nanoseconds() + DRAIN_MILLISECONDS * ALB_MILLISECOND);
  server->mhd.stop_daemon(server->daemon);
  alb_monitor_end(&server->clients.monitor);
  alb_free(memory, server, sizeof *server);
}

#else

alb_server *alb_server_start(const alb_memory *memory, alb_site *site, alb_error *error) {
  (void)memory;
  (void)site;
  alb_fail(error, ALB_ERROR_UNAVAILABLE,
           "the inspector needs libmicrohttpd, which was missing when Albedo was built");
  return NULL;
}

void alb_server_stop(const alb_memory *memory, alb_server *server) {
  (void)memory;
  (void)server;
}

#endif
