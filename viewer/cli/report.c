/* `prof-cli report`: prints, saves or watches the totals of running programs or saved files. */
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/sample.h"
#include "cli/watch.h"
#include "core/discovery/source-lookup.h"

#define MAX_SAMPLE_SECONDS 86400

static int report_samples(const ProfOutputs *outputs, const char *const *sources, const char *time,
                          gboolean watches)
{
    char *end;
    double seconds = g_ascii_strtod(time, &end);
    g_autoptr(GError) error = NULL;
    if (*end || !(seconds > 0 && seconds <= MAX_SAMPLE_SECONDS))
        prof_cli_say("--sample takes a number of seconds, over 0 and up to %d, but got “%s”",
                     MAX_SAMPLE_SECONDS, time);
    else if (sources[1] || watches)
        prof_cli_say("--sample takes one program, and does not go with --watch");
    else
        return prof_sample(outputs, *sources, seconds, &error) ? 0 : prof_cli_fail(error);
    return PROF_EXIT_BAD_INPUT;
}

int prof_cli_report(GStrv *arguments)
{
    g_autoptr(GError) error = NULL;
    g_auto(ProfOutputs) outputs = {0};
    gboolean watches = FALSE;
    g_autofree char *sample_time = NULL;
    const GOptionEntry entries[] = {
        {"watch", 'w', 0, G_OPTION_ARG_NONE, &watches,
         "Keep a table up to date until the programs end", NULL},
        {"sample", 0, 0, G_OPTION_ARG_STRING, &sample_time,
         "Sample the stacks of a running program, or any pid, and report on that time", "SECONDS"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("SOURCE…");
    g_option_context_set_summary(
        context,
        "Report everything since a program's start. A SOURCE is the pid or name of a listed\n"
        "program, a .csv, .prof or .profseg file, a folder of them, a Chrome trace or "
        "folded\nstacks. Several are merged.");
    prof_outputs_add_options(&outputs, context);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!prof_cli_parse(context, arguments, &error) || !prof_outputs_check(&outputs, FALSE, &error))
        return prof_cli_fail(error);
    if (!(*arguments)[1]) {
        prof_cli_say("report needs a pid, a program's name or a file; see prof-cli list");
        return PROF_EXIT_BAD_INPUT;
    }

    if (sample_time)
        return report_samples(&outputs, (const char *const *)*arguments + 1, sample_time, watches);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (GStrv source = *arguments + 1; *source; source++)
        if (!prof_lookup_add_paths(*source, paths, &error))
            return prof_cli_fail(error);
    gboolean ok = watches ? prof_watch(&outputs, paths, &error)
                  : outputs.patterns
                      ? prof_outputs_save(&outputs, paths, PROF_DETAIL_EVENTS, &error)
                      : prof_outputs_print(&outputs, paths, &error);
    return ok ? 0 : prof_cli_fail(error);
}
