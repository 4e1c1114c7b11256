#include "core/codec/packing.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    REAL_POSITIVE,
    REAL_NEGATIVE,
    REAL_NAN
};

static void store_word(char *at, uint32_t word)
{
    word = GUINT32_TO_LE(word);
    memcpy(at, &word, sizeof word);
}

static uint32_t load_word(const void *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return GUINT32_FROM_LE(word);
}

void prof_pack_start(GString *out, uint32_t version)
{
    char start[PROF_WIRE_START_SIZE] = PROF_WIRE_MAGIC;
    store_word(start + PROF_WIRE_MAGIC_SIZE, version);
    g_string_append_len(out, start, sizeof start);
}

void prof_pack_signed(GString *out, int64_t number)
{
    prof_pack(out, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

void prof_pack_real(GString *out, long double number)
{
    int exponent = 0;
    long double fraction = isfinite(number) ? frexpl(fabsl(number), &exponent) : 0;
    prof_pack(out, !isfinite(number) ? REAL_NAN : signbit(number) ? REAL_NEGATIVE : REAL_POSITIVE);
    prof_pack(out, (uint64_t)ldexpl(fraction, 64));
    prof_pack_signed(out, exponent - 64);
}

void prof_pack_text(GString *out, const char *text)
{
    size_t size = text ? strlen(text) + 1 : 0;
    prof_pack(out, size);
    g_string_append_len(out, text, (gssize)size);
}

size_t prof_pack_begin_chunk(GString *out, ProfWireType type)
{
    char header[PROF_CHUNK_HEADER_SIZE] = "";
    store_word(header, type);
    return g_string_append_len(out, header, sizeof header)->len;
}

void prof_pack_end_chunk(GString *out, size_t begun)
{
    store_word(out->str + begun - sizeof(uint32_t), (uint32_t)MIN(out->len - begun, UINT32_MAX));
}

void prof_pack_number_chunk(GString *out, ProfWireType type, uint64_t number)
{
    size_t chunk = prof_pack_begin_chunk(out, type);
    prof_pack(out, number);
    prof_pack_end_chunk(out, chunk);
}

ProfU128 prof_unpack_u128(ProfUnpacker *in)
{
    ProfU128 number = 0;
    for (unsigned shift = 0; prof_unpack_require(in, in->at < in->end && shift < 128); shift += 7) {
        guint8 byte = *in->at++;
        number |= (ProfU128)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    return 0;
}

uint64_t prof_unpack(ProfUnpacker *in, uint64_t max)
{
    ProfU128 number = prof_unpack_u128(in);
    return prof_unpack_require(in, number <= max) ? (uint64_t)number : 0;
}

int64_t prof_unpack_signed(ProfUnpacker *in)
{
    uint64_t zigzag = prof_unpack(in, UINT64_MAX);
    return (int64_t)(zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1);
}

long double prof_unpack_real(ProfUnpacker *in)
{
    /* A counter's sum of squares can be far past a double's range, but not this far. */
    const int64_t max_exponent = 4096;
    uint64_t sort = prof_unpack(in, REAL_NAN), digits = prof_unpack(in, UINT64_MAX);
    int64_t exponent = prof_unpack_signed(in);
    long double size =
        ldexpl((long double)digits, (int)CLAMP(exponent, -max_exponent, max_exponent));
    return sort == REAL_NAN ? NAN : sort == REAL_NEGATIVE ? -size : size;
}

const char *prof_unpack_bytes(ProfUnpacker *in, size_t length)
{
    if (!prof_unpack_require(in, length <= (size_t)(in->end - in->at)))
        return NULL;
    in->at += length;
    return (const char *)in->at - length;
}

const char *prof_unpack_optional_text(ProfUnpacker *in)
{
    size_t size = prof_unpack_count(in);
    const char *text = size > 0 ? prof_unpack_bytes(in, size) : NULL;
    return text && prof_unpack_require(in,
                                       !text[size - 1] && g_utf8_validate_len(text, size - 1, NULL))
               ? text
               : NULL;
}

const char *prof_unpack_text(ProfUnpacker *in)
{
    const char *text = prof_unpack_optional_text(in);
    return text ? text : "";
}

gboolean prof_unpack_check_version(const char *start, GError **error)
{
    uint32_t version = load_word(start + PROF_WIRE_MAGIC_SIZE);
    if (version > PROF_WIRE_VERSION)
        g_set_error(
            error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
            _("it needs a newer libprof: it has format version %u, and this one reads up to "
              "version %u"),
            version, PROF_WIRE_VERSION);
    return version <= PROF_WIRE_VERSION;
}

uint32_t prof_unpack_chunk_length(const guint8 header[PROF_CHUNK_HEADER_SIZE])
{
    return load_word(header + sizeof(uint32_t));
}

gboolean prof_unpack_chunk(ProfUnpacker *in, ProfWireChunk *chunk)
{
    size_t left = (size_t)(in->end - in->at);
    if (left < PROF_CHUNK_HEADER_SIZE)
        return FALSE;
    uint32_t length = prof_unpack_chunk_length(in->at);
    if (!prof_unpack_require(in, length <= PROF_MAX_CHUNK_BYTES) ||
        left - PROF_CHUNK_HEADER_SIZE < length)
        return FALSE;
    const guint8 *body = in->at + PROF_CHUNK_HEADER_SIZE;
    *chunk = (ProfWireChunk){(ProfWireType)load_word(in->at), {body, body + length, FALSE}};
    in->at = body + length;
    return TRUE;
}
