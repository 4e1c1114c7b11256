#include "ui/details/culprits-list.h"

#include "core/view/culprit-facts.h"
#include "ui/common/labels.h"

#include <glib/gi18n.h>

#define FIGURE_CHARS 7

typedef struct {
    GtkWidget *box, *elsewhere;
    GtkInscription *figure;
    GtkLabel *text, *detail;
} Row;

typedef struct {
    GtkWidget *box;
    Row rows[PROF_MAX_CULPRIT_FACTS];
} Section;

struct _ProfCulpritsList {
    GtkBox parent_instance;
    Section sections[PROF_CULPRIT_SUBJECTS];
};

G_DEFINE_FINAL_TYPE(ProfCulpritsList, prof_culprits_list, GTK_TYPE_BOX)

static void show_section(const Section *section, const GArray *facts, gboolean has_selection)
{
    gboolean wants_caption = has_selection;
    for (guint i = 0; i < PROF_MAX_CULPRIT_FACTS; i++) {
        const Row *row = &section->rows[i];
        const ProfCulpritFact *fact =
            i < facts->len ? &g_array_index(facts, ProfCulpritFact, i) : NULL;
        gtk_widget_set_visible(row->box, fact != NULL);
        gtk_widget_set_visible(row->elsewhere, fact && !fact->is_of_selection && wants_caption);
        if (!fact)
            continue;
        wants_caption = fact->is_of_selection;
        prof_show_figure(row->figure, fact->figure);
        gtk_label_set_label(row->detail, fact->detail);
        if (!g_str_equal(gtk_label_get_label(row->text), fact->text)) {
            gtk_label_set_label(row->text, fact->text);
            gtk_widget_set_tooltip_text(row->box, fact->text);
        }
    }
    gtk_widget_set_visible(section->box, facts->len > 0);
}

gboolean prof_culprits_list_show(ProfCulpritsList *self, const ProfViewModel *model,
                                 const ProfViewNode *selection)
{
    gboolean has_facts = FALSE;
    for (ProfCulpritSubject subject = 0; model && subject < PROF_CULPRIT_SUBJECTS; subject++) {
        g_autoptr(GArray) facts = prof_culprit_facts_list(model, selection, subject);
        show_section(&self->sections[subject], facts, selection != NULL);
        has_facts |= facts->len > 0;
    }
    gtk_widget_set_visible(GTK_WIDGET(self), has_facts);
    return has_facts;
}

/* With a natural width of one character, a long text wraps and does not widen the pane. */
static GtkLabel *append_label(GtkWidget *box, const char *text, const char *const *classes)
{
    GtkLabel *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "css-classes", classes, "hexpand", TRUE,
                     "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", 3,
                     "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(label));
    return label;
}

static Row append_row(GtkWidget *section)
{
    const char *dim[] = {"caption", "dim-label", "numeric", NULL};
    GtkWidget *texts = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    Row row = {.box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9),
               .figure = g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", FIGURE_CHARS, "xalign",
                                      1.0, "yalign", 0.0, NULL)};
    row.elsewhere = GTK_WIDGET(append_label(section, _("Elsewhere in the program"), dim));
    row.text = append_label(texts, "", (const char *[]){NULL});
    row.detail = append_label(texts, "", dim);
    gtk_widget_add_css_class(GTK_WIDGET(row.figure), "numeric");
    gtk_box_append(GTK_BOX(row.box), GTK_WIDGET(row.figure));
    gtk_box_append(GTK_BOX(row.box), texts);
    gtk_box_append(GTK_BOX(section), row.box);
    return row;
}

static void prof_culprits_list_class_init(ProfCulpritsListClass *class)
{
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "culprits");
}

static void prof_culprits_list_init(ProfCulpritsList *self)
{
    const char *titles[] = {[PROF_CULPRITS_OF_LOCKS] = _("Waits for Locks"),
                            [PROF_CULPRITS_OF_ALLOCATIONS] = _("Allocations")};
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12, "hexpand", FALSE,
                 NULL);
    for (ProfCulpritSubject subject = 0; subject < PROF_CULPRIT_SUBJECTS; subject++) {
        Section *section = &self->sections[subject];
        section->box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
        append_label(section->box, titles[subject], (const char *[]){"heading", NULL});
        for (guint i = 0; i < PROF_MAX_CULPRIT_FACTS; i++)
            section->rows[i] = append_row(section->box);
        gtk_box_append(GTK_BOX(self), section->box);
    }
}
