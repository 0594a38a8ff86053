#include "reflect/registry/doubts.h"

#include <stdio.h>
#include <string.h>

#include "reflect/base/ascii.h"
#include "reflect/registry/name_guess.h"

enum { NAME_SIZE = 128 };

#define PRINT(buffer, ...) ((void)snprintf(buffer, sizeof(buffer), __VA_ARGS__))

/* ---- Counts ---- */

/* These are the names that version 0.1.0 took for counts. */
static bool was_count_name(const char *name) {
  return strcmp(name, "n") == 0 || strcmp(name, "len") == 0 || strcmp(name, "length") == 0 ||
         strncmp(name, "num", 3) == 0 || alb_ends_with(name, "count") ||
         alb_ends_with(name, "Count") || alb_ends_with(name, "_len");
}

static alb_doubt_origin count_name_origin(const char *name) {
  char small[NAME_SIZE];
  PRINT(small, "%s", name);
  for (char *at = small; *at; at++) *at = alb_to_lower(*at);
  return was_count_name(name)    ? ALB_DOUBT_OF_BOTH
         : was_count_name(small) ? ALB_DOUBT_OF_GENERATOR
                                 : ALB_DOUBT_NEW;
}

bool alb_is_count_name(const char *name) {
  return count_name_origin(name) ||
         alb_word_among(name,
                        "n len length num count cnt capacity cap max limit size sz nmemb nitems "
                        "nelem nelems nbytes");
}

/* ---- Parameters ---- */

static bool has(const alb_judge *judge, const alb_value_facts *value, alb_word word) {
  return judge->has(value->source, word);
}

static bool is_record(alb_kind kind) { return kind == ALB_KIND_STRUCT || kind == ALB_KIND_UNION; }

static bool points_to(const alb_value_facts *value, alb_kind kind) {
  return value->kind == ALB_KIND_POINTER && value->target == kind;
}

static bool is_text(const alb_value_facts *value) {
  return points_to(value, ALB_KIND_CHAR) && value->is_const;
}

static bool is_integer(alb_kind kind) { return kind == ALB_KIND_INT || kind == ALB_KIND_UINT; }

static bool is_receiver(const alb_call_facts *call, const alb_value_facts *value) {
  return call->is_method && value == call->values;
}

static const char *label(const alb_call_facts *call, const alb_value_facts *param,
                         char buffer[NAME_SIZE]) {
  if (*param->name)
    (void)snprintf(buffer, NAME_SIZE, "'%.100s'", param->name);
  else
    (void)snprintf(buffer, NAME_SIZE, "parameter %d", (int)(param - call->values) + 1);
  return buffer;
}

/* The integer that seems to count a pointer's elements. */
typedef struct counter {
  const alb_value_facts *value;
  alb_doubt_origin origin;
} counter;

/* `size` beside a ship or a text is more often the size of something else. */
static bool may_count(const alb_call_facts *call, const alb_value_facts *param,
                      const alb_value_facts *count) {
  bool is_number = is_integer(count->kind) || (count->kind == ALB_KIND_POINTER &&
                                               is_integer(count->target) && !is_text(param));
  if (!is_number || count->is_handle || !alb_is_count_name(count->name_in_c)) return false;
  bool is_near = count == param + 1 || count == param - 1;
  if (is_text(param))
    return is_near && (alb_word_among(count->name_in_c, "len length nbytes") ||
                       alb_is_listed(count->name_in_c, strlen(count->name_in_c), "size sz"));
  return alb_sounds_like_many(param->name_in_c) || (is_near && !is_receiver(call, param));
}

static counter counter_of(const alb_call_facts *call, const alb_value_facts *param) {
  const alb_value_facts *end = call->values + call->count;
  const alb_value_facts *near[] = {param + 1 < end ? param + 1 : NULL,
                                   param > call->values ? param - 1 : NULL};
  counter best = {0};
  for (int i = 0; i < 2; i++) {
    bool is_number = near[i] && is_integer(near[i]->kind) && !near[i]->is_handle;
    alb_doubt_origin origin = is_number ? count_name_origin(near[i]->name_in_c) : ALB_DOUBT_NEW;
    if (origin > best.origin) best = (counter){near[i], origin};
  }
  for (const alb_value_facts *other = param + 1; !best.value && other < end; other++)
    if (may_count(call, param, other)) best.value = other;
  for (const alb_value_facts *other = param; !best.value && other > call->values; other--)
    if (may_count(call, param, other - 1)) best.value = other - 1;
  return best;
}

