/* The open connections. When there are too many, the one that has waited longest for its client is
   hung up on, so that stalled clients cannot lock others out. Any thread may call these. */
#ifndef ALBEDO_REFLECT_INSPECT_HTTP_CLIENTS_H
#define ALBEDO_REFLECT_INSPECT_HTTP_CLIENTS_H

#include "reflect/os/socket.h"
#include "reflect/os/thread.h"

enum {
  ALB_MAX_CLIENTS = 64,
  ALB_CLIENT_PLACES = 4 * ALB_MAX_CLIENTS /* those that were hung up on take a moment to go */
};

typedef enum alb_client_state {
  ALB_CLIENT_NONE,
  ALB_CLIENT_LEAVING,
  ALB_CLIENT_STRANGER, /* it has not shown the token, and so goes first */
  ALB_CLIENT_KNOWN,
  ALB_CLIENT_READING, /* its reply */
  ALB_CLIENT_SERVED   /* its request is with the program */
} alb_client_state;

typedef struct alb_client {
  alb_client_state state;
  alb_socket socket;
  uint64_t since; /* it came to this state */
} alb_client;

typedef struct alb_clients {
  alb_monitor monitor;
  alb_client places[ALB_CLIENT_PLACES];
} alb_clients;

alb_client *alb_clients_admit(alb_clients *clients,
                              alb_socket socket); /* NULL if there is no place */

/* `client` may be NULL. Set ALB_CLIENT_NONE before its socket is closed. */
void alb_clients_set(alb_clients *clients, alb_client *client, alb_client_state state);

/* Waits until none is being served, or is reading. */
void alb_clients_drain(alb_clients *clients, uint64_t deadline);

#endif
