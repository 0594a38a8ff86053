/* Runs the ops of an alb_batch. There are none on big-endian machines, so numbers are copied as
   they are. */
#include "reflect/serial/format/batch.h"

enum { MAX_PICKED = 64, CACHE_LINE = 64 };

typedef enum pass { SAVING, CHECKING, LOADING } pass;

/* Values side by side, in memory and in the file: the first `count`, or those that are `picked`. */
typedef struct rows {
  char *memory, *file;
  size_t memory_stride, file_stride, count;
  const uint32_t *picked;
} rows;

typedef struct column {
  char *at;
  size_t stride;
} column;

static bool run(const alb_op *op, size_t count, const rows *part, pass what);

static ALB_INLINE size_t row_at(const uint32_t *picked, size_t i) { return picked ? picked[i] : i; }

static ALB_INLINE char *cell(column of, size_t row) { return of.at + row * of.stride; }

/* A call of memcpy costs more than a short copy does, so this makes two that may overlap. */
static ALB_INLINE void copy_ends(column to, column from, rows part, size_t size, size_t piece) {
  for (size_t i = 0; i < part.count; i++) {
    size_t row = row_at(part.picked, i);
    memcpy(cell(to, row), cell(from, row), piece);
    memcpy(cell(to, row) + size - piece, cell(from, row) + size - piece, piece);
  }
}

static void copy(column to, column from, const rows *part, size_t size) {
  if (to.stride == size && from.stride == size && !part->picked)
    memcpy(to.at, from.at, part->count * size);
  else if (size > 128)
    for (size_t i = 0; i < part->count; i++)
      memcpy(cell(to, row_at(part->picked, i)), cell(from, row_at(part->picked, i)), size);
  else if (size > 64)
    copy_ends(to, from, *part, size, 64);
  else if (size > 32)
    copy_ends(to, from, *part, size, 32);
  else if (size >= 16)
    copy_ends(to, from, *part, size, 16);
  else if (size >= 8)
    copy_ends(to, from, *part, size, 8);
  else if (size >= 4)
    copy_ends(to, from, *part, size, 4);
  else if (size >= 2)
    copy_ends(to, from, *part, size, 2);
  else
    copy_ends(to, from, *part, 1, 1);
}

static void zero(column to, const rows *part, size_t size) {
  static const char zeros[128];
  if (size <= sizeof zeros) copy(to, (column){(char *)zeros, 0}, part, size);
  for (size_t i = 0; size > sizeof zeros && i < part->count; i++)
    memset(cell(to, row_at(part->picked, i)), 0, size);
}

static void move_one(const alb_op *op, char *memory, char *file, pass what) {
  if (op->kind == ALB_OP_TEXT)
    strncpy(file, memory, op->size); /* which zeroes the rest */
  else if (what == SAVING)
    alb_store_integer(op->type, file, alb_load_field(op->field, memory));
  else
    alb_store_field(op->field, memory, alb_load_integer(op->type, file));
}

static void move(const alb_op *op, const rows *part, pass what) {
  column memory = {part->memory + op->memory, part->memory_stride},
         file = {part->file + op->file, part->file_stride};
  if (op->kind == ALB_OP_BLANK && what == SAVING) zero(file, part, op->size);
  if (op->kind == ALB_OP_CLEAR && what == LOADING) zero(memory, part, op->size);
  if (op->kind == ALB_OP_COPY && what == SAVING) copy(file, memory, part, op->size);
  if (op->kind <= ALB_OP_TEXT && what == LOADING) copy(memory, file, part, op->size);
  if (op->kind != ALB_OP_BITS && (op->kind != ALB_OP_TEXT || what != SAVING)) return;
  for (size_t i = 0; i < part->count; i++)
    move_one(op, cell(memory, row_at(part->picked, i)), cell(file, row_at(part->picked, i)), what);
}

