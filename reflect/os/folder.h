/* The file system, as far as the mod host needs it. Failures are errno values. */
#ifndef ALBEDO_REFLECT_OS_FOLDER_H
#define ALBEDO_REFLECT_OS_FOLDER_H

#include "reflect/base/text.h"

enum { PATH_SIZE = 4096 };

bool alb_may_exist(const char *path); /* as a broken link, or in a folder that is locked */
bool alb_is_folder(const char *path);

/* Adds a regular file to `out`, unless its true place, links followed, is not under `folder`.
   Gives 0, EXDEV for that, or EINVAL for what is no regular file. */
int alb_read_within(const char *folder, const char *path, alb_text *out);

/* Adds each name to `out`, with a zero after it, but for those that start with a dot. */
int alb_list_folder(const char *path, alb_text *out);

#endif
