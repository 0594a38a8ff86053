local draft = require "tests.spec.suggest.draft"

describe("--suggest knows", function()
  it("pairs that create and destroy, and which of several verbs frees", function()
    draft.new [[
      typedef struct Ship Ship;
      typedef struct Zip Zip;
      typedef struct Lock Lock;
      typedef struct gzFile_s *gzFile;
      typedef struct Text { char *bytes; } Text;
      Ship *ship_new(void);
      int ship_open(const char *path, Ship **ship);
      void ship_free(Ship *ship);
      void ship_destroy(Ship *ship);
      int ship_delete(Ship *ship);
      void ship_free_cargo(Ship *ship);
      Zip *zip_read_new(void), *zip_write_new(void);
      /* Closes the file and releases most resources. */
      int zip_read_close(Zip *zip);
      int zip_read_free(Zip *zip);
      int zip_write_free(Zip *zip);
      gzFile gzopen(const char *path);
      int gzclose(gzFile file), gzclose_r(gzFile file);
      Lock *lock_new(void);
      int lock_acquire(Lock *lock);
      void lock_release(Lock *lock);
      void text_dispose(Text *text);
      void mem_free(void *block);
      void *mem_realloc(void *block, unsigned size);
    ]]:expect [[
      ship_new: owned(ship_free)
      ship_open 2 ship: out, owned(ship_free)
      ship_free 1 ship: destroys
      ship_destroy 1 ship: ? clears
      ship_delete 1 ship:
      ship_free_cargo 1 ship: ? destroys
      zip_read_new: owned(zip_read_free)
      zip_write_new: owned(zip_write_free)
      zip_read_close 1 zip:
      gzopen: owned(gzclose)
      lock_new:
      lock_release 1 lock: ? destroys
      text_dispose 1 text: clears
      mem_free 1 block: destroys
      mem_realloc 1 block: destroys
    ]]
  end)

  it("trees, and the memory that a parser or a writer is given", function()
    draft.new [[
      #include <stddef.h>
      typedef struct Label Label;
      typedef struct Node { Label *label; } Node;
      typedef struct Writer { int (*write)(void *data); } Writer;
      Node *node_new(void);
      void node_free(Node *node);
      void node_add_child(Node *parent, Node *child);
      Label *label_new(Node *node);
      void label_free(Label *label);
      int writer_open(Writer *writer);
      void writer_set_output(Writer *writer, unsigned char *bytes, size_t size, size_t *written);
      /** The bytes must be valid while the writer exists. */
      void writer_prefix(Writer *writer, const unsigned char *bytes, size_t size);
    ]]:expect [[
      node_new: ? owned(node_free)
      label_new: ? owned(label_free)
      writer_open 1 writer:
      writer_set_output 2 bytes: len(size), retained
      writer_set_output 4 written: retained
      writer_prefix 2 bytes: len(size), retained
    ]]
  end)

  it("that the collector must not free what something else may free or use", function()
    draft.new [[
      typedef struct World World;
      typedef struct Body Body;
      typedef struct Group Group;
      typedef struct Space Space;
      typedef struct Shape Shape;
      typedef struct Stream Stream;
      typedef struct Mesh Mesh;
      typedef struct Query Query;
      typedef struct Stats { int steps; } Stats;
      World *world_create(void);
      /** Destroys a world and everything in it. */
      void world_destroy(World *world);
      /** Paints it black. */
      void world_clear(World *world);
      const Stats *world_stats(World *world);
      typedef struct WorldEvent { int kind; } WorldEvent;
      const WorldEvent *group_event(Group *group);
      const Stats *group_at(Group *group, int index);
      void group_remove(Group *group, int index);
      /** The result is invalidated by a resize. */
      const Stats *world_view(World *world);
      Group *group_create(void);
      void group_empty(Group *group);
      Body *body_create(World *world, Group *group);
      void body_destroy(Body *body);
      Shape *shape_new(void);
      void shape_free(Shape *shape);
      void space_add(Space *space, Shape *shape), space_remove(Space *space, Shape *shape);
      Stream *stream_open(const char *path);
      void stream_close(Stream *stream);
      Mesh *mesh_load(Stream *stream, int close_stream);
      void mesh_free(Mesh *mesh);
      void body_set_mesh(Body *body, Mesh *mesh), body_set_outline(Body *body, Mesh *mesh);
      Mesh *body_get_mesh(Body *body);
      World *body_get_world(Body *body);
      Body *world_get_ground(World *world);
      Shape *shape_init(Shape *shape);
      int query_new(Query **query, Mesh *mesh);
      Mesh *query_mesh(Query *query);
      void query_free(Query *query);
    ]]:expect [[
      world_create: owned(world_destroy)
      body_create: borrowed(#1, #2)
      group_empty 1 group: clears
      world_clear 1 world: ? clears
      world_stats: borrowed(#1)
      group_at: ? borrowed(#1)
      world_view: ? borrowed(#1)
      group_event: ? borrowed(#1)
      shape_new: ? owned(shape_free)
      stream_open: ? owned(stream_close)
      body_set_mesh 2 mesh: retained
      body_set_outline 2 mesh: ? retained
      body_get_world: unowned
      world_get_ground: ? borrowed(#1)
      shape_init: unowned
      query_new 2 mesh: retained(#1)
    ]]
  end)

  it("ids with a validity test, resources passed by value, and defaults", function()
    draft.new [[
      #include <stdbool.h>
      typedef struct BodyId { int index; short world, generation; } BodyId;
      typedef struct Buffer { unsigned id; } Buffer;
      typedef unsigned Entity;
      typedef unsigned Mask;
      typedef struct Size { int w, h; } Size;
      typedef struct Image { void *pixels; int width; } Image;
      typedef struct Texture { unsigned id; int width, height; } Texture;
      typedef struct Mesh { float *vertices; } Mesh;
      typedef struct Model { Mesh *mesh; } Model;
      typedef struct BodyDef { float mass; } BodyDef;
      bool Body_IsValid(BodyId id), entity_is_alive(Entity e), mask_is_valid(Mask mask);
      bool IsSizeValid(Size size), IsTextureValid(Texture texture);
      void DestroyBody(BodyId id, bool wake), DestroyBodyShapes(BodyId id);
      void destroy_buffer(Buffer b);
      Image LoadImage(const char *path), GetScreenImage(void);
      Texture LoadTexture(Image image), LoadDefaultTexture(void);
      Mesh GenMesh(void);
      Model LoadModel(Mesh mesh);
      void UnloadImage(Image it), UnloadTexture(Texture it), UnloadMesh(Mesh it);
      BodyDef DefaultBodyDef(void);
    ]]:expect [[
      BodyId: handle(Body_IsValid)
      DestroyBody 1 id: destroys
      DestroyBodyShapes 1 id:
      Buffer: handle
      destroy_buffer 1 b: destroys
      Entity: handle(entity_is_alive)
      Mask:
      Size:
      Texture:
      LoadImage: owned(UnloadImage)
      UnloadImage 1 it: destroys
      GetScreenImage:
      LoadTexture: owned(UnloadTexture)
      LoadDefaultTexture:
      GenMesh: ? owned(UnloadMesh)
      DefaultBodyDef: defaults
    ]]
  end)

  it("a pointer beside its count, and the numbers that count something else", function()
    draft.new [[
      #include <stddef.h>
      typedef struct Point { float x, y; } Point;
      typedef struct List { struct List *next; } List;
      typedef struct Path { int id; Point *points; int num_points; float *colors; int count; } Path;
      void draw(const Point *points, int count, const Point *clip);
      void hull(int count, const Point *verts);
      void send(int socket, const void *, size_t);
      int file_read(void *buffer, size_t size);
      /** @return the number of bytes read */
      int pipe_read(void *buffer, size_t size);
      size_t put(const void *items, size_t size, size_t count);
      void copy(void *dst, const void *src, size_t len);
      void parse(const char *text, size_t len);
      const void *contents(int file, size_t *size);
      void next_block(const void **data, size_t *size);
      void open_memory(void *buffer, size_t size, size_t *used);
      void bind(const void *data, int size, void (*destroy)(void *));
      typedef void Sink(void *user, const void *bytes, size_t length);
      void compare(const Point *a, const Point *b, size_t len);
      void compare_text(const char *s1, const char *s2, size_t len);
      void resize(const char *path, long length);
      void factor(double *matrix, int n);
      void convex(const double *planes, int plane_count);
      void skin(const float *bone_weights, int bone_count);
      void upload(const float *values, size_t size);
      List *nth(List *list, int n);
    ]]:expect [[
      draw 1 points: len(count)
      draw 3 clip:
      hull 2 verts: len(count)
      send 2 _: len(#3)
      file_read 1 buffer: out, len(size)
      pipe_read 1 buffer: out, len(size), len(result)
      put 1 items: len(size * count)
      copy 1 dst: len(len)
      copy 2 src: len(len)
      parse 1 text: len(len)
      contents: len(size)
      contents 2 size: out
      next_block 1 data: out, len(size)
      open_memory 1 buffer: len(size), retained
      open_memory 3 used: retained
      bind 1 data: len(size), retained
      Sink 2 bytes: len(length)
      Path 2 points: len(num_points)
      Path 4 colors:
      compare 2 b:
      compare_text 2 s2:
      resize 1 path:
      factor 1 matrix: ? len(n)
      convex 1 planes: ? len(plane_count)
      skin 1 bone_weights: ? len(bone_count)
      upload 1 values: ? len(size)
      nth 1 list:
    ]]
  end)

  it("outputs, and the pointers that may be arrays or inputs", function()
    draft.new [[
      typedef struct Table Table;
      void get_size(int window, int *w, int *h);
      void get_bounds(int body, float *min, float *max);
      void get_integers(int name, int *params);
      void get_viewport(int *viewport);
      void count(int *out_total);
      void clip(int *x1, int *y1);
      void *table_get(Table **table, int key);
      void get_name(int id, const char **name);
    ]]:expect [[
      get_size 2 w: out
      get_size 3 h: out
      get_bounds 2 min:
      get_integers 2 params:
      get_viewport 1 viewport:
      count 1 out_total: out
      clip 1 x1: ? out
      table_get 1 table: ? out
      get_name 2 name: out
    ]]
  end)

  it("user data beside a callback, and the callbacks that are kept", function()
    draft.new [[
      typedef struct Db Db;
      void each(Db *db, void (*visit)(int, void *), void *data);
      void on_busy(Db *, int (*)(void *), void *);
      void add_callback(Db *db, void (*f)(void *key, void *user), void *key, void *user);
      void bind(Db *db, void *value, void (*free_value)(void *));
      void trace(Db *db, void (*f)(void *, void *), void *context);
      typedef struct Options { void (*on_event)(int); } Options;
      void subscribe(const Options *options), run_once(const Options *options);
      void sort(void *base, int flags, int (*compare)(const void *, const void *));
    ]]:expect [[
      each 2 visit:
      each 3 data: userdata
      on_busy 3 _: userdata
      add_callback 2 f: retained
      add_callback 3 key:
      add_callback 4 user: userdata
      bind 2 value:
      trace 3 context: ? userdata
      subscribe 1 options: retained
      run_once 1 options:
      sort 1 base:
    ]]
  end)
end)
