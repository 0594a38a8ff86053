# An outside project, for Windows: the game of tests/ports/game, which fetches Albedo, and then the
# unit suites, the arena and the checks of this folder, which all use that one build.
cmake_minimum_required(VERSION 3.20)
project(windows C)
get_filename_component(root "${PROJECT_SOURCE_DIR}/../../.." ABSOLUTE)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)

add_subdirectory(../game game)
foreach(kind IN LISTS KINDS)
  target_link_libraries(game-${kind} PRIVATE albedo::utf8)
endforeach()
set_property(TARGET albedo_command PROPERTY EXCLUDE_FROM_ALL OFF)

# A module for `require`, which binds the functions and the globals of another DLL.
add_library(engine SHARED module/engine.c)
add_library(engine_module MODULE "${root}/bind/entry/module_entry.c")
target_compile_definitions(engine_module PRIVATE
  ALB_ENTRY_OPEN=luaopen_engine ALB_ENTRY_DESCRIPTOR=engine_reflect)
target_include_directories(engine_module PRIVATE "${root}/include")
target_link_libraries(engine_module PRIVATE engine albedo::lua)
set_target_properties(engine_module PROPERTIES PREFIX "" OUTPUT_NAME engine)
albedo_generate(engine_module NAME engine HEADERS module/engine.h)

include(suites.cmake)
if(SHORT)
  return()
endif()

add_subdirectory("${root}/samples/arena" arena)

# There is no libclang for Windows here, so only the generator's system calls are linked and run.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${root}/reflect/gen/*.c")
list(FILTER sources EXCLUDE REGEX "/posix/|/gen/dwarf/")
add_library(generator OBJECT ${sources})
target_include_directories(generator PRIVATE "${root}" "${root}/include")
target_include_directories(generator SYSTEM PRIVATE "${CLANG_INCLUDE_DIR}")
target_link_libraries(generator PRIVATE albedo::lua albedo::xxhash)

list(FILTER sources INCLUDE REGEX "/gen/support/")
add_suite(tests/ports/windows/generator_test.c static)
target_sources(tests.ports.windows.generator_test-static PRIVATE ${sources})
