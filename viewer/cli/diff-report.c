#include "cli/diff-report.h"

#include "core/base/display-format.h"

#include <inttypes.h>
#include <math.h>

static ProfShortText change_text(double change)
{
    return isnan(change)   ? (ProfShortText){"-"}
           : isinf(change) ? (ProfShortText){"from 0"}
                           : prof_format_change(change);
}

static ProfShortText figure_text(const ProfChange *change, ProfSide side, ProfDiffFigure figure,
                                 ProfScale scale)
{
    return change->sides[side].stats[figure].runs == 0
               ? (ProfShortText){"-"}
               : prof_format_amount(prof_change_figure(change, side, figure),
                                    figure == PROF_FIGURE_CALLS ? PROF_SCALE_PLAIN : scale);
}

static char *dup_noise_text(const ProfChange *change, ProfDiffFigure figure)
{
    double noise = prof_change_noise(change, figure);
    return !(change->comparable >> figure & 1) ? g_strdup("-")
           : isnan(noise)                      ? g_strdup("unknown")
           : noise >= 9                        ? g_strdup(">900%")
                                               : g_strdup_printf("±%.1f%%", 100 * noise);
}

/* Their changes follow that of the table's own figure. */
static const ProfDiffFigure other_figures[] = {PROF_FIGURE_CALLS, PROF_FIGURE_MEAN,
                                               PROF_FIGURE_TOTAL, PROF_FIGURE_P50, PROF_FIGURE_P99};

static gboolean is_shown_beside(const ProfDiff *diff, ProfDiffFigure other, ProfDiffFigure figure)
{
    gboolean is_percentile = other == PROF_FIGURE_P50 || other == PROF_FIGURE_P99;
    return other != figure && !prof_diff_rule_is_of_samples(&diff->rule) &&
           !(is_percentile && prof_diff_is_of_counters(diff));
}

static const char *title_of(ProfDiffFigure figure)
{
    return figure == PROF_FIGURE_CALLS ? "calls" : prof_figure_name(figure);
}

static GStrv dup_titles(const ProfDiff *diff, ProfDiffFigure figure)
{
    g_autoptr(GStrvBuilder) titles = g_strv_builder_new();
    g_autofree char *base = g_strconcat("base ", title_of(figure), NULL),
                    *new = g_strconcat("new ", title_of(figure), NULL);
    g_strv_builder_add_many(titles, "in a run", base, new, "change", "noise", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(other_figures); i++)
        if (is_shown_beside(diff, other_figures[i], figure))
            g_strv_builder_add(titles, title_of(other_figures[i]));
    return g_strv_builder_end(titles);
}

static ProfDiffRow *row_new(const ProfDiff *diff, const ProfChange *change, ProfDiffFigure figure)
{
    ProfScale scale = prof_scale_of(diff->unit);
    double gain = prof_change_in_a_run(change);
    g_autofree char *in_a_run = g_strconcat(gain < 0 ? "-" : "+",
                                            prof_format_amount(fabs(gain), scale).text, NULL),
                    *noise = dup_noise_text(change, figure);
    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    g_strv_builder_add_many(cells, in_a_run,
                            figure_text(change, PROF_SIDE_BASE, figure, scale).text,
                            figure_text(change, PROF_SIDE_NEW, figure, scale).text,
                            change_text(prof_change_in(change, figure)).text, noise, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(other_figures); i++)
        if (is_shown_beside(diff, other_figures[i], figure))
            g_strv_builder_add(cells, change_text(prof_change_in(change, other_figures[i])).text);
    ProfDiffRow row = {g_strv_builder_end(cells), prof_dup_printable(change->path),
                       change->old_path ? prof_dup_printable(change->old_path) : NULL, change};
    return g_memdup2(&row, sizeof row);
}

static void row_free(gpointer data)
{
    ProfDiffRow *row = data;
    g_strfreev(row->cells);
    g_free(row->path);
    g_free(row->old_path);
    g_free(row);
}

static void table_free(gpointer data)
{
    ProfDiffTable *table = data;
    g_free(table->heading);
    g_strfreev(table->titles);
    g_ptr_array_unref(table->rows);
    g_free(table);
}

