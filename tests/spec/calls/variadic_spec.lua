local albedo = require "albedo"
local expect = require "tests.spec.support.expect"
local load_header = require "tests.spec.calls.load"
local project = require "tests.spec.gen.project"

local HEADER = [[
  #include <stdarg.h>
  #include <stdio.h>
  #include <string.h>
  typedef struct Pair { long id; double mass; } Pair;
  typedef struct Box { int n; int (*kept[2])(int); const char *text; } Box;
  typedef short Id ALB(handle);
  typedef int (*Unary)(int);
  typedef const char *(*Printer)(const char *kinds, ...);

  #define PRINT(format) static char text[10000]; va_list more; va_start(more, format); \
    vsnprintf(text, sizeof text, format ? format : "none", more); va_end(more); return text
  __attribute__((format(printf, 2, 3))) static const char *say(int, const char *, ...);
  static const char *say(int level, const char *format, ...) { (void)level; PRINT(format); }
  ALB(format(pattern)) static const char *note(const char *pattern ALB(nullable), ...) {
    PRINT(pattern);
  }
  static const char *ruled(const char *format, ...) { PRINT(format); }
  __attribute__((format(scanf, 1, 2))) static int scan(const char *format, ...) { return *format; }

  /* Prints one argument for each letter. */
  static const char *show(const char *kinds, ...) {
    static char text[2000];
    char *at = text;
    va_list more;
    va_start(more, kinds);
    for (*at = 0; *kinds; kinds++, at += strlen(at)) {
      if (*kinds == 'i') sprintf(at, "%d ", va_arg(more, int));
      if (*kinds == 'l') sprintf(at, "%lld ", va_arg(more, long long));
      if (*kinds == 'd') sprintf(at, "%g ", va_arg(more, double));
      if (*kinds == 'L') sprintf(at, "%Lg ", va_arg(more, long double));
      if (*kinds == 's') sprintf(at, "%s ", va_arg(more, const char *));
      if (*kinds == 'p') sprintf(at, "%s ", va_arg(more, void *) ? "set" : "null");
      if (*kinds == 'o') *va_arg(more, int *) = 42;
      if (*kinds == 'f') sprintf(at, "%d ", va_arg(more, Unary)(20));
      if (*kinds == 'P') {
        Pair pair = va_arg(more, Pair);
        sprintf(at, "%ld/%g ", pair.id, pair.mass);
      }
    }
    va_end(more);
    return text;
  }
  static Printer printer(void) { return show; }
  static const char *use_printer(Printer print) { return print("i", 7); }
  static Id make_id(void) { return -3; }
  static void box_set(Box *box, int option, ...) {
    va_list more;
    va_start(more, option);
    if (option < 2) box->kept[option] = va_arg(more, Unary);
    else box->text = va_arg(more, const char *);
    va_end(more);
  }
  static int box_run(const Box *box) { return box->kept[0](1) + box->kept[1](1); }
  static void box_end(Box *box ALB(destroys)) { (void)box; }
  static Box *shared_box(void) { static Box box; return &box; }
  static float total(const int *values ALB(len(count)), int count, int *sum ALB(out), ...) {
    va_list more;
    va_start(more, sum);
    for (*sum = va_arg(more, int); count--;) *sum += values[count];
    va_end(more);
    return 0.5f;
  }
]]