/* An integer that is the `len` of another parameter says nothing of one output. */
static bool has_counted_parameter(const alb_judge *judge, const alb_call_facts *call) {
  for (size_t i = 0; i <= call->count; i++)
    if (has(judge, &call->values[i], ALB_WORD_LEN)) return true;
  return false;
}

static bool find_length_doubt(const alb_judge *judge, const alb_call_facts *call,
                              const alb_value_facts *param, counter *count) {
  if (param->kind != ALB_KIND_POINTER || param->is_reference ||
      param->target == ALB_KIND_FUNCTION || param->target == ALB_KIND_OPAQUE ||
      has(judge, param, ALB_WORD_LEN) || has(judge, param, ALB_WORD_TERMINATED) ||
      has(judge, param, ALB_WORD_USERDATA) || has(judge, param, ALB_WORD_DESTROYS))
    return false;
  *count = counter_of(call, param);
  bool is_one = is_record(param->target) || is_text(param);
  bool is_output = has(judge, param, ALB_WORD_OUT) || has(judge, param, ALB_WORD_INOUT);
  if (is_output) count->origin = ALB_DOUBT_NEW;
  if (!is_output && !is_one) count->origin = ALB_DOUBT_OF_BOTH;
  if (count->origin) return true;
  bool is_many = alb_sounds_like_many(param->name_in_c) && !alb_is_count_name(param->name_in_c);
  if (is_output) return count->value && is_many && !has_counted_parameter(judge, call);
  return count->value && (is_many || !has_counted_parameter(judge, call));
}

static bool doubt_length(const alb_judge *judge, const alb_call_facts *call,
                         const alb_value_facts *param, alb_doubt *doubt) {
  counter count;
  if (!find_length_doubt(judge, call, param, &count)) return false;
  char name[NAME_SIZE], length[2 * NAME_SIZE];
  label(call, param, name);
  PRINT(length, "ALB(len(%.100s))", count.value ? count.value->name_in_c : "n");
  bool is_array = count.value || param->is_const, is_void = param->target == ALB_KIND_VOID;
  const char *others = is_void ? " or ALB(userdata)" : "";
  if (!count.origin && !is_text(param)) others = ", or ALB(len(1)) if it is only one";
  doubt->origin = count.origin;
  PRINT(doubt->reason, "%s %s", name,
        is_void    ? "is a void * of unknown size"
        : is_array ? "may be an array of unknown length"
                   : "may be an output or an array");
  PRINT(doubt->suggestion, "%s: %s%s%s", name,
        is_void || is_array ? "" : "ALB(out), ALB(inout) or ", length, others);
  PRINT(doubt->need, "%s needs %s%s", name, length,
        is_void || is_array ? others : ", ALB(out) or ALB(inout)");
  return true;
}

static void doubt_extras(alb_judge *judge, const alb_call_facts *call) {
  if (!call->is_variadic || has(judge, &call->values[call->count], ALB_WORD_FORMAT)) return;
  const alb_value_facts *last = &call->values[call->count ? call->count - 1 : 0];
  const char *text = is_text(last) && *last->name_in_c ? last->name_in_c : "parameter";
  alb_doubt doubt = {ALB_DOUBT_OF_BOTH, "it is variadic, and has no format", "", ""};
  PRINT(doubt.suggestion, "ALB(format(%.100s)) if it follows printf's rules, or else a C wrapper",
        text);
  PRINT(doubt.need, "it is variadic, so it needs ALB(format(%.100s))", text);
  judge->tell(judge, &doubt);
}

