-- Runs busted inside the host that runs this script: `albedo run main.lua [OPTION...] SPEC...`.
require "busted.runner" { standalone = false }
