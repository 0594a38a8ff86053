/* The inspector's server: its guards, its limits, and clients that misbehave. */
/* Fixtures: inspect/inspect */
#define _DEFAULT_SOURCE
#include "inspect_support.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "reflect/inspect/control.h"

#define TOKEN "0123456789abcdef0123456789abcdef"

enum { MEBIBYTE = 1 << 20, DESCRIPTORS = 512 };

static void restart(const alb_inspector_options *options, unsigned patience) {
  stop_client();
  attach_client(alb_inspector_start_with(the.registry, options, patience, &the.error));
}

static const char *own_host(void) { return text_of("Host: 127.0.0.1:%u\r\n", web.port); }
static const char *own_token(void) { return text_of("Authorization: Bearer %s\r\n", web.token); }

static int raw(const char *line, const char *host, const char *more) {
  int socket = dial();
  send_text(socket, "%s HTTP/1.1\r\nConnection: close\r\n%s%s\r\n", line, host, more);
  return read_reply(socket);
}

static void await_request(void) {
  alb_inspector_await(web.inspector, alb_nanoseconds() + 60000 * ALB_MILLISECOND);
}

TEST(the_address_has_a_new_token_each_time) {
  assert_string_equal(alb_inspector_url(web.inspector),
                      text_of("http://127.0.0.1:%u/#token=%s", web.port, web.token));
  assert_true(strlen(web.token) == 32 && strspn(web.token, "0123456789abcdef") == 32);
  const char *first = text_of("%s", web.token);
  id root = id_of("world");
  restart(NULL, 10);
  assert_string_not_equal(web.token, first);
  id_of("world");
  assert_dead(root);
}

TEST(options_are_checked) {
  alb_inspector_options options = {.port = web.port};
  assert_gives_null(alb_inspector_start(the.registry, &options, &the.error), ALB_ERROR_UNAVAILABLE,
                    "already in use");
  assert_answers("list", "{}", "");
  options.token = TOKEN;
  restart(&options, 10);
  assert_int_equal(web.port, options.port);
  assert_string_equal(web.token, TOKEN);
  const alb_inspector_options bad[] = {
      {.port = 65536}, {.token = "abc"}, {.token = TOKEN "x"}, {.reserved = {&options}}};
  for (size_t i = 0; i < COUNT(bad); i++)
    assert_gives_null(alb_inspector_start(the.registry, &bad[i], &the.error), ALB_ERROR_ARGUMENT,
                      "");
  assert_null(alb_inspector_start(NULL, NULL, NULL));
  assert_int_equal(alb_inspector_poll(NULL), 0);
}

TEST(every_route_needs_the_token) {
  restart(&(alb_inspector_options){.token = TOKEN}, 10);
  static const char *const lines[] = {"GET /api/types",   "POST /api/list",
                                      "POST /api/get",    "POST /api/set",
                                      "POST /api/call",   "POST /api/insert",
                                      "POST /api/remove", "POST /api/batch",
                                      "GET /api/other",   ("GET /api/types?token=" TOKEN)};
  for (size_t i = 0; i < COUNT(lines); i++) assert_int_equal(raw(lines[i], own_host(), ""), 401);
  assert_contains(web.head, "WWW-Authenticate: Bearer");
  static const char *const wrong[] = {"Bearer ",
                                      "Bearer 0123",
                                      ("Bearer " TOKEN "0"),
                                      TOKEN,
                                      ("Basic " TOKEN),
                                      "Bearer 1123456789abcdef0123456789abcdef",
                                      "Bearer 0123456789abcdef0123456789abcdee"};
  for (size_t i = 0; i < COUNT(wrong); i++)
    assert_int_equal(raw(lines[0], own_host(), text_of("Authorization: %s\r\n", wrong[i])), 401);
  assert_int_equal(raw(lines[0], own_host(), "authorization: bearer " TOKEN "\r\n"), 200);
}

