! Mirrored for Fortran 2018. Each name means what it does in <mirrored/mirrored.h>, except that:
!   - a call that can fail is a subroutine with an optional `stat`, and stops the program without it
!   - shapes are in Fortran's order, so a row is a value of the last index
!   - rows, components and a loop's arguments count from 1
module mirrored
  use, intrinsic :: iso_c_binding
  implicit none
  private

  ! `handle` is the C pointer. Assignment makes another name for the same object.
  type, public :: MirroredContext
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, public :: MirroredArray
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, public :: MirroredSet
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, public :: MirroredMap
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, public :: MirroredDat
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, public :: MirroredParloop
    type(c_ptr) :: handle = c_null_ptr
  end type
