#include "base/elf-file.h"

#include <string.h>

const void *prof_elf_table(ProfElfFile file, uint64_t offset, uint64_t count, size_t entry_size)
{
    bool is_aligned = entry_size == 1 || offset % sizeof(uint64_t) == 0;
    return file.bytes && is_aligned && offset <= file.size &&
                   count <= (file.size - offset) / entry_size
               ? file.bytes + offset
               : NULL;
}

static const Elf64_Ehdr *header_of(ProfElfFile file)
{
    const Elf64_Ehdr *header = prof_elf_table(file, 0, 1, sizeof *header);
    return header && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 ? header : NULL;
}

static void find_build_id(ProfElfStart *start, const char *notes, size_t size, size_t alignment)
{
    for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= size && !start->build_id;) {
        Elf64_Nhdr note;
        memcpy(&note, notes + at, sizeof note);
        size_t content = (at + sizeof note + note.n_namesz + alignment - 1) & -alignment;
        at = (content + note.n_descsz + alignment - 1) & -alignment;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_descsz >= PROF_MIN_BUILD_ID &&
            note.n_descsz <= PROF_MAX_BUILD_ID && content + note.n_descsz <= size) {
            start->build_id = notes + content;
            start->build_id_size = note.n_descsz;
        }
    }
}

ProfElfStart prof_elf_examine(ProfElfFile file)
{
    ProfElfStart start = {0};
    const Elf64_Ehdr *header = header_of(file);
    if (header)
        start.segments = prof_elf_table(file, header->e_phoff, header->e_phnum, sizeof(Elf64_Phdr));
    start.segment_count = start.segments ? header->e_phnum : 0;
    for (size_t i = 0; i < start.segment_count; i++) {
        const Elf64_Phdr *segment = &start.segments[i];
        const char *notes = prof_elf_table(file, segment->p_offset, segment->p_filesz, 1);
        if (segment->p_type == PT_NOTE && notes)
            find_build_id(&start, notes, segment->p_filesz, segment->p_align == 8 ? 8 : 4);
    }
    return start;
}

static const Elf64_Shdr *section_at(ProfElfFile file, uint32_t number)
{
    const Elf64_Ehdr *header = header_of(file);
    const Elf64_Shdr *sections =
        header ? prof_elf_table(file, header->e_shoff, header->e_shnum, sizeof *sections) : NULL;
    return sections && number < header->e_shnum ? &sections[number] : NULL;
}

const Elf64_Shdr *prof_elf_section_of_type(ProfElfFile file, uint32_t type)
{
    const Elf64_Shdr *section;
    for (uint32_t i = 0; (section = section_at(file, i)) && section->sh_type != type;)
        i++;
    return section;
}

const char *prof_elf_texts(ProfElfFile file, uint32_t section, size_t *size)
{
    const Elf64_Shdr *found = section_at(file, section);
    const char *texts = found ? prof_elf_table(file, found->sh_offset, found->sh_size, 1) : NULL;
    *size = texts ? found->sh_size : 0;
    return *size > 0 && texts[*size - 1] == '\0' ? texts : NULL;
}

const char *prof_elf_debug_link(ProfElfFile file, uint32_t *checksum)
{
    const Elf64_Ehdr *header = header_of(file);
    size_t names_size = 0;
    const char *names = header ? prof_elf_texts(file, header->e_shstrndx, &names_size) : NULL;
    const Elf64_Shdr *section;
    for (uint32_t i = 0; names && (section = section_at(file, i)); i++) {
        if (section->sh_name >= names_size ||
            strcmp(names + section->sh_name, ".gnu_debuglink") != 0)
            continue;
        /* The name, its NUL, padding, and the checksum. */
        const char *link = prof_elf_table(file, section->sh_offset, section->sh_size, 1);
        if (!link || section->sh_size <= sizeof *checksum || !*link ||
            !memchr(link, '\0', section->sh_size - sizeof *checksum))
            return NULL;
        memcpy(checksum, link + section->sh_size - sizeof *checksum, sizeof *checksum);
        return link;
    }
    return NULL;
}
