#include "reflect/inspect/http/clients.h"

static bool goes_before(const alb_client *a, const alb_client *b) {
  return a->state != b->state ? a->state < b->state : a->since < b->since;
}

static void make_room(alb_clients *clients) {
  alb_client *first = NULL;
  size_t count = 0;
  for (alb_client *client = clients->places; client < clients->places + ALB_CLIENT_PLACES;
       client++) {
    if (client->state < ALB_CLIENT_STRANGER) continue;
    count++;
    if (!first || goes_before(client, first)) first = client;
  }
  if (count < ALB_MAX_CLIENTS) return;
  alb_hang_up(first->socket);
  first->state = ALB_CLIENT_LEAVING;
}

static alb_client *any_in(alb_clients *clients, alb_client_state state) {
  for (size_t i = 0; i < ALB_CLIENT_PLACES; i++)
    if (clients->places[i].state == state) return &clients->places[i];
  return NULL;
}

alb_client *alb_clients_admit(alb_clients *clients, alb_socket socket) {
  alb_monitor_lock(&clients->monitor);
  make_room(clients);
  alb_client *client = any_in(clients, ALB_CLIENT_NONE);
  if (client)
    *client = (alb_client){ALB_CLIENT_STRANGER, socket, alb_nanoseconds()};
  else
    alb_hang_up(socket);
  alb_monitor_unlock(&clients->monitor);
  return client;
}

void alb_clients_set(alb_clients *clients, alb_client *client, alb_client_state state) {
  if (!client) return;
  alb_monitor_lock(&clients->monitor);
  if (client->state != ALB_CLIENT_LEAVING || state == ALB_CLIENT_NONE) client->state = state;
  client->since = alb_nanoseconds();
  alb_monitor_unlock(&clients->monitor);
  alb_monitor_notify(&clients->monitor);
}

void alb_clients_drain(alb_clients *clients, uint64_t deadline) {
  alb_monitor_lock(&clients->monitor);
  while (any_in(clients, ALB_CLIENT_SERVED) || any_in(clients, ALB_CLIENT_READING))
    if (!alb_monitor_wait(&clients->monitor, deadline)) break;
  alb_monitor_unlock(&clients->monitor);
}
