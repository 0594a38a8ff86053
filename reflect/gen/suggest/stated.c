/* Findings from what a header states in a formal way: attributes, SAL, Doxygen's directions,
   gtk-doc's annotations, and the bodies of inline functions. */
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/suggest/draft.h"

static const char by_attribute[] = "An attribute says so.";
static const char by_sal[] = "A SAL annotation says so.";
static const char by_gtk[] = "A gtk-doc annotation says so.";

const char *gtk_annotation(const Value *value, const char *name) {
  const char *at = value->text;
  while (*(at += strspn(at, " \n")) == '(' && strchr(at, ')')) {
    const char *inside = slice(at + 1, strcspn(at, ")") - 1);
    if (starts_with(inside, name) && strchr(" ", inside[strlen(name)]))
      return trimmed(inside + strlen(name), strlen(inside + strlen(name)));
    at += strlen(inside) + 2;
  }
  return NULL;
}

static bool is_positive_number(const char *text) {
  return *text > '0' && strlen(text) < 10 && !text[strspn(text, "0123456789")];
}

static Value *parameter_named(const Function *function, const char *name) {
  foreach (Value, parameter, function->parameters)
    if (equal(parameter->decl->c_name, name)) return parameter;
  return NULL;
}

static Value *parameter_numbered(const Function *function, const char *number) {
  return number && is_positive_number(number) ? parameter_at(function, strtoul(number, NULL, 10))
                                              : NULL;
}

/* A count behind a pointer is read before the call, unless C gives back the array too. */
static bool settle_count(Value *count, bool is_given_back, Reason reason) {
  if (is_integer(count->type)) return true;
  if (!can_be_output(count) || !is_integer(count->target)) return false;
  propose(count, is_given_back ? "out" : "inout", reason);
  return has_word(count, is_given_back ? "out inout" : "inout");
}

/* Whether it is a product of numbers and integer parameters, such as `count * 4`. */
static bool is_product(const Function *function, const char *count) {
  List factors = split(count, '*');
  size_t parameters = 0;
  foreach (const char, factor, factors) {
    const char *name = trimmed(factor, strlen(factor));
    const Value *parameter = *name ? parameter_named(function, name) : NULL;
    if (parameter ? !is_integer(parameter->type) : !is_positive_number(name)) return false;
    parameters += parameter != NULL;
  }
  return parameters && factors.count > 1 && factors.count <= 4;
}

/* The argument for `len` of a count that the header states, or NULL if it cannot be one. */
static const char *stated_length(const Value *value, const char *count, bool is_given_back,
                                 Reason reason) {
  if (!count || !can_have_length(value)) return NULL;
  if (is_positive_number(count) || is_product(value->function, count)) return count;
  Value *parameter = parameter_named(value->function, count + strspn(count, "* "));
  bool fits = parameter && parameter != value && settle_count(parameter, is_given_back, reason);
  return fits ? reference_to(parameter) : NULL;
}

static void propose_array(Value *value, bool is_filled, const char *length, Reason reason) {
  bool is_out = is_filled && value->position && !value->is_const;
  if (!is_out || !propose(value, format("out, len(%s)", length), reason))
    propose(value, format("len(%s)", length), reason);
}

const Mark *counting_mark(const Evidence *evidence, const Type *element) {
  foreach (Mark, mark, evidence->marks) {
    bool counts = strstr(mark->name, "counted_by") || equal(mark->name, "field_size");
    bool sizes = strstr(mark->name, "sized_by") || equal(mark->name, "field_size_bytes");
    if (mark->arguments.count == 1 && (counts || (sizes && is_bytes(element)))) return mark;
  }
  return NULL;
}

static void draft_counted(Value *value) {
  const Mark *mark = value->target ? counting_mark(value->evidence, value->target) : NULL;
  if (!mark) return;
  Reason reason = sure(by_attribute, mark->text);
  const char *length = stated_length(value, mark->arguments.items[0], !value->position, reason);
  if (length) propose_array(value, false, length, reason);
  if (value->position && strstr(mark->name, "or_null")) propose(value, "nullable", reason);
}

/* gcc's access(mode, pointer, count). With no count, it promises only the first element. */
static void draft_access(Function *function, const Mark *mark) {
  Value *pointer = parameter_numbered(function, list_at(&mark->arguments, 1));
  const Value *count = parameter_numbered(function, list_at(&mark->arguments, 2));
  if (!pointer || !can_have_length(pointer)) return;
  const char *mode = mark->arguments.items[0];
  Reason reason = sure(by_attribute, mark->text);
  if (count && is_integer(count->type)) {
    propose_array(pointer, strstr(mode, "write_only"), reference_to(count), reason);
  } else if (!count && strstr(mode, "write") && can_be_output(pointer) &&
             !is_bytes(pointer->target) && !has_word(pointer, "len")) {
    reason.is_doubtful = is_plural(&pointer->name) || is_compound(&pointer->name);
    if (strstr(mode, "write_only") || !is_record(pointer->target))
      propose(pointer, strstr(mode, "write_only") ? "out" : "inout", reason);
  }
}

