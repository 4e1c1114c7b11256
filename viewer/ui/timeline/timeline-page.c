#include "ui/timeline/timeline-page.h"

#include "core/view/command-text.h"
#include "core/view/wait-text.h"
#include "snapshot/text/units.h"
#include "ui/timeline/call-text.h"
#include "ui/timeline/waits-legend.h"

#include <glib/gi18n.h>

struct _ProfTimelinePage {
    GtkBox parent_instance;
    ProfTimeline *timeline;
    GtkScrollbar *scrollbar;
    GtkToggleButton *follow;
    GtkInscription *span;
    GtkLabel *title, *place, *command, *states, *story, *site;
    ProfWaitsLegend *legend;
    GtkWidget *to_enqueuer;
    ProfSession *session; /* (transfer none) the timeline owns it */
};

G_DEFINE_FINAL_TYPE(ProfTimelinePage, prof_timeline_page, GTK_TYPE_BOX)

/* A call's waits can arrive after it was picked. */
static void show_waits(ProfTimelinePage *self)
{
    ProfHistory *history = prof_session_get_history(self->session);
    const ProfCall *call = prof_session_get_call(self->session);
    g_autofree char *states = call ? prof_text_of_call_states(history, call) : NULL;
    gtk_label_set_label(self->states, states ? states : "");
    gtk_widget_set_visible(GTK_WIDGET(self->states), states != NULL);
    prof_waits_legend_show(self->legend, prof_waits_get_source(history));
}

static void on_moved(ProfTimelinePage *self)
{
    const ProfTimeWindow *window = prof_timeline_get_window(self->timeline);
    gtk_toggle_button_set_active(self->follow, window->follows);
    gtk_widget_set_visible(GTK_WIDGET(self->follow), !window->has_ended);
    g_autofree char *span = g_strdup_printf(
        _("%s in view"),
        prof_format_duration((double)(window->interval.to - window->interval.from)).text);
    gtk_inscription_set_text(self->span, span);
    show_waits(self);
}

static void on_lanes_changed(GtkWidget *scrollbar, GtkAdjustment *lanes)
{
    gtk_widget_set_opacity(scrollbar,
                           gtk_adjustment_get_upper(lanes) > gtk_adjustment_get_page_size(lanes));
}

static void on_follow_toggled(ProfTimelinePage *self)
{
    gboolean follows = gtk_toggle_button_get_active(self->follow);
    if (follows != prof_timeline_get_window(self->timeline)->follows)
        prof_timeline_set_following(self->timeline, follows);
}

static void zoom_in(ProfTimelinePage *self)
{
    prof_timeline_zoom(self->timeline, 0.5);
}

static void zoom_out(ProfTimelinePage *self)
{
    prof_timeline_zoom(self->timeline, 2);
}

static void show_all(ProfTimelinePage *self)
{
    prof_timeline_show_all(self->timeline);
}

static gboolean find_enqueuer(ProfTimelinePage *self, ProfCall *zone)
{
    const ProfCall *call = prof_session_get_call(self->session);
    return call && prof_call_has_queue(call) &&
           prof_calls_find_enqueuer(prof_session_get_history(self->session), call, zone);
}

static void go_to_enqueuer(ProfTimelinePage *self)
{
    ProfCall zone;
    if (find_enqueuer(self, &zone)) {
        prof_session_pick_call(self->session, &zone);
        prof_session_show_call(self->session, &zone);
    }
}

/* `text` is (transfer full). */
static void set_text_and_tooltip(GtkLabel *label, char *text)
{
    gtk_label_set_label(label, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(label), *text ? text : NULL);
    g_free(text);
}

static void show_call(ProfTimelinePage *self)
{
    const ProfCall *call = prof_session_get_call(self->session);
    ProfCall zone;
    show_waits(self);
    gtk_widget_set_visible(self->to_enqueuer, find_enqueuer(self, &zone));
    set_text_and_tooltip(self->title, call ? prof_text_of_call_title(self->session, call)
                                           : g_strdup(_("No Call Picked")));
    set_text_and_tooltip(self->place,
                         call ? prof_text_of_call_place(self->session, call) : g_strdup(""));
    set_text_and_tooltip(
        self->story,
        call ? prof_text_of_call_details(self->session, call)
             : g_strdup(_("Click one, or use the arrow keys. Double-click to zoom to it.")));
    set_text_and_tooltip(self->command,
                         call ? prof_text_of_call_command(self->session, call) : g_strdup(""));
    gtk_widget_set_visible(GTK_WIDGET(self->command), call && prof_call_has_queue(call));
    gtk_widget_set_visible(GTK_WIDGET(self->site), call && call->site);
    if (call && call->site) {
        g_autofree char *site = prof_text_of_call_site(call, FALSE);
        g_autofree char *in_full = prof_text_of_site(call, TRUE);
        gtk_label_set_label(self->site, site);
        gtk_widget_set_tooltip_text(GTK_WIDGET(self->site), in_full);
    }
}

void prof_timeline_page_set_session(ProfTimelinePage *self, ProfSession *session)
{
    self->session = session;
    prof_timeline_set_session(self->timeline, session);
    g_signal_connect_object(session, "call-changed", G_CALLBACK(show_call), self,
                            G_CONNECT_SWAPPED);
    show_call(self);
}

ProfTimeline *prof_timeline_page_get_chart(ProfTimelinePage *self)
{
    return self->timeline;
}

static void prof_timeline_page_class_init(ProfTimelinePageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    g_type_ensure(PROF_TYPE_TIMELINE);
    g_type_ensure(PROF_TYPE_WAITS_LEGEND);
    gtk_widget_class_set_template_from_resource(
        widget_class, "/org/libprof/ProfViewer/timeline/timeline-page.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, timeline);
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, scrollbar);
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, follow);
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, span);
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, title);
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, place);
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, command);
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, states);
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, legend);
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, story);
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, site);
    gtk_widget_class_bind_template_child(widget_class, ProfTimelinePage, to_enqueuer);
    gtk_widget_class_bind_template_callback(widget_class, on_moved);
    gtk_widget_class_bind_template_callback(widget_class, on_follow_toggled);
    gtk_widget_class_bind_template_callback(widget_class, zoom_in);
    gtk_widget_class_bind_template_callback(widget_class, zoom_out);
    gtk_widget_class_bind_template_callback(widget_class, show_all);
    gtk_widget_class_bind_template_callback(widget_class, go_to_enqueuer);
}

static void prof_timeline_page_init(ProfTimelinePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    GtkAdjustment *lanes = prof_timeline_get_adjustment(self->timeline);
    gtk_scrollbar_set_adjustment(self->scrollbar, lanes);
    g_signal_connect_object(lanes, "changed", G_CALLBACK(on_lanes_changed), self->scrollbar,
                            G_CONNECT_SWAPPED);
}
