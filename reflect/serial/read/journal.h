/* What makes loading all or nothing. It writes in place, so that every pointer is right from the
   start, and notes each change. In the end the changes are either committed, which frees what they
   replaced, or undone. Neither can fail. */
#ifndef ALBEDO_REFLECT_SERIAL_READ_JOURNAL_H
#define ALBEDO_REFLECT_SERIAL_READ_JOURNAL_H

#include "reflect/serial/format/form.h"

typedef struct alb_change alb_change;

/* Either may be NULL. */
typedef struct alb_change_kind {
  void (*commit)(alb_registry *registry, const alb_change *change);
  void (*undo)(alb_registry *registry, const alb_change *change);
} alb_change_kind;

/* Each kind uses the members that it needs. */
struct alb_change {
  const alb_change_kind *kind;
  const alb_type *type;
  const alb_field *field; /* with a `type`: the one that owns pointers, or NULL */
  char *at, *old, *made;
  uint32_t old_count, count; /* of values */
  size_t size;
  bool is_fresh;
};

typedef struct alb_journal {
  alb_job *job;
  alb_text changes;
} alb_journal;

/* After it succeeds, one alb_note cannot fail. So: prepare, act, note. */
bool alb_prepare(alb_journal *journal);
void alb_note(alb_journal *journal, alb_change change);

static inline size_t alb_mark(const alb_journal *journal) {
  return ALB_COUNT(alb_change, journal->changes);
}

void alb_undo_to(alb_journal *journal, size_t mark);
void alb_commit(alb_journal *journal, bool only_fresh);

/* ---- Kinds of change. Each is made as well as noted. ---- */

/* Before these bytes are written. */
bool alb_keep_bytes(alb_journal *journal, char *at, size_t size, bool is_fresh);

/* Zeroes bytes that hold nothing yet, and runs `init`. */
bool alb_start_anew(alb_journal *journal, const alb_cursor *first, size_t count);

/* Values that are to end, and whose bytes may then be written. */
bool alb_set_aside(alb_journal *journal, const alb_cursor *first, size_t count);

/* Both, for one object, whose hooks all see it at its own address. A flexible array cannot grow. */
bool alb_renew(alb_journal *journal, const alb_cursor *object, size_t tail_count);

/* The same two for a member of a tagged union. */
bool alb_retire_member(alb_journal *journal, const alb_field *member, char *owner, bool is_fresh);
bool alb_start_member(alb_journal *journal, const alb_field *member, char *owner, bool is_fresh);

/* Gives an `owned` pointer another object or string, or NULL. It needs alb_prepare. */
void alb_replace_object(alb_journal *journal, const alb_cursor *pointer, char *object);

#endif
