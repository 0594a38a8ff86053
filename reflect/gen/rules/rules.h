/* Rules files: annotations and names for headers that cannot be edited. */
#ifndef GEN_RULES_H
#define GEN_RULES_H

#include "reflect/gen/model/words.h"

/* Runs the files, and gives their Rules in order. It exits if one is faulty. */
List read_rules(const List *paths);

/* Before `prune`: adds the rules' words to what they select, and gives those Words. */
List annotate_by_rules(Module *module, const List *rules);

/* Between `prune` and `settle_names`: applies `methods`, `strip` and `snake_case`. */
void rename_by_rules(Module *module, const List *rules);

#endif
