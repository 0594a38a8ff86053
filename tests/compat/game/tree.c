/* With one argument, checks every value of that saved tree. With two, saves the tree in both. */
#include "tree.h"

#include <albedo/serial.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const alb_module_desc tree_reflect;

enum { DEPTH = 30, ODD_NAN = 0x7FC00123 };

/* Each level has a child that goes on down, no child, and a leaf. */
static int save(alb_registry *registry, char **paths) {
  static Node nodes[DEPTH][2], *children[DEPTH][3];
  static uint8_t bytes[] = {0, 1, 254, 255};
  for (int i = 1; i < DEPTH; i++) {
    Node *parent = &nodes[i - 1][0];
    nodes[i][0] = (Node){.depth = i, .parent = parent};
    nodes[i][1] = (Node){.depth = -i, .parent = parent};
    children[i][0] = &nodes[i][0], children[i][2] = &nodes[i][1];
    parent->children = children[i], parent->child_count = 3;
  }
  Tree tree = {nodes[0], nodes[DEPTH - 1],
               "\xFF!",  {INFINITY, -INFINITY, NAN, -0.0},
               0,        1.0L / 3,
               bytes,    bytes + 1,
               4,        2};
  memcpy(&tree.odd_nan, &(uint32_t){ODD_NAN}, sizeof tree.odd_nan);
  const alb_type *type = alb_find_type(registry, "Tree", NULL);
  alb_serial_options json = {.format = ALB_FORMAT_JSON};
  return alb_save(registry, paths[0], type, &tree, NULL, NULL) ||
         alb_save(registry, paths[1], type, &tree, &json, NULL);
}

static bool has_every_node(const Tree *tree) {
  const Node *node = tree->top;
  for (int i = 1; i < DEPTH; node = node->children[0], i++) {
    if (node->child_count != 3 || node->children[1]) return false;
    const Node *next = node->children[0], *leaf = node->children[2];
    if (next->depth != i || next->parent != node) return false;
    if (leaf->depth != -i || leaf->parent != node || leaf->child_count) return false;
  }
  return node == tree->deepest && !node->child_count && !tree->top->parent && !tree->top->depth;
}

static bool has_every_value(const Tree *tree) {
  const double *specials = tree->specials;
  uint32_t nan_bits;
  memcpy(&nan_bits, &tree->odd_nan, sizeof nan_bits);
  return strcmp(tree->not_utf8, "\xFF!") == 0 && specials[0] == INFINITY &&
         specials[1] == -INFINITY && isnan(specials[2]) && specials[3] == 0 &&
         signbit(specials[3]) && nan_bits == ODD_NAN && fabsl(tree->third * 3 - 1) < 1e-18L &&
         tree->byte_count == 4 && memcmp(tree->bytes, "\0\1\376\377", 4) == 0 &&
         tree->slice == tree->bytes + 1 && tree->slice_count == 2;
}

static int check(alb_registry *registry, const char *path) {
  alb_error error;
  Tree *tree = alb_load_new(registry, path, NULL, NULL, &error);
  puts(!tree ? error.message : has_every_node(tree) && has_every_value(tree) ? "whole" : "changed");
  if (tree) alb_release(registry, NULL, tree);
  return 0;
}

int main(int argc, char **argv) {
  alb_registry *registry = alb_registry_create(NULL, NULL);
  int status = argc < 2 || alb_register(registry, &tree_reflect, NULL) ||
               (argc > 2 ? save(registry, argv + 1) : check(registry, argv[1]));
  alb_registry_destroy(registry);
  return status;
}
