! The calls of mpi.c, through the module that -DBINDING names.
program exchange
  use BINDING
  implicit none
#ifdef MODERN
  type(MPI_Request) :: requests(2)
  type(MPI_Status) :: status, statuses(2)
#define ERROR
#else
  integer :: requests(2), status(MPI_STATUS_SIZE), statuses(MPI_STATUS_SIZE, 2)
#define ERROR , error
#endif
  integer :: error, rank, i, counts(2) = [1, 3], places(2) = [0, 1]
  double precision :: in(100) = 1, out(100) = 0
#define WORLD MPI_COMM_WORLD
#define REAL MPI_DOUBLE_PRECISION
  call MPI_Init(error)
  call MPI_Comm_rank(WORLD, rank ERROR)
  do i = 1, 2
    if (rank == 0) then
      call MPI_Send(in, 10, REAL, 1, 0, WORLD ERROR)
      call MPI_Send(in, 10, REAL, 1, 0, WORLD, error)
    else
      call MPI_Recv(out, 100, REAL, 0, 0, WORLD, status ERROR)
      call MPI_Recv(out, 100, REAL, 0, 0, WORLD, MPI_STATUS_IGNORE ERROR)
    end if
  end do
  call MPI_Irecv(out, 100, REAL, 1 - rank, 1, WORLD, requests(1) ERROR)
  call MPI_Isend(in, 2, REAL, 1 - rank, 1, WORLD, requests(2) ERROR)
  call MPI_Waitall(2, requests, statuses ERROR)
  call MPI_Bcast(in, 3, REAL, 0, WORLD ERROR)
  if (rank == 0) then
    call MPI_Gather(MPI_IN_PLACE, 9, MPI_DATATYPE_NULL, out, 5, REAL, 0, WORLD ERROR)
  else
    call MPI_Gather(in, 5, REAL, out, 9, MPI_DATATYPE_NULL, 0, WORLD ERROR)
  end if
  call MPI_Allgatherv(in, counts(rank + 1), REAL, out, counts, places, REAL, WORLD ERROR)
  call MPI_Alltoall(in, 6, REAL, out, 6, REAL, WORLD ERROR)
  if (rank == 1) call sleep(1)
  call MPI_Allreduce(in, out, 7, REAL, MPI_SUM, WORLD ERROR)
  if (rank == 0) print '(i0)', nint(out(1))
  call MPI_Finalize(error)
end program
