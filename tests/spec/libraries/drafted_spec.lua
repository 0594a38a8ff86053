local albedo = require "albedo"
local drafted = require "tests.spec.libraries.drafted"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local uv = require "luv"

local TEXT = ("all work and no play\0"):rep(500)
local null = albedo.null

local function collect()
  for _ = 1, 3 do collectgarbage() end
end

describe("with drafted rules,", function()
  local shares = {}

  local function bind(name, args, flags)
    local module, share = drafted("drafted_" .. name, args, flags)
    table.insert(shares, share)
    return module
  end

  after_each(collect)

  it("ODE lands a ball, and ends bodies and joints with their owners", function()
    local m = bind("ode", { "ode/ode.h", "--pkg", "ode" })
    m.dInitODE()
    local world, space = m.dWorldCreate(), m.dSimpleSpaceCreate(null)
    local contacts, body, joint = m.dJointGroupCreate(0), m.dBodyCreate(world), nil
    m.dWorldSetGravity(world, 0, 0, -10)
    m.dCreatePlane(space, 0, 0, 1, 0)
    m.dGeomSetBody(m.dCreateSphere(space, 0.5), body)
    m.dBodySetPosition(body, 0, 0, 2)
    local function touch(a, b)
      local contact = m.dContact()
      if m.dCollide(a, b, 1, contact.geom, albedo.type(m.dContact).size) == 0 then return end
      joint = m.dJointCreateContact(world, contacts, contact)
      m.dJointAttach(joint, m.dGeomGetBody(a) or null, m.dGeomGetBody(b) or null)
    end
    for step = 1, 400 do
      m.dSpaceCollide(space, touch)
      m.dWorldQuickStep(world, 0.005)
      m.dJointGroupEmpty(contacts)
      if step % 100 == 0 then collect() end
    end
    assert.near(0.5, albedo.cast("double", m.dBodyGetPosition(body), 3)[3], 1e-3)
    assert.same({ 0, 0, 1 }, m.dCalcVectorCross3({ 1, 0, 0 }, { 0, 1, 0 }))
    assert.same({ 0.25, 2 }, { m.dGeomCapsuleGetParams(m.dCreateCapsule(space, 0.25, 2)) })
    expect.raises("expected 3 elements", m.dCalcVectorLength3, { 1, 2 })
    expect.raises("destroyed", m.dJointGetType, joint)
    m.dSpaceDestroy(space)
    m.dWorldDestroy(world)
    expect.raises("destroyed", m.dBodySetPosition, body, 0, 0, 0)
    expect.raises("destroyed", m.dWorldDestroy, world)
    m.dJointGroupDestroy(contacts)
    m.dCloseODE()
  end)

  it("Chipmunk lands a polygon, and visits each body", function()
    local m = bind("chipmunk", { "chipmunk/chipmunk.h" }, { "-lchipmunk" })
    local corners = { { -0.5, -0.5 }, { 0.5, -0.5 }, { 0.5, 0.5 }, { -0.5, 0.5 } }
    local space, touched = m.cpSpaceNew(), nil
    local body = m.cpSpaceAddBody(space, m.cpBodyNew(1, m.cpMomentForPoly(1, corners, { 0, 0 }, 0)))
    local floor = m.cpSegmentShapeNew(m.cpSpaceGetStaticBody(space), { -5, 0 }, { 5, 0 }, 0)
    local box = m.cpSpaceAddShape(space, m.cpPolyShapeNewRaw(body, corners, 0))
    m.cpSpaceAddShape(space, floor)
    m.cpSpaceSetGravity(space, { 0, -10 })
    m.cpBodySetPosition(body, { 0, 2 })
    local handler = m.cpSpaceAddDefaultCollisionHandler(space)
    handler.beginFunc = function(arbiter)
      local a, b = m.cpArbiterGetShapes(arbiter)
      touched = { [a] = true, [b] = true }
      return 1
    end
    collect()
    for _ = 1, 400 do m.cpSpaceStep(space, 0.005) end
    assert.near(0.5, m.cpBodyGetPosition(body).y, 0.05)
    assert.is_true(touched[box] and touched[floor])
    local bodies = {}
    m.cpSpaceEachBody(space, function(each) table.insert(bodies, each) end)
    assert.is_true(#bodies == 1 and bodies[1] == body and m.cpBodyGetSpace(body) == space)
    m.cpSpaceFree(space)
    expect.raises("destroyed", function() return handler.typeA end)
    m.cpShapeFree(box)
    m.cpShapeFree(floor)
    m.cpBodyFree(body)
    expect.raises("destroyed", m.cpBodyFree, body)
  end)

  it("SDL2 draws a texture, and ends it with its renderer", function()
    local m = bind("sdl", { "SDL.h", "--pkg", "sdl2" })
    uv.os_setenv("SDL_VIDEODRIVER", "dummy")
    uv.os_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:") -- or SDL would call on the desktop
    uv.os_setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:")
    assert.equal(0, m.SDL_Init(m.SDL_INIT_VIDEO))
    local window = m.SDL_CreateWindow("job", 0, 0, 4, 2, 0)
    assert.same({ 4, 2 }, { m.SDL_GetWindowSize(window) })
    local renderer = m.SDL_CreateRenderer(window, -1, m.SDL_RENDERER_SOFTWARE)
    local sprite = m.SDL_CreateRGBSurface(0, 1, 1, 32, 0, 0, 0, 0)
    m.SDL_FillRect(sprite, nil, 0x123456)
    assert.same({ 0x12, 0x34, 0x56 }, { m.SDL_GetRGB(0x123456, sprite.format) })
    local texture = m.SDL_CreateTextureFromSurface(renderer, sprite)
    sprite = nil -- luacheck: ignore
    collect()
    m.SDL_RenderClear(renderer)
    m.SDL_RenderCopy(renderer, texture, nil, nil)
    m.SDL_SetRenderDrawColor(renderer, 255, 0, 0, 255)
    m.SDL_RenderDrawPoints(renderer, { { 1, 0 }, { 3, 0 } })
    local pixels = albedo.array("uint32_t", 4)
    m.SDL_RenderReadPixels(renderer, { 0, 0, 4, 1 }, m.SDL_PIXELFORMAT_ARGB8888, pixels, 16)
    assert.same({ 0xFF123456, 0xFFFF0000, 0xFF123456, 0xFFFF0000 }, albedo.totable(pixels))
    m.SDL_SetClipboardText "copied"
    assert.equal("copied", m.SDL_GetClipboardText())
    local stream = m.SDL_RWFromConstMem(("kept"):rep(100))
    collect()
    assert.equal(("k"):byte(), m.SDL_ReadU8(stream))
    m.SDL_RWclose(stream)
    m.SDL_DestroyRenderer(renderer)
    expect.raises("destroyed", m.SDL_DestroyTexture, texture)
    m.SDL_DestroyWindow(window)
    m.SDL_Quit()
  end)

  it("SQLite stores a blob, and calls back with rows and from SQL", function()
    local m = bind("sqlite", { "sqlite3.h", "--pkg", "sqlite3" })
    local _, db = m.sqlite3_open ":memory:"
    m.sqlite3_exec(db, "create table t(n, bytes)", null)
    assert.same({ m.SQLITE_ERROR, "no such table: u" },
      { m.sqlite3_exec(db, "select * from u", null) })
    for name, factor in pairs { twice = 2, thrice = 3 } do
      m.sqlite3_create_function(db, name, 1, m.SQLITE_UTF8, null, function(context, _, values)
        m.sqlite3_result_int(context, factor * m.sqlite3_value_int(values[1]))
      end, null, null)
    end
    collect()
    local _, insert = m.sqlite3_prepare_v2(db, "insert into t values(twice(thrice(7)), ?)")
    m.sqlite3_bind_blob(insert, 1, TEXT:upper(), null)
    collect()
    assert.equal(m.SQLITE_DONE, m.sqlite3_step(insert))
    m.sqlite3_finalize(insert)
    expect.raises("destroyed", m.sqlite3_step, insert)

    local rows = {}
    m.sqlite3_exec(db, "select n, length(bytes) from t", function(count, values)
      table.insert(rows, albedo.totable(albedo.cast("const char *", values, count)))
      return 0
    end)
    assert.same({ { "42", tostring(#TEXT) } }, rows)
    local _, blob = m.sqlite3_blob_open(db, "main", "t", "bytes", 1, 0)
    assert.same({ m.SQLITE_OK, "WORK" }, { m.sqlite3_blob_read(blob, 4, 4) })
    m.sqlite3_blob_close(blob)

    local _, query = m.sqlite3_prepare_v2(db, "select n from t")
    db = nil -- luacheck: ignore
    collect()
    assert.equal(m.SQLITE_ROW, m.sqlite3_step(query))
    assert.equal(42, m.sqlite3_column_int(query, 0))
  end)

  it("zlib compresses in memory and to a file", function()
    local m = bind("zlib", { "zlib.h", "--pkg", "zlib" })
    local packed = albedo.array("unsigned char", m.compressBound(#TEXT))
    local restored = albedo.array("unsigned char", #TEXT)
    local status, size = m.compress(packed, TEXT)
    assert.is_true(status == m.Z_OK and size < #TEXT / 10)
    assert.same({ m.Z_OK, #TEXT }, { m.uncompress(restored, albedo.string(packed, size)) })
    assert.equal(TEXT, albedo.string(restored))
    assert.equal(m.Z_BUF_ERROR, (m.compress(albedo.array("unsigned char", 4), TEXT)))
    assert.equal(0xCBF43926, m.crc32(0, "123456789"))

    local path = files.temp_dir() .. "/text.gz"
    assert.equal(#TEXT, m.gzwrite(m.gzopen(path, "wb"), TEXT))
    collect() -- closes the file
    local file = m.gzopen(path, "rb")
    assert.same({ #TEXT, TEXT }, { m.gzread(file, #TEXT) })
    m.gzclose(file)
    expect.raises("destroyed", m.gzclose, file)
  end)

  it("libarchive writes a tar file through a callback, and reads it from memory", function()
    local m = bind("archive", { "archive.h", "archive_entry.h", "--pkg", "libarchive" })
    local contents, blocks = { ["a.txt"] = TEXT, ["b/c.txt"] = "short" }, {}
    local writer = m.archive_write_new()
    m.archive_write_set_format_ustar(writer)
    m.archive_write_add_filter_gzip(writer)
    m.archive_write_open(writer, null, function(_, bytes, size)
      table.insert(blocks, bytes)
      return size
    end, null)
    for name, text in pairs(contents) do
      local entry = m.archive_entry_new()
      m.archive_entry_set_pathname(entry, name)
      m.archive_entry_set_mode(entry, tonumber("100644", 8))
      m.archive_entry_set_size(entry, #text)
      m.archive_write_header(writer, entry)
      assert.equal(#text, m.archive_write_data(writer, text))
      collect()
    end
    assert.equal(m.ARCHIVE_OK, m.archive_write_close(writer))

    local reader, found, last = m.archive_read_new(), {}, nil
    m.archive_read_support_filter_gzip(reader)
    m.archive_read_support_format_tar(reader)
    m.archive_read_open_memory(reader, table.concat(blocks))
    collect()
    for _ = 1, 2 do
      last = select(2, m.archive_read_next_header(reader))
      local _, text = m.archive_read_data(reader, m.archive_entry_size(last))
      found[m.archive_entry_pathname(last)] = text
    end
    assert.same(contents, found)
    assert.equal(m.ARCHIVE_EOF, (m.archive_read_next_header(reader)))
    m.archive_read_close(reader)
    assert.equal(m.ARCHIVE_OK, m.archive_read_free(reader))
    expect.raises("destroyed", m.archive_entry_pathname, last)
  end)

  it("libgit2 commits a file, and reads it back", function()
    local m = bind("git", { "git2.h", "--pkg", "libgit2" })
    local function given(status, value)
      assert.equal(0, status)
      return value
    end
    local function commit_and_read(folder)
      local repository = given(m.git_repository_init(folder, 1))
      local blob_id, tree_id, commit_id = m.git_oid(), m.git_oid(), m.git_oid()
      given(m.git_blob_create_from_buffer(blob_id, repository, TEXT))
      local builder = given(m.git_treebuilder_new(repository, null))
      given(m.git_treebuilder_insert(builder, "a.txt", blob_id, m.GIT_FILEMODE_BLOB))
      given(m.git_treebuilder_write(tree_id, builder))
      local author = given(m.git_signature_new("Ada", "ada@example.com", 0, 0))
      given(m.git_commit_create(commit_id, repository, "HEAD", author, author, null, "First",
        given(m.git_tree_lookup(repository, tree_id)), {}))
      collect() -- or the same tree would come back with a second reference, which Lua never frees

      local commit = given(m.git_commit_lookup(repository, commit_id))
      local tree = given(m.git_commit_tree(commit))
      repository = nil -- luacheck: ignore
      collect()
      assert.equal("Ada", m.git_commit_author(commit).name)
      local names = {}
      m.git_tree_walk(tree, m.GIT_TREEWALK_PRE, function(_, entry)
        table.insert(names, m.git_tree_entry_name(entry))
        return 0
      end)
      assert.same({ "a.txt" }, names)
      local entry = m.git_tree_entry_byname(tree, "a.txt")
      local blob = given(m.git_blob_lookup(m.git_commit_owner(commit), m.git_tree_entry_id(entry)))
      assert.equal(TEXT, albedo.string(albedo.cast("const uint8_t", m.git_blob_rawcontent(blob),
        m.git_blob_rawsize(blob))))
      m.git_tree_free(tree)
      expect.raises("destroyed", m.git_tree_entry_name, entry)
    end
    m.git_libgit2_init()
    commit_and_read(files.temp_dir())
    collect()
    m.git_libgit2_shutdown()
  end)

  it("the median share of unchecked functions is at most half of what it was", function()
    local function median(key)
      table.sort(shares, function(a, b) return a[key] < b[key] end)
      return shares[4][key]
    end
    assert.equal(7, #shares)
    assert.is_true(median "after" <= median "before" / 2)
  end)
end)
