/* One OpenCL command, from its enqueue until it is recorded. */
#pragma once

#include "opencl/queue-info.h"
#include "record/plugin/device-commands.h"

typedef struct ProfCommand {
    ProfCommandRecord record; /* first, so that a list of records is one of commands */
    cl_event event;           /* retained until the command is over */
    ProfQueueInfo queue;
    cl_command_queue ordered_by;      /* its queue, if that finishes commands in this order */
    uint64_t before_call, after_call; /* ticks; the first is 0 if unknown */
    bool was_blocking;
    ProfLossCause loss; /* once it is over; 0 if it has figures */
    struct ProfCommand *next;

    bool may_be_named;
    struct {
        bool is_open, is_kept, is_recorded;
        uint64_t kept_since;
        struct ProfCommand *next;
    } naming; /* see late-names.h */
} ProfCommand;

bool prof_command_has_finished(const ProfCommand *command);

/* If the command is over, takes its figures or its loss, releases its event and returns true.
 * One caller at a time. */
bool prof_command_try_to_finish(ProfCommand *command);

/* Files a command that is over, or counts its loss. It is then no longer pending. */
void prof_command_record(ProfCommand *command, bool is_provisional);
