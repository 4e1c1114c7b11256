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
    bool was_blocking : 1, may_be_named : 1;
    bool needs_marker : 1;   /* its event has no true START */
    uint8_t cohort;          /* see busy-time.h */
    ProfLossCause loss : 16; /* once it has finished; 0 if it has times */
    uint32_t pauses;         /* before its enqueue */
    uint64_t device_start;   /* once it has times: by the device's own clock, in ns */
    struct ProfCommand *next;

    ProfDevice *device; /* once it has times */
    ProfHostMark host;

    struct {
        bool is_open, is_kept, is_recorded;
        uint64_t kept_since;
        struct ProfCommand *next;
    } naming; /* see late-names.h */
} ProfCommand;

static_assert(sizeof(ProfCommand) <= 256,
              "gcc copies more with an instruction that is slow to start");
