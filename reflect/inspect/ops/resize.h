/* Makes and closes gaps in lists that are no maps. The caller has asked alb_why_unresizable. */
#ifndef ALBEDO_REFLECT_INSPECT_OPS_RESIZE_H
#define ALBEDO_REFLECT_INSPECT_OPS_RESIZE_H

#include "reflect/inspect/cursor.h"

/* Fails unless the list may grow, or shrink, by one. */
bool alb_require_resizable(alb_task *task, const alb_spot *list, bool growing);

/* The first element that a change at `index` may move. */
size_t alb_first_to_move(const alb_spot *list, size_t index, bool growing);

/* Each invalidates the elements that it moves, and changes nothing if it fails. `element` has the
   bytes that go in, or receives those that come out. */
bool alb_put_in(alb_task *task, alb_spot *list, size_t index, const void *element);
bool alb_take_out(alb_task *task, alb_spot *list, size_t index, void *element);

/* The same for maps. */
bool alb_put_in_map(alb_task *task, alb_spot *map, const void *key, const void *element);
bool alb_take_out_of_map(alb_task *task, alb_spot *entry, void *element);

/* Ends an element that is out of its list, or was never in it. */
void alb_end_element(alb_registry *registry, const alb_spot *list, void *element);

#endif
