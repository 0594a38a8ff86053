/* mod.read, zips, and mods that come through the game's own reader. */
/* Fixtures: mods/dungeon */
#include "mods_support.h"

typedef struct pak_file {
  const char *path, *text;
} pak_file;

static pak_file pak[4];

static const char *find(const char *path) {
  for (size_t i = 0; i < COUNT(pak); i++)
    if (pak[i].path && strcmp(pak[i].path, path) == 0) return pak[i].text;
  return NULL;
}

static alb_status list(void *context, const char *folder, alb_mod_sink add, void *out,
                       alb_error *error) {
  static const char *const names[] = {"p/", "p", "..", "q", "notes", "x/y"};
  (void)error;
  assert_ptr_equal(context, pak);
  if (strcmp(folder, "dlc") != 0) return ALB_ERROR_NOT_FOUND;
  for (size_t i = 0; i < COUNT(names); i++) add(out, names[i], strlen(names[i]));
  return ALB_OK;
}

static alb_status read_bytewise(void *context, const char *path, alb_mod_sink add, void *out,
                                alb_error *error) {
  (void)context;
  assert_null(strstr(path, ".."));
  if (strstr(path, "locked")) {
    (void)snprintf(error->message, sizeof error->message, "the pak is locked");
    return ALB_ERROR_FILE;
  }
  const char *text = find(path);
  if (!text) return ALB_ERROR_NOT_FOUND;
  while (*text && add(out, text, 1)) text++;
  return ALB_OK;
}

static uint64_t version(void *context, const char *path) {
  (void)context;
  return (uintptr_t)find(path);
}

TEST(a_mod_reads_its_own_files_and_reloads_with_them) {
  write_bytes("a/data/map.bin", "\xEF\xBB\xBF\0\r\n", 6);
  write_file("a/empty", "");
  write_file("b/secret", "1");
  assert_runs(
      "assert(mod.read 'data/map.bin' == '\\xEF\\xBB\\xBF\\0\\r\\n')\n"
      "assert(mod.read './empty' == '')\n"
      "assert(select(2, mod.read 'new') == 'cannot read new: there is no such file')\n"
      "assert(select(2, mod.read 'data'):find 'no regular file')\n"
      "for _, path in ipairs { '../b/secret', 'data/../empty', '/empty', 'data\\\\map.bin',\n"
      "                        'empty\\0', '', 'data/', 'c:x', 'data//map.bin' } do\n"
      "  fails(\"a file of the mod's own\", mod.read, path)\n"
      "end");
  write_file("a/empty", "full");
  poll_mods();
  assert_logged("a outdated: a/init.lua:2:");
}

TEST(a_reader_gives_mods_beside_those_on_the_disk) {
  const alb_mod_reader reader = {pak, list, read_bytewise, version};
  pak[0] = (pak_file){"dlc/p/init.lua", "print(require 'lib', mod.read 'locked')"};
  pak[1] = (pak_file){"dlc/p/lib.lua", "return 1"};
  pak[2] = (pak_file){"dlc/p/mod.conf", "depends = a"};
  assert_runs("");
  assert_ok(alb_mods_load_from(game.mods, "dlc/", &reader, &the.error));
  assert_log("p: 1\tnil\tcannot read locked: the pak is locked|");
  poll_mods();
  assert_log("");
  pak[1].text = "return 2";
  pak[3] = (pak_file){"dlc/q/init.lua", ""};
  poll_mods();
  assert_logged("p: 2\tnil\tcannot read locked: the pak is locked|p running|q running|");
  pak[3].path = NULL;
  poll_mods();
  assert_log("q disabled: its folder is gone|");
  assert_fails(alb_mods_load_from(game.mods, "other", &reader, &the.error), ALB_ERROR_NOT_FOUND,
               "cannot read the folder of mods other");
  assert_fails(alb_mods_load(game.mods, "dlc", &the.error), ALB_ERROR_DUPLICATE, "another reader");
  assert_fails(alb_mods_load_from(game.mods, "dlc", &(alb_mod_reader){0}, &the.error),
               ALB_ERROR_ARGUMENT, "needs `list` and `read`");
}

/* ---- Zips. These are written here, since no tool makes most of them. ---- */

static unsigned char zip[1 << 21];
static size_t zip_size;

static void put(uint32_t value, int bytes) {
  for (; bytes--; value >>= 8) zip[zip_size++] = (unsigned char)value;
}

static void put_text(const char *text) {
  while (*text) put((unsigned char)*text++, 1);
}

