#include "core/view/command-text.h"

#include "core/base/display-format.h"
#include "snapshot/analysis/variant-labels.h"
#include "snapshot/text/units.h"

#include <glib/gi18n.h>

/* `part` is (transfer full) (nullable). */
static void append_part(GString *text, char *part)
{
    if (part)
        g_string_append_printf(text, "%s%s", text->len > 0 ? " · " : "", part);
    g_free(part);
}

static char *dup_transfer(ProfCommandExtra command)
{
    ProfShortText size = prof_format_bytes((double)command.bytes);
    switch (command.direction) {
    case PROF_DIRECTION_TO_DEVICE:
        return command.has_bytes ? g_strdup_printf(_("%s to the device"), size.text)
                                 : g_strdup(_("To the device"));
    case PROF_DIRECTION_TO_HOST:
        return command.has_bytes ? g_strdup_printf(_("%s to the host"), size.text)
                                 : g_strdup(_("To the host"));
    case PROF_DIRECTION_ON_DEVICE:
        return command.has_bytes ? g_strdup_printf(_("%s within the device"), size.text)
                                 : g_strdup(_("Within the device"));
    default:
        return command.has_bytes ? g_strdup(size.text) : NULL;
    }
}

static char *dup_variant(const ProfCall *call, const ProfNode *node)
{
    const char *name = call->series->variant;
    if (name && node && node->kind == PROF_KIND_KERNEL)
        node = prof_tree_find(prof_node_tree(node), node, PROF_KIND_VARIANT, name);
    if (name && node && node->kind == PROF_KIND_VARIANT)
        name = prof_variant_label(node);
    return name ? prof_dup_printable(name) : NULL;
}

char *prof_text_of_command(const ProfCall *call, const ProfNode *node)
{
    if (!prof_call_has_queue(call))
        return g_strdup("");
    GString *text = g_string_new(NULL);
    append_part(text, dup_variant(call, node));
    append_part(text, dup_transfer(call->command));
    if (call->command.has_bytes && call->amount > 0)
        append_part(text,
                    g_strdup_printf(
                        _("%s GB/s"),
                        prof_format_throughput((double)call->command.bytes / call->amount).text));
    guint queue = call->row->group + 1;
    append_part(text,
                g_strdup_printf(
                    queue < PROF_MAX_QUEUES ? _("Queue %u") : _("Queue %u or a later one"), queue));
    return g_string_free(text, FALSE);
}

char *prof_text_of_command_briefly(const ProfCall *call, const ProfNode *node)
{
    if (!prof_call_has_queue(call))
        return NULL;
    GString *text = g_string_new(NULL);
    append_part(text, dup_transfer(call->command));
    append_part(text, prof_text_of_site(call, FALSE));
    gboolean has_others = node->kind == PROF_KIND_KERNEL && node->first_child != node->last_child;
    append_part(text, has_others ? dup_variant(call, node) : NULL);
    return g_string_free(text, text->len == 0);
}

char *prof_text_of_site(const ProfCall *call, gboolean with_folder)
{
    const ProfSeries *site = call->site;
    if (!site)
        return NULL;
    const char *location = with_folder ? site->location : basename(site->location);
    g_autofree char *text =
        *site->name ? g_strdup_printf("%s (%s)", site->name, location) : g_strdup(location);
    return prof_dup_printable(text);
}
