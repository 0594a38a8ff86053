/* Findings for callbacks: the user data beside them, and whether C keeps them. */
#include <string.h>

#include "reflect/gen/model/check.h"
#include "reflect/gen/suggest/draft.h"

static bool is_writable_void(const Type *type) {
  return is_void_pointer(type) && !resolve(type->target).is_const;
}

static bool names_userdata(const Name *name) {
  return name_has(name, "user userdata udata ud payload context ctx cookie closure opaque baton "
                        "client priv private arg param desc") ||
         is_one_of(name->joined, "data callbackdata cbdata");
}

static size_t count_voids(const Type *signature) {
  size_t count = 0;
  foreach (Decl, parameter, signature->members) count += is_writable_void(type_of(parameter));
  return count;
}

/* A `void (*)(void *)` after a pointer most often frees it, so it gives no use to user data. */
static bool may_be_destructor(const Value *callback, const Value *data) {
  const Type *signature = callback_of(callback->type);
  return callback->position > data->position && signature->members.count == 1 &&
         resolve(signature->target).type->kind == ALB_KIND_VOID;
}

static bool is_handed_back(const Value *data) {
  foreach (Value, other, data->function->parameters)
    if (callback_of(other->type) && count_voids(callback_of(other->type)) &&
        !may_be_destructor(other, data))
      return true;
  return false;
}

/* Albedo takes a callback's last `void *` for its user data. */
static bool has_clear_userdata(const Type *signature) {
  const Decl *last = NULL;
  foreach (Decl, parameter, signature->members) {
    if (find_word(parameter, ALB_WORD_USERDATA)) return true;
    if (is_writable_void(type_of(parameter))) last = parameter;
  }
  Name name = read_name(last ? last->c_name : "");
  return count_voids(signature) <= 1 || names_userdata(&name);
}

static void draft_userdata(Value *data, size_t void_count, bool are_callbacks_clear) {
  if (!is_handed_back(data)) return;
  const Value *next = next_to(data, 1);
  bool is_named = names_userdata(&data->name);
  bool is_counted = next && is_integer(next->type) && read_count_name(&next->name).measure;
  if (!is_named && (void_count > 1 || is_counted)) return;
  if (!are_callbacks_clear)
    propose(data, "userdata",
            doubtful("The callback has several void * parameters: mark the right one too.", NULL));
  else if (!is_named && data->name.words.count && !find_saying(&data->sentences, "passed|callback"))
    propose(data, "userdata", doubtful("The name does not suggest user data.", NULL));
  else
    propose(data, "userdata", sure("A void * stands beside a callback that takes one.", NULL));
}

/* With no word, a callback lasts until the next call of the function, which suits only a setter. */
static void draft_kept_callback(Value *callback) {
  const Function *function = callback->function;
  const Name *name = &function->name;
  bool registers = name_has(name, "register subscribe connect listen") ||
                   (name_has(name, "add") &&
                    name_has(name, "callback cb hook handler watch listener timer function"));
  /* What `create` makes is either given back, or kept by the first argument. */
  const Value *first = parameter_at(function, 1);
  bool makes =
      (is_creator(function) && object_behind(&function->result)) ||
      (name_has(name, "create") && first->target && first->target->kind == ALB_KIND_OPAQUE);
  if (registers || makes)
    propose(callback, "retained", sure("The function registers the callback for later.", NULL));
}

void draft_callbacks(Function *function) {
  size_t void_count = 0;
  bool are_callbacks_clear = true;
  foreach (Value, parameter, function->parameters) {
    void_count += is_writable_void(parameter->type);
    if (!callback_of(parameter->type)) continue;
    are_callbacks_clear &= has_clear_userdata(callback_of(parameter->type));
    draft_kept_callback(parameter);
  }
  foreach (Value, parameter, function->parameters)
    if (is_writable_void(parameter->type))
      draft_userdata(parameter, void_count, are_callbacks_clear);
}
