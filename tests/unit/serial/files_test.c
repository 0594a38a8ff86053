/* Files: replacing them whole, and watching them. */
/* Fixtures: serial/saving */
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _FILE_OFFSET_BITS 64
#include <dirent.h>
#include <locale.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "saving_support.h"

static char folder[1024], path[1100];

static int open_folder(void **state) {
  const char *scratch = getenv("ALBEDO_SCRATCH");
  (void)snprintf(folder, sizeof folder, "%s/saving.XXXXXX", scratch ? scratch : "/tmp");
  if (!mkdtemp(folder) || chdir(folder)) return -1;
  (void)snprintf(path, sizeof path, "%s/hoard", folder);
  return open_saving(state);
}

#define file_test(test) cmocka_unit_test_setup_teardown(test, open_folder, close_saving)

static int file_count(void) {
  DIR *listing = opendir(folder);
  int count = -2;
  while (listing && readdir(listing)) count++;
  if (listing) closedir(listing);
  return count;
}

static alb_status save(const char *where, const Hoard *hoard) {
  return alb_save(the.registry, where, HOARD, hoard, NULL, &the.error);
}

static void assert_file_holds(const Hoard *wanted) {
  Hoard *loaded = make("Hoard");
  assert_ok(alb_load(the.registry, path, HOARD, loaded, NULL, &the.error));
  assert_same_hoard(wanted, loaded);
  release(loaded);
}

