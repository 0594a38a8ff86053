#include "reflect/serial/job.h"

typedef struct alb_memo_entry {
  const void *key, *value;
  uint64_t more;
} alb_memo_entry;

static alb_memo_entry *entry_for(const alb_memo *table, const void *key, uint64_t more) {
  for (size_t index = alb_spread(key, more), step = 1;; index += step++) {
    alb_memo_entry *entry = &table->entries[index & (table->capacity - 1)];
    if (!entry->key || (entry->key == key && entry->more == more)) return entry;
  }
}

void *alb_memo_find(const alb_memo *table, const void *key, uint64_t more) {
  return table->count ? (void *)entry_for(table, key, more)->value : NULL;
}

static bool grow(alb_job *job, alb_memo *table) {
  alb_memo grown = {.count = table->count, .capacity = table->capacity ? 2 * table->capacity : 32};
  grown.entries = alb_allocate(&job->registry->memory, grown.capacity * sizeof(alb_memo_entry));
  if (!grown.entries) return alb_job_out_of_memory(job);
  for (size_t i = 0; i < table->capacity; i++) {
    const alb_memo_entry *entry = &table->entries[i];
    if (entry->key) *entry_for(&grown, entry->key, entry->more) = *entry;
  }
  alb_memo_free(job, table);
  *table = grown;
  return true;
}

bool alb_memo_add(alb_job *job, alb_memo *table, const void *key, uint64_t more,
                  const void *value) {
  if (2 * table->count >= table->capacity && !grow(job, table)) return false;
  alb_memo_entry *entry = entry_for(table, key, more);
  table->count += !entry->key;
  *entry = (alb_memo_entry){key, value, more};
  return true;
}

void alb_memo_free(alb_job *job, alb_memo *table) {
  alb_free(&job->registry->memory, table->entries, table->capacity * sizeof(alb_memo_entry));
  *table = (alb_memo){0};
}
