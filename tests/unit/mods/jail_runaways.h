/* Scripts that would hang or crash a game. Each is one line. Most count their rounds in `n`. */
#ifndef TESTS_UNIT_JAIL_RUNAWAYS_H
#define TESTS_UNIT_JAIL_RUNAWAYS_H

#include <lua.h>

typedef enum ending {
  OVERRUN,   /* either budget stops it */
  BACKSTOP,  /* it costs few instructions, so only the clock stops it soon */
  NO_MEMORY, /* the cap stops it */
  RAISES     /* an ordinary error, which has `part` */
} ending;

typedef struct runaway {
  ending ends;
  const char *code, *part;
} runaway;

enum { RUNAWAY_MEMORY = 8 << 20, RUNAWAY_INSTRUCTIONS = 200000 };

#define FOREVER(body) "n = 0 while true do n = n + 1 " body " end"
#define SPIN "function() while true do end end"
#define BIG "local s = ('x'):rep(1000):rep(300) "
#define DIGITS "local s = ('1'):rep(1000):rep(300) "
#define ENDLESS "local t = setmetatable({}, {__len = function() return 1 << 50 end}) "
#define LIST_OF(count) "local t = {} for i = 1, " #count " do t[i] = i * 7919 % 1009 end "
#define CLOSING(handler) "local guard <close> = setmetatable({}, {__close = " handler "}) "

/* One for each row of Lua's known escapes from a hook and a cap. */
static const runaway classic_runaways[] = {
    {OVERRUN, FOREVER(""), 0},
    {OVERRUN, FOREVER("pcall(" SPIN ")"), 0},
    {OVERRUN, "xpcall(" SPIN ", " SPIN ")", 0},
    {OVERRUN, "xpcall(error, " SPIN ")", 0},
    {OVERRUN, "coroutine.wrap(function() " CLOSING(SPIN) "while true do end end)()", 0},
    {OVERRUN, FOREVER("coroutine.wrap(function() for i = 1, 50 do end end)()"), 0},
    {RAISES, "setmetatable({}, {__gc = " SPIN "})", "cannot use __gc"},
    {RAISES, "setmetatable({}, {__gc = false})", "cannot use __gc"},
    {OVERRUN, "local s = ('a' .. (' '):rep(100000) .. 'b'):match('^%s*(.-)%s*$')", 0},
    {OVERRUN, BIG "local w = s:sub(150000) .. 'y' " FOREVER("s:find(w, 1, true)"), 0},
    {OVERRUN, FOREVER("local s = (''):rep(1e15)"), 0},
    {OVERRUN, "table.move({}, 1, 1 << 50, 2)", 0},
    {OVERRUN, ENDLESS "table.insert(t, 1, 0)", 0},
    {OVERRUN, LIST_OF(5000) FOREVER("table.sort(t)"), 0},
    {NO_MEMORY, "pcall(string.rep, 'x', 1 << 30) n = -1", 0},
    {NO_MEMORY, BIG "pcall(function() while true do s = s .. s end end) n = -1", 0},
    {RAISES, "getmetatable('').__index = {}", "attempt to index a boolean"},
    {RAISES, "assert(load('\\27Lua'))", "attempt to load a binary chunk"},
    {RAISES, "load('return io.open, os.exit')()", "global 'io'"},
    {OVERRUN, "error(setmetatable({}, {__tostring = " SPIN "}))", 0},
    {RAISES,
     "local last = coroutine.create(next) for i = 1, 1000 do local inner = last "
     "last = coroutine.create(function() " CLOSING(
         "function() assert(coroutine.close(inner)) end") "coroutine.yield() end) "
                                                          "coroutine.resume(last) end "
                                                          "assert(coroutine.close(last))",
     "stack overflow"},
};

