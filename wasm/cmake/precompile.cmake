# Parsing the standard library is most of the time that a source file takes to compile.
#
# CMake's own precompiled headers hold the build folder's path, so the compiler cache cannot share objects between
# checkouts. These live in SESSILE_CACHE instead, one for each compiler and set of flags.
set(SESSILE_CACHE ${CMAKE_BINARY_DIR} CACHE PATH "Where precompiled headers are kept")

set(standard_headers
  algorithm array bit charconv cmath complex cstddef cstdint cstdlib cstring deque functional limits list map memory
  numeric optional set span stdexcept string string_view tuple unordered_map unordered_set utility variant vector)

# Precompiles the standard library for the flags in the named list, and adds the flags that use it.
function(precompile_standard_library flags_name)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    return()
  endif()
  set(flags ${${flags_name}})
  file(TIMESTAMP ${CMAKE_CXX_COMPILER} installed)
  string(SHA1 key "${CMAKE_CXX_COMPILER} ${installed} ${flags} ${standard_headers}")
  set(header ${SESSILE_CACHE}/precompiled/${key}/standard.h)

  file(LOCK ${header}.lock GUARD FUNCTION)
  if(NOT EXISTS ${header}.pch)
    list(JOIN standard_headers ">\n#include <" includes)
    file(WRITE ${header} "#include <${includes}>\n")
    execute_process(
      COMMAND ${CMAKE_CXX_COMPILER} -std=c++${CMAKE_CXX_STANDARD} ${flags} -fpch-instantiate-templates
              -Xclang -fno-pch-timestamp -x c++-header -c ${header} -o ${header}.pch
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
  set(${flags_name} ${flags} -include-pch ${header}.pch PARENT_SCOPE)
endfunction()
