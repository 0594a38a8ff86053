/* Files, paths and searching, where Windows differs. This program has no manifest, so its code page
   is not UTF-8, and it checks each name through the system's wide functions. */
/* Fixtures: serial/saving */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* A game may well include the public headers after that one, with all its macros. */
#include <albedo/bind.h>
#include <albedo/container.h>
#include <albedo/describe.h>
#include <albedo/image.h>
#include <albedo/inspect.h>
#include <albedo/mods.h>
#include <albedo/reload.h>
#undef far
#undef near

#include "tests/unit/serial/saving_support.h"

#include "reflect/os/file.h"
#include "reflect/os/library.h"

static char printed[256];

static int enter_new_folder(void **state) {
  static unsigned count;
  wchar_t folder[MAX_PATH];
  swprintf(folder, MAX_PATH, L"%ls/été-%lu-%u", _wgetenv(L"ALBEDO_SCRATCH"), GetCurrentProcessId(),
           count++);
  assert_int_not_equal(GetACP(), CP_UTF8);
  assert_true(CreateDirectoryW(folder, NULL) && SetCurrentDirectoryW(folder));
  *printed = '\0';
  return open_saving(state);
}

#define file_test(test) cmocka_unit_test_setup_teardown(test, enter_new_folder, close_saving)

