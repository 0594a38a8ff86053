/* Fixtures: image/level */
#include "forging.h"
#include "image_support.h"

#define image_test(test) cmocka_unit_test_setup_teardown(test, open_images, close_images)

static int open_images(void **state) {
  open_registry(state);
  add_module(&level_reflect);
  use_ledger();
  return 0;
}

static int close_images(void **state) {
  (void)remove(path);
  return close_registry(state);
}

static void assert_file_is(alb_text wanted) {
  alb_text got = read_file(path);
  assert_int_equal(got.length, wanted.length);
  assert_memory_equal(got.bytes, wanted.bytes, got.length);
  alb_text_free(&got);
}

static char warning[1024];
static void hear(void *context, const char *message) {
  (void)context, (void)snprintf(warning, sizeof warning, "%s", message);
}

static void save_with_warning(const char *type, const void *object, const char *part) {
  *warning = 0;
  assert_ok(alb_save_image(the.registry, path, type_named(type), object,
                           &(alb_serial_options){.warn = hear}, &the.error));
  assert_contains(warning, part);
}

TEST(maps_a_graph_in_place) {
  bake(3, 0xEE);
  for (int verifies = 0; verifies < 2; verifies++) {
    Level *level = map(verifies ? VERIFYING : NULL);
    assert_string_equal(level_fault(level, 3), "");
    assert_true(leads_nowhere_else(the.registry, level));
    assert_ptr_equal(alb_created_type(the.registry, level), type_named("Level"));
    assert_ptr_equal(alb_created_type(the.registry, level->actors[0]), type_named("Guard"));
    assert_int_equal(level->mesh_room, 2);
    assert_int_equal(level->tiles[0].visits, 0);
    assert_null(level->meshes[0].buffer);
    release(level);
    assert_null(the.registry->mappings);
  }
}

TEST(gives_equal_graphs_the_same_file) {
  Level *elsewhere = new_level(3, 0x11);
  bake(3, 0xEE);
  alb_text first = read_file(path);
  assert_ok(save("Level", elsewhere));
  assert_file_is(first);
  Level *mapped = map(NULL);
  assert_ok(save("Level", mapped));
  assert_file_is(first);
  release(elsewhere);
  alb_text_free(&first);
}

TEST(opens_and_writes_format_1) {
  alb_text fixture = read_file(FIXTURE);
  Level *level = alb_map_image(the.registry, FIXTURE, type_named("Level"), VERIFYING, &the.error);
  if (sizeof(void *) == 8 && alb_is_little_endian()) {
    assert_ok(level ? ALB_OK : the.error.status);
    assert_string_equal(level_fault(level, SEED), "");
    bake(SEED, 0);
    assert_file_is(fixture);
  } else {
    assert_gives_null(level, ALB_ERROR_VERSION, "the platform: little-endian, with pointers of 8");
  }
  alb_text_free(&fixture);
}

TEST(keeps_writes_private_and_outlives_its_file) {
  bake(3, 0);
  alb_text before = read_file(path);
  Level *one = map(NULL), *two = map(NULL);
  one->meshes[1].vertices[3].x = 99;
  assert_file_is(before);
  bake(4, 0);
  assert_string_equal(level_fault(two, 3), "");
  assert_string_equal(level_fault(map(NULL), 4), "");
  assert_true(one->meshes[1].vertices[3].x == 99);
  alb_text_free(&before);
}

/* The registry's allocator is a ledger, so a wrong free and a leak both fail these tests. */
TEST(frees_what_is_attached_and_nothing_else) {
  bake(3, 0);
  int finalized = sounds_finalized();
  for (int destroys = 0; destroys < 2; destroys++) {
    Level *level = map(NULL);
    level->last->next =
        memset(ledger_allocate(&the.memory, NULL, 0, sizeof(Node)), 0, sizeof(Node));
    level->actors[0] = make("Guard");
    (destroys ? alb_destroy : alb_release)(the.registry, NULL, level);
    assert_null(the.registry->mappings);
  }
  assert_int_equal(sounds_finalized(), finalized);
}