void alb_doubt_parameters(alb_judge *judge, const alb_call_facts *signature) {
  alb_doubt doubt;
  for (size_t i = 0; i < signature->count; i++)
    if (doubt_length(judge, signature, &signature->values[i], &doubt)) judge->tell(judge, &doubt);
  doubt_extras(judge, signature);
}

/* ---- Callbacks ---- */

static bool has_userdata(const alb_judge *judge, const alb_call_facts *call) {
  for (size_t i = 0; i < call->count; i++)
    if (has(judge, &call->values[i], ALB_WORD_USERDATA)) return true;
  return false;
}

/* Beside a `userdata` parameter, a callback that marks none loses its last writable `void *`. */
static size_t dropped_parameter(const alb_judge *judge, const alb_call_facts *call,
                                const alb_call_facts *callback) {
  if (!has_userdata(judge, call) || has_userdata(judge, callback)) return SIZE_MAX;
  size_t i = callback->count;
  while (i-- && (!points_to(&callback->values[i], ALB_KIND_VOID) || callback->values[i].is_const))
    continue;
  return i;
}

static void doubt_callback(alb_judge *judge, const alb_call_facts *call,
                           const alb_value_facts *param) {
  alb_call_facts callback;
  judge->describe_callback(param->source, &callback);
  size_t dropped = dropped_parameter(judge, call, &callback);
  char name[NAME_SIZE];
  label(call, param, name);
  for (size_t i = 0; i < callback.count; i++) {
    alb_doubt inner, doubt;
    if (i == dropped || !doubt_length(judge, &callback, &callback.values[i], &inner)) continue;
    doubt.origin = inner.origin & ALB_DOUBT_OF_MOD_HOST;
    PRINT(doubt.reason, "in the callback %s, %.300s", name, inner.reason);
    PRINT(doubt.suggestion, "in the callback %s, %.300s", name, inner.suggestion);
    PRINT(doubt.need, "in the callback %s, %.300s", name, inner.need);
    judge->tell(judge, &doubt);
  }
}

static bool seems_like_options(const alb_call_facts *call, const alb_value_facts *param) {
  static const char words[] = "options opts config cfg settings params desc def info callbacks "
                              "hooks handler handlers listener interface ops vtable";
  if (param->kind != ALB_KIND_POINTER) return !is_receiver(call, param);
  bool is_named = alb_word_among(param->object, words) || alb_word_among(param->name_in_c, words);
  return !is_receiver(call, param) && (is_named || (param->is_const && !param->has_behaviour));
}

/* A callback lives as long as its struct, and a script's struct may go as soon as the call ends. */
static void doubt_options(alb_judge *judge, const alb_call_facts *call,
                          const alb_value_facts *param) {
  if (!param->holds_callback || has(judge, param, ALB_WORD_RETAINED) ||
      has(judge, param, ALB_WORD_OUT) || has(judge, param, ALB_WORD_DESTROYS) ||
      !seems_like_options(call, param))
    return;
  char name[NAME_SIZE];
  alb_doubt doubt = {.origin = ALB_DOUBT_NEW};
  PRINT(doubt.reason, "%s holds a callback that C may keep", label(call, param, name));
  PRINT(doubt.suggestion, "%s: ALB(retained)", name);
  PRINT(doubt.need, "%s holds a callback, so it needs ALB(retained)", name);
  judge->tell(judge, &doubt);
}

/* A constructor mostly copies a string, and what it gets by a const reference. */
static void doubt_kept(alb_judge *judge, const alb_call_facts *call, const alb_value_facts *param) {
  if (param->kind != ALB_KIND_POINTER || is_text(param) ||
      (param->is_reference && param->is_const) || has(judge, param, ALB_WORD_RETAINED) ||
      has(judge, param, ALB_WORD_DESTROYS) || has(judge, param, ALB_WORD_USERDATA) ||
      has(judge, param, ALB_WORD_OUT) || has(judge, param, ALB_WORD_INOUT))
    return;
  char name[NAME_SIZE];
  alb_doubt doubt = {.origin = ALB_DOUBT_OF_BOTH};
  PRINT(doubt.reason, "the constructor may keep %s", label(call, param, name));
  PRINT(doubt.suggestion, "%s: ALB(retained)", name);
  PRINT(doubt.need, "the constructor may keep %s, so that needs ALB(retained)", name);
  judge->tell(judge, &doubt);
}

