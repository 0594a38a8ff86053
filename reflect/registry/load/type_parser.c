/* Reads a type written as C text, such as "const Vec3 *" or "bool (*)(Ship *ship, float)".
   Games link this without libclang, so it is a small reader of its own. */
#include <stdlib.h>
#include <string.h>

#include "reflect/base/ascii.h"
#include "reflect/registry/load/load.h"

typedef struct parser {
  alb_loader *loader;
  const char *text, *at;
  int depth;
} parser;

typedef struct word {
  const char *start;
  size_t length;
} word;

static const alb_type_use failed = {0};

static alb_type_use parse_declaration(parser *in, word *name);

static alb_type_use reject(parser *in, const char *cause) {
  alb_reject(in->loader, "cannot read the type '%.200s': %s at column %d", in->text, cause,
             (int)(in->at - in->text) + 1);
  return failed;
}

static char peek(parser *in) {
  in->at += strspn(in->at, " \t\r\n");
  return *in->at;
}

static bool take(parser *in, char c) {
  if (peek(in) != c) return false;
  in->at++;
  return true;
}

static bool is_name_char(char c) {
  return c == '_' || alb_is_digit(c) || alb_is_lower(c) || alb_is_upper(c) ||
         (unsigned char)c >= 0x80;
}

/* The length of the `::` or the template arguments that go on with a C++ name, or 0. */
static size_t cxx_part_length(const char *at) {
  if (at[0] == ':' && at[1] == ':') return 2;
  int depth = 0;
  for (size_t i = 0; *at == '<' && at[i]; i++) {
    depth += (at[i] == '<') - (at[i] == '>');
    if (!depth) return i + 1;
  }
  return 0;
}

/* Dots join the parts of `game.Vec3` and `Owner.field`. */
static word peek_word(parser *in) {
  peek(in);
  word found = {in->at, 0};
  for (size_t more = 1; more; found.length += more) {
    const char *next = in->at + found.length;
    more = is_name_char(*next) || (found.length && *next == '.');
    if (!more && found.length) more = cxx_part_length(next);
  }
  return found;
}

static bool take_word(parser *in, const char *text) {
  word next = peek_word(in);
  if (next.length != strlen(text) || memcmp(next.start, text, next.length) != 0) return false;
  in->at += next.length;
  return true;
}

static bool take_qualifiers(parser *in) {
  bool is_const = false;
  for (;;) {
    if (take_word(in, "const"))
      is_const = true;
    else if (!take_word(in, "volatile") && !take_word(in, "restrict"))
      return is_const;
  }
}

enum { SIGNED, UNSIGNED, SHORT, LONG, INT, CHAR, DOUBLE, KEYWORDS };
static const char *const keywords[] = {"signed", "unsigned", "short", "long",
                                       "int",    "char",     "double"};

/* Counts keywords such as `unsigned long long`, which may come in any order. */
static int take_keywords(parser *in, int seen[KEYWORDS], bool *is_const) {
  int total = 0;
  for (int i = 0; i < KEYWORDS; i++) {
    if (!take_word(in, keywords[i])) continue;
    seen[i]++;
    total++;
    *is_const |= take_qualifiers(in);
    i = -1;
  }
  return total;
}

/* NULL if the keywords make no type. */
static alb_type *arithmetic_type(const int seen[KEYWORDS]) {
  int signs = seen[SIGNED] + seen[UNSIGNED], sizes = seen[SHORT] + seen[CHAR] + !!seen[LONG];
  if (signs > 1 || sizes > 1 || seen[LONG] > 2 || seen[INT] + seen[CHAR] + seen[DOUBLE] > 1)
    return NULL;
  if (seen[DOUBLE] && (signs || seen[SHORT] || seen[LONG] > 1)) return NULL;
  if (seen[DOUBLE]) return alb_builtin(seen[LONG] ? ALB_T_LDOUBLE : ALB_T_DOUBLE);
  if (seen[CHAR] && !signs) return alb_builtin(ALB_T_CHAR);
  alb_type_ref ref = seen[LONG] > 1 ? ALB_T_LLONG : seen[LONG] ? ALB_T_LONG : ALB_T_INT;
  if (seen[CHAR] || seen[SHORT]) ref = seen[CHAR] ? ALB_T_SCHAR : ALB_T_SHORT;
  return alb_builtin(seen[UNSIGNED] ? ref + 1 : ref); /* each unsigned type follows its signed */
}

