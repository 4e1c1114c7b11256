/* With PROF_THROTTLE, stops the timing of a function whose calls cost more to time than to run.
 * The gate must not be busy in these calls. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* One for each function. It starts as zeroes. */
typedef struct {
    uint64_t sampled_ns;
    uint32_t sampled_calls;
    bool is_on;
} ProfThrottle;

/* For a call that has just ended. */
void prof_throttle_add_sample(ProfThrottle *throttle, const char *function, uint64_t ns);

/* Whether any thread may have a call of the function open. It goes through every node. */
bool prof_throttle_finds_open_call(const char *function);
