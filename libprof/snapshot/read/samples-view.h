/* Checked access to a run's samples, which may be hostile. See segment/samples.h. */
#pragma once

#include "snapshot/read/segment-view.h"

/* Bytes that never change, aligned for any type. */
typedef struct {
    const void *start; /* NULL if there are none */
    size_t size;
    void (*release)(void *owner);
    void *owner;
} ProfSampleBytes;

/* Gives the latest samples of the segment's run. Any thread that reads a segment calls it. */
typedef ProfSampleBytes (*ProfSamplesFinder)(const ProfSegmentView *segment);

/* For the whole process. Without one, no run has samples. */
void prof_set_samples_finder(ProfSamplesFinder finder);

typedef struct {
    const ProfSamplesHeader *header;
    const ProfSampleNode *nodes;
    const ProfSampleWait *waits;
    const char *texts;
    bool is_damaged; /* also set when it could not be opened */
    ProfSampleBytes bytes;
} ProfSamplesView;

/* False if the run has no samples that can be read. Closing is safe whatever it returned. */
bool prof_samples_view_open(ProfSamplesView *view, const ProfSegmentView *segment);
void prof_samples_view_close(ProfSamplesView *view);

/* Copies a text as valid UTF-8. False if it is empty or out of bounds. */
bool prof_samples_view_text(ProfSamplesView *view, uint32_t offset, char text[PROF_TEXT_SIZE]);
