/* The ordered set of watches: a treap whose priorities are hashes of the nodes' own addresses. */
#include "reflect/object/watch.h"

static uint16_t priority_for(const alb_watch *watch) {
  uint64_t bits = (uintptr_t)watch * UINT64_C(0x9E3779B97F4A7C15);
  return (uint16_t)((bits ^ bits >> 32) * UINT64_C(0xD6E8FEB86659FD93) >> 48);
}

static bool before(const alb_watch *a, const alb_watch *b) {
  if (a->address != b->address) return a->address < b->address;
  if (a->id != b->id) return a->id < b->id;
  if (a->key != b->key) return a->key < b->key;
  return (uintptr_t)a < (uintptr_t)b;
}

void alb_watch_insert(alb_watch **tree, alb_watch *watch) {
  ALB_ASSERT(!watch->linked);
  watch->priority = priority_for(watch);
  while (*tree && (*tree)->priority > watch->priority)
    tree = before(watch, *tree) ? &(*tree)->left : &(*tree)->right;
  /* What was here is split between the new node's two sides. */
  alb_watch **left = &watch->left, **right = &watch->right;
  for (alb_watch *node = *tree; node;) {
    if (before(node, watch)) {
      *left = node;
      left = &node->right;
      node = node->right;
    } else {
      *right = node;
      right = &node->left;
      node = node->left;
    }
  }
  *left = *right = NULL;
  *tree = watch;
  watch->linked = true;
}

void alb_watch_remove(alb_watch **tree, alb_watch *watch) {
  if (!watch->linked) return;
  ALB_ASSERT(alb_watch_find(*tree, watch->address, watch->id, watch->key)); /* keys are unchanged */
  while (*tree != watch) tree = before(watch, *tree) ? &(*tree)->left : &(*tree)->right;
  /* Its two sides are zipped together in its place. */
  alb_watch *left = watch->left, *right = watch->right;
  while (left && right) {
    if (left->priority > right->priority) {
      *tree = left;
      tree = &left->right;
      left = left->right;
    } else {
      *tree = right;
      tree = &right->left;
      right = right->left;
    }
  }
  *tree = left ? left : right;
  watch->linked = false;
}

alb_watch *alb_watch_find(alb_watch *tree, uintptr_t address, uint64_t id, uintptr_t key) {
  while (tree) {
    if (address != tree->address)
      tree = address < tree->address ? tree->left : tree->right;
    else if (id != tree->id)
      tree = id < tree->id ? tree->left : tree->right;
    else if (key != tree->key)
      tree = key < tree->key ? tree->left : tree->right;
    else
      break;
  }
  return tree;
}

alb_watch *alb_watch_from(alb_watch *tree, uintptr_t address, uint64_t id) {
  alb_watch *first = NULL;
  while (tree) {
    bool fits = tree->address == address ? tree->id >= id : tree->address > address;
    if (fits) first = tree;
    tree = fits ? tree->left : tree->right;
  }
  return first;
}

alb_watch *alb_watch_after(alb_watch *tree, const alb_watch *watch) {
  alb_watch *next = NULL;
  while (tree) {
    bool fits = before(watch, tree);
    if (fits) next = tree;
    tree = fits ? tree->left : tree->right;
  }
  return next;
}

alb_watch *alb_watch_containing(alb_watch *tree, uintptr_t address) {
  while (tree && (address < tree->address || address - tree->address >= tree->size))
    tree = address < tree->address ? tree->left : tree->right;
  return tree;
}

typedef struct offer {
  uintptr_t first, address;
  alb_member_test ends;
  void *context;
} offer;

static void offer_within(alb_watch *tree, const offer *how) {
  while (tree) {
    if (tree->address > how->address) {
      tree = tree->left;
      continue;
    }
    if (tree->address >= how->first) {
      if (how->address - tree->address < tree->size && tree->watcher->offer_members)
        tree->watcher->offer_members(tree, how->ends, how->context);
      offer_within(tree->left, how);
    }
    tree = tree->right;
  }
}

void alb_offer_members_at(const alb_registry *registry, uintptr_t address, alb_member_test ends,
                          void *context) {
  size_t reach = registry->member_reach;
  if (!reach) return;
  offer_within(registry->watches,
               &(offer){address < reach ? 0 : address - reach + 1, address, ends, context});
}

void alb_watch_object(alb_registry *registry, alb_watch *watch, const alb_watcher *watcher,
                      const void *key, alb_value object) {
  *watch = (alb_watch){.address = (uintptr_t)object.address,
                       .key = (uintptr_t)key,
                       .watcher = watcher,
                       .type = object.type,
                       .size = (uint32_t)object.type->size};
  alb_watch_insert(&registry->watches, watch);
}
