/* Shares SIGURG with the host. It is ignored by default, so a host that loses our handler is not
 * ended by it. The host sees its own action for the signal, and gets those that no timer sent. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

#define PROF_SAMPLE_SIGNAL SIGURG

/* `on_timer` is called for each signal of a timer whose value is `tag`. `on_mask` is told whether
 * the calling thread can take the signal, whenever that may have changed. */
bool prof_sample_signal_install(void (*on_timer)(const ucontext_t *context),
                                void (*on_mask)(bool is_open), void *tag);

/* A thread may have inherited a full mask. This calls `on_mask`. */
void prof_sample_signal_start_thread(void);
