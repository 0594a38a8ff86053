local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"

describe("strip", function()
  it("keeps the methods of a type whose whole name is the prefix", function()
    local folder = files.temp_dir {
      ["store.h"] = [[
        typedef struct db { int rows; } db;
        static inline int db_count(db *d) { return d->rows; }
        static inline int db_rows(db *d) { return -d->rows; }
      ]],
      ["rules.lua"] = 'strip "db"',
      ["main.lua"] = [[
        local m = require "store"
        local d = m.db { rows = 3 }
        print(d:count(), m.count(d), d.rows, m.rows(d))
      ]],
    }
    local options = { cwd = folder }
    local built = build.albedo({ "build", "store", "store.h", "--rules", "rules.lua" }, options)
    assert(built.status == 0, built.stderr)
    assert.equal("3\t3\t3\t-3\n", build.albedo({ "run", "main.lua" }, options).stdout)
  end)
end)
