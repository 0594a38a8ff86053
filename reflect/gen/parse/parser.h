/* What the parts of the parser share. */
#ifndef GEN_PARSER_H
#define GEN_PARSER_H

#include <clang-c/Index.h>

#include "reflect/gen/model/words.h"
#include "reflect/gen/parse/parse.h"

#define MAIN_FILE "albedo-input.c"

typedef struct Source {
  const char *path, *label; /* as in Place */
  const char *text;
  size_t length;
  bool is_reflected;
  bool is_external; /* of the system or of Albedo, and not reflected */
} Source;

/* One run of clang over the headers, and over lines of our own after them. */
typedef struct Unit {
  const Options *options;
  CXIndex index;
  unsigned flags; /* of CXTranslationUnit_Flags */
  CXTranslationUnit clang;
  List cursors;     /* of CXCursor: the top level */
  Map sources;      /* by clang's name for the file */
  Map parts;        /* the real paths of headers that belong to a named one, wherever that is */
  Map system_parts; /* from the real path of a part of the C library's headers to its label */
} Unit;

typedef struct Diagnostic {
  Place place;
  const Source *source;
  const char *message;
} Diagnostic;

typedef struct Probes Probes;

typedef struct Parser {
  Module *module;
  Unit *unit;
  Map types;          /* by type_key */
  Map first_typedefs; /* by type_key of a struct, union or enum: CXCursor */
  Map named_types;    /* by C text, such as "Ship" or "struct Ship": CXCursor */
  List unread;        /* of Unread */
  List words;         /* every Word read so far */
  List notes;         /* those that notes.c has yet to apply */
  const List *rules;

  /* For C++. */
  Probes *probes;
  Map read;              /* the declarations that have been read */
  Map value_names;       /* those of functions and variables outside classes */
  Map last_declarations; /* by key_of: the last CXCursor outside any class */
  Map operator_scopes;   /* the namespaces that have templates of operators: "glm::" */
  Map layouts;           /* by key_of: what hidden.c has hashed */
  List instances;        /* of CXCursor: the instantiated classes */
  bool is_using;         /* a public `using` names the member in hand */
} Parser;

/* Where a type is written. */
typedef struct Origin {
  Decl *decl;
  const char *expression; /* as in read_value_type */
  List *parameters;       /* the declarator's ParmDecls; the outermost signature's are last */
  unsigned depth;
} Origin;

/* ---- arguments.c ---- */

List parser_arguments(const Compiler *compiler);
List without_refused_flags(const List *arguments); /* It runs clang for each, so it is slow. */

/* ---- unit.c ---- */

Unit *open_unit(const Options *options, const char *extra_lines);
Unit *open_unit_without_bodies(const Options *options, const char *extra_lines);
Unit *open_unit_as(const char *mode, const Options *options, const char *extra_lines); /* "-xc" */
void close_unit(Unit *unit);
Map variables_by_name(const Unit *unit); /* of CXCursor */

const char *take(CXString string);
const char *name_of(CXCursor cursor);
CXCursor *keep(CXCursor cursor);
List children_of(CXCursor cursor);

/* ---- sources.c ---- */

void find_parts(Unit *unit);
List included_files(const Unit *unit); /* real paths, each once */
Source *source_at(Unit *unit, CXSourceLocation location, unsigned *offset);
Source *source_of(Unit *unit, CXCursor cursor);
Place place_at(Unit *unit, CXSourceLocation location);
Place place_of(Unit *unit, CXCursor cursor);

/* ---- diagnostics.c ---- */

List diagnostics(Unit *unit, enum CXDiagnosticSeverity least);

/* Exits with clang's errors, unless the user's compiler accepts the headers. */
void settle_errors(Unit *unit);

/* The tags, such as "struct Ship", that a parameter list is the first to mention. */
List tags_of_parameters(Unit *unit);

/* For each of `count` extra lines, clang's first warning or error there, or NULL. */
const char **complaints_by_line(Unit *unit, size_t count);

/* ---- comments.c ---- */

const char *doc_of(Unit *unit, CXCursor cursor);

/* ---- types.c ---- */

/* A type's key is the same for all its declarations. */
const char *type_key(CXCursor declaration);
const char *tag_of(CXCursor declaration); /* "struct Ship", or NULL */
void note_type_declaration(Parser *parser, CXCursor declaration);
Ref read_type_declaration(Parser *parser, CXCursor declaration);

