-- The host of docs/reload.md, which has no Lua.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local reloading = { sources = {} }

for name, text in files.read "docs/reload.md":gmatch "```c\n/%* (%S+) %*/\n(.-)```" do
  reloading.sources[name] = text
end

local PLAY = [[
mkfifo keys screen
./host <keys >screen &
cp "$1" game.so
exec 3>keys 4<screen
for library; do
  cmp -s "$library" game.so || cp "$library" game.so
  echo >&3 && read -r line <&4 && echo "$line"
done
exec 3>&-
wait $!]]

--- Gives a folder that has the example's sources and the built host, or a `host` of your own.
function reloading.prepare(host)
  local folder = files.temp_dir(reloading.sources)
  if host then files.write(folder .. "/host.c", host) end
  shell.check(shell.join({ "cc", "-I" .. build.dir .. "/include" }, build.flags,
    { "host.c", build.dir .. "/lib/libalbedo.a", "-o", "host", "-lffi", "-lxxhash", "-lm" }),
    { cwd = folder })
  return folder
end

--- Plays a frame with each library in turn, waiting for the host's answer before the next.
function reloading.play(folder, ...)
  os.remove(folder .. "/keys")
  os.remove(folder .. "/screen")
  return shell.check({ "sh", "-c", PLAY, "sh", ... }, { cwd = folder })
end

return reloading