/* Adding one to an exponent of all ones carries into the sign. This takes two floats at a time. */
static bool are_finite(const alb_op *op, column file, rows part) {
  bool is_wide = op->type->size == sizeof(double);
  uint64_t exponent = is_wide ? UINT64_C(0x7FF0000000000000) : UINT64_C(0x7F8000007F800000);
  uint64_t one = exponent & ~(exponent << 1), carries = 0;
  size_t size = op->size * op->type->size;
  for (size_t i = 0; i < part.count; i++) {
    const char *at = cell(file, row_at(part.picked, i));
    for (size_t k = 0; k + 8 < size; k += 8)
      carries |= (ALB_LOAD(uint64_t, at + k) & exponent) + one;
    carries |=
        ((size < 8 ? ALB_LOAD(uint32_t, at) : ALB_LOAD(uint64_t, at + size - 8)) & exponent) + one;
  }
  return !(carries & exponent << 1 & ~exponent);
}

static ALB_INLINE int64_t integer_at(const alb_type *type, const char *at) {
  if (type->size == 4)
    return type->is_signed ? (int64_t)ALB_LOAD(int32_t, at) : (int64_t)ALB_LOAD(uint32_t, at);
  return type->size == 1 && !type->is_signed ? (unsigned char)*at : alb_load_integer(type, at);
}

