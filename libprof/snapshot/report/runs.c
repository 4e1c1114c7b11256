#include "snapshot/report/runs.h"

#include "snapshot/output/wording.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAX_RUNS 8
#define MAX_RUNS_ON_SCREEN 4
#define MAX_LOSSES_ON_SCREEN 8

static void append_process(char **text, const ProfRun *run, ProfPage *page)
{
    if (run->rank >= 0)
        prof_page_append(page, text, " (rank %d%s%s", run->rank, *run->host ? " on " : "",
                         run->host);
    if (run->pid >= 0)
        prof_page_append(page, text, "%spid %d", run->rank >= 0 ? ", " : " (", run->pid);
    prof_page_append(page, text, "%s", run->rank >= 0 || run->pid >= 0 ? ")" : "");
}

static void write_state(const ProfRun *run, ProfPage *page)
{
    static const char *const states[] = {[PROF_RUN_RUNNING] = "running for",
                                         [PROF_RUN_EXITED] = "exited after",
                                         [PROF_RUN_DIED] = "died; its last event was at"};
    char *text = NULL;
    prof_page_append(page, &text, "%s", *run->program ? run->program : "An unnamed program");
    append_process(&text, run, page);
    if (!run->lacks_elapsed)
        prof_page_append(page, &text, ": %s %s",
                         run->lacks_state ? "recorded for" : states[run->state],
                         prof_format_duration((double)run->elapsed).text);
    else if (!run->lacks_state)
        prof_page_append(page, &text, ": %s", prof_run_state_name(run->state));
    prof_page_append(page, &text, "%s", run->generation > 0 ? " since the last reset" : "");
    if (run->sample_source != PROF_SAMPLED_NEVER)
        prof_page_append(page, &text, "; s%s", prof_sample_source_title(run->sample_source) + 1);
    prof_page_wrap(page, "%s%s", text ? text : "", run->is_paused ? "; recording is paused" : "");
    free(text);
}

void prof_runs_write_states(const ProfSnapshot *snapshot, ProfPage *page)
{
    size_t count = 0, dead = 0, most = page->options->height > 0 ? MAX_RUNS_ON_SCREEN : MAX_RUNS;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        if (count++ < most)
            write_state(run, page);
        else
            dead += run->state == PROF_RUN_DIED;
    }
    if (dead > 0)
        prof_page_wrap(page, "and %zu more, of which %zu died", count - most, dead);
    else if (count > most)
        prof_page_wrap(page, "and %zu more", count - most);
}

static void write_overhead(const ProfSnapshot *snapshot, ProfPage *page)
{
    ProfOverhead least = {0};
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        if (run->overhead.around > 0 && (!least.around || run->overhead.around < least.around))
            least = run->overhead;
    char with_instruments[32] = "";
    if (least.instruments > 0)
        snprintf(with_instruments, sizeof with_instruments, " (%u with instruments)",
                 least.around + least.instruments);
    if (least.around > 0)
        prof_page_wrap(
            page,
            "Overhead: a call adds at least %u ns to its own time, and %u ns to each enclosing "
            "zone's%s",
            least.inside, least.around, with_instruments);
}

void prof_runs_write_method(const ProfSnapshot *snapshot, ProfPage *page)
{
    bool is_known = false;
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        is_known |= run->overhead.around > 0 || run->clock != PROF_CLOCK_UNKNOWN;
    if (is_known)
        prof_page_end_line(page);
    write_overhead(snapshot, page);
    unsigned seen = 1U << PROF_CLOCK_UNKNOWN;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        if (!(seen >> run->clock & 1))
            prof_page_wrap(page, "%s", prof_clock_title(run->clock));
        seen |= 1U << run->clock;
    }
}

static void write_loss(const ProfLoss *loss, const ProfRun *process, ProfPage *page)
{
    char *text = NULL;
    prof_page_append(page, &text, "%s%s%s", prof_loss_cause_name(loss->cause),
                     loss->name ? ": " : "", loss->name ? loss->name : "");
    if (process)
        append_process(&text, process, page);
    prof_page_finish_line(page, (size_t)fprintf(page->out, "%7" PRIu64 "  ", loss->count), text);
    free(text);
}

void prof_runs_write_losses(const ProfSnapshot *snapshot, ProfPage *page)
{
    size_t rows = 0, most = page->options->height > 0 ? MAX_LOSSES_ON_SCREEN : SIZE_MAX;
    uint64_t hidden = 0;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        for (size_t i = 0; i < run->loss_count; i++) {
            if (rows == 0) {
                prof_page_end_line(page);
                prof_page_wrap(page, "Losses");
            }
            if (rows++ < most)
                write_loss(&run->losses[i], snapshot->runs->next ? run : NULL, page);
            else
                hidden += run->losses[i].count;
        }
    }
    if (rows > most)
        prof_page_wrap(page, "%7" PRIu64 "  in %zu more %s", hidden, rows - most,
                       rows - most > 1 ? "rows; --all shows them" : "row; --all shows it");
}
