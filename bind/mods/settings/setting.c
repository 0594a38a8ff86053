#include "bind/mods/settings/setting.h"

#include <math.h>

#include "reflect/base/decimal.h"

/* The range is held in doubles, which are exact only below this. */
static const double integer_limit = 9007199254740992.0;

bool alb_read_setting_name(slice name, char out[SETTING_NAME_SIZE], alb_error *error) {
  static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  return (alb_copy_slice(out, SETTING_NAME_SIZE, name) && *out > '9' &&
          !out[strspn(out, allowed)]) ||
         alb_refuse_slice(error, "expected a setting's name of up to 63 letters, digits and _",
                          name);
}

/* It also takes "+1", ".5" and "-.5", which JSON does not. */
static bool read_number(alb_setting_type type, slice s, double *out, alb_error *error) {
  slice digits = alb_trim(s);
  bool is_negative = slice_starts(digits, "-");
  digits.start += is_negative || slice_starts(digits, "+");
  char text[ALB_DECIMAL_SIZE] = "0";
  alb_number number;
  bool sound = !slice_starts(digits, "-") &&
               alb_copy_slice(text + slice_starts(digits, "."), sizeof text - 1, digits) &&
               alb_parse_number(text, strlen(text), sizeof(double), &number);
  *out = !sound                           ? NAN
         : number.kind == ALB_NUMBER_REAL ? (double)number.real
                                          : (double)(uint64_t)number.bits;
  if (is_negative) *out = 0 - *out;
  if (type == ALB_SETTING_NUMBER)
    return isfinite(*out) || alb_refuse_slice(error, "expected a number such as 1.5", alb_trim(s));
  return (fabs(*out) < integer_limit && *out == floor(*out)) ||
         alb_refuse_slice(error, "expected a whole number of up to 15 digits", alb_trim(s));
}

static const char *show(double number, char text[ALB_DECIMAL_SIZE]) {
  bool is_whole = fabs(number) < integer_limit && number == floor(number);
  alb_show_number(is_whole ? alb_signed((int64_t)number) : alb_real(number), sizeof number, text);
  return text;
}

static bool check_number(const alb_mod_setting *declared, slice s, char *out, alb_error *error) {
  double number;
  char texts[3][ALB_DECIMAL_SIZE];
  if (!read_number(declared->type, s, &number, error)) return false;
  if (number >= declared->min && number <= declared->max) return show(number, out);
  alb_fail(error, ALB_ERROR_DATA, "%s is out of range (%s to %s)", show(number, texts[0]),
           show(declared->min, texts[1]), show(declared->max, texts[2]));
  return false;
}

static bool check_boolean(slice s, char *out, alb_error *error) {
  static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (alb_is_word(alb_trim(s), words[i]))
      return alb_copy_slice(out, SETTING_VALUE_SIZE, slice_of(words[i % 2]));
  return alb_refuse_slice(error, "expected true or false", s);
}

static bool check_choice(const char *const *choices, slice s, char *out, alb_error *error) {
  char problem[140] = "expected one of";
  for (size_t i = 0; choices[i]; i++) {
    if (alb_is_word(alb_trim(s), choices[i]))
      return alb_copy_slice(out, SETTING_VALUE_SIZE, slice_of(choices[i]));
    size_t used = strlen(problem);
    (void)snprintf(problem + used, sizeof problem - used, "%s %s", i ? "," : "", choices[i]);
  }
  return alb_refuse_slice(error, problem, s);
}

static const char line_wanted[] = "expected one line of up to 255 bytes";

bool alb_check_setting(const alb_mod_setting *declared, const char *text,
                       char out[SETTING_VALUE_SIZE], alb_error *error) {
  slice s = slice_of(text);
  if (strlen(text) >= SETTING_VALUE_SIZE || strpbrk(text, "\r\n"))
    return alb_refuse_slice(error, line_wanted, s);
  switch (declared->type) {
  case ALB_SETTING_BOOLEAN: return check_boolean(s, out, error);
  case ALB_SETTING_CHOICE: return check_choice(declared->choices, s, out, error);
  case ALB_SETTING_STRING: return alb_copy_slice(out, SETTING_VALUE_SIZE, s);
  default: return check_number(declared, s, out, error);
  }
}

/* ---- The keys of a section ---- */

typedef struct declaration {
  setting *out;
  alb_arena *arena;
  alb_error *error;
} declaration;

