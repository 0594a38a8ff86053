#include "reflect/registry/annotations.h"

static const struct {
  const char *name;
  bool needs_text;
  int numbers;
} words[] = {
    [ALB_WORD_META] = {.name = "meta", .numbers = 1},
    [ALB_WORD_WAS] = {.name = "was", .needs_text = true},
    [ALB_WORD_HIDDEN] = {.name = "hidden"},
    [ALB_WORD_VERSION] = {.name = "version", .numbers = 1},
    [ALB_WORD_FINITE] = {.name = "finite"},
    [ALB_WORD_READONLY] = {.name = "readonly"},
    [ALB_WORD_RANGE] = {.name = "range", .numbers = 2},
    [ALB_WORD_LEN] = {.name = "len", .numbers = 1},
    [ALB_WORD_OWNED] = {.name = "owned"},
    [ALB_WORD_BASE] = {.name = "base"},
    [ALB_WORD_TAG] = {.name = "tag", .needs_text = true},
    [ALB_WORD_WHEN] = {.name = "when", .numbers = 1},
    [ALB_WORD_TRANSIENT] = {.name = "transient"},
    [ALB_WORD_NET_TRANSIENT] = {.name = "net_transient"},
    [ALB_WORD_LABEL] = {.name = "label", .needs_text = true},
    [ALB_WORD_GROUP] = {.name = "group", .needs_text = true},
    [ALB_WORD_STEP] = {.name = "step", .numbers = 1},
    [ALB_WORD_COLOR] = {.name = "color"},
    [ALB_WORD_NORMALIZED] = {.name = "normalized"},
    [ALB_WORD_FLAGS] = {.name = "flags"},
    [ALB_WORD_OPEN] = {.name = "open"},
    [ALB_WORD_OUT] = {.name = "out"},
    [ALB_WORD_INOUT] = {.name = "inout"},
    [ALB_WORD_NULLABLE] = {.name = "nullable"},
    [ALB_WORD_DESTROYS] = {.name = "destroys"},
    [ALB_WORD_RETAINED] = {.name = "retained"},
    [ALB_WORD_USERDATA] = {.name = "userdata"},
    [ALB_WORD_BORROWED] = {.name = "borrowed", .needs_text = true},
    [ALB_WORD_INIT] = {.name = "init"},
    [ALB_WORD_FINALIZE] = {.name = "finalize"},
    [ALB_WORD_OPERATOR] = {.name = "operator", .needs_text = true},
    [ALB_WORD_GET] = {.name = "get", .needs_text = true},
    [ALB_WORD_SET] = {.name = "set", .needs_text = true},
    [ALB_WORD_CONTAINER] = {.name = "container"},
    [ALB_WORD_ELEMENT] = {.name = "element", .needs_text = true},
    [ALB_WORD_KEY] = {.name = "key", .needs_text = true},
    [ALB_WORD_SCOPED] = {.name = "scoped"},
    [ALB_WORD_METHOD] = {.name = "method", .needs_text = true},
    [ALB_WORD_REQUIRES] = {.name = "requires", .needs_text = true, .numbers = 1},
    [ALB_WORD_CLEARS] = {.name = "clears"},
    [ALB_WORD_DETACHED] = {.name = "detached"},
    [ALB_WORD_SAVE] = {.name = "save"},
    [ALB_WORD_LOAD] = {.name = "load"},
    [ALB_WORD_MIGRATE] = {.name = "migrate"},
    [ALB_WORD_CAPACITY] = {.name = "capacity", .needs_text = true},
};

const char *alb_word_name(alb_word word) {
  return (size_t)word < sizeof words / sizeof *words ? words[word].name : NULL;
}

bool alb_word_needs_text(alb_word word) { return words[word].needs_text; }
int alb_word_numbers(alb_word word) { return words[word].numbers; }
