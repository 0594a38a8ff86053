/* An edit writes in place, so that each check sees the writes before it, and is undone on failure.
 */
#include "reflect/inspect/cursor.h"

typedef struct alb_saved {
  struct alb_saved *earlier;
  void *address;
  size_t size;
  char bytes[];
} alb_saved;

bool alb_edit_save(alb_edit *edit, void *address, size_t size) {
  alb_saved *saved = alb_task_allocate(edit->task, 1, sizeof *saved + size);
  if (!saved) return false;
  *saved = (alb_saved){edit->latest, address, size};
  memcpy(saved->bytes, address, size);
  edit->latest = saved;
  return true;
}

void alb_edit_undo(const alb_edit *edit) {
  for (const alb_saved *saved = edit->latest; saved; saved = saved->earlier)
    memcpy(saved->address, saved->bytes, saved->size);
}
