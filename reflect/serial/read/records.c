/* Loads the fields of a struct or union, by name: tags first, then the rest, and lengths last. */
#include "reflect/object/match.h"
#include "reflect/object/union.h"
#include "reflect/serial/read/reader.h"

/* What the data has for one field. */
typedef struct given {
  alb_datum datum;
  size_t settled;           /* for a length or a capacity: what the arrays have made it */
  const alb_field *settler; /* NULL if none has */
  bool may_fail;            /* a migration reads it too, and sees to it if it does not fit here */
  bool is_late;             /* a likely capacity, which is loaded after its arrays */
} given;

typedef struct record_load {
  alb_reader *reader;
  const alb_cursor *place;
  const alb_field *via;
  const uint8_t *uses;
  alb_reading *reading;
  alb_step *step;
  size_t first; /* in `reader->given`, which moves as it grows */
  bool inherits, switched, has_lengths, has_formulas;
} record_load;

static size_t index_of(const alb_field *field) { return (size_t)(field - field->owner->fields); }

static given *given_for(const record_load *self, const alb_field *field) {
  return &ALB_ITEMS(given, self->reader->given)[self->first + index_of(field)];
}

static alb_step step_to(const record_load *self, const alb_field *field, const alb_datum *datum) {
  return (alb_step){.parent = self->step,
                    .name = field->name,
                    .line = datum->json ? datum->json->line : self->step->line,
                    .kind = ALB_STEP_FIELD};
}

static alb_cursor place_of(const record_load *self, const alb_field *field) {
  return alb_member_cursor(self->place, field, self->uses[index_of(field)]);
}

static bool is_live(const record_load *self, const alb_field *field) {
  return self->place->is_raw || alb_is_live(field, self->via, self->place->at);
}

static bool is_envelope_key(const alb_item *item) {
  static const char *const keys[] = {"$type", "$version", "$albedo", "$versions", "$objects"};
  for (size_t i = 0; item->key[0] == '$' && i < sizeof keys / sizeof *keys; i++)
    if (alb_spells(item->key, item->key_length, keys[i])) return true;
  return false;
}

static bool pass_over(const record_load *self, const alb_item *item, const char *why) {
  if (self->reading->is_for_old || !self->reader->job->options.warn) return true;
  alb_step step = {.parent = self->step,
                   .name = item->key,
                   .line = alb_line_of(&item->value),
                   .kind = ALB_STEP_FIELD};
  const alb_type *type = self->reading->new_type;
  return alb_job_warn(self->reader->job, &step, type, alb_hash(item->key, item->key_length),
                      "not loaded: %s %s", type->name, why);
}

/* A migration loads a field into both the old struct and the new. For a field that owns more data,
   that would double the graph at each level. */
static bool is_heavy(const alb_field *field) {
  bool is_string = alb_points_to(field->type, ALB_KIND_CHAR);
  return alb_is_sequence(field) || (field->type->traits & (ALB_TRAIT_OWNS | ALB_TRAIT_LENGTH)) ||
         (alb_has(field, ALB_WORD_OWNED) && !is_string);
}

static bool is_shared(const alb_job *job, const alb_field *field, const alb_field *old) {
  return field && old && is_heavy(field) && !(old->owner->traits & ALB_TRAIT_MOVE) &&
         !alb_is_left_out(job, field) && alb_same_type(field->type, old->type) &&
         !((field->roles | old->roles) & ALB_ROLE_OVERLAPS) &&
         alb_has(field, ALB_WORD_LEN) == alb_has(old, ALB_WORD_LEN) &&
         !field->length == !old->length && alb_same_formula(field->formula, old->formula) &&
         field->value == old->value && field->container == old->container;
}

/* A member of a C++ class cannot be shared by copying its bytes, so it is loaded into both. */
static bool is_loaded_twice(const alb_field *field, const alb_field *old) {
  return (old->owner->traits & ALB_TRAIT_MOVE) && alb_same_type(field->type, old->type);
}

static bool share(const record_load *self, const alb_field *field, const alb_field *old) {
  alb_shared_field *shared = alb_job_allocate(self->reader->job, sizeof *shared, 1);
  if (!shared) return false;
  *shared = (alb_shared_field){field, old, self->reading->shared};
  self->reading->shared = shared;
  return true;
}

/* Data mostly comes in the order of the fields. */
static const alb_field *match(const alb_type *type, const alb_item *item, const alb_field *last) {
  size_t next = last && last->owner == type ? index_of(last) + 1 : 0;
  if (next < type->count && alb_spells(item->key, item->key_length, type->fields[next].name))
    return &type->fields[next];
  return alb_match_field(type, item->key, item->key_length);
}

