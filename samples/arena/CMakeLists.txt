# The sample game, built with CMake, which is how it gets to Windows. It needs ODE and qhull.
cmake_minimum_required(VERSION 3.20)
project(arena C)

if(NOT TARGET albedo::shared)
  add_subdirectory(../.. albedo)
endif()
get_target_property(prefix albedo::command BINARY_DIR)

find_path(ODE_INCLUDE_DIR ode/ode.h REQUIRED)
find_library(ODE_LIBRARY NAMES ode ode_double REQUIRED)
find_library(QHULL_LIBRARY NAMES qhull_r qhullstatic_r REQUIRED)
set(sandbox "${CMAKE_CURRENT_SOURCE_DIR}/../sandbox")
if(WIN32)
  set(system windows)
else()
  set(system posix)
endif()

# The executable holds the sandbox, and exports it to the gameplay library.
file(GLOB sources CONFIGURE_DEPENDS *.c ${system}/*.c "${sandbox}/*.c")
add_executable(arena ${sources})
target_include_directories(arena PUBLIC . "${sandbox}" PRIVATE "${ODE_INCLUDE_DIR}")
target_link_libraries(arena PUBLIC albedo::shared
  PRIVATE albedo::utf8 albedo::xxhash "${ODE_LIBRARY}" "${QHULL_LIBRARY}")
set_target_properties(arena PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY "${prefix}/bin")
if(MINGW)
  target_link_options(arena PRIVATE LINKER:--export-all-symbols)
endif()
albedo_generate(arena NAME sandbox HEADERS "${sandbox}/sandbox.h")

file(GLOB sources CONFIGURE_DEPENDS game/*.c)
add_library(arena-game MODULE ${sources})
target_link_libraries(arena-game PRIVATE arena)
set_target_properties(arena-game PROPERTIES
  PREFIX "" OUTPUT_NAME game LIBRARY_OUTPUT_DIRECTORY "${prefix}/lib/arena")
albedo_generate(arena-game NAME game HEADERS game/game.h)

# The command writes the page of --replay.
configure_file(replay.lua "${prefix}/lib/arena/replay.lua" COPYONLY)
add_dependencies(arena albedo_command)
