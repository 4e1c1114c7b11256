#include "cli/commands.h"
#include "cli/outputs.h"
#include "core/source.h"

int prof_cli_report(GStrv *arguments)
{
    g_autoptr(GError) error = NULL;
    g_auto(ProfOutputs) outputs = {0};
    g_autoptr(GOptionContext) context = g_option_context_new("SOURCE…");
    g_option_context_set_summary(context,
                                 "Report everything since a program's start. A SOURCE is the pid "
                                 "or name of\na listed program, or a .profseg file.");
    prof_outputs_add_options(&outputs, context);
    if (!prof_cli_parse(context, arguments, &error) || !prof_outputs_check(&outputs, &error))
        return prof_cli_fail(error);
    if (!(*arguments)[1]) {
        prof_cli_say("report needs a pid, a program's name or a .profseg file; see prof-cli list");
        return PROF_EXIT_BAD_INPUT;
    }

    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (GStrv source = *arguments + 1; *source; source++) {
        char *path = prof_source_resolve(*source, &error);
        if (!path)
            return prof_cli_fail(error);
        g_ptr_array_add(paths, path);
    }
    if (outputs.patterns)
        return prof_outputs_save(&outputs, paths, &error) ? 0 : prof_cli_fail(error);
    g_autoptr(ProfSnapshot) snapshot = prof_source_read_segments(paths, &error);
    if (!snapshot)
        return prof_cli_fail(error);
    prof_outputs_print(&outputs, snapshot, stdout);
    return 0;
}
