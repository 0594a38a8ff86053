/* --debug-info, which reads a library in place of headers. recovered.h says how. */
#ifndef GEN_DEBUG_INFO_H
#define GEN_DEBUG_INFO_H

#include "reflect/gen/options.h"

/* Gives the options the one header, which it writes to the scratch folder, and the flags that link
   the library. It exits if the library cannot be read. */
void recover_header(Options *options);

#endif