/* These are only headers: every connection is to the test's own server. */
TEST(host_and_origin_must_be_its_own) {
  static const char *const hosts[] = {"Host: other.invalid:%u\r\n", "Host: 127.0.0.1\r\nX: %u\r\n",
                                      "Host: localhost.invalid:%u\r\n", "Host: 127.0.0.1:%u0\r\n"};
  for (size_t i = 0; i < COUNT(hosts); i++) {
    assert_int_equal(raw("GET /api/types", text_of(hosts[i], web.port), own_token()), 403);
    assert_int_equal(raw("GET /", text_of(hosts[i], web.port), ""), 403);
  }
  /* From version 1.0, libmicrohttpd itself refuses a request that has no Host. */
  int without_host = raw("GET /api/types", "", own_token());
  assert_true(without_host == 403 || without_host == 400);
  assert_int_equal(raw("GET /api/types", text_of("Host: LocalHost:%u\r\n", web.port), own_token()),
                   200);
  static const char *const origins[] = {"http://127.0.0.1:%u", "null%.0u", "https://127.0.0.1:%u",
                                        "http://other.invalid:%u", "http://127.0.0.1:1%u"};
  for (size_t i = 0; i < COUNT(origins); i++) {
    const char *more = text_of("%sOrigin: %s\r\n", own_token(), text_of(origins[i], web.port));
    assert_int_equal(raw("GET /api/types", own_host(), more), i ? 403 : 200);
    assert_null(strstr(web.head, "Access-Control"));
  }
}

TEST(the_page_needs_neither_token_nor_poll) {
  restart(&(alb_inspector_options){.widgets = "let mine;"}, 10);
  alb_inspector *inspector = web.inspector;
  web.inspector = NULL;
  assert_int_equal(raw("GET /", own_host(), ""), 200);
  assert_has("page.js");
  assert_contains(web.head, "Content-Security-Policy: default-src 'none'; script-src 'self';");
  assert_contains(web.head, "X-Content-Type-Options: nosniff");
  assert_int_equal(raw("GET /page.css", own_host(), ""), 200);
  assert_int_equal(raw("GET /page.js", own_host(), ""), 200);
  assert_contains(web.head, "Content-Type: text/javascript");
  assert_has("/api/");
  assert_int_equal(raw("GET /widgets.js", own_host(), ""), 200);
  assert_string_equal(web.body, "let mine;");
  assert_int_equal(raw("GET /../page.js", own_host(), ""), 404);
  assert_int_equal(raw("POST /", own_host(), ""), 405);
  assert_int_equal(raw("GET /api/other", own_host(), own_token()), 404);
  assert_int_equal(raw("GET /api/set", own_host(), own_token()), 405);
  assert_contains(web.head, "Allow: POST");
  web.inspector = inspector;
}

TEST(bad_json_is_refused) {
  static const char *const bodies[] = {"{",  "{'path':}", "{'path':'world'}x", "nul", "\xff",
                                       "[]", "7",         "{'path':'\xff'}"};
  for (size_t i = 0; i < COUNT(bodies); i++) assert_reply("get", bodies[i], 400, "'bad_request'");
  char *deep = calloc(1, MEBIBYTE);
  memset(deep, '[', MEBIBYTE - 1);
  assert_reply("batch", deep, 400, "nested too deeply");
  free(deep);
  assert_answers("list", "", "'total'");
}

TEST(requests_have_size_limits) {
  char *body = calloc(1, MEBIBYTE + 2);
  memset(body, ' ', MEBIBYTE);
  body[0] = '{';
  body[1] = '}';
  assert_answers("list", body, "'total'");
  body[MEBIBYTE] = ' ';
  assert_reply("list", body, 413, "over 1 MiB");
  int socket = dial();
  send_text(socket, "POST /api/list HTTP/1.1\r\n%s%sConnection: close\r\n", own_host(),
            own_token());
  send_text(socket, "Transfer-Encoding: chunked\r\n\r\n%x\r\n", MEBIBYTE + 1);
  send_bytes(socket, body, MEBIBYTE + 1);
  send_text(socket, "\r\n0\r\n\r\n");
  assert_int_equal(read_reply(socket), 413);
  const char *huge = text_of("%sContent-Length: 99999999999\r\n", own_token());
  assert_int_equal(raw("POST /api/list", own_host(), huge), 413);
  socket = dial();
  send_text(socket, "GET / HTTP/1.1\r\n%sX: x", own_host());
  send_bytes(socket, body, 40000);
  send_text(socket, "\r\n\r\n");
  assert_int_not_equal(read_reply(socket), 200);
  for (size_t i = 0; i < 100000; i++) memcpy(body + 2 * i, i ? ",0]" : "[0]", 4);
  assert_reply("batch", body, 413, "over 100000 values");
  free(body);
}

