#include "ui/common/labels.h"

#include "core/base/display-format.h"
#include "snapshot/output/wording.h"

#include <glib/gi18n.h>

char *prof_dup_markup(const char *text)
{
    g_autofree char *printable = prof_dup_printable(text);
    return g_markup_escape_text(printable, -1);
}

void prof_show_badge(GtkLabel *label, const char *text, ProfRunState look)
{
    if (g_str_equal(gtk_label_get_label(label), text))
        return;
    gtk_label_set_label(label, text);
    gtk_widget_set_css_classes(GTK_WIDGET(label),
                               (const char *[]){"state", prof_run_state_name(look), NULL});
}

void prof_show_figure(GtkInscription *inscription, const char *text)
{
    /* Each of these is wider than a digit, and together they need one more place. */
    guint chars = (guint)g_utf8_strlen(text, -1) + (strstr(text, "≈") && strchr(text, '%'));
    gtk_inscription_set_text(inscription, text);
    if (chars > gtk_inscription_get_min_chars(inscription))
        gtk_inscription_set_min_chars(inscription, chars);
}

void prof_show_overflow(GtkLabel *label, guint hidden_count)
{
    g_autofree char *note = g_strdup_printf(
        g_dngettext(NULL, "%u more is in the table", "%u more are in the table", hidden_count),
        hidden_count);
    gtk_label_set_label(label, note);
    gtk_widget_set_visible(GTK_WIDGET(label), hidden_count > 0);
}

void prof_show_sentences(GtkLabel *label, const char *text)
{
    static GRegex *space;
    if (!space)
        space = g_regex_new("(?<=\\d) (?=([nµm]?s|[kMGT]?B)\\b)", 0, 0, NULL);
    g_autofree char *joined = g_regex_replace_literal(space, text, -1, 0, "\u00a0", 0, NULL);
    gtk_label_set_text(label, joined);
}
