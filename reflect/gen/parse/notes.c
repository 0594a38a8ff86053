/* What declarations that come from debug information say besides their C. See recovered.h. */
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/parse/parser.h"
#include "reflect/gen/recovered.h"

typedef struct Note {
  Decl *decl;
  const char *text;
} Note;

Source *recovered_source(Unit *unit, const Source *header, CXSourceLocation location) {
  CXString presumed;
  clang_getPresumedLocation(location, &presumed, NULL, NULL);
  const char *name = take(presumed), *key = format("recovered %s", name);
  Source *source = map_get(&unit->sources, key);
  if (source) return source;
  map_set(&unit->sources, key, source = NEW(Source));
  *source = *header;
  source->is_external = starts_with(name, SYSTEM_FILE);
  source->is_reflected = !source->is_external && !starts_with(name, UNUSED_FILE);
  source->path = source->label = source->is_reflected ? name : strchr(name, ':') + 1;
  return source;
}

void add_note(Parser *parser, Decl *decl, const char *text) {
  Note *note = NEW(Note);
  *note = (Note){decl, text};
  list_add(&parser->notes, note);
}

/* Rules select by `c_name`, so that changes too wherever the generated C does not need it. */
static void take_name(Decl *decl, const char *name) {
  decl->name = name;
  if (starts_with(decl->c_name, LEFT_OUT_MACRO)) decl->role = ROLE_MACRO;
  if (decl->role == ROLE_TYPE) decl->type.type->tag = NULL;
  if (decl->role == ROLE_TYPE || starts_with(decl->c_name, LEFT_OUT)) decl->c_name = name;
}

static RecoveredClass *class_of(Decl *decl) {
  Type *type = decl->type.type;
  if (!type->recovered) type->recovered = NEW(RecoveredClass);
  return type->recovered;
}

static void add_base(Parser *parser, Decl *decl, const char *value) {
  char *spelling;
  Decl *base = NEW(Decl);
  base->value = strtoll(value, &spelling, 10);
  const CXCursor *declaration = map_get(&parser->named_types, spelling + 1);
  base->type = read_value_type(parser, clang_getCursorType(*declaration), base, *declaration, NULL);
  read_queued_members(parser);
  list_add(&class_of(decl)->bases, base);
}

void apply_notes(Parser *parser) {
  foreach (Note, note, parser->notes) {
    Decl *decl = note->decl->role == ROLE_TYPE ? &note->decl->type.type->decl : note->decl;
    const char *value = strchr(note->text, ' ') + 1;
    if (starts_with(note->text, NOTE_NAME)) take_name(decl, value);
    if (starts_with(note->text, NOTE_PROBLEM)) decl->problem = value;
    if (starts_with(note->text, NOTE_CLASS))
      class_of(decl)->flags = (unsigned)strtoul(value, NULL, 10);
    if (starts_with(note->text, NOTE_BASE)) add_base(parser, decl, value);
  }
  parser->notes = (List){0};
}
