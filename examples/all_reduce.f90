! Sums an array on the ranks' GPUs, through the C interface. Run it with mpiexec.
program all_reduce
  use, intrinsic :: iso_c_binding
  use mpi
  implicit none

  interface
    integer(c_int) function cuda_malloc(address, bytes) bind(c, name="cudaMalloc")
      import
      type(c_ptr), intent(out) :: address
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function gpuferry_copy(dst, src, bytes, stream, options) bind(c)
      import
      type(c_ptr), value :: dst, src, stream, options
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function gpuferry_mpi_create_fortran(comm, over, flags) bind(c)
      import
      type(c_ptr), intent(out) :: comm
      integer(c_int), value :: over, flags
    end function

    integer(c_int) function gpuferry_mpi_all_reduce(comm, dst, src, count, type, reduction, stream) bind(c)
      import
      type(c_ptr), value :: comm, dst, src, stream
      integer(c_size_t), value :: count
      integer(c_int), value :: type, reduction
    end function

    type(c_ptr) function gpuferry_last_error() bind(c)
      import
    end function

    integer(c_int) function puts(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

  integer(c_int), parameter :: gpuferry_mpi_float64 = 12, gpuferry_mpi_sum = 0
  integer(c_size_t), parameter :: count = 100000, bytes = 8 * count
  real(c_double), allocatable, target :: field(:)
  type(c_ptr) :: world, on_gpu
  integer :: rank, ranks, ignored

  call mpi_init(ignored)
  call mpi_comm_rank(mpi_comm_world, rank, ignored)
  call mpi_comm_size(mpi_comm_world, ranks, ignored)
  allocate (field(count), source=real(rank + 1, c_double))
  if (cuda_malloc(on_gpu, bytes) /= 0) error stop "There is no usable GPU."

  call check(gpuferry_mpi_create_fortran(world, mpi_comm_world, 0))
  call check(gpuferry_copy(on_gpu, c_loc(field), bytes, c_null_ptr, c_null_ptr))
  call check(gpuferry_mpi_all_reduce(world, on_gpu, on_gpu, count, gpuferry_mpi_float64, gpuferry_mpi_sum, c_null_ptr))
  call check(gpuferry_copy(c_loc(field), on_gpu, bytes, c_null_ptr, c_null_ptr))
  if (any(nint(field) /= ranks * (ranks + 1) / 2)) error stop "The sum is WRONG."
  if (rank == 0) print "(a)", "Every element has the sum."
  call mpi_finalize(ignored)

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status == 0) return
    if (puts(gpuferry_last_error()) < 0) error stop 2
    error stop 1
  end subroutine

end program
