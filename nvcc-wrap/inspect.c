#include "inspect.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include <adsm/unit.h>

static bool is_writable(Elf *elf, const GElf_Sym *symbol) {
  GElf_Shdr header;
  Elf_Scn *section = symbol->st_shndx < SHN_LORESERVE ? elf_getscn(elf, symbol->st_shndx) : NULL;
  return !section || !gelf_getshdr(section, &header) || header.sh_flags & SHF_WRITE;
}

static void read_symbols(Elf *elf, Elf_Data *data, const GElf_Shdr *header, struct input *input) {
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
    const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
    if (!name || !*name || GELF_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
    const unsigned type = GELF_ST_TYPE(symbol.st_info);
    const bool is_variable = type == STT_OBJECT || type == STT_TLS || type == STT_COMMON;
    // The code and the real symbols of such an object exist only at the link.
    input->is_readable &= !equal(name, "__gnu_lto_slim");
    PUSH(input->symbols,
         (struct symbol){format("%s", name), symbol.st_shndx != SHN_UNDEF,
                         is_variable && symbol.st_size >= sizeof(void *) && is_writable(elf, &symbol)});
  }
}

// Each file's lines are one string, and the linker may pad between strings.
static void read_facts(const Elf_Data *data, struct input *input) {
  char *lines = (char *)copy_of(data->d_buf, data->d_size);
  for (char *at = lines; at < lines + data->d_size; at += strlen(at) + 1) {
    at[strcspn(at, "\n")] = '\0';
    if (*at) PUSH(input->facts, at);
  }
}

static bool was_linked_by_us(const struct input *input) {
  EACH(fact, input->facts)
    if (starts_with(*fact, "linked ")) return true;
  return false;
}

static struct input read_object(Elf *elf, const char *name) {
  struct input input = {.name = name};
  GElf_Ehdr file;
  size_t names = 0;
  if (elf_kind(elf) != ELF_K_ELF || !gelf_getehdr(elf, &file) || elf_getshdrstrndx(elf, &names)) return input;
  input.is_readable = true;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header;
    Elf_Data *data = gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
    const char *title = data ? elf_strptr(elf, names, header.sh_name) : NULL;
    if (data && header.sh_type == (file.e_type == ET_DYN ? SHT_DYNSYM : SHT_SYMTAB))
      read_symbols(elf, data, &header, &input);
    if (!title || !equal(title, ADSM_UNIT_SECTION) || !data->d_buf) continue;
    input.is_translated = true;
    read_facts(data, &input);
  }
  // A library from another linker may be translated only in part.
  if (file.e_type == ET_DYN) input.is_translated = was_linked_by_us(&input);
  return input;
}

static void read_archive(int descriptor, Elf *archive, const char *path, inputs *found) {
  Elf_Cmd next = ELF_C_READ;
  for (Elf *member; (member = elf_begin(descriptor, next, archive));) {
    const Elf_Arhdr *header = elf_getarhdr(member);
    if (header && header->ar_name[0] != '/')
      PUSH(*found, read_object(member, format("%s(%s)", path, header->ar_name)));
    next = elf_next(member);
    elf_end(member);
  }
}

void inspect_file(const char *path, inputs *found) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return; // the linker will say so
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
  if (elf_kind(elf) == ELF_K_AR)
    read_archive(descriptor, elf, path, found);
  else
    PUSH(*found, read_object(elf, path));
  elf_end(elf);
  close(descriptor);
}
