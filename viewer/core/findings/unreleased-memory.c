/* A program holds more and more of a device's memory for as long as it launches kernels. */
#include "core/findings/rule.h"
#include "snapshot/analysis/tally-sums.h"

/* A few small buffers may just be results that are kept. */
#define LEAST_RISES 50
#define LEAST_RISES_IF_LARGE 20
#define LARGE_BYTES 32e6

/* Growth that stops earlier than this was the program setting itself up. */
#define LEAST_SHARE_OF_LAUNCHES 0.75

static void add_device(ProfRule *rule, const ProfNode *device)
{
    const ProfFigures *memory = prof_device_usage(device).memory;
    ProfRanked rises;
    prof_rank_tallies(&rises, device, PROF_KIND_GROWTH);
    if (!memory || rises.count == 0)
        return;
    const ProfNode *chief = rises.top[0].node;
    for (size_t i = 1; i < rises.count; i++)
        chief = rises.top[i].figures->count > chief->figures->count ? rises.top[i].node : chief;
    g_autofree char *growth = g_strdup_printf(
        _("Between kernels, the number of live allocations reached a new high %s times, and "
          "memory peaked at %s."),
        PROF_COUNT(rises.calls),
        memory->missing & PROF_MISSING_MAX ? "?" : prof_format_bytes((double)memory->max).text);
    g_autofree char *source =
        chief->parent == device
            ? g_strdup_printf(_("Most came from %s."), prof_quote(chief->name).text)
            : g_strdup_printf(_("Most came from %s in %s."), prof_quote(chief->name).text,
                              prof_quote(chief->parent->name).text);
    prof_rule_add(rule,
                  (ProfDraft){.title = _("Device memory keeps growing"),
                              .evidence = g_strjoin(" ", growth, source, NULL),
                              .advice = g_strdup(_("Release each buffer once its last command is "
                                                   "enqueued, or use one buffer again.")),
                              .node = chief,
                              .shown = PROF_EVIDENCE_ON_TIMELINE,
                              .total = NAN});
}

static gboolean has_risen_enough(const ProfNode *track)
{
    const ProfFigures *memory = prof_device_usage(track).memory;
    ProfRanked rises;
    prof_rank_tallies(&rises, track, PROF_KIND_GROWTH);
    double least =
        memory && (double)memory->max >= LARGE_BYTES ? LEAST_RISES_IF_LARGE : LEAST_RISES;
    return rises.calls >= least * MAX(prof_track_capacity(track).count, 1);
}

/* Each process is judged alone, so that a healthy one does not hide another's leak. Returns the
 * next run's first track. */
static const ProfNode *judge_run(ProfRule *rule, const ProfNode *first, GHashTable *added)
{
    double launches = 0, while_growing = 0;
    const ProfNode *end = first;
    for (; end && prof_node_run(end) == prof_node_run(first); end = end->next_sibling) {
        for (const ProfNode *node = end; end->kind == PROF_KIND_DEVICE && node && node->root == end;
             node = prof_node_next(node)) {
            gboolean is_launch = node->kind == PROF_KIND_VARIANT ||
                                 (node->kind == PROF_KIND_KERNEL && !node->first_child);
            launches += is_launch ? (double)node->figures->count : 0;
            while_growing += node->kind == PROF_KIND_GROWTH ? (double)node->figures->total : 0;
        }
    }
    for (const ProfNode *track = first;
         track != end && while_growing >= LEAST_SHARE_OF_LAUNCHES * launches;
         track = track->next_sibling) {
        if (track->kind != PROF_KIND_DEVICE || !has_risen_enough(track))
            continue;
        const ProfNode *device = prof_rule_find_root(rule, rule->of.tallies, track);
        if (g_hash_table_add(added, (gpointer)device))
            add_device(rule, device);
    }
    return end;
}

void prof_find_unreleased_memory(ProfRule *rule)
{
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    for (const ProfNode *track = rule->of.snapshot->tracks->top->first_child; track;)
        track = judge_run(rule, track, added);
}