/* If a type's keyword stands where a name is due, the type has been misread. */
static bool names_a_type(parser in) {
  static const char *const others[] = {"signed", "_Complex", "complex", "_Imaginary", "__int128"};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    if (take_word(&in, others[i])) return true;
  word next = peek_word(&in);
  return alb_builtin_named(next.start, next.length);
}

static alb_type *find_type(parser *in, word name) {
  alb_loader *loader = in->loader;
  alb_type *builtin = alb_builtin_named(name.start, name.length);
  if (builtin) return builtin;
  alb_symbol own = alb_symbols_named(&loader->module->type_names, name.start, name.length);
  if (own.kind) return alb_symbol_item(loader->module, own, loader->error);
  char text[256];
  if (name.length >= sizeof text) return reject(in, "a name is longer than 255 bytes").type;
  (void)snprintf(text, sizeof text, "%.*s", (int)name.length, name.start);
  if (loader->foreign_names)
    return (alb_type *)alb_find_type(loader->registry, text, loader->error);
  if (peek(in) == '*') return alb_new_named_type(loader, ALB_KIND_OPAQUE, text);
  alb_reject(loader, "no type named '%s': describe it in this module too", text);
  loader->error->status = ALB_ERROR_NOT_FOUND;
  return NULL;
}

/* The name may start with a module's. */
static bool is_const_alias(const alb_registry *registry, word name) {
  for (size_t i = 0; i < registry->modules.count; i++) {
    const alb_module *module = registry->modules.items[i];
    size_t skip = strlen(module->name) + 1;
    if (skip >= name.length || strncmp(name.start, module->name, skip - 1) != 0 ||
        name.start[skip - 1] != '.')
      skip = 0;
    alb_symbol symbol =
        alb_symbols_named(&module->type_names, name.start + skip, name.length - skip);
    if (symbol.kind == ALB_SYMBOL_ALIAS)
      return ((const alb_alias *)module->aliases.items[symbol.index])->ref & ALB_T_CONST;
  }
  return false;
}

static alb_type_use parse_specifiers(parser *in) {
  alb_type_use use = {.is_const = take_qualifiers(in)};
  int seen[KEYWORDS] = {0};
  if (take_keywords(in, seen, &use.is_const)) {
    use.type = arithmetic_type(seen);
    if (in->loader->part) use.type = alb_builtin_in(in->loader->part->desc, use.type);
    return use.type ? use : reject(in, "these keywords make no type");
  }
  if (!take_word(in, "struct") && !take_word(in, "union")) take_word(in, "enum");
  word name = peek_word(in);
  if (!name.length) return reject(in, "expected a type's name");
  in->at += name.length;
  use.is_const |= take_qualifiers(in);
  use.type = find_type(in, name);
  if (in->loader->module == in->loader->registry->spelled)
    use.is_const |= is_const_alias(in->loader->registry, name);
  return use;
}

static alb_type_use derive(parser *in, alb_kind kind, alb_type_use target) {
  alb_type *type = target.type ? alb_new_type(in->loader, kind) : NULL;
  if (!type) return failed;
  type->target = target.type;
  type->target_const = target.is_const;
  return (alb_type_use){type, false};
}

/* As in C, an array or a function that is a parameter is a pointer. */
static alb_type *parse_param(parser *in, word *name) {
  alb_type_use use = parse_declaration(in, name);
  if (use.type && use.type->kind == ALB_KIND_ARRAY) {
    use.type->count_unknown = false;
    return derive(in, ALB_KIND_POINTER, (alb_type_use){use.type->target, use.type->target_const})
        .type;
  }
  if (use.type && use.type->kind == ALB_KIND_FUNCTION)
    return derive(in, ALB_KIND_POINTER, use).type;
  return use.type;
}

