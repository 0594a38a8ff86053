/* What the registry knows of each annotation word. */
#ifndef ALBEDO_REFLECT_REGISTRY_ANNOTATIONS_H
#define ALBEDO_REFLECT_REGISTRY_ANNOTATIONS_H

#include "albedo/descriptor.h"

const char *alb_word_name(alb_word word); /* NULL if there is no such word */
bool alb_word_needs_text(alb_word word);
int alb_word_numbers(alb_word word); /* how many it has when it has no text */

#endif
