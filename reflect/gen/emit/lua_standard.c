/* What a script has for each standard type, in the stubs and the reference. */
#include "reflect/gen/emit/lua_types.h"
#include "reflect/gen/model/standard.h"

static const char *or_nil(const char *type) { return format("%s|nil", type); }

static const char *tuple_type(const Module *module, const Type *type, Flow flow) {
  List parts = {0};
  foreach (Decl, member, type->members)
    list_add(&parts, (void *)script_type(module, member->type, NULL, flow));
  return parts.count ? format("[%s]", join(&parts, ", ")) : "table";
}

const char *standard_script_type(const Module *module, const Type *type, Flow flow) {
  const Standard *standard = type->standard;
  if (standard->kind == ALB_STD_STRING || standard->kind == ALB_STD_TEXT_VIEW) return "string";
  if (standard->kind == ALB_STD_TUPLE) return tuple_type(module, type, flow);
  Ref target = is_smart_pointer(type) ? standard->target.type->target : standard->target;
  const char *inner = script_type(module, target, NULL, flow);
  if (standard->kind == ALB_STD_MAP)
    return format("table<%s, %s>", script_type(module, standard->key, NULL, flow), inner);
  return standard->kind < ALB_STD_MAP ? format("%s[]", grouped_type(inner)) : or_nil(inner);
}
