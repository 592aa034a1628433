! Spends its time comparing strings, which libgfortran does.
module words
contains
  integer function smallest(list)
    character(len=*), intent(in) :: list(:)
    integer :: i
    smallest = 1
    do i = 2, size(list)
      if (list(i) < list(smallest)) smallest = i
    end do
  end function
end module

program main
  use words
  character(len=40), volatile :: list(5000) = 'word'
  integer, volatile :: found
  real :: seconds = 0
  do while (seconds < 0.2)
    found = smallest(list)
    call cpu_time(seconds)
  end do
end program