static const runaway other_runaways[] = {
    /* control */
    {OVERRUN, "::again:: goto again", 0},
    {OVERRUN, "local function f() return f() end f()", 0},
    {OVERRUN, "for i = 1, math.huge do end", 0},
    {OVERRUN, "for _ in math.abs, 1 do end", 0},
    {OVERRUN, "for _ in ipairs(setmetatable({}, {__index = type})) do end", 0},
    {OVERRUN, "local function f() pcall(f) pcall(f) end f()", 0},
    {OVERRUN, "local function f() xpcall(f, f) xpcall(f, f) end f()", 0},
    {OVERRUN, CLOSING(SPIN) "while true do end", 0},
    {OVERRUN, "do " CLOSING(SPIN) "end", 0},
    {OVERRUN, "local x = setmetatable({}, {__index = " SPIN "}).x", 0},
    {OVERRUN, "pairs(setmetatable({}, {__pairs = " SPIN "}))", 0},
    {OVERRUN, "tostring(setmetatable({}, {__tostring = " SPIN "}))", 0},
    {OVERRUN, FOREVER("collectgarbage()"), 0},
    {OVERRUN, FOREVER("collectgarbage('step', 100000)"), 0},
    {RAISES, "collectgarbage('stop')", "invalid option 'stop'"},
    {RAISES, "local t = {} setmetatable(t, {__index = t}) local x = t.x", "chain too long"},
    {RAISES, "local t = setmetatable({}, {__index = function(t, k) return t[k] end}) n = t.x",
     "stack overflow"},
    {RAISES, "local function f() ('x'):gsub('.', f) end f()", "stack overflow"},
    {RAISES, "local function f() table.sort({1, 2}, f) end f()", "stack overflow"},
    {RAISES, "assert(load(('('):rep(1000)))", "overflow"},
    /* coroutines */
    {OVERRUN, FOREVER("coroutine.resume(coroutine.create(" SPIN "))"), 0},
    {OVERRUN, "coroutine.wrap(function() " FOREVER("pcall(" SPIN ")") " end)()", 0},
    {OVERRUN, "coroutine.wrap(function() xpcall(" SPIN ", " SPIN ") end)()", 0},
    {OVERRUN, "coroutine.wrap(function() " FOREVER("pcall(type, 1) load''()") " end)()", 0},
    {OVERRUN, "for _ in coroutine.wrap(function() " FOREVER("coroutine.yield(1)") " end) do end",
     0},
    {OVERRUN,
     "local c = coroutine.create(function() " CLOSING(
         SPIN) "coroutine.yield() end) coroutine.resume(c) coroutine.close(c)",
     0},
    {OVERRUN, "coroutine.wrap(function() " CLOSING(SPIN) "error() end)()", 0},
    {RAISES, "local function f() coroutine.wrap(f)() end f()", "stack overflow"},
    /* patterns */
    {OVERRUN, "('a'):rep(40):find(('a*'):rep(40) .. 'b')", 0},
    {OVERRUN, "('a'):rep(60):match(('a?'):rep(60) .. ('a'):rep(60) .. 'b')", 0},
    {OVERRUN, BIG "s:find('.-.-.-y')", 0},
    {OVERRUN, BIG "s:find('%bxy')", 0},
    {OVERRUN, BIG "s:find('(x*)%1y')", 0},
    {OVERRUN, BIG "s:find('[^' .. ('y'):rep(100000) .. ']*y')", 0},
    {OVERRUN, BIG "s:find('%f[' .. ('y'):rep(100000) .. ']')", 0},
    {OVERRUN, BIG "s:match(s:sub(150000) .. 'y')", 0},
    {OVERRUN, BIG "for _ in s:gmatch('x*y') do end", 0},
    {OVERRUN, BIG "s:gsub('x*y', '')", 0},
    {OVERRUN, BIG "s:gsub('', ('%0'):rep(100000))", 0},
    {OVERRUN, "('x'):gsub('x', " SPIN ")", 0},
    {NO_MEMORY, BIG "s:gsub('x', s)", 0},
    /* strings */
    {NO_MEMORY, "('x'):rep(1e15)", 0},
    {NO_MEMORY, "(''):rep(1e15, 'x')", 0},
    {RAISES, "('xx'):rep(math.maxinteger)", "too large"},
    {NO_MEMORY, "string.pack('c2000000000', '')", 0},
    {NO_MEMORY,
     BIG "local t = {} for i = 1, 2000 do t[i] = s end ('%.1s'):rep(#t):format(table.unpack(t))",
     0},
    {NO_MEMORY, BIG "local t = {} for i = 1, 2000 do t[i] = s end math.max(table.unpack(t))", 0},
    {NO_MEMORY, BIG "table.concat({s, s, s, s}, s:rep(10))", 0},
    {OVERRUN, BIG FOREVER("local t = s .. 'y'"), 0},
    {OVERRUN, BIG FOREVER("s:sub(2)"), 0},
    {OVERRUN, BIG FOREVER("s:upper()"), 0},
    {OVERRUN, BIG FOREVER("s:lower()"), 0},
    {OVERRUN, BIG FOREVER("s:reverse()"), 0},
    {OVERRUN, BIG FOREVER("s:byte(1, 50000)"), 0},
    {OVERRUN, BIG FOREVER("('%q'):format(s)"), 0},
    {OVERRUN, BIG FOREVER("('%.1s'):format(s)"), 0},
    {OVERRUN, BIG FOREVER("s:packsize()"), 0},
    {OVERRUN, BIG FOREVER("s:pack()"), 0},
    {OVERRUN, BIG FOREVER("s:unpack(s)"), 0},
    {OVERRUN, BIG FOREVER("utf8.len(s)"), 0},
    {OVERRUN, BIG FOREVER("utf8.offset(s, 299999)"), 0},
    {OVERRUN, BIG FOREVER("utf8.codepoint(s, 1, 50000)"), 0},
    {OVERRUN, BIG "local t = s:sub(2) .. 'x' " FOREVER("rawequal(s, t)"), 0},
    {OVERRUN, DIGITS FOREVER("tonumber(s)"), 0},
    {OVERRUN, DIGITS FOREVER("tonumber(s, 10)"), 0},
    {OVERRUN, DIGITS FOREVER("pcall(function() return s + 1 end)"), 0},
    /* tables */
    {OVERRUN, ENDLESS "table.remove(t, 1)", 0},
    {OVERRUN,
     "local t = {} for i = 50, 0, -1 do t[1 << i] = 0 end table.move(t, 1, 1 << 50, 2, {})", 0},
    {OVERRUN, "table.concat(setmetatable({}, {__index = table.concat}), '', 1, 1 << 50)", 0},
    {OVERRUN,
     "table.sort(setmetatable({}, {__len = function() return 400000 end, __index = rawlen}), "
     "rawequal) while true do end",
     0},
    {OVERRUN, "table.sort({1, 2, 3}, " SPIN ")", 0},
    {OVERRUN, LIST_OF(5000) FOREVER("table.insert(t, 1, table.remove(t, 1))"), 0},
    {OVERRUN, LIST_OF(5000) FOREVER("table.pack(table.unpack(t))"), 0},
    {OVERRUN, LIST_OF(5000) FOREVER("table.concat(t)"), 0},
    {RAISES, ENDLESS "table.sort(t)", "array too big"},
    {RAISES, ENDLESS "table.unpack(t)", "too many results"},
    {NO_MEMORY, "table.sort(setmetatable({}, {__len = function() return 1 << 30 end}))", 0},
#if LUA_VERSION_NUM >= 505
    {OVERRUN, FOREVER("table.create(100000)"), 0},
    {OVERRUN, FOREVER("table.create(0, 50000)"), 0},
#endif
    /* results that fill the stack */
    {OVERRUN, "local s = ('x'):rep(5000) " FOREVER("s:byte(1, -1)"), 0},
    {OVERRUN, "local s = ('x'):rep(5000) " FOREVER("utf8.codepoint(s, 1, -1)"), 0},
    /* the compiler */
    {OVERRUN, "load('return ' .. ('a or '):rep(200000) .. 'a')", 0},
    {OVERRUN, "load(collectgarbage)", 0},
    {OVERRUN, "load(" SPIN ")", 0},
    /* single instructions that take long */
    {BACKSTOP, BIG "local t = s:sub(2) .. 'x' " FOREVER("local same = s == t"), 0},
    {BACKSTOP, BIG "local t = s:sub(2) .. 'y' " FOREVER("local less = s < t"), 0},
    {BACKSTOP, BIG "local t, k = {[s] = 1}, s:sub(2) .. 'x' " FOREVER("local v = t[k]"), 0},
    {BACKSTOP,
     "local t = {} for i = 1, 20000 do t[-i] = 1 end for i = 1, 20000 do t[-i] = nil end " FOREVER(
         "next(t)"),
     0},
    {BACKSTOP, BIG ";(function(...) " FOREVER("type(...)") " end)(s:byte(1, 50000))", 0},
#if LUA_VERSION_RELEASE_NUM < 50405 /* later ones are stopped too, but cannot tell the place */
    {BACKSTOP, "local t = {} setmetatable(t, {__call = t})()", 0},
#endif
};

#endif
