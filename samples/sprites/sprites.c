/* Like most engines, this one trusts every id and image that it is given. */
#include "sprites.h"

#include <stdlib.h>

enum { MAX_SPRITES = 64 };

static struct slot {
  Vec2 *pos; /* NULL while the slot is free */
  uint16_t generation;
} slots[MAX_SPRITES];

Sprite sprite_new(void) {
  uint16_t index = 1;
  while (index < MAX_SPRITES && slots[index].pos) index++;
  if (index == MAX_SPRITES) return (Sprite){0};
  slots[index].pos = calloc(1, sizeof(Vec2));
  return slots[index].pos ? (Sprite){index, ++slots[index].generation} : (Sprite){0};
}

bool sprite_is_valid(Sprite sprite) {
  return sprite.index < MAX_SPRITES && slots[sprite.index].pos &&
         slots[sprite.index].generation == sprite.generation;
}

void sprite_free(Sprite sprite) {
  free(slots[sprite.index].pos);
  slots[sprite.index].pos = NULL;
}

int sprites_list(Sprite *sprites, int room) {
  int count = 0;
  for (int i = 1; i < MAX_SPRITES && count < room; i++)
    if (slots[i].pos) sprites[count++] = (Sprite){(uint16_t)i, slots[i].generation};
  return count;
}

Vec2 sprite_position(Sprite sprite) { return *slots[sprite.index].pos; }
void sprite_move_to(Sprite sprite, Vec2 pos) { *slots[sprite.index].pos = pos; }

Image image_new(int width, int height) {
  uint8_t *pixels = calloc((size_t)width, (size_t)height);
  return pixels ? (Image){pixels, width, height} : (Image){0};
}

void image_unload(Image image) { free(image.pixels); }

void image_crop(Image *image, int height) {
  if (height >= image->height) return;
  uint8_t *pixels = realloc(image->pixels, (size_t)image->width * (size_t)height);
  if (pixels) *image = (Image){pixels, image->width, height};
}

int image_brightest(Image image) {
  int brightest = 0;
  for (int i = 0; i < image.width * image.height; i++)
    if (image.pixels[i] > brightest) brightest = image.pixels[i];
  return brightest;
}
