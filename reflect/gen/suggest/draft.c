/* Joins the model with its evidence, and collects findings. */
#include "reflect/gen/suggest/draft.h"

#include <string.h>

#include "reflect/gen/model/check.h"

static void set_type(Value *value, Ref written) {
  value->written = written;
  value->type = resolve(written).type;
  value->target = pointee(value->type);
  value->is_const = value->target && resolve(value->type->target).is_const;
}

const char *declared_name(const Decl *member, size_t position) {
  bool is_made_up =
      member->role == ROLE_PARAMETER && equal(member->c_name, format("arg%zu", position));
  return is_made_up ? "" : member->c_name;
}

static Value *new_parameter(Function *function, const Decl *decl, size_t index) {
  static const Evidence none;
  const Evidence *evidence = list_at(&function->result.evidence->parameters, index);
  Value *value = NEW(Value);
  *value = (Value){.function = function, .decl = decl, .position = index + 1};
  value->evidence = evidence ? evidence : &none;
  set_type(value, decl->type);
  const char *name = declared_name(decl, value->position), *beside = value->evidence->comment;
  if (!*name && beside && is_identifier(beside)) name = beside;
  value->name = read_name(name);
  const char *tagged = *name ? map_get(&function->comment.parameters, name) : NULL;
  value->text = tagged ? tagged : beside && beside != name ? beside : "";
  value->sentences = sentences_of(value->text);
  return value;
}

static Function *new_function(Draft *draft, const Decl *decl, const char *subject) {
  const Evidence *evidence = evidence_for(&draft->evidence, decl);
  const Type *signature = callback_of(type_of(decl)) ? callback_of(type_of(decl)) : type_of(decl);
  Function *function = NEW(Function);
  *function = (Function){.draft = draft, .decl = decl, .subject = subject, .signature = signature};
  function->name = read_name(decl->c_name);
  function->comment = read_comment(evidence->comment ? evidence->comment : decl->doc);
  function->result = (Value){.function = function, .decl = decl, .evidence = evidence};
  function->result.name = read_name("");
  function->result.text = evidence->shares_comment ? "" : function->comment.result_text;
  function->result.sentences = sentences_of(function->result.text);
  set_type(&function->result, signature->target);
  foreach (Decl, parameter, signature->members)
    list_add(&function->parameters, new_parameter(function, parameter, parameter_index));
  return function;
}

static void add_written_callbacks(Draft *draft, const Function *function) {
  foreach (Value, parameter, function->parameters) {
    const Type *signature = callback_of(parameter->type);
    if (!signature || signature->decl.owner != parameter->decl) continue;
    const char *name =
        *parameter->decl->c_name ? parameter->decl->c_name : format("%zu", parameter->position);
    list_add(&draft->callbacks,
             new_function(draft, parameter->decl, format("%s.%s", function->subject, name)));
  }
}

/* A typedef of another typedef has no parameters of its own. */
static void add_named_callbacks(Draft *draft) {
  foreach (Type, type, draft->module->named_types) {
    if (type->kind != ALB_KIND_ALIAS || !type->is_own) continue;
    const Type *written = type->target.type;
    if (written->kind == ALB_KIND_POINTER) written = written->target.type;
    if (written->kind == ALB_KIND_FUNCTION)
      list_add(&draft->callbacks, new_function(draft, &type->decl, type->decl.c_name));
  }
}

static const char *common_prefix(const List *functions) {
  Map counts = {0};
  foreach (Function, function, *functions) {
    const char *word = list_at(&function->name.words, 0);
    if (function->name.words.count < 2) continue;
    if (!map_get(&counts, word)) map_set(&counts, word, NEW(size_t));
    if (2 * ++*(size_t *)map_get(&counts, word) > functions->count) return word;
  }
  return "";
}

Draft *new_draft(const Module *module, Map evidence) {
  Draft *draft = NEW(Draft);
  *draft = (Draft){.module = module, .evidence = evidence};
  draft->lifetimes = allocate(module->types.count * sizeof(Lifetime));
  Map names = {0}, overloaded = {0};
  foreach (Decl, decl, module->functions)
    if (decl->callable && !map_add(&names, decl->c_name)) map_add(&overloaded, decl->c_name);
  foreach (Decl, decl, module->functions) {
    if (map_get(&overloaded, decl->c_name)) continue;
    /* A macro's second name for a function, and a function declared by a typedef, have no
       parameters of their own. */
    if (type_of(decl)->decl.owner != decl || !is_identifier(decl->c_name)) continue;
    Function *function = new_function(draft, decl, decl->c_name);
    list_add(&draft->functions, function);
    map_set(&draft->by_name, decl->c_name, function);
    add_written_callbacks(draft, function);
  }
  add_named_callbacks(draft);
  draft->prefix = common_prefix(&draft->functions);
  return draft;
}

