local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local frames = require "tests.spec.view.frames"

local INFO = { title = "a ball sinks", message = "too deep\n  got 0.02", file = "a.lua", line = 7 }

local function write(recorder, info)
  local path = files.temp_dir() .. "/replay.html"
  assert(recorder:write_replay(path, info or INFO))
  return path
end

local function still(bodies, contacts)
  return frames.record(0, function() return frames.frame(0, bodies, contacts) end)
end

describe("a replay's file", function()
  it("holds three.js, and names no other file", function()
    local html = files.read(write(frames.record(3, frames.sinking)))
    expect.contains(files.read "/usr/share/javascript/three/build/three.min.js", html)
    assert.is_nil(html:find "<%a+[^<>]* src=" or html:find "<link")
  end)

  it("is the same for the same run, in another process", function()
    local script = [[assert(require("tests.spec.view.frames").record(100,
      require("tests.spec.view.frames").sinking):write_replay(..., { title = "t" }))]]
    local folder = files.temp_dir { ["write.lua"] = script }
    assert.equal(0, build.albedo { "run", folder .. "/write.lua", folder .. "/a.html" }.status)
    local here = write(frames.record(100, frames.sinking), { title = "t" })
    assert.is_true(files.read(here) == files.read(folder .. "/a.html"))
  end)

  it("names the package when three.js is missing, and the SVG is still written", function()
    local folder = files.temp_dir { ["write.lua"] = [[
      local frames = require "tests.spec.view.frames"
      local recorder = frames.record(1, frames.sinking)
      print(recorder:write_replay(... .. "/out/a.html"))
      assert(recorder:write_svg(... .. "/out/a.svg"))]] }
    local result = build.albedo({ "run", folder .. "/write.lua", folder },
      { env = { ALBEDO_THREE = folder } })
    expect.contains("Install Debian's package libjs-three", result.stdout)
    assert.same({ "a.svg" }, files.list(folder .. "/out"))
  end)
end)

-- The page is the same from either build.
if build.sanitized then return end

local Browser = require "tests.spec.view.browser"

-- For each colour of the canvas: how many pixels have it, and their bounds as parts of the whole.
local SURVEY = [[
  const source = document.querySelector("canvas"), {width, height} = source;
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(source, 0, 0);
  const {data} = context.getImageData(0, 0, width, height), found = {};
  const exact = {0xffc21a: "halo", 0x7b3fc4: "query", 0x1c2430: "reference", 0x9a5b00: "joint",
    0xb3261e: "past"};
  for (const name of ["dynamic", "kinematic", "contact", "plane", "other", ...Object.values(exact)])
    found[name] = {count: 0, left: 1, right: 0, top: 1, bottom: 0};
  for (let i = 0; i < width * height; i++) {
    const r = data[4 * i], g = data[4 * i + 1], b = data[4 * i + 2];
    const x = i % width / width, y = i / width / height;
    const spot = found[exact[r << 16 | g << 8 | b] ?? (r > g + 90 ? "contact"
      : b > r + 50 && b > g + 25 ? "dynamic"
      : g > r + 45 && g > b ? "kinematic" : r > 170 && r < 232 ? "plane" : "other")];
    spot.count++;
    spot.left = Math.min(spot.left, x), spot.right = Math.max(spot.right, x);
    spot.top = Math.min(spot.top, y), spot.bottom = Math.max(spot.bottom, y);
  }
  return found;]]

