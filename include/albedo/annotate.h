/* Annotations for reflected headers; docs/annotations.md lists the words.

     float hull ALB(range(0, 100));

   A compiler sees nothing. Only the generator, which defines ALB_GENERATING, reads the words. */
#ifndef ALBEDO_ANNOTATE_H
#define ALBEDO_ANNOTATE_H

#ifdef ALB_GENERATING
#define ALB(...) __attribute__((annotate("albedo:" #__VA_ARGS__)))
#else
#define ALB(...)
#endif

#endif
