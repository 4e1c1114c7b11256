#include "ui/summary/findings-list.h"

#include "ui/common/jump.h"
#include "ui/common/labels.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    GtkLabel *title, *at_stake, *evidence, *advice, *link;
} Row;

struct _ProfFindingsList {
    AdwBin parent_instance;
    GtkListBox *box;
    ProfSession *session;
    GPtrArray *findings; /* (element-type ProfFinding) one for each row */
};

G_DEFINE_FINAL_TYPE(ProfFindingsList, prof_findings_list, ADW_TYPE_BIN)

/* A file with no timeline has the evidence in another view. */
static ProfEvidence evidence_of(ProfFindingsList *self, const ProfFinding *finding)
{
    if (finding->shown < PROF_EVIDENCE_ON_TIMELINE || prof_session_has_timeline(self->session))
        return finding->shown;
    return finding->shown == PROF_EVIDENCE_AT_SLOWEST_CALL ? PROF_EVIDENCE_IN_HISTOGRAM
           : prof_kind_is_tally(finding->kind)             ? PROF_EVIDENCE_IN_DEVICE_FACTS
                                                           : PROF_EVIDENCE_IN_TREE;
}

static const struct {
    const char *action, *target, *text;
} places[] = {
    [PROF_EVIDENCE_IN_TREE] = {"session.page", "overview", N_("Show in the tree")},
    [PROF_EVIDENCE_IN_HISTOGRAM] = {"session.reveal", "selection", N_("Show its histogram")},
    [PROF_EVIDENCE_IN_DEVICE_FACTS] = {"session.reveal", "facts", N_("Show the device’s figures")},
    [PROF_EVIDENCE_IN_BUILDS] = {"session.reveal", "builds", N_("Show the builds")},
    [PROF_EVIDENCE_ON_TIMELINE] = {"session.page", "timeline", N_("Show the timeline")},
    [PROF_EVIDENCE_AT_SLOWEST_CALL] = {NULL, NULL, N_("Show the slowest call")},
};

static void on_activated(ProfFindingsList *self, GtkListBoxRow *row)
{
    const ProfFinding *finding = self->findings->pdata[gtk_list_box_row_get_index(row)];
    ProfEvidence evidence = evidence_of(self, finding);
    ProfViewNode *subject =
        prof_view_nodes_find_subject(prof_session_get_view_nodes(self->session), finding);
    if (!places[evidence].action) {
        prof_jump_to_max(GTK_WIDGET(self), self->session, subject);
        return;
    }
    ProfSession *session = self->session;
    gtk_widget_activate_action(GTK_WIDGET(self), places[evidence].action, "s",
                               places[evidence].target);
    if (subject)
        prof_session_select(session, subject);
}

static GtkLabel *append_label(GtkWidget *box, const char *style_class, gboolean wraps)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "yalign", 0.0, "wrap", wraps,
                                    "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand", wraps,
                                    "max-width-chars", wraps ? 40 : -1, NULL);
    gtk_widget_add_css_class(label, style_class);
    gtk_box_append(GTK_BOX(box), label);
    return GTK_LABEL(label);
}

static Row *obtain_row(ProfFindingsList *self, guint position)
{
    GtkListBoxRow *existing = gtk_list_box_get_row_at_index(self->box, (int)position);
    if (existing)
        return g_object_get_data(G_OBJECT(existing), "labels");
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3),
              *top = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12),
              *bottom = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    Row *row = g_new(Row, 1);
    gtk_box_append(GTK_BOX(box), top);
    row->title = append_label(top, "heading", TRUE);
    row->at_stake = append_label(top, "at-stake", FALSE);
    gtk_widget_set_tooltip_text(GTK_WIDGET(row->at_stake),
                                _("The most wall time that a fix could save"));
    row->evidence = append_label(box, "numeric", TRUE);
    gtk_box_append(GTK_BOX(box), bottom);
    row->advice = append_label(bottom, "advice", TRUE);
    row->link = append_label(bottom, "evidence-link", FALSE);
    gtk_label_set_yalign(row->link, 1);
    gtk_list_box_append(self->box, box);
    g_object_set_data_full(G_OBJECT(gtk_widget_get_parent(box)), "labels", row, g_free);
    return row;
}

static void show_row(ProfFindingsList *self, const Row *row, const ProfFinding *finding)
{
    gboolean is_fault = isnan(finding->at_stake);
    g_autofree char *at_stake =
        is_fault ? g_strdup(_("Fault"))
                 : g_strdup_printf(_("%s at stake"), prof_format_duration(finding->at_stake).text);
    g_autofree char *link = g_strconcat(_(places[evidence_of(self, finding)].text), " ›", NULL);
    gtk_label_set_text(row->title, finding->title);
    gtk_label_set_text(row->at_stake, at_stake);
    (is_fault ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(row->at_stake),
                                                                        "error");
    prof_show_sentences(row->evidence, finding->evidence);
    gtk_label_set_text(row->advice, finding->advice);
    gtk_label_set_text(row->link, link);
}

static gboolean are_alike(gconstpointer first, gconstpointer second)
{
    const ProfFinding *a = first, *b = second;
    return a->title == b->title && g_str_equal(a->track, b->track) && g_str_equal(a->path, b->path);
}

guint prof_findings_list_show(ProfFindingsList *self, ProfSession *session, gboolean holds)
{
    self->session = session;
    const GPtrArray *latest = prof_session_get_model(session)->findings;
    if (!holds)
        g_ptr_array_set_size(self->findings, 0);
    for (guint i = 0, position; i < latest->len; i++) {
        ProfFinding *finding = prof_finding_ref(latest->pdata[i]);
        if (holds &&
            g_ptr_array_find_with_equal_func(self->findings, finding, are_alike, &position)) {
            prof_finding_unref(self->findings->pdata[position]);
            self->findings->pdata[position] = finding;
        } else {
            g_ptr_array_add(self->findings, finding);
        }
    }
    guint count = self->findings->len;
    for (guint i = 0; i < count; i++)
        show_row(self, obtain_row(self, i), self->findings->pdata[i]);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->box, (int)count));)
        gtk_list_box_remove(self->box, GTK_WIDGET(row));
    gtk_widget_set_visible(GTK_WIDGET(self), count > 0);
    return count;
}

static void prof_findings_list_finalize(GObject *object)
{
    g_ptr_array_unref(PROF_FINDINGS_LIST(object)->findings);
    G_OBJECT_CLASS(prof_findings_list_parent_class)->finalize(object);
}

static void prof_findings_list_class_init(ProfFindingsListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_findings_list_finalize;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "findings");
}

static void prof_findings_list_init(ProfFindingsList *self)
{
    self->findings = g_ptr_array_new_with_free_func(prof_finding_unref);
    self->box = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->box), "boxed-list");
    g_signal_connect_swapped(self->box, "row-activated", G_CALLBACK(on_activated), self);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->box));
}
