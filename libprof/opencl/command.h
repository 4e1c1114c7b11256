/* One OpenCL command, from its enqueue until it is recorded. */
#pragma once

#include "opencl/devices.h"
#include "opencl/queue-info.h"
#include "record/plugin/device-commands.h"
#include "record/plugin/host-activity.h"

typedef struct ProfCommand {
    ProfCommandRecord record; /* first, so that a record can be cast to its command */
    cl_event event;           /* retained until the command has finished */
    cl_event marker;          /* (nullable) likewise: one just before it, whose END is its start */
    ProfQueueInfo queue;
    cl_command_queue ordered_by;      /* its queue if that is in-order, or NULL */
    uint64_t before_call, after_call; /* ticks; the first is 0 if unknown */
    bool was_blocking;
    bool needs_marker;     /* its event has no true START */
    ProfLossCause loss;    /* once it has finished; 0 if it has times */
    uint64_t device_start; /* likewise: by the device's own clock, in ns */
    struct ProfCommand *next;

    /* See busy-time.h. */
    ProfDevice *device; /* once it has times */
    ProfHostMark host;
    uint32_t pauses; /* before its enqueue */
    uint8_t cohort;

    bool may_be_named;
    struct {
        bool is_open, is_kept, is_recorded;
        uint64_t kept_since;
        struct ProfCommand *next;
    } naming; /* see late-names.h */
} ProfCommand;
