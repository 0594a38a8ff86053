#include "reflect/gen/debug_info.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/support/system.h"
#include "reflect/gen/support/text.h"

/* Gives the lines that albedo-dwarf prints. */
static List run_reader(const Options *options, const char *header) {
  const char *program = installed("libexec/albedo/albedo-dwarf"), *output;
  if (!is_file(program))
    die(EXIT_FAILURE, "--debug-info needs an Albedo that was built with libdw (libdw-dev)");
  List command = {0};
  list_add(&command, program);
  list_add(&command, options->library);
  list_add(&command, header);
  list_extend(&command, &options->compiler->folders);
  if (options->compiler->own_folder) list_add(&command, options->compiler->own_folder);
  if (run(&command, &output, &output)) return split(output, '\n');
  if (!*output) die(EXIT_FAILURE, "%s is damaged: libdw fails on it", options->library);
  fputs(output, stderr);
  exit(EXIT_FAILURE);
}

/* The loader looks for the soname, which may be another file than the one that was named. */
static void link_library(Options *options, const char *soname) {
  const char *folder = real_path(folder_of(options->library));
  const char *slash = strrchr(options->library, '/');
  if (strpbrk(folder, ":$"))
    die(EXIT_FAILURE, "%s: a module cannot record a folder with a ':' or a '$' in it", folder);
  if (*soname && !strchr(soname, '/') && !is_file(format("%s/%s", folder, soname)))
    fprintf(stderr, "albedo: warning: the module will look for %s, which is not in %s\n", soname,
            folder);
  List *flags = &options->link_flags;
  list_add(flags, format("-L%s", folder));
  list_add(flags, "-Wl,--push-state,--no-as-needed");
  list_add(flags, format("-l:%s", slash ? slash + 1 : options->library));
  list_add_words(flags, "-Wl,--pop-state -Xlinker -rpath -Xlinker");
  list_add(flags, folder);
}

void recover_header(Options *options) {
  if (!is_file(options->library)) die(EXIT_FAILURE, "%s: no such file", options->library);
  make_folders(options->folder);
  Header *header = NEW(Header);
  header->output = format("%s" RECOVERED_SUFFIX, options->name);
  header->given = scratch_path(options->folder, header->output);
  List lines = run_reader(options, header->given);
  header->path = real_path(header->given);
  list_add(&options->headers, header);
  options->build_id = lines.items[0];
  if (!*options->build_id)
    fprintf(stderr,
            "albedo: warning: %s has no build id, so the module cannot tell when it changes; link "
            "it with -Wl,--build-id\n",
            options->library);
  if (options->builds) link_library(options, lines.items[1]);
}
