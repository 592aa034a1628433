! The Fortran bindings, which need no module.
program regions
    implicit none
    character(len=20) :: padded = 'inner'
    integer :: i
    call mcountx_region_begin('forgotten')
    call mcountx_region_end()
    call mcountx_reset()
    call mcountx_pause()
    call mcountx_resume()
    call mcountx_region_begin('outer')
    do i = 1, 3
        call mcountx_region_begin(padded)
        call mcountx_region_end()
    end do
    call mcountx_region_end()
    call mcountx_dump()
end program
