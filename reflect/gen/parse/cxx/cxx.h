/* What the parts of the parser for C++ share. */
#ifndef GEN_PARSE_CXX_H
#define GEN_PARSE_CXX_H

#include "reflect/gen/model/cxx.h"
#include "reflect/gen/parse/parser.h"

/* ---- names.c ---- */

/* As code outside every namespace writes it. It is NULL if the type has no name. */
const char *type_name(CXType type);
const char *cxx_name(CXCursor cursor);       /* "phys::World::add" */
const char *parameter_list(CXType function); /* "(const Vec &, real)" */

const char *key_of(CXCursor cursor); /* the same for all declarations of one thing */
CXCursor scope_of(CXCursor cursor);  /* the class or namespace that has it, or the whole unit */
bool is_class(CXCursor cursor);      /* a struct, a class or a union */
bool is_public(CXCursor cursor);     /* and so are the classes around it */
bool is_standard(CXCursor cursor);   /* of the standard library */
bool has_child(CXCursor cursor, enum CXCursorKind kind);

/* ---- scopes.c ---- */

bool is_block(CXCursor cursor); /* a namespace, or an `extern "C"` */

/* Reads what the reflected headers declare. */
void read_cxx_declarations(Parser *parser);

/* Reads one declaration of a namespace, or one public member of `scope`, unless it is a field. */
void read_member(Parser *parser, CXCursor cursor, Type *scope);

/* Records a declaration that is never bound, so that the report has it. */
void leave_out(Parser *parser, Role role, CXCursor cursor, const char *reason);

/* ---- types.c ---- */

Type *read_cxx_tagged(Parser *parser, CXType written, Origin origin); /* a class or an enum */
Ref read_cxx_typedef(Parser *parser, CXCursor cursor, Origin origin);
Type *read_character(Parser *parser, CXType type); /* wchar_t and the like, or NULL */

/* Gives members to a class of the system that was opaque so far. */
void complete_class(Parser *parser, Type *type, CXType canonical);

/* The class that declares it, or NULL. */
Type *read_scope(Parser *parser, CXCursor cursor);

/* ---- standard.c ---- */

/* A class of the standard library as a type that Albedo knows, or NULL. */
Type *read_standard_type(Parser *parser, CXType canonical, Origin origin);

/* ---- classes.c ---- */

/* Reads the bases and all members but the fields. */
void read_class(Parser *parser, Type *type, CXCursor definition);

/* ---- functions.c ---- */

/* `scope` is the class that has it, which with `using` is not the one that declares it.
   `own` is its name with a template's arguments, or NULL. The result is NULL if it is left out. */
Decl *read_callable(Parser *parser, CXCursor cursor, Type *scope, const char *own);
void lower_references(Type *signature); /* makes `const int &` an `int` */
void add_implicit_constructor(Parser *parser, Type *type, bool copies, Access access);

/* ---- copies.c ---- */

bool is_copy_or_move(CXCursor cursor); /* a constructor of either kind */
bool is_constructor_template(CXCursor cursor);
List fields_and_bases(CXType record);  /* of CXCursor */
CXType without_arrays(CXType written); /* the canonical type of their elements */
bool is_const_char(CXType canonical);

/* The USRs of the destructors that call and delete nothing. The unit must have bodies. */
Map idle_destructors(const Unit *unit);
bool may_free(const Parser *parser, CXCursor member); /* It is any other destructor. */

void read_copies(const Parser *parser, Class *class, CXCursor definition);

/* ---- hidden.c ---- */

/* Gives 0 if the class has only public fields and plain public bases. */
uint32_t hash_hidden_members(Parser *parser, CXCursor definition, const List *members);

/* ---- pointers.c ---- */

void read_pointers(const Parser *parser, Class *class, CXCursor definition);

/* ---- templates.c ---- */

/* libclang shows no members of an instantiation. A *probe* is a class of our own that derives from
   it, and names each member with `using`. */
struct Probes {
  Text lines;
  Map numbers;          /* from a probe's text to its number, as text */
  Map cursors;          /* of the open unit, by name */
  Map defined;          /* the symbols that have bodies, which only the first unit shows */
  Map idle_destructors; /* of the first unit too */
  bool has_grown, is_complete;
};

bool is_instantiated(CXCursor cursor); /* from a template */
CXCursor pattern_of(CXCursor cursor);  /* the definition that it is made from, or the null cursor */

/* The declaration that has this text, in which @ stands for its name. If the unit lacks it, it is
   asked for, and the result is NULL. */
const CXCursor *probe(Parser *parser, const char *text);

/* What a class declares, as cursors. It is empty until the unit has the class's probe. */
List members_of_class(Parser *parser, const Type *type, CXCursor definition);
/* The same, but for an instantiation it gives the members of its template. */
List declared_members(CXCursor definition);
/* Whether an instantiation has a default constructor that is not among those members. */
bool has_default_for_subclass(Parser *parser, const Type *type, CXCursor definition);

/* Asks for a probe of an instantiation that has no definition yet. */
void ask_to_instantiate(Parser *parser, const Type *type, CXCursor declaration);

/* Gives a unit that has `extra_lines`, and then every probe that the headers need. */
Unit *open_with_probes(Parser *parser, const char *extra_lines);

/* ---- instantiate.c ---- */

/* Reads what `instantiate` rules name, and the operators of instantiated classes. */
void read_instantiations(Parser *parser);

#endif