static char *dup_heading(const ProfDiff *diff, ProfVerdict verdict, ProfDiffFigure figure)
{
    static const char *const headings[PROF_VERDICT_COUNT] = {
        [PROF_VERDICT_OPEN] = "Time in calls that were still open",
        [PROF_VERDICT_MORE_CALLS] = "More calls",
        [PROF_VERDICT_INCONCLUSIVE] = "Within the noise: inconclusive",
        [PROF_VERDICT_FEWER_CALLS] = "Fewer calls",
        [PROF_VERDICT_MOVED] = "Moved, and within the noise",
        [PROF_VERDICT_NEW] = "New",
        [PROF_VERDICT_GONE] = "Gone",
    };
    gboolean is_time = prof_scale_of(diff->unit) == PROF_SCALE_TIME,
             is_calls = figure == PROF_FIGURE_CALLS;
    const char *up = is_calls  ? "More calls"
                     : is_time ? "Slower"
                               : "Higher",
               *down = is_calls  ? "Fewer calls"
                       : is_time ? "Faster"
                                 : "Lower";
    if (headings[verdict])
        return g_strdup(headings[verdict]);
    if (verdict == PROF_VERDICT_REGRESSED)
        return g_strdup_printf("%s, by more than %g%%", up, 100 * diff->rule.limit);
    if (verdict == PROF_VERDICT_FELL && !diff->rule.figures && figure == PROF_FIGURE_TOTAL)
        return g_strdup_printf("%s, in fewer and larger calls", down);
    return g_strdup(verdict == PROF_VERDICT_ROSE ? up : down);
}

/* A series is in the table of its verdict. It is also listed for any open time, and for each other
 * figure of the rule that has clearly changed. */
static gboolean belongs_in(const ProfDiff *diff, const ProfChange *change, ProfVerdict verdict,
                           ProfDiffFigure figure)
{
    if (change->verdict == verdict && change->figure == figure)
        return TRUE;
    if (verdict == PROF_VERDICT_OPEN)
        return figure == PROF_FIGURE_OPEN && change->figure != figure &&
               !(diff->rule.figures >> figure & 1 &&
                 change->verdicts[figure] <= PROF_VERDICT_ROSE) &&
               (prof_change_figure(change, PROF_SIDE_BASE, figure) > 0 ||
                prof_change_figure(change, PROF_SIDE_NEW, figure) > 0);
    return diff->rule.figures >> figure & 1 && change->figure != figure &&
           change->verdicts[figure] == verdict &&
           (verdict <= PROF_VERDICT_ROSE ||
            (verdict == PROF_VERDICT_FELL && change->verdict != PROF_VERDICT_OPEN));
}

static void add_table(ProfDiffReport *report, const ProfDiff *diff, const GPtrArray *changes,
                      ProfVerdict verdict, ProfDiffFigure figure)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(row_free);
    for (guint i = 0; i < changes->len; i++)
        if (belongs_in(diff, changes->pdata[i], verdict, figure))
            g_ptr_array_add(rows, row_new(diff, changes->pdata[i], figure));
    if (rows->len == 0)
        return;
    ProfDiffTable table = {verdict, dup_heading(diff, verdict, figure), dup_titles(diff, figure),
                           g_steal_pointer(&rows)};
    gboolean has_several = (diff->rule.figures & (diff->rule.figures - 1)) != 0;
    if (has_several && figure != PROF_FIGURE_CALLS &&
        (verdict <= PROF_VERDICT_ROSE || verdict == PROF_VERDICT_INCONCLUSIVE ||
         verdict == PROF_VERDICT_FELL)) {
        g_autofree char *heading = table.heading;
        table.heading = g_strdup_printf("%s (%s)", heading, prof_figure_name(figure));
    }
    g_ptr_array_add(report->tables, g_memdup2(&table, sizeof table));
}

G_GNUC_PRINTF(2, 3) static void say(GPtrArray *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(lines, prof_dup_printable(line));
}

