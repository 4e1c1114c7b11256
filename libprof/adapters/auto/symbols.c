#include "adapters/auto/symbols.h"

#include "base/hash.h"

#include <string.h>
#include <sys/mman.h>

const void *prof_elf_table(const char *file, size_t size, uint64_t offset, uint64_t count,
                           size_t entry_size)
{
    bool is_aligned = entry_size == 1 || offset % sizeof(uint64_t) == 0;
    return is_aligned && offset <= size && count <= (size - offset) / entry_size ? file + offset
                                                                                 : NULL;
}

static const char *find_build_id(const char *notes, size_t size, size_t alignment)
{
    for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= size;) {
        Elf64_Nhdr note;
        memcpy(&note, notes + at, sizeof note);
        size_t content = (at + sizeof note + note.n_namesz + alignment - 1) & -alignment;
        at = (content + note.n_descsz + alignment - 1) & -alignment;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_descsz >= PROF_BUILD_ID_START && at <= size)
            return notes + content;
    }
    return NULL;
}

ProfElfStart prof_elf_examine(const char *bytes, size_t size)
{
    ProfElfStart start = {0};
    const Elf64_Ehdr *header = prof_elf_table(bytes, size, 0, 1, sizeof *header);
    if (header && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0)
        start.segments =
            prof_elf_table(bytes, size, header->e_phoff, header->e_phnum, sizeof(Elf64_Phdr));
    start.segment_count = start.segments ? header->e_phnum : 0;
    for (size_t i = 0; i < start.segment_count && !start.build_id; i++) {
        const Elf64_Phdr *segment = &start.segments[i];
        const char *notes = prof_elf_table(bytes, size, segment->p_offset, segment->p_filesz, 1);
        if (segment->p_type == PT_NOTE && notes)
            start.build_id = find_build_id(notes, segment->p_filesz, segment->p_align == 8 ? 8 : 4);
    }
    return start;
}

/* A stripped file still has the symbols that it exports. */
static const Elf64_Shdr *choose_table(const Elf64_Shdr *sections, size_t count)
{
    const Elf64_Shdr *chosen = NULL;
    for (const Elf64_Shdr *each = sections; each < sections + count; each++)
        if (each->sh_type == SHT_SYMTAB || (each->sh_type == SHT_DYNSYM && !chosen))
            chosen = each;
    return chosen && chosen->sh_link < count ? chosen : NULL;
}

static uint32_t *slot_of(const ProfSymbols *symbols, uint64_t address)
{
    size_t at = prof_hash_word(0, address) >> 32;
    for (;; at++) {
        uint32_t *slot = &symbols->index[at % symbols->index_size];
        if (!*slot || symbols->symbols[*slot].st_value == address)
            return slot;
    }
}

static bool make_index(ProfSymbols *symbols, uint32_t count)
{
    size_t size = 2 * (size_t)count + 1;
    uint32_t *index = mmap(NULL, size * sizeof *index, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (index == MAP_FAILED)
        return false;
    symbols->index = index;
    symbols->index_size = size;
    for (uint32_t number = 1; number < count; number++) {
        const Elf64_Sym *symbol = &symbols->symbols[number];
        /* Of several names for one function, the global ones come last, and win. */
        if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_value &&
            symbol->st_name < symbols->names_size && symbols->names[symbol->st_name])
            *slot_of(symbols, symbol->st_value) = number;
    }
    return true;
}

bool prof_symbols_read(ProfSymbols *symbols, const char *file, size_t size)
{
    *symbols = (ProfSymbols){0};
    const Elf64_Ehdr *header = prof_elf_table(file, size, 0, 1, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    const Elf64_Shdr *sections =
        prof_elf_table(file, size, header->e_shoff, header->e_shnum, sizeof *sections);
    const Elf64_Shdr *table = sections ? choose_table(sections, header->e_shnum) : NULL;
    if (!table)
        return false;

    const Elf64_Shdr *names = &sections[table->sh_link];
    uint64_t count = table->sh_size / sizeof(Elf64_Sym);
    symbols->symbols = prof_elf_table(file, size, table->sh_offset, count, sizeof(Elf64_Sym));
    symbols->names = prof_elf_table(file, size, names->sh_offset, names->sh_size, 1);
    symbols->names_size = names->sh_size;
    return symbols->symbols && count <= UINT32_MAX && symbols->names && names->sh_size > 0 &&
           symbols->names[names->sh_size - 1] == '\0' && make_index(symbols, (uint32_t)count);
}

void prof_symbols_clear(ProfSymbols *symbols)
{
    if (symbols->index)
        munmap(symbols->index, symbols->index_size * sizeof *symbols->index);
    *symbols = (ProfSymbols){0};
}

const char *prof_symbols_find(const ProfSymbols *symbols, uint64_t address)
{
    uint32_t number = symbols->index ? *slot_of(symbols, address) : 0;
    return number ? symbols->names + symbols->symbols[number].st_name : NULL;
}
