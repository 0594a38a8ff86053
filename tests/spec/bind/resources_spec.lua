-- A second unload in the fixture is a double free, or an abort.
local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local expect = require "tests.spec.support.expect"
local modules = require "tests.spec.support.modules"

local m = modules.fixture "bind/studio"

local function alive()
  common.collect()
  return m.images_alive() + m.textures_alive()
end

describe("a resource that is passed by value", function()
  after_each(function() assert.equal(0, alive()) end)

  it("is freed once, by a call, by <close> or by the collector", function()
    local image = m.image_load(2)
    assert.equal(4, image:sum())
    image:unload()
    expect.raises("attempt to use a destroyed Image", m.image_unload, image)
    expect.raises("attempt to use a destroyed Image", m.image_sum, image)
    do
      local _ <close> = m.texture_load()
      assert.equal(1, m.textures_alive())
    end
    assert.equal(0, m.textures_alive())
    assert.equal(6, select(2, m.image_open(3)):sum())
  end)

  it("ends with the function that owned names, though that has no word", function()
    local texture, buffer = m.texture_load(), m.buffer_new(2)
    local numbers = buffer.numbers
    texture:unload()
    buffer:free()
    expect.raises("destroyed Texture", m.texture_unload, texture)
    expect.raises("destroyed Buffer", m.buffer_free, buffer)
    expect.raises("destroyed Buffer", function() return numbers[1] end)
  end)

  it("is left to the script if it is not owned", function()
    local image = m.image_raw(1)
    assert.equal(1, alive())
    image:unload()
    expect.raises("destroyed Image", m.image_unload, image)
  end)

  it("cannot be destroyed if C owns it, or if a script made it", function()
    expect.raises("cannot destroy a Image", m.image_unload, m.image_default())
    expect.raises("no function returned it", m.image_unload,
      m.Image { width = 1, height = 1, pixels = { 1 } })
    expect.raises("C cannot change this Image: no function returned it", m.image_resize,
      m.Image { width = 1, height = 1, pixels = { 1 } }, 2)
    expect.raises("no function returned it", m.texture_unload, { id = 1 })
  end)

  it("ends its copies, and ends with any of them", function()
    for _, copy_of in ipairs { albedo.copy, m.Image, m.image_same } do
      local image = m.image_load(2)
      local copy = copy_of(image)
      assert.equal(4, copy:sum())
      image:unload()
      assert.is_false(albedo.valid(copy))
      expect.raises("destroyed Image", m.image_unload, copy)
      image = m.image_load(2)
      copy_of(copy_of(image)):unload()
      expect.raises("destroyed Image", m.image_unload, image)
    end
  end)

  it("is kept alive by a copy", function()
    local copy = albedo.copy(m.image_load(2))
    assert.equal(1, alive())
    assert.equal(4, copy:sum())
  end)

  it("ends what was read from it", function()
    local image = m.image_load(2)
    local pixels, palette = image.pixels, image.palette
    local colors, copied = albedo.cast("uint8_t", palette, 4), albedo.copy(image).pixels
    image:unload()
    for _, stale in ipairs { pixels, palette, colors, copied } do
      assert.is_false(albedo.valid(stale))
    end
  end)

  it("lives in a field until that is overwritten", function()
    for _, sprite in ipairs { m.Sprite(), m.stage.sprite, albedo.array(m.Sprite, 2)[2] } do
      sprite.image, sprite.texture = m.image_load(2), m.texture_load()
      assert.equal(2, alive())
      assert.equal(4, sprite.image:sum())
      sprite.image = m.image_load(3)
      assert.equal(2, alive())
      sprite.image, sprite.texture = {}, {}
      assert.equal(0, alive())
    end
  end)

  it("leaves zeros in each field that held it", function()
    local image, texture = m.image_load(2), m.texture_load()
    local sprite = m.Sprite { image = image, texture = texture }
    local twin, retainer = albedo.copy(sprite), m.Sprite()
    m.stage.sprite.image = sprite.image
    retainer:set_image(image)
    local pixels = twin.image.pixels
    image:unload()
    sprite.texture:unload()
    for _, holder in ipairs { sprite, twin, retainer, m.stage.sprite } do
      assert.equal(0, holder.image.width)
      expect.raises("this Image is empty", m.image_sum, holder.image)
      expect.raises("cannot destroy", m.image_unload, holder.image)
      assert.equal(0, m.image_or_none(holder.image))
    end
    assert.equal(0, #pixels)
    assert.equal(0, twin.texture.id)
    assert.is_false(albedo.valid(texture))
  end)

  it("takes its copies along when C replaces its memory", function()
    local image = m.image_load(2)
    local copy, sprite, palette = albedo.copy(image), m.Sprite { image = image }, image.palette
    image:resize(5)
    assert.same({ 10, 10, 10 }, { #image.pixels, copy:sum(), sprite.image:sum() })
    assert.is_false(albedo.valid(palette))
    expect.raises("C cannot change this copy of a resource", m.image_resize, copy, 1)
    expect.raises("C cannot change this copy of a resource", m.image_resize, sprite.image, 1)
    copy:unload()
    assert.equal(0, sprite.image.width)
  end)

  it("keeps the resources inside it to itself", function()
    local font = m.font_load()
    local sprite = m.Sprite { image = font.glyphs[1], texture = font.texture }
    local twin = albedo.copy(sprite)
    for _, part in ipairs { font.texture, sprite.texture } do
      expect.raises("part of another object", m.texture_unload, part)
    end
    expect.raises("read-only", function() font.texture = m.texture_load() end)
    font, sprite = nil, nil -- luacheck: ignore
    assert.equal(2, alive())
    assert.equal(6, twin.image:sum())
    font = m.font_load()
    twin.texture = font.texture
    font:unload()
    expect.raises("this Texture is empty", m.texture_bind, twin.texture)
  end)

  it("lets scripts change only what does not say which one it is", function()
    local image, texture = m.image_load(2), m.texture_load()
    image.scale = 2
    image.pixels[1] = 5
    assert.equal(8, image:sum())
    expect.raises("read-only", function() image.palette = nil end)
    expect.raises("read-only", function() image.width = 9 end)
    expect.raises("read-only", function() texture.id = 9 end)
    expect.raises("read-only", albedo.scatter, { texture }, "id", { 9 })
    expect.raises("cannot be replaced", albedo.into, texture, m.texture_load)
    expect.raises("loading would lose", albedo.decode, texture, '{"id": 9}')
  end)

  it("cannot be destroyed while a call is using it", function()
    local image, kept = m.image_load(2), nil
    expect.raises("a C call in progress is using", m.image_with, albedo.copy(image), m.image_unload)
    image:with(function(given) kept = given end)
    assert.is_false(albedo.valid(kept))
    assert.equal(4, image:sum())
  end)
end)