/* Such as "mean, max and p99 of cpu_time (ns)". */
static char *describe_figures(const ProfDiff *diff)
{
    GString *text = g_string_new(NULL);
    for (guint left = prof_diff_figures(diff); left; left &= left - 1)
        g_string_append_printf(text, "%s%s",
                               text->len == 0      ? ""
                               : left & (left - 1) ? ", "
                                                   : " and ",
                               prof_figure_name((ProfDiffFigure)g_bit_nth_lsf(left, -1)));
    if (diff->rule.metric)
        g_string_append_printf(text, " of %s",
                               prof_diff_is_of_counters(diff) ? "counters" : diff->rule.metric);
    if (prof_scale_of(diff->unit) == PROF_SCALE_PLAIN && *diff->unit &&
        !g_str_equal(diff->unit, "count"))
        g_string_append_printf(text, " (%s)", diff->unit);
    return g_string_free(text, FALSE);
}

static void add_notes(GPtrArray *notes, const ProfDiff *diff)
{
    const guint *runs = diff->runs;
    g_autofree char *figures = describe_figures(diff);
    say(notes, "Comparing the %s %s %u base %s and %u new. Noise is %s.", figures,
        diff->rule.metric ? "in" : "of", runs[PROF_SIDE_BASE],
        runs[PROF_SIDE_BASE] == 1 ? "run" : "runs", runs[PROF_SIDE_NEW],
        runs[0] + runs[1] > 2 ? "measured between the runs" : "the spread within them");
    if (runs[0] + runs[1] == 2)
        say(notes, "That misses drift: for a gate, give folders of repeated runs.");
    double processes[] = {(double)diff->processes[0] / runs[0],
                          (double)diff->processes[1] / runs[1]};
    if (processes[0] != processes[1])
        say(notes, "A run has %g processes in BASE, but %g in NEW.", processes[0], processes[1]);
    if (diff->shared_processes > 0)
        say(notes, "BASE and NEW have runs in common.");
    if (prof_diff_trims(diff))
        say(notes, "Each side's slowest third is left out.");
    for (ProfSide side = 0; side < PROF_SIDES; side++) {
        const ProfDeaths *deaths = &diff->deaths[side];
        if (diff->losses[side] > 0)
            say(notes, "Losses in %s: %" PRIu64 "; prof-cli report lists them.",
                prof_side_name(side), diff->losses[side]);
        if (deaths->died > 0)
            say(notes, "Processes in %s that died: %u of %u.", prof_side_name(side), deaths->died,
                diff->processes[side]);
        if (deaths->running > 0)
            say(notes, "Processes in %s that were still running: %u.", prof_side_name(side),
                deaths->running);
    }
}

static void add_counts(GPtrArray *lines, const ProfDiff *diff)
{
    const guint *counts = diff->verdicts;
    static const char *const rarer[PROF_VERDICT_COUNT] = {
        [PROF_VERDICT_OPEN] = "with more time still open",
        [PROF_VERDICT_MORE_CALLS] = "with more calls",
        [PROF_VERDICT_FEWER_CALLS] = "with fewer calls",
        [PROF_VERDICT_MOVED] = "only moved",
    };
    g_autoptr(GString) rest = g_string_new(NULL);
    for (ProfVerdict each = 0; each < PROF_VERDICT_COUNT; each++)
        if (rarer[each] && counts[each] > 0)
            g_string_append_printf(rest, ", %u %s", counts[each], rarer[each]);
    say(lines, "%u up, %u down, %u inconclusive, %u within the noise, %u new, %u gone%s.",
        counts[PROF_VERDICT_REGRESSED] + counts[PROF_VERDICT_ROSE], counts[PROF_VERDICT_FELL],
        counts[PROF_VERDICT_INCONCLUSIVE], counts[PROF_VERDICT_SAME], counts[PROF_VERDICT_NEW],
        counts[PROF_VERDICT_GONE], rest->str);
}

