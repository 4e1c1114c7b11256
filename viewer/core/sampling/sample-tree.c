#include "core/sampling/sample-tree.h"

#include "base/hash.h"

/* Lines stop being added first, then functions. The rest is for zones and their "(other)". */
#define NODES_FOR_LINES (PROF_MAX_SAMPLE_NODES / 2)
#define NODES_FOR_FUNCTIONS (PROF_MAX_SAMPLE_NODES / 4 * 3)
#define NODES_FOR_ZONES (PROF_MAX_SAMPLE_NODES - 8)
#define MAX_TEXT_BYTES (16 << 20)

#define NONE UINT32_MAX

typedef struct {
    ProfSampleNode stored; /* first, so that it serves as its own key */
    uint32_t index;
    gboolean has_had_others; /* of a thread: it must keep its name */
    uint64_t last_sample;    /* of a line: recursion counts once */
} Node;

struct ProfSampleTree {
    GPtrArray *nodes;
    GHashTable *children; /* a set of nodes */
    GByteArray *texts;
    GHashTable *text_offsets;
    GHashTable *name_owners; /* the long name of the function that has each name; both as texts */
    GHashTable *threads;     /* by id, the node of each that has no track */
    GPtrArray *ended_threads;
    Node *other_threads; /* (nullable) */
    GArray *waits;
    uint64_t waits_ever, sample_count;
};

static guint hash_node(gconstpointer data)
{
    const ProfSampleNode *node = data;
    return prof_hash_pair(node->parent * 8 + node->kind, prof_hash_pair(node->key, node->detail));
}

static gboolean are_same_node(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, offsetof(ProfSampleNode, count)) == 0;
}

ProfSampleTree *prof_sample_tree_new(void)
{
    ProfSampleTree *self = g_new(ProfSampleTree, 1);
    *self = (ProfSampleTree){
        .nodes = g_ptr_array_new_with_free_func(g_free),
        .children = g_hash_table_new(hash_node, are_same_node),
        .texts = g_byte_array_append(g_byte_array_new(), (const guint8 *)"", 1),
        .text_offsets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .name_owners = g_hash_table_new(NULL, NULL),
        .threads = g_hash_table_new(NULL, NULL),
        .ended_threads = g_ptr_array_new(),
        .waits = g_array_new(FALSE, FALSE, sizeof(ProfSampleWait))};
    return self;
}

void prof_sample_tree_free(ProfSampleTree *self)
{
    g_hash_table_unref(self->children);
    g_ptr_array_unref(self->nodes);
    g_byte_array_unref(self->texts);
    g_hash_table_unref(self->text_offsets);
    g_hash_table_unref(self->name_owners);
    g_hash_table_unref(self->threads);
    g_ptr_array_unref(self->ended_threads);
    g_array_unref(self->waits);
    g_free(self);
}

/* 0 for NULL, or if there is no room. */
static uint32_t intern(ProfSampleTree *self, const char *text)
{
    uint32_t offset = text ? GPOINTER_TO_UINT(g_hash_table_lookup(self->text_offsets, text)) : 0;
    if (offset || !text || (self->texts->len > MAX_TEXT_BYTES && !g_str_equal(text, PROF_OTHER)))
        return offset;
    offset = self->texts->len;
    g_byte_array_append(self->texts, (const guint8 *)text, (guint)strlen(text) + 1);
    g_hash_table_insert(self->text_offsets, g_strdup(text), GUINT_TO_POINTER(offset));
    return offset;
}

static Node *append(ProfSampleTree *self, ProfSampleNode key)
{
    Node *node = g_new(Node, 1);
    *node = (Node){key, .index = self->nodes->len};
    g_ptr_array_add(self->nodes, node);
    return node;
}

/* NULL if it is new, and there are `limit` nodes already. */
static Node *obtain(ProfSampleTree *self, ProfSampleNode key, guint limit)
{
    Node *node = g_hash_table_lookup(self->children, &key);
    if (!node && self->nodes->len < limit)
        g_hash_table_add(self->children, node = append(self, key));
    return node;
}

static uint32_t obtain_other_threads(ProfSampleTree *self)
{
    if (!self->other_threads)
        self->other_threads =
            append(self, (ProfSampleNode){PROF_SAMPLE_THREAD, .key = intern(self, PROF_OTHER)});
    return self->other_threads->index;
}

