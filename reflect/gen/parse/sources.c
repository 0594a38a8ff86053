/* Tells which file a declaration is in, and whether that file is reflected. */
#include <string.h>

#include "reflect/gen/parse/parser.h"
#include "reflect/gen/support/system.h"

static bool is_albedos(const char *path) {
  const char *folder = folder_of(path);
  return ends_with(folder, "/albedo") && is_file(format("%s/descriptor.h", folder));
}

static bool is_system_folder(const Unit *unit, const char *folder) {
  foreach (const char, system, unit->options->compiler->folders)
    if (equal(system, folder) || path_within(folder, system)) return true;
  return false;
}

/* Its path from the folder of the named header that makes it reflected, or NULL. */
static const char *reflected_label(const Unit *unit, const char *path) {
  foreach (Header, header, unit->options->headers) {
    const char *folder = folder_of(header->path);
    const char *label = path_within(folder, path);
    bool is_own = equal(path, header->path) || map_get(&unit->parts, path);
    if (label && (is_own || !is_system_folder(unit, folder))) return label;
  }
  return map_get(&unit->system_parts, path);
}

/* A lone CR ends a line too. Offsets stay as they are. */
static const char *with_line_feeds(const char *text, size_t length) {
  if (!text || !memchr(text, '\r', length)) return text;
  char *copy = memcpy(allocate(length + 1), text, length);
  for (size_t i = 0; i < length; i++)
    if (copy[i] == '\r' && copy[i + 1] != '\n') copy[i] = '\n';
  return copy;
}

static Source *read_source(Unit *unit, CXFile file, const char *name) {
  Source *source = NEW(Source);
  const char *path = real_path(name);
  const char *slash = strrchr(name, '/');
  source->path = starts_with(name, "./") ? name + 2 : name;
  source->label = slash ? slash + 1 : name;
  source->is_external = true;
  if (!path || is_albedos(path)) return source;
  const char *text = clang_getFileContents(unit->clang, file, &source->length);
  source->text = with_line_feeds(text, source->length);
  const char *label = reflected_label(unit, path);
  if (label) source->label = label;
  source->is_reflected = label != NULL;
  CXSourceLocation start = clang_getLocationForOffset(unit->clang, file, 0);
  source->is_external = !label && clang_Location_isInSystemHeader(start);
  return source;
}

Source *source_at(Unit *unit, CXSourceLocation location, unsigned *offset) {
  CXFile file;
  clang_getExpansionLocation(location, &file, NULL, NULL, offset);
  const char *name = take(clang_getFileName(file));
  if (!map_get(&unit->sources, name)) map_set(&unit->sources, name, read_source(unit, file, name));
  Source *source = map_get(&unit->sources, name);
  if (unit->options->library && source->is_reflected)
    return recovered_source(unit, source, location);
  return source;
}

Source *source_of(Unit *unit, CXCursor cursor) {
  return source_at(unit, clang_getCursorLocation(cursor), NULL);
}

Place place_at(Unit *unit, CXSourceLocation location) {
  const Source *source = source_at(unit, location, NULL);
  unsigned line;
  clang_getPresumedLocation(location, NULL, &line, NULL);
  return (Place){.path = source->path, .label = source->label, .line = line};
}

Place place_of(Unit *unit, CXCursor cursor) {
  return place_at(unit, clang_getCursorLocation(cursor));
}

static bool is_quoted(const Source *source, Unit *unit, CXCursor directive) {
  unsigned end;
  source_at(unit, clang_getRangeEnd(clang_getCursorExtent(directive)), &end);
  return source->text && end > 0 && end <= source->length && source->text[end - 1] == '"';
}

/* The C library keeps much of a header in bits/, as it does `struct stat` and all of <math.h>. The
   members of FILE are there too, but are not for programs. */
static bool is_system_part(const Unit *unit, const Source *includer, const char *name) {
  bool is_part = starts_with_any(name, "bits/ asm/ asm-generic/") ||
                 (starts_with(includer->label, "bits/") && starts_with(name, "linux/"));
  if (!is_part || ends_with(name, "struct_FILE.h")) return false;
  const char *path = real_path(includer->path);
  foreach (const char, system, unit->options->compiler->folders)
    if (path && path_within(system, path)) return true;
  return false;
}

/* Where many libraries share a folder, a header's own parts are those that it includes in quotes,
   or from a folder of its name, as lzma.h does lzma/base.h. */
static void note_part(Unit *unit, CXCursor directive) {
  const Source *includer = source_of(unit, directive);
  if (!includer->is_reflected) return;
  const char *file = take(clang_getFileName(clang_getIncludedFile(directive)));
  const char *path = real_path(file), *name = name_of(directive);
  if (!path) return;
  const char *folder = format("%.*s/", (int)strcspn(includer->label, "./"), includer->label);
  if (is_quoted(includer, unit, directive) || starts_with(name, folder))
    map_add(&unit->parts, path);
  if (is_system_part(unit, includer, name) && !map_get(&unit->system_parts, path))
    map_set(&unit->system_parts, path, name);
}

/* Another header may have included a part first. That part is then judged again, with its own. */
void find_parts(Unit *unit) {
  size_t known;
  do {
    known = unit->parts.count + unit->system_parts.count;
    unit->sources = (Map){0};
    foreach (CXCursor, cursor, unit->cursors)
      if (cursor->kind == CXCursor_InclusionDirective) note_part(unit, *cursor);
  } while (unit->parts.count + unit->system_parts.count > known);
}

typedef struct Inputs {
  List paths;
  Map seen;
} Inputs;

static void add_input(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  (void)stack, (void)depth;
  Inputs *inputs = data;
  const char *name = take(clang_getFileName(file));
  const char *path = equal(name, MAIN_FILE) ? NULL : real_path(name);
  if (path && map_add(&inputs->seen, path)) list_add(&inputs->paths, path);
}

List included_files(const Unit *unit) {
  Inputs inputs = {0};
  clang_getInclusions(unit->clang, add_input, &inputs);
  return inputs.paths;
}
