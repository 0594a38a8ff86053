/* Writes out the packed entries of a descriptor, so that all other code reads one form. */
#include <string.h>

#include "reflect/registry/load/load.h"

static alb_type_desc *unpack_types(alb_loader *loader, const alb_module_desc *desc) {
  alb_type_desc *types =
      alb_load_array(loader, desc->type_count + desc->packed->type_count, sizeof *types);
  if (!types) return NULL;
  if (desc->type_count) memcpy(types, desc->types, desc->type_count * sizeof *types);
  const uint32_t *words = desc->packed->types;
  for (size_t i = 0; i < desc->packed->type_count; i++) {
    alb_type_desc *type = &types[desc->type_count + i];
    *type = (alb_type_desc){.kind = (uint8_t)words[0],
                            .flags = (uint8_t)(words[0] >> 8),
                            .count = words[0] >> 16,
                            .target = words[1],
                            .params = words + 2};
    words += 2 + type->count;
  }
  return types;
}

static alb_function_desc *unpack_functions(alb_loader *loader, const alb_packed_desc *packed) {
  alb_function_desc *functions = alb_load_array(loader, packed->function_count, sizeof *functions);
  for (size_t i = 0; functions && i < packed->function_count; i++) {
    const alb_packed_function_desc *entry = &packed->functions[i];
    functions[i] = (alb_function_desc){.name = packed->names + entry->name,
                                       .address = entry->address,
                                       .params_named = packed->names + entry->params_named,
                                       .doc = packed->docs ? packed->docs + entry->doc : NULL,
                                       .attributes = packed->attributes[entry->attributes],
                                       .attribute_count = entry->attribute_count,
                                       .flags = entry->flags,
                                       .signature = entry->signature};
  }
  return functions;
}

static bool is_whole(const alb_module_desc *desc) {
  const alb_packed_desc *packed = desc->packed;
  return packed && packed->types && packed->functions && packed->attributes && packed->names &&
         !desc->function_count;
}

const alb_module_desc *alb_unpack_descriptor(alb_loader *loader, const alb_module_desc *desc) {
  if (!(desc->flags & ALB_MODULE_PACKED)) return desc;
  if (!is_whole(desc)) {
    alb_reject(loader, "a packed descriptor needs all its lists, and can have no other functions");
    return NULL;
  }
  alb_module_desc *copy = alb_load_array(loader, 1, sizeof *copy);
  if (!copy) return NULL;
  *copy = *desc;
  copy->types = unpack_types(loader, desc);
  copy->type_count += desc->packed->type_count;
  copy->functions = unpack_functions(loader, desc->packed);
  copy->function_count = desc->packed->function_count;
  return copy->types && copy->functions ? copy : NULL;
}

/* The branch stays in the packed entry. A function from any other table has the branch 0. */
uint8_t alb_packed_branch(const alb_module_desc *unpacked, const alb_function_desc *function) {
  size_t index = ((uintptr_t)function - (uintptr_t)unpacked->functions) / sizeof *function;
  if (!(unpacked->flags & ALB_MODULE_PACKED) || index >= unpacked->function_count) return 0;
  return unpacked->packed->functions[index].branch;
}