static alb_type_use make_signature(parser *in, alb_type *result, alb_type *const *types,
                                   const word *names, size_t count) {
  alb_type *signature = alb_new_type(in->loader, ALB_KIND_FUNCTION);
  if (!signature || !alb_make_signature(in->loader, signature, result, count)) return failed;
  signature->result->name = in->loader->item[0] ? "" : alb_load_text(in->loader, in->loader->owner);
  if (!signature->result->name) return failed;
  for (size_t i = 0; i < count; i++) {
    char *name = alb_load_array(in->loader, names[i].length + 1, 1);
    if (!name) return failed;
    signature->fields[i].name = memcpy(name, names[i].start, names[i].length);
    signature->fields[i].type = types[i];
  }
  return (alb_type_use){signature, false};
}

static alb_type_use parse_params(parser *in, alb_type_use result) {
  alb_type *types[ALB_MAX_PARAMS];
  word names[ALB_MAX_PARAMS];
  size_t count = 0;
  bool is_variadic = false;
  while (!take(in, ')')) {
    if (count && !take(in, ',')) return reject(in, "expected ',' or ')'");
    if (peek(in) == '.') {
      is_variadic = count && take(in, '.') && take(in, '.') && take(in, '.') && take(in, ')');
      if (is_variadic) break;
      return reject(in, "a variadic function needs a parameter, and then '...' as the last");
    }
    if (count == ALB_MAX_PARAMS) return reject(in, "too many parameters");
    types[count] = parse_param(in, &names[count]);
    if (!types[count++]) return failed;
  }
  if (count == 1 && types[0]->kind == ALB_KIND_VOID && !is_variadic) count = 0;
  alb_type_use made = make_signature(in, result.type, types, names, count);
  if (made.type) made.type->is_variadic = is_variadic;
  return made;
}

static alb_type_use parse_suffixes(parser *in, alb_type_use base);

/* A count that is not a plain number is left for the field's size to settle. */
static alb_type_use parse_array(parser *in, alb_type_use element) {
  const char *close = strchr(in->at, ']');
  if (!close) return reject(in, "expected ']'");
  peek(in);
  char *end = NULL;
  unsigned long long count = strtoull(in->at, &end, 0);
  bool is_number = end + strspn(end, "uUlL ") == close;
  if (is_number && count > ALB_MAX_SIZE) return reject(in, "an array is too long");
  in->at = close + 1;
  alb_type_use array = derive(in, ALB_KIND_ARRAY, parse_suffixes(in, element));
  if (!array.type) return failed;
  array.type->count = is_number ? (size_t)count : 0;
  array.type->count_unknown = !is_number;
  return array;
}

static alb_type_use parse_suffixes(parser *in, alb_type_use base) {
  if (in->depth++ > ALB_MAX_DEPTH) return reject(in, "it is nested too deep");
  if (take(in, '('))
    base = parse_params(in, base);
  else if (take(in, '['))
    base = parse_array(in, base);
  in->depth--;
  return base;
}

static bool opens_declarator(const parser *in) {
  parser ahead = *in;
  return take(&ahead, '(') && peek(&ahead) == '*';
}

static const char *after_parentheses(const char *at) {
  for (int open = 0; *at; at++) {
    open += (*at == '(') - (*at == ')');
    if (!open) return at + 1;
  }
  return at;
}

static alb_type_use parse_declarator(parser *in, alb_type_use base, word *name) {
  while (base.type && take(in, '*')) {
    base = derive(in, ALB_KIND_POINTER, base);
    base.is_const = take_qualifiers(in);
  }
  if (!base.type) return failed;
  if (names_a_type(*in)) return reject(in, "these keywords make no type that can be reflected");
  *name = peek_word(in);
  in->at += name->length;
  if (name->length || !opens_declarator(in)) return parse_suffixes(in, base);
  /* In `int (*f)(void)`, what follows the parentheses applies before what is inside them. */
  parser inside = {in->loader, in->text, in->at + 1, in->depth + 1};
  in->at = after_parentheses(in->at);
  alb_type_use use = parse_declarator(&inside, parse_suffixes(in, base), name);
  return !use.type || take(&inside, ')') ? use : reject(&inside, "expected ')'");
}

static alb_type_use parse_declaration(parser *in, word *name) {
  return parse_declarator(in, parse_specifiers(in), name);
}

alb_type_use alb_parse_type(alb_loader *loader, const char *spelling) {
  parser in = {loader, spelling, spelling, 0};
  word name;
  alb_type_use use = parse_declaration(&in, &name);
  return use.type && peek(&in) ? reject(&in, "unexpected text") : use;
}
