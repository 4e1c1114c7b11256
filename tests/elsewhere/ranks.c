/* An MPI job in which rank 2 has three times the work of the others. */
#include <mpi.h>
#include <prof.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < 10; step++) {
        PROF_SCOPE("step");
        prof_record("known", rank == 2 ? 3000 : 1000);
        PROF_BEGIN("solve");
        for (int part = 0; part < (rank == 2 ? 3 : 1); part++)
            usleep(20000);
        PROF_END("solve");
        PROF_SCOPE("barrier");
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
