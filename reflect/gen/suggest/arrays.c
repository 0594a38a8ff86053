/* Findings for arrays: a pointer beside its count, and lengths that comments give. */
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/suggest/draft.h"

static const char beside_count[] = "A pointer stands beside its count.";

static bool is_size_type(Ref written) { return strstr(type_names(written), "sizet ") != NULL; }

/* An integer, or a writable pointer to one, by its name; a nameless one, by its type. */
static CountName count_name(const Value *value) {
  if (!value || !(is_integer(value->type) ||
                  (can_be_output(value) && is_integer(value->target) && !is_bytes(value->target))))
    return (CountName){MEASURE_NONE, ""};
  if (value->name.words.count) return read_count_name(&value->name);
  return (CountName){is_size_type(value->written) ? MEASURE_SIZE : MEASURE_NONE, ""};
}

static bool is_plain_count(const Value *value) {
  return count_name(value).measure && !*count_name(value).stem;
}

static bool counts(const Value *count, const Value *pointer) {
  return is_plain_count(count) || has_stem(&pointer->name, count_name(count).stem);
}

static bool is_array_named(const Value *pointer) {
  /* A `List *list` is one object. */
  if (is_record(pointer->target) &&
      strstr(type_names(pointer->written), format("%s ", last_word(&pointer->name))))
    return pointer->decl->written.type;
  return is_plural(&pointer->name) || pointer->decl->written.type ||
         find_saying(&pointer->sentences, "array of|list of");
}

/* A string has its own end, so a number beside it is often about something else. */
static bool is_text_length(const Value *text, const Value *count) {
  const Value *before = next_to(text, -1);
  CountName name = count_name(count);
  if (count->position < text->position || count->target || name_has(&count->name, "max maxlen"))
    return false;
  if (*name.stem) return true;
  if (name_has(&text->name, "buf buff buffer data in content")) return true;
  bool is_compared =
      before && before->target == text->target && strchr("12", *last_word(&text->name));
  return !is_compared && !name_has(&text->name, "name path file filename pathname") &&
         text->name.words.count &&
         (name.measure == MEASURE_LENGTH || name_has(&count->name, "byte bytes"));
}

static bool is_text(const Value *value) {
  return is_c_string(value->type) ||
         (value->is_const && strstr(type_names(value->written), "wchart"));
}

static bool may_count(const Value *count, const Value *pointer) {
  if (!counts(count, pointer)) return false;
  if (is_text(pointer) || (pointer->is_const && name_has(&pointer->name, "name")))
    return is_text_length(pointer, count);
  if (is_record(pointer->target) || pointee(pointer->target)) return is_array_named(pointer);
  if (count->target && !is_bytes(pointer->target)) return is_array_named(pointer);
  return true;
}

static Value *count_beside(const Value *pointer) {
  Value *next = next_to(pointer, 1), *before = next_to(pointer, -1);
  if (may_count(next, pointer)) return next;
  const Value *earlier = before ? next_to(before, -1) : NULL;
  bool is_taken = earlier && has_or_may_have(earlier, "len");
  return before && !before->target && !is_taken && may_count(before, pointer) ? before : NULL;
}

static bool has_stride(const Function *function) {
  foreach (Value, parameter, function->parameters)
    if (strstr(parameter->name.joined, "stride") || name_has(&parameter->name, "pitch skip nskip"))
      return true;
  return false;
}

/* A container takes elements of any size by a `void *`, or puts one at an index. */
static bool may_not_count_bytes(const Value *pointer, const Value *count) {
  const Value *next = next_to(count, 1);
  Measure measure = count_name(count).measure;
  if (name_has(&pointer->name, "ptr handle") && next && is_text(next)) return true;
  return (measure == MEASURE_COUNT && !find_verb(&pointer->function->name, "read write")) ||
         (measure != MEASURE_SIZE && name_has(&pointer->function->name, "array vector list nth"));
}

/* Why the count may not be that of the pointer's elements, or NULL. */
static const char *doubt_about(const Value *pointer, const Value *count) {
  Measure measure = count_name(count).measure;
  bool is_after = count->position > pointer->position;
  if (is_after && is_plain_count(next_to(count, 1)) && !next_to(count, 1)->target)
    return "Two numbers may give the length together.";
  if (pointer->target->kind == ALB_KIND_VOID && (!is_after || may_not_count_bytes(pointer, count)))
    return "The number beside a void * may not count its bytes.";
  const char *stem = count_name(count).stem;
  if (measure == MEASURE_COUNT && *stem && !is_record(pointer->target) &&
      !ends_with_stem(&pointer->name, stem))
    return "The count may be that of something else.";
  if (is_bytes(pointer->target) && measure == MEASURE_COUNT && *stem)
    return "Each thing that is counted may take several bytes.";
  if (is_bytes(pointer->target) && (is_after || *stem)) return NULL;
  if (measure == MEASURE_SIZE && !is_bytes(pointer->target))
    return "The size may be in bytes, and not in elements.";
  if (!is_number(pointer->target)) return NULL;
  if (measure == MEASURE_VAGUE || is_compound(&pointer->name) || has_stride(pointer->function))
    return "Each thing that is counted may take several numbers.";
  return is_after || is_array_named(pointer) ? NULL : "The count may be that of something else.";
}

