#include "snapshot/read/samples-view.h"

#include "base/atomics.h"
#include "snapshot/text/safe-text.h"

#include <string.h>

static ProfSamplesFinder samples_finder;

void prof_set_samples_finder(ProfSamplesFinder finder)
{
    prof_publish(samples_finder, finder);
}

static bool is_whole(ProfSampleBytes bytes, const ProfSegHeader *segment)
{
    const ProfSamplesHeader *header = bytes.start;
    return bytes.size >= sizeof *header &&
           memcmp(header->magic, PROF_SAMPLES_MAGIC, sizeof header->magic) == 0 &&
           header->version == PROF_SAMPLES_VERSION &&
           (header->source == PROF_SAMPLED_BY_TIMER || header->source == PROF_SAMPLED_BY_PERF) &&
           memcmp(header->run_id, segment->run_id, sizeof header->run_id) == 0 &&
           header->node_count <= PROF_MAX_SAMPLE_NODES && header->period > 0 &&
           bytes.size == sizeof *header + header->node_count * sizeof(ProfSampleNode) +
                             header->wait_count * sizeof(ProfSampleWait) + header->text_size;
}

bool prof_samples_view_open(ProfSamplesView *view, const ProfSegmentView *segment)
{
    ProfSamplesFinder finder = prof_acquire(samples_finder);
    *view = (ProfSamplesView){0};
    if (finder)
        view->bytes = finder(segment);
    view->is_damaged =
        view->bytes.start && !is_whole(view->bytes, prof_segment_view_header(segment));
    if (!view->bytes.start || view->is_damaged)
        return false;
    view->header = view->bytes.start;
    view->nodes = (const ProfSampleNode *)(view->header + 1);
    view->waits = (const ProfSampleWait *)(view->nodes + view->header->node_count);
    view->texts = (const char *)(view->waits + view->header->wait_count);
    return true;
}

void prof_samples_view_close(ProfSamplesView *view)
{
    if (view->bytes.release)
        view->bytes.release(view->bytes.owner);
    *view = (ProfSamplesView){0};
}

bool prof_samples_view_text(ProfSamplesView *view, uint32_t offset, char text[PROF_TEXT_SIZE])
{
    if (offset >= view->header->text_size) {
        view->is_damaged = true;
        return false;
    }
    size_t rest = view->header->text_size - offset;
    size_t length = strnlen(view->texts + offset, rest < PROF_MAX_NAME ? rest : PROF_MAX_NAME);
    prof_text_copy_valid(text, PROF_TEXT_SIZE, view->texts + offset, length);
    return length > 0;
}
