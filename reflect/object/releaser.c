#include "reflect/object/releaser.h"

bool alb_find_releaser(alb_registry *registry, const alb_field *owned, alb_releaser *found) {
  const alb_attribute_desc *word =
      owned ? alb_attribute(&owned->attributes, ALB_WORD_OWNED, 0) : NULL;
  if (!word || !owned->owner->module->loads) return false;
  *found = (alb_releaser){word->release, NULL};
  if (!word->release && word->text)
    found->reflected = alb_find_function(registry, word->text, NULL);
  return found->direct || (found->reflected && found->reflected->address);
}

void alb_call_releaser(alb_releaser function, void *pointer) {
  if (function.direct)
    function.direct(pointer);
  else
    alb_invoke_hook(function.reflected, pointer);
}

void alb_free_elements(alb_registry *registry, const alb_field *owned, void *first, size_t size) {
  alb_releaser function;
  if (alb_find_releaser(registry, owned, &function))
    alb_call_releaser(function, first);
  else
    alb_free(&registry->memory, first, size);
}
