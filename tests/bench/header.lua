-- Prints the hardware and the versions that the figures belong to.
-- Usage: lua5.4 header.lua CC CFLAGS
local function ask(command, pattern)
  local pipe <close> = assert(io.popen(command .. " 2>/dev/null"))
  return pipe:read("a"):match(pattern or "[^\n]+") or "unknown"
end

local VERSION = "%d+%.[%d.]+"
print(table.concat({
  "Albedo " .. require("albedo").version,
  ("%s, %s, %s cores"):format(
    ask("cat /proc/cpuinfo", "model name%s*: ([^\n]+)"), ask "uname -m", ask "nproc"),
  ask("cat /etc/os-release", 'PRETTY_NAME="(.-)"'),
  ("%s %s"):format(ask(arg[1] .. " --version"), arg[2]),
  "Lua " .. ask("lua5.4 -v", VERSION),
  "SWIG " .. ask("swig -version", VERSION),
  "SDL " .. ask "pkg-config --modversion sdl2",
  "valgrind " .. ask("valgrind --version", VERSION),
}, "; "))
