cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES C)

find_package(Mirrored 0.1 REQUIRED OPTIONAL_COMPONENTS mpi petsc)

add_executable(dot ../src/dot.c)
target_link_libraries(dot PRIVATE Mirrored::mirrored)

add_executable(dot-static ../src/dot.c)
target_link_libraries(dot-static PRIVATE Mirrored::mirrored_static)

foreach(part mpi petsc)
  if(Mirrored_${part}_FOUND)
    add_executable(with_${part} ../src/with_${part}.c)
    target_link_libraries(with_${part} PRIVATE Mirrored::${part})

    add_executable(with_${part}-static ../src/with_${part}.c)
    target_link_libraries(with_${part}-static PRIVATE Mirrored::${part}_static)
  endif()
endforeach()
