/* Starts many values at once. It does as alb_run_init, but walks their type once for each batch. */
#include "reflect/object/init.h"

static void init_column(const alb_type *type, char *first, size_t stride, size_t count) {
  for (size_t i = 0; type->kind == ALB_KIND_ARRAY && i < count; i++)
    alb_init_values(type->target, first + i * stride, type->count);
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    if ((field->type->traits & ALB_TRAIT_INIT) && !(field->roles & ALB_ROLE_OVERLAPS))
      init_column(field->type, first + field->offset, stride, count);
  }
  const alb_function *init = type->init;
  bool is_direct = init && init->address && init->signature->thunk &&
                   init->signature->target->kind == ALB_KIND_VOID;
  for (; init && count--; first += stride) {
    if (is_direct)
      init->signature->thunk(init->address, NULL, (void *[]){(void *)&first});
    else
      alb_invoke_hook(init, first);
  }
}

void alb_init_values(const alb_type *type, char *first, size_t count) {
  if (!(type->traits & ALB_TRAIT_INIT)) return;
  for (size_t done = 0, most = count > 1 ? alb_batch_size(type->size) : 1; done < count;
       done += most)
    init_column(type, first + done * type->size, type->size,
                count - done < most ? count - done : most);
}

void alb_start_values(const alb_type *type, char *first, size_t count) {
  if (count) memset(first, 0, count * type->size);
  alb_init_values(type, first, count);
}

void alb_init_object(const alb_type *type, char *object, size_t tail_count) {
  const alb_field *tail = alb_flexible_field(type);
  if (tail) alb_init_values(tail->type->target, object + tail->offset, tail_count);
  alb_init_values(type, object, 1);
  if (tail && tail->length)
    alb_store_field(tail->length, object + tail->length->offset, (int64_t)tail_count);
}