static void draft_attributes(Function *function) {
  foreach (Mark, mark, function->result.evidence->marks) {
    if (equal(mark->name, "access")) draft_access(function, mark);
    Reason reason = sure(by_attribute, mark->text);
    if (equal(mark->name, "alloc_size") && mark->arguments.count == 1) {
      const Value *size = parameter_numbered(function, mark->arguments.items[0]);
      const Type *target = function->result.target;
      if (size && is_integer(size->type) && target && target->kind == ALB_KIND_VOID)
        propose_array(&function->result, false, reference_to(size), reason);
    } else if (equal(mark->name, "ownership_takes")) {
      Value *taken = parameter_numbered(function, list_at(&mark->arguments, 1));
      if (taken && taken->target && !callback_of(taken->type)) propose(taken, "destroys", reason);
    }
  }
}

/* SAL's own names, such as _Out_writes_bytes_(n), and a library's for them, such as LIB_OUT_CAP(n).
 */
static void draft_sal(Value *parameter, const Mark *mark) {
  Name name = read_name(mark->name);
  size_t direction = find_verb(&name, "in out inout outptr");
  if (!direction || direction > 2 || name_has(&name, "range")) return;
  Reason reason = sure(by_sal, mark->text);
  bool is_out = name_has(&name, "out outptr"), is_inout = name_has(&name, "inout");
  bool in_bytes = name_has(&name, "bytes bytecap bytecount bcount");
  if (mark->arguments.count) {
    bool is_sized = in_bytes || name_has(&name, "reads writes updates cap count ecount");
    if (!is_sized || name_has(&name, "outptr deref") || (in_bytes && !is_bytes(parameter->target)))
      return;
    const char *length = stated_length(parameter, mark->arguments.items[0], false, reason);
    if (length) propose_array(parameter, is_out, length, reason);
  } else if (can_be_output(parameter) && parameter->target->kind != ALB_KIND_CHAR) {
    /* A bare OUT, unlike SAL's, does not say that there is just one element. */
    reason.is_doubtful = mark->text[0] != '_' && !is_record(parameter->target);
    if ((is_out || (is_inout && !is_record(parameter->target))) && !reason.is_doubtful)
      propose(parameter, is_out ? "out" : "inout", reason);
  }
  if (name_has(&name, "opt") && !is_out) propose(parameter, "nullable", sure(by_sal, mark->text));
}

static const char *gtk_option(const char *options, const char *key) {
  const char *at = strstr(options, key);
  return at ? slice(at + strlen(key), strcspn(at + strlen(key), " ")) : NULL;
}

static void draft_gtk_array(Value *value, const char *options) {
  Reason reason = sure(by_gtk, format("(array %s)", options));
  const char *out = gtk_annotation(value, "out");
  bool is_given_back = !value->position || (out && !equal(out, "caller-allocates") &&
                                            can_be_output(value) && pointee(value->target));
  const char *count = gtk_option(options, "length=");
  const char *length = stated_length(value, count ? count : gtk_option(options, "fixed-size="),
                                     is_given_back, reason);
  if (length && (count || !value->position || !is_given_back))
    propose_array(value, out, length, reason);
  else if (strstr(options, "zero-terminated=1") && !out && pointee(value->target))
    propose(value, "terminated", reason);
}

static void draft_gtk(Value *value) {
  const char *array = gtk_annotation(value, "array"), *scope = gtk_annotation(value, "scope");
  if (array) draft_gtk_array(value, array);
  if (!value->position) return;
  bool is_single = !array && can_be_output(value) && value->target->kind != ALB_KIND_CHAR;
  if (is_single && gtk_annotation(value, "out")) propose(value, "out", sure(by_gtk, "(out)"));
  if (is_single && gtk_annotation(value, "inout")) propose(value, "inout", sure(by_gtk, "(inout)"));
  if (gtk_annotation(value, "closure") && value->target->kind == ALB_KIND_VOID)
    propose(value, "userdata", sure(by_gtk, "(closure)"));
  if (scope && !equal(scope, "call"))
    propose(value, "retained", sure(by_gtk, format("(scope %s)", scope)));
  if (gtk_annotation(value, "nullable") || gtk_annotation(value, "allow-none"))
    propose(value, "nullable", sure(by_gtk, "(nullable)"));
}

static void draft_body(Value *parameter) {
  BodyUse use = parameter->evidence->use;
  if (!use.count || has_word(parameter, "len") || parameter->target->kind == ALB_KIND_CHAR) return;
  Reason reason = sure("The inline body uses just these elements.", NULL);
  if (use.count > 1 || parameter->is_const)
    propose_array(parameter, use.is_only_filled, format("%zu", use.count), reason);
  else
    propose(parameter, use.is_only_filled ? "out" : "inout", reason);
}

void draft_stated(Function *function) {
  draft_attributes(function);
  draft_counted(&function->result);
  if (function->result.target) draft_gtk(&function->result);
  foreach (Value, parameter, function->parameters) {
    if (!parameter->target) continue;
    draft_counted(parameter);
    foreach (Mark, mark, parameter->evidence->marks) draft_sal(parameter, mark);
    draft_gtk(parameter);
    draft_body(parameter);
  }
}
