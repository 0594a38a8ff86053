/* The table of classes. The templates of <albedo/cxx_internal.h> find what each class can do. */
#include "reflect/gen/emit/cxx/cxx.h"
#include "reflect/gen/model/standard.h"
#include "reflect/gen/model/subclass.h"

static const char *const operation_names[] = {"construct", "destroy", "copy", "move", "assign"};

const char *operation_thunk(const Decl *operation) {
  bool copies = operation->value == OPERATION_MOVE && operation->scope->cxx->moves_by_copy;
  return format("alb_cxx::%s<%s>::thunk",
                operation_names[copies ? OPERATION_COPY : operation->value],
                operation->scope->spelling);
}

const char *base_cast(const Decl *base) {
  return format("alb_cxx::cast<%s, %s>", base->scope->spelling, type_of(base)->spelling);
}

static const char *bases_members(Tables *tables, const Class *class) {
  List entries = {0};
  foreach (Decl, base, class->bases)
    if (!base->problem)
      list_add(&entries, format("{%s, %s, %s}", base_cast(base), type_ref(tables, base->type),
                                base->is_virtual ? "true" : "false"));
  if (!entries.count) return "";
  return format("\n     .base_count = %zu, .bases = %s,", entries.count,
                constant_array(tables, "alb_base_desc", &entries));
}

static bool has_pointer(const Class *class) {
  foreach (Decl, base, class->bases)
    if (has_pointer(type_of(base)->cxx)) return true;
  return class->holds_pointer;
}

static bool points_to_class(const Type *type) {
  if (pointee(type)) return is_record(pointee(type)) || pointee(type)->kind == ALB_KIND_OPAQUE;
  if (is_standard_list(type)) return points_to_class(resolve(type->standard->target).type);
  if (!type->cxx || type->standard) return false;
  foreach (Decl, base, type->cxx->bases)
    if (points_to_class(type_of(base))) return true;
  return type->cxx->points_to_class;
}

static const char *flags_of(const Type *type) {
  const Class *class = type->cxx;
  Text text = {0};
  text_add(&text, "alb_cxx::flags<%s>()", type->spelling);
  if (class->has_implicit_destructor) text_add(&text, " | ALB_CLASS_IMPLICIT_DESTROY");
  if (has_pointer(class)) text_add(&text, " | ALB_CLASS_HOLDS_POINTER");
  if (points_to_class(type)) text_add(&text, " | ALB_CLASS_POINTS_TO_CLASS");
  if (class->has_shallow_copy || class->has_shallow_assignment)
    text_add(&text, " | ALB_CLASS_SHALLOW_COPY");
  return text_string(&text);
}

/* `place` is the entry as an lvalue. */
static const char *class_entry(Tables *tables, const Module *module, const Type *type,
                               const char *place) {
  const Class *class = type->cxx;
  Text text = {0};
  text_add(&text, "{.type = %s, .flags = %s,", type_ref(tables, type->decl.type), flags_of(type));
  text_add(&text, "%s", bases_members(tables, class));
  for (int i = 0; i < OPERATION_COUNT; i++) {
    const Decl *operation = &class->operations[i];
    if (operation->problem) continue;
    text_add(&text, "\n     .%s = %s,", operation_names[i], operation_thunk(operation));
    add_weak_check(tables, module, operation, format("%s.%s", place, operation_names[i]));
  }
  text_add(&text, "%s", subclass_member(tables, type));
  if (subclass_of(type))
    add_weak_check(tables, module, &subclass_of(type)->decl, format("%s.subclass", place));
  return format("%s%s}", text_string(&text), standard_members(tables, type));
}

const char *add_classes(Tables *tables, const Module *module) {
  List entries = {0};
  const char *classes = format("%s_classes", tables->prefix);
  foreach (Type, type, module->named_types)
    if (type->cxx && (!type->cxx->is_plain || is_made_with_new(type)))
      list_add(&entries,
               class_entry(tables, module, type, format("%s[%zu]", classes, entries.count)));
  if (entries.count)
    text_add(&tables->members, "static %salb_class_desc %s[] = {\n    %s};\n\n",
             module->weak.count ? "" : "const ", classes, join(&entries, ",\n    "));
  const char *name = format("%s_cxx", tables->prefix);
  text_add(&tables->members, "static const alb_cxx_desc %s = {alb_cxx::guard, %s, %zu};\n\n", name,
           entries.count ? classes : "0", entries.count);
  return name;
}
