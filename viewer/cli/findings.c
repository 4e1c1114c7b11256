/* `prof-cli findings`: says what is wrong with running programs or saved files. */
#include "cli/findings.h"

#include "cli/commands.h"
#include "core/base/json-writer.h"
#include "core/base/terminal.h"
#include "core/discovery/source-lookup.h"
#include "core/findings/findings.h"
#include "core/formats/load.h"

#include <math.h>
#include <unistd.h>

#define IN_REPORT 3
#define INDENT 3

static void write_text(const GPtrArray *findings, guint most, ProfPage *page)
{
    if (findings->len == 0)
        prof_page_wrap(page,
                       "No findings: nothing that libprof looks for takes much of this time.");
    for (guint i = 0; i < MIN(findings->len, most); i++) {
        const ProfFinding *finding = findings->pdata[i];
        if (isnan(finding->at_stake))
            prof_page_wrap(page, "%u. %s [%s]", i + 1, finding->title, finding->id);
        else
            prof_page_wrap(page, "%u. %s: %s at stake [%s]", i + 1, finding->title,
                           prof_format_duration(finding->at_stake).text, finding->id);
        prof_page_wrap_indented(page, INDENT, finding->evidence);
        prof_page_wrap_indented(page, INDENT, finding->advice);
    }
    if (findings->len > most)
        prof_page_wrap(page, "%u more; prof-cli findings lists them all", findings->len - most);
}

void prof_findings_write_first(const ProfSnapshot *snapshot, const ProfTree *by_path,
                               const ProfTree *by_name, ProfPage *page)
{
    g_autoptr(GPtrArray) findings = prof_findings_list(
        (ProfAnalyses){.snapshot = snapshot, .by_path = by_path, .by_name = by_name});
    prof_page_end_line(page);
    write_text(findings, IN_REPORT, page);
}

static void print_json(const GPtrArray *findings)
{
    g_autoptr(ProfJson) json = prof_json_new(stdout, findings->len > 0);
    prof_json_begin_array(json, NULL);
    for (guint i = 0; i < findings->len; i++) {
        const ProfFinding *finding = findings->pdata[i];
        prof_json_begin_object(json, NULL);
        prof_json_text(json, "id", finding->id);
        prof_json_text(json, "track", finding->track);
        prof_json_text(json, "path", finding->path);
        if (isnan(finding->at_stake))
            prof_json_number(json, "at_stake_ns", NAN);
        else
            prof_json_count(json, "at_stake_ns", (uint64_t)fmin(finding->at_stake, 9e18));
        prof_json_text(json, "evidence", finding->evidence);
        prof_json_text(json, "advice", finding->advice);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    if (findings->len == 0)
        putchar('\n');
}

int prof_cli_findings(GStrv *arguments)
{
    g_autoptr(GError) error = NULL;
    gboolean wants_json = FALSE;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &wants_json, "Print a JSON array", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("SOURCE…");
    g_option_context_set_summary(context, "Say what is wrong, with the most time at stake first. A "
                                          "SOURCE is as for prof-cli report.");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!prof_cli_parse(context, arguments, &error))
        return prof_cli_fail(error);
    if (!(*arguments)[1]) {
        prof_cli_say("findings needs a pid, a program's name or a file; see prof-cli list");
        return PROF_EXIT_BAD_INPUT;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free),
                         notices = g_ptr_array_new_with_free_func(g_free);
    for (GStrv source = *arguments + 1; *source; source++)
        if (!prof_lookup_add_paths(*source, paths, &error))
            return prof_cli_fail(error);
    g_autoptr(ProfSnapshot) snapshot = prof_load_sources(
        paths, &(ProfLoadOptions){.merges_runs = prof_sources_are_many(paths), .notices = notices},
        &error);
    if (!snapshot)
        return prof_cli_fail(error);
    prof_cli_say_notices(notices);

    g_autoptr(GPtrArray) findings = prof_findings_list((ProfAnalyses){.snapshot = snapshot});
    ProfReportOptions options = {
        .width = isatty(STDOUT_FILENO) ? prof_terminal_size(STDOUT_FILENO).columns : 0};
    if (wants_json)
        print_json(findings);
    else
        write_text(findings, G_MAXUINT, &(ProfPage){.out = stdout, .options = &options});
    return 0;
}
