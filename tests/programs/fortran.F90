! Module procedures, recursive too, with time in the Fortran library.
! needs: fortran
! only: gcc
! flags: -fno-inline -fno-optimize-sibling-calls -fno-ipa-cp -fno-ipa-sra -fno-ipa-pure-const
! calls: __shapes_MOD_label=3000 __shapes_MOD_depth=1
! arcs: __shapes_MOD_depth>__shapes_MOD_depth=20
module shapes
    implicit none
    integer, volatile :: effects = 0
contains
    subroutine label(n, text)
        integer, intent(in) :: n
        character(len=*), intent(out) :: text
        write (text, '(a, i0)') 'shape ', n
    end subroutine

    recursive subroutine depth(n)
        integer, intent(in) :: n
        if (n > 0) call depth(n - 1)
        effects = effects + 1
    end subroutine
end module

program main
    use shapes
    implicit none
    character(len=20) :: text
    integer :: i
    do i = 1, 3000
        call label(i, text)
    end do
    call depth(20)
    print *, trim(text), effects
end program
