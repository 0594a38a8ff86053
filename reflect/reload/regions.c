/* Keeps the old objects that a reload has found, by address. One pointer may lead to a member
   before another leads to the whole, so a new region absorbs those that it covers. */
#include "reflect/reload/transaction.h"

static alb_region *region_of(alb_watch *span) {
  return span ? ALB_OUTER(alb_region, span, span) : NULL;
}

static uintptr_t end_of(const alb_region *region) {
  return region->span.address + region->span.size;
}

alb_region *alb_region_at(const alb_reload *reload, uintptr_t address) {
  alb_watch *span = alb_watch_containing(reload->inner, address);
  return region_of(span ? span : alb_watch_containing(reload->outer, address));
}

static bool is_member(const alb_reload *reload, const alb_region *whole, const alb_region *part) {
  size_t offset = part->span.address - whole->span.address, size = whole->type->size;
  if (size && offset < whole->count * size) offset %= size;
  if (alb_has_member(reload, whole->type, offset, part->type)) return true;
  /* C may point just past an array. */
  return part->kind == REGION_FIXED && part->via && offset >= part->type->size &&
         alb_has_member(reload, whole->type, offset - part->type->size, part->type);
}

static alb_region *keep(alb_reload *reload, const alb_region *region) {
  return alb_reload_keep(reload, &reload->regions, region, sizeof *region);
}

static bool add_overlay(alb_reload *reload, const alb_region *region) {
  if (alb_map_find(&reload->visited, alb_region_start(region), (uintptr_t)region->type))
    return true;
  alb_region *overlay = keep(reload, region);
  if (!overlay) return false;
  overlay->is_overlay = true;
  return alb_reload_put(reload, &reload->visited, alb_region_start(overlay), overlay->type,
                        overlay);
}

static bool add_inside(alb_reload *reload, alb_region *whole, const alb_region *region) {
  bool coincides = whole->span.address == region->span.address && end_of(whole) == end_of(region);
  if (region->kind == REGION_ELEMENT) {
    if (coincides && whole->kind == REGION_ELEMENT) return true;
    alb_region *element = keep(reload, region);
    if (element) alb_watch_insert(&reload->inner, &element->span);
    return element;
  }
  return is_member(reload, whole, region) || add_overlay(reload, region);
}

static void absorb(alb_reload *reload, alb_region *whole, alb_region *part) {
  alb_watch_remove(&reload->outer, &part->span);
  part->absorbed = is_member(reload, whole, part);
  part->is_overlay = !part->absorbed;
  /* The owner knew it only as its base, or as its first element. */
  if (part->kind == REGION_HEAP && whole->kind == REGION_FIXED &&
      part->span.address == whole->span.address)
    whole->kind = REGION_HEAP;
}

static bool has_known_type(const alb_region *region) {
  return region->kind != REGION_FIXED && region->kind != REGION_HEAP;
}

/* Tells whether `region` says more than `other` about bytes that both cover. */
static bool says_more(const alb_region *region, const alb_region *other) {
  if (other->span.address != region->span.address || has_known_type(other)) return false;
  if (end_of(region) != end_of(other)) return end_of(region) > end_of(other);
  return region->kind != REGION_FIXED && region->kind != other->kind;
}

bool alb_add_region(alb_reload *reload, alb_region region, uintptr_t address, size_t size) {
  char name[ALB_SPELLING_SIZE];
  if (size > ALB_MAX_SIZE)
    return alb_refuse(reload, "%s holds more than the limit of %d bytes",
                      alb_field_label(region.via, "an array", name), ALB_MAX_SIZE);
  region.span = (alb_watch){.address = address, .size = size ? (uint32_t)size : 1};
  alb_region *other = alb_region_at(reload, address);
  if (other && !says_more(&region, other))
    return end_of(&region) <= end_of(other) ? add_inside(reload, other, &region)
                                            : add_overlay(reload, &region);
  alb_region *added = keep(reload, &region);
  if (!added) return false;
  while ((other = region_of(alb_watch_from(reload->outer, address, 0))) &&
         other->span.address < end_of(added)) {
    if (has_known_type(other) && !has_known_type(added)) return (added->is_overlay = true);
    absorb(reload, added, other);
  }
  alb_watch_insert(&reload->outer, &added->span);
  return true;
}

/* Gives the region's next address, or NULL if it has none yet or will have none. */
char *alb_region_target(const alb_reload *reload, const alb_region *region) {
  alb_relocation place;
  if (region->is_overlay)
    return alb_next_address(reload, region->span.address, NULL, 0, &place) ? (char *)place.at
                                                                           : NULL;
  if (region->to) return region->to;
  bool stays = region->pair && region->pair->same && region->kind != REGION_ELEMENT;
  return stays ? alb_region_start(region) : NULL;
}

const alb_region *alb_region_ending_at(const alb_reload *reload, uintptr_t address,
                                       const alb_type *wanted) {
  const alb_region *region = wanted ? alb_region_at(reload, address - 1) : NULL;
  alb_image_symbol neighbour;
  if (!region || !region->pair) return NULL;
  bool is_array = region->type->kind == ALB_KIND_ARRAY;
  if (!is_array && !(region->via && (alb_has(region->via, ALB_WORD_LEN) || region->via->element)))
    return NULL;
  if (!alb_corresponds(reload, is_array ? region->type->target : region->type, wanted)) return NULL;
  bool is_taken = alb_in_image(reload->old_image, address) &&
                  alb_symbol_around(reload->old_image, address, &neighbour) &&
                  neighbour.address == address;
  return is_taken ? NULL : region;
}
