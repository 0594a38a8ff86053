#include "reflect/gen/needs.h"

#include <stdlib.h>
#include <string.h>

#include "reflect/gen/confirm.h"
#include "reflect/gen/support/system.h"

const char *demangled(const char *symbol) {
  List command = split("env c++filt", ' ');
  list_add(&command, symbol);
  const char *name, *errors;
  if (!starts_with(symbol, "_Z") || !run(&command, &name, &errors)) return symbol;
  return trimmed(name, strlen(name));
}

static size_t symbol_length(const char *at) {
  size_t length = identifier_length(at);
  while (length && (at[length] == '.' || at[length] == '$'))
    length += 1 + strspn(at + length + 1, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                          "0123456789_");
  return length;
}

/* Every word is taken for a symbol. Those that are not, such as registers, are never asked for. */
static void add_uses(Map *users, const char *user, const char *operands) {
  for (const char *at = operands; *at && *at != '#'; at++) {
    size_t length = symbol_length(at);
    if (!length) continue;
    const char *symbol = slice(at, length);
    List *list = map_get(users, symbol);
    if (!list) map_set(users, symbol, list = NEW(List));
    if (!list->count || list->items[list->count - 1] != user) list_add(list, user);
    at += length - 1;
  }
}

/* From each symbol to the List of those whose code or data mention it. */
static Map read_users(const char *assembly) {
  Map users = {0};
  const char *current = "";
  List lines = split(assembly, '\n');
  foreach (const char, line, lines) {
    const char *start = line + strspn(line, " \t"), *rest = start + strcspn(start, " \t");
    size_t length = symbol_length(line);
    rest += strspn(rest, " \t");
    if (length && line[length] == ':')
      current = slice(line, length);
    else if (length && *rest == '=') /* This and .set make an alias. */
      add_uses(&users, slice(line, length), rest);
    else if (starts_with(start, ".set"))
      add_uses(&users, slice(rest, symbol_length(rest)), rest);
    else if (identifier_length(start) ||
             starts_with_any(start, ".quad .long .word .xword .dword .4byte .8byte"))
      add_uses(&users, current, rest);
  }
  return users;
}

static void note_need(Decl *decl, const char *symbol) {
  if (!decl->external) {
    External *external = NEW(External);
    external->name = decl->c_name;
    decl->external = external;
  }
  list_add(&((External *)decl->external)->uses, symbol);
}

static void spread(const Map *users, const List *decls, const char *symbol) {
  List reached = {0};
  Map seen = {0};
  list_add(&reached, symbol);
  foreach (const char, name, reached) {
    Decl *decl = starts_with(name, USE_PREFIX)
                     ? list_at(decls, strtoul(name + strlen(USE_PREFIX), NULL, 10) - 1)
                     : NULL;
    if (decl) note_need(decl, symbol);
    const List *list = map_get(users, name);
    if (!list) continue;
    foreach (const char, user, *list)
      if (map_add(&seen, user)) list_add(&reached, user);
  }
}

void find_needs(Module *module, const List *decls, const char *assembly, const List *symbols) {
  Map users = read_users(assembly);
  foreach (const char, symbol, *symbols) {
    External *external = NEW(External);
    external->name = external->symbol = symbol;
    map_set(&module->externals, symbol, external);
    spread(&users, decls, symbol);
  }
}
