# A program that gets albedo::utf8 twice, and has its own folder on its include path.
cmake_minimum_required(VERSION 3.20)
project(page C)
include("${ALBEDO_FOLDER}/packaging/albedo-find.cmake")

add_library(engine INTERFACE)
target_link_libraries(engine INTERFACE albedo::utf8)
add_executable(page page.c)
target_include_directories(page PRIVATE .)
target_link_libraries(page PRIVATE engine albedo::utf8)
