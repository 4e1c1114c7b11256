/* What an NVTX range costs, against a plain zone. NVTX_INJECTION64_PATH must name the adapter. */
#include "../measure.h"

#include <nvtx3/nvToolsExt.h>
#include <prof.h>
#include <time.h>

#define ROUNDS 201
#define CALLS 50000

static nvtxDomainHandle_t domain;
static nvtxEventAttributes_t registered = {.version = NVTX_VERSION,
                                           .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                           .messageType = NVTX_MESSAGE_TYPE_REGISTERED};

static void zone(void)
{
    PROF_SCOPE("zone");
}

static void range(void)
{
    nvtxRangePushA("range");
    nvtxRangePop();
}

static void range_in_domain(void)
{
    nvtxDomainRangePushEx(domain, &registered);
    nvtxDomainRangePop(domain);
}

static double time_calls(void (*call)(void))
{
    clock_t start = clock();
    for (int i = 0; i < CALLS; i++)
        call();
    return (double)(clock() - start);
}

static bool compare(const char *title, void (*call)(void), const char *path)
{
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        ratios[round] = time_calls(call) / time_calls(zone);
    ProfStats stats;
    return report(title, spread_of(ratios, ROUNDS), (Goal){2.5, 2.5}) &&
           prof_query(path, NULL, &stats, sizeof stats) == 0 &&
           stats.count == (uint64_t)ROUNDS * CALLS;
}

int main(void)
{
    domain = nvtxDomainCreateA("library");
    registered.message.registered = nvtxDomainRegisterStringA(domain, "range");
    puts("\nAn NVTX range, against a plain zone");
    bool ok = compare("pushed with its text", range, "range");
    return !(compare("in a domain, with a registered string", range_in_domain, "library: range") &&
             ok);
}
