# `cmake --install`, with the layout of `make install`. Programs and modules install themselves.

install(DIRECTORY include/albedo DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/albedo)
install(TARGETS albedo_static ARCHIVE DESTINATION lib)
if(TARGET albedo_shared)
  install(TARGETS albedo_shared RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
  install(DIRECTORY scripts/ DESTINATION share/albedo/lua)
  install(FILES bind/entry/module_entry.c DESTINATION share/albedo)
  install(FILES "$<TARGET_FILE:albedo_module>" DESTINATION lib/lua/${lua_version})
endif()

function(_albedo_install_package)
  set(VERSION ${PROJECT_VERSION})
  set(SONAME libalbedo.so.${PROJECT_VERSION_MAJOR})
  set(LUA_VERSION ${lua_version})
  set(LUA_PKG "")
  list(REMOVE_ITEM needed albedo::system)
  string(REPLACE "albedo::" "" LINKED "${needed}")
  foreach(name albedo-config.cmake albedo-config-version.cmake)
    configure_file(packaging/${name}.in generated/${name} @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/generated/${name}" DESTINATION lib/cmake/albedo)
  endforeach()
  install(FILES packaging/albedo-find.cmake packaging/albedo-generate.cmake
    packaging/albedo-utf8.rc packaging/albedo-utf8.manifest DESTINATION lib/cmake/albedo)
endfunction()

_albedo_install_package()
