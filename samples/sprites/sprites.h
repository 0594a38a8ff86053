/* A small engine that passes no pointers: sprites are ids, and images are structs by value. */
#ifndef SPRITES_H
#define SPRITES_H

#include <albedo/annotate.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Vec2 {
  float x, y;
} Vec2;

typedef struct Sprite {
  uint16_t index, generation;
} ALB(handle(sprite_is_valid)) Sprite;

Sprite sprite_new(void); /* all zero if there is no room */
bool sprite_is_valid(Sprite sprite);
void sprite_free(Sprite sprite ALB(destroys));
int sprites_list(Sprite *sprites ALB(out, len(result)), int room);
Vec2 sprite_position(Sprite sprite) ALB(get("pos"), live);
void sprite_move_to(Sprite sprite, Vec2 pos) ALB(set("pos"));

typedef struct Image {
  uint8_t *pixels ALB(len(width * height));
  int width, height;
} Image;

Image image_new(int width ALB(range(1, 4096)), int height ALB(range(1, 4096))) ALB(owned);
void image_unload(Image image ALB(destroys));
void image_crop(Image *image, int height ALB(range(1, 4096)));
int image_brightest(Image image);

#endif