/* The type of `decl`, which `cursor` declares. `expression` is an lvalue of that type, through
   which the generated C can reach a type that has no name; or NULL. */
Ref read_value_type(Parser *parser, CXType type, Decl *decl, CXCursor cursor,
                    const char *expression);

/* The parser for C++ builds on these. */
Ref read_type(Parser *parser, CXType written, Origin origin);
Type *unsupported_type(Parser *parser, const char *problem);
const char *keyword_of(CXCursor declaration);
void complete_type(Parser *parser, Type *type, CXCursor declaration);
void name_after_origin(Type *type, CXCursor declaration, Origin origin);
Type *standard_number(Parser *parser, CXCursor typedef_cursor); /* as size_t is; or NULL */
Type *read_alias(Parser *parser, CXCursor cursor, const char *name, unsigned depth);
Type *read_declared_signature(Parser *parser, Decl *function, CXCursor cursor);

/* ---- declarations.c ---- */

/* Notes the facts that linking needs, which are known for the system's declarations too. */
void note_external(Parser *parser, CXCursor cursor);
void read_constants(Parser *parser, CXCursor nameless_enum);
void settle_global(Parser *parser, Decl *global, CXCursor cursor);       /* finds any problem */
void note_releaser(Parser *parser, CXCursor function, const char *name); /* for `owned` */

/* ---- members.c ---- */

/* Fills in the name, place, comment and annotations. */
void describe(Parser *parser, Decl *decl, CXCursor cursor);
Decl *read_decl(Parser *parser, Role role, CXCursor cursor);
void read_words(Parser *parser, Decl *decl, CXCursor cursor);

List fields_of(CXType record); /* Unlike its children, these include the anonymous members. */

/* Members are read later, from a queue, so that a long chain of structs needs no deep stack. */
void queue_members(Parser *parser, Type *type, CXCursor definition);
void read_queued_members(Parser *parser);

/* ---- macros.c ---- */

enum { LINES_PER_PROBE = 3 }; /* the second is the declaration */

typedef struct Macros Macros;

Macros *find_macros(Unit *unit);
const char *probe_lines(const Macros *macros); /* "" if there is nothing to probe */

/* These serve only while the first unit is open. The first two give NULL if there is no such
   macro. Its tokens start with its parameters. */
Decl *macro_named(const Macros *macros, const char *name);
const List *macro_tokens(Macros *macros, const char *name);
List macro_names(const Macros *macros);

/* Whether the tokens, once expanded, cannot disturb the probes that follow theirs. */
bool is_expression(Macros *macros, const List *tokens);

CXCursor innermost(CXCursor cursor); /* looks through parentheses and implicit conversions */
bool uses_symbol(CXCursor cursor);   /* a function or a variable */

/* Adds the constants. The parser's unit must have been opened with the probe lines. */
void read_macros(Parser *parser, Macros *macros);

/* Once the model is whole: notes the macros that would replace a name in the generated C. */
void find_shadows(Module *module, Macros *macros);

/* ---- initializers.c ---- */

/* If the macro is a list in braces, gives it its items or its problem, and returns true. */
bool read_initializer(Macros *macros, Decl *macro);

/* The second finds each item's kind, or gives a problem. It moves `complaints` past the probes. */
void add_item_probes(Text *lines, const Decl *macro);
const char *read_item_probes(const Decl *macro, const Map *probes, const char ***complaints);

/* ---- wrappers.c ---- */

typedef struct Wrapper Wrapper;

/* Gives a Wrapper for each `macro` rule, and the module their C. It exits if a rule is faulty. */
List find_wrappers(Module *module, const Options *options, const Macros *macros, const List *rules);

/* The parser's unit must have been opened with these lines, before read_wrappers. */
const char *wrapper_lines(const List *wrappers);
void read_wrappers(Parser *parser, const List *wrappers);
bool is_wrapper(CXCursor function);

/* ---- notes.c ---- */

/* The file that a place in the header of --debug-info stands for. */
Source *recovered_source(Unit *unit, const Source *header, CXSourceLocation location);
void add_note(Parser *parser, Decl *decl, const char *text);
void apply_notes(Parser *parser);

/* ---- formats.c ---- */

void read_format(Decl *function, const List *declarations);

#endif
