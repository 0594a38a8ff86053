local draft = require "tests.spec.suggest.draft"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"

local SHIP = [[
  #include <stdlib.h>
  typedef struct Ship { int hull; } Ship;
  /** Makes a ship.
      The caller must free it with ship_free(). */
  static inline Ship *ship_new(void) { return calloc(1, sizeof(Ship)); }
  static inline void ship_free(Ship *ship) { free(ship); }
  static inline int sum(const int *values, int count) {
    return count ? values[count - 1] + sum(values, count - 1) : 0;
  }
]]

describe("a drafted file", function()
  it("has each rule under its evidence, and works as written", function()
    local game = project.new(SHIP)
    local result = game:gen("--suggest", "new/rules.lua")
    assert.equal("albedo: drafted 3 rules and 0 doubtful; read new/rules.lua, then pass it to "
      .. "--rules\n", result.stderr)
    assert.equal(3, #game:report().unchecked) -- drafting applies nothing
    expect.contains('-- The comment says that the caller frees it.\n'
      .. '-- > ship_new: The caller must free it with ship_free().\n'
      .. 'functions("ship_new", "owned(ship_free)")\n', game:read "new/rules.lua")
    assert.equal(0, game:build { "game.h", "--rules", "new/rules.lua" }.status)
    assert.same({}, game:report().unchecked)
    assert.equal("6\tfalse\n", game:run [[
      local ship = m.ship_new()
      m.ship_free(ship)
      print(m.sum { 1, 2, 3 }, (pcall(m.ship_free, ship)))]])
  end)

  it("lets a child that comes back by a pointer keep its parent, and no longer", function()
    local game = project.new [[
      #include <stdlib.h>
      typedef struct Db { int rows; } Db;
      typedef struct Query { Db *db; } Query;
      int open_dbs;
      static inline Db *db_new(void) { return open_dbs++, calloc(1, sizeof(Db)); }
      static inline void db_free(Db *db) { open_dbs--, free(db); }
      static inline int query_new(Db *db, int *out_count, Query **query) {
        *query = malloc(sizeof(Query));
        (*query)->db = db;
        return *out_count = 0;
      }
      static inline Db *query_db(Query *query) { return query->db; }
      static inline void query_free(Query *query) { query->db->rows++, free(query); }
    ]]
    game:gen("--suggest", "rules.lua")
    assert.equal(0, game:build { "game.h", "--rules", "rules.lua" }.status)
    assert.equal("1\n0\n", game:run [[
      local function collect() for _ = 1, 3 do collectgarbage() end print(m.open_dbs) end
      local query = select(3, m.query_new(m.db_new()))
      collect()
      query = nil
      collect()]])
  end)

  it("never replaces a file", function()
    local game = project.new(SHIP)
    game:gen("--suggest", "rules.lua")
    local text = game:read "rules.lua"
    for _, same in ipairs { text, "\xEF\xBB\xBF" .. text:gsub("\n", "\r\n") } do
      files.write(game.folder .. "/rules.lua", same)
      assert.equal(0, game:gen("--suggest", "rules.lua").status)
      assert.equal(same, game:read "rules.lua")
    end
    for _, edited in ipairs { text .. "-- mine\n", text:sub(1, -2), "" } do
      files.write(game.folder .. "/rules.lua", edited)
      local result = game:gen("--rules", "rules.lua", "--suggest", "rules.lua")
      assert.equal(1, result.status)
      expect.contains("rules.lua exists, and --suggest replaces nothing", result.stderr)
      assert.equal(edited, game:read "rules.lua")
    end
    expect.contains("game.h exists", game:gen("--suggest", "game.h").stderr)
    expect.contains(". exists", game:gen("--suggest", ".").stderr)
    expect.contains("cannot write game.h/x.lua", game:gen("--suggest", "game.h/x.lua").stderr)
    assert.equal(2, game:gen("--suggest").status)
  end)

  it("leaves out what annotations and rules say already, and builds on it", function()
    local header = [[
      typedef struct Ship Ship;
      Ship *ship_new(void), *ship_clone(const Ship *ship), *ship_load(const char *path);
      void ship_scrap(Ship *ship ALB(destroys));
      void get_size(int *w ALB(inout), int *h);
      void send(const void *, unsigned, const void *data, unsigned size);
      void hidden(const void *data, unsigned size) ALB(skip);
    ]]
    local own = [[
      strip "ship"
      functions("ship_clone", "borrowed(ship)")
      params("send", 1, "len(#2)")
    ]]
    local first = draft.new(header, own):expect [[
      ship_new: owned(ship_scrap)
      ship_clone:
      ship_scrap 1 ship:
      get_size 1 w:
      get_size 2 h: out
      send 1 _:
      send 3 data: len(size)
      hidden 1 data:
    ]]
    assert.same({}, draft.new(header, own .. first.text).sure)
  end)

  it("is short, and its patterns match just what they should", function()
    local lines = { "int lib_say(const void *data, int size, ...);", "void lib_odd(int *data);" }
    for i = 1, 300 do
      table.insert(lines, ("void lib_send_%d(const void *data, int size);"):format(i))
      table.insert(lines, ("void lib_get_%d(int *x%s);"):format(i, i % 2 == 0 and "" or "s_list"))
    end
    local rules = draft.new(table.concat(lines, "\n"))
    assert.is_true(#rules.text < 2000, rules.text)
    local unchecked = rules.game:reasons "unchecked"
    for i = 1, 300 do
      assert.is_nil(unchecked["lib_send_" .. i])
      assert.equal(i % 2 == 1, unchecked["lib_get_" .. i] ~= nil)
    end
    assert.is_truthy(unchecked.lib_odd)
  end)

  it("writes pairs that are named alike as one rule", function()
    local rules = draft.new(("Ship Gun Crew"):gsub("%a+",
      "typedef struct %0 %0; %0 *LIB_Create%0(void); void LIB_Destroy%0(%0 *it);\n"), nil)
    expect.contains('functions("LIB_Create{Ship,Gun,Crew}", "owned(LIB_Destroy$1)")', rules.text)
    assert.same({}, rules.game:report().unchecked)
  end)

  it("divides a rule that would be too long to accept", function()
    local lines = {}
    for i = 1, 1200 do
      local name = ("get_%d_of_a_long_name_%d"):format(i * 7919, i * 104729)
      table.insert(lines, ("void %s(%s *x);"):format(name, i % 2 == 0 and "int" or "char"))
    end
    local rules = draft.new(table.concat(lines, "\n"))
    assert.is_true(#rules.sure > 1)
    assert.equal(600, #rules.game:report().unchecked)
  end)

  it("is the same from a header with a BOM and CRLF", function()
    local game = project.new(SHIP)
    game:gen("--suggest", "plain.lua")
    files.write(game.folder .. "/game.h", "\xEF\xBB\xBF" .. SHIP:gsub("\n", "\r\n"))
    game:gen("--suggest", "windows.lua")
    assert.equal(game:read "plain.lua", game:read "windows.lua")
  end)

  it("keeps a header's text inside its comments", function()
    local rules = draft.new("/** @param a caf\xE9 ]] \"\\ \r error('run') \f or NULL --[[ "
      .. ("long "):rep(60) .. "*/\nvoid f(const char *a);")
    rules:expect "f 1 a: nullable"
    assert.is_truthy(utf8.len(rules.text))
    expect.contains("café", rules.text)
  end)
end)
