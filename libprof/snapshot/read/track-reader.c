#include "snapshot/read/track-reader.h"

#include "snapshot/read/read-name.h"
#include "snapshot/read/read-site.h"

#include <stdlib.h>

ProfEntry *prof_entries_add(ProfEntries *entries, ProfEntry entry)
{
    if (entries->count == entries->capacity) {
        size_t capacity = entries->capacity * 2 + 64;
        ProfEntry *all = reallocarray(entries->all, capacity, sizeof *all);
        if (!all)
            return NULL;
        *entries = (ProfEntries){all, entries->count, capacity};
    }
    entries->all[entries->count] = entry;
    return &entries->all[entries->count++];
}

static int compare_refs(const void *key, const void *element)
{
    ProfRef a = *(const ProfRef *)key, b = ((const ProfEntry *)element)->ref;
    return (a > b) - (a < b);
}

ProfEntry *prof_entries_find(const ProfEntries *entries, ProfRef ref)
{
    return entries->all
               ? bsearch(&ref, entries->all, entries->count, sizeof(ProfEntry), compare_refs)
               : NULL;
}

const char *prof_reader_name(ProfTrackReader *reader, ProfRef name)
{
    bool named = prof_read_name(reader->view, name, reader->text);
    reader->unreadable |= !named;
    return named ? reader->text : PROF_OTHER;
}

static ProfNode *make_child(ProfTrackReader *reader, ProfNode *parent, ProfKind kind, ProfRef name)
{
    ProfNode *node = prof_tree_child(reader->tree, parent, kind, prof_reader_name(reader, name));
    if (node && prof_read_description(reader->view, name, reader->description) &&
        !prof_node_merge_fields(node, &(ProfNodeFields){.description = reader->description}))
        return NULL;
    return node;
}

/* Stacks that differ only outside the site's own call share its node. */
static ProfNode *make_site(ProfTrackReader *reader, ProfNode *command, ProfRef frames)
{
    ProfSite site;
    if (!prof_read_site(reader->view, frames, reader->text, &site)) {
        reader->unreadable = true;
        prof_site_set(&site, "", PROF_OTHER);
    }
    prof_site_write_name(&site, reader->text);
    ProfNode *node = prof_tree_child(reader->tree, command, PROF_KIND_SITE, reader->text);
    ProfNodeFields texts = {.location = site.location,
                            .description = *site.function ? site.function : NULL};
    return node && prof_node_merge_fields(node, &texts) ? node : NULL;
}

ProfNode *prof_entry_make_node(ProfTrackReader *reader, ProfEntry *entry)
{
    if (entry->node)
        return entry->node;
    if (entry->label)
        return entry->node = prof_track_list_obtain_root(
                   &reader->tracks, entry->label,
                   entry->kind == PROF_KIND_DEVICE ? PROF_KIND_DEVICE : PROF_KIND_THREAD);
    ProfNode *parent = prof_entry_make_node(reader, &reader->nodes.all[entry->parent]);
    if (!parent || entry->kind == PROF_KIND_ANCHOR)
        return entry->node = parent;
    if (parent->kind == PROF_KIND_SITE)
        return entry->node = make_site(reader, parent, entry->name);
    /* On a thread, a path shares its rows with that thread's own zones. */
    bool is_zone = entry->kind == PROF_KIND_PATH && parent->root->kind == PROF_KIND_THREAD;
    return entry->node =
               make_child(reader, parent, is_zone ? PROF_KIND_ZONE : entry->kind, entry->name);
}

ProfNode *prof_entry_make_node_for_calls(ProfTrackReader *reader, ProfEntry *entry)
{
    ProfNode *node = prof_entry_make_node(reader, entry);
    return entry->variant ? make_child(reader, node, PROF_KIND_VARIANT, entry->variant) : node;
}

bool prof_reader_find_thread(ProfTrackReader *reader, ProfRef ref, const ProfListedTrack **root)
{
    bool ok = prof_track_list_update(&reader->tracks);
    *root = prof_track_list_find(&reader->tracks, ref);
    if (*root && (*root)->kind != PROF_KIND_THREAD)
        *root = NULL;
    reader->unreadable |= !*root;
    return ok;
}

bool prof_reader_climb_from(ProfTrackReader *reader, ProfRef zone)
{
    ProfRef names[PROF_MAX_DEPTH + 1];
    uint16_t depth = 0;
    unsigned steps_left = PROF_MAX_DEPTH + 1; /* for an anchor too */
    for (const ProfSegNode *node;
         steps_left-- > 0 && (node = prof_segment_view_node(reader->view, zone)) &&
         prof_load(node->parent) && prof_load(node->parent) < zone;
         zone = prof_load(node->parent))
        if (prof_load(node->kind) != PROF_KIND_ANCHOR)
            names[depth++] = prof_seg_node_name(node);
    const ProfListedTrack *root;
    bool ok = prof_reader_find_thread(reader, zone, &root);
    reader->unreadable |= depth > PROF_MAX_DEPTH;
    reader->nodes.count = 0;
    if (!ok || !root || depth > PROF_MAX_DEPTH)
        return ok;

    ok = prof_entries_add(&reader->nodes, prof_entry_of_root(root));
    for (uint16_t i = 0; ok && i < depth; i++)
        ok = prof_entries_add(&reader->nodes, (ProfEntry){.name = names[depth - 1 - i],
                                                          .parent = i,
                                                          .depth = i + 1,
                                                          .kind = PROF_KIND_ZONE});
    return ok;
}
