/* For two ranks. mpi.F90 makes the same calls. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, counts[] = {1, 3}, places[] = {0, 1};
    double in[100] = {1}, out[100] = {0};
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(world, &rank);
    for (int i = 0; i < 4; i++) {
        if (rank == 0)
            MPI_Send(in, 10, MPI_DOUBLE, 1, 0, world);
        else
            MPI_Recv(out, 100, MPI_DOUBLE, 0, 0, world, i % 2 ? statuses : MPI_STATUS_IGNORE);
    }
    MPI_Irecv(out, 100, MPI_DOUBLE, 1 - rank, 1, world, &requests[0]);
    MPI_Isend(in, 2, MPI_DOUBLE, 1 - rank, 1, world, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    MPI_Bcast(in, 3, MPI_DOUBLE, 0, world);
    if (rank == 0)
        MPI_Gather(MPI_IN_PLACE, 9, MPI_DATATYPE_NULL, out, 5, MPI_DOUBLE, 0, world);
    else
        MPI_Gather(in, 5, MPI_DOUBLE, out, 9, MPI_DATATYPE_NULL, 0, world);
    MPI_Allgatherv(in, counts[rank], MPI_DOUBLE, out, counts, places, MPI_DOUBLE, world);
    MPI_Alltoall(in, 6, MPI_DOUBLE, out, 6, MPI_DOUBLE, world);
    if (rank == 1)
        sleep(1);
    MPI_Allreduce(in, out, 7, MPI_DOUBLE, MPI_SUM, world);
    if (rank == 0)
        printf("%.0f\n", out[0]);
    return MPI_Finalize();
}
