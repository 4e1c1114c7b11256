/* A program holds more and more of a device's memory for as long as it launches kernels. */
#include "core/findings/rule.h"
#include "snapshot/analysis/tally-sums.h"

#define LEAST_RISES 20

/* Growth that stops earlier than this was the program setting itself up. */
#define LEAST_SHARE_OF_LAUNCHES 0.75

void prof_find_unreleased_memory(ProfRule *rule)
{
    double launches = prof_rule_count_launches(rule), while_growing = 0;
    ProfRanked rises;
    PROF_FOR_EACH_CHILD (device, rule->of.tallies->top) {
        prof_rank_tallies(&rises, device, PROF_KIND_GROWTH);
        while_growing += rises.total;
    }
    PROF_FOR_EACH_CHILD (device, rule->of.tallies->top) {
        const ProfFigures *memory = prof_device_usage(device).memory;
        prof_rank_tallies(&rises, device, PROF_KIND_GROWTH);
        if (!memory || rises.calls < LEAST_RISES * MAX(prof_track_capacity(device).count, 1) ||
            while_growing < LEAST_SHARE_OF_LAUNCHES * launches)
            continue;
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
        prof_rule_add(
            rule, (ProfDraft){.title = _("Device memory keeps growing"),
                              .evidence = g_strjoin(" ", growth, source, NULL),
                              .advice = g_strdup(_("Release each buffer once its last command is "
                                                   "enqueued, or use one buffer again.")),
                              .node = chief,
                              .shown = PROF_EVIDENCE_ON_TIMELINE,
                              .total = NAN});
    }
}
