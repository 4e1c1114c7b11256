#include "particles.h"

#include "plate.h"

#include <math.h>
#include <prof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORKERS = 3,
    SPARKS = 12000,
    SUBSTEPS = 2,
};

typedef struct {
    float x, y, dx, dy;
    int next_in_cell;
} Spark;

typedef struct {
    pthread_t thread;
    Spark sparks[SPARKS];
    int first_in_cell[PLATE_CELLS];
    int32_t deposits[PLATE_CELLS];
    int64_t given_up;
} Swarm;

static Swarm swarms[WORKERS];
static pthread_barrier_t step_begins, step_ends;
static const int32_t *plate_heat; /* NULL tells the workers to stop */

static float wrap(float position)
{
    return position - PLATE_SIDE * floorf(position / PLATE_SIDE);
}

static int cell_at(float x, float y)
{
    return (int)wrap(y) % PLATE_SIDE * PLATE_SIDE + (int)wrap(x) % PLATE_SIDE;
}

static void integrate(Swarm *swarm)
{
    PROF_FUNCTION();
    for (Spark *spark = swarm->sparks; spark < swarm->sparks + SPARKS; spark++) {
        int32_t here = plate_heat[cell_at(spark->x, spark->y)];
        float slope = (float)(plate_heat[cell_at(spark->x + 1, spark->y)] - here);
        float turn = slope * 1e-4F, dx = spark->dx;
        spark->dx = dx * cosf(turn) - spark->dy * sinf(turn);
        spark->dy = dx * sinf(turn) + spark->dy * cosf(turn);
        spark->x = wrap(spark->x + spark->dx);
        spark->y = wrap(spark->y + spark->dy);
    }
}

static void sort_into_cells(Swarm *swarm)
{
    PROF_SCOPE("sort into cells");
    memset(swarm->first_in_cell, -1, sizeof swarm->first_in_cell);
    for (int i = 0; i < SPARKS; i++) {
        int *first = &swarm->first_in_cell[cell_at(swarm->sparks[i].x, swarm->sparks[i].y)];
        swarm->sparks[i].next_in_cell = *first;
        *first = i;
    }
}

static void bounce(Swarm *swarm)
{
    PROF_FUNCTION();
    for (Spark *spark = swarm->sparks; spark < swarm->sparks + SPARKS; spark++) {
        for (int i = spark->next_in_cell; i >= 0; i = swarm->sparks[i].next_in_cell) {
            Spark *other = &swarm->sparks[i], before = *spark;
            spark->dx = other->dx;
            other->dx = before.dx;
        }
    }
}

static void move(Swarm *swarm)
{
    PROF_FUNCTION();
    for (int i = 0; i < SUBSTEPS; i++) {
        integrate(swarm);
        PROF_SCOPE("collide");
        sort_into_cells(swarm);
        bounce(swarm);
    }
}

static void give_off_heat(Swarm *swarm)
{
    PROF_SCOPE("give off heat");
    memset(swarm->deposits, 0, sizeof swarm->deposits);
    swarm->given_up = 0;
    for (const Spark *spark = swarm->sparks; spark < swarm->sparks + SPARKS; spark++) {
        int32_t heat = (int32_t)(100 * hypotf(spark->dx, spark->dy));
        swarm->deposits[cell_at(spark->x, spark->y)] += heat;
        swarm->given_up += heat;
    }
}

static void *work(void *swarm)
{
    prof_thread_name("worker");
    for (;;) {
        pthread_barrier_wait(&step_begins);
        if (!plate_heat)
            return NULL;
        PROF_BEGIN("swarm");
        move(swarm);
        give_off_heat(swarm);
        PROF_END("swarm");
        pthread_barrier_wait(&step_ends);
    }
}

void particles_start(void)
{
    PROF_SCOPE("scatter sparks");
    unsigned short seed[3] = {1, 2, 3};
    pthread_barrier_init(&step_begins, NULL, WORKERS + 1);
    pthread_barrier_init(&step_ends, NULL, WORKERS + 1);
    for (Swarm *swarm = swarms; swarm < swarms + WORKERS; swarm++) {
        for (Spark *spark = swarm->sparks; spark < swarm->sparks + SPARKS; spark++)
            *spark = (Spark){.x = (float)erand48(seed) * PLATE_SIDE,
                             .y = (float)erand48(seed) * PLATE_SIDE,
                             .dx = (float)erand48(seed) - 0.5F,
                             .dy = (float)erand48(seed) - 0.5F};
        if (pthread_create(&swarm->thread, NULL, work, swarm) != 0) {
            fputs("prof-demo: cannot start a thread\n", stderr);
            exit(EXIT_FAILURE);
        }
    }
}

void particles_stop(void)
{
    plate_heat = NULL;
    pthread_barrier_wait(&step_begins);
    for (Swarm *swarm = swarms; swarm < swarms + WORKERS; swarm++)
        pthread_join(swarm->thread, NULL);
}

int64_t particles_step(const int32_t *heat, int32_t *deposits)
{
    PROF_SCOPE("particles");
    PROF_BEGIN("wait for workers");
    plate_heat = heat;
    pthread_barrier_wait(&step_begins);
    pthread_barrier_wait(&step_ends);
    PROF_END("wait for workers");

    PROF_SCOPE("gather");
    int64_t given_up = 0;
    memset(deposits, 0, PLATE_CELLS * sizeof *deposits);
    for (const Swarm *swarm = swarms; swarm < swarms + WORKERS; swarm++) {
        for (int i = 0; i < PLATE_CELLS; i++)
            deposits[i] += swarm->deposits[i];
        given_up += swarm->given_up;
    }
    return given_up;
}