static bool sort_item(record_load *self, const alb_item *item, const alb_field **last) {
  alb_job *job = self->reader->job;
  const alb_reading *reading = self->reading;
  const alb_type *type = self->place->type,
                 *outermost = reading->is_for_old ? reading->old_type : reading->new_type;
  const alb_field *newer = *last = match(reading->new_type, item, *last);
  const alb_field *older = reading->old_type ? match(reading->old_type, item, NULL) : NULL,
                  *field = reading->is_for_old ? older : newer;
  if (!field)
    return type != outermost || older || is_envelope_key(item) ||
           pass_over(self, item, "has no such field");
  self->inherits |= field->owner != type && alb_derives_from(type, field->owner);
  if (field->owner != type) return true;
  alb_use use = self->uses[index_of(field)];
  if (use == ALB_USE_LEFT_OUT) return older || pass_over(self, item, "does not save this field");
  if (reading->is_for_old && is_shared(job, newer, older)) return share(self, newer, older);
  if (!reading->is_for_old && older &&
      (use == ALB_USE_DERIVED ||
       (is_heavy(field) && !is_shared(job, newer, older) && !is_loaded_twice(newer, older))))
    return true;
  given *entry = given_for(self, field);
  alb_step step = step_to(self, field, &item->value);
  if (entry->datum.kind) return alb_job_fail(job, &step, "it is given twice");
  if (use == ALB_USE_AMBIGUOUS)
    return alb_job_fail(job, &step,
                        "it is in a union with a pointer or a length, which needs `tag(field)`");
  entry->datum = item->value;
  entry->may_fail =
      !reading->is_for_old && older && (!is_heavy(field) || is_loaded_twice(field, older));
  return true;
}

/* A field that seems to be an array's capacity *claims* that much room. This finds what it will
   claim once it is loaded. */
static bool read_claim(record_load *self, const alb_field *array, alb_extent *extent) {
  const alb_field *field = array->likely_capacity;
  if (!field) return true;
  given entry = *given_for(self, field);
  alb_cursor place = place_of(self, field);
  alb_step step = step_to(self, field, &entry.datum);
  char next[2 * sizeof(int64_t)] = {0};
  bool is_given = entry.datum.kind && !entry.may_fail;
  if (is_given && !(alb_open_datum(&self->reader->document, &entry.datum, &step) &&
                    alb_read_scalar(self->reader, &place, &entry.datum, next, &step)))
    return false;
  int64_t claimed = alb_load_field(field, is_given ? next : place.at);
  extent->claimed = claimed > 0 ? (size_t)claimed : 0;
  return true;
}

/* Makes the claim true. It is cut to the length if the block has less room. If the data does not
   give it, it grows with the array. */
static bool settle_claim(record_load *self, const alb_field *array, size_t claimed,
                         const alb_extent *extent, const alb_step *step) {
  given *entry = claimed ? given_for(self, array->likely_capacity) : NULL;
  if (!entry || (extent->claimed && (entry->datum.kind || claimed >= extent->count))) return true;
  entry->settler = array;
  entry->settled = extent->count;
  return extent->claimed ||
         alb_job_warn(self->reader->job, step, array, 0,
                      "%s seems to be its capacity, and %zu is too large: it is now %zu",
                      array->likely_capacity->name, claimed, extent->count);
}

static bool settle(record_load *self, const alb_field *array, const alb_extent *extent,
                   const alb_step *step) {
  if (array->formula) given_for(self, array)->settled = extent->count;
  if (!array->length) return true;
  given *length = given_for(self, array->length);
  if (extent->has_new_block && array->capacity)
    *given_for(self, array->capacity) =
        (given){given_for(self, array->capacity)->datum, extent->count, array, false, false};
  if (extent->is_null && (array->length->roles & ALB_ROLE_SHARED_LENGTH)) return true;
  if (length->settler && length->settled != extent->count)
    return alb_job_fail(self->reader->job, step,
                        "it has %zu elements and %s has %zu, but %s counts both", extent->count,
                        length->settler->name, length->settled, array->length->name);
  length->settler = array;
  length->settled = extent->count;
  return true;
}

static bool load_array(record_load *self, const alb_cursor *place, alb_datum *datum,
                       alb_extent *extent, alb_step *step) {
  size_t claimed = extent->claimed;
  return alb_load_counted(self->reader, place, datum, extent, step) &&
         settle(self, place->field, extent, step) &&
         settle_claim(self, place->field, claimed, extent, step);
}

static bool load_tag(record_load *self, const alb_cursor *tag, alb_datum *datum, alb_step *step) {
  alb_reader *reader = self->reader;
  char next[2 * sizeof(int64_t)] = {0};
  if (!alb_open_datum(&reader->document, datum, step) ||
      !alb_read_scalar(reader, tag, datum, next, step))
    return false;
  int64_t value = alb_load_field(tag->field, next);
  if (value == alb_load_field(tag->field, tag->at)) return true;
  self->switched |= alb_switches_members(tag, value);
  return alb_write_tag(&reader->edit, tag, value);
}

