# albedo_generate(TARGET NAME name HEADERS header... [RULES file...] [OUTPUT_DIR folder]
#                 [FLAGS flag...])
# Generates the module `name` and compiles it into TARGET, which can include "name_reflect.h".

option(ALBEDO_GENERATE "Run Albedo's generator; if OFF, use the files in each OUTPUT_DIR" ON)

# The words of a variable such as CMAKE_C_FLAGS that change what a header declares.
function(_albedo_preprocessor_flags result variable)
  separate_arguments(words UNIX_COMMAND "${${variable}}")
  string(REGEX REPLACE "(^|;)(-[DUI]|-isystem);" "\\1\\2" words "${words}")
  list(FILTER words INCLUDE REGEX "^-([DUI]|isystem|std=)")
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

# What the compiler is told for the target, with all that it gets from the libraries it links.
function(_albedo_target_flags result target)
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(options "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
  _albedo_preprocessor_flags(flags CMAKE_C_FLAGS)
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${config}" upper)
    _albedo_preprocessor_flags(words CMAKE_C_FLAGS_${upper})
    list(TRANSFORM words REPLACE ">" "$<ANGLE-R>")
    list(TRANSFORM words REPLACE "^.+$" "$<$<CONFIG:${config}>:\\0>")
    list(APPEND flags ${words})
  endforeach()
  set(${result}
    "$<$<BOOL:${folders}>:-I$<JOIN:${folders},$<SEMICOLON>-I>>"
    "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>"
    ${flags} "$<FILTER:${options},INCLUDE,^-[DUI].>" PARENT_SCOPE)
endfunction()

# Reads albedo_generate's arg_* variables.
function(_albedo_add_command target stem depfile)
  set(arguments "")
  foreach(header IN LISTS arg_HEADERS)
    get_filename_component(path "${header}" ABSOLUTE)
    if(EXISTS "${path}")
      set(header "${path}")
    endif()
    list(APPEND arguments "${header}")
  endforeach()
  foreach(rules IN LISTS arg_RULES)
    get_filename_component(path "${rules}" ABSOLUTE)
    list(APPEND arguments --rules "${path}")
  endforeach()
  _albedo_target_flags(flags ${target})
  get_target_property(generator albedo::command _albedo_generator)
  get_filename_component(folder "${stem}" DIRECTORY)
  add_custom_command(
    OUTPUT "${stem}_reflect.c" "${stem}_reflect.h"
    COMMAND albedo::command gen ${arg_NAME} ${arguments} -o "${folder}" --depfile "${depfile}"
            -- ${flags} ${arg_FLAGS}
    DEPENDS "${generator}"
    DEPFILE "${depfile}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMENT "Generating the bindings of ${arg_NAME}"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

function(albedo_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;OUTPUT_DIR" "HEADERS;RULES;FLAGS")
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "albedo_generate: '${target}' is not a target")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "albedo_generate: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_NAME OR NOT DEFINED arg_HEADERS)
    message(FATAL_ERROR "albedo_generate: NAME and HEADERS are required")
  elseif(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "albedo_generate: the bindings are C, so add C to project()'s languages")
  endif()
  get_target_property(home ${target} SOURCE_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    message(FATAL_ERROR "albedo_generate: call it in ${home}, where '${target}' is defined")
  endif()

  set(work "${CMAKE_CURRENT_BINARY_DIR}/albedo/${target}")
  set(folder "${work}")
  if(DEFINED arg_OUTPUT_DIR)
    get_filename_component(folder "${arg_OUTPUT_DIR}" ABSOLUTE)
  endif()
  set(stem "${folder}/${arg_NAME}")
  if(ALBEDO_GENERATE AND TARGET albedo::command)
    _albedo_add_command(${target} "${stem}" "${work}/${arg_NAME}.d")
  elseif(NOT EXISTS "${stem}_reflect.c")
    message(FATAL_ERROR "albedo_generate: there is no ${stem}_reflect.c, and ALBEDO_GENERATE is "
      "OFF or this Albedo has no generator. Generate it into an OUTPUT_DIR with a full install.")
  endif()
  target_sources(${target} PRIVATE "${stem}_reflect.c" "${stem}_reflect.h")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  target_compile_features(${target} PRIVATE c_std_11)
endfunction()
