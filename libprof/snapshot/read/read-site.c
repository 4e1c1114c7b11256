#include "snapshot/read/read-site.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "segment/code-address.h"

static ProfSiteFinder site_finder;

void prof_set_site_finder(ProfSiteFinder finder)
{
    prof_store(site_finder, finder);
}

static const char *start_of_character(const char *at)
{
    while ((*at & 0xC0) == 0x80)
        at++;
    return at;
}

static void copy_or_shorten(char *to, size_t size, const char *text)
{
    const size_t longest_character = 4;
    size_t length = strlen(text), half = (size - sizeof "…01234567…") / 2 - longest_character;
    if (length < size)
        memcpy(to, text, length + 1);
    else
        snprintf(to, size, "%.*s…%08" PRIx32 "…%s", (int)(start_of_character(text + half) - text),
                 text, prof_hash_text(text), start_of_character(text + length - half));
}

void prof_site_set(ProfSite *site, const char *function, const char *location)
{
    copy_or_shorten(site->function, sizeof site->function, function);
    copy_or_shorten(site->location, sizeof site->location, location);
}

static void look_up(char *frames, ProfSite *site)
{
    ProfSiteFinder find_site = prof_load(site_finder);
    if (find_site) {
        find_site(frames, site);
    } else {
        ProfCodeAddress address;
        frames[strcspn(frames, "\n")] = '\0';
        if (prof_code_address_parse(frames, &address))
            *strchr(frames + address.path_length, ' ') = '\0';
        prof_site_set(site, "", frames);
    }
}

bool prof_read_site(ProfSegmentView *view, ProfRef ref, char scratch[PROF_TEXT_SIZE],
                    ProfSite *site)
{
    if (!prof_segment_view_text(view, ref, scratch))
        return false;
    look_up(scratch, site);
    return *site->location != '\0';
}

void prof_site_write_name(const ProfSite *site, char name[PROF_TEXT_SIZE])
{
    if (*site->function)
        snprintf(name, PROF_TEXT_SIZE, "%s (%s)", site->function, site->location);
    else
        snprintf(name, PROF_TEXT_SIZE, "%s", site->location);
}

bool prof_name_construct(char name[PROF_TEXT_SIZE], ProfSite *site)
{
    const char *kind =
        *name == *PROF_CONSTRUCT_TASK ? PROF_CONSTRUCT_TASK : PROF_CONSTRUCT_PARALLEL;
    size_t length = strlen(kind);
    ProfCodeAddress address;
    if (strncmp(name, kind, length) != 0 || name[length] != '@' ||
        !prof_code_address_parse(name + length + 1, &address))
        return false;
    look_up(name + length + 1, site);
    /* The location is "file:line" or "module+0xoffset". */
    const char *file = basename(site->location), *line = strrchr(file, ':'),
               *end = line ? line : strrchr(file, '+');
    end = end ? end : strchr(file, '\0');
    int owner_length = *site->function ? (int)strlen(site->function) : (int)(end - file);
    snprintf(name, PROF_TEXT_SIZE, "%.*s::%s%s%s", owner_length,
             *site->function ? site->function : file, kind, line ? "@" : "", line ? line + 1 : end);
    return true;
}
