/* What the parts that write the declarations share. */
#ifndef GEN_DWARF_WRITER_H
#define GEN_DWARF_WRITER_H

#include "reflect/gen/dwarf/index.h"
#include "reflect/gen/recovered.h"

/* A struct, union, enum or typedef, which stands for all its copies. */
typedef struct Named {
  Entry *entry;
  const char *spelling; /* in C: "struct Ship" */
  const char *problem;  /* why no value of it can be declared, or NULL */
  bool is_started, is_defined;
  bool is_inexact; /* its C twin has other members, so C might pass that in another way */
} Named;

typedef struct Writer {
  Index index;
  Text text;
  Map by_entry, by_identity; /* of Named */
  Map tags, names;           /* those in use, in C's two name spaces */
  Map facts;                 /* by entry, for layout.c */
  List pending;              /* the Named records that have been declared */
  unsigned invented;         /* how many names have been made up */
  int depth;
  bool writes_unused;
  const char *problem; /* why the last function that gave NULL did so */
} Writer;

/* ---- writer.c ---- */

const char *line_directive(const char *prefix, const char *file, int64_t line);

/* Adds a declaration, under the place of `entry`, which may be NULL. */
void write_at(Writer *writer, Entry *entry, const char *declaration);

/* A C identifier that is as near to `name` as the others in `taken` allow. */
const char *free_name(Map *taken, const char *name);
const char *invented_name(Writer *writer, const char *prefix);

/* These give annotations, each after a space. The second gives "" if the names are the same. */
const char *note(const char *kind, const char *text);
const char *name_note(const char *name, const char *c_name);

void *fail(Writer *writer, const char *problem); /* gives NULL */

/* ---- types.c ---- */

/* C that gives `declarator` this type, or NULL. They first write the types that it needs. The
   second is for a field, a variable or an element, whose type must be complete. */
const char *declare(Writer *writer, Entry *type, const char *declarator);
const char *declare_held(Writer *writer, Entry *type, const char *declarator);
const char *declare_function(Writer *writer, Entry *function, const char *declarator);

/* ---- scalars.c ---- */

const char *spell_scalar(Writer *writer, Entry *type); /* or NULL */
const char *spell_enum(Writer *writer, Entry *type);

/* ---- records.c ---- */

Named *declare_record(Writer *writer, Entry *record);
bool define_record(Writer *writer, Named *record);
void define_pending_records(Writer *writer);

/* ---- values.c and macros.c ---- */

void write_symbols(Writer *writer, const List *symbols);
void write_macros(Writer *writer, const List *symbols);

#endif
