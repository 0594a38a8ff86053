/* Writes the functions and globals that a library exports. */
#include "reflect/gen/dwarf/writer.h"

/* The parser reports such a declaration under its note's name. */
static void leave_out(Writer *writer, const Symbol *symbol, Entry *entry, const char *name,
                      const char *problem) {
  if (!map_add(&writer->tags, format("left out %s", name))) return; /* an overload */
  write_at(writer, entry,
           format(symbol->is_function ? "void %s(void)%s%s;" : "extern char %s%s%s;",
                  invented_name(writer, LEFT_OUT), note(NOTE_NAME, as_utf8(name)),
                  note(NOTE_PROBLEM, problem)));
}

/* It cannot be called, but the classes that it uses can be reflected. */
static void write_cpp_symbol(Writer *writer, const Symbol *symbol, Entry *entry) {
  if (!entry || !name_of(entry) || origin_of(&writer->index, entry) != FROM_LIBRARY) return;
  declare(writer, type_of(entry), "");
  foreach_child(child, entry) if (tag_of(child) == DW_TAG_formal_parameter)
      declare(writer, type_of(child), "");
  leave_out(writer, symbol, entry, qualified_name(&writer->index, entry),
            "debug information gives only what is extern \"C\"; bind the headers for the rest");
}

static void write_symbol(Writer *writer, const Symbol *symbol, Entry *entry) {
  const char *name = symbol->name, *text = NULL;
  if (!entry)
    fail(writer, "no debug information describes it");
  else if (!is_identifier(name))
    fail(writer, "its name is not an identifier");
  else if (symbol->is_function)
    text = declare_function(writer, entry, name);
  else
    text = declare_held(writer, type_of(entry), name);
  if (text)
    write_at(writer, entry,
             format("extern %s%s;", symbol->is_thread_local ? "_Thread_local " : "", text));
  else
    leave_out(writer, symbol, entry, name, writer->problem);
}

void write_symbols(Writer *writer, const List *symbols) {
  foreach (Symbol, symbol, *symbols) map_add(&writer->names, symbol->name);
  foreach (Symbol, symbol, *symbols) {
    Entry *entry = find_symbol(&writer->index, symbol);
    if (starts_with(symbol->name, "_Z"))
      write_cpp_symbol(writer, symbol, entry);
    else if (entry || symbol->name[0] != '_') /* The linker adds some, such as _init. */
      write_symbol(writer, symbol, entry);
  }
  define_pending_records(writer);
}
