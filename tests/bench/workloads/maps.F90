! about: Fortran containers, with half of the time inside libgfortran
! flags: -O2 -I/usr/include/gftl
! needs: gftl-dev gfortran
module word_map
#include "types/key_deferredLengthString.inc"
#include "types/value_integer.inc"
#include "templates/map.inc"
end module

program words
  use word_map
  implicit none
  type(Map) :: counts
  integer, pointer :: seen
  character(len=16) :: arg
  character(len=4) :: word
  integer(8) :: state = 1
  integer :: i, j
  integer :: rounds = 1
  if (command_argument_count() > 0) then
    call get_command_argument(1, arg)
    read (arg, *) rounds
  end if
  do i = 1, 20000 * rounds
    do j = 1, 4
      state = mod(state * 48271, 2147483647_8)
      word(j:j) = achar(97 + mod(state, 8_8))
    end do
    seen => counts%at(word)
    if (associated(seen)) then
      seen = seen + 1
    else
      call counts%insert(word, 1)
    end if
  end do
  print *, counts%size(), state
end program