describe("a variadic function", function()
  local m, game
  setup(function()
    m, game = load_header("variadic", HEADER, { rules = 'functions("ruled", "format(#1)")' })
  end)

  it("takes the types that its format names", function()
    assert.equal("7|2.50|x|ok|%", m.say(1, "%d|%.2f|%c|%s|%%", 7, 2.5, 120, "ok"))
    assert.equal("3.0 4 1", m.say(1, "%.1f %d %d", 3, 4.0, true))
    assert.equal("-9223372036854775808 18446744073709551615 5000000000 6 7",
      m.note("%lld %llu %zu %jd %td", math.mininteger, -1, 5000000000, 6, 7))
    assert.equal("-128 65535 ffffffff 1.5", m.ruled("%hhd %hu %x %Lg", -128, 65535, -1, 1.5))
    assert.equal("[  1.00|ab|+0007]", m.note("[%*.*f|%.*s|%+05d]", 6, 2, 1, 2, "abc", 7))
    assert.equal("abc", m.note("%.99999s", "abc"))
    assert.equal("8", m.note("%ld", albedo.arg("long", 8)))
    assert.equal("none", m.note())
    assert.matches("^0x%x+$", m.note("%p", m.Pair()))
  end)

  it("agrees with string.format on random formats", function()
    local seed = 17
    local function pick(list)
      seed = (seed * 1103515245 + 12345) % (1 << 31)
      return list[(seed >> 16) % #list + 1]
    end
    local choices = { { "%d", -5 }, { "%5d", 77 }, { "%-8.3f", 1 / 3 }, { "%g", 1e100 },
      { "%s", "%n" }, { "%.2s", "word" }, { "%#x", 255 }, { "%c", 65 }, { "%e", -0.25 } }
    for count = 0, 62 do
      local format, values = "", {}
      for i = 1, count do
        local choice = pick(choices)
        format, values[i] = format .. choice[1] .. pick { "", "%%", " n" }, choice[2]
      end
      assert.equal(format:format(table.unpack(values)), m.say(0, format, table.unpack(values)))
    end
  end)

  it("refuses each format that could reach bad memory", function()
    for format, message in pairs {
      ["%n"] = "'%n' would write to memory", ["a%5hhn"] = "'%5hhn' would write to memory",
      ["%%%n"] = "would write", ["%1$d"] = "'%1$' is not a conversion", ["%*1$d"] = "not a conv",
      ["%m"] = "not a conversion", ["%q"] = "not a conversion", ["%Ld"] = "not a conversion",
      ["%5%"] = "not a conversion", ["%hf"] = "not a conversion", ["%S"] = "not a conversion",
      ["%ls"] = "wide text", ["%"] = "'%' is incomplete", ["%l"] = "is incomplete",
      ["%4097d"] = "over 4096", ["%.99999999999999f"] = "over 4096",
      ["%s"] = "expected string, got", ["%d%d"] = "expected a value for '%d', got none",
      ["%d\0%s"] = "zero byte", ["%p"] = "#2", ["none"] = "the format takes 0 arguments, got 1",
    } do
      expect.raises(message, m.note, format, 1)
    end
    expect.raises("expected string, got nil", m.note, "%s", nil)
    expect.raises("expected string", m.note, "%s", albedo.array("char", { 65 }))
    expect.raises("expected string", m.note, albedo.array("char", { 65 }))
    expect.raises("at most 4096, got -5000", m.note, "%*d", -5000, 1)
    expect.raises("#2", m.note, "%d", 1.5)
    expect.raises("#2", m.note, "%d", 1 << 31)
    expect.raises("#2", m.note, "%u", -1)
    expect.raises("#2", m.note, "%f", "1")
    expect.raises("expected int for '%d', got double", m.note, "%d", albedo.arg("double", 1))
    expect.raises("at most 64 arguments, got 65", m.note, ("%c"):rep(64), ("x"):rep(64):byte(1, -1))
  end)

  it("passes each Lua value as its usual type if it has no format", function()
    local out = albedo.array("int", 1)
    assert.equal("1 2 1 text null null set -3 ",
      m.show("idisppopi", 1, 2.0, true, "text", nil, albedo.null, out, m.Pair(), m.make_id()))
    assert.equal(42, out[1])
    assert.equal("", m.show "")
    assert.same({ 0.5, 16 }, { m.total({ 1, 2, 3 }, 10) })
    expect.raises("does not fit an int: give its type", m.show, "l", 1 << 40)
    expect.raises("a table has no C type", m.show, "p", {})
    expect.raises("a function has no C type", m.show, "f", print)
  end)

  it("takes other types from albedo.arg", function()
    local arg = albedo.arg
    assert.equal("1099511627776 2 0.25 200 1.5 21 ",
      m.show("lddiLf", arg("long long", 1 << 40), arg("double", 2), arg("float", 0.25),
        arg("uint8_t", 200), arg("long double", 1.5), arg(m.Unary, function(n) return n + 1 end)))
    for count = 0, 6 do -- The struct meets each integer register in turn.
      local values = { 0.5, table.unpack({ 1, 1, 1, 1, 1, 1 }, 1, count) }
      values[#values + 1] = arg(m.Pair, { 3, 4.5 })
      assert.equal("0.5 " .. ("1 "):rep(count) .. "3/4.5 ",
        m.show("d" .. ("i"):rep(count) .. "P", table.unpack(values)))
    end
    assert.equal("writable ", m.show("s", arg("char *", "writable")))
    expect.raises("zero byte", m.show, "s", arg("char *", "a\0b"))
    expect.raises("#2", m.show, "i", arg("uint8_t", 256))
    expect.raises("C cannot pass void by value", arg, "void", 1)
    expect.raises("C cannot pass int[2] by value", arg, "int[2]", {})
    expect.raises("expected a type and a value", arg, "int")
  end)

  it("keeps what albedo.arg points to, with the object that it was given", function()
    local box = m.Box()
    box:set(0, albedo.arg(m.Unary, function(n) return n * 10 end))
    box:set(1, albedo.arg(m.Unary, function(n) return n * 5 end))
    box:set(2, albedo.arg("const char *", ("kept"):rep(20)))
    collectgarbage()
    collectgarbage()
    assert.equal(15, box:run())
    assert.equal(("kept"):rep(20), box.text)
  end)

  it("counts an extra argument as in use", function()
    local box = m.shared_box()
    expect.raises("a C call in progress is using", m.show, "pf", box,
      albedo.arg(m.Unary, function() m.box_end(box) end))
  end)

  it("may be behind a pointer", function()
    assert.equal(m.show, m.printer())
    assert.equal("5 ", albedo.cast("const char *(*)(const char *, ...)", m.show)("i", 5))
    assert.equal("7 ", m.use_printer(m.show))
    assert.equal("i1", m.use_printer(function(...) return ... .. select("#", ...) end))
  end)

  it("is unchecked unless it has a format, and its stub takes more arguments", function()
    local unchecked = game:reasons "unchecked"
    assert.equal("it is variadic, and has no format", unchecked.show)
    assert.equal("it is variadic, and has no format", unchecked.scan)
    assert.same({}, { unchecked.say, unchecked.note, unchecked.ruled })
    expect.contains("---@param ... any\n---@return string\nM.show = function(kinds, ...) end",
      game:read "variadic.d.lua")
  end)

  it("has its words checked", function()
    local result = project.new [[
      ALB(format(text)) void fixed(const char *text);
      ALB(format(n)) void number(int n, ...);
      ALB(format(txet)) void misspelt(const char *text, ...);
      typedef struct T { int n ALB(unwinds); } T;
      ALB(init) void t_init(T *t, ...);
    ]]:gen()
    for _, message in ipairs { "1: error: 'format' needs a variadic function",
      "2: error: 'format' needs to name a const char *", "did you mean 'text'",
      "4: error: 'unwinds' needs a function pointer",
      "5: error: 'init' needs a function that is not variadic" } do
      expect.contains(message, result.stderr)
    end
  end)
end)