static bool read_type(const declaration *d, slice s) {
  static const char *const names[] = {"boolean", "integer", "number", "string", "choice"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (alb_is_word(alb_unquote(s), names[i]))
      d->out->info.type = (alb_setting_type)(ALB_SETTING_BOOLEAN + i);
  return d->out->info.type ||
         alb_refuse_slice(d->error, "expected boolean, integer, number, string or choice", s);
}

static bool read_range(const declaration *d, slice s) {
  alb_mod_setting *info = &d->out->info;
  if (info->type != ALB_SETTING_INTEGER && info->type != ALB_SETTING_NUMBER)
    return alb_refuse_slice(d->error, "only an integer or a number has a range", s);
  slice max = alb_unquote(s), min = alb_split(&max, ",");
  if (min.end == max.end) return alb_refuse_slice(d->error, "expected a range such as '0, 10'", s);
  return read_number(info->type, min, &info->min, d->error) &&
         read_number(info->type, max, &info->max, d->error) &&
         (info->min <= info->max || alb_refuse_slice(d->error, "expected the least first", s));
}

static const char *keep_text(const declaration *d, slice s) {
  char *text = alb_arena_array(d->arena, (size_t)length_of(s) + 1, 1);
  if (text)
    alb_copy_unquoted(text, (size_t)length_of(s) + 1, s);
  else
    alb_out_of_memory(d->error);
  return text;
}

static bool read_choices(const declaration *d, slice list) {
  if (d->out->info.type != ALB_SETTING_CHOICE)
    return alb_refuse_slice(d->error, "only the type 'choice' has choices", list);
  const char **choices = alb_arena_array(d->arena, MAX_CHOICES + 1, sizeof *choices);
  if (!choices) return !alb_out_of_memory(d->error);
  d->out->info.choices = choices;
  slice inner = alb_unquote(list);
  if (length_of(inner) && !memchr(inner.start, *list.start, (size_t)length_of(inner))) list = inner;
  for (size_t count = 0; list.start < list.end;) {
    slice item = alb_trim(alb_split(&list, ","));
    if (!length_of(item)) continue;
    if (count == MAX_CHOICES || length_of(item) >= SETTING_VALUE_SIZE)
      return alb_refuse_slice(d->error, "expected up to 64 choices of up to 255 bytes", item);
    if (!(choices[count++] = keep_text(d, item))) return false;
  }
  return true;
}

static bool read_default(const declaration *d, slice s) {
  char text[SETTING_VALUE_SIZE];
  if (!alb_copy_unquoted(text, sizeof text, s)) return alb_refuse_slice(d->error, line_wanted, s);
  return alb_check_setting(&d->out->info, text, d->out->default_value, d->error);
}

static bool read_description(const declaration *d, slice s) {
  return (d->out->info.description = keep_text(d, s));
}

static const char *missing_key(const setting *self, const setting_section *section, int key) {
  if (key == SETTING_TYPE && !section->lines[key]) return "type";
  if (key != SETTING_DEFAULT) return NULL;
  if (self->info.type == ALB_SETTING_CHOICE && !*self->info.choices) return "choices";
  return section->lines[key] ? NULL : "default";
}

setting *alb_declare_setting(alb_arena *arena, const setting_section *section, int *line,
                             alb_error *error) {
  static bool (*const readers[SETTING_KEYS])(const declaration *, slice) = {
      read_type, read_range, read_choices, read_default, read_description};
  static const char *const no_choices[] = {NULL};
  setting *self = alb_arena_array(arena, 1, sizeof *self);
  *line = section->line;
  if (!self) alb_out_of_memory(error);
  if (!self || !alb_read_setting_name(section->name, self->name, error)) return NULL;
  self->info = (alb_mod_setting){.name = self->name,
                                 .description = "",
                                 .min = -INFINITY,
                                 .max = INFINITY,
                                 .choices = no_choices,
                                 .value = self->value,
                                 .default_value = self->default_value};
  for (int key = 0; key < SETTING_KEYS; key++) {
    const char *missing = missing_key(self, section, key);
    *line = missing ? section->line : section->lines[key];
    if (missing) alb_fail(error, ALB_ERROR_DATA, "setting '%s' has no %s", self->name, missing);
    if (missing ||
        (*line && !readers[key](&(declaration){self, arena, error}, section->values[key])))
      return NULL;
  }
  memcpy(self->value, self->default_value, sizeof self->value);
  return self;
}

double alb_setting_number(const alb_mod_setting *self) {
  double number = 0;
  read_number(self->type, slice_of(self->value), &number, NULL);
  return number;
}
