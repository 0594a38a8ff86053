# The sources of each part. Make, premake and CMake all read this file, so keep to `NAME = WORDS`
# on one line. A word is a C file, or a folder with its C files at any depth; `-` leaves one out.
# A folder named posix or windows is compiled only for that system.

sources.library = reflect bind -reflect/gen -bind/cli -bind/entry
sources.generator = reflect/gen -reflect/gen/dwarf
sources.generator_base = reflect/base/map.c reflect/base/memory.c reflect/base/text.c reflect/registry/doubts.c reflect/registry/name_guess.c
sources.command = bind/cli -bind/cli/obj
sources.obj_parser = bind/cli/obj

# The reader of debug information is a program of its own, and is built where libdw is installed.
sources.dwarf = reflect/gen/dwarf
sources.dwarf_base = reflect/gen/support reflect/base/map.c reflect/base/memory.c reflect/base/text.c

# The parts of the library that an option of CMake leaves out. It then defines ALB_NO_NAME.
sources.mods = bind/mods bind/inspect_mods
sources.inspector = reflect/inspect bind/inspect bind/inspect_mods
sources.reload = reflect/reload bind/reload reflect/os/posix/image.c reflect/os/posix/image_elf.c
sources.images = reflect/image bind/image
sources.json = reflect/serial/dump.c
