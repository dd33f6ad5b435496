cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES Fortran)

find_package(Mirrored 0.1 REQUIRED COMPONENTS fortran OPTIONAL_COMPONENTS mpi)

add_executable(dot ../src/dot.f90)
target_link_libraries(dot PRIVATE Mirrored::fortran)

add_executable(dot-static ../src/dot.f90)
target_link_libraries(dot-static PRIVATE Mirrored::fortran_static)

if(Mirrored_mpi_FOUND)
  add_executable(with_mpi ../src/with_mpi.f90)
  target_link_libraries(with_mpi PRIVATE Mirrored::fortran Mirrored::mpi)
endif()