TEST(ends_with_an_owner_of_its_root) {
  Node *owner = make("Node");
  assert_ok(save("Node", &(Node){.next = &(Node){.next = &(Node){.value = 5}}}));
  owner->next = map(NULL);
  assert_int_equal(owner->next->next->next->value, 5);
  release(owner);
  assert_null(the.registry->mappings);
}

TEST(takes_loads_and_merges) {
  bake(3, 0);
  const char *edit =
      "{\"meshes\": [{\"name\": \"new\", \"vertices\": [{}]}, {}, {}], \"sounds\": [],"
      "\"first\": null, \"route\": null, \"actors\": [], \"props\": [{\"kind\": 0}]}";
  for (int merges = 0; merges < 2; merges++) {
    Level *level = map(NULL);
    assert_ok(alb_decode(the.registry, edit, strlen(edit), NULL, level,
                         &(alb_serial_options){.flags = merges ? ALB_SERIAL_MERGE : 0},
                         &the.error));
    assert_int_equal(level->mesh_count, 3);
    assert_string_equal(level->meshes[0].name, "new");
    release(level);
  }
}

TEST(refuses_calls_that_would_free) {
  bake(3, 0);
  alb_value mesh = {type_named("Mesh"), ((Level *)map(NULL))->meshes};
  assert_fails(alb_call(the.registry, "mesh_free", &mesh, 1, NULL, &the.error), ALB_ERROR_ARGUMENT,
               "mesh_free: argument #1: the function may free it, but it is in an image");
  Mesh emptied = {.vertices = ((Mesh *)mesh.address)->vertices, .room = 4};
  mesh.address = &emptied;
  assert_fails(alb_call(the.registry, "mesh_clear", &mesh, 1, NULL, &the.error), ALB_ERROR_ARGUMENT,
               "owns a part of one");
  emptied = (Mesh){0};
  assert_ok(alb_call(the.registry, "mesh_clear", &mesh, 1, NULL, &the.error));
}

TEST(gives_room_to_what_seems_a_capacity) {
  Guessed source = {(int32_t[]){1, 2}, 2, 50, &(int32_t){9}};
  assert_ok(save("Guessed", &source));
  Guessed *mapped = map(VERIFYING);
  assert_int_equal(mapped->capacity, 50);
  memset(mapped->items, 0, 50 * sizeof(int32_t));
  assert_int_equal(*mapped->after, 9);
  source.capacity = INT32_MAX;
  save_with_warning("Guessed", &source, "capacity claims too much spare room");
  assert_int_equal(((Guessed *)map(NULL))->capacity, 2);
}

TEST(leaves_out_a_transient_list_with_its_length) {
  save_with_warning("Cached", &(Cached){(int32_t[]){1}, 1}, "it will not call cached_load");
  Cached *cached = map(VERIFYING);
  assert_null(cached->cache);
  assert_int_equal(cached->count, 0);
}

TEST(refuses_by_name_what_it_cannot_hold) {
  Node outside = {0};
  assert_fails(save("Node", &(Node){.next = &(Node){.previous = &outside}}), ALB_ERROR_DATA,
               "next.previous: it points outside what is being saved");
  outside.next = &outside;
  assert_fails(save("Node", &outside), ALB_ERROR_DATA, "next: something else owns");
  outside = (Node){.previous = (Node *)(void *)&outside.previous};
  assert_fails(save("Node", &outside), ALB_ERROR_DATA,
               "previous: it points into what is being saved, but not to a Node");
  assert_fails(save("Untagged", &(Untagged){.number = 1}), ALB_ERROR_DATA, "number: nothing says");
  assert_fails(save("Bag", &(Bag){1}), ALB_ERROR_DATA, "items: an image cannot hold a container's");
  assert_fails(save("Tile", &(Tile){.height = 101}), ALB_ERROR_DATA, "height: 101");
  assert_fails(save("Mesh", &(Mesh){.count = 2}), ALB_ERROR_DATA,
               "vertices: it is NULL, but count is 2");
  assert_fails(save("Level", &(Level){.prop_count = 5}), ALB_ERROR_DATA,
               "props: its length, 5, is not from 0 to 4");
  assert_fails(alb_save_image(the.registry, path, type_named("Node"), &(Node){0},
                              &(alb_serial_options){.max_size = 100}, &the.error),
               ALB_ERROR_DATA, "over the limit of 100 bytes (max_size)");
  assert_gives_null(try_map(NULL), ALB_ERROR_FILE, "cannot map");
  assert_ok(save("Untagged", &(Untagged){0}));
  assert_ok(save("Bag", &(Bag){0}));
  assert_int_equal(((Bag *)map(VERIFYING))->items, 0);
}