TEST(nothing_happens_outside_a_poll) {
  assert_int_equal(alb_inspector_poll(web.inspector), 0);
  size_t requests = the.memory.requests;
  int socket = dial();
  send_request(socket, "set", with("world.numbers.narrow", "5"));
  await_request();
  assert_true(world->numbers.narrow == 0 && the.memory.requests == requests);
  assert_int_equal(alb_inspector_poll(web.inspector), 1);
  assert_int_equal(world->numbers.narrow, 5);
  assert_int_equal(read_reply(socket), 200);
}

static void take_a_while(void) { usleep(3000); }

TEST(a_poll_does_a_bounded_share) {
  on_signal = take_a_while;
  assert_ok(alb_inspector_expose(web.inspector, "world_signal", &the.error));
  int sockets[4];
  for (size_t i = 0; i < COUNT(sockets); i++)
    send_request(sockets[i] = dial(), "call", "{'name':'world_signal'}");
  usleep(50000);
  for (size_t i = 0; i < COUNT(sockets); i++) {
    await_request();
    assert_int_equal(alb_inspector_poll(web.inspector), 1);
  }
  for (size_t i = 0; i < COUNT(sockets); i++) assert_int_equal(read_reply(sockets[i]), 200);
}

TEST(stalled_clients_lock_nobody_out) {
  restart(NULL, 600);
  int stalled[200];
  for (size_t i = 0; i < COUNT(stalled); i++) {
    stalled[i] = dial();
    if (i % 3 == 1) send_text(stalled[i], "GET /api/ty");
    if (i % 3 == 2)
      send_text(stalled[i], "POST /api/set HTTP/1.1\r\n%s%sContent-Length: 99\r\n\r\n{", own_host(),
                i % 12 == 2 ? own_token() : "");
  }
  assert_answers("list", "{}", "'total'");
  assert_int_equal(read_reply(stalled[0]), 0);
  for (size_t i = 1; i < COUNT(stalled); i++) close(stalled[i]);
}

static int ask_for_megabytes(void) {
  int socket = dial();
  const char *one = "{'op':'get','path':'world.numbers.motto'}";
  static char batch[200 * 48];
  for (size_t i = 0, length = 0; i < 200; i++)
    length +=
        (size_t)snprintf(batch + length, sizeof batch - length, "%c%s]", i ? ',' : '[', one) - 1;
  send_request(socket, "batch", batch);
  await_request();
  assert_int_equal(alb_inspector_poll(web.inspector), 1);
  return socket;
}

/* SIGPIPE would end this process. */
TEST(a_client_that_does_not_read_harms_nobody) {
  static char motto[70000];
  world->numbers.motto = memset(motto, 'x', sizeof motto - 1);
  signal(SIGPIPE, SIG_DFL);
  int slow = ask_for_megabytes();
  close(ask_for_megabytes());
  assert_answers("list", "{}", "'total'");
  close(slow);
  assert_answers("get", at("world.numbers.motto"), "xxx'}");
  assert_in_range(strlen(web.body), 65536, 65700);
}

TEST(patience_runs_out) {
  restart(NULL, 1);
  alb_inspector *inspector = web.inspector;
  web.inspector = NULL;
  int silent = dial(), socket = dial();
  send_request(socket, "set", with("world.numbers.narrow", "5"));
  assert_int_equal(read_reply(socket), 503);
  assert_has("the program is not polling");
  assert_int_equal(read_reply(silent), 0);
  assert_int_equal(alb_inspector_poll(web.inspector = inspector), 0);
  assert_int_equal(world->numbers.narrow, 0);
}

