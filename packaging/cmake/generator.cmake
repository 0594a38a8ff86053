# The generator that albedo_generate runs: one that is given, or one built for the build machine.

function(_albedo_use_generator path)
  set_property(GLOBAL PROPERTY _albedo_generator "${path}")
  set_property(GLOBAL PROPERTY _albedo_generator_target ${ARGN})
endfunction()

function(_albedo_add_dwarf_reader)
  _albedo_sources(own dwarf)
  _albedo_find(dw HEADER elfutils/libdw.h LIBRARY dw)
  _albedo_find(elf HEADER libelf.h LIBRARY elf)
  if(NOT own OR NOT TARGET albedo::dw OR NOT TARGET albedo::elf)
    return()
  endif()
  _albedo_sources(sources dwarf dwarf_base)
  add_executable(albedo_dwarf ${sources})
  _albedo_set_up(albedo_dwarf)
  _albedo_place(albedo_dwarf libexec/albedo albedo-dwarf)
  target_link_libraries(albedo_dwarf PRIVATE albedo::dw albedo::elf albedo::xxhash albedo::system)
  add_dependencies(albedo_generator albedo_dwarf)
endfunction()

function(_albedo_add_generator)
  file(GLOB llvm_folders /usr/lib/llvm-* /opt/homebrew/opt/llvm /usr/local/opt/llvm)
  list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
  list(APPEND CMAKE_SYSTEM_PREFIX_PATH ${llvm_folders})
  _albedo_find(clang HEADER clang-c/Index.h LIBRARY clang libclang)
  if(NOT TARGET albedo::clang)
    message(STATUS "Albedo is built without its generator, since libclang was not found")
    return()
  endif()

  _albedo_sources(sources generator generator_base)
  add_executable(albedo_generator ${sources})
  _albedo_set_up(albedo_generator)
  _albedo_place(albedo_generator libexec/albedo albedo-gen)
  set_property(TARGET albedo_generator PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_libraries(albedo_generator PRIVATE
    albedo::clang albedo::lua albedo::xxhash albedo::system albedo::utf8)
  _albedo_add_dwarf_reader()
  _albedo_use_generator("$<TARGET_FILE:albedo_generator>" albedo_generator)
endfunction()

# Builds this source a second time, with the build machine's own compiler and libraries. The
# generator learns the target from the cross compiler, which albedo_generate gives it.
function(_albedo_add_host_generator)
  include(ExternalProject)
  set(folder "${PROJECT_BINARY_DIR}/host")
  set(program "${folder}/libexec/albedo/albedo-gen")
  if(CMAKE_HOST_WIN32)
    string(APPEND program .exe)
  endif()
  set(native "${CMAKE_COMMAND}" -E env --unset=CC --unset=CFLAGS --unset=LDFLAGS
    --unset=CMAKE_TOOLCHAIN_FILE --unset=CMAKE_PREFIX_PATH "${CMAKE_COMMAND}")
  string(REPLACE " Multi-Config" "" kind "${CMAKE_GENERATOR}")
  ExternalProject_Add(albedo_host_generator
    SOURCE_DIR "${PROJECT_SOURCE_DIR}" BINARY_DIR "${folder}" PREFIX "${folder}-steps"
    CONFIGURE_COMMAND ${native} -S "${PROJECT_SOURCE_DIR}" -B "${folder}" -G "${kind}"
      "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" "-DALBEDO_LUA_VERSION=${ALBEDO_LUA_VERSION}"
      ${ALBEDO_HOST_CMAKE_ARGS}
    BUILD_COMMAND ${native} --build "${folder}" --target albedo_generator
    BUILD_ALWAYS ON BUILD_BYPRODUCTS "${program}" INSTALL_COMMAND "" EXCLUDE_FROM_ALL ON)
  _albedo_use_generator("${program}" albedo_host_generator)
endfunction()

_albedo_copy(bind/entry/module_entry.c share/albedo/module_entry.c)
if(ALBEDO_HOST_GENERATOR)
  if(NOT EXISTS "${ALBEDO_HOST_GENERATOR}")
    message(FATAL_ERROR "ALBEDO_HOST_GENERATOR is ${ALBEDO_HOST_GENERATOR}, which does not exist")
  endif()
  _albedo_use_generator("${ALBEDO_HOST_GENERATOR}")
elseif(CMAKE_CROSSCOMPILING)
  _albedo_add_host_generator()
else()
  _albedo_add_generator()
endif()
