#include "snapshot/analysis/settings.h"

#include "base/hash.h"
#include "snapshot/text/variant-fields.h"

#include <stdlib.h>
#include <string.h>

#define MAX_TEXT 300
#define MAX_SETTING 100

/* Goes through a description's options, and then its macros. */
typedef struct {
    const char *options, *defines, *defines_end;
    char text[MAX_SETTING + sizeof "…"];
    size_t length; /* even of what did not fit */
    uint64_t hash;
} Reader;

static Reader start_reading(const char *description)
{
    ProfSlice options = prof_field_find(description, "options");
    ProfSlice defines = prof_field_find(description, "defines");
    return (Reader){.options = options.start ? options.start : "",
                    .defines = defines.start,
                    .defines_end = defines.start ? defines.start + defines.length : NULL};
}

static void put(Reader *reader, char c)
{
    reader->hash = prof_hash_bytes(reader->hash, &c, 1);
    if (reader->length <= MAX_SETTING)
        reader->text[reader->length] = c;
    reader->length++;
}

static int hex_value(char c)
{
    return c >= '0' && c <= '9' ? c - '0' : c >= 'A' && c <= 'F' ? c - 'A' + 10 : -1;
}

/* Of the escapes, only those for ASCII are undone, so that the text stays valid. */
static void read_define(Reader *reader)
{
    const char *at = reader->defines;
    for (bool is_name = true; at < reader->defines_end && *at != ','; at++) {
        if (*at == '%' && at[1] >= '2' && at[1] <= '7' && hex_value(at[2]) >= 0) {
            put(reader, (char)(hex_value(at[1]) * 16 + hex_value(at[2])));
            at += 2;
        } else {
            put(reader, (char)(is_name && *at == ':' ? '=' : *at));
            is_name &= *at != ':';
        }
    }
    reader->defines = at + (at < reader->defines_end);
}

static void read_option(Reader *reader, ProfSlice option)
{
    const char *at = option.start;
    reader->options = at + option.length;
    if (option.length > 2 && strncmp(at, "-D", 2) == 0)
        at += 2 + strspn(at + 2, " ");
    while (at < reader->options)
        put(reader, *at++);
}

static bool read_next(Reader *reader)
{
    reader->length = 0;
    reader->hash = PROF_HASH_START;
    ProfSlice option = prof_option_first(reader->options);
    if (option.length > 0)
        read_option(reader, option);
    else if (reader->defines != reader->defines_end)
        read_define(reader);
    else
        return false;
    size_t kept = reader->length < MAX_SETTING ? reader->length : MAX_SETTING;
    while (kept > 0 && kept < reader->length && (reader->text[kept] & 0xC0) == 0x80)
        kept--;
    stpcpy(reader->text + kept, kept < reader->length ? "…" : "");
    return true;
}

/* The first description's settings, in the order of their hashes. */
typedef struct {
    uint64_t hash;
    size_t streak; /* how many descriptions have it, from the first on */
} Candidate;

typedef struct {
    Candidate *all;
    size_t count;
} Candidates;

static int compare_hashes(const void *a, const void *b)
{
    uint64_t first = ((const Candidate *)a)->hash, second = ((const Candidate *)b)->hash;
    return (first > second) - (first < second);
}

static Candidate *find(const Candidates *candidates, uint64_t hash)
{
    return bsearch(&(Candidate){.hash = hash}, candidates->all, candidates->count,
                   sizeof(Candidate), compare_hashes);
}

static bool list_candidates(Candidates *candidates, const char *description)
{
    size_t count = 0;
    for (Reader reader = start_reading(description); read_next(&reader);)
        count++;
    if (!(candidates->all = calloc(count + 1, sizeof(Candidate))))
        return false;
    for (Reader reader = start_reading(description); read_next(&reader);)
        candidates->all[candidates->count++].hash = reader.hash;
    qsort(candidates->all, candidates->count, sizeof(Candidate), compare_hashes);
    return true;
}

static char *dup_unshared(const char *description, const Candidates *candidates, size_t streak)
{
    char text[MAX_TEXT + sizeof " …"] = "", *end = text;
    for (Reader reader = start_reading(description); read_next(&reader);) {
        const Candidate *candidate = find(candidates, reader.hash);
        if (candidate && candidate->streak == streak)
            continue;
        bool fits = (size_t)(end - text) + 1 + strlen(reader.text) <= MAX_TEXT;
        end = stpcpy(stpcpy(end, end > text ? " " : ""), fits ? reader.text : "…");
        if (!fits)
            break;
    }
    return strdup(text);
}

/* Neighbours are often one build with other work sizes. */
static bool repeats_last(const ProfDistinction *all, size_t i)
{
    return i > 0 && all[i].description && all[i - 1].description &&
           strcmp(all[i].description, all[i - 1].description) == 0;
}

bool prof_settings_distinguish(ProfDistinction *all, size_t count)
{
    Candidates candidates = {0};
    bool ok = count == 0 || list_candidates(&candidates, all->description);
    size_t streak = 0;
    for (size_t i = 0; ok && i < count; i++) {
        if (repeats_last(all, i))
            continue;
        for (Reader reader = start_reading(all[i].description); read_next(&reader);) {
            Candidate *candidate = find(&candidates, reader.hash);
            if (candidate && candidate->streak == streak)
                candidate->streak++;
        }
        streak++;
    }
    for (size_t i = 0; ok && i < count; i++) {
        all[i].text = repeats_last(all, i) ? strdup(all[i - 1].text)
                                           : dup_unshared(all[i].description, &candidates, streak);
        ok = all[i].text != NULL;
    }
    free(candidates.all);
    return ok;
}