static void write_file(const char *text) {
  FILE *file = fopen(path, "w");
  assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void kill_self(int signal_number) { (void)signal_number, (void)raise(SIGKILL); }

/* Gives the wait status of a process that could write only 100 bytes. */
static int save_to_full_disk(const Hoard *hoard, void (*when_full)(int)) {
  int status = 0;
  pid_t child = fork();
  if (!child) {
    (void)signal(SIGXFSZ, when_full);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
    _exit(save(path, hoard) == ALB_ERROR_FILE && strstr(the.error.message, "hoard: File too large")
              ? 0
              : 1);
  }
  assert_int_equal(waitpid(child, &status, 0), child);
  return status;
}

TEST(a_full_disk_or_a_kill_keeps_the_old_file) {
  Hoard *old = new_hoard(RICH), *next = new_hoard(2);
  assert_ok(save(path, old));
  assert_int_equal(save_to_full_disk(next, SIG_IGN), 0);
  assert_file_holds(old);
  assert_int_equal(file_count(), 1);
  int status = save_to_full_disk(next, kill_self);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
  assert_file_holds(old);
  next->gems[0].carats = 500;
  assert_fails(save(path, next), ALB_ERROR_DATA,
               "gems[0].carats: 500 is out of range (0.5 to 100)");
  assert_file_holds(old);
  release(old), release(next);
}

TEST(saving_keeps_the_mode_and_follows_links) {
  Hoard *first = new_hoard(RICH), *second = new_hoard(2);
  struct stat status;
  assert_int_equal(
      mkdir("links", 0700) || symlink("../hoard", "links/one") || symlink("one", "links/two"), 0);
  assert_ok(save("links/two", first));
  assert_int_equal(chmod(path, 0640), 0);
  assert_ok(save("links/two", second));
  assert_file_holds(second);
  assert_true(stat(path, &status) == 0 && (status.st_mode & 0777) == 0640);
  assert_true(lstat("links/two", &status) == 0 && S_ISLNK(status.st_mode));
  assert_fails(save("links", first), ALB_ERROR_FILE,
               "cannot write links: it is not a regular file");
  assert_fails(save("none/hoard", first), ALB_ERROR_FILE, "cannot write none/hoard: No such file");
  assert_fails(alb_load(the.registry, "none", HOARD, first, NULL, &the.error), ALB_ERROR_FILE,
               "cannot read none: No such file");
  assert_fails(alb_load(the.registry, "links", HOARD, first, NULL, &the.error), ALB_ERROR_FILE,
               "cannot read links");
  assert_fails(alb_load(the.registry, "hoard", HOARD, first, OPTIONS(.max_size = 99), &the.error),
               ALB_ERROR_DATA, "max_size");
  release(first), release(second);
}

static bool poll_once(alb_file_watch *watch) {
  bool applied = false;
  assert_ok(alb_poll_file(watch, &applied, &the.error));
  return applied;
}

TEST(a_watched_file_edits_the_running_object) {
  Hoard *hoard = new_hoard(RICH), *wanted = new_hoard(RICH);
  const Gem *gems = hoard->gems;
  hoard->cache = 9;
  alb_file_watch *watch = alb_watch_file(the.registry, "hoard", HOARD, hoard, NULL, &the.error);
  assert_fails(alb_poll_file(watch, NULL, &the.error), ALB_ERROR_FILE, "cannot read hoard");
  assert_false(poll_once(watch));
  write_file("{\"deep\": 1}");
  assert_true(poll_once(watch) && hoard->deep == 1);
  hoard->deep = 5;
  assert_true(!poll_once(watch) && hoard->deep == 5);
  write_file("{\"deep\": 2}"); /* of the same size, and within the same tick of the clock */
  assert_true(poll_once(watch));
  wanted->deep = 2;
  write_file("{\"deep\": 3, \"title\": \"new\", \"chain\": null, \"guards\": [],\n\"prizes\": "
             "[{\"kind\": 9}]}");
  assert_fails(alb_poll_file(watch, NULL, &the.error), ALB_ERROR_DATA,
               "hoard: line 2: prizes[0].kind: 9 is not a Loot");
  assert_false(poll_once(watch));
  write_file("{\"deep\": 4, \"title\": \"new\", \"chain\": null, \"dial\": {\"turns\": -1}}");
  assert_fails(alb_poll_file(watch, NULL, &the.error), ALB_ERROR_DATA,
               "dial: dial_load returned false");
  assert_same_hoard(wanted, hoard);
  assert_true(hoard->gems == gems && hoard->cache == 9);
  release(hoard), release(wanted);
  assert_fails(alb_poll_file(watch, NULL, &the.error), ALB_ERROR_UNAVAILABLE, "has ended");
  alb_unwatch_file(watch);
}

TEST(an_edit_leaves_no_pointer_to_what_it_moved_or_freed) {
  Hoard *hoard = make("Hoard");
  assert_ok(edit(
      hoard,
      "{\"gems\": [{\"cut\": 1}, {\"cut\": 2}], \"sparkle\": {\"$ref\": \"gems[1].size[2]\"},"
      "\"best\": {\"$ref\": \"gems[0:2]\"}, \"guards\": [{\"watches\": {\"$ref\": \"gems[0]\"}}],"
      "\"chain\": {\"next\": {}}, \"last\": {\"$ref\": \"chain.next\"}}"));
  assert_ok(edit(hoard, "{\"gems\": [{}, {}, {}], \"chain\": null}"));
  assert_true(hoard->gems[1].cut == 2 && hoard->gems[2].carats == 1);
  assert_ptr_equal(hoard->sparkle, &hoard->gems[1].size[2]);
  assert_ptr_equal(hoard->best, hoard->gems);
  assert_null(hoard->last);
  assert_ok(edit(hoard, "{\"gems\": [{}]}"));
  assert_ptr_equal(hoard->guards[0]->watches, hoard->gems);
  assert_true(!hoard->sparkle && !hoard->best && !hoard->best_count && hoard->gem_room == 3);
  release(hoard);
}

TEST(pointers_follow_the_elements_of_a_container_even_if_the_edit_is_refused) {
  Hoard *hoard = make("Hoard");
  void *list = hoard->shelf.list;
  assert_ok(edit(
      hoard, "{\"shelf\": {\"list\": [{}, {}]}, \"favourite\": {\"$ref\": \"shelf.list[1]\"}}"));
  assert_fails(edit(hoard, "{\"shelf\": {\"list\": [{}]}, \"secret\": 0.5}"), ALB_ERROR_DATA,
               "secret");
  assert_ptr_equal(hoard->favourite, saving_list.get(list, sizeof(Chest), 1));
  assert_ok(edit(hoard, "{\"shelf\": {\"list\": [{}, {}, {}]}}"));
  assert_ptr_equal(hoard->favourite, saving_list.get(list, sizeof(Chest), 1));
  assert_ok(edit(hoard, "{\"shelf\": {\"list\": [{}]}}"));
  assert_null(hoard->favourite);
  release(hoard);
}

/* Debian has no such locale until one is made, and making one needs only a few lines. */
static void use_decimal_comma(void) {
  write_file("LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  FILE *map = fopen("map", "w");
  assert_true(map && fputs("<code_set_name> ANSI_X3.4-1968\nCHARMAP\n", map) >= 0);
  for (int code = 0; code < 128; code++) (void)fprintf(map, "<U%04X> \\x%02x\n", code, code);
  assert_true(fputs("END CHARMAP\n", map) >= 0 && fclose(map) == 0);
  (void)!system("localedef --force --quiet -f ./map -i ./hoard ./comma"); // NOLINT(cert-env33-c)
  assert_int_equal(setenv("LOCPATH", folder, 1), 0);
  assert_non_null(setlocale(LC_NUMERIC, "comma"));
  assert_string_equal(localeconv()->decimal_point, ",");
}

TEST(json_is_the_same_in_any_locale) {
  Hoard *hoard = new_hoard(RICH);
  alb_bytes plain = encode(hoard, ALB_FORMAT_JSON);
  use_decimal_comma();
  alb_bytes other = encode(hoard, ALB_FORMAT_JSON);
  Hoard *loaded = decode(plain);
  assert_fails(
      edit(loaded, "{\"prizes\": [{\"kind\": 2, \"what\": {\"gem\": {\"carats\": 0.25}}}]}"),
      ALB_ERROR_DATA, "0.25 is out of range (0.5 to 100)");
  (void)setlocale(LC_NUMERIC, "C");
  assert_same_bytes(plain, other);
  assert_same_hoard(hoard, loaded);
  drop(plain), drop(other), release(hoard), release(loaded);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      file_test(a_full_disk_or_a_kill_keeps_the_old_file),
      file_test(saving_keeps_the_mode_and_follows_links),
      file_test(a_watched_file_edits_the_running_object),
      file_test(an_edit_leaves_no_pointer_to_what_it_moved_or_freed),
      file_test(pointers_follow_the_elements_of_a_container_even_if_the_edit_is_refused),
      file_test(json_is_the_same_in_any_locale),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