static bool load_field(record_load *self, const alb_cursor *place, alb_datum *datum,
                       alb_step *step) {
  const alb_field *field = place->field;
  alb_extent extent = {0};
  if (!is_live(self, field))
    return alb_job_fail(self->reader->job, step, "it is not the member that %s says is in use",
                        alb_tag_of(field, self->via)->name);
  if ((field->roles & ALB_ROLE_TAG) && !place->is_raw) return load_tag(self, place, datum, step);
  if (!alb_has(field, ALB_WORD_LEN) || field->element)
    return alb_load_value(self->reader, place, datum, step);
  return read_claim(self, field, &extent) && load_array(self, place, datum, &extent, step);
}

static bool try_field(record_load *self, const alb_cursor *place, alb_datum *datum,
                      alb_step *step) {
  alb_reader *reader = self->reader;
  alb_reader before = *reader;
  size_t depth = reader->job->depth;
  if (!(place->type->traits & ALB_TRAIT_MOVE) &&
      !alb_keep_bytes(&reader->edit, place->at, alb_field_extent(place->field), place->is_fresh))
    return false;
  bool loaded = load_field(self, place, datum, step);
  reader->document.budget = before.document.budget;
  if (loaded || reader->job->error.status != ALB_ERROR_DATA) return loaded;
  alb_undo_to(&reader->edit, alb_mark(&before.edit));
  reader->links.length = before.links.length;
  reader->hooks.length = before.hooks.length;
  reader->job->depth = depth;
  reader->job->error.status = ALB_OK;
  return true;
}

/* An array whose `len` is arithmetic goes before the fields that still give its old length. */
typedef enum turn { TURN_TAGS, TURN_FORMULAS, TURN_OTHERS } turn;

static turn turn_of(const alb_field *field) {
  return field->roles & ALB_ROLE_TAG ? TURN_TAGS : field->formula ? TURN_FORMULAS : TURN_OTHERS;
}

static bool load_entry(record_load *self, const alb_field *field) {
  given entry = *given_for(self, field);
  alb_cursor place = place_of(self, field);
  alb_step step = step_to(self, field, &entry.datum);
  return (entry.may_fail ? try_field : load_field)(self, &place, &entry.datum, &step);
}

static bool load_given(record_load *self, turn now) {
  const alb_type *type = self->place->type;
  for (const alb_field *field = type->fields; field < type->fields + type->count; field++) {
    self->has_lengths |= field->length != NULL;
    if (field->likely_capacity && !self->place->is_raw)
      given_for(self, field->likely_capacity)->is_late = true;
    self->has_formulas |= field->formula != NULL;
    if (field->formula && now == TURN_FORMULAS)
      given_for(self, field)->settled = alb_length_in_use(field, self->place->at + field->offset);
    if (turn_of(field) != now || !given_for(self, field)->datum.kind ||
        self->uses[index_of(field)] == ALB_USE_DERIVED || given_for(self, field)->is_late)
      continue;
    if (!load_entry(self, field)) return false;
  }
  return true;
}

/* An array that the data lacks must still be as long as its length now says. */
static bool follow_length(record_load *self, const alb_field *array) {
  const given *length = given_for(self, array->length);
  alb_cursor place = place_of(self, array);
  alb_datum absent = {0};
  alb_step step = step_to(self, array, &absent);
  uint64_t old = alb_length_of(array, self->place->at);
  alb_extent extent = {.count = length->settler ? length->settled : old};
  bool is_null = array->type->kind == ALB_KIND_POINTER && !alb_load_pointer(place.at);
  if (!read_claim(self, array, &extent)) return false;
  bool claims_more = extent.claimed &&
                     extent.claimed > alb_likely_room_of(array, self->place->at) &&
                     (!is_null || self->uses[index_of(array)] == ALB_USE_SAVED);
  if (!claims_more && (is_null ? !extent.count || !(length->settler || self->switched) ||
                                     self->uses[index_of(array)] != ALB_USE_SAVED
                               : extent.count == old))
    return true;
  return load_array(self, &place, &absent, &extent, &step);
}

static bool has_elements(const record_load *self, const alb_field *length) {
  const alb_type *type = self->place->type;
  for (const alb_field *array = type->fields; array < type->fields + type->count; array++)
    if (array->length == length && is_live(self, array) &&
        (!given_for(self, array)->datum.kind || array->type->kind == ALB_KIND_ARRAY ||
         alb_load_pointer(self->place->at + array->offset)))
      return true;
  return false;
}

