-- Who frees what loading made.
local albedo = require "albedo"
local expect = require "tests.spec.support.expect"
local modules = require "tests.spec.support.modules"

local m = modules.from_text([[
#include <albedo/container.h>
typedef struct Pixel { int shade ALB(range(0, 9)); } Pixel;
typedef struct Image { Pixel *first ALB(owned); } Image;
void image_free(Image *image ALB(destroys));
void pixels_free(Pixel *pixels);
void table_free(Pixel **table);
void label_free(char *label);
typedef struct Skin {
  Image *image ALB(owned(image_free));
  Pixel *row ALB(owned(pixels_free), len(width));
  Pixel **table ALB(owned(table_free), len(height));
  char *label ALB(owned(label_free));
  int width, height, last ALB(range(0, 9));
} Skin;
Pixel *first_pixel(Skin *skin);
typedef struct Album {
  Image **pages ALB(owned, len(count));
  int count;
  Image *covers[2][2] ALB(owned);
} Album;
typedef struct Shelf { int number; Album album; } Shelf;
void album_drop(Album *album, Image *last ALB(destroys));
void shelf_drop(Shelf *shelf, Image *last ALB(destroys));
void album_unbind(Album *album);
typedef struct Sprite { double x, y; Pixel *pixel ALB(owned); } Sprite;
typedef struct Chain { struct Chain *next ALB(owned); } Chain;
void chain_extend(Chain *chain, int count);
typedef struct Lanes { _Alignas(64) Pixel *pixel; } Lanes;
void lanes_free(Lanes *lanes ALB(destroys));
typedef struct Pool { int *room; size_t count; } Pool;
void pool_init(Pool *pool) ALB(init);
void pool_finalize(Pool *pool) ALB(finalize);
extern const alb_container pool_access;
typedef struct Pond { Pool pool ALB(container(pool_access), element(int)); } Pond;
const char *take_log(void);
]], [[
#include <stdlib.h>
#include <string.h>
static char calls[64], taken[64];
void image_free(Image *image) { strcat(calls, "i"); free(image->first); free(image); }
void pixels_free(Pixel *pixels) { strcat(calls, "p"); free(pixels); }
void table_free(Pixel **table) { strcat(calls, "t"); free(table); }
void label_free(char *label) { strcat(calls, "l"); free(label); }
void lanes_free(Lanes *lanes) { strcat(calls, "L"); free(lanes); }
void pool_init(Pool *pool) { pool->room = calloc(4, sizeof(int)); pool->count = 4; }
void pool_finalize(Pool *pool) { strcat(calls, "f"); free(pool->room); }
static size_t count(void *pool, size_t size) { return ((Pool *)pool)->count; }
static void *get(void *pool, size_t size, size_t i) { return ((Pool *)pool)->room + i; }
const alb_container pool_access = { .count = count, .get = get };
Pixel *first_pixel(Skin *skin) { return skin->image->first; }
void album_unbind(Album *album) { album->pages[--album->count] = NULL; }
void album_drop(Album *album, Image *last) { album_unbind(album); image_free(last); }
void shelf_drop(Shelf *shelf, Image *last) { album_drop(&shelf->album, last); }
void chain_extend(Chain *chain, int count) {
  while (count--) chain = chain->next = calloc(1, sizeof *chain);
}
const char *take_log(void) { strcpy(taken, calls); *calls = 0; return taken; }
]])

local FULL =
  '{"image": {"first": {}}, "row": [{}, {}], "table": [{}, {}], "label": "x", "last": %d}'

local function calls()
  local letters = {}
  for letter in m.take_log():gmatch "." do letters[#letters + 1] = letter end
  table.sort(letters)
  return table.concat(letters)
end

describe("owned(function) on a field", function()
  it("is called once, with the field's own pointer, and scripts lose all that it frees", function()
    local pixel
    do
      local skin <close> = albedo.decode(m.Skin, FULL:format(1))
      pixel = m.first_pixel(skin)
      assert.equal("", calls())
    end
    assert.equal("ilpt", calls())
    assert.is_false(albedo.valid(pixel))
  end)

  it("frees what a refused load had made", function()
    expect.raises("last: 10 is out of range", albedo.decode, m.Skin, FULL:format(10))
    assert.equal("ilpt", calls())
  end)

  it("frees what an edit replaces", function()
    local skin <close> = albedo.decode(m.Skin, FULL:format(1))
    albedo.decode(skin, '{"image": null, "row": [], "table": [], "label": null}', { merge = true })
    assert.equal("ilpt", calls())
  end)
end)

describe("an object in an owned array of pointers", function()
  local SHELF = '{"album": {"pages": [{}, {}, {}], "covers": [[], [null, {}]]}}'

  it("cannot be destroyed behind its owner's back", function()
    local shelf <close> = albedo.decode(m.Shelf, SHELF)
    local album = shelf.album
    expect.raises("cannot destroy a Image that Album.pages owns", m.image_free, album.pages[2])
    expect.raises("that Album.covers owns", m.image_free, album.covers[2][2])
    assert.equal("", calls())
  end)

  it("can be with its owner, with what holds that, or once it is out", function()
    local shelf <close> = albedo.decode(m.Shelf, SHELF)
    local pages = shelf.album.pages
    m.album_drop(shelf.album, pages[3])
    m.shelf_drop(shelf, pages[2])
    local loose = pages[1]
    m.album_unbind(shelf.album)
    m.image_free(loose)
    assert.equal("iii", calls())
  end)
end)

it("lets a script walk a long owned list, which ends with its head", function()
  local COUNT = 100000
  local made <close> = albedo.decode(m.Chain, "{}")
  m.chain_extend(made, COUNT)
  local last
  local steps = 0
  do
    local head <close> = albedo.decode(m.Chain, albedo.encode(made))
    last = head
    while last.next do last, steps = last.next, steps + 1 end
  end
  assert.equal(COUNT, steps)
  assert.is_false(albedo.valid(last))
end)

it("refuses to load into a value that could not free it, whatever that holds", function()
  local sprite = m.Sprite { x = 0.1, y = 0.1 }
  expect.raises("Sprite: it has no `finalize` hook", albedo.decode, sprite, "{}")
  assert.equal(0.1, sprite.y)
end)

it("finalizes a container's own type", function()
  do
    local pond <close> = albedo.decode(m.Pond, '{"pool": [1, 2, 3, 4]}')
    assert.equal(4, pond.pool[4])
  end
  assert.equal("f", calls())
end)

it("lets a destroys function free a loaded root, however it is aligned", function()
  for _ = 1, 8 do m.lanes_free((albedo.decode(m.Lanes, "{}"))) end
  collectgarbage()
  assert.equal("LLLLLLLL", calls())
end)