static ALB_INLINE bool is_allowed(const alb_op *op, alb_op_kind kind, const char *at) {
  const alb_type *type = op->type;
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

static ALB_INLINE bool are_allowed(const alb_op *op, alb_op_kind kind, column file, rows part) {
  for (size_t k = 0; k < op->size; k++, file.at += op->type->size)
    for (size_t i = 0; i < part.count; i++)
      if (!is_allowed(op, kind, cell(file, row_at(part.picked, i)))) return false;
  return true;
}

static bool check(const alb_op *op, const rows *part) {
  column file = {part->file + op->file, part->file_stride};
  for (size_t i = 0; op->kind == ALB_OP_TEXT && i < part->count; i++)
    if (cell(file, row_at(part->picked, i))[op->size - 1]) return false;
  switch (op->kind) {
  case ALB_OP_FINITE: return are_finite(op, file, *part);
  case ALB_OP_REALS: return are_allowed(op, ALB_OP_REALS, file, *part);
  case ALB_OP_INTEGERS: return are_allowed(op, ALB_OP_INTEGERS, file, *part);
  case ALB_OP_ENUMS: return are_allowed(op, ALB_OP_ENUMS, file, *part);
  default: return true;
  }
}

static ALB_INLINE bool serves(const alb_op *op, int64_t tag) {
  bool found = false;
  for (size_t i = 0; i < op->value_count; i++) found |= op->values[i] == tag;
  return found;
}

/* The members of a tagged union: the cases from `first` to `end`, which share a tag. Rows are
   picked with no branch, since tags come in no order that a processor could predict. */
static bool run_cases(const alb_op *first, const alb_op *end, rows part, pass what) {
  uint32_t all[MAX_PICKED], picked[MAX_PICKED];
  int64_t tags[MAX_PICKED];
  column memory = {part.memory + first->tag_memory, part.memory_stride},
         file = {part.file + first->tag_file, part.file_stride};
  for (size_t i = 0; i < part.count; i++) {
    all[i] = (uint32_t)row_at(part.picked, i);
    const char *tag = cell(what == SAVING ? memory : file, all[i]);
    tags[i] = what == SAVING && first->field->bit_width ? alb_load_field(first->field, tag)
                                                        : integer_at(first->type, tag);
  }
  for (const alb_op *op = first; op < end; op += 1 + op->inner) {
    rows active = {part.memory, part.file, part.memory_stride, part.file_stride, 0, picked};
    column flags = {part.file + op->file, part.file_stride};
    alb_op own = *op; /* a local copy, which the writes below cannot alias */
    bool is_wrong = false;
    for (size_t i = 0; i < part.count; i++) {
      bool is_active = own.value_count == 1 ? tags[i] == own.values[0] : serves(&own, tags[i]);
      picked[active.count] = all[i];
      active.count += is_active;
      if (what == CHECKING)
        is_wrong |= is_active == !((unsigned char)*cell(flags, all[i]) & own.flag);
    }
    for (size_t i = 0; what == SAVING && i < active.count; i++)
      *(unsigned char *)cell(flags, picked[i]) |= own.flag;
    if (is_wrong || (active.count && !run(op + 1, op->inner, &active, what))) return false;
  }
  return true;
}

static rows some_rows(rows part, size_t first, size_t most) {
  part.count = part.count - first < most ? part.count - first : most;
  if (part.picked) {
    part.picked += first;
  } else {
    part.memory += first * part.memory_stride;
    part.file += first * part.file_stride;
  }
  return part;
}

/* Ops read one field of many values, an order that the processor does not prefetch well. Unless
   this is inlined, GCC takes it for a function that does nothing, and drops its calls. */
static ALB_INLINE void read_ahead(const rows *part, pass what) {
  const char *bytes = what == SAVING ? part->memory : part->file;
  size_t size = part->count * (what == SAVING ? part->memory_stride : part->file_stride);
  for (size_t i = 0; part->count > 1 && i < size; i += CACHE_LINE) ALB_PREFETCH(bytes + i);
}

static bool run_loop(const alb_op *op, const rows *part, pass what) {
  size_t most = alb_batch_size(op->type->size);
  for (size_t i = 0; i < part->count; i++) {
    size_t row = row_at(part->picked, i);
    rows all = {part->memory + row * part->memory_stride + op->memory,
                part->file + row * part->file_stride + op->file,
                op->type->size,
                op->file_stride,
                op->size,
                NULL};
    for (size_t first = 0; first < all.count; first += most) {
      rows elements = some_rows(all, first, most);
      if (all.count > most) read_ahead(&elements, what);
      if (!run(op + 1, op->inner, &elements, what)) return false;
    }
  }
  return true;
}

static bool run(const alb_op *op, size_t count, const rows *part, pass what) {
  for (const alb_op *end = op + count, *next; op < end; op = next) {
    next = op + 1;
    if (op->kind == ALB_OP_CASE) {
      for (next = op; next < end && next->kind == ALB_OP_CASE && next->tag_file == op->tag_file;)
        next += 1 + next->inner;
      for (size_t first = 0; first < part->count; first += MAX_PICKED)
        if (!run_cases(op, next, some_rows(*part, first, MAX_PICKED), what)) return false;
    } else if (op->kind == ALB_OP_LOOP) {
      if (!run_loop(op, part, what)) return false;
      next += op->inner;
    } else if (what == CHECKING) {
      if (!check(op, part)) return false;
    } else if (op->kind < ALB_OP_CASE) {
      move(op, part, what);
    }
  }
  return true;
}

static rows part_from(const alb_batch *batch, const char *memory, const char *file, size_t done,
                      size_t count) {
  rows all = {(char *)memory, (char *)file, batch->memory_stride, batch->file_stride, count, NULL};
  return some_rows(all, done, batch->most);
}

size_t alb_batch_save(const alb_batch *batch, const char *memory, char *file, size_t count) {
  for (size_t done = 0; done < count; done += batch->most) {
    rows part = part_from(batch, memory, file, done, count);
    read_ahead(&part, SAVING);
    run(batch->ops, batch->count, &part, SAVING);
    if (!run(batch->ops, batch->count, &part, CHECKING)) return done;
  }
  return count;
}

size_t alb_batch_check(const alb_batch *batch, const char *file, size_t count) {
  rows part = part_from(batch, file, file, 0, count); /* checks use no memory */
  read_ahead(&part, CHECKING);
  return run(batch->ops, batch->count, &part, CHECKING) ? part.count : 0;
}

void alb_batch_copy(const alb_batch *batch, char *memory, size_t stride, const char *file,
                    size_t count) {
  rows part = part_from(batch, memory, file, 0, count);
  part.memory_stride = stride;
  run(batch->ops, batch->count, &part, LOADING);
}

size_t alb_batch_load(const alb_batch *batch, const alb_type *start, char *memory, const char *file,
                      size_t count) {
  for (size_t done = 0, some; done < count; done += some) {
    char *values = memory + done * batch->memory_stride;
    some = alb_batch_check(batch, file + done * batch->file_stride, count - done);
    if (!some) return done;
    if (start) alb_construct_values(start, values, some, NULL);
    alb_batch_copy(batch, values, batch->memory_stride, file + done * batch->file_stride, some);
  }
  return count;
}