describe("a replay in Chromium", function()
  local browser, sinking

  setup(function()
    browser = Browser.new()
    sinking = write(frames.record(100, frames.sinking))
  end)
  teardown(function() browser:close() end)
  after_each(function() assert.same({}, browser:errors()) end)

  local function survey() return browser:eval(SURVEY) end
  local function step() return tonumber(browser:text "#clock":match "^step (%d+)") end
  local function plot(name) browser:click(("//option[.='%s']"):format(name)) end
  local function choose(name) browser:click(("//button[span='%s']"):format(name)) end
  local function curve() return browser:element("GET", "#curve", "/attribute/d") end

  local function assert_framed(spot, least)
    assert.is_true(spot.left > 0 and spot.top > 0 and spot.right < 0.995 and spot.bottom < 0.995)
    assert.is_true(math.max(spot.right - spot.left, spot.bottom - spot.top) > least)
  end

  it("opens at the failing step, with the message, the poses and the contact", function()
    browser:open(sinking)
    assert.equal("a ball sinks", browser:text "#title")
    assert.equal("a.lua:7", browser:text "#place")
    assert.equal("too deep\n  got 0.02", browser:text "#message")
    assert.equal("step 100 of 100, t = 0.4167 s", browser:text "#clock")
    assert.equal("ball: dynamic sphere\npos   0, 0.48, 0\nrot   0, 0, 0, 1 (xyzw)\n"
      .. "vel   0, -2.4, 0\nspin  0, 3, 4", browser:text "#pose")
    assert.equal("ball out of ground\ndepth  0.02\nnormal 0, 1, 0\npoint  0, 0, 0",
      browser:text "#contacts")
    assert.equal("", browser:text "#no-webgl")
    local seen = survey()
    assert.equal("ball", browser:text "#labels")
    assert_framed(seen.dynamic, 0.25)
    assert.is_true(seen.plane.count > seen.dynamic.count)
    -- The arrow starts under the ball, and points up.
    assert.near(seen.dynamic.bottom, seen.contact.bottom, 0.04)
    assert.is_true(seen.contact.bottom - seen.contact.top > 0.08)
    browser:click "#show-contacts"
    assert.equal(0, survey().contact.count)
  end)

  it("steps by button and by key, and stops at each end", function()
    browser:open(sinking)
    local low = survey().dynamic
    for _, case in ipairs { { "#forward", 100 }, { "#back", 99 }, { "#first", 0 }, { "#back", 0 },
      { "#forward", 1 }, { "#last", 100 } } do
      browser:click(case[1])
      assert.equal(case[2], step(), case[1])
    end
    for _, case in ipairs { { 99, "Left" }, { 89, "Shift", "Left" }, { 90, "Right" },
      { 100, "End" }, { 0, "Home" } } do
      browser:press(table.unpack(case, 2))
      assert.equal(case[1], step(), case[2])
    end
    local seen = survey()
    assert.is_true(seen.dynamic.top < low.top - 0.2)
    assert_framed(seen.dynamic, 0.25)
    assert.equal(0, seen.contact.count)
    assert.equal("Contacts: 0", browser:text "#contact-count")
  end)

  it("plays to the end, and pauses", function()
    browser:open(sinking)
    browser:click "#first"
    browser:click "#play"
    browser:wait_for_text("#clock", "^step 100 ")
    assert.equal("Play", browser:text "#play")
    browser:click "#speed [value='0.02']"
    browser:click "#play"
    browser:wait_for_text("#clock", "^step [1-8]%d? ")
    assert.equal("Pause", browser:text "#play")
    browser:press " "
    assert.equal("Play", browser:text "#play")
    local paused = step()
    browser:eval "await new Promise(done => setTimeout(done, 500))"
    assert.equal(paused, step())
  end)

  it("ties the scrubber and the plot together, and shows bodies come and go", function()
    browser:open(sinking)
    assert.equal("200", browser:text "#reading")
    browser:drag("#scrubber", 300, 0)
    assert.equal(50, step())
    assert.equal("100", browser:text "#reading")
    expect.contains("M500 ", browser:element("GET", "#cursor", "/attribute/d"))
    assert.equal(0, survey().kinematic.count)

    browser:drag("#plot", 0, -browser:element("GET", "#plot", "/rect").width // 5)
    assert.equal(30, step())
    assert.equal("30", browser:element("GET", "#scrubber", "/property/value"))
    assert.equal("Bodies: 3", browser:text "#body-count")
    assert_framed(survey().kinematic, 0.1)
    choose "crate"
    plot "pos.x"
    assert.equal("1.2", browser:text "#reading")
    assert.matches("^M200.00 50.00.*L390.00 50.00$", curve())
    browser:press "End"
    assert.equal("none", browser:text "#reading")
    assert.equal("The chosen body is not in this step.", browser:text "#pose")
    assert.equal(0, survey().kinematic.count)
  end)

  it("plots each quantity of a body", function()
    browser:open(sinking)
    for name, reading in pairs { ["vel.y"] = "-2.4", speed = "2.4", ["spin.z"] = "4",
      ["spin rate"] = "5", ["contact depth"] = "0.02", ["contact count"] = "1" } do
      plot(name)
      assert.equal(reading, browser:text "#reading", name)
    end
    plot "pos.y"
    assert.same({ "1.48", "0.48" }, { browser:text "#high", browser:text "#low" })
    assert.matches("^M0.00 0.00.*L500.00 50.00.*L1000.00 100.00$", curve())
  end)

  it("orbits, zooms, follows and resets", function()
    browser:open(sinking)
    browser:drag("#plot", 0, -200)
    local start = survey()
    assert.is_true(start.kinematic.right > start.dynamic.right)
    browser:drag("canvas", -100, 100)
    local turned = survey()
    assert.is_true(turned.kinematic.left < turned.dynamic.left)
    browser:scroll("canvas", 100)
    assert.is_true(survey().dynamic.count < turned.dynamic.count * 0.95)
    browser:press "r"
    assert.same(start, survey())
    browser:click "#follow"
    browser:press "Home"
    local ball = survey().dynamic
    assert.near(1, ball.left + ball.right, 0.02)
    assert.near(1, ball.top + ball.bottom, 0.02)
  end)

  it("fits the view to a new window, without stretching it", function()
    browser:open(sinking)
    local window = browser:request("GET", "/window/rect")
    finally(function() browser:request("POST", "/window/rect", window) end)
    browser:request("POST", "/window/rect", { width = 560, height = 900 })
    browser:eval "while (innerWidth > 560) await new Promise(requestAnimationFrame)"
    local ball, canvas = survey().dynamic, browser:element("GET", "canvas", "/rect")
    assert_framed(ball, 0.25)
    assert.near((ball.right - ball.left) * canvas.width,
      (ball.bottom - ball.top) * canvas.height, 8)
  end)

  it("draws every kind of shape", function()
    local kinds = { "sphere", "box", "capsule", "cylinder", "hull", "mesh", "heightfield",
      "compound" }
    browser:open(write(frames.record(#kinds - 1, function(n)
      return frames.frame(n, { frames.body(1, "", kinds[n + 1], { 0, 0, 0 }) })
    end)))
    local areas = {}
    for i = #kinds, 1, -1 do
      local spot = survey().dynamic
      assert_framed(spot, 0.2)
      assert.equal(kinds[i] .. " 1", browser:text "#labels")
      assert.is_nil(areas[spot.count])
      areas[spot.count] = true
      browser:press "Left"
    end
  end)

  it("frames scenes that are tiny, huge or far away", function()
    for _, case in ipairs { { 1e-6, 0 }, { 1e6, 0 }, { 1, 1e8 } } do
      local radius, x = case[1], case[2]
      browser:open(write(still({ frames.body(1, "ground", "plane", { 0, 0, 0 }),
        frames.body(2, "ball", { kind = "sphere", radius = radius }, { x, radius, 0 }) },
        { { a = 2, b = 1, point = { x, 0, 0 }, normal = { 0, 1, 0 }, depth = 0 } })))
      local seen = survey()
      assert_framed(seen.dynamic, 0.4)
      assert.near(1, seen.contact.left + seen.contact.right, 0.02)
      assert.is_true(seen.plane.count > 10000)
    end
  end)

  it("keeps a run that blew up readable", function()
    browser:open(write(frames.record(3, function(n)
      local y, nan = ({ 0.5, 1e9, -math.huge, 0 / 0 })[n + 1], 0 / 0
      return frames.frame(n, { frames.body(1, "ground", "plane", { 0, 0, 0 }),
        frames.body(2, "ball", "sphere", { 0, y, 0 }) },
        { { a = 2, b = 1, point = { 0, y, 0 }, normal = { nan, 0, 0 }, depth = nan } })
    end)))
    expect.contains("ball: dynamic sphere, not drawn\npos   0, NaN, 0", browser:text "#pose")
    assert.equal("M0.00 100.00h0L333.33 0.00", curve())
    assert.equal("ball, step 0", browser:text "#labels")
    assert_framed(survey().past, 0.1)
    browser:press "Left"
    assert.equal("-Infinity", browser:text "#reading")
    browser:press "Home"
    assert_framed(survey().dynamic, 0.1)
  end)

  it("draws and lists queries and joints, and can hide them", function()
    browser:open(write(frames.record(0, frames.queried)))
    expect.contains("ball, swept, hits ground\nmotion (4, -2, 0)\nfraction 0.5",
      browser:text "#queries")
    expect.contains("gap 0.25 m", browser:text "#joints")
    local seen = survey()
    assert.is_true(seen.query.left < seen.halo.left and seen.query.top < 0.05) -- the rays
    assert.is_true(seen.reference.right > seen.halo.right and seen.joint.top < seen.halo.top)
    browser:click "#show-marks"
    seen = survey()
    assert.same({ 0, 0, 0 }, { seen.query.count, seen.reference.count, seen.joint.count })
  end)

  it("highlights the chosen body, and sees through or hides the others", function()
    browser:open(sinking)
    browser:drag("#plot", 0, -170)
    local solid = survey()
    assert.near(solid.dynamic.left, solid.halo.left, 0.01)
    browser:click "#others [value=clear]"
    assert.is_true(survey().kinematic.count < solid.kinematic.count / 10)
    assert.equal("ball\ncrate", browser:text "#labels")
    browser:click "#others [value=hidden]"
    assert.equal("ball", browser:text "#labels")
    browser:click "#others [value=solid]"
    local canvas, crate = browser:element("GET", "canvas", "/rect"), solid.kinematic
    local x = math.floor(((crate.left + crate.right) / 2 - 0.5) * canvas.width)
    local y = math.floor(((crate.top + crate.bottom) / 2 - 0.5) * canvas.height)
    browser:point("canvas", x, y, "pointerDown")
    browser:point("canvas", x, y, "pointerUp")
    expect.contains("crate: kinematic box", browser:text "#pose")
    assert.near(crate.right, survey().halo.right, 0.01)
  end)

  it("has axes, and a scale that measures the ball", function()
    browser:open(write(still { frames.body(1, "ball", "sphere", { 0, 0, 0 }) }))
    local ball, canvas = survey().dynamic, browser:element("GET", "canvas", "/rect")
    local bar = browser:element("GET", "#scale", "/rect")
    local metre = bar.width / browser:text "#scale":match "%S+"
    assert.near(1, (ball.right - ball.left) * canvas.width / metre, 0.05)
    assert.matches("^M0 0L%S+ %-2%d", browser:element("GET", "#axis-y path", "/attribute/d"))
  end)

  it("zooms the plot to where a blow-up starts", function()
    browser:open(write(frames.record(400, function(n)
      return frames.frame(n, {}, {}, { energy = n <= 200 and 1 or 2.0 ^ (n - 200) })
    end)))
    assert.equal("1.606938e+60", browser:text "#high")
    browser:click "#log"
    assert.matches("L500.00 100.00.*L750.00 50.00", curve())
    browser:click "#log"
    browser:drag("#plot", 100, 0)
    for _ = 1, 5 do browser:press "+" end
    assert.same({ 200, "1", "64" }, { step(), browser:text "#low", browser:text "#high" })
    expect.contains("step 196\nstep 198\nstep 200", browser:text "#times")
    browser:press("Shift", "Right")
    assert.equal("1024", browser:text "#high")
    browser:scroll("#plot", 200)
    assert.equal("65536", browser:text "#high")
    browser:click "#zoom-all"
    assert.equal("1.606938e+60", browser:text "#high")
  end)

  it("frames a body that has tunnelled where it went through, and lists it first", function()
    browser:open(write(frames.record(1000, frames.tunnelling)))
    assert.equal("bullet", browser:text "#bodies .lost:first-child span")
    assert_framed(survey().past, 0.02)
    expect.contains("bullet, step 5", browser:text "#labels")
    browser:click "#departure"
    assert.same({ 5, "floor" }, { step(), browser:text "#bodies span" })
    assert_framed(survey().halo, 0.02)
  end)

  it("keeps labels off each other", function()
    local bodies = {}
    for i = 1, 12 do bodies[i] = frames.body(i, "", "sphere", { 0, i / 1000, 0 }) end
    browser:open(write(still(bodies)))
    local boxes = browser:eval [[return [...document.querySelectorAll("#labels span")]
      .map(label => label.getBoundingClientRect())]]
    assert.equal(12, #boxes)
    for i, a in ipairs(boxes) do
      for _, b in ipairs { table.unpack(boxes, i + 1) } do
        assert.is_true(a.top >= b.bottom or b.top >= a.bottom or a.left >= b.right
          or b.left >= a.right)
      end
    end
  end)

  it("keeps its keys after a menu or the search box is used", function()
    browser:open(sinking)
    for _, menu in ipairs { "#quantity", "#others", "#speed" } do
      browser:click(menu)
      browser:press "Up"
      browser:press "Enter"
      browser:press "Home"
      assert.equal(0, step())
      browser:press " "
      browser:wait_for_text("#clock", "^step 100 ")
    end
    browser:type("#filter", "ball")
    browser:press "Escape"
    browser:press "Left"
    assert.equal(99, step())
  end)

  it("leaves out its lists and its plot in a small frame", function()
    browser:visit "about:blank"
    browser:visit("file://" .. sinking:gsub(" ", "%%20") .. "#small")
    assert.same({ "", "", "Play" },
      { browser:text "#pose", browser:text "#high", browser:text "#play" })
    assert_framed(survey().dynamic, 0.25)
  end)

  it("opens with no body and no message", function()
    browser:open(write(still {}, {}))
    assert.equal("Bodies: 0", browser:text "#body-count")
    assert.equal("nothing to plot", browser:text "#high")
    assert.is_false(browser:element("GET", "#message", "/displayed"))
    browser:click "#play"
    browser:wait_for_text("#play", "Play")
  end)

  it("shows 1,000 bodies, and finds one by name", function()
    browser:open(write(frames.record(2, function(n) return frames.crowd(n, 1000) end)))
    assert.equal("Bodies: 100 of 1001", browser:text "#body-count")
    assert_framed(survey().dynamic, 0.6)
    browser:type("#filter", "sphere 77")
    assert.equal("Bodies: 11 of 1001", browser:text "#body-count")
    choose "sphere 777"
    expect.contains("sphere 777 out of ground\ndepth  0.000777", browser:text "#contacts pre")
  end)

  it("says where a long run was thinned", function()
    browser:open(write(frames.record(9999, function(n) return frames.frame(n, {}) end)))
    browser:press "Left"
    assert.equal("step 9998 of 9999, t = 41.6583 s", browser:text "#clock")
    browser:press "Home"
    browser:press "Right"
    assert.equal("step 4 of 9999, t = 0.0167 s (3 before it not kept)", browser:text "#clock")
  end)

  it("shows a scene that failed under `albedo test`", function()
    local folder = files.temp_dir { ["a.lua"] = [[
      scene("a capsule hovers", function(s)
        local top = { { -1, 0, -1 }, { 1, 0, -1 }, { 1, 0, 1 }, { -1, 0, 1 }, { 0, -1, 0 } }
        local rock = s:hull { name = "rock", points = top, mode = "static" }
        local me = s:capsule { name = "me", radius = 0.3, height = 1.6, pos = { 0, 1, 0 } }
        s:plot("twice", function(t) return 2 * t end)
        s:run(0.5)
        assert(not s:contact(me, rock), "it has landed")
      end)]] }
    assert.equal(1, build.albedo({ "test", "a.lua", "--out", "out" }, { cwd = folder }).status)
    browser:open(folder .. "/out/" .. files.list(folder .. "/out", "%.html$")[1])
    expect.contains("it has landed", browser:text "#message")
    assert.equal("step 120 of 120, t = 0.5000 s", browser:text "#clock")
    assert.equal("1", browser:text "#reading")
    assert.matches("^me out of rock %(queried%)\ndepth [^\n]+\nnormal 0, 1, 0",
      browser:text "#contacts")
    plot "contact count"
    assert.equal("1", browser:text "#reading")
    assert_framed(survey().dynamic, 0.25)
  end)

  it("keeps names and messages as text", function()
    local text, shown = frames.HOSTILE, frames.HOSTILE_SHOWN
    local recorder = frames.record(0, function()
      return frames.frame(0, { frames.body(1, text, "sphere", { 0, 0, 0 }) },
        { { a = 1, b = 1, point = { 0, 0, 0 }, normal = { 0, 1, 0 }, depth = 0 } }, { [text] = 7 })
    end)
    browser:open(write(recorder, { title = text, message = text, file = text }))
    for _, selector in ipairs { "title", "#title", "#place", "#message", "#bodies span", "#labels",
      "#pose", "#contacts", "#quantity option" } do
      expect.contains(shown,
        browser:eval("return document.querySelector(arguments[0]).textContent", selector))
    end
    assert.equal(3, browser:eval "return document.querySelectorAll('script, img').length")
    assert.equal("7", browser:text "#reading")
  end)
end)

describe("a replay in a browser with no WebGL", function()
  it("says so, and still steps", function()
    local browser = Browser.new { "--disable-3d-apis" }
    finally(function() browser:close() end)
    browser:open(write(frames.record(100, frames.sinking)))
    expect.contains("This browser gives no WebGL", browser:text "#no-webgl")
    browser:click "#back"
    expect.contains("pos   0, 0.49, 0", browser:text "#pose")
    assert.same({}, browser:errors())
  end)
end)
