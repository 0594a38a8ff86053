# cmake -DOUTPUT=FILE -DSCRIPTS=LIST -P embed.cmake, in the folder of the inspector's page.
# Writes what reflect/inspect/embed prints, on systems that have no shell too.

set(source "#include \"reflect/inspect/files.h\"\n")

function(add_array name)
  string(APPEND source "static const unsigned char ${name}[] = {\n")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" bytes HEX)
    string(REGEX REPLACE "................................" "\\0\n" bytes "${bytes}")
    string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${bytes}")
    string(APPEND source "${bytes}\n")
  endforeach()
  string(APPEND source "0};\nconst alb_page_file alb_page_${name} = {${name}, sizeof ${name} - 1};\n")
  set(source "${source}" PARENT_SCOPE)
endfunction()

add_array(markup index.html)
add_array(style page.css)
add_array(script ${SCRIPTS})
file(WRITE "${OUTPUT}" "${source}")