TEST(takes_a_long_chain_with_no_recursion) {
  enum { LENGTH = 100000 };
  Node *nodes = calloc(LENGTH, sizeof *nodes);
  for (int i = 1; i < LENGTH; i++) nodes[i - 1].next = &nodes[i], nodes[i].value = i;
  assert_ok(save("Node", nodes));
  const Node *last = map(NULL);
  while (last->next) last = last->next;
  assert_int_equal(last->value, LENGTH - 1);
  nodes[LENGTH - 1].previous = (Node *)(void *)path;
  assert_fails(save("Node", nodes), ALB_ERROR_DATA, "next.previous: it points outside");
  free(nodes);
}

TEST(refuses_a_class_that_manages_itself) {
  static const alb_class_desc operations = {0};
  ((alb_type *)type_named("Vertex"))->operations = &operations;
  assert_fails(save("Mesh", &(Mesh){0}), ALB_ERROR_DATA,
               "Mesh.vertices: an image cannot hold a Vertex: it is a C++ class");
}

static void lift(alb_listener *listener, bool lifts) {
  ((Node *)listener->awaited)->value = lifts ? 1 : 2;
}

TEST(saves_no_patched_value) {
  Node node = {.value = 2};
  alb_listener listener = {.awaited = (uintptr_t)&node, .lift_patches = lift};
  alb_listen(the.registry, &listener);
  assert_ok(save("Node", &node));
  alb_stop_listening(the.registry, &listener);
  assert_int_equal(node.value, 2);
  assert_int_equal(((Node *)map(NULL))->value, 1);
}

TEST(names_what_the_file_is_not) {
  bake(3, 0);
  assert_gives_null(alb_map_image(the.registry, path, type_named("Mesh"), NULL, &the.error),
                    ALB_ERROR_DATA, "the image holds a Level, not a Mesh");
  assert_gives_null(alb_map_image(the.registry, "tests", NULL, NULL, &the.error), ALB_ERROR_FILE,
                    "cannot map tests");
  assert_ok(alb_save(the.registry, path, type_named("Node"), &(Node){0}, NULL, &the.error));
  assert_gives_null(try_map(NULL), ALB_ERROR_DATA, "it is not an image");
  assert_ok(alb_replace_file(path, "", 0, &the.error));
  assert_gives_null(try_map(NULL), ALB_ERROR_DATA, "the file is empty");
}

TEST(refuses_another_platform_or_format) {
  bake(3, 0);
  alb_text file = read_file(path);
  *strchr(file.bytes + alb_word_at(file.bytes, HEADER_LAYOUT), '0' + sizeof(void *)) = '2';
  assert_gives_null(open_copy(the.registry, file.bytes, file.length, true, 0, &the.error),
                    ALB_ERROR_VERSION, "with pointers of 2 bytes\" where this build has");
  alb_set_word(file.bytes, HEADER_FORMAT, 2);
  assert_gives_null(open_copy(the.registry, file.bytes, file.length, true, 0, &the.error),
                    ALB_ERROR_VERSION, "the image has format 2");
  alb_text_free(&file);
}

