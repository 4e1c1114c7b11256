#include <tracy/Tracy.hpp>

#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>

#define ZONE(name) ZoneNamedN(UNIQUE(__COUNTER__), name, true)
#define SHAPES profiled_shapes
#include "../shapes-of-zones.h"

/* Tracy's library listens and broadcasts as soon as it is loaded. This runs before that. */
static void insist_on_loopback_alone()
{
    ifaddrs *addresses = nullptr;
    bool is_alone = getifaddrs(&addresses) == 0;
    for (const ifaddrs *each = addresses; each; each = each->ifa_next)
        is_alone &= !(each->ifa_flags & IFF_UP) || each->ifa_flags & IFF_LOOPBACK;
    freeifaddrs(addresses);
    if (!is_alone) {
        fputs("Tracy's client is to run only in a network namespace with loopback alone.\n",
              stderr);
        _Exit(EXIT_FAILURE);
    }
}

__attribute__((section(".preinit_array"), used)) static void (*first)() = insist_on_loopback_alone;
