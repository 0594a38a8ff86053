/* Inline functions that are valid C, but that the compiler cannot turn into code. One may use AVX
   without -mavx, or have assembly for another processor. */
#ifndef GEN_INLINES_H
#define GEN_INLINES_H

#include "reflect/gen/model/model.h"
#include "reflect/gen/options.h"

/* Marks them as broken, and gives their names. It compiles the headers many times. */
List find_uncompilable(const Options *options, const Module *module);

#endif
