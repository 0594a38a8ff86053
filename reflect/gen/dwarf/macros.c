/* Writes the library's own macros, and those of the system that they use. */
#include <stdio.h>
#include <string.h>

#include "reflect/gen/dwarf/writer.h"

enum { MAX_NAME = 256 };

typedef struct Meaning {
  const char *text; /* all that follows #define, or NULL if it is undefined */
  const char *file; /* NULL for the compiler's own and the command line's */
  unsigned line;
  bool is_private; /* it is in a source file, and not in a header */
} Meaning;

typedef struct Macro {
  const char *name;
  Meaning current; /* in the unit that is being read */
  Meaning last;    /* at the end of the first unit that left it defined */
  bool is_touched, is_written, differs;
} Macro;

typedef struct Reader {
  Writer *writer;
  Map by_name;
  List all, touched;
  Entry *unit;
  const char *files[MAX_DEPTH]; /* those that include each other, from [1] */
  int depth, imports;
} Reader;

static void note_meaning(Reader *reader, const char *text, Dwarf_Word line, bool is_defined) {
  char name[MAX_NAME];
  size_t length = identifier_length(text);
  if (!length || length >= sizeof name) return;
  snprintf(name, sizeof name, "%.*s", (int)length, text);
  Macro *macro = map_get(&reader->by_name, name);
  if (!macro) {
    list_add(&reader->all, macro = NEW(Macro));
    map_set(&reader->by_name, macro->name = slice(name, length), macro);
  }
  if (!macro->is_touched) list_add(&reader->touched, macro);
  macro->is_touched = true;
  const char *file = line && reader->depth < MAX_DEPTH ? reader->files[reader->depth] : NULL;
  macro->current = (Meaning){is_defined ? text : NULL, file, (unsigned)line, reader->depth == 1};
}

static void start_file(Reader *reader, Dwarf_Macro *entry) {
  Dwarf_Word index;
  Dwarf_Files *files;
  if (++reader->depth >= MAX_DEPTH) return;
  bool is_known = dwarf_macro_param2(entry, &index, NULL) == 0 &&
                  dwarf_getsrcfiles(reader->unit, &files, NULL) == 0;
  reader->files[reader->depth] = is_known ? dwarf_filesrc(files, index, NULL, NULL) : NULL;
}

static int read_entry(Dwarf_Macro *entry, void *context);

static void read_import(Reader *reader, Dwarf_Macro *entry) {
  Dwarf_Word offset;
  if (reader->imports >= 2 || dwarf_macro_param1(entry, &offset) != 0) return;
  reader->imports++;
  dwarf_getmacros_off(dwarf_cu_getdwarf(reader->unit->cu), offset, read_entry, reader,
                      DWARF_GETMACROS_START);
  reader->imports--;
}

static int read_entry(Dwarf_Macro *entry, void *context) {
  Reader *reader = context;
  unsigned code = 0;
  Dwarf_Word line;
  const char *text = NULL;
  dwarf_macro_opcode(entry, &code);
  bool defines = code == DW_MACRO_define || code == DW_MACRO_define_strp ||
                 code == DW_MACRO_define_sup || code == DW_MACRO_define_strx;
  bool undefines = code == DW_MACRO_undef || code == DW_MACRO_undef_strp ||
                   code == DW_MACRO_undef_sup || code == DW_MACRO_undef_strx;
  if (code == DW_MACRO_start_file) start_file(reader, entry);
  if (code == DW_MACRO_end_file && reader->depth) reader->depth--;
  if (code == DW_MACRO_import) read_import(reader, entry);
  if ((defines || undefines) && dwarf_macro_param1(entry, &line) == 0 &&
      dwarf_macro_param2(entry, NULL, &text) == 0 && text)
    note_meaning(reader, text, line, defines);
  return DWARF_CB_OK;
}

static void read_unit(Reader *reader, Entry *unit) {
  reader->unit = unit;
  reader->depth = 0;
  dwarf_getmacros(unit, read_entry, reader, DWARF_GETMACROS_START);
  foreach (Macro, macro, reader->touched) {
    const char *text = macro->current.text;
    if (!macro->last.text) macro->last = macro->current;
    macro->differs |= text && !equal(text, macro->last.text);
    macro->is_touched = false;
  }
  reader->touched.count = 0;
}

static Origin origin_of_macro(Reader *reader, const Macro *macro) {
  const char *file = macro->last.file;
  return file ? origin_of_file(&reader->writer->index, file) : FROM_SYSTEM;
}

static void write_macro(Reader *reader, Macro *macro, int depth);

static void write_used_macros(Reader *reader, const char *text, int depth) {
  for (const char *at = text; *at && depth < MAX_DEPTH;) {
    size_t length = identifier_length(at);
    Macro *used = length ? map_get(&reader->by_name, slice(at, length)) : NULL;
    if (used) write_macro(reader, used, depth + 1);
    at += length ? length : 1;
  }
}

static const char *place_of(const Macro *macro, Origin origin) {
  return line_directive(origin == FROM_SYSTEM ? SYSTEM_FILE : "", macro->last.file,
                        macro->last.line);
}

/* The user's compiler may have a macro of that name already, and then its own stands. */
static void write_macro(Reader *reader, Macro *macro, int depth) {
  const char *text = macro->last.text;
  Origin origin = origin_of_macro(reader, macro);
  if (!text || macro->is_written || origin == FROM_ALBEDO) return;
  macro->is_written = true;
  if (strpbrk(text, "\r\n") || ends_with(text, "\\")) return;
  Writer *writer = reader->writer;
  if (macro->differs && origin == FROM_LIBRARY) {
    text_add(&writer->text, "%sextern char %s%s%s;\n", place_of(macro, origin),
             invented_name(writer, LEFT_OUT_MACRO), note(NOTE_NAME, macro->name),
             note(NOTE_PROBLEM, "the library's sources give it different meanings"));
    return;
  }
  write_used_macros(reader, text, depth);
  text_add(&writer->text, "#ifndef %s\n%s#define %s\n#endif\n", macro->name,
           place_of(macro, origin), text);
}

/* One source file's own macro must not replace what another file exports under that name. */
static void drop_private_namesakes(Reader *reader, const List *symbols) {
  foreach (Symbol, symbol, *symbols) {
    Macro *macro = map_get(&reader->by_name, symbol->name);
    if (macro && macro->last.is_private) macro->last.text = NULL;
  }
}

void write_macros(Writer *writer, const List *symbols) {
  Reader reader = {.writer = writer};
  foreach (Entry, unit, writer->index.units) read_unit(&reader, unit);
  drop_private_namesakes(&reader, symbols);
  /* A name such as _GNU_SOURCE speaks to the system's headers. */
  foreach (Macro, macro, reader.all)
    if (origin_of_macro(&reader, macro) == FROM_LIBRARY && macro->name[0] != '_')
      write_macro(&reader, macro, 0);
}
