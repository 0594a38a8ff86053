local albedo = require "albedo"
local expect = require "tests.spec.support.expect"
local load_header = require "tests.spec.calls.load"

local HEADER = [[
  #include <errno.h>
  #include <stdlib.h>
  typedef void (*Proc)(void);
  typedef int (*Add)(int, int);
  typedef struct Value { unsigned size; void *data; const void *fixed; } Value;
  typedef struct ALB(skip) Secret { int n; } Secret;
  static int hidden_add(int a, int b) ALB(skip);
  static int hidden_add(int a, int b) { return a + b; }
  static Proc find_proc(int is_there) { return is_there ? (Proc)hidden_add : 0; }
  static int call_as_add(Proc proc) { return ((Add)proc)(6, 7); }
  void value_print(Value *value) ALB(skip);
  static void value_keep(Value *value, const unsigned char *bytes ALB(len(n), retained), int n) {
    value->fixed = bytes, value->size = n;
  }
  static Value fetch(void) { static char bytes[] = "a\0b"; return (Value){3, bytes, bytes}; }

  static int fail_with(int code) { errno = code; return -1; }
  static double fail_really(double code) { errno = (int)code; return 0; }
  static void fail_generally(const int *codes ALB(len(1))) { errno = *codes; }
  static int live_errno(void) { return errno; }
  static void value_finalize(Value *value) ALB(finalize);
  static void value_finalize(Value *value) { (void)value; errno = 99; }

  typedef void (*Fatal)(int *local) ALB(unwinds);
  typedef struct Job { int steps; void (*fatal)(void) ALB(unwinds); } Job;
  static void guarded(Job *job, Fatal fatal) { int local = 1; fatal(&local); job->steps++; }
  static void job_run(Job *job) { job->fatal(); job->steps++; }
  static void job_after(Job *job, void (*first)(void)) { first(); job_run(job); }
  static void job_with(Job *job, void (*fatal)(void) ALB(unwinds), ...) { fatal(); job->steps++; }
  static Job *job_new(void) ALB(owned(job_free));
  static Job *job_new(void) { return calloc(1, sizeof(Job)); }
  static void job_free(Job *job) { free(job); }
  static void job_drop(Job *job ALB(destroys), Fatal fatal) { free(job); fatal(0); }
  void (*on_fatal)(void) ALB(unwinds);
  static void job_fail(Job *job) { on_fatal(); job->steps++; }
  typedef struct Last { void (*fatal)(void) ALB(unwinds); int *done; } Last;
  static void last_finalize(Last *last) ALB(finalize);
  static void last_finalize(Last *last) { last->fatal(); *last->done = 1; }
]]

local m
setup(function() m = load_header("pointers", HEADER) end)

describe("albedo.cast", function()
  it("gives a function pointer another type", function()
    assert.equal(3, albedo.cast(m.Add, m.find_proc(1))(1, 2))
    assert.equal(3, albedo.cast("int (*)(int, int)", m.find_proc(1))(1, 2))
    assert.equal(3, albedo.cast(m.Add, albedo.cast("void *", m.find_proc(1)))(1, 2))
    assert.is_nil(albedo.cast(m.Add, m.find_proc(0)))
    expect.raises("only become a function pointer or a void *", albedo.cast, m.Value, m.fetch)
  end)

  it("gives a Lua function a C type, which can then be cast again", function()
    local proc = albedo.cast(m.Proc, albedo.cast(m.Add, function(a, b) return a * b end))
    collectgarbage()
    collectgarbage()
    assert.equal(42, m.call_as_add(proc))
    expect.raises("needs a function pointer type", albedo.cast, "void *", print)
  end)
end)

