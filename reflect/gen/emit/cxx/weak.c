/* For --allow-undefined: refers weakly to what may be missing, and takes whatever needs a missing
   symbol out of the tables when the program starts. */
#include "reflect/gen/emit/cxx/cxx.h"

/* The table is volatile, since the compiler takes it that a function's address is never null. */
const char *weak_symbols(const Module *module, const char *prefix) {
  if (!module->weak.count) return "";
  Text text = {0}, table = {0};
  foreach (External, external, module->weak) {
    text_add(&text, "__asm__(%s);\nextern char %s_weak_%zu[] __asm__(%s) __attribute__((weak));\n",
             quote_c(format(".weak %s", external->symbol)), prefix, external_index,
             quote_c(external->symbol));
    text_add(&table, "    %s_weak_%zu,\n", prefix, external_index);
  }
  return format("%sstatic const void *volatile %s_weak[] = {\n%s};\n\n", text_string(&text), prefix,
                text_string(&table));
}

void add_weak_check(Tables *tables, const Module *module, const Decl *decl, const char *entry) {
  if (!decl->external || !module->weak.count) return;
  List tests = {0};
  foreach (const char, symbol, decl->external->uses)
    foreach (External, weak, module->weak)
      if (weak->symbol == symbol)
        list_add(&tests, format("!%s_weak[%zu]", tables->prefix, weak_index));
  if (tests.count) text_add(&tables->checks, "  if (%s) %s = 0;\n", join(&tests, " || "), entry);
}
