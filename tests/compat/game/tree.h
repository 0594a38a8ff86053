/* The types of stored/tree.bin and stored/tree.json, which have the rarer parts of both formats. */
#include <albedo/annotate.h>
#include <stdint.h>

typedef struct Node {
  int depth;
  struct Node **children ALB(owned, len(child_count));
  int child_count;
  struct Node *parent;
} Node;

typedef struct Tree {
  Node *top ALB(owned);
  Node *deepest;
  char *not_utf8 ALB(owned);
  double specials[4];
  float odd_nan;
  long double third;
  uint8_t *bytes ALB(len(byte_count));
  uint8_t *slice ALB(len(slice_count));
  int byte_count, slice_count;
} Tree;
