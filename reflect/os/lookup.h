/* Which definition of a name a loaded library's references lead to. */
#ifndef ALBEDO_REFLECT_OS_LOOKUP_H
#define ALBEDO_REFLECT_OS_LOOKUP_H

/* A library that is loaded into a running program searches the C library before its own
   dependencies, so a `step` or `random` of theirs is never reached. This gives the library that
   holds `address`, and those that came with it, what a program linked to them would get. */
void alb_prefer_dependencies(const void *address);

#endif
