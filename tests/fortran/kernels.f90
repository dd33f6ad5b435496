! Algebra and loops, with few distinct kernels.
module kernels
  use support
  implicit none

contains

  subroutine algebra_stays_on_the_device()
    type(MirroredArray) :: x, y, two
    real(real64) :: total
    real(real32) :: single
    call mirrored_array_create_from(context, [real(real64) :: 1, 2, 3], x)
    call mirrored_array_create(context, MIRRORED_FLOAT64, [3], y)
    call mirrored_array_copy(x, y)
    call mirrored_array_scale(4_int64, y)
    call mirrored_array_axpy(0.5_real32, y, x)
    call mirrored_array_axpby(2, x, -0.25_real64, y)
    call assert_copied(24, 0, 'x goes once')
    call mirrored_array_dot(x, y, total)
    call mirrored_array_reduce(MIRRORED_REDUCE_MAX, y, single)
    call assert(total == 3*5 + 6*10 + 9*15 .and. single == 15, 'reductions')
    call assert_copied(0, 16, 'only the results come back')

    call mirrored_array_create_from(context, 2.0_real64, two)
    call mirrored_array_scale(two, x)
    call mirrored_array_binary(MIRRORED_BINARY_SUBTRACT, y, x, y)
    call mirrored_array_unary(MIRRORED_UNARY_NEGATE, y, x)
    call assert_values(x, [1, 2, 3], 'an array as a scalar')
    call assert_copied(8, 24, 'the scalar and the result')
    call mirrored_array_destroy(x)
    call mirrored_array_destroy(y)
    call mirrored_array_destroy(two)
  end subroutine

  subroutine scalars_lose_nothing_silently()
    type(MirroredArray) :: n, z
    integer(int32) :: narrow
    integer(int64) :: wide
    real(real64) :: real_part
    complex(real64) :: whole
    call mirrored_array_create(context, MIRRORED_INT64, [2], n)
    call mirrored_array_create(context, MIRRORED_COMPLEX128, [2], z)
    call mirrored_array_fill(2_int64**60 + 1, n)
    call mirrored_array_reduce(MIRRORED_REDUCE_SUM, n, wide)
    call assert(wide == 2_int64**61 + 2, 'all 64 bits')
    call mirrored_array_reduce(MIRRORED_REDUCE_SUM, n, narrow, stat)
    call assert_refused('the integer 2305843009213693954, which its variable cannot hold')
    call mirrored_array_fill(-3, n)
    call mirrored_array_reduce(MIRRORED_REDUCE_SUM, n, narrow)
    call assert(narrow == -6, 'a sum that fits')
    call mirrored_array_cast(n, z)
    call mirrored_array_scale((1.0, 2.0), z)
    call mirrored_array_reduce(MIRRORED_REDUCE_SUM, z, whole)
    call assert(whole == (-6, -12), 'a complex sum')
    call mirrored_array_reduce(MIRRORED_REDUCE_SUM, z, real_part, stat)
    call assert_refused('the complex number (-6.0')
    call mirrored_array_fill('1', z, stat)
    call assert_refused('a scalar must be')
    call mirrored_array_destroy(n)
    call mirrored_array_destroy(z)
    call forget_copies()
  end subroutine

  subroutine loops_take_maps_of_either_base()
    character(*), parameter :: source = &
      'void spread(const double x[2][2], double y[2], double w, double *sum) {'//new_line('a')// &
      '  y[0] += k * w * x[1][0], y[1] += x[0][1], *sum += w;'//new_line('a')//'}'
    integer, parameter :: ends(2, 3) = reshape([1, 2, 2, 3, 3, 1], [2, 3])
    type(MirroredSet) :: edges, nodes
    type(MirroredMap) :: maps(2), none
    type(MirroredArray) :: arrays(5)
    type(MirroredDat) :: x, y, other, w
    type(MirroredParloop) :: loop
    real(real64) :: total
    integer :: i
    call mirrored_map_create_from(edges, nodes, ends, none, stat)
    call assert_refused('the source set of a map was never made')
    call mirrored_set_create(context, 3, edges)
    call mirrored_map_create_from(edges, nodes, ends, none, stat)
    call assert_refused('the target set of a map was never made')
    call mirrored_set_create(context, 3_int64, nodes)
    call assert(mirrored_set_size(nodes) == 3, 'size')
    call mirrored_map_create_from(edges, nodes, ends - 1, none, stat)
    call assert_refused('values(1, 1) = 0, but its target set has the rows 1 to 3')
    call mirrored_map_create_from(edges, nodes, ends + 1_int64, none, stat)
    call assert_refused('values(2, 2) = 4')
    call mirrored_set_set_name(edges, 'edges')
    call mirrored_map_create_from(edges, nodes, transpose(ends), none, stat)
    call assert_refused('"edges"')

    call mirrored_map_create_from(edges, nodes, ends, maps(1))
    call mirrored_array_create_from(context, ends - 1, arrays(1))
    call mirrored_map_create(edges, nodes, arrays(1), maps(2))
    call mirrored_map_set_name(maps(2), 'ends')
    call mirrored_array_create_from(context, reshape([real(real64) :: 1, 2, 3, 4, 5, 6], [2, 3]), &
                                    arrays(2))
    call mirrored_dat_wrap(nodes, arrays(2), x)
    call mirrored_dat_create(nodes, MIRRORED_FLOAT64, 1, y)
    call mirrored_dat_create(nodes, MIRRORED_FLOAT64, 1, other)
    call mirrored_dat_create(edges, MIRRORED_FLOAT64, 2, w)
    call assert(all(mirrored_array_shape(mirrored_dat_local(w)) == [2, 3]), '(components, rows)')
    call mirrored_array_write(mirrored_dat_owned(w), [real(real64) :: 0, 1, 0, 2, 0, 3])
    call mirrored_array_create_from(context, 0.0_real64, arrays(3))
    call mirrored_array_create_from(context, 100.0_real64, arrays(4))
    call mirrored_array_create_from(context, 10.0_real64, arrays(5))

    call mirrored_parloop_create(edges, 'spread', source, loop)
    call mirrored_parloop_add_dat(loop, x, MIRRORED_READ, none, stat)
    call assert_refused('the map was never made')
    call mirrored_dat_set_name(x, 'position')
    call mirrored_parloop_add_dat(loop, x, MIRRORED_READ, stat=stat)
    call assert_refused('"position"')
    call mirrored_parloop_add_dat(loop, x, MIRRORED_READ, maps(1))
    call mirrored_parloop_add_dat(loop, y, MIRRORED_INC, maps(2))
    call mirrored_parloop_add_component(loop, w, 0, MIRRORED_READ, stat=stat)
    call assert_refused('the component is 0')
    call mirrored_parloop_add_component(loop, w, 2, MIRRORED_READ)
    call mirrored_parloop_add_global(loop, arrays(3), MIRRORED_INC)
    call mirrored_parloop_add_constant(loop, 'k', arrays(5))
    call mirrored_parloop_run(loop)
    call assert_values(mirrored_dat_owned(y), [30 + 6, 100 + 2, 30 + 4], 'the first run')
    call assert_values(arrays(3), [6], 'its Global')

    call forget_copies()
    call mirrored_parloop_set_dat(loop, 2, other)
    call mirrored_parloop_set_global(loop, 4, arrays(4))
    call mirrored_parloop_run(loop)
    call assert_copied(8, 0, 'only the new Global')
    call mirrored_dat_dot(y, other, total)
    call assert(total == 36**2 + 102**2 + 34**2, 'the second run')
    call assert_values(arrays(4), [106], 'its Global')
    call assert_copied(0, 16, 'two numbers')

    call mirrored_parloop_destroy(loop)
    call mirrored_dat_destroy(x)
    call mirrored_dat_destroy(y)
    call mirrored_dat_destroy(other)
    call mirrored_dat_destroy(w)
    call mirrored_map_destroy(maps(1))
    call mirrored_map_destroy(maps(2))
    call mirrored_set_destroy(edges)
    call mirrored_set_destroy(nodes)
    do i = 1, size(arrays)
      call mirrored_array_destroy(arrays(i))
    end do
  end subroutine

end module kernels
