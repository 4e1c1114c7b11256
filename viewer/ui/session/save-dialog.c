#include "ui/session/save-dialog.h"

#include "core/formats/export.h"
#include "core/view/columns.h"
#include "ui/common/file-dialog.h"
#include "ui/common/messages.h"

#include <glib/gi18n.h>

typedef struct {
    ProfTimedSnapshot *timed, *whole;
    ProfExport what;
    const ProfFormat *format;
    void (*finish)(GtkWidget *widget, ProfTimedSnapshot *saved);
} Save;

static ProfTimedSnapshot *snapshot_to_save(const Save *save)
{
    return save->format->needs == PROF_DETAIL_EVENTS ? save->whole : save->timed;
}

static gboolean write_file(const char *path, gpointer data, ProfJob *job, GError **error)
{
    Save *save = data;
    save->format = prof_format_for_path(path, save->format, NULL);
    save->what.snapshot = snapshot_to_save(save)->snapshot;
    save->what.job = job;
    return prof_export_save(&save->what, save->format, path, error);
}

static void on_saved(GtkWidget *widget, const char *name, gpointer data)
{
    g_autofree Save *save = data;
    g_autoptr(ProfTimedSnapshot) timed G_GNUC_UNUSED = save->timed,
                                       whole G_GNUC_UNUSED = save->whole;
    prof_history_slice_free(save->what.slice);
    uint64_t missed = save->what.traced.missed;
    ProfExcess excess = save->what.excess;
    g_autofree char *warning = name && excess.kind ? prof_excess_dup_warning(excess, name) : NULL;
    if (warning)
        prof_show_warning(widget, _("Saved, but Too Large to Open"), warning);
    else if (name && missed > 0)
        prof_show_toast(widget,
                        g_dngettext(NULL, "Saved “%s”; it lacks %s event",
                                    "Saved “%s”; it lacks %s events", missed),
                        name, prof_format_count(missed).text);
    else if (name)
        prof_show_toast(widget, _("Saved “%s”"), name);
    gboolean can_be_reopened = !excess.kind && (g_str_equal(save->format->name, "csv") ||
                                                g_str_equal(save->format->name, "prof"));
    save->finish(widget, name && can_be_reopened ? snapshot_to_save(save) : NULL);
}

void prof_ask_to_save(GtkWidget *widget, ProfSession *session, ProfTimedSnapshot *timed,
                      const char *format,
                      void (*finish)(GtkWidget *widget, ProfTimedSnapshot *saved))
{
    ProfTimedSnapshot *whole = prof_session_get_model(session)->whole;
    const char *const texts[][3] = {
        {"csv", timed == whole ? _("Save Snapshot") : _("Save Snapshot of the Range"),
         _("CSV Files")},
        {"prof", _("Save with Timeline"), _("Recordings")},
        {"trace", _("Export Trace"), _("JSON Files")},
        {"folded", _("Export Folded Stacks"), _("Folded Stacks")},
    };
    size_t which = G_N_ELEMENTS(texts) - 1;
    while (which > 0 && !g_str_equal(texts[which][0], format))
        which--;
    Save save = {prof_timed_snapshot_ref(timed),
                 prof_timed_snapshot_ref(whole),
                 {.slice = prof_history_slice_copy(prof_session_get_history(session))},
                 prof_format_by_name(texts[which][0], NULL),
                 finish};
    prof_file_dialog_run(widget, &(ProfFileRequest){.title = texts[which][1],
                                                    .filter_name = texts[which][2],
                                                    .suffix = save.format->ending + 1,
                                                    .stem = timed->snapshot->runs->program,
                                                    .error_heading = _("Snapshot Not Saved"),
                                                    .session = session,
                                                    .job_title = _("Saving…"),
                                                    .work = write_file,
                                                    .finish = on_saved,
                                                    .data = g_memdup2(&save, sizeof save)});
}
