/* NAME.report.json: what was left out, and what Albedo cannot check without an annotation. */
#include "reflect/gen/emit/emit.h"
#include "reflect/gen/model/cxx.h"
#include "reflect/gen/model/script.h"
#include "reflect/registry/doubts.h"
#include "reflect/registry/name_guess.h"

/* The doubts about one declaration, each with the annotation that would settle it. */
typedef struct Doubts {
  alb_judge judge;
  List reasons, suggestions;
  bool bars_mods;
} Doubts;

static void doubt(Doubts *doubts, const char *reason, const char *advice) {
  list_add(&doubts->reasons, reason);
  list_add(&doubts->suggestions, advice);
}

static bool has_any(const Decl *decl, const char *spaced_names) {
  foreach (Word, word, decl->words)
    if (is_one_of(word->kind->name, spaced_names)) return true;
  return false;
}

/* ---- Functions, which the mod host judges by the same code ---- */

static bool has_word(const void *decl, alb_word word) { return find_word(decl, (int)word); }

/* `whole` is the struct that is passed. */
static void find_callbacks(const Type *type, const Type *whole, int depth, alb_value_facts *facts) {
  while (type->kind == ALB_KIND_ARRAY) type = resolve(type->target).type;
  const Type *callback = callback_of(type);
  const Decl *first = callback ? list_at(&callback->members, 0) : NULL;
  facts->holds_callback |= callback != NULL;
  for (const Type *self = whole; first && self; self = base_of(self))
    facts->has_behaviour |= pointee(type_of(first)) == self;
  if (!is_record(type) || depth == ALB_CALLBACK_DEPTH) return;
  foreach (Decl, field, type->members) find_callbacks(type_of(field), whole, depth + 1, facts);
}

static bool holds_array(const Type *type) {
  while (type->kind == ALB_KIND_ARRAY) type = resolve(type->target).type;
  if (!is_record(type) || type->has_finalizer) return false;
  foreach (Decl, field, type->members) {
    bool is_list = pointee(type_of(field)) && has_any(field, "len") && !has_any(field, "unowned");
    if (is_list || holds_array(type_of(field))) return true;
  }
  return false;
}

static alb_value_facts describe_value(const Decl *decl, const Type *type) {
  const Type *object = object_of(type), *target = pointee(type);
  alb_value_facts facts = {.name = decl->name,
                           .name_in_c = decl->c_name,
                           .object = object ? object->decl.name : NULL,
                           .source = decl,
                           .kind = type->kind,
                           .target = target ? target->kind : ALB_KIND_VOID,
                           .is_const = target && resolve(type->target).is_const,
                           .is_handle = object && is_handle(object),
                           .is_reference = type->is_reference || decl->is_this,
                           .holds_array = holds_array(type)};
  if (object) find_callbacks(object, object, 0, &facts);
  if (object && object->cxx && !object->standard) {
    facts.points_to_class = object->cxx->points_to_class;
    facts.points_to_text = object->cxx->points_to_text;
  }
  return facts;
}

/* `decl` has the words of the result. */
static void describe_call(const Decl *decl, const Type *signature, alb_call_facts *facts) {
  facts->name = own_name(decl->c_name);
  facts->is_constructor = is_call(decl, CALL_CONSTRUCTOR);
  facts->has_this = has_this(signature);
  facts->is_method = decl->role == ROLE_FUNCTION && (method_name(decl) || facts->has_this);
  facts->releases = decl->is_release;
  facts->is_variadic = signature->is_variadic;
  facts->count = signature->members.count;
  foreach (Decl, parameter, signature->members)
    facts->values[parameter_index] = describe_value(parameter, type_of(parameter));
  facts->values[facts->count] = describe_value(decl, resolve(signature->target).type);
}

static void describe_callback(const void *parameter, alb_call_facts *facts) {
  const Type *signature = callback_of(type_of(parameter));
  describe_call(&signature->decl, signature, facts);
}

static void tell(alb_judge *judge, const alb_doubt *found) {
  Doubts *doubts = (Doubts *)judge;
  doubt(doubts, format("%s", found->reason), format("%s", found->suggestion));
  doubts->bars_mods |= (found->origin & ALB_DOUBT_OF_GENERATOR) != 0;
}

