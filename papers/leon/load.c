/* Puts a program in memory, and starts it as Linux would. */
#include <elf.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "leon.h"

static const uint32_t STACK_END = 0xf0000000, STACK_SIZE = 8 << 20, MAPPINGS_START = 0x70000000;

typedef struct {
    const char *path;
    const uint8_t *bytes;
    size_t size;
} image;

static const void *part(image file, uint64_t offset, uint64_t size) {
    if (offset + size > file.size) stop("%s is cut short", file.path);
    return file.bytes + offset;
}

static image read_image(const char *path) {
    struct stat status;
    int file = open(path, O_RDONLY);
    if (file < 0 || fstat(file, &status)) stop("%s: %s", path, strerror(errno));
    image made = {path, mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0), (size_t)status.st_size};
    close(file);
    const Elf32_Ehdr *header = (const void *)made.bytes;
    if (made.bytes == MAP_FAILED || made.size < sizeof *header || memcmp(made.bytes, "\177ELF\1\2", 6) != 0 ||
        (be16toh(header->e_machine) != EM_SPARC && be16toh(header->e_machine) != EM_SPARC32PLUS)) {
        stop("%s is not a 32-bit SPARC program", path);
    }
    return made;
}

/* Returns where the program's headers are in memory. */
static uint32_t load_segments(leon *cpu, image file, const Elf32_Ehdr *header) {
    uint32_t count = be16toh(header->e_phnum), headers = 0;
    const Elf32_Phdr *segments = part(file, be32toh(header->e_phoff), count * sizeof *segments);
    for (const Elf32_Phdr *s = segments; s < segments + count; s++) {
        if (be32toh(s->p_type) == PT_INTERP) stop("%s is not linked statically", file.path);
        if (be32toh(s->p_type) != PT_LOAD) continue;
        uint32_t start = be32toh(s->p_vaddr), size = be32toh(s->p_memsz), stored = be32toh(s->p_filesz);
        if (stored > size || (uint64_t)start + size > MAPPINGS_START) stop("%s has a segment out of place", file.path);
        map(cpu, start, size, PROT_READ | PROT_WRITE);
        memcpy(cpu->memory + start, part(file, be32toh(s->p_offset), stored), stored);
        if (!s->p_offset) headers = start + be32toh(header->e_phoff);
        cpu->heap_end = (start + size + 0xffff) & ~0xffffU;
    }
    return headers;
}

/* Each starts with `unimp`, whose constant says which it is. */
static void mark_built_ins(leon *cpu, image file, const Elf32_Ehdr *header) {
    static const char NAMES[BUILT_INS][8] = {"memcpy", "memmove", "memset"};
    uint32_t count = be16toh(header->e_shnum);
    const Elf32_Shdr *sections = part(file, be32toh(header->e_shoff), count * sizeof *sections), *table = sections;
    while (table < sections + count && be32toh(table->sh_type) != SHT_SYMTAB) table++;
    if (table == sections + count || be32toh(table->sh_link) >= count) stop("%s has no symbols", file.path);
    const Elf32_Sym *symbols = part(file, be32toh(table->sh_offset), be32toh(table->sh_size));
    uint64_t names = be32toh(sections[be32toh(table->sh_link)].sh_offset);
    for (const Elf32_Sym *s = symbols; s < symbols + be32toh(table->sh_size) / sizeof *s; s++) {
        const char *name = part(file, names + be32toh(s->st_name), sizeof *NAMES);
        for (unsigned i = 0; i < BUILT_INS; i++) {
            if (!strncmp(name, NAMES[i], sizeof *NAMES)) store(cpu, be32toh(s->st_value), 4, i + 1);
        }
    }
}

static uint32_t push_text(leon *cpu, uint32_t *top, const char *text) {
    *top -= (uint32_t)strlen(text) + 1;
    memcpy(cpu->memory + *top, text, strlen(text) + 1);
    return *top;
}

static void push_word(leon *cpu, uint32_t *next, uint32_t word) { store(cpu, (*next += 4) - 4, 4, word); }

static uint32_t count_texts(char **texts) {
    uint32_t count = 0;
    while (texts[count]) count++;
    return count;
}

void load_program(leon *cpu, char **arguments) {
    cpu->memory = mmap(NULL, (size_t)1 << 33, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (cpu->memory == MAP_FAILED) stop("no room for the address space: %s", strerror(errno));
    image file = read_image(arguments[0]);
    const Elf32_Ehdr *header = (const void *)file.bytes;
    uint32_t headers = load_segments(cpu, file, header);
    mark_built_ins(cpu, file, header);
    cpu->mappings_start = cpu->mappings_end = MAPPINGS_START;
    cpu->pc = be32toh(header->e_entry);
    cpu->npc = cpu->pc + 4;

    /* The upper half of the stack has the lists, and their texts from its top. */
    map(cpu, STACK_END - STACK_SIZE, STACK_SIZE, PROT_READ | PROT_WRITE);
    uint32_t next = STACK_END - STACK_SIZE / 2, top = STACK_END - 64;
    cpu->r[SP] = next - 64;
    push_word(cpu, &next, count_texts(arguments));
    for (char ***list = (char **[]){arguments, environ, NULL}; *list; list++) {
        for (char **text = *list; *text; text++) push_word(cpu, &next, push_text(cpu, &top, *text));
        push_word(cpu, &next, 0);
    }
    char platform[32];
    snprintf(platform, sizeof platform, "leon2-cis-latency-%u", cpu->multiplier_latency);
    const uint32_t facts[][2] = {{AT_PHDR, headers},
                                 {AT_PHNUM, be16toh(header->e_phnum)},
                                 {AT_PAGESZ, (uint32_t)getpagesize()},
                                 {AT_RANDOM, STACK_END - 16},
                                 {AT_PLATFORM, push_text(cpu, &top, platform)},
                                 {AT_SECURE, 0},
                                 {AT_NULL, 0}};
    for (size_t i = 0; i < sizeof facts / sizeof **facts; i++) push_word(cpu, &next, facts[i / 2][i % 2]);
}
