# A user's project in one LANGUAGE, with a program for each of the package's TARGETS.
cmake_minimum_required(VERSION 3.15)
project(app ${LANGUAGE})

find_package(mcountx 1.0 REQUIRED COMPONENTS ${TARGETS})
# As a subproject would.
find_package(mcountx REQUIRED)

set_source_files_properties(app.c PROPERTIES LANGUAGE ${LANGUAGE})

function(add_app name target)
  if(LANGUAGE STREQUAL Fortran)
    add_executable(${name} app.f90 ${mcountx_FORTRAN_SOURCE})
    set_target_properties(${name} PROPERTIES Fortran_MODULE_DIRECTORY ${name}-modules)
  else()
    add_executable(${name} app.c)
  endif()
  target_link_libraries(${name} PRIVATE mcountx::${target})
endfunction()

foreach(target IN LISTS TARGETS)
  add_app(${target} ${target})
endforeach()

# One more program for each flag, with the first target.
foreach(flag IN LISTS FLAGS)
  list(GET TARGETS 0 target)
  string(MAKE_C_IDENTIFIER ${flag} name)
  add_app(${name} ${target})
  target_compile_options(${name} PRIVATE ${flag})
  target_link_options(${name} PRIVATE ${flag})
endforeach()
