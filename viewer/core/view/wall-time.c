#include "core/view/wall-time.h"

#include "core/base/display-format.h"
#include "core/base/host-calls.h"
#include "snapshot/analysis/ranking.h"
#include "snapshot/analysis/tally-sums.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_GROUPS 5
#define MAX_DEVICES 3

static void divide_thread(ProfWallTime *row, const ProfNode *root, gboolean has_layer)
{
    static const ProfPart parts[] = {[PROF_HOST_CALL_NONE] = PROF_PART_ZONES,
                                     [PROF_HOST_CALL_WAITS] = PROF_PART_WAITING,
                                     [PROF_HOST_CALL_COMPILES] = PROF_PART_COMPILING,
                                     [PROF_HOST_CALL_OTHER] = PROF_PART_OTHER_CALLS};
    for (const ProfNode *node = root; has_layer && node && node->root == root;
         node = prof_node_next(node))
        if (node->kind == PROF_KIND_ZONE)
            row->ns[parts[prof_host_call_of(node->name)]] += (double)node->self;
    row->ns[PROF_PART_ZONES] =
        fmax((double)root->time - row->ns[PROF_PART_WAITING] - row->ns[PROF_PART_COMPILING] -
                 row->ns[PROF_PART_OTHER_CALLS],
             0);
    /* Fibers' zones overlap, and so can add up to more than the wall time. */
    row->is_inexact = (double)root->time > 1.02 * row->wall;
    row->wall = isnan(row->wall) ? (double)prof_root_whole(root) : row->wall;
    for (ProfPart part = 0; (double)root->time > row->wall && part < PROF_PART_SAMPLED; part++)
        row->ns[part] *= row->wall / (double)root->time;
    double outside = fmax(row->wall - (double)root->time, 0);
    row->ns[PROF_PART_SAMPLED] = fmin((double)root->self, outside);
    row->ns[PROF_PART_OUTSIDE] = outside - row->ns[PROF_PART_SAMPLED];
}

static void divide_device(ProfWallTime *row, const ProfNode *root, const ProfTree *tallies)
{
    const ProfNode *device = prof_tree_find(tallies, tallies->top, PROF_KIND_DEVICE, root->name);
    ProfDeviceUsage usage = device ? prof_device_usage(device) : (ProfDeviceUsage){0};
    /* An older file has only the sum of the commands, which may overlap. */
    if (!usage.has_commands) {
        usage = (ProfDeviceUsage){.is_inexact = true, .busy = fmin((double)root->time, row->wall)};
        usage.span = fmax(row->wall, usage.busy);
    }
    row->is_inexact = usage.is_inexact;
    row->wall = fmax(row->wall, usage.span);
    row->ns[PROF_PART_BUSY] = usage.busy;
    row->ns[PROF_PART_IDLE] = usage.span - usage.busy;
    row->ns[PROF_PART_UNUSED] = row->wall - usage.span;
}

static void row_clear(gpointer row)
{
    g_free(((ProfWallTime *)row)->name);
}

static gboolean is_ranked(const ProfRanking *ranking, const ProfNode *root)
{
    for (size_t i = 0; i < ranking->count; i++)
        if (ranking->all[i].item == root)
            return TRUE;
    return FALSE;
}

GArray *prof_wall_times_list(const ProfTree *by_path, const ProfTree *tallies, guint *left_out)
{
    ProfRanking threads = {.most = MAX_GROUPS}, devices = {.most = MAX_DEVICES};
    PROF_FOR_EACH_CHILD (root, by_path->top)
        if (prof_root_whole(root) > 0 || (root->kind == PROF_KIND_THREAD && root->first_child))
            prof_ranking_offer(root->kind == PROF_KIND_DEVICE ? &devices : &threads, root,
                               (double)prof_root_whole(root));
    /* A program can build, or fail, with no command that ran. */
    gboolean has_layer = tallies->node_count > 1 || devices.offered > 0;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(ProfWallTime));
    g_array_set_clear_func(rows, row_clear);
    PROF_FOR_EACH_CHILD (root, by_path->top) {
        if (!is_ranked(&threads, root) && !is_ranked(&devices, root))
            continue;
        ProfCapacity capacity = prof_track_capacity(root);
        ProfWallTime row = {.name = prof_dup_printable(root->name),
                            .kind = root->kind,
                            .count = MAX(capacity.count, 1),
                            .wall = capacity.wall > 0 ? capacity.wall : NAN};
        if (root->kind == PROF_KIND_DEVICE)
            divide_device(&row, root, tallies);
        else
            divide_thread(&row, root, has_layer);
        row.wall /= row.count;
        for (ProfPart part = 0; part < PROF_PART_COUNT; part++)
            row.ns[part] /= row.count;
        g_array_append_val(rows, row);
    }
    *left_out = (guint)(threads.offered + devices.offered) - rows->len;
    return rows;
}

const char *prof_text_of_part(ProfPart part)
{
    static const char *const titles[] = {
        [PROF_PART_ZONES] = N_("In zones"),
        [PROF_PART_WAITING] = N_("Waiting for the device"),
        [PROF_PART_COMPILING] = N_("Compiling"),
        [PROF_PART_OTHER_CALLS] = N_("Other OpenCL calls"),
        [PROF_PART_SAMPLED] = N_("Running outside zones"),
        [PROF_PART_OUTSIDE] = N_("Outside zones"),
        [PROF_PART_BUSY] = N_("Busy"),
        [PROF_PART_IDLE] = N_("Idle"),
        [PROF_PART_UNUSED] = N_("Before and after its commands"),
    };
    return _(titles[part]);
}

char *prof_text_of_group(const ProfWallTime *row)
{
    g_autofree char *name =
        g_strdup_printf(row->kind == PROF_KIND_DEVICE ? _("Device: %s") : "%s", row->name);
    return row->count > 1 ? g_strdup_printf("%s ×%u", name, row->count) : g_steal_pointer(&name);
}

char *prof_text_of_wall_time(const ProfWallTime *row)
{
    GString *text = g_string_new(row->name);
    if (row->count > 1)
        g_string_append_printf(text,
                               row->kind == PROF_KIND_THREAD ? _(" · the mean of %u threads")
                                                             : _(" · the mean of %u processes"),
                               row->count);
    if (row->is_inexact)
        g_string_append_printf(text, " · %s", _("Not exact"));
    for (ProfPart part = 0; part < PROF_PART_COUNT; part++)
        if (row->ns[part] > 0)
            g_string_append_printf(text, "\n%s · %s%s · %.1f%%", prof_text_of_part(part),
                                   part == PROF_PART_SAMPLED ? "≈" : "",
                                   prof_format_duration(row->ns[part]).text,
                                   100 * row->ns[part] / row->wall);
    return g_string_free(text, FALSE);
}
