#include "ui/details/samples-section.h"

#include "core/base/out-of-memory.h"
#include "core/view/columns.h"
#include "core/view/sample-text.h"
#include "snapshot/analysis/hot-functions.h"
#include "snapshot/model/thread-states.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_FUNCTIONS 6

struct _ProfSamplesSection {
    GtkBox parent_instance;
    GtkLabel *estimate;
    GtkWidget *states, *functions;
    struct {
        GtkProgressBar *bar;
        GtkLabel *time, *share;
    } state_rows[PROF_THREAD_STATES];
    struct {
        GtkWidget *box;
        GtkLabel *name, *self;
    } function_rows[MAX_FUNCTIONS];
};

G_DEFINE_FINAL_TYPE(ProfSamplesSection, prof_samples_section, GTK_TYPE_BOX)

static gboolean show_if(gpointer widget, gboolean is_shown)
{
    gtk_widget_set_visible(widget, is_shown);
    return is_shown;
}

static gboolean show_estimate(ProfSamplesSection *self, const ProfNode *node)
{
    g_autofree char *text =
        node == node->root ? prof_text_of_outside(node) : prof_text_of_estimate(node);
    gtk_label_set_text(self->estimate, text);
    return show_if(self->estimate, *text != '\0');
}

static gboolean show_states(ProfSamplesSection *self, const ProfNode *node)
{
    ProfStateTimes times = prof_node_state_times(node);
    if (!show_if(self->states, !isnan(prof_state_share(&times, PROF_THREAD_RUNNING))))
        return FALSE;
    for (ProfThreadState state = 0; state < PROF_THREAD_STATES; state++) {
        ProfShortText time = prof_format_duration(times.ns[state]);
        gtk_progress_bar_set_fraction(self->state_rows[state].bar, prof_state_share(&times, state));
        gtk_label_set_text(self->state_rows[state].time,
                           times.is_estimate ? prof_format_estimate(time).text : time.text);
        gtk_label_set_text(
            self->state_rows[state].share,
            prof_statistic_text(node, (ProfStatistic)(PROF_STAT_RUNNING + state)).text);
    }
    return TRUE;
}

/* `own_zone` (nullable) goes without saying. */
static void show_function(ProfSamplesSection *self, size_t row, const ProfHotFunction *hot,
                          const char *own_zone)
{
    g_autofree char *name = prof_dup_printable(hot->function->name);
    g_autofree char *zone = prof_dup_printable(hot->zone ? hot->zone : "");
    /* Translators: the zone that a function ran in. */
    g_autofree char *place = g_strdup_printf(_("in %s"), zone);
    gboolean has_place = hot->zone && g_strcmp0(hot->zone, own_zone) != 0;
    g_autofree char *markup = g_markup_printf_escaped("<i>%s</i> <span alpha='65%%'>%s</span>",
                                                      name, has_place ? place : "");
    g_autofree char *samples =
        g_strdup_printf(g_dngettext(NULL, "%s sample", "%s samples", hot->samples),
                        prof_format_count(hot->samples).text);
    g_autofree char *tooltip = g_strjoin("\n", name, samples, hot->zone ? place : NULL, NULL);
    gtk_label_set_markup(self->function_rows[row].name, markup);
    gtk_label_set_text(self->function_rows[row].self,
                       prof_format_estimate(prof_format_duration(hot->self)).text);
    gtk_widget_set_tooltip_text(self->function_rows[row].box, tooltip);
}

static gboolean show_functions(ProfSamplesSection *self, const ProfNode *node, gboolean is_wanted)
{
    ProfHotFunctions hot = {0};
    if (is_wanted && node->first_child)
        prof_abort_if_false(prof_hot_functions_rank(&hot, node, NULL, NULL));
    const ProfNode *zone = prof_function_zone(node);
    for (size_t i = 0; i < MAX_FUNCTIONS; i++)
        if (show_if(self->function_rows[i].box, i < hot.count))
            show_function(self, i, &hot.all[i], zone ? zone->name : NULL);
    gboolean has_any = show_if(self->functions, hot.count > 0);
    prof_hot_functions_clear(&hot);
    return has_any;
}

void prof_samples_section_show(ProfSamplesSection *self, ProfSession *session,
                               const ProfViewNode *view_node)
{
    const ProfSnapshot *snapshot = prof_session_get_model(session)->shown->snapshot;
    gboolean is_sampled = prof_snapshot_sample_source(snapshot) != PROF_SAMPLED_NEVER;
    gboolean has_any = show_estimate(self, view_node->node);
    has_any |= show_states(self, view_node->node);
    /* The children of a row of callers are not what it calls. */
    has_any |= show_functions(self, view_node->node, is_sampled && !view_node->callee);
    gtk_widget_set_visible(GTK_WIDGET(self), has_any);
}

static void prof_samples_section_class_init(ProfSamplesSectionClass *class)
{
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "samples");
}

static GtkWidget *append_box(gpointer parent, GtkOrientation orientation, int spacing)
{
    GtkWidget *box = gtk_box_new(orientation, spacing);
    gtk_box_append(parent, box);
    return box;
}

static GtkLabel *append_name(GtkWidget *box, const char *text, const char *style_class)
{
    GtkLabel *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE,
                                   "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1,
                                   "css-classes", (const char *[]){style_class, NULL}, NULL);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(label));
    return label;
}

static GtkLabel *append_figure(GtkWidget *box, int chars)
{
    GtkLabel *label = g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, "width-chars", chars,
                                   "css-classes", (const char *[]){"numeric", NULL}, NULL);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(label));
    return label;
}

static void prof_samples_section_init(ProfSamplesSection *self)
{
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 15, "hexpand", FALSE,
                 NULL);
    self->estimate = append_name(GTK_WIDGET(self), "", "caption");
    g_object_set(self->estimate, "ellipsize", PANGO_ELLIPSIZE_NONE, "wrap", TRUE, NULL);

    self->states = append_box(self, GTK_ORIENTATION_VERTICAL, 3);
    for (ProfThreadState state = 0; state < PROF_THREAD_STATES; state++) {
        GtkWidget *row = append_box(self->states, GTK_ORIENTATION_HORIZONTAL, 3);
        append_name(row, prof_text_of_state(state), NULL);
        self->state_rows[state].time = append_figure(row, 0);
        self->state_rows[state].share = append_figure(row, 6);
        self->state_rows[state].bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "accessible-role",
                                                   GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
        gtk_box_append(GTK_BOX(self->states), GTK_WIDGET(self->state_rows[state].bar));
    }

    self->functions = append_box(self, GTK_ORIENTATION_VERTICAL, 3);
    append_name(self->functions, _("Hottest Functions"), "heading");
    for (size_t i = 0; i < MAX_FUNCTIONS; i++) {
        GtkWidget *row = append_box(self->functions, GTK_ORIENTATION_HORIZONTAL, 6);
        self->function_rows[i].box = row;
        self->function_rows[i].name = append_name(row, "", NULL);
        self->function_rows[i].self = append_figure(row, 0);
    }
}
