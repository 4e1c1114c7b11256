/* The tool that NVTX_INJECTION64_PATH names. Pushed ranges are zones, started ones are spans, and a
 * mark is a span of no length. The handle of a domain or of a registered string is its text. */
#include "adapters/common/adapter.h"
#include "adapters/common/host-check.h"
#include "adapters/common/open-spans.h"
#include "adapters/common/pushed-zones.h"
#include "adapters/nvtx/texts.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

const char prof_adapter_name[] = "nvtx";

/* What we use of nvtxEventAttributes_t. */
typedef struct {
    uint16_t version, size;
    uint32_t category_colour_and_payload[7];
    int32_t message_type;
    const void *message;
} Attributes;

enum {
    MESSAGE_IS_NARROW = 1,
    MESSAGE_IS_WIDE = 2,
    MESSAGE_IS_REGISTERED = 3,
};

#define BUFFER(name) char name[PROF_NAME_ROOM]

static const char *message_of(const Attributes *attributes, BUFFER(buffer))
{
    int type = attributes ? attributes->message_type : 0;
    if (type == MESSAGE_IS_WIDE)
        return prof_narrow(attributes->message, buffer);
    return type == MESSAGE_IS_NARROW || type == MESSAGE_IS_REGISTERED ? attributes->message : NULL;
}

/* "domain: message", so that two libraries' ranges of one name stay apart. */
static const char *name_of(const char *domain, const Attributes *attributes, BUFFER(buffer))
{
    const char *message = message_of(attributes, buffer);
    if (!domain || !*domain)
        return message;
    message = message && *message ? message : PROF_UNNAMED;
    size_t start = strnlen(domain, PROF_MAX_NAME),
           length = strnlen(message, PROF_MAX_NAME + 1 - start);
    memmove(buffer + start + 2, message, length);
    memcpy(mempcpy(buffer, domain, start), (char[]){':', ' '}, 2);
    buffer[start + 2 + length] = '\0';
    return buffer;
}

static void mark(const char *name)
{
    prof_connected_adapter->record(name, 0);
}

static int push(const char *name)
{
    return prof_push_zone(NULL, name);
}

static int pop(void)
{
    return prof_pop_zone(NULL, "nvtxRangePop");
}

static void end(uint64_t id)
{
    prof_close_span(id, "nvtxRangeEnd");
}

static void name_thread(uint32_t thread, const char *name)
{
    /* Programs pass either. Only a thread itself can take a name. */
    if (thread == (uint32_t)gettid() || thread == (uint32_t)pthread_self())
        prof_connected_adapter->thread_name(name);
}

static void mark_in(const char *domain, const Attributes *attributes)
{
    BUFFER(buffer);
    mark(name_of(domain, attributes, buffer));
}

static uint64_t start_in(const char *domain, const Attributes *attributes)
{
    BUFFER(buffer);
    return prof_open_span(name_of(domain, attributes, buffer));
}

static void end_in(const char *domain, uint64_t id)
{
    (void)domain;
    end(id);
}

static int push_in(const char *domain, const Attributes *attributes)
{
    BUFFER(buffer);
    return prof_push_zone(domain, name_of(domain, attributes, buffer));
}

static int pop_in(const char *domain)
{
    return prof_pop_zone(domain, "nvtxDomainRangePop");
}

static const char *register_in(const char *domain, const char *text)
{
    (void)domain;
    return prof_keep_text(text);
}

static void mark_attributes(const Attributes *attributes)
{
    mark_in(NULL, attributes);
}

static uint64_t start_attributes(const Attributes *attributes)
{
    return start_in(NULL, attributes);
}

static int push_attributes(const Attributes *attributes)
{
    return push_in(NULL, attributes);
}

static void mark_wide(const wchar_t *name)
{
    BUFFER(buffer);
    mark(prof_narrow(name, buffer));
}

static uint64_t start_wide(const wchar_t *name)
{
    BUFFER(buffer);
    return prof_open_span(prof_narrow(name, buffer));
}

static int push_wide(const wchar_t *name)
{
    BUFFER(buffer);
    return push(prof_narrow(name, buffer));
}

static void name_thread_wide(uint32_t thread, const wchar_t *name)
{
    BUFFER(buffer);
    name_thread(thread, prof_narrow(name, buffer));
}

static const char *keep_wide(const wchar_t *text)
{
    BUFFER(buffer);
    return prof_keep_text(prof_narrow(text, buffer));
}

static const char *register_wide_in(const char *domain, const wchar_t *text)
{
    (void)domain;
    return keep_wide(text);
}

/* The numbers are NVTX's, of the modules CORE and CORE2 and of the calls in them. */
static const struct {
    unsigned module, call;
    void *function;
} hooks[] = {
    {1, 1, mark_attributes},
    {1, 2, mark},
    {1, 3, mark_wide},
    {1, 4, start_attributes},
    {1, 5, prof_open_span},
    {1, 6, start_wide},
    {1, 7, end},
    {1, 8, push_attributes},
    {1, 9, push},
    {1, 10, push_wide},
    {1, 11, pop},
    {1, 14, name_thread},
    {1, 15, name_thread_wide},
    {5, 1, mark_in},
    {5, 2, start_in},
    {5, 3, end_in},
    {5, 4, push_in},
    {5, 5, pop_in},
    {5, 10, register_in},
    {5, 11, register_wide_in},
    {5, 12, prof_keep_text},
    {5, 13, keep_wide},
};

#define TABLE_OF_CALLBACKS 1

typedef struct {
    size_t size;
    int (*get_functions)(unsigned module, void ****places, unsigned *count);
} Callbacks;

/* Each library that was built with NVTX's headers calls it. It returns 0 to decline. */
PROF_INTERPOSED int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t id));

int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t id))
{
    const Callbacks *callbacks = get_table(TABLE_OF_CALLBACKS);
    if (!callbacks || callbacks->size < sizeof *callbacks || !prof_adapter_start_if_wanted())
        return 0;
    for (size_t i = 0; i < sizeof hooks / sizeof *hooks; i++) {
        void ***places;
        unsigned count;
        if (callbacks->get_functions(hooks[i].module, &places, &count) && hooks[i].call < count &&
            places[hooks[i].call])
            *places[hooks[i].call] = hooks[i].function;
    }
    return 1;
}
