/* The flags of gcc and clang: which take a value, and which tools are given each. */
#ifndef GEN_FLAGS_H
#define GEN_FLAGS_H

#include "reflect/gen/support/base.h"

/* The flags for which `wanted` holds, each with the value that follows it. */
List select_flags(const List *flags, bool (*wanted)(const char *flag));

/* Replaces each @FILE by the words in that file. */
List expand_flag_files(const List *flags);

bool takes_value(const char *flag); /* as the next word */
bool is_for_linker(const char *flag);
bool is_only_for_cxx(const char *flag);
bool suits_c_beside_cxx(const char *flag); /* for a C file in a module that has C++ */

bool is_cxx_source(const char *path);
bool is_cxx_header(const char *path);

/* Whether it may change what headers mean, and not only the compiler's messages or outputs. */
bool affects_meaning(const char *flag);

/* The option at the start of a flag that names a file or folder, such as "-I"; or NULL. */
const char *path_option(const char *flag);

#endif
