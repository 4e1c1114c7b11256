#include "ui/details/calls-list.h"

#include "core/view/columns.h"
#include "core/view/command-text.h"
#include "core/view/display-text.h"
#include "core/view/wait-text.h"
#include "ui/common/bar.h"
#include "ui/common/jump.h"
#include "ui/common/labels.h"

#include <glib/gi18n.h>

typedef struct {
    GtkWidget *row;
    GtkInscription *began, *duration, *note;
    GtkLabel *states;
    ProfBar *bar;
} Row;

struct _ProfCallsList {
    AdwBin parent_instance;
    GtkListBox *list;
    Row rows[PROF_LATEST_CALLS];
    ProfCall calls[PROF_LATEST_CALLS];
    ProfSession *session;
};

G_DEFINE_FINAL_TYPE(ProfCallsList, prof_calls_list, ADW_TYPE_BIN)

static GtkInscription *append_text(GtkWidget *box, guint chars, float alignment, const char *style)
{
    GtkInscription *text =
        g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", chars, "xalign", alignment, "css-classes",
                     (const char *[]){style, NULL}, NULL);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(text));
    return text;
}

static void build_row(ProfCallsList *self, Row *row)
{
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6),
              *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    row->began = append_text(line, 9, 0, "dim-label");
    row->bar = PROF_BAR(prof_bar_new("call"));
    gtk_widget_set_hexpand(GTK_WIDGET(row->bar), TRUE);
    gtk_box_append(GTK_BOX(line), GTK_WIDGET(row->bar));
    row->duration = append_text(line, 9, 1, NULL);
    gtk_box_append(GTK_BOX(box), line);
    row->note = append_text(box, 0, 0, "note");
    gtk_inscription_set_text_overflow(row->note, GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
    row->states =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "max-width-chars", 1, "visible",
                     FALSE, "css-classes", (const char *[]){"states", "dim-label", NULL}, NULL);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(row->states));
    row->row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
    gtk_accessible_update_relation(GTK_ACCESSIBLE(row->row), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                   row->duration, NULL, -1);
    gtk_list_box_append(self->list, row->row);
}

static void show_command_tooltip(const Row *row, const ProfCall *call, const ProfNode *node)
{
    g_autofree char *command = prof_text_of_command(call, node),
                    *site = prof_text_of_site(call, TRUE);
    g_autofree char *text = *command ? g_strjoin("\n", command, site, NULL) : NULL;
    if (g_strcmp0(text, gtk_widget_get_tooltip_text(row->row)) != 0)
        gtk_widget_set_tooltip_text(row->row, text);
}

static void show_row(const Row *row, const ProfCall *call, const ProfNode *node)
{
    prof_show_figure(row->began, prof_format_timestamp(call->begin, 3).text);
    prof_show_figure(row->duration, prof_text_of_amount(call).text);
    g_autofree char *note =
        call->state == PROF_CALL_BEFORE_VIEWER ? g_strdup(_("From before the viewer attached"))
        : call->state == PROF_CALL_NOT_SEEN    ? g_strdup(_("Among the missed events"))
        : *call->note                          ? prof_dup_printable(call->note)
                                               : prof_text_of_command_briefly(call, node);
    gtk_widget_set_visible(GTK_WIDGET(row->note), note != NULL);
    if (g_strcmp0(note, gtk_inscription_get_text(row->note)) != 0) {
        gtk_inscription_set_text(row->note, note);
        gtk_widget_set_tooltip_text(GTK_WIDGET(row->note), prof_call_has_queue(call) ? NULL : note);
    }
    if (prof_call_has_queue(call))
        gtk_widget_add_css_class(GTK_WIDGET(row->note), "dim-label");
    else
        gtk_widget_remove_css_class(GTK_WIDGET(row->note), "dim-label");
    show_command_tooltip(row, call, node);
}

static guint show_calls(ProfCallsList *self, ProfSession *session, const ProfViewNode *view_node,
                        guint count)
{
    self->session = session;
    double least = 0, most = 0;
    for (guint i = 0; i < count; i++) {
        least = MIN(least, self->calls[i].amount);
        most = MAX(most, self->calls[i].amount);
    }
    for (guint i = 0; i < count; i++) {
        Row *row = &self->rows[i];
        if (!row->row)
            build_row(self, row);
        show_row(row, &self->calls[i], view_node->node);
        prof_bar_set(row->bar, view_node,
                     most > least ? (self->calls[i].amount - least) / (most - least) : 0);
    }
    for (guint i = 0; i < PROF_LATEST_CALLS && self->rows[i].row; i++)
        gtk_widget_set_visible(self->rows[i].row, i < count);
    return count;
}

guint prof_calls_list_show_latest(ProfCallsList *self, ProfSession *session,
                                  const ProfViewNode *view_node)
{
    return show_calls(self, session, view_node,
                      prof_calls_get_latest(prof_session_get_history(session), view_node->node,
                                            prof_session_get_interval(session), self->calls));
}

static void show_states(const Row *row, ProfHistory *history, const ProfCall *call)
{
    g_autofree char *states = prof_text_of_call_states(history, call);
    gtk_label_set_label(row->states, states ? states : "");
    gtk_widget_set_visible(GTK_WIDGET(row->states), states != NULL);
}

guint prof_calls_list_show_slowest(ProfCallsList *self, ProfSession *session,
                                   const ProfViewNode *view_node)
{
    if (!prof_can_jump_from(view_node))
        return show_calls(self, session, view_node, 0);
    ProfHistory *history = prof_session_get_history(session);
    const ProfViewModel *model = prof_session_get_model(session);
    const ProfFigures *figures = view_node->node->figures;
    guint count = prof_calls_get_slowest(history, view_node->node,
                                         prof_session_get_interval(session), self->calls);
    if (model->shown == model->whole &&
        (count == 0 || self->calls[0].amount < (double)figures->max)) {
        memmove(self->calls + 1, self->calls, count * sizeof(ProfCall));
        prof_calls_max_from_figures(history, view_node->node, model->whole->snapshot, self->calls);
        count = MIN(count + 1, PROF_SLOWEST_CALLS);
    }
    show_calls(self, session, view_node, count);
    for (guint i = 0; i < count; i++)
        show_states(&self->rows[i], history, &self->calls[i]);
    return count;
}

static void on_row_activated(ProfCallsList *self, GtkListBoxRow *row)
{
    prof_session_show_call(self->session, &self->calls[gtk_list_box_row_get_index(row)]);
}

static void prof_calls_list_class_init(ProfCallsListClass *class)
{
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "calls");
}

static void prof_calls_list_init(ProfCallsList *self)
{
    self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(on_row_activated), self);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->list));
}
