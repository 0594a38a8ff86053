return require "tests.bench.cxx.as_game" "classes_std"
