#include "reflect/gen/suggest/draft.h"
void draft_by_value(Draft *draft) { (void)draft; }
