/* Runs plans. They exist only on little-endian machines, so numbers are copied as they are. */
#include "reflect/serial/plan.h"

typedef enum pass { SAVING, CHECKING, LOADING } pass;

/* Values side by side, in memory and in the file. */
typedef struct rows {
  char *memory, *file;
  size_t memory_stride, file_stride, count;
} rows;

typedef struct column {
  char *at;
  size_t stride;
} column;

static bool run(const alb_op *op, size_t count, rows batch, pass what);

/* A call of memcpy costs more than a short copy does, so this makes two that may overlap. */
static ALB_INLINE void copy_ends(column to, column from, size_t count, size_t size, size_t piece) {
  for (; count--; to.at += to.stride, from.at += from.stride) {
    memcpy(to.at, from.at, piece);
    memcpy(to.at + size - piece, from.at + size - piece, piece);
  }
}

static void copy(column to, column from, size_t count, size_t size) {
  if (to.stride == size && from.stride == size)
    memcpy(to.at, from.at, count * size);
  else if (size > 128)
    for (; count--; to.at += to.stride, from.at += from.stride) memcpy(to.at, from.at, size);
  else if (size > 64)
    copy_ends(to, from, count, size, 64);
  else if (size > 32)
    copy_ends(to, from, count, size, 32);
  else if (size >= 16)
    copy_ends(to, from, count, size, 16);
  else if (size >= 8)
    copy_ends(to, from, count, size, 8);
  else if (size >= 4)
    copy_ends(to, from, count, size, 4);
  else if (size >= 2)
    copy_ends(to, from, count, size, 2);
  else
    copy_ends(to, from, count, 1, 1);
}

static void zero(column to, size_t count, size_t size) {
  static const char zeros[128];
  if (size <= sizeof zeros) copy(to, (column){(char *)zeros, 0}, count, size);
  for (; size > sizeof zeros && count--; to.at += to.stride) memset(to.at, 0, size);
}

static void save_texts(column file, column memory, size_t count, size_t size) {
  zero(file, count, size);
  for (; count--; file.at += file.stride, memory.at += memory.stride) {
    const char *end = memchr(memory.at, 0, size);
    memcpy(file.at, memory.at, end ? (size_t)(end - memory.at) : size);
  }
}

static void move(const alb_op *op, rows batch, pass what) {
  column memory = {batch.memory + op->memory, batch.memory_stride},
         file = {batch.file + op->file, batch.file_stride};
  if (op->kind == ALB_OP_BLANK && what == SAVING) zero(file, batch.count, op->size);
  if (op->kind == ALB_OP_CLEAR && what == LOADING) zero(memory, batch.count, op->size);
  if (op->kind == ALB_OP_COPY && what == SAVING) copy(file, memory, batch.count, op->size);
  if (op->kind == ALB_OP_TEXT && what == SAVING) save_texts(file, memory, batch.count, op->size);
  if (op->kind <= ALB_OP_TEXT && what == LOADING) copy(memory, file, batch.count, op->size);
  for (; op->kind == ALB_OP_BITS && batch.count--;
       file.at += file.stride, memory.at += memory.stride) {
    if (what == SAVING)
      alb_store_integer(op->type, file.at, alb_load_field(op->field, memory.at));
    else
      alb_store_field(op->field, memory.at, alb_load_integer(op->type, file.at));
  }
}

/* Adding one to an exponent of all ones carries into the sign. This takes two floats at a time. */
static bool are_finite(const alb_op *op, column file, size_t count) {
  bool is_wide = op->type->size == sizeof(double);
  uint64_t exponent = is_wide ? UINT64_C(0x7FF0000000000000) : UINT64_C(0x7F8000007F800000);
  uint64_t one = exponent & ~(exponent << 1), carries = 0;
  size_t size = op->size * op->type->size;
  if (size < 8) {
    for (; count--; file.at += file.stride)
      carries |= (ALB_LOAD(uint32_t, file.at) & exponent) + one;
    return !(carries & exponent << 1 & ~exponent);
  }
  for (; count--; file.at += file.stride) {
    for (size_t i = 0; i + 8 < size; i += 8)
      carries |= (ALB_LOAD(uint64_t, file.at + i) & exponent) + one;
    carries |= (ALB_LOAD(uint64_t, file.at + size - 8) & exponent) + one;
  }
  return !(carries & exponent << 1 & ~exponent);
}

static ALB_INLINE int64_t integer_at(const alb_type *type, const char *at) {
  if (type->size == 4)
    return type->is_signed ? (int64_t)ALB_LOAD(int32_t, at) : (int64_t)ALB_LOAD(uint32_t, at);
  return type->size == 1 && !type->is_signed ? (unsigned char)*at : alb_load_integer(type, at);
}

static ALB_INLINE bool is_allowed(const alb_op *op, alb_op_kind kind, const alb_type *type,
                                  const char *at) {
  if (kind == ALB_OP_REALS) {
    double value = type->size == sizeof(float) ? ALB_LOAD(float, at) : ALB_LOAD(double, at);
    return ALB_LIKELY(value >= op->reals.min && value <= op->reals.max) || value == 0;
  }
  int64_t value = integer_at(type, at);
  if (kind == ALB_OP_INTEGERS)
    return ALB_LIKELY((uint64_t)value - op->integers.min <= op->integers.span) || !value;
  return ((uint64_t)value < type->count && type->fields[value].value == value) || !value ||
         alb_enum_allows(type, value);
}

static ALB_INLINE bool are_allowed(const alb_op *op, alb_op_kind kind, column file, size_t count) {
  for (size_t k = 0; k < op->size; k++, file.at += op->type->size)
    for (size_t i = 0; i < count; i++)
      if (!is_allowed(op, kind, op->type, file.at + i * file.stride)) return false;
  return true;
}

