-- The inspector's page on a game that has every widget.
local build = require "tests.spec.support.build"

describe("the gallery's game", function()
  it("starts an inspector, and ends cleanly", function()
    local game = require("tests.spec.page.gallery").start()
    assert.equal(10000, game:run "#g.units")
    game:stop()
  end)
end)

-- The page is the same from either build.
if build.sanitized then return end

local Gallery = require "tests.spec.page.gallery"
local Page = require "tests.spec.page.page"
local expect = require "tests.spec.support.expect"

local control, row, eventually = Page.control, Page.row, Page.eventually
local IMAGE = '<img src=x onerror="window.broken = true">'

describe("the inspector's page", function()
  local page, game

  local function in_game(expected, code) eventually(expected, game.run, game, code) end
  local function slider(label) return control(label) .. "[type=range]" end
  local function flag(name) return ('//label[.="%s"]/input'):format(name) end
  local function focused() return page:eval "return document.activeElement.ariaLabel" end

  -- Returns once the page has shown values that are newer than the call.
  local function await_turn()
    page:expect_value("twice", tostring(game:run "g.twice = g.twice + 1 return g.twice // 1 | 0"))
  end

  setup(function()
    page, game = Page.new(), Gallery.start()
    page:load(game.url, "gallery")
  end)
  teardown(function()
    page:close()
    game:stop()
  end)
  after_each(function()
    game:run "moving, polling = false, true"
    assert.same({}, page:errors())
  end)

  describe("shows", function()
    it("labels, groups and tooltips, and nothing that is hidden", function()
      page:expect(".section > .line > .label", { "Numbers", "Live", "Colours", "Functions" })
      page:expect(row(".volume", ".label"), "Loudness")
      page:expect(row(".volume", ".label"),
        "How <i>loud</i> it is.\nvolume: float, 0 to 1", "title")
      assert.same({}, page:all(row ".secret" .. "," .. row ".scratch"))
      page:expect(control "serial" .. "," .. control "score_count", { true, true }, "readOnly")
      page:expect_value("serial", "77")
      page:expect(control "bytes", "char *", "placeholder")
    end)

    it("markup as text", function()
      page:expect_value("title", "<b>bold</b>")
      page:expect_value("motto", "<script>window.broken = true</script>")
      page:expect(".doc", "Has <b>one</b> of each.")
      page:expect("#object-2 .name", IMAGE)
      page:expect(row ".stock" .. " .children .label", '["<i>\\"iron\\""]')
      page:show(IMAGE)
      assert.same({}, page:all "body :is(img, b, i, script)")
      assert.is_nil(page:eval "return window.broken")
      page:show "gallery"
    end)

    it("a name for every control", function()
      assert.same({}, page:eval [[
        return [...document.querySelectorAll("input, select, textarea, button")]
        .filter(e => !(e.ariaLabel || e.labels[0]?.innerText || /^\w/.test(e.textContent)))
        .map(e => e.outerHTML)]])
      page:expect(row(".drift", "input"), { "drift x", "drift y", "drift z" }, "ariaLabel")
    end)

    it("all of a narrow window's rows with no sideways scroll, and a dark theme", function()
      local function back()
        return page:eval "return getComputedStyle(document.body).backgroundColor"
      end
      assert.equal("rgb(255, 255, 255)", back())
      page:devtools("Emulation.setEmulatedMedia",
        { features = { { name = "prefers-color-scheme", value = "dark" } } })
      page:devtools("Emulation.setDeviceMetricsOverride",
        { width = 380, height = 700, deviceScaleFactor = 1, mobile = false })
      assert.equal("rgb(29, 33, 39)", back())
      assert.equal(380, page:width "#sheet")
      assert.same(page:all("html, #sheet", "clientWidth"), page:all("html, #sheet", "scrollWidth"))
      page:devtools("Emulation.clearDeviceMetricsOverride", { all = true })
    end)
  end)

  describe("numbers", function()
    it("keep all 64 bits, typed or stepped", function()
      page:expect_value("least", "-9223372036854775808")
      page:expect_value("most", "18446744073709551615")
      page:enter("least", "9007199254740993")
      in_game("9007199254740993", "tostring(g.least)")
      page:enter("most", "0xfffffffffffffffd")
      page:expect_value("most", "18446744073709551613")
      page:press "Up"
      in_game("-2", "tostring(g.most)")
      page:press("Shift", "Up")
      in_game("-1", "tostring(g.most)")
    end)

    it("show shortest, and as NaN and infinities", function()
      page:expect_value("single", "0.1")
      for code, text in pairs { ["0/0"] = "NaN", ["-1/0"] = "-Infinity", ["-0.0"] = "-0",
        ["1/3"] = "0.33333334" } do
        game:run("g.single = " .. code)
        page:expect_value("single", text)
      end
      game:run "g.single = -1.2345678e-17"
      page:expect_value("single", "-1.2345678e-17")
      assert.equal("e-17",
        page:element("GET", row(".single", ".widget"), "/attribute/data-exponent"))
      page:enter("single", "inf")
      in_game(true, "g.single == math.huge")
      page:enter("single", ".5")
      in_game(0.5, "g.single")
    end)

    it("follow a slider by its steps, and a drag on their box", function()
      page:slide(slider "Loudness", 0.82)
      page:expect_value("Loudness", "0.8")
      assert.near(0.8, game:run "g.volume", 1e-7)
      page:press "Right"
      page:expect_value("Loudness", "0.9")
      page:drag(page:reveal(control "nibble"), 0, 20)
      in_game(5, "g.nibble")
      page:drag(control "nibble", -40, 60)
      in_game(15, "g.nibble")
    end)

    it("are refused with the game's reason, beside the field", function()
      for text, reason in pairs { ["10"] = "range", ["2.5"] = "2.5", many = "string" } do
        page:enter("lives", text)
        expect.contains(reason, page:refusal ".lives")
        page:expect_value("lives", "3")
        page:expect(control "lives", { "true", "true" }, "ariaInvalid")
        page:press "Escape"
        page:expect(".error", {})
      end
      page:enter("single", "1e39")
      expect.contains("single: ", page:refusal ".single")
      assert.same({ 3, 0.5 }, game:run "{ g.lives, g.single }")
      page:enter("single", "2")
      page:expect(".error", {})
    end)
  end)

  describe("widgets", function()
    it("write text, booleans, enums and flags", function()
      page:fill("title", "naïve <u>")
      page:press "Tab"
      page:press " "
      in_game({ "naïve <u>", true }, "{ g.title, g.lit }")
      page:expect(control "mood" .. " option", { "MOOD_CALM", "MOOD_ANGRY" })
      page:choose("mood", "MOOD_ANGRY")
      page:click(flag "LAYER_AIR")
      page:click(flag "LAYER_LAND")
      page:click(flag "LAYER_SEA")
      page:click(row(".channel", "input"))
      page:write "42"
      page:press "Enter"
      in_game({ 1, 5, 42 }, "{ g.mood, g.layers, g.channel }")
      page:expect(row(".channel", "option:checked"), "42")
    end)

    it("read and write colours of floats, bytes and packed integers", function()
      page:expect(".hex", { "#ff8000ff", "#ff000080", "#11223344", "#cc0000ff", "#00ff80" },
        "value")
      for _, name in ipairs { "tint", "paint", "packed", "abgr", "rgb" } do
        page:enter(name .. " in hex", "#ff3300")
      end
      in_game({ 0xff330044, 0xff0033ff, 0xff3300 }, "{ g.packed, g.abgr, g.rgb }")
      assert.same({ r = 255, g = 0x33, b = 0, a = 128 },
        game:run "require 'albedo'.totable(g.paint)")
      assert.near(0.2, game:run "g.tint[2]", 1e-6)
      page:enter("rgb in hex", "red")
      expect.contains("#rrggbb", page:refusal ".rgb")
      page:press "Escape"
    end)

    it("pick a colour by pointer and keys, in step with its numbers", function()
      page:click(control "paint: pick a colour")
      page:shade("paint", 1.1, 1.1)
      page:click(control "paint hue")
      page:press "Home"
      page:expect_value("paint in hex", "#ff000080")
      page:press "Tab"
      page:press "End"
      page:expect_value("paint a", "255")
      page:enter("paint g", "255")
      page:expect(control "paint hue", "60", "value")
      page:shade("paint", 1.1, 0.5)
      in_game(true, "math.abs(g.paint.r - 128) < 3 and g.paint.g == g.paint.r and g.paint.b == 0")
      page:press("Shift", "Down")
      in_game(true, "math.abs(g.paint.r - 102) < 3")
    end)

    it("scale a normalized vector once it is typed whole", function()
      page:fill("aim x", "3")
      page:press "Tab"
      page:write "-4"
      page:press "Enter"
      page:expect(row(".aim", "input"), { "0.6", "-0.8", "0" }, "value")
      page:fill("aim x", "0")
      page:press "Tab"
      page:write "0"
      page:press "Enter"
      expect.contains("not all zero", page:refusal ".aim")
      page:press "Escape"
      assert.near(-0.8, game:run "g.aim.y", 1e-7)
    end)

    it("give each number with a range a slider, and none that is not sent a box", function()
      game:run "tuples = m.Tuples { weights = { 1, 2, 3 } } inspector:root('tuples', tuples)"
      page:show "tuples"
      page:expect(row ".spot" .. " input", { "x", "y" }, "ariaLabel")
      page:slide(slider "hp", 0.5)
      page:click(row(".weights", ".label"))
      page:slide(slider "[1]", 0.75)
      page:expect(row(".weights", "input"), { "1", "6", "3" }, "value")
      in_game({ 5, 6 }, "{ tuples.stats.hp, tuples.weights[2] }")
      page:show "gallery"
      game:run "inspector:root('tuples', nil)"
    end)

    it("show the member of a union that is in use", function()
      local labels = row ".shape" .. " .children .label"
      page:expect(labels, { "form", "radius" })
      page:choose("form", "FORM_BOX")
      page:expect(labels, { "form", "extent" })
      page:enter("extent y", "7")
      in_game(7, "g.shape.extent.y")
    end)

    it("of the game's own stay in step with the default ones", function()
      page:click(control "Turn heading")
      page:expect_value("heading", "45")
      page:enter("heading", "180")
      eventually("180deg", page.element, page, "GET", control "Turn heading", "/css/rotate")
      page:expect("button.span", "7")
      page:click "button.span"
      page:expect_value("finish", "11")
      page:enter("start", "1")
      page:expect("button.span", "10")
      assert.same({ 180, 1, 11 }, game:run "{ g.heading, g.season.start, g.season.finish }")
    end)

    it("that are missing or throw give way to the default, with the cause", function()
      game:run "inspector:root('faulty', m.Faulty { 1, 2 })"
      page:show "faulty"
      page:expect(".error > span", { 'widget "absent": the game\'s widgets do not define it',
        'widget "throws": out of <b>order</b>' })
      page:expect_value("thrown", "2")
      page:show "gallery"
      game:run "inspector:root('faulty', nil)"
    end)
  end)

  describe("live values", function()
    before_each(function() game:run "moving = true" end)

    it("leave typing alone, while the box beside it goes on", function()
      page:fill("drift x", "12")
      local before = page:value "drift y"
      await_turn()
      page:write "34"
      await_turn()
      assert.equal("1234", page:value "drift x")
      assert.not_equal(before, page:value "drift y")
      page:press "Escape"
      game:run "moving, g.drift.x = false, -5"
      page:expect_value("drift x", "-5")
    end)

    it("leave a slider alone until it is let go", function()
      page:point(page:reveal(slider "wave"), 0, 0, "pointerDown")
      await_turn()
      assert.same({ "50" }, page:all(slider "wave", "value"))
      page:point(slider "wave", 0, 0, "pointerUp")
      await_turn()
      game:run "moving, g.wave = false, 7"
      page:expect(slider "wave", "7", "value")
    end)

    it("leave an open menu alone", function()
      game:run "moving, g.swing = false, 0"
      page:expect_value("swing", "MOOD_CALM")
      page:click(control "swing")
      page:expect("select:open", "swing", "ariaLabel")
      game:run "g.swing = 1"
      await_turn()
      assert.equal("MOOD_CALM", page:value "swing")
      page:click "h1"
      page:expect_value("swing", "MOOD_ANGRY")
    end)

    it("go on when the game cuts each batch short", function()
      -- Puts more walks of the 10,000 units after the first operation than a frame allows.
      page:eval [[
        const plain = window.plainFetch = fetch, heavy = Array(6).fill({op: "list", limit: 0});
        window.cuts = 0;
        window.fetch = async (route, options) => {
          const [first, ...rest] = JSON.parse(options.body);
          const body = JSON.stringify([first, ...heavy, ...rest]);
          const reply = await (await plain(route, {...options, body})).json();
          reply.result.splice(1, heavy.length);
          cuts += reply.result.at(-1).error?.code === "unavailable";
          return Response.json(reply);
        };]]
      game:run "moving = false"
      eventually(true, page.eval, page, "return cuts > 0")
      await_turn()
      assert.same({}, page:all ".problem:not([hidden])")
      page:eval "window.fetch = plainFetch"
    end)

    it("never go back to what was read before a write", function()
      -- Holds back one reply, as a slow link would, and notes each value that the box is given.
      page:eval([[
        const box = document.querySelector(arguments[0]), plain = fetch;
        const {get, set} = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
        window.given = [];
        Object.defineProperty(box, "value",
          {get, set(text) { given.push(text); set.call(box, text); }});
        await new Promise(held => window.fetch = async (...request) => {
          window.fetch = plain;
          const response = await plain(...request);
          await new Promise(resolve => held(void (window.release = resolve)));
          return response;
        });]], control "start")
      page:enter("start", "+6")
      page:eval "release()"
      page:expect_value("start", "6")
      await_turn()
      assert.same({ "6" }, page:eval "return given")
    end)
  end)

  describe("containers", function()
    local scores = row ".scores" .. " .children input.number"

    it("come a page at a time, and take and lose elements", function()
      page:expect(row(".scores", ".note"), "45 elements")
      page:click(row(".scores", ".label"))
      eventually(20, function() return #page:all(scores) end)
      page:click(control "scores: next page")
      page:enter("[20]", "-1")
      in_game(-1, "g.scores[21]")
      page:enter("scores: first index shown", "42")
      page:expect(scores, { "142", "143", "144" }, "value")
      page:click(row(".scores.[43]", "> button.icon"))
      page:expect(scores, { "142", "144" }, "value")
      page:click(control "Add to scores")
      page:expect(scores, { "140", "141", "142", "144", "0" }, "value")
      assert.same({ 45, 144 }, game:run "{ #g.scores, g.scores[44] }")
    end)

    it("that are maps go by their keys", function()
      page:enter("stock: key to add", "wood")
      page:click(row ".stock" .. " .children .row:nth-child(2) input.number")
      page:write "8"
      page:press "Enter"
      in_game(8, "g.stock.wood")
      page:enter("stock: key to add", "wood")
      expect.contains("wood", page:refusal ".stock/add")
      page:press "Escape"
      page:click(row ".stock" .. " .children .row:first-child > .line > button.icon")
      page:expect(row ".stock" .. " .children .label", '["wood"]')
      assert.is_nil(game:run [[g.stock['<i>"iron"'] ]])
    end)

    it("take components by type name, whose rows follow them", function()
      page:show "unit 9999"
      page:expect(control "parts: type to add" .. " option", { "Armor", "Engine", "Part" })
      page:click(control "Add to parts")
      page:choose("parts: type to add", "Engine")
      page:click(control "Add to parts")
      page:expect(".card:not(.call) > .line > .label", { "Armor", "Engine" })
      page:expect_value("plates", "3")
      page:click(control "Remove Armor")
      page:expect(".card:not(.call) > .line > .label", "Engine")
      page:enter("thrust", "12")
      in_game({ 1, 12 }, [[{ #g.units[10000].parts,
        require "albedo".cast(m.Engine, g.units[10000].parts[1]).thrust }]])
    end)
  end)

  describe("the object list", function()
    it("searches 10,000 objects, and holds few of them", function()
      page:search "UNIT 987"
      page:expect("#count", "11 matches")
      page:click "#object-1"
      page:expect("#name", "unit 9870")
      page:search "no such thing"
      page:expect("#count", "0 matches")
      page:search "unit"
      page:expect("#count", "10,000 matches")
      page:scroll("#objects", 24 * 5000)
      page:click "#object-5003"
      page:expect("#name", "unit 5003")
      page:expect("[role=option][aria-selected=true] .name", "unit 5003")
      assert.is_true(#page:all "[role=option]" <= 200)
    end)

    it("does not lose what was typed when another object is clicked", function()
      page:fill("hull", "12")
      page:click "#object-5004"
      page:expect("#name", "unit 5004")
      page:expect_value("hull", "100")
      in_game(12, "g.units[5004].hull")
    end)

    it("is walked and resized by keys, and resized by a drag", function()
      page:press "End"
      page:expect("#name", "unit 9999")
      page:press "Up"
      page:expect("#name", "unit 9998")
      page:press "/"
      assert.equal("Search objects", focused())
      local width = page:width "#sidebar"
      page:drag("#splitter", 0, 50)
      assert.equal(width + 50, page:width "#sidebar")
      page:type("#splitter", "\u{E012}") -- the left arrow
      assert.equal(width + 30, page:width "#sidebar")
    end)
  end)

  describe("pointers", function()
    it("are followed, with a way back and forward, and unfolded in place", function()
      page:show "gallery"
      page:click(row(".leader", "a"))
      page:expect("#name", "unit 7")
      page:click(row(".target", "a"))
      page:expect("#name", "unit 8")
      page:expect("#forward", true, "disabled")
      page:click "#back"
      page:expect("#name", "unit 7")
      page:request("POST", "/back", {})
      page:expect("#name", "gallery")
      page:click(row(".leader", ".label"))
      page:enter("hull", "60")
      in_game(60, "g.units[8].hull")
      page:click "#forward"
      page:expect("#name", "unit 7")
    end)

    it("are set to another object and to NULL, and added to a list", function()
      page:click(control "target: choose an object")
      page:write "4321"
      page:press "Enter"
      in_game("unit 4321", "g.units[8].target.name")
      page:expect(row(".target", "a"), "unit 4321")
      page:click(control "target: set to NULL")
      in_game(true, "g.units[8].target == nil")
      page:click(control "Add to escorts")
      page:click ".chooser button"
      in_game("unit 0", "#g.units[8].escorts == 1 and g.units[8].escorts[1].name")
    end)
  end)

  describe("calls", function()
    it("a function on the object, with its result, or the reason why not", function()
      page:show "unit 5555"
      page:enter("damage", "40")
      page:click(control "Call unit_hit")
      page:expect_value("→ result", "60")
      page:expect(control "→ sunk", false, "checked")
      page:enter("damage", "51")
      page:click(control "Call unit_hit")
      expect.contains("range", page:refusal "/unit_hit")
      assert.equal(60, game:run "g.units[5556].hull")
    end)

    it("functions with structs, strings and objects", function()
      page:click "#functions"
      page:fill("vector y", "1.5")
      page:fill("factor", "4")
      page:click(control "Call scaled")
      page:expect(row "/scaled" .. " .results input", { "0", "6", "0" }, "value")
      page:fill("y", "2.5")
      page:click(control "Call spot_sum")
      page:expect(row "/spot_sum" .. " .results input", "2.5", "value")
      page:click(control "gallery: choose an object")
      page:click ".chooser button"
      page:fill("name", "unit 77")
      page:click(control "Call gallery_find")
      page:click ".results a"
      page:expect("#name", "unit 77")
    end)
  end)

  describe("says so", function()
    it("when the object dies, but not when it only changes its place", function()
      page:show "unit 3333"
      game:run "m.gallery_sink(g, g.units[3000])"
      page:enter("hull", "33")
      in_game(33, "g:find 'unit 3333'.hull")
      -- Only after a restart may a namesake stand in for it, not when the types change.
      game:run [[m.gallery_sink(g, g:find "unit 3333") g:find "unit 3334".name = "unit 3333"
        inspector:expose "armor_init"]]
      page:expect("#fate", "unit 3333 has ended, and can no longer be changed.")
      page:search "333"
      page:expect("#count", "18 matches")
      page:expect("#fields", true, "disabled")
      page:show "unit 4444"
      page:expect("#fate, #fields:enabled", { true, false }, "hidden")
    end)

    it("when the game stops polling, and then makes the write that waited", function()
      game:run "polling = false"
      page:enter("hull", "44")
      page:expect("#status", "Waiting")
      game:run "polling = true"
      page:expect("#status", "Live")
      in_game(44, "g:find 'unit 4444'.hull")
    end)

    it("when the game goes away, and finds the object again when it returns", function()
      page:enter("damage", "7")
      game:stop()
      page:expect("#status", "Disconnected")
      page:expect("#fields", true, "disabled")
      game = Gallery.start(game)
      page:expect_value("hull", "100")
      page:expect("#status, #name", { "Live", "unit 4444" })
      page:expect("#fate", "The game has restarted. This is the new run's unit 4444.")
      page:expect_value("damage", "0")
      page:enter("hull", "45")
      in_game(45, "g:find 'unit 4444'.hull")
      assert.same({}, page:script_errors())
    end)

    it("when a namesake in the new run is another object", function()
      game:run "g.units[2].name = 'unit 9000' g.units[9001].name = 'nobody'"
      page:show "unit 9000"
      game:stop()
      game = Gallery.start(game)
      page:expect("#fate", "unit 9000 was in an earlier run of the game.")
      page:show "unit 4444"
      assert.same({}, page:script_errors())
    end)

    it("when the token is wrong or missing, and takes a new one", function()
      game:stop()
      game = Gallery.start(game, ("ab"):rep(16))
      page:expect("#status", "No access")
      expect.contains("The token is wrong", page:text "#notice")
      page:visit(game.url)
      page:expect_value("hull", "100")
      page:expect("#status, #name", { "Live", "unit 4444" })
      page:visit(game.url:match "^[^#]*")
      page:expect("#status", "No access")
      expect.contains("has no token", page:text "#notice")
      assert.same({}, page:script_errors())
    end)
  end)
end)
