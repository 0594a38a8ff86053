#ifndef ALBEDO_CLI_DUMP_H
#define ALBEDO_CLI_DUMP_H

/* A path of "-" is standard input. Returns the exit status. */
int dump_file(const char *path);

#endif
