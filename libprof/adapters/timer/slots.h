/* Sends a process's samples and memory map to its launcher: see segment/timer-slots.h. All but the
 * first of these can be called in a signal handler, and may change errno. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* Returns the period in ns, or 0 if no launcher wants samples. */
uint64_t prof_slots_open(void);

bool prof_slots_are_closed(void);
void prof_slots_start_process(void);

void prof_slots_send_sample(const ucontext_t *context, uint64_t ns);

/* Call before code is unmapped, so that samples in it can still be named. */
void prof_slots_send_maps(void);

void prof_slots_send_exit(void);
