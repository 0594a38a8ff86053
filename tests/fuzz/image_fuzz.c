/* Feeds the reader of images. Input gets a right size and checksums first, so that it reaches all
   that lies behind them. Beyond the sanitizers' checks: no pointer or length of an image that opens
   leads outside it, and what saves again opens again. */
#include "reflect/image/writer.h"
#include "tests/unit/image/forging.h"

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

extern const alb_module_desc level_reflect;

static alb_registry *registry;
static alb_error error;

static void require(bool condition, const char *what) {
  if (condition) return;
  (void)fprintf(stderr, "%s (%s)\n", what, error.message);
  abort();
}

/* Not all that opens can be saved: forged text may run into another block. */
static void check_round_trip(void *root) {
  alb_job job;
  alb_text bytes = {0};
  alb_start_image_job(&job, registry, NULL);
  if (alb_write_image(&job, alb_created_type(registry, root), root, &bytes)) {
    void *again = open_copy(registry, bytes.bytes, bytes.length, false, ALB_IMAGE_VERIFY, &error);
    require(again, "it saved, but did not open");
    alb_release(registry, NULL, again);
  }
  alb_text_free(&bytes);
  alb_job_end(&job, NULL);
}

/* The input's hash picks the option, so a finding happens again by itself. */
int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
  if (!registry) {
    registry = alb_registry_create(NULL, NULL);
    require(!alb_register(registry, &level_reflect, &error), "cannot register");
  }
  bool verifies = alb_hash((const char *)input, size) % 4 == 0;
  void *root = open_copy(registry, input, size, true, verifies ? ALB_IMAGE_VERIFY : 0, &error);
  require(!root || leads_nowhere_else(registry, root), "it leads outside the file");
  if (root && verifies) check_round_trip(root);
  alb_release(registry, NULL, root);
  require(!registry->mappings && !registry->created && !registry->loaded && !registry->side_blocks,
          "something of it is left");
  return 0;
}