describe("albedo.string", function()
  it("reads a count of bytes behind a void *", function()
    local value = m.fetch()
    assert.equal("a\0b", albedo.string(value.data, value.size))
    assert.equal("a", albedo.string(value.fixed, 1))
    assert.equal("", albedo.string(value.data, 0))
    expect.raises("a void * needs a count of bytes", albedo.string, value.data)
    expect.raises("albedo.string", albedo.string, albedo.null, 1)
  end)

  it("reads back a string that C has kept as unsigned bytes", function()
    local value = m.Value()
    value:keep("a\0bc")
    collectgarbage()
    assert.equal("a\0bc", albedo.string(value.fixed, value.size))
  end)

  it("does not read past what Lua owns", function()
    local bytes = albedo.array("uint8_t", 4)
    expect.raises("has 4 bytes, not 5", albedo.string, albedo.cast("void *", bytes), 5)
  end)
end)

describe("a skipped type or function", function()
  it("says why it is missing", function()
    expect.raises("which was skipped: it is marked skip", albedo.type, "Secret")
    expect.raises("which was skipped: it is marked skip", albedo.type, "pointers.Secret")
    expect.raises("which was skipped: it is marked skip", function() return m.hidden_add end)
    expect.raises("which was skipped: it is marked skip", function() return m.fetch():print() end)
  end)
end)

describe("albedo.errno", function()
  it("is that of the last call, whatever Lua has done since", function()
    for code, call in ipairs { m.fail_with, m.fail_really,
      function(code) m.fail_generally { code } end } do
      m.Value()
      call(code + 20)
      assert.is_nil(io.open "/no/such/file")
      collectgarbage()
      assert.equal(code + 20, albedo.errno())
    end
  end)

  it("can be set for the next call, and gives what it was", function()
    m.fail_with(5)
    assert.equal(5, m.live_errno())
    local was = albedo.errno(0)
    assert.same({ 5, 0, 0 }, { was, m.live_errno(), albedo.errno() })
    expect.raises("albedo.errno", albedo.errno, "x")
  end)
end)

describe("a callback that unwinds", function()
  local function fail() error("fatal", 0) end

  it("leaves C at its error, wherever the word stands", function()
    local job = m.Job { fatal = fail }
    expect.raises("fatal", m.guarded, job, fail)
    expect.raises("fatal", m.job_run, job)
    expect.raises("fatal", m.job_with, job, fail, 1, 2.5, "x")
    m.on_fatal = fail
    expect.raises("fatal", m.job_fail, job)
    assert.equal(0, job.steps)
  end)

  it("returns to C if it raises nothing", function()
    local job = m.Job()
    m.guarded(job, function() end)
    assert.equal(1, job.steps)
  end)

  it("does not change how the same function behaves as another callback", function()
    local job = m.Job { fatal = function() end }
    expect.raises("fatal", m.job_with, job, fail)
    job.fatal = fail
    expect.raises("first", m.job_after, job, function() error "first" end)
    assert.equal(0, job.steps)
  end)

  it("keeps the error's value, in a coroutine too", function()
    local value = {}
    local run = coroutine.wrap(function()
      return pcall(m.guarded, m.Job(), function() error(value) end)
    end)
    assert.equal(value, select(2, run()))
  end)

  it("ends C's locals and what the call destroys, and uses nothing any more", function()
    local job, kept = m.job_new(), nil
    expect.raises("fatal", m.guarded, job, function(pointer) kept = pointer fail() end)
    assert.is_false(albedo.valid(kept))
    expect.raises("fatal", m.job_drop, job, fail)
    assert.is_false(albedo.valid(job))
  end)

  it("leaves only the innermost call", function()
    local outer, inner = m.Job(), m.Job { fatal = fail }
    m.guarded(outer, function() assert.is_false(pcall(m.job_run, inner)) end)
    assert.same({ 1, 0 }, { outer.steps, inner.steps })
  end)

  it("returns to a hook, which Albedo itself has called", function()
    local done = albedo.array("int", 1)
    pcall(function() local _ <close> = m.Last { fatal = fail, done = done } end)
    assert.equal(1, done[1])
  end)
end)
