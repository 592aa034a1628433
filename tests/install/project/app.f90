! A user's program, which makes every call that the module declares.
program app
  use mcountx, only: mcountx_dump, mcountx_pause, mcountx_region_begin, mcountx_region_end, &
                     mcountx_reset, mcountx_resume
  implicit none
  external :: step

  call step()
  call mcountx_reset()
  call mcountx_pause()
  call step()
  call mcountx_resume()
  call mcountx_region_begin(name="two steps")
  call step()
  call step()
  call mcountx_region_end()
  call mcountx_dump()
end program app

subroutine step()
  print *, "step"
end subroutine step
