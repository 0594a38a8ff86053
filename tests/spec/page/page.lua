-- The inspector's page in Chromium, as a user handles it.
local Browser = require "tests.spec.view.browser"
local assert = require "luassert"
local socket = require "socket"
local util = require "luassert.util"

local Page = setmetatable({}, { __index = Browser })
Page.__index = Page

local PATIENCE = 30 -- seconds
local BOX = ":not([type=range])"
local SELECT_ALL, ENTER = "\u{E009}a\u{E000}", "\u{E007}" -- as WebDriver spells Control+A and Enter

-- Nobody looks at the browser's own toolbar.
local FRUGAL = { "--kiosk", "--disable-smooth-scrolling", "--force-prefers-reduced-motion",
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,"
    .. "SpareRendererForSitePerProcess,AutofillServerCommunication,BackForwardCache" }

function Page.new()
  local self = setmetatable(Browser.new(FRUGAL), Page)
  self:request("POST", "/timeouts", { implicit = PATIENCE * 1000 })
  return self
end

--- Asserts that `fn(...)` comes to give `expected`.
function Page.eventually(expected, fn, ...)
  local deadline = socket.gettime() + PATIENCE
  while socket.gettime() < deadline do
    local ok, actual = pcall(fn, ...) -- An element may go while it is being read.
    if ok and util.deepcompare(expected, actual, true) then return end
    socket.sleep(0.05)
  end
  assert.same(expected, (fn(...)))
end

--- The selector of a control, by the label that a screen reader gives it.
function Page.control(label) return ('#fields [aria-label="%s"]'):format(label) end

--- The selector of a field's row, by the end of its path, or of something on its line.
function Page.row(path, part)
  return ('[data-key$="%s"]%s'):format(path, part and " > .line " .. part or "")
end

--- A property of each element that matches.
function Page:all(selector, property)
  return self:request("POST", "/execute/sync", { args = { selector, property or "innerText" },
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e[arguments[1]])" })
end

--- Waits until the matching elements have these texts, or these values of another property.
function Page:expect(selector, expected, property)
  expected = type(expected) == "table" and expected or { expected }
  self.eventually(expected, self.all, self, selector, property)
end

function Page:value(label) return self:all(self.control(label) .. BOX, "value")[1] end

function Page:expect_value(label, text) self.eventually(text, self.value, self, label) end

--- Waits for the reason that is shown under a row, and returns it.
function Page:refusal(path) return self:text(self.row(path) .. " > .error > span") end

--- Scrolls to an element, as pointer actions do not.
function Page:reveal(selector)
  self:request("POST", "/execute/sync", { args = { self:find(selector) },
    script = "arguments[0].scrollIntoView({block: 'center'})" })
  return selector
end

--- Types over the text of a box.
function Page:fill(label, text) self:type(self.control(label) .. BOX, SELECT_ALL .. text) end

function Page:enter(label, text) self:fill(label, text .. ENTER) end

function Page:choose(label, option)
  self:click(('//select[@aria-label="%s"]/option[.="%s"]'):format(label, option))
end

function Page:width(selector) return self:element("GET", selector, "/rect").width end

--- How far an element is from the top of the window.
function Page:top(selector)
  return self:eval("return document.querySelector(arguments[0]).getBoundingClientRect().top",
    selector)
end

--- Clicks twice at one point, slowly enough for the game to answer the first click.
function Page:click_twice(selector)
  local down, up = { type = "pointerDown", button = 0 }, { type = "pointerUp", button = 0 }
  self:act("pointer", { { type = "pointerMove", origin = self:find(selector), x = 0, y = 0 },
    down, up, { type = "pause", duration = 250 }, down, up })
end

--- Drags a slider's thumb from its place to a fraction of the way along.
function Page:slide(selector, to)
  local travel = self:width(self:reveal(selector)) - 16 -- less the thumb
  local from = self:eval([[const {value, min, max} = document.querySelector(arguments[0]);
    return (value - min) / (max - min)]], selector)
  self:drag(selector, math.floor((from - 0.5) * travel), math.floor((to - 0.5) * travel + 0.5))
end

--- Drags in the open colour picker's square, where both are from 0 to 1.
function Page:shade(label, saturation, brightness)
  local square = self:reveal(self.control(label .. " saturation and brightness"))
  local size = self:element("GET", square, "/rect")
  self:drag(square, 0, math.floor((saturation - 0.5) * size.width),
    math.floor((0.5 - brightness) * size.height))
end

function Page:search(text) self:type("#search", SELECT_ALL .. text) end

--- Opens the first object that a search for the end of its name finds.
function Page:show(name)
  self:search(name:sub(-4) .. ENTER)
  self:expect("#name", name)
end

--- Loads the page afresh, and waits for its first object.
function Page:load(url, name)
  self:visit "about:blank"
  self:visit(url)
  self:expect("#name", name)
end

--- What the page has logged, but for the browser's own note of each request that failed.
function Page:script_errors()
  local errors = {}
  for _, entry in ipairs(self:errors()) do
    if entry.source ~= "network" then table.insert(errors, entry) end
  end
  return errors
end

return Page
