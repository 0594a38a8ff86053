/* Finds which functions give, take and free each type of object. */
#include <string.h>

#include "reflect/gen/suggest/draft.h"

/* Where a type has several of these, the first frees it: `close` beside `free` only closes. */
enum {
  RANK_FREE,
  RANK_UNREF,
  RANK_DESTROY,
  RANK_RELEASE,
  RANK_DELETE,
  RANK_CLOSE,
  RANK_FINISH,
  RANK_NONE
};

static const char *const ending_verbs[] = {
    "free", "unref", "destroy", "release unload dispose", "delete", "close", "finalize finish"};

static const char frees[] =
    "free|frees|freed|destroy|destroys|destructor|deallocate|deallocates|releases all";

Lifetime *lifetime_of(const Draft *draft, const Type *object) {
  return &draft->lifetimes[object->id];
}

const char *type_names(Ref written) {
  Text names = {0};
  for (const Type *type = written.type; type; type = type->target.type) {
    text_add(&names, "%s %s ",
             read_name(type->builtin ? type->builtin->spelling : type->decl.c_name).joined,
             type->tag ? read_name(strchr(type->tag, ' ') + 1).joined : "");
    if (type->kind != ALB_KIND_ALIAS && type->kind != ALB_KIND_POINTER) break;
  }
  return text_string(&names);
}

bool is_creator(const Function *function) {
  size_t verb = find_verb(&function->name, "new create alloc allocate open load make dup duplicate "
                                           "clone acquire");
  size_t getter = find_verb(&function->name, "get is");
  return verb && !(getter && getter < verb);
}

static size_t rank_of(const Function *function) {
  size_t rank = 0;
  while (rank < RANK_NONE && !find_verb(&function->name, ending_verbs[rank])) rank++;
  return rank;
}

bool ends_objects(const Function *function) { return rank_of(function) < RANK_CLOSE; }

static bool resizes_memory(const Function *function) {
  return function->result.target && function->result.target->kind == ALB_KIND_VOID &&
         (strstr(function->name.joined, "realloc") || strstr(function->name.joined, "renew"));
}

bool may_be_freed(const Lifetime *lifetime) {
  foreach (Value, consumer, lifetime->consumers) {
    const Function *function = consumer->function;
    bool is_last = consumer->position == function->parameters.count;
    if (has_word(consumer, "destroys") || function->decl->is_release ||
        (ends_objects(function) && is_last) ||
        (consumer->position == 1 && is_one_of(last_word(&function->name), "end close")))
      return true;
  }
  return false;
}

const Type *given_pointer(const Value *value) {
  const Type *pointer = !value->position ? value->type : value->is_const ? NULL : value->target;
  return pointer && pointee(pointer) && !callback_of(pointer) ? pointer : NULL;
}

static void note_uses(Draft *draft, Value *value) {
  const Type *given = given_pointer(value);
  if (given && object_of(given)) list_add(&lifetime_of(draft, object_of(given))->producers, value);
  if (value->position && object_behind(value))
    list_add(&lifetime_of(draft, object_behind(value))->consumers, value);
}

/* The words of the name besides its verb, and suffixes such as `v2`. */
static List subject_words(const Function *function) {
  size_t rank = rank_of(function);
  size_t verb = rank < RANK_NONE ? find_verb(&function->name, ending_verbs[rank]) : 0;
  List words = {0};
  foreach (const char, word, function->name.words)
    if (word_index + 1 != verb && strlen(word) > 1 && !is_one_of(word, "ex ext"))
      list_add(&words, word);
  return words;
}

static bool has_all(const Name *name, const List *words) {
  foreach (const char, word, *words)
    if (!name_has(name, word)) return false;
  return true;
}

static bool mentions_type(const char *names, const char *word) {
  return strstr(names, word) || (strlen(word) > 3 && strstr(names, format("%.3s ", word)));
}

bool names_its_parameter(const Value *only, const Lifetime *lifetime) {
  const Function *function = only->function;
  List words = subject_words(function);
  const char *names = type_names(only->written), *own_name = lower_case(function->decl->c_name);
  bool is_named = true;
  foreach (const char, word, words)
    is_named &= mentions_type(names, word) || (!word_index && equal(word, function->draft->prefix));
  foreach (Value, producer, lifetime->producers) {
    const Function *maker = producer->function;
    is_named |= is_creator(maker) && has_all(&maker->name, &words);
    is_named |= find_saying(&producer->sentences, own_name) != NULL;
  }
  return is_named;
}

static Value *only_pointer(const Function *function) {
  Value *only = function->parameters.count == 1 ? parameter_at(function, 1) : NULL;
  return only && only->target && !callback_of(only->type) ? only : NULL;
}

static bool is_candidate(const Function *function, const Value *only) {
  return only_pointer(function) && !only->is_const && rank_of(function) < RANK_NONE &&
         !name_has(&function->name, "is can get num") &&
         function->result.type->kind != ALB_KIND_BOOL;
}

static size_t best_rank(const Lifetime *lifetime) {
  size_t best = RANK_NONE;
  foreach (Value, consumer, lifetime->consumers) {
    const Function *function = consumer->function;
    if (is_candidate(function, consumer) && rank_of(function) < best &&
        names_its_parameter(consumer, lifetime))
      best = rank_of(function);
  }
  return best;
}

static const Sentence *says_it_frees(const Function *function) {
  foreach (Sentence, sentence, function->comment.body)
    if (says(sentence, frees) && !says(sentence, "not|never") &&
        (!sentence_index || says(sentence, lower_case(function->decl->c_name))))
      return sentence;
  return NULL;
}

