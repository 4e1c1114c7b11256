#include "ui/calls-list.h"

#include "snapshot/text.h"
#include "ui/bar.h"
#include "ui/wording.h"

#include <inttypes.h>

typedef struct {
    GtkWidget *box;
    GtkInscription *ended, *duration, *note;
    ProfBar *bar;
} Row;

struct _ProfCallsList {
    GtkBox parent_instance;
    Row rows[PROF_LATEST_CALLS];
};

G_DEFINE_FINAL_TYPE(ProfCallsList, prof_calls_list, GTK_TYPE_BOX)

static ProfLabel format_moment(uint64_t ns)
{
    uint64_t minutes = ns / 60000000000;
    double seconds = (double)(ns / 1000000 % 60000) / 1000;
    ProfLabel label;
    if (minutes < 60)
        g_snprintf(label.text, sizeof label.text, "%" PRIu64 ":%06.3f", minutes, seconds);
    else
        g_snprintf(label.text, sizeof label.text, "%" PRIu64 ":%02" PRIu64 ":%06.3f", minutes / 60,
                   minutes % 60, seconds);
    return label;
}

guint prof_calls_list_show(ProfCallsList *self, ProfSession *session, const ProfItem *item)
{
    ProfCall calls[PROF_LATEST_CALLS];
    guint count = prof_latest_calls_get(prof_session_get_latest_calls(session), item->node,
                                        prof_session_get_reading(session)->snapshot, calls);
    double least = 0, most = 0;
    for (guint i = 0; i < count; i++) {
        least = MIN(least, calls[i].amount);
        most = MAX(most, calls[i].amount);
    }

    for (guint i = 0; i < PROF_LATEST_CALLS; i++) {
        const Row *row = &self->rows[i];
        gtk_widget_set_visible(row->box, i < count);
        gtk_widget_set_visible(GTK_WIDGET(row->note), i < count && *calls[i].note);
        if (i >= count)
            continue;
        prof_show_figure(row->ended, format_moment(calls[i].ended).text);
        double amount = calls[i].amount;
        ProfScale scale = item->kind == PROF_KIND_COUNTER ? PROF_SCALE_PLAIN : PROF_SCALE_TIME;
        prof_show_figure(row->duration, prof_format_amount(amount, scale).text);
        prof_bar_set(row->bar, item, most > least ? (amount - least) / (most - least) : 0);

        g_autofree char *note = *calls[i].note ? prof_dup_printable(calls[i].note) : NULL;
        gtk_inscription_set_text(row->note, note);
        gtk_widget_set_tooltip_text(GTK_WIDGET(row->note), note);
    }
    return count;
}

static GtkInscription *append_text(GtkWidget *box, guint chars, float alignment)
{
    GtkInscription *text =
        g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", chars, "xalign", alignment, NULL);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(text));
    return text;
}

static void prof_calls_list_class_init(ProfCallsListClass *class)
{
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "calls");
}

static void prof_calls_list_init(ProfCallsList *self)
{
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    for (Row *row = self->rows; row < self->rows + PROF_LATEST_CALLS; row++) {
        row->box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
        row->ended = append_text(row->box, 9, 0);
        gtk_widget_add_css_class(GTK_WIDGET(row->ended), "dim-label");
        row->bar = PROF_BAR(prof_bar_new("call"));
        gtk_widget_set_hexpand(GTK_WIDGET(row->bar), TRUE);
        gtk_box_append(GTK_BOX(row->box), GTK_WIDGET(row->bar));
        row->duration = append_text(row->box, 9, 1);
        gtk_box_append(GTK_BOX(self), row->box);
        row->note = append_text(GTK_WIDGET(self), 0, 0);
        gtk_inscription_set_text_overflow(row->note, GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
        gtk_widget_add_css_class(GTK_WIDGET(row->note), "note");
    }
}