static Doubts doubts_of_function(const Decl *function) {
  Doubts doubts = {.judge = {has_word, describe_callback, tell}};
  alb_call_facts facts;
  describe_call(function, type_of(function), &facts);
  alb_doubt_function(&doubts.judge, &facts);
  return doubts;
}

const char *doubt_flag(const Decl *function) {
  Doubts doubts = doubts_of_function(function);
  if (doubts.bars_mods) return "ALB_FUNCTION_UNCHECKED";
  return doubts.reasons.count ? "ALB_FUNCTION_DOUBTFUL" : NULL;
}

/* ---- Structs and unions ---- */

static void doubt_union(Doubts *doubts, const Type *record) {
  List names = {0};
  foreach (Decl, field, record->members)
    if (field->overlaps && !has_any(field, "when") && holds_pointer(type_of(field)))
      list_add(&names, field->name);
  if (names.count && record->members.count > 1)
    doubt(doubts, format("a union with no tag overlaps pointers: %s", join(&names, ", ")),
          "ALB(tag(field)) on the union, and ALB(when(VALUE)) on its members");
}

/* Whether scripts may set it to anything. */
static bool is_free_integer(const Decl *field) {
  return is_integer(type_of(field)) && !is_handle(type_of(field)) && !field->overlaps &&
         !is_read_only(field) && !field->is_operand && !has_any(field, "range") &&
         !resolve(field->type).is_const;
}

static bool is_free_count(const Decl *field) {
  return field && is_free_integer(field) && alb_is_count_name(field->c_name);
}

static bool may_be_many(const Decl *field) {
  const Type *type = type_of(field), *target = pointee(type);
  if (type->kind == ALB_KIND_ARRAY) return resolve(type->target).type->kind != ALB_KIND_CHAR;
  if (!target || target->kind == ALB_KIND_FUNCTION || target->kind == ALB_KIND_OPAQUE) return false;
  return !(is_record(target) || is_c_string(type)) || alb_sounds_like_many(field->c_name);
}

static void doubt_array(Doubts *doubts, const Type *record, size_t index) {
  const Decl *field = record->members.items[index], *count = list_at(&record->members, index + 1);
  if (has_any(field, "len terminated container userdata unowned indexed")) return;
  if (!is_free_count(count)) count = index ? record->members.items[index - 1] : NULL;
  if (!is_free_count(count)) count = NULL;
  bool is_flexible = type_of(field)->kind == ALB_KIND_ARRAY && !type_of(field)->count;
  if (is_flexible || (count && may_be_many(field)))
    doubt(doubts, format("'%s' may be an array of unknown length", field->name),
          format("'%s': ALB(len(%s))", field->name, count ? count->c_name : "n"));
}

static bool is_length_or_capacity(const Type *record, const Decl *field) {
  foreach (Decl, other, record->members)
    foreach (Word, word, other->words)
      if (word->sibling == field) return true;
  return false;
}

static void doubt_capacity(Doubts *doubts, const Type *record, size_t index) {
  const Decl *list = record->members.items[index], *best = NULL;
  const Word *length = find_word(list, ALB_WORD_LEN);
  if (!pointee(type_of(list)) || !length || !length->sibling || !has_any(list, "owned") ||
      has_any(list, "capacity"))
    return;
  ptrdiff_t length_index = 0;
  foreach (Decl, field, record->members)
    if (field == length->sibling) length_index = (ptrdiff_t)field_index;
  int best_score = 0;
  foreach (Decl, field, record->members) {
    if (!is_integer(type_of(field)) || is_length_or_capacity(record, field)) continue;
    ptrdiff_t at = (ptrdiff_t)field_index;
    int score = alb_capacity_score(&(alb_capacity_facts){
        field->name, list->name, length->sibling->name, at - (ptrdiff_t)index, at - length_index});
    if (score > best_score) best_score = score, best = field;
  }
  if (best)
    doubt(doubts, format("'%s' may be the capacity of '%s'", best->name, list->name),
          format("'%s': ALB(capacity(%s)), or ALB(capacity(%s)) if it has no spare room",
                 list->name, best->c_name, length->sibling->c_name));
}

