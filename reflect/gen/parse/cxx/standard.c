/* The types of the standard library that Albedo knows. Any other is opaque. */
#include "reflect/gen/parse/cxx/cxx.h"

Type *read_standard_type(Parser *parser, CXType canonical, Origin origin) {
  (void)parser, (void)canonical, (void)origin;
  return NULL;
}