/* Only characters and untyped bytes come back as a string; a script passes any other array. */
static bool is_filled_with_text(const Value *buffer) {
  if (buffer->is_const || why_buffer_is_kept(buffer->function).text) return false;
  if (buffer->target->kind != ALB_KIND_VOID && buffer->target->kind != ALB_KIND_CHAR) return false;
  return name_has(&buffer->name, "out output") || find_verb(&buffer->function->name, "read recv") ||
         find_saying(&buffer->sentences, "out|to fill|filled");
}

static const Sentence *says_count_is_read(const Value *count) {
  static const char on_entry[] = "upon entry|on entry|on input|in out|inout";
  const Sentence *own = find_saying(&count->sentences, on_entry);
  if (own) return own;
  foreach (Sentence, sentence, count->function->comment.body)
    if (says(sentence, on_entry) && says(sentence, lower_case(count->decl->c_name)))
      return sentence;
  return NULL;
}

/* If the function only writes such a count, it does not bound the buffer. */
static void draft_counted_by_pointer(Value *pointer, Value *count, const char *doubt) {
  const Sentence *stated = says_count_is_read(count);
  Reason reason =
      sure("The count of the array goes in, and comes back changed.", stated ? stated->text : NULL);
  bool is_input = pointer->is_const && *count_name(count).stem;
  if (doubt || !(stated || is_input || has_word(count, "inout")))
    reason = doubtful("The function may only write the count, and not keep to it.", NULL);
  propose(count, "inout", reason);
  if (has_or_may_have(count, "inout"))
    propose(pointer, format("len(%s)", reference_to(count)), reason);
}

/* `copy(dst, src, size)` has one count for both. */
static void draft_twin(const Value *pointer, const char *words, Reason reason) {
  Value *twin = next_to(pointer, -1);
  if (!twin || !twin->target || !is_bytes(pointer->target) || twin->target != pointer->target ||
      is_text(pointer))
    return;
  if ((is_one_of(twin->name.joined, "dst dest") && is_one_of(pointer->name.joined, "src source")) ||
      (equal(last_word(&twin->name), "1") && equal(last_word(&pointer->name), "2")))
    propose(twin, words, reason);
}

static bool is_count_taken(const Value *count) {
  const char *words = format("len(%s)", reference_to(count));
  foreach (Value, other, count->function->parameters) {
    const Word *given = find_word(other->decl, ALB_WORD_LEN);
    if (given && given->sibling == count->decl) return true;
    foreach (Finding, finding, other->findings)
      if (strstr(finding->words, words)) return true;
  }
  return false;
}

/* `fread(buffer, size, count)` has as many bytes as their product. */
static const char *product_after(const Value *pointer, const Value *first) {
  const Value *second = next_to(first, 1);
  if (pointer->target->kind != ALB_KIND_VOID || first->position < pointer->position ||
      !is_plain_count(second) || second->target || !second->name.words.count)
    return NULL;
  Measure a = count_name(first).measure, b = count_name(second).measure;
  bool is_product = (a == MEASURE_SIZE && (b == MEASURE_COUNT || b == MEASURE_VAGUE)) ||
                    (b == MEASURE_SIZE && a == MEASURE_COUNT);
  return is_product ? format("%s * %s", reference_to(first), reference_to(second)) : NULL;
}

static bool returns_count_read(const Function *function) {
  static const char phrases[] = "number of ~ bytes ~ read";
  if (!is_integer(function->result.type)) return false;
  return find_saying(&function->result.sentences, phrases) ||
         (!function->result.evidence->shares_comment &&
          find_saying(&function->comment.body, "returns the number of ~ bytes ~ read")) ||
         (strstr(type_names(function->result.written), "ssizet ") &&
          find_verb(&function->name, "read recv"));
}