TEST(refuses_every_cut_and_verifies_every_byte) {
  bake(3, 0);
  alb_text file = read_file(path);
  for (size_t i = 1; i < file.length; i++) {
    assert_gives_null(open_copy(the.registry, file.bytes, i, false, 0, &the.error), ALB_ERROR_DATA,
                      "cut short");
    file.bytes[i] ^= 1;
    assert_null(open_copy(the.registry, file.bytes, file.length, false, ALB_IMAGE_VERIFY, NULL));
    file.bytes[i] ^= 1;
  }
  alb_text_free(&file);
}

TEST(checks_values_only_if_asked) {
  assert_ok(save("Tile", &(Tile){.height = 5}));
  alb_text file = read_file(path);
  ALB_STORE(double, file.bytes + alb_round_up(HEADER_BYTES, 16) + offsetof(Tile, height), 500);
  assert_non_null(open_copy(the.registry, file.bytes, file.length, false, 0, NULL));
  assert_gives_null(
      open_copy(the.registry, file.bytes, file.length, true, ALB_IMAGE_VERIFY, &the.error),
      ALB_ERROR_DATA, "Tile.height: 500");
  alb_text_free(&file);
}

TEST(leads_nowhere_else_whatever_byte_is_forged) {
  static const int changes[] = {1, 8, -1};
  bake(3, 0);
  alb_text file = read_file(path);
  size_t opened = 0, refused = 0;
  for (size_t i = 0; i < file.length; i++) {
    if (i == alb_word_at(file.bytes, HEADER_LAYOUT)) i = alb_word_at(file.bytes, HEADER_TYPES);
    char was = file.bytes[i];
    for (size_t k = 0; k < (was ? COUNT(changes) : 1); k++) {
      file.bytes[i] = (char)(was + changes[k]);
      void *root = open_copy(the.registry, file.bytes, file.length, true, 0, NULL);
      assert_true(!root || leads_nowhere_else(the.registry, root));
      ++*(root ? &opened : &refused);
      release(root);
    }
    file.bytes[i] = was;
  }
  assert_true(opened > 100 && refused > 100);
  alb_text_free(&file);
}

TEST(survives_a_lack_of_memory) {
  Level *level = new_level(3, 0), *mapped = NULL;
  for (size_t allowed = 1; !mapped; allowed++) {
    the.memory.fail_from = the.memory.fail_to = the.memory.requests + allowed;
    if (!alb_save_image(the.registry, path, NULL, level, NULL, &the.error)) mapped = try_map(NULL);
    the.memory.fail_from = the.memory.fail_to = 0;
    assert_true(mapped || the.error.status == ALB_ERROR_MEMORY);
  }
  assert_string_equal(level_fault(mapped, 3), "");
  release(level);
}

int main(int argc, char **argv) {
  (void)argc, name_path(argv[0]);
  const struct CMUnitTest tests[] = {
      image_test(maps_a_graph_in_place),
      image_test(gives_equal_graphs_the_same_file),
      image_test(opens_and_writes_format_1),
      image_test(keeps_writes_private_and_outlives_its_file),
      image_test(frees_what_is_attached_and_nothing_else),
      image_test(ends_with_an_owner_of_its_root),
      image_test(takes_loads_and_merges),
      image_test(refuses_calls_that_would_free),
      image_test(gives_room_to_what_seems_a_capacity),
      image_test(leaves_out_a_transient_list_with_its_length),
      image_test(refuses_by_name_what_it_cannot_hold),
      image_test(takes_a_long_chain_with_no_recursion),
      image_test(refuses_a_class_that_manages_itself),
      image_test(saves_no_patched_value),
      image_test(names_what_the_file_is_not),
      image_test(refuses_another_platform_or_format),
      image_test(refuses_every_cut_and_verifies_every_byte),
      image_test(checks_values_only_if_asked),
      image_test(leads_nowhere_else_whatever_byte_is_forged),
      image_test(survives_a_lack_of_memory),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
