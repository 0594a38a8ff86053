/* The tables of standard types, which the templates of <albedo/cxx_std.h> fill. */
#include "reflect/gen/model/standard.h"

#include "reflect/gen/emit/cxx/cxx.h"

const char *standard_code(const Type *type) {
  static const char *const templates[] = {"",       "string",  "string_view", "sequence", "array",
                                          "span",   "map",     "optional",    "tuple",    "unique",
                                          "shared", "counted", "function"};
  const Standard *standard = type->standard;
  bool is_whole = !standard->code.problem && (standard->deletes || !is_smart_pointer(type));
  const char *held = standard->kind == ALB_STD_COUNTED
                         ? format("%s, ", spell_c(standard->target.type->target, ""))
                         : "";
  const char *code = format("alb_cxx::%s<%s, %s%s>", templates[standard->kind], type->spelling,
                            held, is_whole ? "true" : "false");
  bool lacks_symbol = standard->code.external && standard->code.external->is_broken;
  if (lacks_symbol && (is_standard_list(type) || standard->kind == ALB_STD_FUNCTION) &&
      standard->kind != ALB_STD_SPAN)
    code = format("alb_cxx::reading<%s>", code);
  return format("&alb_cxx::code<%s>::table", code);
}

static const char *ref_or_zero(Tables *tables, Ref ref) {
  return ref.type ? type_ref(tables, ref) : "0";
}

static const char *one_entry(Tables *tables, const char *type, const char *entry) {
  List entries = {0};
  list_add(&entries, (void *)entry);
  return constant_array(tables, type, &entries);
}

static const char *creator(const Type *type, const char *name, Operation needed) {
  return type->cxx->operations[needed].problem || type->cxx->operations[OPERATION_DESTROY].problem
             ? "0"
             : format("alb_cxx::%s<%s>::thunk", name, type->spelling);
}

static const char *heap_entry(const Type *type) {
  bool can_delete = !type->cxx->operations[OPERATION_DESTROY].problem;
  return format("{%s, %s, %s}", creator(type, "create", OPERATION_CONSTRUCT),
                creator(type, "create_moved", OPERATION_MOVE),
                can_delete ? format("alb_cxx::deleter<%s>::run", type->spelling) : "0");
}

const char *standard_members(Tables *tables, const Type *type) {
  const Standard *standard = type->standard;
  Text text = {0};
  if (standard) {
    const char *target = ref_or_zero(tables, standard->target);
    const char *entry =
        format("{%s, %s, %s}", standard_code(type), target, ref_or_zero(tables, standard->key));
    text_add(&text, "\n     .standard = %s,", one_entry(tables, "alb_std_desc", entry));
  }
  if (is_made_with_new(type))
    text_add(&text, "\n     .heap = %s,", one_entry(tables, "alb_heap_desc", heap_entry(type)));
  return text_string(&text);
}

const char *with_count(const Type *class, const char *made) {
  const Type *pointer = counted_pointer_of(class);
  return pointer ? format("alb_cxx::add_count<%s>(%s)", pointer->spelling, made) : made;
}

const char *release_of(const Type *class, const Decl *giver) {
  const Type *pointer = is_call(giver, CALL_CONSTRUCTOR) ? counted_pointer_of(class) : NULL;
  if (!pointer) return format("alb_cxx::release<%s>", class->spelling);
  return format("alb_cxx::drop_count<%s, %s, %s>", pointer->spelling, held_type(pointer)->spelling,
                class->spelling);
}
