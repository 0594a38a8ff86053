#include "reflect/registry/doubts.h"

#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 128 };

#define PRINT(buffer, ...) ((void)snprintf(buffer, sizeof(buffer), __VA_ARGS__))

/* ---- Names. The functions of <ctype.h> would follow the locale. ---- */

static bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
static char lower(char c) { return is_upper(c) ? (char)(c - 'A' + 'a') : c; }

static bool ends_with(const char *name, const char *end) {
  size_t length = strlen(name);
  return length >= strlen(end) && strcmp(name + length - strlen(end), end) == 0;
}

/* `list` has lower-case words with spaces between them. */
static bool is_listed(const char *word, size_t length, const char *list) {
  char small[NAME_SIZE];
  if (!length || length >= sizeof small) return false;
  for (size_t i = 0; i < length; i++) small[i] = lower(word[i]);
  small[length] = '\0';
  for (const char *at = list; (at = strstr(at, small)); at++)
    if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
  return false;
}

/* The words of SDL_FreeSurface are SDL, Free and Surface. All else is a word of one character. */
static size_t word_length(const char *at) {
  size_t length = 1;
  if (is_upper(*at) && !is_lower(at[1]))
    while (is_upper(at[length]) && !is_lower(at[length + 1])) length++;
  else if (is_upper(*at) || is_lower(*at))
    while (is_lower(at[length])) length++;
  return length;
}

/* The first of the name's words that is in the list, or NULL. */
static const char *word_among(const char *name, const char *list) {
  for (size_t length; *name; name += length) {
    length = word_length(name);
    if (*name != '_' && is_listed(name, length, list)) return name;
  }
  return NULL;
}

static bool was_count_name(const char *name) {
  return strcmp(name, "n") == 0 || strcmp(name, "len") == 0 || strcmp(name, "length") == 0 ||
         strncmp(name, "num", 3) == 0 || ends_with(name, "count") || ends_with(name, "Count") ||
         ends_with(name, "_len");
}

static alb_doubt_origin count_name_origin(const char *name) {
  char small[NAME_SIZE];
  PRINT(small, "%s", name);
  for (char *at = small; *at; at++) *at = lower(*at);
  return was_count_name(name)    ? ALB_DOUBT_OF_BOTH
         : was_count_name(small) ? ALB_DOUBT_OF_GENERATOR
                                 : ALB_DOUBT_NEW;
}

bool alb_is_count_name(const char *name) {
  return count_name_origin(name) ||
         word_among(name, "n len length num count cnt capacity cap max limit size sz nmemb nitems "
                          "nelem nelems nbytes");
}

bool alb_sounds_like_many(const char *name) {
  return (ends_with(name, "s") && !ends_with(name, "ss")) ||
         word_among(name, "array arr list buffer buf out");
}

static const char *next_word(const char *at) {
  at += word_length(at);
  return at + strspn(at, "_0123456789");
}

/* `is_free` and `get_free_count` free nothing. */
static const char *release_verb(const char *name, const char *verbs) {
  const char *verb = word_among(name, verbs);
  const char *question = verb ? word_among(name, "is has can get should count num") : NULL;
  return question && next_word(question) == verb ? NULL : verb;
}

#define RELEASE_VERBS \
  "free destroy delete unload release dispose close deinit dealloc deallocate unref fini"

bool alb_read_release_name(const char *function, alb_release_name *out) {
  const char *verb = release_verb(function, RELEASE_VERBS " del cleanup");
  if (!verb) return false;
  const char *thing = next_word(verb);
  if (!*thing || word_among(thing, "now ex v impl internal full deep recursive") == thing)
    thing = NULL;
  *out = (alb_release_name){thing, verb == function,
                            thing && (alb_sounds_like_many(thing) || word_among(thing, "all"))};
  return true;
}

/* A type's `_t` does not count. */
static size_t last_word(const char *name, const char **word) {
  *word = name;
  for (const char *at = name; *at; at = next_word(at))
    if (word_length(at) > 1) *word = at;
  return **word ? word_length(*word) : 0;
}

bool alb_names_thing(const alb_release_name *function, const char *name) {
  const char *own, *given;
  size_t length = function->thing && name ? last_word(name, &own) : 0, same = 0;
  if (!length || last_word(function->thing, &given) != length) return false;
  while (same < length && lower(own[same]) == lower(given[same])) same++;
  return same == length;
}

bool alb_is_option_name(const char *parameter) {
  return parameter &&
         word_among(parameter, "flags flag mode options opts force deep recursive size line file");
}

static bool sounds_like_capacity(const alb_capacity_facts *field) {
  const char *name = field->name;
  if (word_among(name, "capacity cap ncap room alloc nalloc allocated alloced allocd reserved "
                       "slots avail limit maxlen maxsize maxcount nmax"))
    return true;
  if (is_listed(name, strlen(name), "size sz"))
    return word_among(field->length_name, "used len length fill top");
  return word_among(name, "max") &&
         (word_length(name) == strlen(name) ||
          word_among(name, "count len length size num n items elements entries") ||
          alb_names_thing(&(alb_release_name){.thing = field->list_name}, name));
}

int alb_capacity_score(const alb_capacity_facts *field) {
  if (!sounds_like_capacity(field)) return 0;
  size_t stem = strlen(field->list_name) - ends_with(field->list_name, "s");
  if (stem > 2 && strncmp(field->name, field->list_name, stem) == 0) return 7;
  if (field->from_length == 1) return 6;
  if (field->from_list == 1) return 5;
  if (field->from_length == 2 || field->from_length == -1) return 4;
  if (field->from_list == -1) return 3;
  return is_listed(field->name, strlen(field->name), "capacity cap");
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
    return is_near && (word_among(count->name_in_c, "len length nbytes") ||
                       is_listed(count->name_in_c, strlen(count->name_in_c), "size sz"));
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
  bool is_named = word_among(param->object, words) || word_among(param->name_in_c, words);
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
  const char *verb = release_verb(call->name, RELEASE_VERBS);
  for (size_t i = 0; verb && i < call->count; i++) {
    const char *thing = verb + word_length(verb), *own = call->values[i].name_in_c;
    thing += strspn(thing, "_");
    if (*thing && is_integer(call->values[i].kind) && !call->values[i].is_handle &&
        is_listed(thing, strlen(thing), own))
      return false;
  }
  return verb;
}

static bool can_be_freed(const alb_value_facts *param) {
  return param->object && !(param->kind == ALB_KIND_POINTER && param->is_const);
}

static bool was_release(const alb_call_facts *call) {
  const char *verb = word_among(call->name, "free destroy delete");
  return verb && is_lower(verb[1]) && call->count == 1 && call->values->kind == ALB_KIND_POINTER &&
         !call->values->is_handle && can_be_freed(call->values) &&
         call->values[1].kind == ALB_KIND_VOID;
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
    if (function->is_constructor)
      doubt_kept(judge, function, param);
    else
      doubt_options(judge, function, param);
  }
  if (!function->is_constructor) doubt_release(judge, function);
}