/* A class that is returned by value keeps only the first argument alive. Another of that one's
   class, or of the result's, is taken to have the same owner. */
static bool may_lend(const alb_call_facts *call, const alb_value_facts *param) {
  const alb_value_facts *first = call->values, *result = &call->values[call->count];
  if (is_text(param)) return result->points_to_text;
  bool is_like_first = first->object && param->object && !strcmp(param->object, first->object);
  return result->points_to_class && param->points_to_class && !is_like_first &&
         !(first->object && !strcmp(first->object, result->object));
}

static void doubt_lent(alb_judge *judge, const alb_call_facts *call, const alb_value_facts *param) {
  const alb_value_facts *result = &call->values[call->count];
  if (!is_record(result->kind) || !may_lend(call, param) || has(judge, result, ALB_WORD_BORROWED) ||
      has(judge, result, ALB_WORD_OWNED) || has(judge, param, ALB_WORD_RETAINED))
    return;
  char name[NAME_SIZE];
  alb_doubt doubt = {.origin = ALB_DOUBT_NEW};
  PRINT(doubt.reason, "the result may point into %s", label(call, param, name));
  if (is_text(param))
    PRINT(doubt.suggestion, "%s: ALB(retained)", name);
  else
    PRINT(doubt.suggestion, "result: ALB(borrowed(%.100s))", param->name_in_c);
  PRINT(doubt.need, "the result may point into %s", name);
  judge->tell(judge, &doubt);
}

/* Two strings of a script's are never the two ends of one text. */
static void doubt_range(alb_judge *judge, const alb_call_facts *call, const alb_value_facts *end) {
  if (end == call->values || !is_text(end) || !is_text(end - 1) ||
      !alb_word_among(end->name_in_c, "end") || has(judge, end, ALB_WORD_LEN) ||
      !alb_word_among(end[-1].name_in_c, "begin beg start first"))
    return;
  char name[NAME_SIZE];
  alb_doubt doubt = {ALB_DOUBT_NEW, "", "a wrapper that takes a length, and ALB(skip) here", ""};
  PRINT(doubt.reason, "%s may have to point into the text before it", label(call, end, name));
  PRINT(doubt.need, "%s may have to point into the text before it", name);
  judge->tell(judge, &doubt);
}

/* ---- The whole function ---- */

#define OWNER_ADVICE                                                                          \
  "ALB(owned(free_function)) or ALB(borrowed(parameter)), or ALB(unowned) if C keeps it and " \
  "invalidates it"

#define METHOD_ADVICE                                                                         \
  "ALB(borrowed(this)) if it ends with the object, ALB(owned), or ALB(unowned) if C++ keeps " \
  "it and invalidates it"

static void doubt_result(alb_judge *judge, const alb_call_facts *call) {
  const alb_value_facts *result = &call->values[call->count];
  static const alb_word answers[] = {ALB_WORD_OWNED, ALB_WORD_BORROWED, ALB_WORD_UNOWNED,
                                     ALB_WORD_LEN, ALB_WORD_TERMINATED};
  for (size_t i = 0; i < sizeof answers / sizeof *answers; i++)
    if (has(judge, result, answers[i])) return;
  if (is_record(result->kind) && result->holds_array && !call->is_constructor &&
      !has(judge, result, ALB_WORD_DEFAULTS))
    judge->tell(judge, &(alb_doubt){ALB_DOUBT_NEW, "the owner of the result's array is unknown",
                                    "result: " OWNER_ADVICE, "the result needs " OWNER_ADVICE});
  if (result->kind != ALB_KIND_POINTER || result->target == ALB_KIND_FUNCTION || is_text(result))
    return;
  bool is_one = result->object || result->target == ALB_KIND_CHAR || result->is_reference;
  const char *advice = is_one && call->has_this             ? METHOD_ADVICE
                       : is_one                             ? OWNER_ADVICE
                       : result->target == ALB_KIND_POINTER ? "ALB(len(n)) or ALB(terminated)"
                                                            : "ALB(len(n))";
  alb_doubt doubt = {.origin = ALB_DOUBT_OF_BOTH};
  PRINT(doubt.reason, "the result's %s is unknown", is_one ? "owner" : "length");
  PRINT(doubt.suggestion, "result: %s", advice);
  PRINT(doubt.need, "the result needs %s", advice);
  judge->tell(judge, &doubt);
}

