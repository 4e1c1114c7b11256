/* `prof-cli diff`: parses the rule of the comparison, and prints what changed between two sets of
 * runs. */
#include "cli/commands.h"
#include "core/base/display-format.h"
#include "core/diff/repeats.h"
#include "snapshot/output/wording.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define EXIT_REGRESSED 1

typedef struct {
    char *limit, *statistic, *min_time;
    GStrv patterns;
} Options;

static void options_clear(Options *options)
{
    g_free(options->limit);
    g_free(options->statistic);
    g_free(options->min_time);
    g_strfreev(options->patterns);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

typedef struct {
    const char *word;
    double value;
} Choice;

static const Choice statistics[] = {{"mean", PROF_STAT_MEAN},
                                    {"total", PROF_STAT_TOTAL},
                                    {"count", PROF_STAT_CALLS},
                                    {"p99", PROF_STAT_P99},
                                    {0}};

static double look_up_choice(const Choice *choices, const char *word)
{
    while (choices->word && g_ascii_strcasecmp(choices->word, word) != 0)
        choices++;
    return choices->word ? choices->value : NAN;
}

/* Parses a number and one of `units` after it. NaN if the text is anything else. */
static double read_amount(const char *text, const Choice *units)
{
    char *unit;
    double amount = g_ascii_strtod(text, &unit);
    return unit > text && amount >= 0 && isfinite(amount)
               ? amount * look_up_choice(units, unit + (*unit == ' '))
               : NAN;
}

static gboolean read_rule(const Options *options, ProfDiffRule *rule)
{
    static const Choice percent[] = {{"", 0.01}, {"%", 0.01}, {0}};
    static const Choice times[] = {{"", 1},     {"ns", 1},  {"us", 1e3}, {"µs", 1e3},
                                   {"ms", 1e6}, {"s", 1e9}, {0}};
    double statistic = look_up_choice(statistics, options->statistic ? options->statistic : "mean");
    *rule = (ProfDiffRule){isnan(statistic) ? PROF_STAT_MEAN : (ProfStatistic)statistic,
                           options->limit ? read_amount(options->limit, percent) : NAN,
                           options->min_time ? read_amount(options->min_time, times) : 0,
                           options->patterns};
    if (isnan(statistic))
        prof_cli_say("--stat takes mean, total, count or p99, not “%s”", options->statistic);
    else if (options->limit && isnan(rule->limit))
        prof_cli_say("--fail-above takes a percentage of 0 or more, such as 10 or 2.5, not “%s”",
                     options->limit);
    else if (isnan(rule->min_time))
        prof_cli_say("--min-time takes a time such as 500us, 2ms or 1.5s, not “%s”",
                     options->min_time);
    else
        return TRUE;
    return FALSE;
}

static const char *statistic_name(ProfStatistic statistic)
{
    const Choice *choice = statistics;
    while (choice->value != statistic)
        choice++;
    return choice->word;
}

static void print_cell(const char *text)
{
    printf("%*s%s", (int)MAX(10 - g_utf8_strlen(text, -1), 1), "", text);
}

static ProfShortText change_text(double change)
{
    return isnan(change)   ? (ProfShortText){"-"}
           : isinf(change) ? (ProfShortText){"from 0"}
                           : prof_format_change(change);
}

static ProfShortText figure_text(const ProfRunStats *stats, ProfStatistic statistic)
{
    return stats->runs == 0
               ? (ProfShortText){"-"}
               : prof_format_amount(stats->mean, statistic == PROF_STAT_CALLS ? PROF_SCALE_PLAIN
                                                                              : PROF_SCALE_TIME);
}

static void print_change(const ProfChange *change, ProfStatistic statistic)
{
    const ProfDiffSide *base = &change->sides[PROF_SIDE_BASE], *new = &change->sides[PROF_SIDE_NEW];
    g_autofree char *time = g_strconcat(change->time_change < 0 ? "-" : "+",
                                        prof_format_duration(fabs(change->time_change)).text, NULL);
    g_autofree char *noise = change->verdict >= PROF_VERDICT_NEW ? g_strdup("-")
                             : isnan(change->noise)              ? g_strdup("unknown")
                             : change->noise >= 9                ? g_strdup(">900%")
                                                  : g_strdup_printf("±%.1f%%", 100 * change->noise);
    print_cell(time);
    print_cell(figure_text(&base->stats[PROF_FIGURE_CHOSEN], statistic).text);
    print_cell(figure_text(&new->stats[PROF_FIGURE_CHOSEN], statistic).text);
    print_cell(change_text(prof_change_in(change, PROF_FIGURE_CHOSEN)).text);
    print_cell(noise);
    if (statistic != PROF_STAT_MEAN)
        print_cell(change_text(prof_change_in(change, PROF_FIGURE_MEAN)).text);
    print_cell(change_text(prof_change_in(change, PROF_FIGURE_P50)).text);
    if (statistic != PROF_STAT_P99)
        print_cell(change_text(prof_change_in(change, PROF_FIGURE_P99)).text);
    g_autofree char *both =
        change->old_path ? g_strdup_printf("%s (was %s)", change->path, change->old_path) : NULL;
    g_autofree char *path = prof_dup_printable(both ? both : change->path);
    if (change->kind == PROF_KIND_ZONE)
        printf("   %s\n", path);
    else
        printf("   %s [%s]\n", path, prof_kind_name(change->kind));
}

static void print_heading(ProfVerdict verdict, const ProfDiffRule *rule)
{
    gboolean counts = rule->statistic == PROF_STAT_CALLS;
    const char *more = counts ? "More calls" : "Slower";
    if (verdict == PROF_VERDICT_REGRESSED)
        printf("\n%s, by more than %g%%\n", more, 100 * rule->limit);
    else
        printf("\n%s\n", verdict == PROF_VERDICT_ROSE ? more
                         : verdict == PROF_VERDICT_INCONCLUSIVE
                             ? "Rose, but within the noise: inconclusive"
                         : verdict == PROF_VERDICT_FELL ? (counts ? "Fewer calls" : "Faster")
                         : verdict == PROF_VERDICT_NEW  ? "New"
                                                        : "Gone");
    const char *const titles[] = {"in a run", "base", "new", "change",
                                  "noise",    "mean", "p50", "p99"};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (!g_str_equal(titles[i], statistic_name(rule->statistic)))
            print_cell(titles[i]);
    puts("   path");
}

static void print_sides(const ProfDiff *diff)
{
    const guint *runs = diff->runs;
    printf("Comparing the %s of %u base %s and %u new. Noise is %s.\n",
           statistic_name(diff->rule.statistic), runs[PROF_SIDE_BASE],
           runs[PROF_SIDE_BASE] == 1 ? "run" : "runs", runs[PROF_SIDE_NEW],
           runs[0] + runs[1] > 2 ? "measured between the runs"
                                 : "the spread within them, which misses drift:\nfor a gate, give "
                                   "folders of repeated runs");
    double processes[] = {(double)diff->processes[0] / runs[0],
                          (double)diff->processes[1] / runs[1]};
    if (processes[0] != processes[1])
        printf("A run has %g processes in BASE, but %g in NEW.\n", processes[0], processes[1]);
    if (diff->shared_processes > 0)
        puts("BASE and NEW have runs in common.");
    if (prof_diff_trims(diff))
        puts("Each side's slowest third is left out.");
    for (ProfSide side = 0; side < PROF_SIDES; side++) {
        const char *name = side == PROF_SIDE_BASE ? "BASE" : "NEW";
        if (diff->losses[side] > 0)
            printf("Losses in %s: %" PRIu64 "; prof-cli report lists them.\n", name,
                   diff->losses[side]);
        if (diff->unfinished[side] > 0)
            printf("Processes in %s that died or were still running: %u.\n", name,
                   diff->unfinished[side]);
    }
}

static int print_changes(const ProfDiff *diff, const GPtrArray *changes)
{
    guint counts[PROF_VERDICT_COUNT] = {0};
    print_sides(diff);
    for (guint i = 0; i < changes->len; i++) {
        const ProfChange *change = changes->pdata[i];
        if (counts[change->verdict]++ == 0 && change->verdict != PROF_VERDICT_SAME)
            print_heading(change->verdict, &diff->rule);
        if (change->verdict != PROF_VERDICT_SAME)
            print_change(change, diff->rule.statistic);
    }
    guint regressed = counts[PROF_VERDICT_REGRESSED];
    printf("\n%u up, %u down, %u inconclusive, %u within the noise, %u new, %u gone.\n",
           regressed + counts[PROF_VERDICT_ROSE], counts[PROF_VERDICT_FELL],
           counts[PROF_VERDICT_INCONCLUSIVE], counts[PROF_VERDICT_SAME], counts[PROF_VERDICT_NEW],
           counts[PROF_VERDICT_GONE]);
    if (!isnan(diff->rule.limit))
        printf("%s: %u rose by more than %g%% and more than the noise.\n",
               regressed ? "Failed" : "Passed", regressed, 100 * diff->rule.limit);
    return regressed ? EXIT_REGRESSED : 0;
}

int prof_cli_diff(GStrv *arguments)
{
    g_autoptr(GError) error = NULL;
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"fail-above", 0, 0, G_OPTION_ARG_STRING, &options.limit,
         "Exit with 1 if a figure rose by more than this, and more than the noise", "PERCENT"},
        {"stat", 0, 0, G_OPTION_ARG_STRING, &options.statistic,
         "mean (the default), total, count or p99", "FIGURE"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.patterns,
         "Only the paths or names that match; may be repeated", "GLOB"},
        {"min-time", 0, 0, G_OPTION_ARG_FILENAME, &options.min_time,
         "Only what takes this long in all in a run, such as 2ms", "T"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("BASE NEW");
    g_option_context_set_summary(
        context, "List what got slower, faster, new or gone. BASE and NEW are sources, or\n"
                 "folders of repeated runs, between which the noise is then measured.");
    g_option_context_add_main_entries(context, entries, NULL);
    ProfDiffRule rule;
    if (!prof_cli_parse(context, arguments, &error))
        return prof_cli_fail(error);
    if (!read_rule(&options, &rule))
        return PROF_EXIT_BAD_INPUT;
    if (g_strv_length(*arguments) != 1 + PROF_SIDES) {
        prof_cli_say("diff needs two sources or folders: prof-cli diff BASE NEW");
        return PROF_EXIT_BAD_INPUT;
    }

    g_autoptr(ProfDiff) diff = prof_diff_new(rule);
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    for (ProfSide side = 0; side < PROF_SIDES; side++)
        if (!prof_diff_add_source(diff, side, (*arguments)[1 + side], notices, &error))
            return prof_cli_fail(error);
    prof_cli_say_notices(notices);
    g_autoptr(GPtrArray) changes = prof_diff_judge(diff, &error);
    return changes ? print_changes(diff, changes) : prof_cli_fail(error);
}
