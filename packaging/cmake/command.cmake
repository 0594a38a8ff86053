# albedo::command, with its scripts and its reader of OBJ files.

# It holds the whole library, and exports it to the modules that it loads.
_albedo_sources(sources command)
add_executable(albedo_command ${sources} "${shared_objects}")
add_executable(albedo::command ALIAS albedo_command)
_albedo_set_up(albedo_command)
_albedo_place(albedo_command bin albedo)
set_target_properties(albedo_command PROPERTIES ENABLE_EXPORTS ON INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(albedo_command PRIVATE ${definitions})
target_link_libraries(albedo_command PRIVATE albedo::lua albedo::utf8 ${needed})

_albedo_sources(sources obj_parser)
add_library(albedo_obj_parser MODULE ${sources})
_albedo_set_up(albedo_obj_parser)
_albedo_place(albedo_obj_parser lib/albedo albedo_obj)
_albedo_use_host_lua(albedo_obj_parser)

add_dependencies(albedo_command albedo_obj_parser albedo_module)
if(TARGET albedo_generator)
  add_dependencies(albedo_command albedo_generator)
endif()

_albedo_glob(scripts "scripts/*")
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^scripts" "share/albedo/lua" destination "${script}")
  _albedo_copy("${script}" "${destination}")
endforeach()
