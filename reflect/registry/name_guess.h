/* Guesses from a name what a function or a field is for. The generator uses this file too. */
#ifndef ALBEDO_REFLECT_REGISTRY_NAME_GUESS_H
#define ALBEDO_REFLECT_REGISTRY_NAME_GUESS_H

#include <stdbool.h>
#include <stddef.h>

/* The words of SDL_FreeSurface are SDL, Free and Surface. All else is a word of one character. */
size_t alb_word_length(const char *at);

/* A list has lower-case words with spaces between them. The second function gives the first of a
   name's words that is in the list, or NULL. */
bool alb_is_listed(const char *word, size_t length, const char *list);
const char *alb_word_among(const char *name, const char *list);

/* Gives the word that plainly says that the function frees something, or NULL. */
const char *alb_release_verb(const char *function);

bool alb_sounds_like_many(const char *name);

/* The words of a name such as `world_free_bodies`. */
typedef struct alb_release_name {
  const char *thing; /* what follows the verb, or NULL */
  bool verb_is_first, is_plural;
} alb_release_name;

/* False unless the function's name has a verb that frees. */
bool alb_read_release_name(const char *function, alb_release_name *out);

/* Whether the words after the verb end as this name of a type or a parameter does. */
bool alb_names_thing(const alb_release_name *function, const char *name);

bool alb_is_option_name(const char *parameter); /* it says how to free, and not what */

/* An integer field beside an `owned` list. Each distance is in fields, and is positive after. */
typedef struct alb_capacity_facts {
  const char *name, *list_name, *length_name;
  ptrdiff_t from_list, from_length;
} alb_capacity_facts;

/* How much the field seems to be the list's capacity: 0 if not at all. */
int alb_capacity_score(const alb_capacity_facts *field);

#endif
