! Sends an array to the GPU and back, through the C interface.
program from_fortran
  use, intrinsic :: iso_c_binding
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

    type(c_ptr) function gpuferry_last_error() bind(c)
      import
    end function

    integer(c_int) function puts(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

  real(c_double), allocatable, target :: field(:, :), back(:, :)
  type(c_ptr) :: on_gpu
  integer(c_size_t) :: bytes

  allocate (field(1024, 1024), back(1024, 1024))
  call random_number(field)
  bytes = size(field, kind=c_size_t) * c_sizeof(field(1, 1))
  if (cuda_malloc(on_gpu, bytes) /= 0) error stop "There is no usable GPU."

  call check(gpuferry_copy(on_gpu, c_loc(field), bytes, c_null_ptr, c_null_ptr))
  call check(gpuferry_copy(c_loc(back), on_gpu, bytes, c_null_ptr, c_null_ptr))
  if (any(abs(back - field) > 0)) error stop "The field came back WRONG."
  print "(a)", "The field came back intact."

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status == 0) return
    if (puts(gpuferry_last_error()) < 0) error stop 2
    error stop 1
  end subroutine

end program
