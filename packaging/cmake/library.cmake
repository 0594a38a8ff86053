# albedo::static, albedo::shared, and the module for stock Lua.

_albedo_sources(sources library)
foreach(part mods inspector reload images json)
  string(TOUPPER ${part} upper)
  if(NOT ALBEDO_${upper})
    _albedo_sources(left_out ${part})
    list(REMOVE_ITEM sources "" ${left_out})
    list(APPEND definitions ALB_NO_${upper})
  endif()
endforeach()

if(ALBEDO_INSPECTOR)
  _albedo_glob(scripts "reflect/inspect/page/*.js")
  list(TRANSFORM scripts REPLACE "^reflect/inspect/page/" "")
  set(page index.html page.css ${scripts})
  list(TRANSFORM page PREPEND "${PROJECT_SOURCE_DIR}/reflect/inspect/page/")
  set(embed "${CMAKE_CURRENT_LIST_DIR}/embed.cmake")
  set(page_source "${PROJECT_BINARY_DIR}/generated/inspect/files.c")
  add_custom_command(OUTPUT "${page_source}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${page_source}" "-DSCRIPTS=${scripts}" -P "${embed}"
    DEPENDS ${page} "${embed}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/reflect/inspect/page"
    VERBATIM)
  list(APPEND sources "${page_source}")
endif()

# Lua's symbols are the host's, so a shared library leaves them undefined. Windows does not allow that.
function(_albedo_use_host_lua target)
  if(WIN32)
    target_link_libraries(${target} PRIVATE albedo::lua)
    return()
  endif()
  target_include_directories(${target} SYSTEM PRIVATE
    "$<TARGET_PROPERTY:albedo::lua,INTERFACE_INCLUDE_DIRECTORIES>")
  target_compile_definitions(${target} PRIVATE
    "$<TARGET_PROPERTY:albedo::lua,INTERFACE_COMPILE_DEFINITIONS>")
  if(APPLE)
    target_link_options(${target} PRIVATE "LINKER:-undefined,dynamic_lookup")
  elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Loading libgcc_s would add a tenth to the time of every first `require`.
    target_link_options(${target} PRIVATE "LINKER:-z,undefs" -static-libgcc)
  endif()
endfunction()

function(_albedo_add_objects target)
  add_library(${target} OBJECT ${sources})
  _albedo_set_up(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON EXCLUDE_FROM_ALL ON)
  target_compile_definitions(${target} PRIVATE ${definitions} ${ARGN})
  target_link_libraries(${target} PRIVATE albedo::lua albedo::xxhash ${needed} ${optional_headers})
endfunction()

_albedo_add_objects(albedo_objects)
set(static_objects "$<TARGET_OBJECTS:albedo_objects>")
set(shared_objects "${static_objects}")
if(WIN32)
  _albedo_add_objects(albedo_dll_objects ALB_BUILDING_DLL)
  set(shared_objects "$<TARGET_OBJECTS:albedo_dll_objects>")
endif()

# The libraries follow the project's own output folders, since a DLL must lie beside its program.
foreach(kind ARCHIVE LIBRARY RUNTIME)
  if(NOT CMAKE_${kind}_OUTPUT_DIRECTORY)
    set(CMAKE_${kind}_OUTPUT_DIRECTORY "${prefix}/lib")
    if(kind STREQUAL "RUNTIME")
      set(CMAKE_${kind}_OUTPUT_DIRECTORY "${prefix}/bin")
    endif()
  endif()
endforeach()

function(_albedo_add_library name kind objects)
  add_library(albedo_${name} ${kind} ${objects})
  add_library(albedo::${name} ALIAS albedo_${name})
  _albedo_set_up(albedo_${name})
  set_target_properties(albedo_${name} PROPERTIES OUTPUT_NAME albedo LINKER_LANGUAGE C)
  target_include_directories(albedo_${name} SYSTEM INTERFACE "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(albedo_${name} INTERFACE albedo::lua PRIVATE ${needed})
endfunction()

_albedo_add_library(static STATIC "${static_objects}")
if(MSVC)
  # The DLL's import library is albedo.lib.
  set_property(TARGET albedo_static PROPERTY OUTPUT_NAME albedo-static)
endif()
if(EMSCRIPTEN)
  return()
endif()

_albedo_add_library(shared SHARED "${shared_objects}")
set_target_properties(albedo_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
_albedo_use_host_lua(albedo_shared)

add_library(albedo_module MODULE "${shared_objects}")
_albedo_set_up(albedo_module)
_albedo_place(albedo_module lib albedo)
set_property(TARGET albedo_module PROPERTY LINKER_LANGUAGE C)
target_link_libraries(albedo_module PRIVATE ${needed})
_albedo_use_host_lua(albedo_module)
