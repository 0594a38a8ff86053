local albedo = require "albedo"
local bind = require "tests.spec.libraries.library"
local expect = require "tests.spec.support.expect"
local uv = require "luv"

local TEXT = ("all work and no play\0"):rep(500)

describe("with no rules,", function()
  it("ODE lands a ball on a plane", function()
    local m = bind { name = "raw_ode", header = "ode/ode.h", package = "ode", part = "/ode/" }
    local null = albedo.null
    m.dInitODE()
    local world, space = m.dWorldCreate(), m.dSimpleSpaceCreate(null)
    local contacts, body = m.dJointGroupCreate(0), m.dBodyCreate(world)
    m.dWorldSetGravity(world, 0, 0, -10)
    m.dCreatePlane(space, 0, 0, 1, 0)
    m.dGeomSetBody(m.dCreateSphere(space, 0.5), body)
    m.dBodySetPosition(body, 0, 0, 2)
    local function touch(_, a, b)
      local contact = m.dContact()
      if m.dCollide(a, b, 1, contact.geom, albedo.type(m.dContact).size) == 0 then return end
      m.dJointAttach(m.dJointCreateContact(world, contacts, contact),
        m.dGeomGetBody(a) or null, m.dGeomGetBody(b) or null)
    end
    for _ = 1, 400 do
      m.dSpaceCollide(space, null, touch)
      m.dWorldQuickStep(world, 0.005)
      m.dJointGroupEmpty(contacts)
    end
    assert.near(0.5, albedo.cast("double", m.dBodyGetPosition(body), 3)[3], 1e-3)
    expect.raises("dJointAddPUTorque", m.dJointAddPUTorque, null, 0, 0)
    m.dJointGroupDestroy(contacts)
    m.dSpaceDestroy(space)
    m.dWorldDestroy(world)
    m.dCloseODE()
  end)

  it("Chipmunk lands a ball, and calls a collision handler", function()
    local m = bind { name = "raw_chipmunk", header = "chipmunk/chipmunk.h", link = "-lchipmunk",
      part = "/chipmunk/" }
    local space, body, touches = m.cpSpaceNew(), m.cpBodyNew(1, 1), 0
    local floor = m.cpSegmentShapeNew(m.cpSpaceGetStaticBody(space), { -5, 0 }, m.cpv(5, 0), 0)
    local ball = m.cpCircleShapeNew(body, 0.5, m.cpvzero)
    m.cpSpaceSetGravity(space, { 0, -10 })
    m.cpBodySetPosition(body, { 0, 2 })
    m.cpSpaceAddBody(space, body)
    m.cpSpaceAddShape(space, floor)
    m.cpSpaceAddShape(space, ball)
    local handler = m.cpSpaceAddDefaultCollisionHandler(space)
    handler.beginFunc = function()
      touches = touches + 1
      return 1
    end
    for _ = 1, 400 do m.cpSpaceStep(space, 0.005) end
    assert.near(0.5, m.cpBodyGetPosition(body).y, 0.03)
    assert.equal(1, touches)
    assert.equal(m.CP_ALL_CATEGORIES, m.CP_SHAPE_FILTER_ALL.mask)
    handler.beginFunc = nil -- with no `destroys`, Albedo cannot know that the handler ends
    m.cpSpaceFree(space)
    m.cpShapeFree(ball)
    m.cpShapeFree(floor)
    m.cpBodyFree(body)
  end)

  it("SDL2 returns an event, and blits", function()
    local m = bind { name = "raw_sdl", header = "SDL.h", package = "sdl2", part = "/SDL2/" }
    uv.os_setenv("SDL_VIDEODRIVER", "dummy")
    uv.os_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:") -- or SDL would call on the desktop
    uv.os_setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:")
    assert.equal(0, m.SDL_Init(m.SDL_INIT_VIDEO))
    assert.equal("dummy", m.SDL_GetCurrentVideoDriver())
    m.SDL_PumpEvents()
    m.SDL_FlushEvents(m.SDL_FIRSTEVENT, m.SDL_LASTEVENT)
    local sent, received = m.SDL_Event(), m.SDL_Event()
    sent.user.type, sent.user.code = m.SDL_USEREVENT, 42
    assert.equal(1, m.SDL_PushEvent(sent))
    assert.equal(1, m.SDL_PollEvent(received))
    assert.same({ m.SDL_USEREVENT, 42 }, { received.type, received.user.code })

    local from = m.SDL_CreateRGBSurface(0, 2, 1, 32, 0, 0, 0, 0)
    local to = m.SDL_CreateRGBSurface(0, 2, 1, 32, 0, 0, 0, 0)
    m.SDL_FillRect(from, { x = 1, w = 1, h = 1 }, 0x123456)
    assert.equal(0, m.SDL_BlitSurface(from, albedo.null, to, albedo.null))
    assert.same({ 0, 0x123456 }, albedo.totable(albedo.cast("uint32_t", to.pixels, 2)))
    m.SDL_FreeSurface(from)
    m.SDL_FreeSurface(to)
    m.SDL_Quit()
  end)

  it("SQLite binds a value, and calls back with each row", function()
    local m = bind { name = "raw_sqlite", header = "sqlite3.h", package = "sqlite3",
      part = "/sqlite3.h" }
    local null = albedo.null
    local opened = albedo.array("raw_sqlite.sqlite3 *", 1)
    local prepared = albedo.array("raw_sqlite.sqlite3_stmt *", 1)
    assert.equal(m.SQLITE_OK, m.sqlite3_open(":memory:", opened))
    local db = opened[1]
    m.sqlite3_exec(db, "create table t(n, word); insert into t values(1, 'one')", null, null, null)
    m.sqlite3_prepare_v2(db, "insert into t values(2, ?)", -1, prepared, null)
    local word = albedo.array("char", "two")
    assert.equal(m.SQLITE_OK, m.sqlite3_bind_text(prepared[1], 1, word, 3, m.SQLITE_TRANSIENT))
    word[1] = ("x"):byte() -- SQLite has its own copy
    assert.equal(m.SQLITE_DONE, m.sqlite3_step(prepared[1]))
    m.sqlite3_finalize(prepared[1])

    local rows = {}
    assert.equal(m.SQLITE_OK, m.sqlite3_exec(db, "select * from t order by n",
      function(_, count, values)
        table.insert(rows, albedo.totable(albedo.cast("const char *", values, count)))
        return 0
      end, null, null))
    assert.same({ { "1", "one" }, { "2", "two" } }, rows)
    assert.equal(m.SQLITE_OK, m.sqlite3_close(db))
  end)

  it("zlib compresses and restores", function()
    local m, unchecked = bind { name = "raw_zlib", header = "zlib.h", package = "zlib",
      part = "/zlib.h" }
    local packed = albedo.array("unsigned char", m.compressBound(#TEXT))
    local restored = albedo.array("unsigned char", #TEXT)
    local size = albedo.array("unsigned long", { #packed })
    assert.equal(m.Z_OK, m.compress(packed, size, albedo.array("unsigned char", TEXT), #TEXT))
    assert.is_true(size[1] < #TEXT / 10)
    assert.equal(m.Z_OK,
      m.uncompress(restored, albedo.array("unsigned long", { #TEXT }), packed, size[1]))
    assert.equal(TEXT, albedo.string(restored))
    assert.equal(15, m.MAX_WBITS) -- from "zconf.h"
    expect.raises("unsigned long", m.compress, packed, albedo.array("int", 1), restored, 1)
    expect.contains("'destLen': ALB(out), ALB(inout)", unchecked.compress.suggestion)
  end)

  it("Expat calls back with each element", function()
    local m = bind { name = "raw_expat", header = "expat.h", package = "expat", part = "/expat" }
    local parser, names, xml = m.XML_ParserCreate "UTF-8", {}, "<a>\n<b/></c>"
    m.XML_SetStartElementHandler(parser, function(_, name) table.insert(names, name) end)
    assert.equal(m.XML_STATUS_ERROR, m.XML_Parse(parser, xml, #xml, 1))
    assert.same({ "a", "b" }, names)
    assert.equal(2, m.XML_GetErrorLineNumber(parser))
    m.XML_ParserFree(parser)
  end)

  it("liblzma, whose header only includes its parts, gives a checksum", function()
    local m = bind { name = "raw_lzma", header = "lzma.h", package = "liblzma", part = "/lzma/" }
    assert.equal(0xCBF43926, m.lzma_crc32(albedo.array("unsigned char", "123456789"), 9, 0))
  end)
end)
