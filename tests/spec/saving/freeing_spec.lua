-- Who frees what loading made.
local albedo = require "albedo"
local expect = require "tests.spec.support.expect"
local modules = require "tests.spec.support.modules"

local m = modules.from_text([[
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
typedef struct Lanes { _Alignas(64) Pixel *pixel; } Lanes;
void lanes_free(Lanes *lanes ALB(destroys));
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
Pixel *first_pixel(Skin *skin) { return skin->image->first; }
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

it("lets a destroys function free a loaded root, however it is aligned", function()
  for _ = 1, 8 do m.lanes_free((albedo.decode(m.Lanes, "{}"))) end
  collectgarbage()
  assert.equal("LLLLLLLL", calls())
end)