/* `delete_row(table, row)` leaves the table. */
static bool sounds_like_release(const alb_call_facts *call) {
  const char *verb = alb_release_verb(call->name);
  for (size_t i = 0; verb && i < call->count; i++) {
    const char *thing = verb + alb_word_length(verb), *own = call->values[i].name_in_c;
    thing += strspn(thing, "_");
    if (*thing && is_integer(call->values[i].kind) && !call->values[i].is_handle &&
        alb_is_listed(thing, strlen(thing), own))
      return false;
  }
  return verb;
}

static bool can_be_freed(const alb_value_facts *param) {
  return param->object && !(param->kind == ALB_KIND_POINTER && param->is_const);
}

static bool was_release(const alb_call_facts *call) {
  const char *verb = alb_word_among(call->name, "free destroy delete");
  return verb && alb_is_lower(verb[1]) && call->count == 1 &&
         call->values->kind == ALB_KIND_POINTER && !call->values->is_handle &&
         can_be_freed(call->values) && call->values[1].kind == ALB_KIND_VOID;
}

static void doubt_release(alb_judge *judge, const alb_call_facts *call) {
  bool has_candidate = false;
  for (const alb_value_facts *param = call->values; param < call->values + call->count; param++) {
    if (has(judge, param, ALB_WORD_DESTROYS) || has(judge, param, ALB_WORD_CLEARS)) return;
    has_candidate |= can_be_freed(param);
  }
  if (!has_candidate || call->releases ||
      has(judge, &call->values[call->count], ALB_WORD_FINALIZE) ||
      !(was_release(call) || sounds_like_release(call)))
    return;
  alb_doubt doubt = {
      was_release(call) ? ALB_DOUBT_OF_GENERATOR : ALB_DOUBT_NEW, "it may free its argument",
      "the parameter: ALB(destroys), or ALB(clears) if it frees only what that holds",
      "if it frees its argument, that needs ALB(destroys) or ALB(clears)"};
  judge->tell(judge, &doubt);
}

static void doubt_subscript(alb_judge *judge, const alb_call_facts *call) {
  const alb_value_facts *index = &call->values[1];
  const char *own = strstr(call->name, "operator[]");
  bool is_integer =
      call->count == 2 && index->kind >= ALB_KIND_CHAR && index->kind <= ALB_KIND_UINT;
  if (!own || !is_integer || has(judge, index, ALB_WORD_RANGE)) return;
  char name[NAME_SIZE];
  alb_doubt doubt = {.origin = ALB_DOUBT_OF_BOTH};
  PRINT(doubt.reason, "nothing checks the index %s", label(call, index, name));
  PRINT(doubt.suggestion, "%s: ALB(range(low, high))", name);
  PRINT(doubt.need, "the index %s needs ALB(range(low, high))", name);
  judge->tell(judge, &doubt);
}

void alb_doubt_function(alb_judge *judge, const alb_call_facts *function) {
  doubt_subscript(judge, function);
  alb_doubt_parameters(judge, function);
  doubt_result(judge, function);
  for (size_t i = 0; i < function->count; i++) {
    const alb_value_facts *param = &function->values[i];
    if (points_to(param, ALB_KIND_FUNCTION)) doubt_callback(judge, function, param);
    doubt_range(judge, function, param);
    if (!function->is_constructor) doubt_lent(judge, function, param);
    if (function->is_constructor)
      doubt_kept(judge, function, param);
    else
      doubt_options(judge, function, param);
  }
  if (!function->is_constructor) doubt_release(judge, function);
}
