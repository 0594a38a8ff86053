/* Describes types, functions and variables by hand, with no generator; see docs/describe.md.

     ALB_STRUCT(Ship, (Vec3, pos), (float, hull, range(0, 100), doc("Hit points.")));
     ALB_FUNCTION((bool, ship_scan), (const Ship *, ship), (float *, range, out));
     ALB_MODULE(game, Vec3, Ship, ship_scan);

   Use the macros at file scope, in C. Each defines one part of a module, under the name of what it
   describes. WORD stands for the words of ALB(...), and for doc("..."). */
#ifndef ALBEDO_DESCRIBE_H
#define ALBEDO_DESCRIBE_H

#include "describe_internal.h"

/* ALB_STRUCT(NAME, (TYPE, FIELD, WORD...)...), where NAME may be (NAME, WORD...). */
#define ALB_STRUCT(name, ...) ALB_RECORD_(ALB_KIND_STRUCT, ALB_TUPLE_(name), __VA_ARGS__)
#define ALB_UNION(name, ...) ALB_RECORD_(ALB_KIND_UNION, ALB_TUPLE_(name), __VA_ARGS__)

/* ALB_ENUM(NAME, CONSTANT...), where NAME and each CONSTANT may be (NAME, WORD...). */
#define ALB_ENUM(name, ...) ALB_ENUM_(ALB_TUPLE_(name), __VA_ARGS__)

/* ALB_OPAQUE(NAME, WORD...) */
#define ALB_OPAQUE(...) ALB_TYPE_(ALB_KIND_OPAQUE, (__VA_ARGS__), )

/* ALB_FUNCTION((RESULT, NAME, WORD...), (TYPE, PARAMETER, WORD...)...) */
#define ALB_FUNCTION(...) ALB_FUNCTION_(__VA_ARGS__, )

/* ALB_GLOBAL(TYPE, NAME, WORD...) */
#define ALB_GLOBAL(type, ...) ALB_GLOBAL_(type, __VA_ARGS__, )

/* ALB_CONSTANT(NAME, WORD...), for a number or a string. Its part is named constant_NAME, since a
   macro's own name would be replaced in ALB_MODULE's list. */
#define ALB_CONSTANT(name, ...) ALB_CONSTANT_(constant_##name, #name, (name), __VA_ARGS__)

/* ALB_MODULE(NAME, PART...) defines `const alb_module_desc NAME_reflect`, for alb_register. The
   parts may be in other files. */
#define ALB_MODULE(name, ...) ALB_MODULE_(name##_reflect, #name, __VA_ARGS__)

/* Queues NAME_reflect before main, or when its library is loaded, for alb_register_queued. */
#define ALB_QUEUE(name) ALB_QUEUE_(name##_reflect)

#endif