static uint32_t crc_of(const char *text) {
  uint32_t crc = ~0U;
  for (; *text; text++) {
    crc ^= (unsigned char)*text;
    for (int i = 0; i < 8; i++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
  }
  return ~crc;
}

static void put_header(pak_file file) {
  put(10, 2), put(0, 8), put(crc_of(file.text), 4);
  put((uint32_t)strlen(file.text), 4), put((uint32_t)strlen(file.text), 4);
  put((uint32_t)strlen(file.path), 2), put(0, 2);
}

static void write_zip(const char *name, const pak_file *files, uint32_t count) {
  zip_size = 0;
  for (size_t i = 0; i < count; i++)
    put_text("PK\3\4"), put_header(files[i]), put_text(files[i].path), put_text(files[i].text);
  uint32_t start = (uint32_t)zip_size;
  for (uint32_t i = 0, at = 0; i < count; i++) {
    put_text("PK\1\2"), put(10, 2), put_header(files[i]), put(0, 10), put(at, 4);
    put_text(files[i].path);
    at += (uint32_t)(30 + strlen(files[i].path) + strlen(files[i].text));
  }
  uint32_t size = (uint32_t)zip_size - start;
  put_text("PK\5\6"), put(0, 4), put(count, 2), put(count, 2), put(size, 4), put(start, 4);
  put(0, 2);
  write_bytes(name, zip, zip_size);
}

#define ZIP(name, ...) \
  write_zip(name, (pak_file[]){__VA_ARGS__}, COUNT(((pak_file[]){__VA_ARGS__})))

TEST(a_zip_may_be_laid_out_many_ways) {
  static const char code[] = "print(require 'lib.x')";
  ZIP("a.zip", {"lib/init.lua", ""}, {"init.lua", code}, {"lib/x.lua", "return 1"});
  ZIP("b.ZIP", {"__MACOSX/b/._init.lua", ""}, {"b-main/init.lua", code},
      {"b-main/lib/x.lua", "return 2"}, {"b-main/mod.conf", "name = bee"});
  ZIP("c.zip", {"c\\init.lua", code}, {"c\\lib\\x.lua", "return 3"});
  ZIP("d.zip", {"./init.lua", code}, {"./lib/x.lua", "return 4"});
  write_file("e.zip/init.lua", "print 'a folder'");
  load_mods();
  assert_log("a: 1|bee: 2|c: 3|d: 4|e.zip: a folder|");
}

TEST(a_bad_zip_is_reported) {
  ZIP("a.zip", {"init.lua", ""}, {"x/../../y", ""});
  ZIP("b.zip", {"init.lua", ""}, {"/y", ""});
  ZIP("c.zip", {"x/init.lua", ""}, {"y/init.lua", ""});
  ZIP("d.zip", {"readme", ""});
  ZIP("e.zip", {"init.lua", "print 'whole'"});
  write_bytes("f.zip", zip, zip_size - 30);
  zip[40] ^= 1;
  write_bytes("e.zip", zip, zip_size);
  write_file("g.zip", "");
  static pak_file many[20001];
  for (size_t i = 0; i < COUNT(many); i++) many[i] = (pak_file){"x", ""};
  write_zip("h.zip", many, COUNT(many));
  load_mods();
  assert_contains(mod_info("a")->reason, "its entry 'x/../../y' leads outside it");
  assert_contains(mod_info("b")->reason, "its entry '/y' leads outside it");
  assert_contains(mod_info("c")->reason, "it holds 2 mods");
  assert_contains(mod_info("d")->reason, "it has no init.lua");
  assert_contains(mod_info("e")->reason, "cannot read e.zip/init.lua: it is damaged: CRC error");
  assert_contains(mod_info("f")->reason, "the zip cannot be used");
  assert_contains(mod_info("g")->reason, "it is empty");
  assert_contains(mod_info("h")->reason, "over 20000 entries");
}

TEST(a_folder_wins_over_a_zip_and_takes_its_state) {
  ZIP("a-1.zip", {"mod.conf", "name = a"},
      {"init.lua", "mod.state.n = (mod.state.n or 0) + 1 print('zip', mod.state.n)"});
  load_mods();
  assert_log("a: zip\t1|");
  write_file("a/init.lua", "print('folder', mod.state.n)");
  poll_mods();
  assert_contains(game.log, "a-1.zip is not used, since the folder ");
  assert_logged("/a has the same mod|a: folder\t1|a running|");
  assert_ok(alb_mods_reload(game.mods, "a", &the.error));
  assert_log("a: folder\t1|a running|");
  remove_tree("a");
  poll_mods();
  assert_log("a disabled: its folder is gone|a: zip\t2|a running|");
  ZIP("a-1.zip", {"mod.conf", "name = a"}, {"init.lua", "print 'newer'"});
  poll_mods();
  assert_log("a: newer|a running|");
  remove_tree("a-1.zip");
  poll_mods();
  assert_log("a disabled: its zip is gone|");
}

static alb_status list_zip(void *context, const char *folder, alb_mod_sink add, void *out,
                           alb_error *error) {
  (void)context, (void)folder, (void)error;
  return add(out, "z.zip", 5) ? ALB_OK : ALB_ERROR_MEMORY;
}

static alb_status read_zip(void *context, const char *path, alb_mod_sink add, void *out,
                           alb_error *error) {
  (void)context, (void)error;
  if (strcmp(path, "dlc/z.zip") != 0) return ALB_ERROR_NOT_FOUND;
  add(out, zip, zip_size);
  return ALB_OK;
}

TEST(a_reader_may_give_a_zip) {
  ZIP("unused", {"init.lua", "mod.on('go', function() print(mod.read 'x') end)"}, {"x", "late"});
  load_mods();
  assert_ok(alb_mods_load_from(game.mods, "dlc", &(alb_mod_reader){NULL, list_zip, read_zip, NULL},
                               &the.error));
  emit("go");
  assert_log("z: late|");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(a_mod_reads_its_own_files_and_reloads_with_them),
      game_test(a_reader_gives_mods_beside_those_on_the_disk),
      game_test(a_zip_may_be_laid_out_many_ways),
      game_test(a_bad_zip_is_reported),
      game_test(a_folder_wins_over_a_zip_and_takes_its_state),
      game_test(a_reader_may_give_a_zip),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
