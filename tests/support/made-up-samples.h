/* A sampled run, made from a text and not from a recording. */
#pragma once

#include "core/base/out-of-memory.h"
#include "snapshot/model/snapshot.h"

#define MS 1000000

/* From entries such as these, between spaces. A sample stands for 1 ms.
 *
 *   main/a=10               a zone with one call of 10 ms; "=10+" is a call that is still open
 *   main/a/~f=4             a function with 4 samples, in it and in what it calls
 *   main/a:blocked_time=3   a zone's estimated time in a state
 *   main/@f.c/@12=4         a line with 4 samples */
ProfSnapshot *made_up_samples(const char *entries);

/* A server with zones that run, block and wait; and a thread that has no zones. */
#define SERVER                                                                           \
    "worker/handle=1000 worker/handle/parse=200 worker/handle/logit=300 "                \
    "worker/handle/~handle=480 worker/handle/~handle/~validate=450 "                     \
    "worker/handle/~handle/~parse=10 "                                                   \
    "worker/handle/parse/~parse=250 worker/handle/parse/~parse/~malloc=200 "             \
    "worker/handle:running_time=680 worker/handle:runnable_time=20 "                     \
    "worker/handle:blocked_time=300 worker/handle/parse:running_time=200 "               \
    "worker/handle/logit:runnable_time=15 worker/handle/logit:blocked_time=285 "         \
    "worker/~start=250 worker/~start/~malloc=50 worker/@a.c/@12=450 worker/@a.c/@30=20 " \
    "helper/~start=100 helper/~start/~crunch=75"