static Node *take_ended_thread(ProfSampleTree *self, ProfSampleNode key)
{
    for (guint i = self->ended_threads->len; i-- > 0;)
        if (are_same_node(self->ended_threads->pdata[i], &key))
            return g_ptr_array_remove_index_fast(self->ended_threads, i);
    return self->nodes->len < NODES_FOR_FUNCTIONS ? append(self, key) : NULL;
}

void prof_sample_tree_end_thread(ProfSampleTree *self, int tid)
{
    Node *node = g_hash_table_lookup(self->threads, GINT_TO_POINTER(tid));
    if (!node)
        return;
    g_hash_table_remove(self->threads, GINT_TO_POINTER(tid));
    node->has_had_others = TRUE;
    g_ptr_array_add(self->ended_threads, node);
}

uint32_t prof_sample_tree_obtain_thread(ProfSampleTree *self, int tid, ProfRef root,
                                        const char *name, uint32_t flags)
{
    ProfSampleNode key = {PROF_SAMPLE_THREAD, .detail = root};
    if (!root)
        key = (ProfSampleNode){PROF_SAMPLE_THREAD, flags, .key = intern(self, name)};
    /* A thread's earlier samples follow it to its new name, or its track. */
    Node *node = g_hash_table_lookup(self->threads, GINT_TO_POINTER(tid));
    if (node && !node->has_had_others)
        node->stored = key;
    if (node && !are_same_node(node, &key))
        prof_sample_tree_end_thread(self, tid);
    else if (node && root)
        g_hash_table_remove(self->threads, GINT_TO_POINTER(tid));
    else if (node)
        return node->index;

    node = root ? obtain(self, key, NODES_FOR_ZONES) : take_ended_thread(self, key);
    if (node && !root)
        g_hash_table_insert(self->threads, GINT_TO_POINTER(tid), node);
    return node ? node->index : obtain_other_threads(self);
}

static uint32_t obtain_place(ProfSampleTree *self, uint32_t thread, ProfRef zone)
{
    const Node *node = zone ? obtain(self, (ProfSampleNode){PROF_SAMPLE_ZONE, thread, .key = zone},
                                     NODES_FOR_ZONES)
                            : self->nodes->pdata[thread];
    return node ? node->index : NONE;
}

static void count_in(Node *node, uint64_t ns)
{
    node->stored.count++;
    node->stored.ns += ns;
}

/* Counts the sample in a child of `*parent`, which it then moves to. */
static gboolean descend(ProfSampleTree *self, uint32_t *parent, ProfSampleNode key, guint limit)
{
    uint64_t ns = key.ns;
    key = (ProfSampleNode){PROF_SAMPLE_FUNCTION, *parent, key.key, .detail = key.detail};
    Node *node = key.key && *parent != NONE ? obtain(self, key, limit) : NULL;
    if (!node)
        return FALSE;
    count_in(node, ns);
    *parent = node->index;
    return TRUE;
}

static gboolean descend_to_row(ProfSampleTree *self, uint32_t *parent, const char *name,
                               uint64_t ns, guint limit)
{
    return !name ||
           descend(self, parent, (ProfSampleNode){.key = intern(self, name), .ns = ns}, limit);
}

/* The first function of a name keeps it, and any other goes by its long name. */
static uint32_t name_of(ProfSampleTree *self, const ProfFunction *function)
{
    gpointer name = GUINT_TO_POINTER(intern(self, function->name));
    gpointer long_name = GUINT_TO_POINTER(intern(self, function->long_name));
    gpointer owner = g_hash_table_lookup(self->name_owners, name);
    if (!owner)
        g_hash_table_insert(self->name_owners, name, owner = long_name);
    return GPOINTER_TO_UINT(long_name && owner == long_name ? name : long_name);
}

