cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES CXX)

find_package(Mirrored 0.1 REQUIRED OPTIONAL_COMPONENTS petsc)

add_executable(dot ../src/dot.cpp)
target_link_libraries(dot PRIVATE Mirrored::mirrored)

add_executable(dot-static ../src/dot.cpp)
target_link_libraries(dot-static PRIVATE Mirrored::mirrored_static)

if(Mirrored_petsc_FOUND)
  set_source_files_properties(../src/with_petsc.c PROPERTIES LANGUAGE CXX)
  add_executable(with_petsc ../src/with_petsc.c)
  target_link_libraries(with_petsc PRIVATE Mirrored::petsc)
endif()
