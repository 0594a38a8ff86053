/* Looks into an arena's memory. */
#ifndef ALBEDO_REFLECT_BASE_CHUNKS_H
#define ALBEDO_REFLECT_BASE_CHUNKS_H

#include "reflect/base/memory.h"

/* Start with only `next` set, to the arena's `chunks`. */
typedef struct alb_chunk_walk {
  const struct alb_chunk *next;
  const char *bytes; /* those of the chunk that are in use */
  size_t size;
} alb_chunk_walk;

bool alb_next_chunk(alb_chunk_walk *walk);

#endif