static bool check(const alb_op *op, rows batch) {
  column file = {batch.file + op->file, batch.file_stride};
  for (size_t i = 0; op->kind == ALB_OP_TEXT && i < batch.count; i++)
    if (file.at[i * file.stride + op->size - 1]) return false;
  switch (op->kind) {
  case ALB_OP_FINITE: return are_finite(op, file, batch.count);
  case ALB_OP_REALS: return are_allowed(op, ALB_OP_REALS, file, batch.count);
  case ALB_OP_INTEGERS: return are_allowed(op, ALB_OP_INTEGERS, file, batch.count);
  case ALB_OP_ENUMS: return are_allowed(op, ALB_OP_ENUMS, file, batch.count);
  default: return true;
  }
}

static rows some_rows(rows batch, size_t first, size_t count) {
  batch.memory += first * batch.memory_stride;
  batch.file += first * batch.file_stride;
  batch.count = count;
  return batch;
}

static ALB_INLINE bool serves(const alb_op *op, int64_t tag) {
  for (size_t i = 0; i < op->value_count; i++)
    if (op->values[i] == tag) return true;
  return false;
}

static void set_flags(const alb_op *op, rows batch) {
  for (size_t i = 0; i < batch.count; i++) {
    const char *tag = batch.memory + i * batch.memory_stride + op->tag_memory;
    if (serves(op,
               op->field->bit_width ? alb_load_field(op->field, tag) : integer_at(op->type, tag)))
      ((unsigned char *)batch.file)[i * batch.file_stride + op->file] |= op->flag;
  }
}

static ALB_INLINE bool has_flag(const alb_op *op, const rows *batch, size_t row) {
  return (unsigned char)batch->file[row * batch->file_stride + op->file] & op->flag;
}

static bool run_case(const alb_op *op, rows batch, pass what) {
  if (what == SAVING) set_flags(op, batch);
  for (size_t i = 0; what == CHECKING && i < batch.count; i++)
    if (has_flag(op, &batch, i) !=
        serves(op, integer_at(op->type, batch.file + i * batch.file_stride + op->tag_file)))
      return false;
  for (size_t first = 0, end = 0; end < batch.count; first = ++end) {
    while (end < batch.count && has_flag(op, &batch, end)) end++;
    if (end > first && !run(op + 1, op->inner, some_rows(batch, first, end - first), what))
      return false;
  }
  return true;
}

static bool run_loop(const alb_op *op, rows batch, pass what) {
  for (size_t i = 0; i < batch.count; i++) {
    rows row = some_rows(batch, i, 1);
    rows elements = {row.memory + op->memory, row.file + op->file, op->type->size, op->file_stride,
                     op->size};
    if (!run(op + 1, op->inner, elements, what)) return false;
  }
  return true;
}

static bool run(const alb_op *op, size_t count, rows batch, pass what) {
  for (const alb_op *end = op + count; op < end; op++) {
    if (op->kind == ALB_OP_CASE || op->kind == ALB_OP_LOOP) {
      if (!(op->kind == ALB_OP_CASE ? run_case : run_loop)(op, batch, what)) return false;
      op += op->inner;
    } else if (what == CHECKING) {
      if (!check(op, batch)) return false;
    } else if (op->kind < ALB_OP_CASE) {
      move(op, batch, what);
    }
  }
  return true;
}

static rows batch_from(const alb_plan *plan, const char *memory, const char *file, size_t done,
                       size_t count) {
  rows all = {(char *)memory, (char *)file, plan->memory_stride, plan->file_stride, count};
  return some_rows(all, done, count - done < plan->batch ? count - done : plan->batch);
}

size_t alb_plan_save(const alb_plan *plan, const char *memory, char *file, size_t count) {
  for (size_t done = 0; done < count; done += plan->batch) {
    rows batch = batch_from(plan, memory, file, done, count);
    run(plan->ops, plan->count, batch, SAVING);
    if (!run(plan->ops, plan->count, batch, CHECKING)) return done;
  }
  return count;
}

/* As alb_run_init, but it walks the type once for all of them. */
static void init_column(const alb_type *type, column values, size_t count) {
  for (size_t i = 0; i < type->count; i++) {
    const alb_field *field = type->kind == ALB_KIND_ARRAY ? NULL : &type->fields[i];
    const alb_type *part = field ? field->type : type->target;
    if ((part->traits & ALB_TRAIT_INIT) && !(field && (field->roles & ALB_ROLE_OVERLAPS)))
      init_column(part,
                  (column){values.at + (field ? field->offset : i * part->size), values.stride},
                  count);
  }
  const alb_function *init = type->init;
  bool is_direct = init && init->address && init->signature->thunk &&
                   init->signature->target->kind == ALB_KIND_VOID;
  for (; init && count--; values.at += values.stride) {
    if (is_direct)
      init->signature->thunk(init->address, NULL, (void *[]){(void *)&values.at});
    else
      alb_invoke_hook(init, values.at);
  }
}

void alb_start_values(const alb_type *type, char *first, size_t count) {
  if (!count) return;
  memset(first, 0, count * type->size);
  if (type->traits & ALB_TRAIT_INIT) init_column(type, (column){first, type->size}, count);
}

size_t alb_plan_load(const alb_plan *plan, const alb_type *start, char *memory, const char *file,
                     size_t count) {
  for (size_t done = 0; done < count; done += plan->batch) {
    rows batch = batch_from(plan, memory, file, done, count);
    if (!run(plan->ops, plan->count, batch, CHECKING)) return done;
    if (start) alb_start_values(start, batch.memory, batch.count);
    run(plan->ops, plan->count, batch, LOADING);
  }
  return count;
}
