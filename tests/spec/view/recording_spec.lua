local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local frames = require "tests.spec.view.frames"
local recording = require "albedo.view.recording"
local shell = require "tests.spec.support.shell"
local step = require "albedo.view.step"
local view = require "albedo.view"

local function record(last, make)
  local run = recording()
  for n = 0, last do run:add(make(n)) end
  return run:steps()
end

-- Asserts that the steps start at 0 with one stride and end whole. Returns both figures.
local function stride_and_tail(steps, last)
  local stride, i = steps[2].step, 1
  while steps[i].step == (i - 1) * stride and steps[i].step < last - (#steps - i) do i = i + 1 end
  for j = i, #steps do assert.equal(last - (#steps - j), steps[j].step) end
  assert.is_true(i > 1 and steps[i].step - steps[i - 1].step <= stride)
  return stride, #steps - i + 1
end

describe("a recording", function()
  it("keeps 4,800 steps whole", function()
    assert.equal(4800, #record(4799, function(n) return frames.frame(n, {}) end))
  end)

  it("thins a longer run evenly, and keeps its last 2,400 steps", function()
    local steps = record(30001, function(n) return frames.frame(n, {}) end)
    assert.same({ 16, 2400 }, { stride_and_tail(steps, 30001) })
  end)

  it("holds a large scene within its memory", function()
    local frame = frames.crowd(0, 1000)
    collectgarbage()
    local before = collectgarbage "count"
    local steps = record(221, function(n)
      frame.step = n
      return frame
    end)
    collectgarbage()
    assert.is_true(collectgarbage "count" - before < 25 * 1024)
    assert.same({ 4, 68 }, { stride_and_tail(steps, 221) })
  end)

  it("copies a frame exactly, and takes a step's later frame over its earlier", function()
    local run, frame = recording(), frames.sinking(100)
    run:add(frames.frame(100, {}))
    run:add(frame)
    frame.bodies[2].pos[2] = 9
    assert.equal(1, #run:steps())
    local kept = step.unpack(run:steps()[1])
    assert.same({ x = 0, y = 1.48 - 1, z = 0 }, kept.bodies[2].pos)
    assert.equal(0.5 - (1.48 - 1), kept.contacts[1].depth)
  end)
end)

describe("a picture's file", function()
  for _, method in ipairs { "write_svg", "write_replay" } do
    it(method .. " makes the folder, replaces the file, and leaves nothing else", function()
      local recorder, folder = frames.record(1, frames.sinking), files.temp_dir() .. "/a/b"
      local name = ("n"):rep(255)
      assert(recorder[method](recorder, folder .. "/" .. name, { title = "earlier" }))
      assert(recorder[method](recorder, folder .. "/" .. name, { title = "later one" }))
      expect.contains("later one", files.read(folder .. "/" .. name))
      assert.same({ name }, files.list(folder))
    end)

    it(method .. " returns what went wrong", function()
      local folder = files.temp_dir { file = "" }
      local recorder, empty = frames.record(1, frames.sinking), view.recorder()
      assert.same({ nil, "cannot write x: no step was recorded" }, { empty[method](empty, "x") })
      for path, cause in pairs { [folder] = "Is a directory",
        [folder .. "/file/x"] = "Not a directory" } do
        assert.same({ nil, ("cannot write %s: %s"):format(path, cause) },
          { recorder[method](recorder, path) })
      end
    end)
  end

  it("stays as it was when a write stops part way", function()
    local folder = files.temp_dir { ["out/a.html"] = "old", ["write.lua"] = [[
      local frames = require "tests.spec.view.frames"
      print(frames.record(1, frames.sinking):write_replay(...))]] }
    local result = shell.check { "sh", "-c", "trap '' XFSZ; ulimit -f 100; exec \"$@\"", "sh",
      build.command, "run", folder .. "/write.lua",
      folder .. "/out/a.html" }
    expect.contains("a.html: File too large", result.stdout)
    assert.equal("old", files.read(folder .. "/out/a.html"))
    assert.same({ "a.html" }, files.list(folder .. "/out"))
  end)
end)
