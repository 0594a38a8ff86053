/* Findings for pointers through which a function gives back one value. A wrong `out` on an array
   lets C write past that value, so any hint of an array makes the finding doubtful. */
#include <string.h>

#include "reflect/gen/suggest/draft.h"

static const char by_comment[] = "The comment says that the function writes it.";

static bool is_scalar_named(const Value *value) {
  return read_count_name(&value->name).measure > MEASURE_VAGUE ||
         name_has(&value->name, "x y z w h dx dy width height depth radius angle distance time "
                                "mass index type level minlevel maxlevel status code errnum");
}

static bool may_be_array(const Value *value) {
  if (value->decl->written.type || find_saying(&value->sentences, "array|arrays")) return true;
  if (pointee(value->target) && ends_with(pointee(value->target)->decl.c_name, "list"))
    return false;
  if (find_saying(&value->sentences, "elements|list of")) return !is_scalar_named(value);
  if (pointee(value->target))
    return is_plural(&value->name) &&
           !find_saying(&value->sentences, "pointer to the|filled in with a pointer");
  if (value->target->kind == ALB_KIND_ENUM || is_scalar_named(value) ||
      name_has(&value->name, "total"))
    return false;
  if (is_integer(value->target) && find_saying(&value->sentences, "count of|number of"))
    return false;
  return is_plural(&value->name) || is_compound(&value->name) ||
         name_has(&value->name, "buf buffer data dst dest params v m") ||
         find_saying(&value->sentences,
                     "buffer|vector|matrix|quaternion|coordinates of|with the values");
}

/* Doxygen's [out], or a comment such as "OUT: the handle". */
static const char *stated_direction(const Value *value) {
  const Sentence *first = list_at(&value->sentences, 0);
  const char *text = value->text + strspn(value->text, " ");
  if (!first || !(*text == '[' || starts_with(text, "OUT") || starts_with(text, "IN/OUT") ||
                  starts_with(lower_case(text), "out:")))
    return NULL;
  if (starts_with(first->plain, " in out ") || starts_with(first->plain, " out in ") ||
      starts_with(first->plain, " inout "))
    return "inout";
  return starts_with(first->plain, " out ")  ? "out"
         : starts_with(first->plain, " in ") ? "in"
                                             : NULL;
}

static const Sentence *says_it_is_written(const Value *value) {
  const Sentence *own = find_saying(
      &value->sentences,
      "filled in|filled with|receive|receives|to store|store the|for storing|to be stored|"
      "will be set|is set to|be set to|will be written|written here|return location|"
      "upon return|on return|to hold|will hold|will contain");
  const Sentence *first = list_at(&value->sentences, 0);
  if (!own && first && says(first, "output|resulting|to write|returned")) own = first;
  const char *name = lower_case(value->decl->c_name);
  if (own || strlen(name) < 3) return own;
  return find_saying(&value->function->comment.body,
                     format("%s is set to|%s is made to point|written into %s|written to %s|"
                            "returned in %s|returned into %s|stored in %s",
                            name, name, name, name, name, name, name));
}

/* Such a count most often gives the buffer's room first. */
static bool follows_buffer(const Value *value) {
  const Value *before = next_to(value, -1);
  return before && before->target && !before->is_const && is_bytes(before->target) &&
         read_count_name(&value->name).measure;
}

static bool may_be_read(const Value *value) {
  return find_saying(
             &value->sentences,
             "on input|on entry|upon entry|is updated|be updated|in out|initially|is modified") ||
         follows_buffer(value) || name_has(&value->name, "in inout") ||
         name_has(&value->function->name, "atomic swap") || ends_objects(value->function);
}

static bool is_getter(const Function *function) {
  return name_has(&function->name, "get query next") && !name_has(&function->name, "set");
}

static size_t count_integer_pointers(const Function *function) {
  size_t count = 0;
  foreach (Value, parameter, function->parameters)
    count +=
        can_be_output(parameter) && is_integer(parameter->target) && !is_bytes(parameter->target);
  return count;
}

/* With no comment, only the function's name and the parameter's can tell. */
static bool is_conventional_output(const Value *value) {
  const Function *function = value->function;
  const Type *target = value->target;
  if (!pointee(target))
    return is_getter(function) && !is_bytes(target) &&
           (is_scalar_named(value) || target->kind == ALB_KIND_ENUM ||
            target->kind == ALB_KIND_BOOL ||
            (is_integer(target) && count_integer_pointers(function) > 1));
  if (!object_of(target)) return is_getter(function) && pointee(target)->kind != ALB_KIND_VOID;
  /* Some libraries put the result first, and give a status. */
  bool leads = value->position == 1 && function->parameters.count > 1 && !function->result.target &&
               function->result.type->kind != ALB_KIND_VOID && value->sentences.count;
  if (value->position == 1) return leads || (is_creator(function) && !function->result.target);
  return is_getter(function) || is_creator(function);
}

/* Why the function seems to write it; the `text` is NULL if nothing says so. */
static Reason why_it_is_written(const Value *value, const char *direction) {
  if (direction)
    return sure("The comment gives its direction.",
                ((const Sentence *)value->sentences.items[0])->text);
  const Sentence *stated = says_it_is_written(value);
  if (stated) return sure(by_comment, stated->text);
  bool is_vague = value->target->kind == ALB_KIND_FLOAT && !is_scalar_named(value);
  if (name_has(&value->name, "out") && !is_vague && !is_bytes(value->target))
    return sure("The parameter's name says that it is an output.", NULL);
  if (is_conventional_output(value))
    return sure("A function that gets or makes something gives it back by a pointer.", NULL);
  return (Reason){0};
}

/* The number that follows a string may be its length, and then no zero ends the string. */
static bool may_be_unterminated(const Value *value) {
  const Value *next = next_to(value, 1);
  return pointee(value->target) && is_bytes(pointee(value->target)) && next && next->target &&
         is_integer(next->target) && !next->name.words.count;
}

static void draft_output(Value *value) {
  const char *direction = stated_direction(value);
  if (direction && equal(direction, "in")) return;
  Reason reason = why_it_is_written(value, direction);
  if (is_record(value->target) || value->target->kind == ALB_KIND_ARRAY) {
    if (direction && equal(direction, "out") && !may_be_array(value)) propose(value, "out", reason);
    return;
  }
  if (!reason.text && (may_be_array(value) || is_bytes(value->target) ||
                       value->target->kind == ALB_KIND_FLOAT || may_be_read(value)))
    return;
  if (!reason.text)
    reason = doubtful("The pointer may be an output, but nothing says so.", NULL);
  else if (may_be_array(value) || may_be_unterminated(value))
    reason = doubtful("The function writes it, but it may be an array.", reason.quote);
  else if (!direction && may_be_read(value))
    reason = doubtful("The function writes it, but may read it too.", reason.quote);
  propose(value, direction ? direction : "out", reason);
}

void draft_outputs(Function *function) {
  if (why_buffer_is_kept(function).text) return; /* it may keep its other pointers too */
  foreach (Value, parameter, function->parameters)
    if (can_be_output(parameter) && parameter->target->kind != ALB_KIND_CHAR &&
        !has_or_may_have(parameter, "len terminated"))
      draft_output(parameter);
}
