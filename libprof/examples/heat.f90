program heat
  use libprof
  implicit none
  real :: plate(10000) = 1
  type(prof_stats) :: stats
  integer :: step
  do step = 1, 20
    call prof_begin('diffuse')
    plate = (plate + eoshift(plate, 1)) / 2
    call prof_items(size(plate))
    call prof_end('diffuse')
    call prof_counter('heat', sum(plate))
    call prof_iteration()
  end do
  if (prof_query('diffuse', stats) == 0) print '(i0, a)', stats%count, ' steps'
end program
