/* Findings for pointers that C keeps, so that the collector does not free them too early. */
#include <assert.h>
#include <string.h>

#include "reflect/gen/model/check.h"
#include "reflect/gen/suggest/draft.h"

static const char not_copied[] = "is not copied|no copy is made|must remain valid|must stay valid|"
                                 "must be valid while|must be valid until|must outlive";

static bool is_buffer(const Value *value) {
  return value->target && is_bytes(value->target) && !is_c_string(value->type);
}

Reason why_buffer_is_kept(const Function *function) {
  bool has_buffer = false;
  foreach (Value, parameter, function->parameters) has_buffer |= is_buffer(parameter);
  if (!has_buffer) return (Reason){0};
  const Sentence *stated = function->result.evidence->shares_comment
                               ? NULL
                               : find_saying(&function->comment.body, not_copied);
  if (stated) return sure("The comment says that the memory is not copied.", stated->text);
  if (name_has(&function->name, "open") && name_has(&function->name, "memory mem"))
    return sure("What is opened on memory goes on using that memory.", NULL);
  if (name_has(&function->name, "set") && name_has(&function->name, "input output") &&
      object_behind(parameter_at(function, 1)))
    return sure("An object goes on using the memory that is set as its input or output.", NULL);
  if (is_creator(function) && name_has(&function->name, "static"))
    return sure("What is made from static memory goes on using that memory.", NULL);
  return (Reason){0};
}

/* As in `bind(bytes, size, destructor)`. */
static bool comes_with_destructor(const Value *buffer) {
  const Value *after = next_to(buffer, 2);
  const Type *signature = after ? callback_of(after->type) : NULL;
  return has_word(buffer, "len") && signature && signature->members.count == 1 &&
         is_void_pointer(type_of(signature->members.items[0])) &&
         resolve(signature->target).type->kind == ALB_KIND_VOID;
}

static void draft_kept_buffers(Function *function) {
  Reason reason = why_buffer_is_kept(function);
  foreach (Value, parameter, function->parameters) {
    bool is_progress = can_be_output(parameter) && is_integer(parameter->target);
    if (reason.text && (is_buffer(parameter) || is_progress))
      propose(parameter, "retained", reason);
    if (comes_with_destructor(parameter))
      propose(parameter, "retained",
              sure("C keeps an array that comes with a function to free it.", NULL));
  }
}

/* Whether a function of one `holder` gives such an object back. */
static bool has_getter(const Draft *draft, const Type *holder, const Type *object) {
  foreach (Value, producer, lifetime_of(draft, object)->producers) {
    const Function *getter = producer->function;
    const Value *only = parameter_at(getter, 1);
    if (!producer->position && !is_creator(getter) && getter->parameters.count == 1 &&
        only->target == holder)
      return true;
  }
  return false;
}

static const Value *made_object(const Function *function) {
  foreach (Value, parameter, function->parameters)
    if (has_word(parameter, "owned") && object_of(parameter->target)) return parameter;
  const Value *result = &function->result;
  return object_behind(result) && (is_creator(function) || has_word(result, "owned")) ? result
                                                                                      : NULL;
}

static bool is_lender_of(const Value *parameter, const Value *made) {
  foreach (Word, word, made->decl->words)
    if (word->kind->id == ALB_WORD_BORROWED && word->sibling == parameter->decl) return true;
  foreach (Finding, finding, made->findings)
    if (!finding->reason.is_doubtful && strstr(finding->words, "borrowed") &&
        strstr(finding->words, format("#%zu", parameter->position)))
      return true;
  return false;
}

/* With no argument, `retained` ties the value to the first other object, and else to the result. */
static bool has_other_struct(const Value *parameter) {
  foreach (Value, other, parameter->function->parameters)
    if (other != parameter && other->target && is_record(other->target)) return true;
  return false;
}

static void draft_parent(Value *parent, const Value *made) {
  const Type *child = object_of(given_pointer(made));
  if (child == parent->target || is_lender_of(parent, made)) return;
  Name name = read_name(child->decl.c_name);
  bool is_known = has_getter(parent->function->draft, child, parent->target) ||
                  name_has(&name, "iterator iter");
  Reason reason =
      is_known && (made->position || !has_other_struct(parent))
          ? sure("The new object keeps a pointer to this one, which the collector frees.", NULL)
          : doubtful("The new object may keep this one, which the collector frees.", NULL);
  propose(parent, made->position ? format("retained(#%zu)", made->position) : "retained", reason);
}

/* Whether a function with `get` in place of the setter's `set` gives such an object. */
static bool has_matching_getter(const Value *stored) {
  List words = {0};
  foreach (const char, word, stored->function->name.words)
    list_add(&words, equal(word, "set") ? "get" : word);
  const char *wanted = join(&words, "");
  foreach (Value, producer, lifetime_of(stored->function->draft, stored->target)->producers)
    if (equal(producer->function->name.joined, wanted)) return true;
  return false;
}

static void draft_stored(Value *stored, const Type *object) {
  if (stored->position != stored->function->parameters.count) return;
  if (object->kind == ALB_KIND_OPAQUE && has_matching_getter(stored))
    propose(stored, "retained", sure("A setter stores an object that the collector frees.", NULL));
  else if (stored->position > 1)
    propose(stored, "retained",
            doubtful("The setter may store an object that the collector frees.", NULL));
}

static void draft_stored_userdata(Value *data) {
  const Name *name = &data->function->name;
  if (data->position == 2 && data->function->parameters.count == 2 && name_has(name, "set") &&
      is_one_of(last_word(name), "data userdata") && object_behind(next_to(data, -1)))
    propose(data, "retained", sure("A setter stores the user's pointer.", NULL));
}

/* A function pointer that takes its own struct is a method, and not the caller's callback. */
static bool holds_callback(const Type *record) {
  bool has_callback = false;
  foreach (Decl, field, record->members) {
    const Type *signature = callback_of(type_of(field));
    const Decl *first = signature ? list_at(&signature->members, 0) : NULL;
    if (first && object_of(type_of(first)) == record) return false;
    has_callback |= signature != NULL;
  }
  return has_callback;
}

static void draft_options(Function *function, const Value *made) {
  assert(function);
  if (!name_has(&function->name, "new create open set register subscribe")) return;
  bool opens_its_argument =
      !made && function->parameters.count == 1 && name_has(&function->name, "open");
  foreach (Value, parameter, function->parameters) {
    const Type *record = object_of(parameter->type);
    bool is_receiver = parameter->position == 1 && parameter->target && !parameter->is_const &&
                       (name_has(&function->name, "set") || opens_its_argument);
    if (!record || !holds_callback(record) || is_receiver ||
        lifetime_of(function->draft, record)->destructors.count)
      continue;
    propose(parameter,
            made && made->position ? format("retained(#%zu)", made->position) : "retained",
            sure("What the function sets up keeps the callbacks in this struct.", NULL));
    return;
  }
}

void draft_kept(Function *function) {
  draft_kept_buffers(function);
  const Value *made = made_object(function);
  draft_options(function, made);
  foreach (Value, parameter, function->parameters) {
    const Type *object = object_behind(parameter);
    if (parameter->target && parameter->target->kind == ALB_KIND_VOID && !parameter->is_const)
      draft_stored_userdata(parameter);
    if (!object || parameter->is_const || !lifetime_of(function->draft, object)->is_collected)
      continue;
    if (made)
      draft_parent(parameter, made);
    else if (name_has(&function->name, "set"))
      draft_stored(parameter, object);
  }
}
