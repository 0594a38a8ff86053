-- --compile-commands, --allow-undefined, and the flags that CMake passes.
local json = require "dkjson"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"
local shell = require "tests.spec.support.shell"

describe("--compile-commands", function()
  local header = '#include <kind.h>\n#define TEXT T\n'
    .. 'static inline kind value(void) { return VALUE; }'

  local function with_database(text_of)
    local game = project.new(header, { ["my include/kind.h"] = "typedef float kind;\n",
      ["game.c"] = "", ["other/far.c"] = "", ["game.cpp"] = "", ["out/keep"] = "" })
    local out = game.folder .. "/out"
    files.write(out .. "/compile_commands.json", text_of(json.encode({
      { directory = out, file = "../other/far.c",
        arguments = { "cc", "-DVALUE=1", "../other/far.c" } },
      { directory = out, file = "../game.cpp", command = "c++ -std=c++17 -DVALUE=2 ../game.cpp" },
      { directory = out, file = "../game.c", command = 'ccache cc -I "../my include" -DVALUE=2.5 '
        .. [[-DT=\"hi\" -fPIE -Werror -Wpadded -MD -MF game.d -o game.o -c ../game.c]] },
    }, { indent = true })))
    return game
  end

  it("takes the flags of the nearest C source, from a file or a folder", function()
    local game = with_database(function(text) return "\xEF\xBB\xBF" .. text:gsub("\n", "\r\n") end)
    local result = game:build { "game.h", "--compile-commands", "out" }
    assert.same({ 0, "" }, { result.status, result.stderr })
    assert.equal("2.5\thi\n", game:run "print(m.value(), m.TEXT)")
    assert.is_false(files.exists(game.folder .. "/game.d"))
    assert(os.rename(game.folder .. "/out/compile_commands.json", game.folder .. "/db.json"))
    assert.equal(0, game:gen("--compile-commands", "db.json", "--depfile", "deps").status)
    expect.contains("db.json", game:read "deps")
  end)

  it("names a database that it cannot use", function()
    for text, message in pairs { ["{"] = "is not a JSON list", ["[]"] = "lists no command" } do
      local result = with_database(function() return text end):gen("--compile-commands", "out")
      assert.equal(1, result.status)
      expect.contains("out/compile_commands.json " .. message, result.stderr)
    end
    expect.contains("cannot read none.json",
      project.new "":gen("--compile-commands", "none.json").stderr)
  end)
end)

describe("--allow-undefined", function()
  local main = [[
    #include <albedo/reflect.h>
    #include <stdio.h>
    #include "game_reflect.h"
    int here(void) { return 1; }
    int main(int argc, char **argv) {
      alb_registry *registry = alb_registry_create(NULL, NULL);
      if (alb_register(registry, &game_reflect, NULL)) return 2;
      for (int i = 1; i < argc; i++)
        printf("%d", alb_call(registry, argv[i], NULL, 0, NULL, NULL) == ALB_OK);
      alb_registry_destroy(registry);
    }
  ]]

  it("lets a host link with what nothing defines, and keeps its libraries", function()
    local game = project.new([[
      int here(void), gone(void), archived(void);
      extern int lost;
      inline int bodied(void) { return 1; }
      static inline int through_here(void) { return here(); }
      static inline int through_gone(void) { return gone(); }
      static inline int further(void) { return through_here() + lost; }
    ]], { ["main.c"] = main, ["part.c"] = "int archived(void) { return 5; }\n" })
    local function run(argv) return shell.run(argv, { cwd = game.folder }) end
    local function link(compiler)
      return run(shell.join({ compiler, "-Wall", "-Werror", "-I" .. files.root .. "/include",
        "main.c", "game_reflect.c", "libpart.a", build.dir .. "/lib/libalbedo.a", "-lffi",
        "-lxxhash", "-lm", "-o", "host" }, build.flags))
    end
    run { "cc", "-fPIC", "-c", "part.c" }
    run { "ar", "rc", "libpart.a", "part.o" }
    assert.equal(0, game:gen().status)
    expect.contains("gone", link "gcc".stderr)
    assert.equal(0, game:gen("--allow-undefined", "--", "libpart.a").status)
    for _, compiler in ipairs { "gcc", not build.sanitized and "clang" or nil } do
      assert.equal("", link(compiler).stderr)
      assert.equal("1111000", run { "./host", "bodied", "here", "archived", "through_here",
        "gone", "through_gone", "further" }.stdout)
    end
  end)
end)

describe("albedo_generate", function()
  it("gives the generator what CMake gives the compiler, and follows changes", function()
    local folder = files.temp_dir {
      ["R&D/pch.h"] = "typedef float precompiled;\n",
      ["R&D/forced.h"] = "#define FORCED\n",
      ["R&D/game.h"] = [[
        #if defined __OPTIMIZE__ && defined ONLY_C && defined FORCED && defined __STRICT_ANSI__ \
          && defined game_EXPORTS && defined __FAST_MATH__
        precompiled NAME(void);
        #endif
      ]],
      ["R&D/CMakeLists.txt"] = [[
        cmake_minimum_required(VERSION 3.20)
        project(game C)
        find_package(albedo REQUIRED)
        add_library(game SHARED)
        set_target_properties(game PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
        target_precompile_headers(game PRIVATE pch.h)
        target_compile_definitions(game PRIVATE $<$<COMPILE_LANGUAGE:C>:ONLY_C> NAME=${CALLED})
        target_compile_options(game PRIVATE -ffast-math
          "SHELL:-include \"${PROJECT_SOURCE_DIR}/forced.h\"")
        target_include_directories(game PRIVATE ${CMAKE_PREFIX_PATH}/include)
        target_link_options(game PRIVATE -Wl,-z,defs)
        albedo_generate(game NAME game HEADERS game.h ALLOW_UNDEFINED)
      ]],
    } .. "/R&D"
    local function make(name)
      shell.check({ "cmake", "-B", "out", "-DCMAKE_BUILD_TYPE=Release", "-DCALLED=" .. name,
        "-DCMAKE_PREFIX_PATH=" .. build.dir }, { cwd = folder })
      shell.check({ "cmake", "--build", "out" }, { cwd = folder })
      return files.read(folder .. "/out/albedo/game/game.d.lua")
    end
    expect.contains("M.first = function", make "first")
    expect.contains("M.second = function", make "second")
    files.write(folder .. "/game.h", "int third(void);\n")
    expect.contains("M.third = function", make "second")
  end)
end)
