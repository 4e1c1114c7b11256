/* `prof-cli diff`: parses the rule of the comparison, loads the two sets of runs, and gives the
 * exit status. */
#include "cli/commands.h"
#include "cli/diff-formats.h"
#include "core/diff/repeats.h"

#include <math.h>
#include <unistd.h>

#define EXIT_REGRESSED 1
#define FIGURE_NAMES "mean, total, count, self, max, p50, p99, p999 or open"

typedef struct {
    char *limit, *min_time, *metric, *format;
    GStrv figures, patterns;
    gboolean shows_all;
} Options;

static void options_clear(Options *options)
{
    g_free(options->limit);
    g_free(options->metric);
    g_free(options->format);
    g_strfreev(options->figures);
    g_free(options->min_time);
    g_strfreev(options->patterns);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

typedef struct {
    const char *word;
    double value;
} Choice;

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

static gboolean read_figures(GStrv names, guint *figures)
{
    for (GStrv name = names; name && *name; name++) {
        ProfDiffFigure figure = 0;
        while (figure < PROF_FIGURE_TIME &&
               g_ascii_strcasecmp(prof_figure_name(figure), *name) != 0)
            figure++;
        if (figure == PROF_FIGURE_TIME) {
            prof_cli_say("--stat takes " FIGURE_NAMES ", not “%s”", *name);
            return FALSE;
        }
        *figures |= 1U << figure;
    }
    return TRUE;
}

static gboolean read_rule(const Options *options, ProfDiffRule *rule)
{
    static const Choice percent[] = {{"", 0.01}, {"%", 0.01}, {0}};
    static const Choice times[] = {{"", 1},     {"ns", 1},  {"us", 1e3}, {"µs", 1e3},
                                   {"ms", 1e6}, {"s", 1e9}, {0}};
    *rule =
        (ProfDiffRule){.limit = options->limit ? read_amount(options->limit, percent) : NAN,
                       .min_time = options->min_time ? read_amount(options->min_time, times) : 0,
                       .patterns = options->patterns,
                       .metric = options->metric};
    if (options->limit && isnan(rule->limit))
        prof_cli_say("--fail-above takes a percentage of 0 or more, such as 10 or 2.5, not “%s”",
                     options->limit);
    else if (isnan(rule->min_time))
        prof_cli_say("--min-time takes a time such as 500us, 2ms or 1.5s, not “%s”",
                     options->min_time);
    else
        return read_figures(options->figures, &rule->figures);
    return FALSE;
}

typedef void (*Printer)(const ProfDiff *diff, const GPtrArray *changes);

static Printer read_format(const char *name, gboolean shows_all)
{
    if (!name || g_ascii_strcasecmp(name, "text") == 0)
        return shows_all || !isatty(STDOUT_FILENO) ? prof_diff_print_text : prof_diff_print_fitted;
    if (g_ascii_strcasecmp(name, "json") == 0)
        return prof_diff_print_json;
    if (g_ascii_strcasecmp(name, "markdown") == 0)
        return prof_diff_print_markdown;
    prof_cli_say("The format of a diff is text, json or markdown, not “%s”", name);
    return NULL;
}

int prof_cli_diff(GStrv *arguments)
{
    g_autoptr(GError) error = NULL;
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"fail-above", 0, 0, G_OPTION_ARG_STRING, &options.limit,
         "Exit with 1 if a figure rose by more than this and the noise, or new runs died",
         "PERCENT"},
        {"stat", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.figures,
         FIGURE_NAMES "; may be repeated", "FIGURE"},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &options.metric,
         "time (the default), cpu_time, bytes, value for counters, or any other", "NAME"},
        {"format", 'f', 0, G_OPTION_ARG_STRING, &options.format,
         "text (the default), json or markdown", "FORMAT"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.patterns,
         "Only the paths or names that match; may be repeated", "GLOB"},
        {"min-time", 0, 0, G_OPTION_ARG_FILENAME, &options.min_time,
         "Only what takes this long in all in a run, such as 2ms", "T"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &options.shows_all,
         "Print every row and column on a terminal too", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("BASE NEW");
    g_option_context_set_summary(
        context,
        "List what got slower, faster, new or gone. BASE and NEW are sources, or\n"
        "folders of repeated runs, between which the noise is then measured.\n"
        "Without --stat the mean is judged, but fewer and larger calls pass if their total fell.");
    g_option_context_add_main_entries(context, entries, NULL);
    ProfDiffRule rule;
    if (!prof_cli_parse(context, arguments, &error))
        return prof_cli_fail(error);
    Printer print = read_format(options.format, options.shows_all);
    if (!print || !read_rule(&options, &rule))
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
    if (!changes)
        return prof_cli_fail(error);
    print(diff, changes);
    return prof_diff_fails(diff) ? EXIT_REGRESSED : 0;
}