Value *parameter_at(const Function *function, size_t position) {
  return position ? list_at(&function->parameters, position - 1) : NULL;
}

Value *next_to(const Value *parameter, int step) {
  return parameter_at(parameter->function, parameter->position + (size_t)step);
}

const char *reference_to(const Value *parameter) {
  const char *name = declared_name(parameter->decl, parameter->position);
  return *name ? name : format("#%zu", parameter->position);
}

const Mark *find_mark(const Evidence *evidence, const char *spaced_names) {
  foreach (Mark, mark, evidence->marks)
    if (is_one_of(mark->name, spaced_names)) return mark;
  return NULL;
}

const Type *object_behind(const Value *value) {
  return value->target ? object_of(value->type) : NULL;
}

bool is_bytes(const Type *type) {
  const char *spelling = type->builtin ? type->builtin->spelling : "";
  return type->kind == ALB_KIND_VOID || ends_with(spelling, "char") ||
         ends_with(spelling, "int8_t");
}

bool is_number(const Type *type) {
  return is_integer(type) || type->kind == ALB_KIND_FLOAT || type->kind == ALB_KIND_ENUM ||
         type->kind == ALB_KIND_BOOL;
}

bool can_have_length(const Value *value) {
  return value->target && (has_size(value->target) || value->target->kind == ALB_KIND_VOID);
}

bool can_be_output(const Value *parameter) {
  return parameter->position && parameter->target && !parameter->is_const &&
         has_size(parameter->target);
}

static List word_names(const char *words) {
  List names = {0};
  for (int depth = 0; *words; words++) {
    size_t length = depth ? 0 : identifier_length(words);
    if (length) list_add(&names, slice(words, length));
    words += length ? length - 1 : 0;
    depth += (*words == '(') - (*words == ')');
  }
  return names;
}

bool has_annotation(const Decl *decl, const char *spaced_names) {
  foreach (Word, word, decl->words)
    if (is_one_of(word->kind->name, spaced_names)) return true;
  return false;
}

static bool has(const Value *value, const char *spaced_names, bool counts_doubtful) {
  if (has_annotation(value->decl, spaced_names)) return true;
  foreach (Finding, finding, value->findings) {
    if (finding->reason.is_doubtful && !counts_doubtful) continue;
    List names = word_names(finding->words);
    foreach (const char, name, names)
      if (is_one_of(name, spaced_names)) return true;
  }
  return false;
}

bool has_word(const Value *value, const char *spaced_names) {
  return has(value, spaced_names, false);
}

bool has_or_may_have(const Value *value, const char *spaced_names) {
  return has(value, spaced_names, true);
}

Reason sure(const char *text, const char *quote) { return (Reason){text, quote, false}; }

Reason doubtful(const char *text, const char *quote) { return (Reason){text, quote, true}; }

/* A value has at most one word of each group. */
static bool is_contradicted(const Value *value, const char *name) {
  static const char *const groups[] = {"out inout userdata destroys clears",
                                       "len terminated userdata destroys", "owned borrowed unowned",
                                       "out retained userdata", "out nullable userdata"};
  for (size_t i = 0; i < COUNT_OF(groups); i++)
    if (is_one_of(name, groups[i]) && has_or_may_have(value, groups[i])) return true;
  return has_or_may_have(value, name);
}

void add_finding(Draft *draft, Finding finding) {
  list_add(&draft->findings, memcpy(NEW(Finding), &finding, sizeof finding));
}

/* A rule that says who owns an output takes over its `out`, which makes the file shorter. */
static const char *with_out(const Value *value, const char *words) {
  foreach (Finding, finding, value->findings)
    if (equal(finding->words, "out") && !finding->reason.is_doubtful) {
      finding->is_merged = true;
      return format("out, %s", words);
    }
  return words;
}

bool propose(Value *value, const char *words, Reason reason) {
  List names = word_names(words);
  foreach (const char, name, names)
    if (is_contradicted(value, name)) return false;
  if (!reason.is_doubtful &&
      is_one_of(slice(words, identifier_length(words)), "owned borrowed unowned"))
    words = with_out(value, words);
  Draft *draft = value->function->draft;
  const Function *function = value->function;
  add_finding(draft, (Finding){.verb = value->position ? "params" : "functions",
                               .subject = function->subject,
                               .members = value->position ? &function->signature->members : NULL,
                               .position = value->position,
                               .words = words,
                               .reason = reason});
  list_add(&value->findings, draft->findings.items[draft->findings.count - 1]);
  return true;
}