static void doubt_stale_id(Doubts *doubts, const Decl *field) {
  const Type *type = type_of(field);
  while (type->kind == ALB_KIND_ARRAY || pointee(type)) type = resolve(type->target).type;
  if (is_handle(type) && type->is_destroyed && !find_word(&type->decl, ALB_WORD_HANDLE)->argument)
    doubt(doubts, format("nothing can tell whether the id in '%s' is stale", field->name),
          format("%s: ALB(handle(is_valid_function))", type->decl.name));
}

static void doubt_part(Doubts *doubts, const Decl *field) {
  const Type *type = type_of(field);
  if (pointee(type) && object_of(type) && !has_any(field, "owned unowned len container"))
    doubt(doubts, format("what '%s' points to may be freed with this struct", field->name),
          format("'%s': ALB(owned) or ALB(len(n)) if so, and else ALB(unowned)", field->name));
}

/* C finds the size of a resource's block somewhere, and most likely in these. */
static void doubt_sizes(Doubts *doubts, const Type *record) {
  const Decl *block = NULL;
  List sizes = {0};
  foreach (Decl, field, record->members) {
    const Type *type = type_of(field);
    if (pointee(type) && !object_of(type) && may_be_many(field) &&
        !has_any(field, "len terminated container userdata unowned"))
      block = field;
    if (is_free_integer(field)) list_add(&sizes, field->name);
  }
  if (block && sizes.count)
    doubt(doubts, format("the size of '%s' may depend on %s", block->name, join(&sizes, ", ")),
          format("'%s': ALB(len(...)), or ALB(readonly) on those fields", block->name));
}

static Doubts doubts_of_record(const Type *record) {
  Doubts doubts = {0};
  doubt_union(&doubts, record);
  foreach (Decl, field, record->members) {
    size_t before = doubts.reasons.count;
    doubt_array(&doubts, record, field_index);
    if (record->is_destroyed && !is_handle(record) && doubts.reasons.count == before)
      doubt_part(&doubts, field);
    doubt_capacity(&doubts, record, field_index);
    doubt_stale_id(&doubts, field);
  }
  if (record->is_destroyed && !is_handle(record) && !doubts.reasons.count)
    doubt_sizes(&doubts, record);
  return doubts;
}

/* ---- The file ---- */

static const char *entry(const Decl *decl, const char *reason, const char *more) {
  return format(
      "\n    {\"kind\": \"%s\", \"name\": %s, \"file\": %s, \"line\": %u, \"reason\": %s%s}",
      role_name(decl), quote_json(decl->callable ? full_name(decl) : qualified_name(decl)),
      quote_json(decl->place.label), decl->place.line, quote_json(reason), more);
}

static void add_unchecked(List *entries, const Decl *decl, Doubts doubts) {
  if (!doubts.reasons.count) return;
  const char *advice = format(", \"suggestion\": %s", quote_json(join(&doubts.suggestions, "; ")));
  list_add(entries, entry(decl, join(&doubts.reasons, "; "), advice));
}

static const char *array_of(const List *entries) {
  return entries->count ? format("[%s\n  ]", join(entries, ",")) : "[]";
}

const char *emit_report(const Module *module) {
  List skipped = {0}, unchecked = {0};
  foreach (Omission, omission, module->omissions)
    list_add(&skipped, entry(omission->decl, omission->reason, ""));
  foreach (Type, type, module->named_types)
    if (is_record(type)) add_unchecked(&unchecked, &type->decl, doubts_of_record(type));
  foreach (Decl, function, module->functions)
    add_unchecked(&unchecked, function, doubts_of_function(function));
  return format("{\n  \"module\": \"%s\",\n  \"functions\": {\"total\": %zu, \"bound\": %zu},\n"
                "  \"skipped\": %s,\n  \"unchecked\": %s\n}\n",
                module->name, module->function_total, module->functions.count, array_of(&skipped),
                array_of(&unchecked));
}
