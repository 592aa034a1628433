! mcountx: optional calls for a program that is linked with -lmcountx. See mcountx(3).
!
! Compile this file with the program, and write `use mcountx`. The calls also work without it, but
! then the compiler cannot check them.
module mcountx
  implicit none

  interface
    ! Writes the profile so far.
    subroutine mcountx_dump()
    end subroutine mcountx_dump

    ! Forgets the profile so far, in every thread.
    subroutine mcountx_reset()
    end subroutine mcountx_reset

    ! Stop and restart recording, in every thread. They do not nest.
    subroutine mcountx_pause()
    end subroutine mcountx_pause

    subroutine mcountx_resume()
    end subroutine mcountx_resume

    ! Regions nest within a thread. The name is copied, without its trailing blanks.
    subroutine mcountx_region_begin(name)
      character(len=*), intent(in) :: name
    end subroutine mcountx_region_begin

    subroutine mcountx_region_end()
    end subroutine mcountx_region_end
  end interface
end module mcountx
