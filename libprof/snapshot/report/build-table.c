#include "snapshot/report/build-table.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ROWS_ON_SCREEN 3
#define MAX_LOG_LINES_ON_SCREEN 3 /* for all rows together */
#define MAX_LOG_LINES 10          /* for each row */

static ProfShortText count_text(uint64_t count)
{
    return prof_page_format_count(count);
}

void prof_build_table_write_headline(const ProfBuilds *builds, ProfPage *page)
{
    if (builds->failures == 0 && builds->repeats == 0)
        return;
    char *text = NULL;
    prof_page_append(page, &text, "Of %s build%s", count_text(builds->count).text,
                     builds->count > 1 ? "s" : "");
    if (builds->failures > 0)
        prof_page_append(page, &text, ", %s failed", count_text(builds->failures).text);
    if (builds->repeats > 0)
        prof_page_append(page, &text, "%s %s repeated an earlier one, for %s",
                         builds->failures > 0 ? " and" : ",", count_text(builds->repeats).text,
                         prof_format_duration(builds->repeated_time).text);
    prof_page_wrap(page, "%s; see below", text ? text : "");
    free(text);
}

/* Returns how many lines it wrote. */
static size_t write_log(const char *log, size_t most, ProfPage *page)
{
    size_t lines = 0;
    for (; *log && lines < most; log += strspn(log, "\r\n"), lines++) {
        size_t length = strcspn(log, "\r\n");
        char *line = NULL;
        prof_page_append(page, &line, "%.*s", (int)length, log);
        prof_page_finish_line(page, (size_t)fprintf(page->out, "  | "), line);
        free(line);
        log += length;
    }
    return lines;
}

static void write_row(const ProfBuilds *builds, const ProfBuildRow *row, ProfPage *page)
{
    const ProfFigures *figures = row->tally->figures;
    char *text = NULL;
    prof_page_append(page, &text, "%s%s%s%s%s", row->tally->name, *row->kernels ? ": " : "",
                     row->kernels, *row->settings ? " with " : "", row->settings);
    if (builds->has_several_devices && *row->devices)
        prof_page_append(page, &text, ", for %s", row->devices);
    /* Of the two bytes of "µ", printf() would count both. */
    ProfShortText total = prof_format_duration((double)figures->total);
    int extra = strstr(total.text, "µ") != NULL;
    int used =
        fprintf(page->out, "%7s %*s   ", count_text(figures->count).text, 8 + extra, total.text);
    prof_page_finish_line(page, (size_t)(used - extra), text);
    free(text);
}

static size_t count_rows_to_show(const ProfBuilds *builds, const ProfReportOptions *options)
{
    if (options->height == 0)
        return builds->row_count;
    size_t count = 0;
    while (count < builds->row_count && count < MAX_ROWS_ON_SCREEN &&
           (builds->rows[count].has_failed || builds->rows[count].repeats > 0))
        count++;
    return count;
}

void prof_build_table_write(const ProfBuilds *builds, ProfPage *page)
{
    if (builds->row_count == 0)
        return;
    const ProfReportOptions *options = page->options;
    size_t shown = count_rows_to_show(builds, options), log_lines = MAX_LOG_LINES_ON_SCREEN;
    prof_page_end_line(page);
    prof_page_wrap(page, "Builds: %s in %s%s", count_text(builds->count).text,
                   prof_format_duration(builds->time).text,
                   shown < builds->row_count ? "; --all lists them" : "");
    if (shown > 0)
        prof_page_finish_line(page, 0, "  times    total   build");
    for (const ProfBuildRow *row = builds->rows; row < builds->rows + shown; row++) {
        write_row(builds, row, page);
        log_lines -= write_log(row->log, options->height > 0 ? log_lines : MAX_LOG_LINES, page);
    }
}