TEST(it_stops_with_requests_in_flight) {
  int waiting[8], half = dial();
  send_text(half, "POST /api/set HTTP/1.1\r\n%s%sContent-Length: 9\r\n\r\n{", own_host(),
            own_token());
  for (size_t i = 0; i < COUNT(waiting); i++)
    send_request(waiting[i] = dial(), "set", with("world.numbers.narrow", "5"));
  await_request();
  stop_client();
  for (size_t i = 0; i < COUNT(waiting); i++) {
    int status = read_reply(waiting[i]); /* none, if it was not yet read, or took over 100 ms */
    assert_true(status == 503 || status == 0);
  }
  assert_int_equal(read_reply(half), 0);
  assert_int_equal(world->numbers.narrow, 0);
}

static void stop_from_within(void) {
  assert_int_equal(alb_inspector_poll(web.inspector), 0);
  alb_inspector_stop(web.inspector);
  web.inspector = NULL;
}

TEST(an_exposed_function_may_stop_it) {
  on_signal = stop_from_within;
  assert_ok(alb_inspector_expose(web.inspector, "world_signal", &the.error));
  int status = ask("batch", "[{'op':'call','name':'world_signal'},"
                            "{'op':'set','path':'world.numbers.narrow','value':5}]");
  if (status) assert_has("not run: the inspector is stopping"); /* It has 100 ms to leave. */
  assert_null(web.inspector);
  assert_int_equal(world->numbers.narrow, 0);
}

static bool is_listener(int descriptor, struct sockaddr_in *address) {
  int listens = 0;
  return !getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listens,
                     &(socklen_t){sizeof listens}) &&
         listens &&
         !getsockname(descriptor, (struct sockaddr *)address, &(socklen_t){sizeof *address});
}

TEST(it_listens_on_loopback_and_hands_down_no_descriptor) {
  stop_client();
  bool was_open[DESCRIPTORS];
  for (int i = 0; i < DESCRIPTORS; i++) was_open[i] = fcntl(i, F_GETFD) >= 0;
  restart(NULL, 10);
  int socket = dial(), listeners = 0;
  send_request(socket, "list", "{}");
  await_request();
  for (int i = 0; i < DESCRIPTORS; i++) {
    struct sockaddr_in address;
    if (was_open[i] || fcntl(i, F_GETFD) < 0) continue;
    assert_true(fcntl(i, F_GETFD) & FD_CLOEXEC);
    if (!is_listener(i, &address)) continue;
    assert_true(address.sin_family == AF_INET && address.sin_addr.s_addr == htonl(INADDR_LOOPBACK));
    listeners++;
  }
  assert_int_equal(listeners, 1);
  assert_int_equal(read_reply(socket), 200);
  stop_client();
  for (int i = 0; i < DESCRIPTORS; i++) assert_true(was_open[i] == (fcntl(i, F_GETFD) >= 0));
}

/* If a thread of the server's took it, the process would end. */
TEST(its_threads_take_none_of_the_programs_signals) {
  int socket = dial(), taken = 0;
  send_request(socket, "list", "{}");
  await_request();
  sigset_t one, before;
  sigemptyset(&one);
  sigaddset(&one, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &one, &before);
  kill(getpid(), SIGUSR1);
  assert_int_equal(read_reply(socket), 200);
  assert_true(sigwait(&one, &taken) == 0 && taken == SIGUSR1);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      world_test(the_address_has_a_new_token_each_time),
      world_test(options_are_checked),
      world_test(every_route_needs_the_token),
      world_test(host_and_origin_must_be_its_own),
      world_test(the_page_needs_neither_token_nor_poll),
      world_test(bad_json_is_refused),
      world_test(requests_have_size_limits),
      world_test(nothing_happens_outside_a_poll),
      world_test(a_poll_does_a_bounded_share),
      world_test(stalled_clients_lock_nobody_out),
      world_test(a_client_that_does_not_read_harms_nobody),
      world_test(patience_runs_out),
      world_test(it_stops_with_requests_in_flight),
      world_test(an_exposed_function_may_stop_it),
      world_test(it_listens_on_loopback_and_hands_down_no_descriptor),
      world_test(its_threads_take_none_of_the_programs_signals),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