static gboolean add_functions(ProfSampleTree *self, const ProfFiledSample *sample, uint32_t *at)
{
    gboolean fits = descend_to_row(self, at, sample->above[0], sample->ns, NODES_FOR_ZONES) &&
                    descend_to_row(self, at, sample->above[1], sample->ns, NODES_FOR_FUNCTIONS);
    for (guint i = sample->frame_count; fits && i-- > 0;) {
        const ProfFunction *function = sample->stack->frames[i]->function;
        ProfSampleNode key = {.key = name_of(self, function),
                              .detail = intern(self, function->location),
                              .ns = sample->ns};
        fits = descend(self, at, key, NODES_FOR_FUNCTIONS);
    }
    return fits && descend_to_row(self, at, sample->below, sample->ns, NODES_FOR_FUNCTIONS);
}

static void add_lines(ProfSampleTree *self, const ProfFiledSample *sample)
{
    self->sample_count++;
    for (guint i = 0; i < sample->stack->count; i++) {
        const ProfFrame *frame = sample->stack->frames[i];
        ProfSampleNode key = {PROF_SAMPLE_LINE, sample->thread, intern(self, frame->file),
                              .detail = frame->line};
        Node *line = key.key ? obtain(self, key, NODES_FOR_LINES) : NULL;
        if (line && line->last_sample != self->sample_count) {
            line->last_sample = self->sample_count;
            count_in(line, sample->ns);
        }
    }
}

gboolean prof_sample_tree_add(ProfSampleTree *self, const ProfFiledSample *sample)
{
    add_lines(self, sample);
    uint32_t at = obtain_place(self, sample->thread, sample->zone);
    if (add_functions(self, sample, &at))
        return TRUE;
    /* An "(other)" below every function would use up the zones' share. */
    const guint limit = (NODES_FOR_FUNCTIONS + NODES_FOR_ZONES) / 2;
    const Node *node = at != NONE ? self->nodes->pdata[at] : NULL;
    if (node && node->stored.kind == PROF_SAMPLE_FUNCTION) {
        descend_to_row(self, &at, PROF_OTHER, sample->ns, limit);
    } else if (!descend_to_row(self, &at, PROF_OTHER, sample->ns, NODES_FOR_ZONES)) {
        at = obtain_other_threads(self);
        descend_to_row(self, &at, PROF_OTHER, sample->ns, PROF_MAX_SAMPLE_NODES);
    }
    return FALSE;
}

void prof_sample_tree_add_state(ProfSampleTree *self, uint32_t thread, ProfRef zone,
                                ProfThreadState state, uint64_t ns)
{
    ProfSampleNode key = {PROF_SAMPLE_STATE, obtain_place(self, thread, zone), .key = state};
    Node *node = key.parent != NONE ? obtain(self, key, NODES_FOR_ZONES) : NULL;
    if (node)
        count_in(node, ns);
}

void prof_sample_tree_add_wait(ProfSampleTree *self, ProfSampleWait wait)
{
    if (self->waits->len == 2 * PROF_MAX_SAMPLE_WAITS)
        g_array_remove_range(self->waits, 0, PROF_MAX_SAMPLE_WAITS);
    g_array_append_val(self->waits, wait);
    self->waits_ever++;
}

uint64_t prof_sample_tree_count_waits(const ProfSampleTree *self)
{
    return self->waits_ever;
}

GBytes *prof_sample_tree_pack(const ProfSampleTree *self, ProfSamplesHeader header)
{
    memcpy(header.magic, PROF_SAMPLES_MAGIC, sizeof header.magic);
    header.version = PROF_SAMPLES_VERSION;
    header.node_count = self->nodes->len;
    header.wait_count = MIN(self->waits->len, PROF_MAX_SAMPLE_WAITS);
    header.text_size = self->texts->len;
    header.waits_ever += self->waits_ever;
    size_t size = sizeof header + header.node_count * sizeof(ProfSampleNode) +
                  header.wait_count * sizeof(ProfSampleWait) + header.text_size;
    char *bytes = g_malloc(size), *end = mempcpy(bytes, &header, sizeof header);
    for (guint i = 0; i < self->nodes->len; i++)
        end = mempcpy(end, self->nodes->pdata[i], sizeof(ProfSampleNode));
    if (header.wait_count > 0)
        end = mempcpy(
            end, &g_array_index(self->waits, ProfSampleWait, self->waits->len - header.wait_count),
            header.wait_count * sizeof(ProfSampleWait));
    memcpy(end, self->texts->data, header.text_size);
    return g_bytes_new_take(bytes, size);
}
