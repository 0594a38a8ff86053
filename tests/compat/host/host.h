/* A program written against release 0.1.0. Each part prints what it sees, but no message's text. */
#ifndef HOST_H
#define HOST_H

#include <albedo/reflect.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../game/game.h"

extern alb_registry *registry;
extern alb_error error;

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == ALB_OK)
_Noreturn void fail(const char *file, int line, const char *condition);

const alb_type *type_of(const char *name);

/* The caller frees the text. */
char *read_file(const char *path, size_t *size);

/* A fleet with every field set. End it with alb_release. */
Fleet *make_fleet(void);
/* Prints every field, with no help from Albedo. */
void print_fleet(const Fleet *fleet);

/* The parts. Each takes the arguments that follow its name. */
void list_modules(char **args);
void use_registry(char **args);
void use_lua(char **args);
void save_fleet(char **args);
void load_fleet(char **args);
void run_mods(char **args);
void use_inspector(char **args);
void use_reloader(char **args);

#endif