/* Then `release` is likely to unlock it. */
static bool can_be_acquired(const Lifetime *lifetime) {
  foreach (Value, consumer, lifetime->consumers)
    if (name_has(&consumer->function->name, "acquire") && !consumer->function->result.target)
      return true;
  return false;
}

static void draft_destructor(Value *only, const Lifetime *lifetime, size_t best) {
  const Function *function = only->function;
  size_t rank = rank_of(function);
  const Sentence *stated = says_it_frees(function);
  if (!lifetime->producers.count && is_record(only->target)) {
    if (rank < RANK_CLOSE && names_its_parameter(only, lifetime))
      propose(only, "clears",
              sure("No function makes this struct, so this frees only what it holds.", NULL));
  } else if (!names_its_parameter(only, lifetime)) {
    if (rank <= RANK_DESTROY)
      propose(only, "destroys", doubtful("The name may speak of a part of the object.", NULL));
  } else if (!lifetime->producers.count || (rank == RANK_RELEASE && can_be_acquired(lifetime))) {
    propose(only, "destroys", doubtful("The name may mean that this frees the object.", NULL));
  } else if (rank >= RANK_CLOSE && stated) {
    propose(only, "destroys", sure("The comment says that this frees the object.", stated->text));
  } else if (rank == best && rank != RANK_FINISH) {
    propose(only, "destroys", sure("The name says that this frees the object.", NULL));
  } else if (rank <= RANK_RELEASE) {
    propose(only, "clears",
            doubtful("Another function frees the object, so this may only empty it.", NULL));
  } else if (rank == best) {
    propose(only, "destroys", doubtful("The name may mean that this frees the object.", NULL));
  }
}

static void find_destructors(Lifetime *lifetime) {
  size_t best = best_rank(lifetime);
  foreach (Value, consumer, lifetime->consumers) {
    const Function *function = consumer->function;
    if (is_candidate(function, consumer) && !function->decl->is_release &&
        !has_word(&function->result, "finalize"))
      draft_destructor(consumer, lifetime, best);
    if (only_pointer(function) && (has_word(consumer, "destroys") || function->decl->is_release))
      list_add(&lifetime->destructors, function);
  }
}

static void draft_memory_destructor(Value *block) {
  Function *function = block->function;
  if (!block->target || block->is_const || object_behind(block) || pointee(block->target) ||
      callback_of(block->type))
    return;
  bool is_void = block->target->kind == ALB_KIND_VOID;
  bool is_sized = function->parameters.count == 2 && block->position == 1 &&
                  rank_of(function) == RANK_FREE &&
                  read_count_name(&next_to(block, 1)->name).measure == MEASURE_SIZE;
  bool is_freed = (only_pointer(function) || is_sized) &&
                  rank_of(function) <= (is_void ? RANK_DELETE : RANK_FREE);
  if (is_freed || (is_void && resizes_memory(function)))
    propose(block, "destroys", sure("The name says that this frees the memory.", NULL));
  Draft *draft = function->draft;
  if (is_void && only_pointer(function) && function->name.words.count <= 2 &&
      ends_with(function->name.joined, "free"))
    list_add(&draft->general_frees, function);
}

/* `group_empty` ends the group's members, but `render_clear` only paints. */
Reason why_it_empties(const Value *only) {
  const Function *function = only->function;
  const char *verb = last_word(&function->name);
  if (only_pointer(function) != only || only->is_const || !is_one_of(verb, "empty clear") ||
      function->result.type->kind == ALB_KIND_BOOL)
    return (Reason){0};
  foreach (const char, word, function->name.words)
    if (word != verb && !mentions_type(type_names(only->written), word)) return (Reason){0};
  const Sentence *first = list_at(&function->comment.body, 0);
  bool is_stated =
      first && says(first, "remove|removes|destroy|destroys|free|frees|all the entries");
  if (is_stated || (equal(verb, "empty") && function->result.type->kind == ALB_KIND_VOID))
    return sure("The function empties an object that others borrow from.",
                first ? first->text : NULL);
  return doubtful("The function may end what is borrowed from the object.", NULL);
}

void draft_destructors(Draft *draft) {
  foreach (Function, function, draft->functions) {
    note_uses(draft, &function->result);
    foreach (Value, parameter, function->parameters) {
      note_uses(draft, parameter);
      draft_memory_destructor(parameter);
    }
  }
  foreach (Type, type, draft->module->types) find_destructors(lifetime_of(draft, type));
}

/* `archive_read_free` suits `archive_read_new` better than `archive_free` does. */
static int fitness(const Function *destructor, const Function *maker) {
  List words = subject_words(destructor);
  bool closes = rank_of(destructor) == RANK_CLOSE, opens = find_verb(&maker->name, "open");
  if (find_mark(destructor->result.evidence, "deprecated")) return 0;
  return 1 + (closes == opens) + (has_all(&maker->name, &words) ? 2 + 2 * (int)words.count : 0);
}

const Function *destructor_for(const Value *value, const Lifetime *lifetime) {
  const Function *best = NULL;
  int best_fitness = -1;
  bool is_tied = false;
  foreach (Function, destructor, lifetime->destructors) {
    int fit = fitness(destructor, value->function);
    /* Of `gzclose` and `gzclose_r`, the plain one serves for all. */
    bool is_variant =
        best && fit == best_fitness && starts_with(destructor->decl->c_name, best->decl->c_name);
    if (fit < best_fitness || is_variant || destructor->result.target) continue;
    is_tied =
        best && fit == best_fitness && !starts_with(best->decl->c_name, destructor->decl->c_name);
    best = destructor;
    best_fitness = fit;
  }
  return is_tied ? NULL : best;
}