static void write_file(const wchar_t *path, const char *text) {
  FILE *file = _wfopen(path, L"wb");
  assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int file_count(void) {
  WIN32_FIND_DATAW entry;
  HANDLE search = FindFirstFileW(L"*", &entry);
  int count = -1;
  while (FindNextFileW(search, &entry)) count++;
  FindClose(search);
  return count;
}

static alb_status save(const char *path, int deep) {
  Hoard *hoard = make("Hoard");
  hoard->deep = deep;
  alb_status status = alb_save(the.registry, path, HOARD, hoard, NULL, &the.error);
  release(hoard);
  return status;
}

static int deep_in(const char *path) {
  Hoard *hoard = alb_load_new(the.registry, path, HOARD, NULL, &the.error);
  if (!hoard) fail_msg("%s", the.error.message);
  int deep = (int)hoard->deep;
  release(hoard);
  return deep;
}

TEST(saves_have_utf8_paths) {
  assert_true(CreateDirectoryW(L"Zoë 世界", NULL));
  assert_ok(save("Zoë 世界/trésor🐉.bin", 1));
  assert_ok(save("Zoë 世界\\trésor.json", 2));
  assert_int_not_equal(GetFileAttributesW(L"Zoë 世界\\trésor🐉.bin"), INVALID_FILE_ATTRIBUTES);
  assert_int_equal(deep_in("Zoë 世界\\trésor🐉.bin"), 1);
  assert_int_equal(deep_in("Zoë 世界/trésor.json"), 2);
  assert_fails(save("tr\xE9sor", 1), ALB_ERROR_FILE, "its name is not UTF-8");
  assert_fails(save("none/trésor", 1), ALB_ERROR_FILE, "cannot write none/trésor: No such file");
  assert_fails(save("Zoë 世界", 1), ALB_ERROR_FILE, "it is not a regular file");
  assert_fails(save("nul", 1), ALB_ERROR_FILE, "it is not a regular file");
  assert_gives_null(alb_load_new(the.registry, "Zoë 世界", HOARD, NULL, &the.error), ALB_ERROR_FILE,
                    "cannot read Zoë 世界");
}

TEST(a_path_may_be_longer_than_max_path) {
  char path[ALB_PATH_ROOM + 2] = "", name[101] = "";
  wchar_t folder[1024] = L"\\\\?\\";
  memset(name, 'n', 100);
  GetCurrentDirectoryW(MAX_PATH, folder + 4);
  for (int depth = 0; depth < 4; depth++) {
    swprintf(folder + wcslen(folder), 128, L"\\%s", name);
    assert_true(CreateDirectoryW(folder, NULL));
    strcat(strcat(path, name), "/");
  }
  strcat(path, "../hoard");
  assert_ok(save(path, 1));
  assert_ok(save(path, 2));
  assert_int_equal(deep_in(path), 2);
  memset(path, 'n', ALB_PATH_ROOM + 1);
  assert_int_equal(save(path, 1), ALB_ERROR_FILE);
}

TEST(a_save_that_cannot_replace_the_file_keeps_it) {
  assert_ok(save("hoard", 1));
  HANDLE held = CreateFileW(L"hoard", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
  assert_fails(save("hoard", 2), ALB_ERROR_FILE, "cannot write hoard: another program has it open");
  CloseHandle(held);
  assert_true(SetFileAttributesW(L"hoard", FILE_ATTRIBUTE_READONLY));
  assert_fails(save("hoard", 3), ALB_ERROR_FILE, "cannot write hoard: Permission denied");
  assert_true(SetFileAttributesW(L"hoard", FILE_ATTRIBUTE_NORMAL));
  assert_int_equal(deep_in("hoard"), 1);
  assert_int_equal(file_count(), 1);
}

static DWORD WINAPI close_soon(void *file) {
  Sleep(40);
  return CloseHandle(file);
}

TEST(a_save_waits_for_a_brief_reader) {
  assert_ok(save("hoard", 1));
  HANDLE held = CreateFileW(L"hoard", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
  CloseHandle(CreateThread(NULL, 0, close_soon, held, 0, NULL));
  assert_ok(save("hoard", 2));
  assert_int_equal(deep_in("hoard"), 2);
  assert_int_equal(file_count(), 1);
}

TEST(a_save_is_a_new_file_and_not_the_old_one_overwritten) {
  write_file(L"hoard.0.tmp", "left by a crash");
  assert_ok(save("hoard", 1));
  assert_true(CreateHardLinkW(L"old", L"hoard", NULL));
  assert_ok(save("hoard", 2));
  assert_true(deep_in("old") == 1 && deep_in("hoard") == 2);
  assert_int_equal(file_count(), 3);
}

static Gem *save_and_map(float carats) {
  const alb_type *type = type_named("Gem");
  assert_ok(alb_save_image(the.registry, "gemme taillée", type, &(Gem){.carats = carats}, NULL,
                           &the.error));
  Gem *gem = alb_map_image(the.registry, "gemme taillée", type, NULL, &the.error);
  if (!gem) fail_msg("%s", the.error.message);
  return gem;
}

TEST(an_image_is_replaced_while_it_is_mapped) {
  Gem *gems[] = {save_and_map(1), save_and_map(2), save_and_map(3)};
  for (size_t i = 0; i < COUNT(gems); i++) {
    assert_true(gems[i]->carats == (float)i + 1);
    release(gems[i]);
  }
  release(save_and_map(4));
  assert_int_equal(file_count(), 1);
}

TEST(a_watched_file_has_a_utf8_path) {
  Hoard *hoard = make("Hoard");
  write_file(L"réglages.json", "{\"deep\": 1}\r\n");
  alb_file_watch *watch =
      alb_watch_file(the.registry, "réglages.json", HOARD, hoard, NULL, &the.error);
  assert_ok(alb_poll_file(watch, NULL, &the.error));
  assert_true(hoard->deep == 1);
  write_file(L"réglages.json", "{\"deep\": 2}\r\n");
  assert_ok(alb_poll_file(watch, NULL, &the.error));
  assert_true(hoard->deep == 2);
  alb_unwatch_file(watch);
  release(hoard);
}

static void note(void *context, const char *mod, const char *text) {
  (void)context, (void)mod;
  strcat(strcat(printed, text), "|");
}

TEST(mods_have_utf8_paths_and_reach_no_device) {
  assert_true(CreateDirectoryW(L"modulés", NULL) && CreateDirectoryW(L"modulés/cafe", NULL));
  write_file(L"modulés/secret", "hidden");
  write_file(L"modulés/cafe/crème.txt", "brûlée");
  write_file(
      L"modulés/cafe/init.lua",
      "print(mod.read 'crème.txt')\r\n"
      "for _, path in ipairs { 'con', 'NUL', '..\\\\secret', '.. /secret', 'C:secret' } do\r\n"
      "  local ok, text = pcall(mod.read, path)\r\n"
      "  if ok and text then print(path) end\r\n"
      "end print 'done'\r\n");
  alb_mods *mods = alb_mods_create(the.registry, &(alb_mods_options){.print = note}, &the.error);
  assert_ok(alb_mods_load(mods, "modulés\\", &the.error));
  assert_string_equal(printed, "brûlée|done|");
  write_file(L"modulés/cafe/init.lua", "print 'again'");
  for (int i = 0; i < 500 && !strstr(printed, "again"); i++, Sleep(10))
    assert_ok(alb_mods_poll(mods, &the.error));
  assert_string_equal(printed, "brûlée|done|again|");
  alb_mods_destroy(mods);
}

/* Words of two or three letters repeat themselves in every way that the search treats apart. */
TEST(the_search_agrees_with_strstr) {
  srand(1);
  for (int round = 0; round < 200000; round++) {
    char text[40] = "", wanted[12] = "";
    int letters = 2 + round % 2;
    for (int i = rand() % 40; i--;) text[i] = (char)('a' + rand() % letters);
    for (int i = rand() % 12; i--;) wanted[i] = (char)('a' + rand() % letters);
    assert_ptr_equal(alb_find_bytes(text, strlen(text), wanted, strlen(wanted)),
                     strstr(text, wanted));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      file_test(saves_have_utf8_paths),
      file_test(a_path_may_be_longer_than_max_path),
      file_test(a_save_that_cannot_replace_the_file_keeps_it),
      file_test(a_save_waits_for_a_brief_reader),
      file_test(a_save_is_a_new_file_and_not_the_old_one_overwritten),
      file_test(an_image_is_replaced_while_it_is_mapped),
      file_test(a_watched_file_has_a_utf8_path),
      file_test(mods_have_utf8_paths_and_reach_no_device),
      cmocka_unit_test(the_search_agrees_with_strstr),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
