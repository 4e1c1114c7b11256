/* Packs and unpacks the numbers, texts and chunks of .prof files and streams, as
 * docs/prof-format.md describes them. */
#pragma once

#include "segment/layout.h"

#include <gio/gio.h>

#define PROF_WIRE_MAGIC "\x89PROF\r\n\x1A"
#define PROF_WIRE_MAGIC_SIZE 8
#define PROF_WIRE_START_SIZE 12
#define PROF_WIRE_VERSION 2
/* Of what a viewer sends. A far end refuses a version that is later than its own. */
#define PROF_REQUEST_VERSION 1
#define PROF_CHUNK_HEADER_SIZE 8
#define PROF_MAX_CHUNK_BYTES ((uint32_t)1 << 30)

#define PROF_FOUR_LETTERS(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

typedef enum {
    PROF_WIRE_SNAPSHOT = PROF_FOUR_LETTERS('S', 'N', 'A', 'P'),
    PROF_WIRE_CLOCKS = PROF_FOUR_LETTERS('C', 'L', 'C', 'K'),
    PROF_WIRE_SERIES = PROF_FOUR_LETTERS('S', 'E', 'R', 'S'),
    PROF_WIRE_LANE = PROF_FOUR_LETTERS('L', 'A', 'N', 'E'),
    PROF_WIRE_GAPS = PROF_FOUR_LETTERS('G', 'A', 'P', 'S'),
    PROF_WIRE_KEPT = PROF_FOUR_LETTERS('K', 'E', 'P', 'T'),
    PROF_WIRE_EVENTS = PROF_FOUR_LETTERS('E', 'V', 'T', 'S'),
    PROF_WIRE_WAITS = PROF_FOUR_LETTERS('W', 'A', 'I', 'T'),
    PROF_WIRE_DISCARDED_WAITS = PROF_FOUR_LETTERS('W', 'G', 'A', 'P'),
    PROF_WIRE_WAIT_COVERAGE = PROF_FOUR_LETTERS('W', 'C', 'O', 'V'),
    PROF_WIRE_DONE = PROF_FOUR_LETTERS('D', 'O', 'N', 'E'),

    /* Only in streams. */
    PROF_WIRE_PROGRAMS = PROF_FOUR_LETTERS('L', 'I', 'S', 'T'),
    PROF_WIRE_ATTACH = PROF_FOUR_LETTERS('A', 'T', 'C', 'H'),
    PROF_WIRE_DETACH = PROF_FOUR_LETTERS('D', 'T', 'C', 'H'),
    PROF_WIRE_CHANNEL = PROF_FOUR_LETTERS('C', 'H', 'A', 'N'),
    PROF_WIRE_PLACES = PROF_FOUR_LETTERS('P', 'L', 'C', 'S'),
    PROF_WIRE_GONE = PROF_FOUR_LETTERS('G', 'O', 'N', 'E'),
    PROF_WIRE_BEAT = PROF_FOUR_LETTERS('B', 'E', 'A', 'T'),
} ProfWireType;

/* Added to the level of a row of events if each has a call site, a direction and bytes. */
#define PROF_WIRE_HAS_DETAILS 1024

/* Writes the magic number and the version. */
void prof_pack_start(GString *out, uint32_t version);
void prof_pack_signed(GString *out, int64_t number);
void prof_pack_real(GString *out, long double number);

/* `text` is (nullable). NULL and an empty text are packed differently. */
void prof_pack_text(GString *out, const char *text);

static inline void prof_pack(GString *out, ProfU128 number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(out, (char)(number | 0x80));
    g_string_append_c(out, (char)number);
}

/* These two enclose a chunk's body. `begun` is what prof_pack_begin_chunk() returned. */
size_t prof_pack_begin_chunk(GString *out, ProfWireType type);
void prof_pack_end_chunk(GString *out, size_t begun);

void prof_pack_number_chunk(GString *out, ProfWireType type, uint64_t number);

/* A position in packed input. After invalid input it is broken, and returns only zeroes, NULL and
 * empty texts. */
typedef struct {
    const guint8 *at, *end;
    gboolean is_broken;
} ProfUnpacker;

ProfU128 prof_unpack_u128(ProfUnpacker *in);
uint64_t prof_unpack(ProfUnpacker *in, uint64_t max);
int64_t prof_unpack_signed(ProfUnpacker *in);
long double prof_unpack_real(ProfUnpacker *in);
const char *prof_unpack_bytes(ProfUnpacker *in, size_t length);

/* These two return (transfer none) valid UTF-8 inside the input. Only the optional text is
 * (nullable). */
const char *prof_unpack_optional_text(ProfUnpacker *in);
const char *prof_unpack_text(ProfUnpacker *in);

/* Unpacks a count of elements that each take a byte or more, so it cannot exceed the bytes left. */
static inline size_t prof_unpack_count(ProfUnpacker *in)
{
    return (size_t)prof_unpack(in, (uint64_t)(in->end - in->at));
}

static inline gboolean prof_unpack_has_more(const ProfUnpacker *in)
{
    return in->at < in->end;
}

/* Marks the unpacker as broken unless `holds`. Returns FALSE if it is broken. */
static inline gboolean prof_unpack_require(ProfUnpacker *in, gboolean holds)
{
    if (!holds)
        *in = (ProfUnpacker){in->end, in->end, TRUE};
    return !in->is_broken;
}

/* Fails if the format's version is too new. `start` has PROF_WIRE_START_SIZE bytes, which begin
 * with the magic number. */
gboolean prof_unpack_check_version(const char *start, GError **error);

typedef struct {
    ProfWireType type;
    ProfUnpacker body;
} ProfWireChunk;

uint32_t prof_unpack_chunk_length(const guint8 header[PROF_CHUNK_HEADER_SIZE]);

/* Gets the next chunk and moves past it. FALSE if the input has no whole chunk left. An impossible
 * length also breaks the unpacker. */
gboolean prof_unpack_chunk(ProfUnpacker *in, ProfWireChunk *chunk);
