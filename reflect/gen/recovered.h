/* What albedo-dwarf and the parser agree on. albedo-dwarf writes a library's debug information as
   C declarations, which the generated C needs in any case. They are then read as any header is. */
#ifndef GEN_RECOVERED_H
#define GEN_RECOVERED_H

/* A #line directive gives each declaration's first place. Its file has one of these prefixes if
   the declaration is not to be reflected for its own sake. */
#define SYSTEM_FILE "system:"
#define UNUSED_FILE "unused:"

#define NO_TAG "alb_no_tag_"     /* starts the tag of a type that had none */
#define FILLER "alb_filler_"     /* starts a member that only gives its type the right layout */
#define LEFT_OUT "alb_left_out_" /* starts a declaration that is there only to be reported */
#define LEFT_OUT_MACRO LEFT_OUT "macro_"

/* What C cannot say is in an annotation that starts with NOTE, and then with one of the others. */
#define NOTE "albedo-note:"
#define NOTE_NAME "name "       /* the name in the source, such as phys::Body */
#define NOTE_PROBLEM "problem " /* why it cannot be bound */
#define NOTE_CLASS "class "     /* the ALB_CLASS_* flags of a C++ class */
#define NOTE_BASE "base "       /* the offset of a base class, a space, and its C spelling */

#endif
