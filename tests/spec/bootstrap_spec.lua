local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

-- Runs bootstrap on a PATH of stand-ins, each a line of shell, and returns its result.
local function bootstrap(args, changes)
  local programs = {
    dirname = "echo .",
    id = "echo 0",
    make = 'echo "make $*"',
    env = 'shift; exec "$@"',
    grep = 'read -r line; [ "$line" = "$2" ]',
    ["apt-get"] = 'echo "apt-get $*"',
    ["dpkg-query"] = 'case $3 in libode-dev | g++) ;; *) echo installed ;; esac',
  }
  for name, text in pairs(changes or {}) do programs[name] = text or nil end
  local folder = files.temp_dir()
  for name, text in pairs(programs) do files.write(folder .. "/" .. name, "#!/bin/sh\n" .. text) end
  shell.check { "chmod", "-R", "+x", folder }
  return shell.run(shell.join({ "./bootstrap" }, args), { env = { PATH = folder, JOBS = "3" } })
end

describe("./bootstrap", function()
  it("names and installs only what is missing, and then builds", function()
    assert.equal("bootstrap: installing the missing packages: libode-dev g++\n"
      .. "apt-get update -qq\n"
      .. "apt-get install -qq --no-install-recommends libode-dev g++\n"
      .. "make -j3 test\n", bootstrap { "test" }.stdout)
  end)

  it("leaves apt alone when nothing is missing", function()
    local result = bootstrap({ "demo" }, { ["dpkg-query"] = "echo installed" })
    assert.equal("make -j3 demo\n", result.stdout)
  end)

  it("uses sudo when it is not root", function()
    local result = bootstrap({ "demo" }, { id = "echo 1000", sudo = 'printf "sudo "; "$@"' })
    expect.contains("\nsudo apt-get install -qq --no-install-recommends libode-dev\n",
      result.stdout)
  end)

  it("stops when it cannot install", function()
    for _, changes in ipairs { { id = "echo 1000" }, { ["apt-get"] = "exit 1" } } do
      local result = bootstrap({ "demo" }, changes)
      assert.equal(1, result.status)
      assert.is_nil(result.stdout:find "make %-j")
    end
  end)

  it("lists what is needed on other systems, and goes on", function()
    local output = bootstrap({ "demo" }, { ["apt-get"] = false }).stdout
    expect.contains("\n  libclang-dev\n", output)
    expect.contains("\nmake -j3 demo\n", output)
  end)

  it("exits with 2 on wrong usage", function()
    assert.equal(2, bootstrap({}).status)
    assert.equal(2, bootstrap({ "install" }).status)
  end)
end)
