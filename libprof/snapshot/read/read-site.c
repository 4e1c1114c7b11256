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

bool prof_read_site(ProfSegmentView *view, ProfRef ref, char scratch[PROF_TEXT_SIZE],
                    ProfSite *site)
{
    if (!prof_segment_view_text(view, ref, scratch))
        return false;
    ProfSiteFinder find_site = prof_load(site_finder);
    if (find_site) {
        find_site(scratch, site);
    } else {
        ProfCodeAddress address;
        scratch[strcspn(scratch, "\n")] = '\0';
        if (prof_code_address_parse(scratch, &address))
            *strchr(scratch + address.path_length, ' ') = '\0';
        prof_site_set(site, "", scratch);
    }
    return *site->location != '\0';
}

void prof_site_write_name(const ProfSite *site, char name[PROF_TEXT_SIZE])
{
    if (*site->function)
        snprintf(name, PROF_TEXT_SIZE, "%s (%s)", site->function, site->location);
    else
        snprintf(name, PROF_TEXT_SIZE, "%s", site->location);
}
