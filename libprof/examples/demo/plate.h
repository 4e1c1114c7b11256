/* A square plate that conducts heat, simulated on an OpenCL device. Heat comes in whole units,
 * so its books must balance exactly. The edges wrap around. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    PLATE_SIDE = 256,
    PLATE_CELLS = PLATE_SIDE * PLATE_SIDE,
};

typedef struct Plate Plate;

/* Ends the program, with a message, if OpenCL fails here or later. */
Plate *plate_new(void);
void plate_free(Plate *plate);

/* Adds `deposits`, spreads the heat and lets some escape. Returns the heat that is left plus
 * all that has ever escaped, as the device counts it. */
int64_t plate_step(Plate *plate, const int32_t *deposits, int32_t *heat);

/* Repeats a step on the host, from `before`, which it overwrites. */
bool plate_step_matches(int32_t *before, const int32_t *deposits, const int32_t *after);
