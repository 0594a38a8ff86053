#include "reflect/gen/flags.h"

#include <string.h>

#include "reflect/gen/support/system.h"
#include "reflect/gen/support/text.h"

bool takes_value(const char *flag) {
  return is_one_of(flag,
                   "-I -D -U -F -B -isystem -iquote -idirafter -include -include-pch -imacros "
                   "-isysroot --sysroot -iprefix -iwithprefix -target -arch --param -mllvm "
                   "-Xclang -Xpreprocessor -Xassembler -Xlinker -l -L -z -o -x -MF -MT -MQ");
}

List select_flags(const List *flags, bool (*wanted)(const char *flag)) {
  List kept = {0};
  foreach (const char, flag, *flags) {
    const char *value = takes_value(flag) ? list_at(flags, ++flag_index) : NULL;
    if (!wanted(flag)) continue;
    list_add(&kept, flag);
    if (value) list_add(&kept, value);
  }
  return kept;
}

List expand_flag_files(const List *flags) {
  List expanded = {0};
  foreach (const char, flag, *flags) {
    List words = {0};
    if (*flag == '@' && is_file(flag + 1))
      words = split_command(read_text(flag + 1));
    else
      list_add(&words, flag);
    list_extend(&expanded, &words);
  }
  return expanded;
}

static const char *suffix_of(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot ? dot : "";
}

bool is_cxx_source(const char *path) { return is_one_of(suffix_of(path), ".cpp .cc .cxx .c++ .C"); }
bool is_cxx_header(const char *path) { return is_one_of(suffix_of(path), ".hpp .hh .hxx .h++ .H"); }

bool is_only_for_cxx(const char *flag) {
  return starts_with_any(flag, "-std=c++ -std=gnu++ -stdlib=") ||
         is_one_of(flag, "-frtti -fno-rtti -fpermissive -fvisibility-inlines-hidden "
                         "-fno-threadsafe-statics -nostdinc++");
}

/* A header that is forced on C++ is likely to be C++. */
bool suits_c_beside_cxx(const char *flag) {
  return !is_only_for_cxx(flag) && !starts_with(flag, "-include");
}

bool is_for_linker(const char *flag) {
  if (flag[0] != '-')
    return ends_with(flag, ".a") || ends_with(flag, ".o") || ends_with(flag, ".c") ||
           is_cxx_source(flag) || ends_with(flag, ".dll") || ends_with(flag, ".lib") ||
           ends_with(flag, ".so") || strstr(flag, ".so.");
  return starts_with_any(flag, "-l -L -Wl, -fuse-ld -static") ||
         is_one_of(flag, "-s -shared -rdynamic -Xlinker -z");
}

bool affects_meaning(const char *flag) {
  if (starts_with(flag, "-Wp,")) return !starts_with(flag, "-Wp,-M");
  return *flag == '-' && !is_one_of(flag, "-w -c -S -E -v -o --coverage") &&
         !starts_with_any(flag,
                          "-W -M -x -pedantic -save-temps -fdiagnostics- -fcolor- -fmax-errors "
                          "-ferror-limit -fmessage-length -ftime- -fdump- -ftest-coverage");
}

const char *path_option(const char *flag) {
  List options = split("-I -isystem -iquote -idirafter -include-pch -include -imacros -isysroot "
                       "--sysroot= --sysroot",
                       ' ');
  foreach (const char, option, options)
    if (starts_with(flag, option)) return option;
  return NULL;
}
