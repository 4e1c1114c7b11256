/* tracy-sink PORT: stands in for Tracy's capture tool, which conda-forge lacks. It unpacks what the
 * client sends and keeps nothing, so it costs less than the real one. At the end it prints how many
 * zones came. */
#include <common/TracyProtocol.hpp>
#include <common/TracyQueue.hpp>

#include <arpa/inet.h>
#include <lz4.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

using namespace tracy;

static FILE *input;

static bool receive(void *bytes, size_t size)
{
    return fread(bytes, size, 1, input) == 1;
}

static bool shake_hands(int port)
{
    sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    input = fdopen(connection, "r");
    for (int tries = 0; tries < 500; tries++, usleep(10000))
        if (connect(connection, (sockaddr *)&address, sizeof address) == 0)
            break;
    uint32_t version = ProtocolVersion;
    HandshakeStatus status;
    WelcomeMessage welcome;
    return write(connection, HandshakeShibboleth, HandshakeShibbolethSize) > 0 &&
           write(connection, &version, sizeof version) > 0 && receive(&status, sizeof status) &&
           status == HandshakeWelcome && receive(&welcome, sizeof welcome);
}

static long zones;
static bool has_ended;

/* Texts come only in answer to questions, of which it asks none, but for these two. */
static void count_zones(const char *item, const char *end)
{
    while (item < end) {
        auto type = (QueueType)*item;
        zones += type == QueueType::ZoneEnd;
        has_ended |= type == QueueType::Terminate;
        item += QueueDataSize[(int)type];
        if (type == QueueType::SingleStringData || type == QueueType::SecondStringData) {
            uint16_t length;
            memcpy(&length, item, sizeof length);
            item += sizeof length + length;
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 2 || !shake_hands(atoi(argv[1]))) {
        fputs("No Tracy client answered.\n", stderr);
        return 1;
    }
    /* A frame refers back to the last 64 KiB, so those must stay where they are. */
    static char packed[LZ4Size], frames[3 * TargetFrameSize];
    LZ4_streamDecode_t *stream = LZ4_createStreamDecode();
    char *frame = frames;
    lz4sz_t size;
    while (!has_ended && receive(&size, sizeof size) && size <= LZ4Size && receive(packed, size)) {
        int length = LZ4_decompress_safe_continue(stream, packed, frame, size, TargetFrameSize);
        if (length < 0)
            break;
        count_zones(frame, frame + length);
        frame = frame + length > frames + 2 * TargetFrameSize ? frames : frame + length;
    }
    printf("%ld\n", zones);
    return 0;
}
