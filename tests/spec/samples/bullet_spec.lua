local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local sample = require "tests.spec.samples.sample"

it("binds Bullet with no C or C++", function()
  local sources = table.concat(files.list("samples/bullet", "%.[ch]p*$"), " ")
  assert.equal("", (sources:gsub("bullet_reflect%S+ ?", ""))) -- A user's build leaves those.
end)

-- The module is slow to build, so the sanitized run is left to the port `bullet`.
if build.sanitized and not os.getenv "BULLET_SANITIZED" then return end

describe("the Bullet sample", function()
  local folder = sample.build_bullet()

  it("simulates, casts rays and lists contacts bit for bit as C++ does", function()
    local in_cxx, in_lua = sample.simulate("bullet", folder, {
      "c++", "tests/fixtures/samples/twins/bullet.cpp", "-isystem", "/usr/include/bullet",
      "-lBulletDynamics", "-lBulletCollision", "-lLinearMath",
    })
    assert.matches("ray 1 hits 1 at .*ray 2 hits 9 at .*1 touches 9 at ", in_lua)
    assert.equal(in_cxx, in_lua)
  end)

  it("passes every sample scene", function()
    local outcome = sample.play(folder, files.root .. "/samples/scenes")
    assert.same({ {}, {} }, { outcome.failed, outcome.lacks })
    assert.is_true(outcome.passed >= 53)
  end)

  it("passes the docs' scenes", function()
    assert.same({ passed = 11, failed = {}, lacks = {} }, sample.play(folder, sample.docs_scenes()))
  end)

  it("has a shape of its own", function()
    local scene = files.temp_dir { ["cone.lua"] = [[scene("a cone stands", function(s)
      s:ground {}
      local cone = s:cone { radius = 1, height = 2, pos = { 0, 1.1, 0 }, upright = true }
      s:run(1)
      assert.near(1, s:state(cone).pos.y)
    end)]] }
    assert.same({ passed = 1, failed = {}, lacks = {} }, sample.play(folder, scene))
  end)

  it("does all that its adapter lists", function()
    local outcome = sample.play(folder, files.root .. "/tests/fixtures/adapters/abilities.lua")
    assert.same({ {}, {} }, { outcome.failed, outcome.lacks })
  end)
end)
