/* All that saving needs from the operating system. Errors are ALB_ERROR_FILE, and name the path. */
#ifndef ALBEDO_REFLECT_OS_FILE_H
#define ALBEDO_REFLECT_OS_FILE_H

#include "reflect/base/text.h"

/* Adds the whole file to `out`. One that is over its limit is refused unread. */
alb_status alb_slurp_file(const char *path, alb_text *out, alb_error *error);

/* Writes a file beside it, and renames that into its place. */
alb_status alb_replace_file(const char *path, const char *bytes, size_t size, alb_error *error);

/* Changes when the file does; 0 if there is none. `is_recent` is set while the clock is too coarse
   to promise that. */
uint64_t alb_file_fingerprint(const char *path, bool *is_recent);

#endif
