/* `prof-cli report`: prints, saves or watches the totals of running programs or saved files. */
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/watch.h"
#include "core/discovery/source-lookup.h"

int prof_cli_report(GStrv *arguments)
{
    g_autoptr(GError) error = NULL;
    g_auto(ProfOutputs) outputs = {0};
    gboolean watches = FALSE;
    const GOptionEntry entries[] = {
        {"watch", 'w', 0, G_OPTION_ARG_NONE, &watches,
         "Keep a table up to date until the programs end", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("SOURCE…");
    g_option_context_set_summary(
        context,
        "Report everything since a program's start. A SOURCE is the pid or name of a listed\n"
        "program, a .csv, .prof or .profseg file, or a folder of them. Several are merged.");
    prof_outputs_add_options(&outputs, context);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!prof_cli_parse(context, arguments, &error) || !prof_outputs_check(&outputs, FALSE, &error))
        return prof_cli_fail(error);
    if (!(*arguments)[1]) {
        prof_cli_say("report needs a pid, a program's name or a file; see prof-cli list");
        return PROF_EXIT_BAD_INPUT;
    }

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
