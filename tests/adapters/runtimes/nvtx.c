/* With an argument, it ends ranges out of order and too often. */
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#ifdef HAS_ZONES
#include <prof.h>
#else
#define PROF_SCOPE(name)
#endif

static nvtxEventAttributes_t with_message(nvtxMessageType_t type, nvtxMessageValue_t message)
{
    return (nvtxEventAttributes_t){.version = NVTX_VERSION,
                                   .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                   .messageType = type,
                                   .message = message};
}

static void *end_range(void *id)
{
    nvtxNameOsThreadW((uint32_t)gettid(), L"helper");
    nvtxRangePushA("finish");
    nvtxRangeEnd(*(nvtxRangeId_t *)id);
    nvtxRangePop();
    return NULL;
}

static void annotate(nvtxDomainHandle_t domain)
{
    nvtxStringHandle_t name = nvtxDomainRegisterStringW(domain, L"send");
    nvtxEventAttributes_t registered = with_message(NVTX_MESSAGE_TYPE_REGISTERED,
                                                    (nvtxMessageValue_t){.registered = name}),
                          wide = with_message(NVTX_MESSAGE_TYPE_UNICODE,
                                              (nvtxMessageValue_t){.unicode = L"größe €𝄞"});
    for (int i = 0; i < 3; i++) {
        printf("%d", nvtxRangePushA("step"));
        printf("%d", nvtxDomainRangePushEx(domain, &registered));
        printf("%d", nvtxRangePushEx(&wide));
        nvtxMarkA("tick");
        printf("%d", nvtxRangePop());
        printf("%d", nvtxDomainRangePop(domain));
        printf("%d\n", nvtxRangePop());
    }
    nvtxRangeId_t id = nvtxRangeStartA("request");
    pthread_t thread;
    pthread_create(&thread, NULL, end_range, &id);
    pthread_join(thread, NULL);
}

static void misbehave(nvtxDomainHandle_t domain)
{
    nvtxEventAttributes_t second =
        with_message(NVTX_MESSAGE_TYPE_ASCII, (nvtxMessageValue_t){.ascii = "second"});
    nvtxRangePushW(L"first");
    nvtxDomainRangePushEx(domain, &second);
    nvtxRangePop();
    usleep(200000);
    nvtxDomainRangePop(domain);
    PROF_SCOPE("own");
    nvtxRangePop();
    nvtxRangeEnd(12345);
    nvtxRangePushA("after");
    nvtxRangePop();
}

int main(int argc, char **argv)
{
    (void)argv;
    (argc > 1 ? misbehave : annotate)(nvtxDomainCreateA("net"));
    return 0;
}
