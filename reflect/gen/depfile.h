/* The file of --depfile, which tells make, Ninja and CMake when to run the generator again. */
#ifndef GEN_DEPFILE_H
#define GEN_DEPFILE_H

#include "reflect/gen/options.h"

/* `headers` are the real paths of all that the parser read. */
void write_depfile(const Options *options, const List *headers);

#endif
