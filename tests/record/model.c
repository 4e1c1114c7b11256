#include "record/model.h"

#include "snapshot/output/wording.h"
#include "support/inspect.h"

/* The rate is rough in a run's first moments, and the two clocks' readings can be reordered. */
#define RATE_ERROR 0.01
#define READING_ERROR_NS 300

typedef struct {
    uint64_t count, items, open_calls;
    int64_t least_total, most_total;
    uint64_t min, max; /* of spans */
    ProfU128 squares;
    uint64_t first_number; /* of the finished call that began earliest */
    int64_t least_first, most_first;
    bool was_left_open;
} Series;

void model_init(Model *model, bool has_one_name)
{
    static const char *const names[MODEL_THREADS] = {"one", "worker", "worker"};
    *model = (Model){.series = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    for (int i = 0; i < MODEL_THREADS; i++)
        model->threads[i] = (ModelThread){has_one_name ? "worker" : names[i],
                                          g_array_new(FALSE, FALSE, sizeof(ModelZone))};
    for (int i = 0; i < MODEL_FIBERS; i++)
        model->fibers[i] = (ModelThread){"worker", g_array_new(FALSE, FALSE, sizeof(ModelZone))};
}

static Series *series_at(Model *model, const char *path)
{
    if (!g_hash_table_contains(model->series, path))
        g_hash_table_insert(model->series, g_strdup(path), g_new0(Series, 1));
    return g_hash_table_lookup(model->series, path);
}

static ModelZone *zone_at(const ModelThread *thread, guint depth)
{
    return &g_array_index(thread->open, ModelZone, depth);
}

const char *model_open_path(const ModelThread *thread)
{
    return thread->open->len ? zone_at(thread, thread->open->len - 1)->path : thread->name;
}

static char *dup_path(const char *outer, ProfKind kind, const char *name)
{
    return g_strdup_printf("%s/%s %s", outer, prof_kind_name(kind), name);
}

void model_begin(Model *model, ModelThread *thread, const char *under, const char *name,
                 uint64_t token, Moment now)
{
    char *path = model->is_paused
                     ? g_strdup(model_open_path(thread))
                     : dup_path(under ? under : model_open_path(thread), PROF_KIND_ZONE, name);
    ModelZone zone = {name, path, model->is_paused, token, now, ++model->calls_begun};
    g_array_append_val(thread->open, zone);
}

static bool is_outermost(const ModelThread *thread, guint depth)
{
    while (depth > 0 && zone_at(thread, depth - 1)->is_skipped)
        depth--;
    return depth == 0;
}

static ModelThread *stack_at(Model *model, int number)
{
    return number < MODEL_THREADS ? &model->threads[number]
                                  : &model->fibers[number - MODEL_THREADS];
}

/* Calls with one number began together, at a reset, so any of them may count as the first. */
static void add_to_first(Series *series, uint64_t number, int64_t least, int64_t most)
{
    if (series->count == 0 || number < series->first_number) {
        series->first_number = number;
        series->least_first = least;
        series->most_first = most;
    } else if (number == series->first_number) {
        series->least_first = MIN(series->least_first, least);
        series->most_first = MAX(series->most_first, most);
    }
}

/* Those from `left_open` on were not ended by the program. */
static void end_from(Model *model, ModelThread *thread, guint depth, guint left_open, Moment now)
{
    for (guint i = depth; i < thread->open->len; i++) {
        const ModelZone *zone = zone_at(thread, i);
        if (!zone->is_skipped) {
            Series *series = series_at(model, zone->path);
            int64_t least = now.earliest - zone->began.latest - READING_ERROR_NS,
                    most = now.latest - zone->began.earliest + READING_ERROR_NS;
            add_to_first(series, zone->number, least, most);
            series->count++;
            series->least_total += least;
            series->most_total += most;
            model->least_total += is_outermost(thread, i) ? least : 0;
            model->most_total += is_outermost(thread, i) ? most : 0;
            series->was_left_open |= i >= left_open;
            model->losses[PROF_LOSS_LEFT_OPEN] += i >= left_open;
        }
        g_free(zone->path);
    }
    g_array_set_size(thread->open, depth);
}

void model_end_named(Model *model, ModelThread *thread, const char *name, Moment now)
{
    for (guint i = thread->open->len; i-- > 0;) {
        if (!name || g_str_equal(zone_at(thread, i)->name, name)) {
            end_from(model, thread, i, i + 1, now);
            return;
        }
    }
    model->losses[PROF_LOSS_STRAY_END]++;
}

void model_end_token(Model *model, ModelThread *thread, uint64_t token, Moment now)
{
    for (guint i = 0; i < thread->open->len; i++)
        if (zone_at(thread, i)->token == token)
            end_from(model, thread, i, i + 1, now);
}

void model_end_thread(Model *model, ModelThread *thread, Moment now)
{
    end_from(model, thread, 0, 0, now);
}

void model_record(Model *model, ModelThread *thread, const char *name, uint64_t ns)
{
    if (model->is_paused)
        return;
    g_autofree char *path = dup_path(model_open_path(thread), PROF_KIND_SPAN, name);
    Series *series = series_at(model, path);
    add_to_first(series, ++model->calls_begun, (int64_t)ns, (int64_t)ns);
    series->min = series->count++ ? MIN(series->min, ns) : ns;
    series->max = MAX(series->max, ns);
    series->least_total += (int64_t)ns;
    series->squares += (ProfU128)ns * ns;
}

void model_items(Model *model, ModelThread *thread, uint64_t items)
{
    if (thread->open->len == 0)
        model->losses[PROF_LOSS_NO_ZONE] += !model->is_paused;
    else if (!zone_at(thread, thread->open->len - 1)->is_skipped)
        series_at(model, model_open_path(thread))->items += items;
}

void model_reset(Model *model, Moment now)
{
    g_hash_table_remove_all(model->series);
    memset(model->losses, 0, sizeof model->losses);
    model->least_total = model->most_total = 0;
    for (int number = 0; number < MODEL_THREADS + MODEL_FIBERS; number++)
        for (guint i = 0; i < stack_at(model, number)->open->len; i++) {
            zone_at(stack_at(model, number), i)->began = now;
            zone_at(stack_at(model, number), i)->number = 0;
        }
}

static void count_open_calls(Model *model)
{
    GHashTableIter iter;
    gpointer series;
    for (g_hash_table_iter_init(&iter, model->series);
         g_hash_table_iter_next(&iter, NULL, &series);)
        ((Series *)series)->open_calls = 0;
    for (int number = 0; number < MODEL_THREADS + MODEL_FIBERS; number++) {
        const ModelThread *thread = stack_at(model, number);
        for (guint i = 0; i < thread->open->len; i++)
            if (!zone_at(thread, i)->is_skipped)
                series_at(model, zone_at(thread, i)->path)->open_calls++;
    }
}

static void assert_same_figures(const ProfNode *node, const Series *expected)
{
    const ProfFigures *figures = node->figures;
    g_assert_cmpint(figures->inexact, ==, expected->was_left_open);
    g_assert_cmpuint(figures->count, ==, expected->count);
    g_assert_cmpuint(figures->open_calls, ==, expected->open_calls);
    g_assert_cmpuint(figures->items, ==, expected->items);
    g_assert_cmpuint(prof_bucket_list_sum(figures->buckets), ==, expected->count);
    g_assert_cmpint(figures->has_first, ==, expected->count > 0);
    if (node->kind == PROF_KIND_SPAN) {
        g_assert_cmpint((int64_t)figures->first, ==, expected->least_first);
        g_assert_cmpint((int64_t)figures->total, ==, expected->least_total);
        g_assert_cmpuint(figures->min, ==, expected->min);
        g_assert_cmpuint(figures->max, ==, expected->max);
        g_assert_true(figures->squares == expected->squares);
    } else {
        g_assert_cmpfloat((double)figures->first, >=,
                          (double)expected->least_first * (1 - RATE_ERROR));
        g_assert_cmpfloat((double)figures->first, <=,
                          (double)expected->most_first * (1 + RATE_ERROR));
        g_assert_cmpfloat((double)figures->total, >=,
                          (double)expected->least_total * (1 - RATE_ERROR));
        g_assert_cmpfloat((double)figures->total, <=,
                          (double)expected->most_total * (1 + RATE_ERROR));
    }
}

/* Returns how many series it found. */
static guint compare_children(const ProfNode *parent, const char *parents_path, Model *model)
{
    guint found = 0;
    PROF_FOR_EACH_CHILD (node, parent) {
        g_autofree char *path = dup_path(parents_path, node->kind, node->name);
        const Series *expected = g_hash_table_lookup(model->series, path);
        if (!expected && (prof_node_has_calls(node) || !node->first_child))
            g_error("The model has no %s", path);
        if (expected)
            assert_same_figures(node, expected);
        found += (expected != NULL) + compare_children(node, path, model);
    }
    return found;
}

void assert_matches_model(const ProfSnapshot *snapshot, Model *model)
{
    count_open_calls(model);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    guint found = 0;
    PROF_FOR_EACH_CHILD (thread, tree->top)
        found += compare_children(thread, thread->name, model);
    g_assert_cmpuint(found, ==, g_hash_table_size(model->series));
    /* Instruments leave out a call that was suspended. */
    for (int cause = 0; cause < PROF_SEG_CAUSES; cause++)
        if (cause != PROF_LOSS_NO_READING)
            g_assert_cmpuint(count_losses(snapshot, cause), ==, model->losses[cause]);
}

void assert_time_adds_up(const ProfSnapshot *snapshot, const Model *model)
{
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    double time = (double)tree->top->time;
    ProfU128 selves = 0;
    for (const ProfNode *node = tree->top; node; node = prof_node_next(node))
        selves += node->kind == PROF_KIND_ZONE ? node->self : 0;
    g_assert_cmpfloat(time, >=, (double)model->least_total * (1 - RATE_ERROR));
    g_assert_cmpfloat(time, <=, (double)model->most_total * (1 + RATE_ERROR));
    g_assert_cmpfloat_with_epsilon((double)selves, time, time * RATE_ERROR + 1);
}
