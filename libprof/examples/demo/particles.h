/* Sparks that drift over the plate, bounce off each other and heat the cells beneath them.
 * Each worker thread moves a swarm of its own. */
#pragma once

#include <stdint.h>

void particles_start(void);
void particles_stop(void);

/* Moves every swarm and fills in `deposits`. Returns the heat that the sparks gave up. */
int64_t particles_step(const int32_t *heat, int32_t *deposits);
