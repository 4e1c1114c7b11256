/* prof-demo [FRAMES]: sparks on worker threads heat a plate on an OpenCL device.
 * Without FRAMES it runs until it is interrupted. */
#include "particles.h"
#include "plate.h"

#include <prof.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FRAMES_PER_REPLAY 4
#define REST_US 20000 /* leaves the viewer some processor time on a small machine */

static volatile sig_atomic_t interrupted;
static int32_t heat[PLATE_CELLS], heat_before[PLATE_CELLS], deposits[PLATE_CELLS];
static int64_t given_up;

static void on_signal(int number)
{
    interrupted = number;
}

/* Returns NULL, or what is wrong with the result. */
static const char *simulate_frame(Plate *plate, long frame)
{
    PROF_SCOPE("frame");
    char note[32];
    snprintf(note, sizeof note, "number %ld", frame);
    prof_note(note);
    given_up += particles_step(heat, deposits);
    memcpy(heat_before, heat, sizeof heat);
    if (plate_step(plate, deposits, heat) != given_up)
        return "heat was not conserved";
    prof_counter("heat in the corner", heat[0]);
    if (frame % FRAMES_PER_REPLAY != 0)
        return NULL;
    PROF_SCOPE("verify");
    return plate_step_matches(heat_before, deposits, heat) ? NULL
                                                           : "the device and the host differ";
}

int main(int argc, char **argv)
{
    char *rest = "";
    long frames = argc > 1 ? strtol(argv[1], &rest, 10) : -1;
    if (argc > 2 || *rest || (argc > 1 && frames < 1)) {
        fputs("usage: prof-demo [FRAMES]\n", stderr);
        return 2;
    }

    prof_thread_name("main");
    Plate *plate = plate_new();
    particles_start();
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);

    const char *fault = NULL;
    long frame = 0;
    for (; frame != frames && !interrupted && !fault; frame++) {
        fault = simulate_frame(plate, frame);
        usleep(REST_US);
        prof_iteration();
    }
    particles_stop();
    plate_free(plate);

    if (fault) {
        fprintf(stderr, "prof-demo: in frame %ld, %s\n", frame, fault);
        return EXIT_FAILURE;
    }
    printf("prof-demo: %ld frames; all %lld units of heat are accounted for\n", frame,
           (long long)given_up);
    return EXIT_SUCCESS;
}
