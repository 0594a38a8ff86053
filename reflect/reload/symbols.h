/* Finds a loaded library's symbols by address and by name. */
#ifndef ALBEDO_REFLECT_RELOAD_SYMBOLS_H
#define ALBEDO_REFLECT_RELOAD_SYMBOLS_H

#include "reflect/os/image.h"

bool alb_symbol_around(const alb_image *image, uintptr_t address, alb_image_symbol *out);

/* Finds the one symbol that has the name and kind of `like`, preferring its source. */
bool alb_symbol_like(const alb_image *image, const alb_image_symbol *like, alb_image_symbol *out);

#endif
