/* Adds up one run's samples, in bounded memory, as segment/samples.h stores them. */
#pragma once

#include "core/stacks/unwind.h"
#include "segment/samples.h"

typedef struct ProfSampleTree ProfSampleTree;

ProfSampleTree *prof_sample_tree_new(void);
void prof_sample_tree_free(ProfSampleTree *tree);

/* Returns the node of a thread, for the calls below. `root` is its track's, or 0. */
uint32_t prof_sample_tree_obtain_thread(ProfSampleTree *tree, int tid, ProfRef root,
                                        const char *name, uint32_t flags);

/* Leaves its node to the next thread of its name. */
void prof_sample_tree_end_thread(ProfSampleTree *tree, int tid);

typedef struct {
    uint32_t thread;
    ProfRef zone;         /* or 0 */
    const char *above[2]; /* (nullable) rows between the zone and the frames */
    const char *below;    /* (nullable) a row below the frames */
    const ProfStack *stack;
    guint frame_count; /* how many of its innermost are filed; lines count for all */
    uint64_t ns;
} ProfFiledSample;

/* False if there was no room for all of its rows. */
gboolean prof_sample_tree_add(ProfSampleTree *tree, const ProfFiledSample *sample);

void prof_sample_tree_add_state(ProfSampleTree *tree, uint32_t thread, ProfRef zone,
                                ProfThreadState state, uint64_t ns);
void prof_sample_tree_add_wait(ProfSampleTree *tree, ProfSampleWait wait);

uint64_t prof_sample_tree_count_waits(const ProfSampleTree *tree);

/* It fills in the header's format and sizes, and adds to `waits_ever`. */
GBytes *prof_sample_tree_pack(const ProfSampleTree *tree, ProfSamplesHeader header);
