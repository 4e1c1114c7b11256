#include "snapshot/model/node-data.h"

#include <stdlib.h>
#include <string.h>

/* Returns the next in its list. */
static ProfMetric *free_metric(ProfMetric *metric)
{
    ProfMetric *next = metric->next;
    prof_figures_clear(&metric->figures);
    free(metric->note);
    free(metric);
    return next;
}

void prof_node_data_clear(ProfNodeData *data)
{
    prof_figures_clear(&data->figures);
    data->only_origin = (ProfOrigin){0};
    ProfNodeExtras *extras = data->extras;
    if (!extras)
        return;
    while (extras->metrics)
        extras->metrics = free_metric(extras->metrics);
    free(extras->values);
    free(extras->location);
    free(extras->description);
    free(extras->origins);
    free(extras);
    data->extras = NULL;
}

ProfNodeFields prof_node_data_get_fields(const ProfNodeData *data)
{
    static const ProfNodeExtras none;
    const ProfNodeExtras *extras = data->extras ? data->extras : &none;
    return (ProfNodeFields){.figures = data->figures,
                            .values = extras->values ? *extras->values : (ProfValues){0},
                            .metrics = extras->metrics,
                            .location = extras->location,
                            .description = extras->description,
                            .origins = extras->origins ? extras->origins : &data->only_origin,
                            .origin_count = extras->origins ? extras->origin_count
                                                            : data->only_origin.node != 0};
}

static ProfNodeExtras *obtain_extras(ProfNodeData *data)
{
    if (!data->extras)
        data->extras = calloc(1, sizeof *data->extras);
    return data->extras;
}

static ProfMetric *new_metric(const ProfMetric *like)
{
    size_t name_size = strlen(like->name) + 1, unit_size = strlen(like->unit) + 1;
    ProfMetric *metric = calloc(1, sizeof *metric + name_size + unit_size);
    if (metric) {
        metric->name = memcpy(metric + 1, like->name, name_size);
        metric->unit = memcpy((char *)(metric + 1) + name_size, like->unit, unit_size);
        metric->is_namesake = like->is_namesake;
    }
    return metric;
}

bool prof_node_data_merge_metric(ProfNodeData *data, const ProfMetric *from)
{
    if (!obtain_extras(data))
        return false;
    ProfMetric **link = &data->extras->metrics;
    while (*link && strcmp((*link)->name, from->name) != 0)
        link = &(*link)->next;
    /* The two measure different things, and the program's instrument keeps its name. */
    if (*link && (*link)->is_namesake && !from->is_namesake)
        return true;
    if (!*link || (*link)->is_namesake != from->is_namesake) {
        ProfMetric *added = new_metric(from);
        if (!added)
            return false;
        added->next = *link ? free_metric(*link) : NULL;
        *link = added;
    }
    ProfMetric *metric = *link;
    if (from->note && (!metric->note || from->figures.max > metric->figures.max)) {
        free(metric->note);
        if (!(metric->note = strdup(from->note)))
            return false;
    }
    return prof_figures_merge(&metric->figures, &from->figures);
}

static bool keep_first(char **text, const char *offered)
{
    return *text || !offered || (*text = strdup(offered));
}

static bool merge_texts(ProfNodeData *data, const ProfNodeFields *from)
{
    return (!from->location && !from->description) ||
           (obtain_extras(data) && keep_first(&data->extras->location, from->location) &&
            keep_first(&data->extras->description, from->description));
}

static bool merge_values(ProfNodeData *data, const ProfValues *from)
{
    if (from->count == 0)
        return true;
    ProfNodeExtras *extras = obtain_extras(data);
    if (!extras || (!extras->values && !(extras->values = calloc(1, sizeof *from))))
        return false;
    prof_values_merge(extras->values, from);
    return true;
}

/* An array of origins grows in powers of two, so its capacity need not be stored. */
static size_t capacity_for(size_t count)
{
    return count <= 2 ? 2 : (size_t)2 << (63 - __builtin_clzll(count - 1));
}

static bool merge_origins(ProfNodeData *data, const ProfNodeFields *from)
{
    if (from->origin_count == 0)
        return true;
    ProfOrigin *all = data->extras ? data->extras->origins : NULL;
    size_t own = all ? data->extras->origin_count : data->only_origin.node != 0;
    size_t count = own + from->origin_count;
    if (count == 1 && from->origins[0].node) {
        data->only_origin = from->origins[0];
        return true;
    }
    if (!all || count > capacity_for(own)) {
        bool is_new = !all;
        if (!obtain_extras(data) || !(all = reallocarray(all, capacity_for(count), sizeof *all)))
            return false;
        if (is_new)
            all[0] = data->only_origin;
        data->extras->origins = all;
    }
    memcpy(all + own, from->origins, from->origin_count * sizeof *all);
    if (from->figures.max > data->figures.max) {
        all[own] = all[0];
        all[0] = from->origins[0];
    }
    data->extras->origin_count = count;
    return true;
}

bool prof_node_data_merge(ProfNodeData *data, const ProfNodeFields *from)
{
    if (!merge_texts(data, from) || !merge_origins(data, from) ||
        !merge_values(data, &from->values))
        return false;
    for (const ProfMetric *metric = from->metrics; metric; metric = metric->next)
        if (!prof_node_data_merge_metric(data, metric))
            return false;
    return prof_figures_merge(&data->figures, &from->figures);
}
