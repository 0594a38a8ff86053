/* What the descriptor of a module from debug information has besides: its library's build id, and
   its C++ classes. The generated code is C, so it can only say what a class cannot do. */
#include <string.h>

#include "reflect/gen/emit/tables.h"

static const char *cast_by(Tables *tables, long long offset) {
  const char *name = format("%s_base_at_%lld", tables->prefix, offset);
  if (map_add(&tables->shared_code, name))
    text_add(&tables->code,
             "static void *%s(void *alb_object, _Bool alb_down) {\n"
             "  return (char *)alb_object + (alb_down ? -%lld : %lld);\n}\n\n",
             name, offset, offset);
  return name;
}

static const char *class_entry(Tables *tables, const Type *type) {
  List bases = {0};
  foreach (Decl, base, type->recovered->bases)
    if (tables->refs[type_of(base)->id]) /* A rule may have skipped it. */
      list_add(&bases, format("{.cast = %s, .type = %s}", cast_by(tables, base->value),
                              type_ref(tables, base->type)));
  const char *more = format(", .base_count = %zu, .bases = %s", bases.count,
                            bases.count ? constant_array(tables, "alb_base_desc", &bases) : "0");
  return format("{.type = %s, .flags = %u%s}", type_ref(tables, type->decl.type),
                type->recovered->flags, more);
}

static const char *cxx_member(Tables *tables, const Module *module) {
  List entries = {0};
  bool has_scopes = false;
  foreach (Type, type, module->named_types) {
    if (type->recovered && is_record(type)) list_add(&entries, class_entry(tables, type));
    has_scopes |= strstr(type->decl.name, "::") != NULL;
  }
  if (!entries.count && !has_scopes) return "";
  return format("    .cxx = &(const alb_cxx_desc){.class_count = %zu, .classes = %s},\n",
                entries.count,
                entries.count ? constant_array(tables, "alb_class_desc", &entries) : "0");
}

const char *recovered_members(Tables *tables, const Module *module) {
  if (!module->library) return "";
  const char *slash = strrchr(module->library, '/'), *cxx = cxx_member(tables, module);
  if (!*module->build_id) return cxx;
  return format("%s    .library = %s,\n    .build_id = %s,\n", cxx,
                quote_c(slash ? slash + 1 : module->library), quote_c(module->build_id));
}
