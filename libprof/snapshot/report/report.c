#include "snapshot/report/report.h"

#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/variant-labels.h"
#include "snapshot/report/build-table.h"
#include "snapshot/report/call-sites.h"
#include "snapshot/report/culprit-tables.h"
#include "snapshot/report/devices.h"
#include "snapshot/report/exclusions.h"
#include "snapshot/report/fastest.h"
#include "snapshot/report/runs.h"
#include "snapshot/report/summary.h"
#include "snapshot/report/tables.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LINES_AFTER_TABLES 3

static bool has_zones(const ProfTree *tree)
{
    const ProfNode *node = tree->top;
    while (node && node->kind != PROF_KIND_ZONE)
        node = prof_node_next(node);
    return node != NULL;
}

static void write_headlines(const ProfTree *by_name, const ProfBuilds *builds, ProfPage *page)
{
    if (prof_fastest_exists(by_name) || builds->failures > 0 || builds->repeats > 0)
        prof_page_end_line(page);
    prof_fastest_write(by_name, page);
    prof_build_table_write_headline(builds, page);
}

static void write_footer(const ProfSnapshot *snapshot, const ProfTree *by_name,
                         const ProfBuilds *builds, ProfPage *page)
{
    prof_build_table_write(builds, page);
    prof_call_sites_write(snapshot, page);
    if (has_zones(by_name) && !page->options->is_brief)
        prof_runs_write_method(snapshot, page);
    prof_runs_write_losses(snapshot, page);
    if (!page->options->is_brief)
        prof_exclusions_write(snapshot, by_name, page);
}

/* The footer is written first, to a buffer, since the tables get the lines that it leaves. */
static void write_figures(const ProfSnapshot *snapshot, const ProfTree *by_path,
                          const ProfTree *by_name, const ProfBuilds *builds, ProfPage *page)
{
    const ProfReportOptions *options = page->options;
    char *text = NULL;
    size_t length = 0;
    ProfPage footer = {.out = open_memstream(&text, &length), .options = options};
    ProfTree *tallies = prof_merge_tallies(snapshot);
    if (footer.out && tallies && !options->is_brief && !prof_report_has_filter(options))
        prof_devices_write_lists(tallies, by_path, &footer);
    if (footer.out)
        write_footer(snapshot, by_name, builds, &footer);
    if (!footer.out || (ferror(footer.out) | fclose(footer.out)) || footer.has_failed || !text ||
        !tallies) {
        page->has_failed = true;
        prof_tree_unref(tallies);
        free(text);
        return;
    }
    if (options->write_findings && !options->is_brief && snapshot->tracks->node_count > 0)
        options->write_findings(snapshot, options->has_threads_apart ? NULL : by_path,
                                options->has_threads_apart ? NULL : by_name, page);
    prof_summary_write(by_path, by_name, tallies, page);
    prof_culprit_tables_write(snapshot, by_path, page);
    prof_tree_unref(tallies);
    if (!options->is_brief)
        write_headlines(by_name, builds, page);
    size_t used = page->lines + footer.lines + (options->is_brief ? 0 : LINES_AFTER_TABLES);
    size_t left = options->height > used ? options->height - used : 0;
    if (by_path->node_count > 0)
        prof_tables_write(by_path, options->height > 0 && options->top == 0 ? left : SIZE_MAX,
                          page);
    fwrite(text, 1, length, page->out);
    free(text);
}

int prof_report_write(FILE *out, const ProfSnapshot *snapshot, const ProfReportOptions *options)
{
    ProfPage page = {.out = out, .options = options};
    prof_runs_write_states(snapshot, &page);
    ProfTree *by_path = options->has_threads_apart ? prof_merge_by_track(snapshot, NULL)
                                                   : prof_merge_by_path(snapshot, NULL);
    ProfTree *by_name = by_path ? prof_merge_by_name(by_path, NULL) : NULL;
    ProfBuilds builds = {0};
    bool lists_builds = !options->is_brief && !prof_report_has_filter(options);
    bool ok = by_name && prof_variants_label(by_path) && prof_variants_label(by_name) &&
              (!lists_builds || prof_builds_collect(&builds, snapshot));
    if (ok && snapshot->tracks->node_count == 0)
        fputs("\nNothing has been recorded.\n", out);
    if (ok)
        write_figures(snapshot, by_path, by_name, &builds, &page);
    int result = ok && !page.has_failed ? 0 : -ENOMEM;
    prof_builds_clear(&builds);
    prof_tree_unref(by_name);
    prof_tree_unref(by_path);
    return result;
}

bool prof_report_wants_colour(FILE *out)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fileno(out)) && !(no_colour && *no_colour) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}
