# Finds the libraries that Albedo uses, with no pkg-config. CMakeLists.txt and the installed package
# both include this file.

# _albedo_find(NAME HEADER header [LIBRARY name...] [SUFFIXES folder...])
# Makes the target albedo::NAME if the library is there. The cache has its files, as
# NAME_INCLUDE_DIR and NAME_LIBRARY in capitals, so a project can give them itself.
function(_albedo_find name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "LIBRARY;SUFFIXES")
  string(TOUPPER "${name}" stem)
  if(TARGET albedo::${name})
    return()
  endif()
  find_path(${stem}_INCLUDE_DIR "${arg_HEADER}" PATH_SUFFIXES ${arg_SUFFIXES})
  if(arg_LIBRARY)
    find_library(${stem}_LIBRARY NAMES ${arg_LIBRARY} NAMES_PER_DIR)
  endif()
  mark_as_advanced(${stem}_INCLUDE_DIR ${stem}_LIBRARY)
  if(NOT ${stem}_INCLUDE_DIR OR (arg_LIBRARY AND NOT ${stem}_LIBRARY))
    return()
  endif()
  add_library(albedo::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(albedo::${name} INTERFACE "${${stem}_INCLUDE_DIR}")
  if(arg_LIBRARY)
    target_link_libraries(albedo::${name} INTERFACE "${${stem}_LIBRARY}")
  endif()
  if(WIN32 AND name STREQUAL "microhttpd") # it may be static
    target_link_libraries(albedo::${name} INTERFACE ws2_32)
  endif()
endfunction()

# Makes the target albedo::NAME for a library that Albedo may link. With HEADER_ONLY after its name,
# the target has only its header.
function(_albedo_find_library name)
  set(ffi ffi.h ffi libffi)
  set(yajl yajl/yajl_parse.h yajl yajl_s)
  set(microhttpd microhttpd.h microhttpd libmicrohttpd)
  set(zip zip.h zip)
  list(POP_FRONT ${name} header)
  if(ARGN STREQUAL "HEADER_ONLY")
    _albedo_find(${name} HEADER ${header})
  else()
    _albedo_find(${name} HEADER ${header} LIBRARY ${${name}} SUFFIXES ${name})
  endif()
endfunction()

# Makes the target albedo::lua from ALBEDO_LUA_TARGET, or else from the system's Lua of `version`.
function(_albedo_find_lua version)
  if(TARGET albedo::lua)
    return()
  elseif(ALBEDO_LUA_TARGET)
    add_library(albedo::lua INTERFACE IMPORTED GLOBAL)
    target_link_libraries(albedo::lua INTERFACE ${ALBEDO_LUA_TARGET})
    return()
  endif()
  string(REPLACE "." "" digits "${version}")
  set(names lua${version} lua-${version} lua${digits} lua)
  _albedo_find(lua HEADER lua.h LIBRARY ${names} SUFFIXES ${names})
  if(TARGET albedo::lua AND UNIX)
    target_link_libraries(albedo::lua INTERFACE m ${CMAKE_DL_LIBS})
  endif()
endfunction()

# Makes the target albedo::system, with what the library needs of the operating system.
function(_albedo_find_system)
  if(TARGET albedo::system)
    return()
  endif()
  add_library(albedo::system INTERFACE IMPORTED GLOBAL)
  if(WIN32)
    target_link_libraries(albedo::system INTERFACE ws2_32 bcrypt)
  elseif(NOT EMSCRIPTEN)
    target_link_libraries(albedo::system INTERFACE m pthread ${CMAKE_DL_LIBS})
  endif()
endfunction()

# windres hands its input's path, include folders and definitions to a shell, badly quoted. So it gets
# none of the program's, which may hold characters such as ' or &.
function(_albedo_link_manifest)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(object "${CMAKE_CURRENT_BINARY_DIR}/albedo-utf8.o")
  add_custom_command(OUTPUT "${object}"
    COMMAND "${CMAKE_RC_COMPILER}" -O coff albedo-utf8.rc "${object}"
    DEPENDS "${here}/albedo-utf8.rc" "${here}/albedo-utf8.manifest"
    WORKING_DIRECTORY "${here}"
    VERBATIM)
  add_custom_target(albedo_manifest DEPENDS "${object}")
  add_dependencies(albedo::utf8 albedo_manifest)
  target_link_options(albedo::utf8 INTERFACE "${object}")
endfunction()

# albedo::utf8 gives a Windows program a manifest that makes UTF-8 its code page. Its arguments, and
# the paths that Lua's own functions take, are then UTF-8 as Albedo's are. Elsewhere it does nothing.
if(NOT TARGET albedo::utf8)
  add_library(albedo::utf8 INTERFACE IMPORTED GLOBAL)
  if(MINGW)
    _albedo_link_manifest()
  elseif(WIN32)
    target_sources(albedo::utf8 INTERFACE "${CMAKE_CURRENT_LIST_DIR}/albedo-utf8.manifest")
  endif()
endif()
