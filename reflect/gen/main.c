/* albedo-gen, which runs `albedo gen` and `albedo build`: headers, then a model, then files. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/build.h"
#include "reflect/gen/confirm.h"
#include "reflect/gen/depfile.h"
#include "reflect/gen/emit/emit.h"
#include "reflect/gen/expansions.h"
#include "reflect/gen/model/subclass.h"
#include "reflect/gen/parse/parse.h"
#include "reflect/gen/rules/rules.h"
#include "reflect/gen/suggest/suggest.h"
#include "reflect/gen/support/system.h"

static Module *read_module(const Options *options) {
  List rules = read_rules(&options->rules);
  Module *module = parse_headers(options, &rules);
  exit_if_complained();
  confirm_expansions(options, module);
  plan_subclasses(module);
  refuse_shallow_copies(module);
  confirm_declarations(options, module);
  prune(module);
  rename_by_rules(module, &rules);
  exit_if_complained();
  omit_unfit_functions(module);
  settle_names(module);
  omit_unfit_functions(module);
  add_typedef_methods(module);
  check_words(module);
  evaluate_numbers(options, module);
  exit_if_complained();
  check_values(module);
  exit_if_complained();
  omit_unfit_functions(module);
  add_aliases(module);
  return module;
}

/* No file is replaced until all are written. */
static void write_outputs(const Options *options, const Module *module) {
  make_folders(options->folder);
  const Header *header = options->headers.items[0];
  struct {
    const char *suffix, *text, *draft;
  } outputs[] = {
      {source_suffix(module),
       emit_source(module, include_lines(options, real_path(options->folder))), NULL},
      {"_reflect.h", emit_header(module), NULL},
      {RECOVERED_SUFFIX, options->library ? read_text(header->path) : NULL, NULL},
      {".d.lua", emit_stubs(module), NULL},
      {".report.json", emit_report(module), NULL},
      {".md", options->writes_markdown ? emit_markdown(module) : NULL, NULL},
  };
  for (size_t i = 0; i < COUNT_OF(outputs); i++) {
    if (!outputs[i].text) continue;
    outputs[i].draft = scratch_path(options->folder, outputs[i].suffix);
    write_file(outputs[i].draft, outputs[i].text);
  }
  for (size_t i = 0; i < COUNT_OF(outputs); i++)
    if (outputs[i].draft)
      move_file(outputs[i].draft,
                format("%s/%s%s", options->folder, module->name, outputs[i].suffix));
}

/* All of a header may stand under #ifdef __cplusplus. */
static bool may_hide_cxx(const Options *options) {
  foreach (Header, header, options->headers)
    if (!options->compiler->is_cxx && strstr(read_text(header->path), "__cplusplus")) return true;
  return false;
}

static void warn_of_gaps(const Options *options, const Module *module) {
  const char *report = format("%s/%s.report.json", options->folder, module->name);
  bool has_only_macros = !module->named_types.count && !module->functions.count;
  foreach (Decl, variable, module->variables) has_only_macros &= variable->role == ROLE_MACRO;
  if (module->functions.count < module->function_total)
    fprintf(stderr, "albedo: bound %zu of %zu functions; %s gives the reasons\n",
            module->functions.count, module->function_total, report);
  else if (!module->function_total && module->passed_over && has_only_macros)
    fprintf(stderr,
            "albedo: warning: no function is bound; to bind those of %s, name that header too\n",
            module->passed_over);
  else if (has_only_macros && !module->variables.count)
    fprintf(stderr, "albedo: warning: nothing is bound%s\n",
            module->omissions.count ? format("; %s gives the reasons", report)
                                    : ": the headers declare nothing");
  if (has_only_macros && !module->function_total && may_hide_cxx(options))
    fprintf(stderr, "albedo: if the headers are C++, give --lang c++\n");
}

int main(int argc, char **argv) {
  Options options = read_options(argc, argv);
  Module *module = read_module(&options);
  if (options.suggest) suggest_rules(&options, module);
  if (options.depfile) write_depfile(&options, &module->inputs);
  if (options.allows_undefined) weaken_undefined(&options, module);
  write_outputs(&options, module);
  if (options.builds) build_module(&options, module);
  warn_of_gaps(&options, module);
  return EXIT_SUCCESS;
}
