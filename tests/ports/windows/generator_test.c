/* The generator's paths and processes. Given arguments, this program prints what it was given. */
#include "tests/unit/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/support/platform.h"
#include "reflect/gen/support/text.h"

static int echo(int argc, char **argv) {
  for (int i = 1; i < argc; i++) printf("[%s]\n", argv[i]);
  if (equal(argv[1], "input"))
    printf("%s, %s", read_to_end(stdin), getenv("CPATH") ? "set" : "unset");
  return equal(argv[1], "fail");
}

static List command_of(const char *before, const char *argument) {
  List command = split_command(before);
  list_add(&command, own_executable());
  list_add(&command, argument);
  return command;
}

TEST(arguments_arrive_as_they_are) {
  static const char *const words[] = {"",     "two words", "-DA=\"b c\"", "C:\\a b\\",
                                      "\\\"", "\\\\x",     "%PATH% & é世"};
  const char *output;
  for (size_t i = 0; i < COUNT(words); i++) {
    List command = command_of("", words[i]);
    list_add(&command, "last");
    assert_true(run(&command, &output, NULL));
    assert_string_equal(output, format("[%s]\n[last]\n", words[i]));
  }
  List command = command_of("", "fail");
  assert_false(run(&command, &output, NULL));
  assert_string_equal(split_command("\"C:\\my tools\\gcc\" -m64").items[0], "C:\\my tools\\gcc");
}

TEST(env_needs_no_program_of_that_name) {
  const char *output;
  assert_int_equal(_putenv("CPATH=x"), 0);
  List command = command_of("env -u CPATH", "input");
  assert_true(run_on(&command, "code", &output));
  assert_string_equal(output, "[input]\ncode, unset");
  command = command_of("env", "input");
  assert_true(run_on(&command, "", &output));
  assert_string_equal(output, "[input]\n, set");
  command = split_command("env no-such-compiler");
  assert_false(run_on(&command, "", &output));
}

TEST(paths_have_slashes_and_drives) {
  const char *top = format("%s/généré", real_path(getenv("ALBEDO_SCRATCH")));
  assert_true(is_absolute(top) && top[1] == ':' && !strchr(top, '\\'));
  make_folders(format("%s\\clang/14.0\\include", top));
  const char *draft = scratch_path(top, "draft"),
             *header = format("%s/clang/14.0/include/a.h", top);
  write_file(header, "old");
  write_file(draft, "new\n");
  move_file(draft, header);
  remove_scratch();
  assert_string_equal(read_text(header), "new\n");
  assert_true(is_file(header) && !is_file(top) && !real_path(folder_of(draft)));
  List found = matching_paths(top, "../généré/clang/14*/include");
  assert_int_equal(found.count, 1);
  assert_string_equal(found.items[0], folder_of(header));
  assert_string_equal(path_from("C:/a/b", "C:/c/d.h"), "../../c/d.h");
  assert_string_equal(path_from("C:/a/b", "D:/c/d.h"), "D:/c/d.h");
  assert_contains(library_with("_cmocka_run_group_tests"), "/cmocka.dll");
}

int main(int argc, char **argv) {
  if (argc > 1) return echo(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arguments_arrive_as_they_are),
      cmocka_unit_test(env_needs_no_program_of_that_name),
      cmocka_unit_test(paths_have_slashes_and_drives),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
