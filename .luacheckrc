std = "lua54"
max_line_length = 100
exclude_files = { "build/", "build-premake/" }

local scenes = { std = "+busted", read_globals = { "scene" } }
files["tests/spec"] = scenes
files["tests/fixtures"] = scenes
files["samples/scenes"] = scenes
