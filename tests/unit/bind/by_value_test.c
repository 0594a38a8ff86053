/* Ids and resources that are passed by value, where they meet the host, a second state and the
   inspector. The fixture aborts if C is ever given a stale id. */
/* Fixtures: bind/studio */
#include "tests/unit/support/client.h"
#include "tests/unit/support/script.h"

#include <albedo/describe.h>

#include "studio_reflect.h"
#include "tests/fixtures/bind/studio/studio.h"

static int open_studio(void **state) {
  (void)state;
  stage = (Stage){0};
  return open_states(&studio_reflect);
}

static int close_studio(void **state) {
  close_states(state);
  assert_int_equal(worlds_alive() + images_alive() + textures_alive() + timers_running(), 0);
  return 0;
}

#define studio_test(test) cmocka_unit_test_setup_teardown(test, open_studio, close_studio)

static alb_status call_with(const char *function, const char *type, void *value) {
  return alb_call(the.registry, function, &(alb_value){type_named(type), value}, 1, NULL,
                  &the.error);
}

TEST(an_id_ends_in_every_state) {
  run(L, "m.stage.sprite.timer = m.timer_start()");
  run(other, "timer = m.stage.sprite.timer; assert(timer:ticks() == 1)");
  run(L, "m.stage.sprite.timer:stop(); again = m.timer_start(); assert(again.value == 1)");
  assert_raises(other, "timer:ticks()", "attempt to use a destroyed Timer");
  run(L, "again:stop()");
}

TEST(a_resource_ends_in_every_state) {
  run(L, "image = m.image_load(2); m.stage.sprite.image = image");
  run(other, "copy = albedo.copy(m.stage.sprite.image); pixels = copy.pixels");
  run(L, "image:resize(50)");
  assert_lua(other, "copy:sum() == 100 and #copy.pixels == 100");
  run(other, "copy:unload()");
  assert_raises(L, "image:unload()", "attempt to use a destroyed Image");
  assert_raises(other, "return pixels[1]", "destroyed");
  assert_null(stage.sprite.image.pixels);
}

TEST(closing_a_state_ends_the_copies_of_what_it_owns) {
  run(L, "m.stage.sprite.image = m.image_load(2); m.stage.sprite.texture = m.texture_load()");
  run(other, "copy = albedo.copy(m.stage.sprite)");
  collect_all(L);
  assert_int_equal(image_sum(stage.sprite.image), 4);
  close_state(&L);
  assert_int_equal(images_alive(), 0);
  assert_null(stage.sprite.image.pixels);
  assert_int_equal(stage.sprite.texture.id, 0);
  assert_raises(other, "copy.image:sum()", "Image");
  assert_raises(other, "copy.texture:bind()", "Texture");
}

TEST(the_host_can_end_a_value) {
  run(L, "timer, image = m.timer_owned(), m.image_load(2);"
         "m.stage.sprite.timer, m.stage.sprite.image = timer, image");
  Sprite sprite = stage.sprite;
  timer_stop(sprite.timer);
  image_unload(sprite.image);
  alb_invalidate_value(the.registry, type_named("Timer"), &sprite.timer);
  alb_invalidate_value(the.registry, type_named("Image"), &sprite.image);
  alb_invalidate_value(the.registry, type_named("Image"), &sprite.image);
  assert_raises(L, "timer:ticks()", "attempt to use a destroyed Timer");
  assert_raises(L, "image:sum()", "attempt to use a destroyed Image");
}

TEST(a_call_from_the_host_ends_what_it_destroys) {
  run(L, "image = m.image_load(2); m.stage.sprite.image = image");
  Image image = stage.sprite.image;
  assert_ok(call_with("image_unload", "Image", &image));
  assert_raises(L, "image:unload()", "attempt to use a destroyed Image");
}

static const char *sleep_body(void) {
  return text_of("{'name':'body_sleep','args':[{'world':%d,'index':%d,'generation':%d}]}",
                 stage.body.world, stage.body.index, stage.body.generation);
}

TEST(the_inspector_checks_ids_and_takes_no_resource) {
  assert_ok(alb_set_root(the.registry, "stage", type_named("Stage"), &stage, &the.error));
  attach_client(alb_inspector_start(the.registry, NULL, &the.error));
  assert_ok(alb_inspector_expose(web.inspector, "body_sleep", &the.error));
  assert_int_not_equal(alb_inspector_expose(web.inspector, "image_sum", &the.error), ALB_OK);
  run(L, "world = m.world_new(); body = m.body_loose(world); m.stage.body = body;"
         "m.stage.sprite.image = m.image_load(2)");
  assert_answers("get", "{'path':'stage.sprite.image.pixels[3]'}", "'value':1");
  assert_refuses("set", "{'path':'stage.sprite.image.width','value':9}", "width");
  assert_answers("call", sleep_body(), "'result'");
  assert_refuses("call", sleep_body(), "body_is_awake");
  run(L, "body:free()");
  assert_refuses("call", sleep_body(), "body_is_valid");
  stop_client();
}

typedef struct Ticket {
  int number;
} Ticket;

static bool ticket_is_valid(Ticket ticket) { return ticket.number == 1; }

static int ticket_last(Ticket ticket, const int *pairs, int count) {
  return ticket.number * pairs[2 * count - 1];
}

ALB_STRUCT((Ticket, handle(ticket_is_valid)), (int, number));
ALB_FUNCTION((bool, ticket_is_valid), (Ticket, ticket));
ALB_FUNCTION((int, ticket_last), (Ticket, ticket), (const int *, pairs, len(count * 2)),
             (int, count));
ALB_MODULE(tickets, Ticket, ticket_is_valid, ticket_last);

TEST(the_words_work_when_described_by_hand) {
  add_module(&tickets_reflect);
  run(L, "Ticket = require 'tickets'.Ticket");
  assert_lua(L, "Ticket(1) == Ticket(1) and Ticket(1):last{1, 2, 3, 4} == 4");
  assert_raises(L, "Ticket(2):last{1, 2}", "ticket_is_valid says that it is not valid");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      studio_test(an_id_ends_in_every_state),
      studio_test(a_resource_ends_in_every_state),
      studio_test(closing_a_state_ends_the_copies_of_what_it_owns),
      studio_test(the_host_can_end_a_value),
      studio_test(a_call_from_the_host_ends_what_it_destroys),
      studio_test(the_inspector_checks_ids_and_takes_no_resource),
      studio_test(the_words_work_when_described_by_hand),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
