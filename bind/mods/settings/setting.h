/* A setting, as a manifest declares it. Values are text, in one form for each value. */
#ifndef ALBEDO_BIND_MODS_SETTINGS_SETTING_H
#define ALBEDO_BIND_MODS_SETTINGS_SETTING_H

#include "albedo/mods.h"
#include "bind/mods/catalog/ini.h"

enum { SETTING_NAME_SIZE = 64, SETTING_VALUE_SIZE = 256, MAX_SETTINGS = 256, MAX_CHOICES = 64 };

typedef struct setting {
  alb_mod_setting info;
  char name[SETTING_NAME_SIZE], value[SETTING_VALUE_SIZE], default_value[SETTING_VALUE_SIZE];
} setting;

typedef enum setting_key {
  SETTING_TYPE,
  SETTING_RANGE,
  SETTING_CHOICES,
  SETTING_DEFAULT,
  SETTING_DESCRIPTION,
  SETTING_KEYS
} setting_key;

/* The lines of a `[setting NAME]` section. A key that is not given has line 0. */
typedef struct setting_section {
  slice name, values[SETTING_KEYS];
  int line, lines[SETTING_KEYS];
} setting_section;

/* On failure it gives NULL, and sets `line` to the line at fault. */
setting *alb_declare_setting(alb_arena *arena, const setting_section *section, int *line,
                             alb_error *error);

bool alb_read_setting_name(slice name, char out[SETTING_NAME_SIZE], alb_error *error);

/* Checks a value, and writes it in its usual form. A failure leaves `out` as it was. */
bool alb_check_setting(const alb_mod_setting *declared, const char *text,
                       char out[SETTING_VALUE_SIZE], alb_error *error);

double alb_setting_number(const alb_mod_setting *self); /* of an integer or a number */

#endif
