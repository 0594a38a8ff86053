#include "reflect/gen/dwarf/writer.h"

#include <ctype.h>
#include <string.h>

/* C++ may use these as names. A C compiler takes them for keywords, or defines them as macros. */
static const char reserved[] = "restrict asm typeof typeof_unqual linux unix i386 bool true false";

const char *line_directive(const char *prefix, const char *file, int64_t line) {
  return format("#line %d %s\n", line > 0 && line < INT32_MAX / 2 ? (int)line : 1,
                quote_c(format("%s%s", prefix, file ? file_name(file) : "unknown")));
}

void write_at(Writer *writer, Entry *entry, const char *declaration) {
  const char *prefix = writer->writes_unused ? UNUSED_FILE : "";
  if (entry && origin_of(&writer->index, entry) == FROM_SYSTEM) prefix = SYSTEM_FILE;
  text_add(&writer->text, "%s%s\n",
           line_directive(prefix, file_of(entry), number_of(entry, DW_AT_decl_line, 1)),
           declaration);
}

const char *free_name(Map *taken, const char *name) {
  char *plain = (char *)format(isdigit((unsigned char)*name) || !*name ? "_%s" : "%s", name);
  for (char *at = plain; *at; at++)
    if (!isalnum((unsigned char)*at)) *at = '_';
  const char *chosen = plain;
  for (unsigned number = 2; is_one_of(chosen, reserved) || !map_add(taken, chosen); number++)
    chosen = format("%s_%u", plain, number);
  return chosen;
}

const char *invented_name(Writer *writer, const char *prefix) {
  return format("%s%u", prefix, ++writer->invented);
}

const char *note(const char *kind, const char *text) {
  return format(" ALB_NOTE(%s)", quote_c(format("%s%s", kind, text)));
}

/* A name that was taken stays apart from the first one, unless C++ qualifies it. */
const char *name_note(const char *name, const char *c_name) {
  bool is_second = is_identifier(name) && !is_one_of(name, reserved);
  return equal(name, c_name) || is_second ? "" : note(NOTE_NAME, as_utf8(name));
}

void *fail(Writer *writer, const char *problem) {
  writer->problem = problem;
  return NULL;
}
