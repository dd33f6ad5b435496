  ! Between C's MirroredScalar and a Fortran number of any type.
  type, bind(c) :: MirroredScalar
    integer(c_int32_t) :: kind = MIRRORED_SCALAR_REAL
    real(c_double) :: real = 0, imaginary = 0
    integer(c_int64_t) :: integer = 0
    type(c_ptr) :: array = c_null_ptr
  end type

contains

  integer(c_int) function to_scalar(number, scalar) result(status)
    class(*), intent(in) :: number
    type(MirroredScalar), intent(out) :: scalar
    status = MIRRORED_OK
    select type (number)
    type is (integer(c_int32_t))
      scalar = MirroredScalar(MIRRORED_SCALAR_INTEGER, real(number, c_double), integer=number)
    type is (integer(c_int64_t))
      scalar = MirroredScalar(MIRRORED_SCALAR_INTEGER, real(number, c_double), integer=number)
    type is (real(c_float))
      scalar = MirroredScalar(MIRRORED_SCALAR_REAL, number)
    type is (real(c_double))
      scalar = MirroredScalar(MIRRORED_SCALAR_REAL, number)
    type is (complex(c_float_complex))
      scalar = MirroredScalar(MIRRORED_SCALAR_COMPLEX, real(number), aimag(number))
    type is (complex(c_double_complex))
      scalar = MirroredScalar(MIRRORED_SCALAR_COMPLEX, real(number), aimag(number))
    type is (MirroredArray)
      scalar = MirroredScalar(MIRRORED_SCALAR_ARRAY, array=number%handle)
    class default
      status = refuse('a scalar must be a 32- or 64-bit integer, real or complex number, or a &
                      &MirroredArray')
    end select
  end function

  ! It rounds, but never drops a fraction, an imaginary part or an integer's high bits.
  integer(c_int) function from_scalar(scalar, number) result(status)
    type(MirroredScalar), intent(in) :: scalar
    class(*), intent(inout) :: number
    character(message_length) :: message
    logical :: is_integer, is_real, fits
    is_integer = scalar%kind == MIRRORED_SCALAR_INTEGER
    is_real = scalar%kind /= MIRRORED_SCALAR_COMPLEX
    fits = .true.
    select type (number)
    type is (integer(c_int32_t))
      fits = is_integer .and. scalar%integer <= huge(number) .and. &
             scalar%integer >= -1_c_int64_t - huge(number)
      if (fits) number = int(scalar%integer, c_int32_t)
    type is (integer(c_int64_t))
      fits = is_integer
      if (fits) number = scalar%integer
    type is (real(c_float))
      fits = is_real
      if (fits) number = real(scalar%real, c_float)
    type is (real(c_double))
      fits = is_real
      if (fits) number = scalar%real
    type is (complex(c_float_complex))
      number = cmplx(scalar%real, scalar%imaginary, c_float_complex)
    type is (complex(c_double_complex))
      number = cmplx(scalar%real, scalar%imaginary, c_double_complex)
    class default
      fits = .false.
    end select

    status = MIRRORED_OK
    if (fits) return
    if (is_integer) then
      write (message, '(*(g0))') 'the integer ', scalar%integer
    else if (is_real) then
      write (message, '(*(g0))') 'the real number ', scalar%real
    else
      write (message, '(*(g0))') 'the complex number (', scalar%real, ', ', scalar%imaginary, ')'
    end if
    status = refuse('the result is '//trim(message)//', which its variable cannot hold')
  end function