static void add_drift(GPtrArray *lines, const ProfDiff *diff)
{
    const ProfDrift *drift = &diff->drift;
    if (!drift->together)
        return;
    say(lines, "The machine probably changed: %u of the %u main zones moved together, by about %s.",
        drift->together, drift->zones, prof_format_change(drift->change).text);
    if (diff->beyond_drift > 0)
        say(lines, "Even allowing for that, %u rose by more than %g%%.", diff->beyond_drift,
            100 * diff->rule.limit);
    say(lines, "Run the two sides in turn. If it stays, look for a common cause, such as a "
               "compiler flag.");
}

/* Such a row is listed as slower beside a gain, which needs a word. */
static void add_unproven_gains(GPtrArray *lines, const ProfDiff *diff, const GPtrArray *changes)
{
    guint count = 0;
    for (guint i = 0; !diff->rule.figures && i < changes->len; i++) {
        const ProfChange *change = changes->pdata[i];
        count += change->verdict == PROF_VERDICT_REGRESSED &&
                 change->verdicts[PROF_FIGURE_TOTAL] != PROF_VERDICT_FELL &&
                 -prof_change_in(change, PROF_FIGURE_TOTAL) > diff->rule.limit;
    }
    if (count > 0)
        say(lines, "Of those up, %u fell in total, but within the noise. More runs may settle it.",
            count);
}

static void add_conclusions(GPtrArray *lines, const ProfDiff *diff, const GPtrArray *changes)
{
    add_counts(lines, diff);
    add_unproven_gains(lines, diff, changes);
    add_drift(lines, diff);
    if (isnan(diff->rule.limit) || prof_diff_fails(diff))
        return;
    if (diff->verdicts[PROF_VERDICT_MORE_CALLS] > 0 &&
        !(diff->rule.figures & (PROF_FIGURE_BIT(TOTAL) | PROF_FIGURE_BIT(CALLS))))
        say(lines, "To fail on more calls, give --stat total or --stat count.");
    if (diff->verdicts[PROF_VERDICT_OPEN] > 0 && !(diff->rule.figures & PROF_OPEN_FIGURES))
        say(lines, "To fail on time in open calls, give --stat self, --stat max or --stat open.");
}

static char *dup_outcome(const ProfDiff *diff)
{
    if (isnan(diff->rule.limit))
        return NULL;
    const ProfDeaths *base = &diff->deaths[PROF_SIDE_BASE], *new = &diff->deaths[PROF_SIDE_NEW];
    guint regressed = diff->verdicts[PROF_VERDICT_REGRESSED];
    GString *text = g_string_new(prof_diff_fails(diff) ? "Failed: " : "Passed: ");
    if (diff->has_new_deaths)
        g_string_append_printf(text, "%s died in %u of %u new %s, against %u of %u in the base%s",
                               base->died ? "more processes" : "a process", new->runs_with_deaths,
                               new->runs, new->runs == 1 ? "run" : "runs", base->runs_with_deaths,
                               base->runs, regressed ? "; and " : ".");
    if (regressed || !diff->has_new_deaths)
        g_string_append_printf(text, "%u rose by more than %g%% and more than the noise.",
                               regressed, 100 * diff->rule.limit);
    return g_string_free(text, FALSE);
}

ProfDiffReport *prof_diff_report_new(const ProfDiff *diff, const GPtrArray *changes)
{
    ProfDiffReport report = {g_ptr_array_new_with_free_func(g_free),
                             g_ptr_array_new_with_free_func(table_free),
                             g_ptr_array_new_with_free_func(g_free), dup_outcome(diff)};
    add_notes(report.notes, diff);
    for (ProfVerdict verdict = 0; verdict < PROF_VERDICT_SAME; verdict++)
        for (ProfDiffFigure figure = 0; figure < PROF_FIGURES; figure++)
            add_table(&report, diff, changes, verdict, figure);
    add_conclusions(report.conclusions, diff, changes);
    return g_memdup2(&report, sizeof report);
}

void prof_diff_report_free(ProfDiffReport *report)
{
    g_ptr_array_unref(report->notes);
    g_ptr_array_unref(report->tables);
    g_ptr_array_unref(report->conclusions);
    g_free(report->outcome);
    g_free(report);
}