static bool write_derived(record_load *self, const alb_field *field) {
  alb_reader *reader = self->reader;
  given entry = *given_for(self, field);
  alb_cursor place = place_of(self, field);
  alb_step step = step_to(self, field, &entry.datum);
  alb_scalar_rules rules = alb_field_rules(field, ALB_AS_LOADING);
  bool is_length = field->roles & ALB_ROLE_LENGTH,
       is_emptied =
           !entry.settler && (field->roles & ALB_ROLE_SHARED_LENGTH) && !has_elements(self, field);
  if ((entry.settler || is_emptied) &&
      !(alb_keep_bytes(&reader->edit, place.at, alb_field_extent(field), place.is_fresh) &&
        alb_job_check(
            reader->job, &step,
            alb_write_number(&rules, alb_unsigned(entry.settled), place.at, &reader->job->error))))
    return false;
  if (!entry.datum.kind || !is_length) return true;
  char stated[2 * sizeof(int64_t)] = {0};
  if (!alb_open_datum(&reader->document, &entry.datum, &step) ||
      !alb_read_scalar(reader, &place, &entry.datum, stated, &step))
    return false;
  return alb_load_field(field, stated) == alb_load_field(field, place.at) ||
         alb_job_fail(
             reader->job, &step,
             "it is %lld, but there are %lld elements: it follows from them, and can be left out",
             (long long)alb_load_field(field, stated), (long long)alb_load_field(field, place.at));
}

static bool load_lengths(record_load *self) {
  const alb_type *type = self->place->type;
  for (const alb_field *field = type->fields; field < type->fields + type->count; field++)
    if (field->length && !given_for(self, field)->datum.kind &&
        self->uses[index_of(field)] != ALB_USE_AMBIGUOUS && is_live(self, field) &&
        !follow_length(self, field))
      return false;
  for (const alb_field *field = type->fields; field < type->fields + type->count; field++)
    if ((field->roles & (ALB_ROLE_LENGTH | ALB_ROLE_CAPACITY)) && is_live(self, field) &&
        !write_derived(self, field))
      return false;
  for (const alb_field *field = type->fields; field < type->fields + type->count; field++) {
    const given *entry = given_for(self, field);
    if (entry->is_late && (entry->settler ? !write_derived(self, field)
                                          : entry->datum.kind && !load_entry(self, field)))
      return false;
  }
  return true;
}

static bool check_formulas(const record_load *self) {
  const alb_type *type = self->place->type;
  for (const alb_field *array = type->fields; array < type->fields + type->count; array++) {
    if (!array->formula || !is_live(self, array)) continue;
    const given *entry = given_for(self, array);
    int64_t wanted = alb_formula_of_fields(array->formula, self->place->at);
    bool is_null =
        array->type->kind == ALB_KIND_POINTER && !alb_load_pointer(self->place->at + array->offset);
    if (is_null || wanted == (int64_t)entry->settled) continue;
    alb_step step = step_to(self, array, &entry->datum);
    return alb_job_fail(self->reader->job, &step, "it has %zu elements, but its length is %lld",
                        entry->settled, (long long)wanted);
  }
  return true;
}

static bool load_own_fields(record_load *self, const alb_datum *datum) {
  const alb_field *last = NULL;
  for (alb_item item = {0}; alb_next_item(datum, &item);)
    if (!sort_item(self, &item, &last)) return false;
  return load_given(self, TURN_TAGS) && (!self->has_formulas || load_given(self, TURN_FORMULAS)) &&
         load_given(self, TURN_OTHERS) &&
         (!self->has_lengths || self->place->is_raw || load_lengths(self)) &&
         (!self->has_formulas || self->place->is_raw || check_formulas(self));
}

bool alb_load_members(alb_reader *reader, const alb_cursor *record, const alb_datum *datum,
                      alb_reading *reading, alb_step *step) {
  alb_job *job = reader->job;
  const alb_type *type = record->type;
  const alb_field *via = alb_tagged_union(record->field);
  const alb_form *form = alb_fields_form(job, type, via, record->is_raw);
  if (!form || !alb_job_enter(job, step)) return false;
  record_load self = {
      reader,           record, via, form->uses, reading, step, ALB_COUNT(given, reader->given),
      .inherits = false};
  reader->given.memory = &job->registry->memory;
  char *room = alb_text_extend(&reader->given, type->count * sizeof(given));
  if (!room) return alb_job_out_of_memory(job);
  memset(room, 0, type->count * sizeof(given));
  bool loaded = load_own_fields(&self, datum);
  reader->given.length = self.first * sizeof(given);
  job->depth--;
  if (!loaded || !self.inherits) return loaded;
  alb_cursor base = alb_member_cursor(record, type->fields, form->uses[0]);
  return form->uses[0] == ALB_USE_LEFT_OUT || alb_load_members(reader, &base, datum, reading, step);
}
