# The build folder is laid out as an install, since the generator and the command find their files
# from their own places. Where a build has several configurations, each has such a folder.

get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(has_configurations)
  set(prefix "${PROJECT_BINARY_DIR}/$<CONFIG>")
  list(TRANSFORM CMAKE_CONFIGURATION_TYPES PREPEND "${PROJECT_BINARY_DIR}/" OUTPUT_VARIABLE prefixes)
else()
  set(prefix "${PROJECT_BINARY_DIR}")
  set(prefixes "${PROJECT_BINARY_DIR}")
endif()

function(_albedo_copy source destination)
  foreach(folder IN LISTS prefixes)
    configure_file("${source}" "${folder}/${destination}" COPYONLY)
  endforeach()
endfunction()

# Gives one of Albedo's targets its flags. Another project builds only those that it uses.
function(_albedo_set_up target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}")
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
    UNITY_BUILD OFF FOLDER albedo)
  if(NOT is_top_level AND NOT ALBEDO_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  # A game's fast math would remove every check for NaN and infinity.
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -fno-fast-math -Wno-psabi)
  elseif(MSVC)
    target_compile_options(${target} PRIVATE
      /fp:precise /utf-8 /Zc:preprocessor /experimental:c11atomics)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  elseif(CMAKE_C_COMPILER_ID MATCHES "Clang") # it warns when -fno-fast-math overrides a flag
    target_compile_options(${target} PRIVATE
      -fno-finite-math-only -fno-associative-math -fno-reciprocal-math -fsigned-zeros)
  endif()
  if(MINGW)
    target_compile_definitions(${target} PRIVATE __USE_MINGW_ANSI_STDIO=1)
  endif()
endfunction()

# Puts a program or a Lua module at its place, whatever the project's own output folders are.
function(_albedo_place target folder name)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} PREFIX "" DEBUG_POSTFIX "")
  foreach(kind RUNTIME LIBRARY)
    set_property(TARGET ${target} PROPERTY ${kind}_OUTPUT_DIRECTORY "${prefix}/${folder}")
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
      string(TOUPPER "${config}" config)
      set_property(TARGET ${target} PROPERTY ${kind}_OUTPUT_DIRECTORY_${config})
    endforeach()
  endforeach()
  # On Windows, albedo.exe and albedo.dll would otherwise have one name for their import libraries.
  set_property(TARGET ${target} PROPERTY ARCHIVE_OUTPUT_NAME ${target})
  if(ALBEDO_INSTALL)
    install(TARGETS ${target} RUNTIME DESTINATION ${folder} LIBRARY DESTINATION ${folder})
  endif()
endfunction()

_albedo_glob(headers "include/albedo/*")
foreach(header IN LISTS headers)
  _albedo_copy(${header} ${header})
endforeach()
