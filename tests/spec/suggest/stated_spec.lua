local draft = require "tests.spec.suggest.draft"
local expect = require "tests.spec.support.expect"

describe("--suggest draws on", function()
  it("attributes, also those that only gcc or only clang is shown", function()
    local rules = draft.new [[
      #include <stddef.h>
      #if defined __GNUC__ && __GNUC__ >= 11
      #define USES(...) __attribute__((__access__(__VA_ARGS__)))
      #define FREED_BY(f) __attribute__((malloc, malloc(f, 1)))
      #define MAYBE
      #else
      #define USES(...)
      #define FREED_BY(f)
      #define MAYBE _Nullable
      #endif
      #define __counted_by(n)
      #define __sized_by_or_null(n)
      typedef struct Pool Pool;
      void pool_drop(Pool *pool);
      Pool *pool_for(int key) FREED_BY(pool_drop);
      void fill(int room, int flags, float *a) USES(write_only, 3, 1);
      void scan(const float *a, int flags, int room) USES(read_only, 1, 3);
      void bump(int *a, long *b) USES(read_write, 1) USES(write_only, 2);
      void *chunk(int flags, size_t room) __attribute__((alloc_size(2)));
      void title(const char *MAYBE text, const char *other);
      void link(Pool *a, Pool *b) __attribute__((nonnull(1)));
      /** @param a may be NULL */
      void strict(Pool *a) __attribute__((nonnull));
      void sum(int k, int flags, const int *__counted_by(k) a);
      void hash(const void *__sized_by_or_null(k) a, int flags, int k);
      void wide(const int *__sized_by_or_null(k) a, int flags, int k);
      struct Packet { int used, flags; short body[] __counted_by(used); };
    ]]
    rules:expect [[
      pool_for: owned(pool_drop)
      fill 3 a: out, len(room)
      scan 1 a: len(room)
      bump 1 a: inout
      bump 2 b: out
      chunk: len(room)
      title 1 text: nullable
      title 2 other:
      link 1 a:
      link 2 b: ? nullable
      strict 1 a:
      sum 3 a: len(k)
      hash 1 a: len(k), nullable
      wide 1 a:
      Packet 3 body: len(used)
    ]]
    expect.contains("-- An attribute says so.\n-- > fill: __access__(write_only, 3, 1)", rules.text)
  end)

  it("SAL, under its own names and under a library's", function()
    draft.new [[
      #define _Out_
      #define _Inout_
      #define _In_opt_
      #define _In_reads_(n)
      #define _Out_writes_(n)
      #define _In_reads_bytes_(n)
      #define _Out_writes_bytes_to_(n, used)
      #define _In_range_(a, b)
      #define LIB_OUT_Z_CAP(n)
      #define OUT
      void a(_Out_ float *p, _Inout_ int *q, _In_opt_ const char *r, _In_range_(1, 2) int k);
      void b(int k, int flags, _In_reads_(k) const float *p, _Out_writes_(4) float *q);
      void c(_Out_writes_bytes_to_(*k, *k) void *p, int flags, _Inout_ unsigned *k);
      void d(_In_reads_bytes_(k) const float *p, int flags, int k);
      void e(LIB_OUT_Z_CAP(k) char *p, int flags, int k, ...);
      void h(_In_reads_(k * 3) const float *p, int flags, int k);
      void f(OUT float *p);
      void g(_In_reads_(missing) const float *p, _Out_ void *q);
    ]]:expect [[
      a 1 p: out
      a 2 q: inout
      a 3 r: nullable
      b 3 p: len(k)
      b 4 q: out, len(4)
      c 1 p: out, len(k)
      c 3 k: inout
      d 1 p:
      e 1 p: out, len(k)
      h 1 p: len(k * 3)
      f 1 p:
      g 1 p:
      g 2 q:
    ]]
  end)

  it("Doxygen's directions, and what a comment says of a parameter", function()
    draft.new [[
      typedef struct Size { int w, h; } Size;
      /**
       * Measures.
       * @param[out] a the weight
       * \param[in,out] b the total
       * @param [in] c the limit
       * @param[out] d the size
       * @param[out] position where it is
       */
      void measure(float *a, int *b, int *c, Size *d, float *position);
      void beside(int *a, /* OUT: the result */
                  int *b  /* IN/OUT: the total */);
      /** \param a a 16 element array
          \param b a pointer filled in with the angle
          \param e a NULL-terminated list
          \param c the name, or NULL for none
          \param d must not be NULL, or NULL will crash it */

      void prose(const float *a, float *b, const char *c, const char *d, char *const *e);

      int pack(unsigned char *dest, unsigned long *destLen);
      /* Upon entry, destLen is the size of dest. */

      int peek(unsigned char *dest, unsigned long *destLen);
      /* destLen is set to the number of bytes that were copied. */

    ]]:expect [[
      measure 1 a: out
      measure 2 b: inout
      measure 3 c:
      measure 4 d: out
      measure 5 position: ? out
      beside 1 a: out
      beside 2 b: inout
      prose 1 a: len(16)
      prose 2 b: out
      prose 3 c: nullable
      prose 4 d:
      prose 5 e: terminated
      pack 1 dest: len(destLen)
      pack 2 destLen: inout
      peek 1 dest: ? len(destLen)
      peek 2 destLen: ? inout
    ]]
  end)

  it("what a comment says of the owner", function()
    draft.new [[
      typedef struct Doc Doc;
      typedef struct Page Page;
      void lib_free(void *p);
      void doc_free(Doc *doc);
      void page_free(Page *page);
      /** The string must be freed with lib_free(). */
      char *doc_title(Doc *doc);
      /** You must free it with lib_free_aligned(), not free() or lib_free(). */
      void *aligned(int size);
      /** The caller must free the error with lib_free(). */
      Doc *doc_parse(const char *text, char **out_error);
      /** Closing the page will not free the text, which must remain valid until then. */
      Page *page_from_text(const char *text);
      /** The result is owned by the library. */
      Page *front_page(void);
      /** The result is owned by the library. */
      struct Error *last_error(void);
      /** The page is owned by the document, and should not be freed. */
      Page *doc_cover(Doc *doc);
      /** The page is owned by the cache, and should be closed with page_free. */
      Page *doc_page(Doc *doc, int index);
    ]]:expect [[
      doc_title: owned(lib_free)
      aligned:
      doc_parse: owned(doc_free)
      page_from_text:
      front_page: unowned
      last_error: ? unowned
      doc_cover: borrowed(#1)
      doc_page: owned(page_free)
    ]]
  end)

  it("gtk-doc's annotations", function()
    draft.new [[
      typedef struct Box Box;
      typedef struct Lid Lid;
      void lid_unref(Lid *lid);
      /**
       * box_take:
       * @box: (nullable): a box
       * @a: (out) (optional): the weight
       * @b: (array length=k): the sizes
       * @c: (out) (array length=m): what it held
       * @f: (scope notified): a function
       * @d: (closure): for @f
       *
       * Returns: (transfer full): the lid
       */
      Lid *box_take(Box *box, float *a, int k, int flags, const int *b, int **c, int *m,
                    void (*f)(void *), void *d);
      /**
       * box_new_lid:
       *
       * Returns: (transfer none) (nullable): the lid
       */
      Lid *box_new_lid(Box *box);
    ]]:expect [[
      box_take: owned(lid_unref)
      box_take 1 box: nullable
      box_take 2 a: out
      box_take 5 b: len(k)
      box_take 6 c: out, len(m)
      box_take 7 m: out
      box_take 8 f: retained
      box_take 9 d: userdata
      box_new_lid: borrowed(#1)
    ]]
  end)

  it("inline bodies, but only where every use is a constant index", function()
    draft.new [[
      #define AT(p, i) p[i]
      void elsewhere(const float *p);
      static inline float dot(const float *a, const float *b, int step) {
        return a[0] * b[0] + a[step] * b[1] + a[2 * step] * b[2];
      }
      static inline void column(float *r, const float *m, const float *v) {
        r[0] = dot(m, v, 4);
        (r[1]) = dot(m + 1, v, 4);
      }
      static inline void scale(float *r, int *calls) { r[0] *= 2; r[1] = -r[1]; ++*calls; }
      static inline int length(float *a, float *b, float *c) {
        *a = 2;
        *b = *b + 1;
        if (*b) *c = 1;
        return *a > *c;
      }
      static inline void twice(int *r, const int *a) { *r = 2 * *a; }
      static inline void in_place(int *r) { twice(r, r); }
      static inline void gaps(float *r, int *done) { r[2] = 0; if (done) *done = 1; }
      static inline float walks(const float *a, const float *b, const float *c, float *d) {
        elsewhere(b);
        elsewhere(&c[1]);
        d++;
        return a[-1] + b[0] + d[0];
      }
      static inline float shifted(const float *a, int i) { i += 9; return a[i]; }
      static inline float calls_shifted(const float *a) { return shifted(a, 1); }
      static inline float again(const float *a, int i) { return i ? again(a + 1, i - 1) : a[0]; }
    ]]:expect [[
      dot 1 a:
      dot 2 b: len(3)
      column 1 r: out, len(2)
      column 2 m: len(10)
      column 3 v: len(3)
      scale 1 r: len(2)
      scale 2 calls: inout
      length 1 a: out
      length 2 b: inout
      length 3 c: inout
      in_place 1 r: inout
      gaps 1 r: len(3)
      gaps 2 done: out
      walks 1 a:
      walks 2 b:
      walks 3 c:
      walks 4 d:
      calls_shifted 1 a:
      again 1 a:
    ]]
  end)
end)