static void draft_counted(Value *pointer) {
  Value *count = count_beside(pointer);
  if (!count || is_count_taken(count)) return;
  const char *doubt = doubt_about(pointer, count);
  if (count->target) {
    if (!has_word(pointer, "out") || !pointee(pointer->target))
      draft_counted_by_pointer(pointer, count, doubt);
    return;
  }
  const char *product = product_after(pointer, count);
  Reason reason = doubt && !product ? doubtful(doubt, NULL) : sure(beside_count, NULL);
  const char *words = format("len(%s)", product ? product : reference_to(count));
  const char *trimming = !product && returns_count_read(pointer->function) ? ", len(result)" : "";
  if (!is_filled_with_text(pointer) ||
      !propose(pointer, format("out, %s%s", words, trimming), reason))
    propose(pointer, words, reason);
  draft_twin(pointer, words, reason);
}

static bool may_count_given(const Value *count, const Value *given, const Type *element) {
  if (!count || !count->target || has_or_may_have(count, "inout len")) return false;
  CountName name = count_name(count);
  if (!name.measure || (*name.stem && given->position && !has_stem(&given->name, name.stem)))
    return false;
  if (is_bytes(element)) return name.measure != MEASURE_COUNT || is_integer(element);
  if (is_number(element)) return name.measure != MEASURE_SIZE && !is_compound(&given->name);
  return pointee(element) || (is_record(element) && name.measure == MEASURE_COUNT);
}

/* C gives back both an array and its count. */
static bool draft_given_array(Value *given) {
  const Type *pointer = given_pointer(given);
  if (!pointer || has_or_may_have(given, "len")) return false;
  Value *count = given->position ? next_to(given, 1) : NULL;
  size_t candidates = 0;
  foreach (Value, parameter, given->function->parameters) {
    bool is_free = !is_count_taken(parameter);
    if (!given->position && is_free && may_count_given(parameter, given, pointee(pointer)))
      count = candidates++ ? NULL : parameter;
  }
  if (!may_count_given(count, given, pointee(pointer))) return false;
  Reason reason = sure("The function gives back an array and its count.", NULL);
  if (name_has(&given->name, "in input") || says_count_is_read(count) ||
      (given->position && count_name(count).measure == MEASURE_VAGUE))
    reason = doubtful("The function may also read the array and its count.", NULL);
  const char *words = format("len(%s)", reference_to(count));
  propose(count, "out", reason);
  if (!has_or_may_have(count, "out")) return false;
  reason.is_doubtful = !has_word(count, "out");
  return (given->position && propose(given, format("out, %s", words), reason)) ||
         ((!given->position || has_word(given, "out")) && propose(given, words, reason));
}

/* "A 256 element array", or "an array of 3 floats". */
static void draft_documented_length(Value *pointer) {
  foreach (Sentence, sentence, pointer->sentences)
    for (const char *at = sentence->plain; (at = strpbrk(at, "123456789")) != NULL;) {
      const char *number = slice(at, strcspn(at, " "));
      bool is_whole = at[-1] == ' ' && strlen(number) < 7 && !number[strspn(number, "0123456789")];
      at += strlen(number);
      const char *phrases = format("%s element array|array of %s values|array of %s elements|"
                                   "array of %s floats|array of %s doubles|array of %s ints",
                                   number, number, number, number, number, number);
      if (is_whole && is_number(pointer->target) && says(sentence, phrases))
        propose(pointer, format("len(%s)", number),
                sure("The comment gives the length.", sentence->text));
    }
}

static void draft_terminated(Value *pointer) {
  const Sentence *stated = find_saying(&pointer->sentences, "null terminated array|"
                                                            "null terminated list");
  if (stated && pointee(pointer->target) && !name_has(&pointer->name, "out") &&
      !pointee(pointee(pointer->target)))
    propose(pointer, "terminated", sure("The comment says that NULL ends the list.", stated->text));
}

void draft_arrays(Function *function) {
  foreach (Value, parameter, function->parameters) {
    if (!can_have_length(parameter) || has_or_may_have(parameter, "len userdata destroys"))
      continue;
    draft_documented_length(parameter);
    draft_terminated(parameter);
    if (!has_or_may_have(parameter, "len terminated") && !draft_given_array(parameter))
      draft_counted(parameter);
  }
  if (!can_have_length(&function->result)) return;
  draft_documented_length(&function->result);
  draft_terminated(&function->result);
  draft_given_array(&function->result);
}

void draft_callback_arrays(Function *callback) {
  foreach (Value, pointer, callback->parameters) {
    if (!can_have_length(pointer)) continue;
    /* A callback's writable `void *` is as likely to be its user data. */
    bool may_be_userdata = pointer->target->kind == ALB_KIND_VOID && !pointer->is_const &&
                           !name_has(&pointer->name, "buf buffer");
    const Value *count = may_be_userdata ? NULL : count_beside(pointer);
    if (!count || count->target || is_count_taken(count)) continue;
    const char *doubt = doubt_about(pointer, count);
    propose(pointer, format("len(%s)", reference_to(count)),
            doubt ? doubtful(doubt, NULL) : sure(beside_count, NULL));
  }
}
