/* Extensions are called straight into the driver, past the loader and so past the layer. When the
 * program looks one up, it therefore gets a wrapper, which passes each call to a handler. To wrap
 * another, write its handler and add its name to the table in extensions.c. */
#pragma once

#include "opencl/driver.h"

/* These calls take only integers and pointers, which x86-64 and aarch64 pass one word each and the
 * caller clears away. So passing on more words than a call has fits every signature. The upper half
 * of a word is undefined where the argument has 32 bits: cast it before use. */
typedef uintptr_t ProfWord;
#define PROF_MAX_WORDS 16

/* One function of one driver. It lasts as long as the process. */
typedef struct ProfExtension ProfExtension;

/* `words` has the call's arguments, which the handler may change before it passes them on. */
typedef ProfWord (*ProfExtensionHandler)(const ProfExtension *extension, ProfWord *words);

struct ProfExtension {
    void *real;
    ProfExtensionHandler handler;
    const void *data; /* (nullable) for the handler */
    char name[64];
};

#define PROF_WORDS                                                                          \
    ProfWord a, ProfWord b, ProfWord c, ProfWord d, ProfWord e, ProfWord f, ProfWord g,     \
        ProfWord h, ProfWord i, ProfWord j, ProfWord k, ProfWord l, ProfWord m, ProfWord n, \
        ProfWord o, ProfWord p

static inline ProfWord prof_extension_call(const ProfExtension *extension, const ProfWord *w)
{
    return ((ProfWord(*)(PROF_WORDS))extension->real)(w[0], w[1], w[2], w[3], w[4], w[5], w[6],
                                                      w[7], w[8], w[9], w[10], w[11], w[12], w[13],
                                                      w[14], w[15]);
}
