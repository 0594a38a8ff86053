/* `--suggest FILE`: drafts a rules file from what the headers say, and from C's conventions. */
#ifndef GEN_SUGGEST_H
#define GEN_SUGGEST_H

#include "reflect/gen/model/model.h"
#include "reflect/gen/options.h"

/* Drafts what the checked module does not say yet. It exits rather than change a file. */
void suggest_rules(const Options *options, const Module *module);

#endif
