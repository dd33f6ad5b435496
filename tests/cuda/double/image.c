#include "image.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

/* The number after a directive, with 9.1 as 91; 0 if there is none. */
static long number_after(const char *ptx, const char *directive) {
  const char *found = strstr(ptx, directive);
  if (!found) return 0;
  char *end = NULL;
  long number = strtol(found + strlen(directive), &end, 10);
  return *end == '.' ? 10 * number + strtol(end + 1, NULL, 10) : number;
}

/* CUDA 12.0 brought PTX 8.0 and 13.0 brought 9.0. A minor release adds at most 0.1. */
static long newest_ptx(void) {
  return 10L * (settings.version / 1000 - 4) + settings.version % 1000 / 10;
}

static CUresult check_text(const char *ptx) {
  long version = number_after(ptx, ".version "), target = number_after(ptx, ".target sm_");
  if (version == 0) return refuse(CUDA_ERROR_INVALID_IMAGE, "it is neither a cubin nor PTX");
  if (version > newest_ptx())
    return refuse(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "the PTX is newer than the driver");
  if (target > settings.architecture)
    return refuse(CUDA_ERROR_INVALID_PTX, "the PTX is for sm_%ld", target);
  return CUDA_SUCCESS;
}

/* Machine code runs only on its own major architecture, from its minor one on. */
static CUresult check_header(const Elf64_Ehdr *header) {
  if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_CUDA ||
      header->e_shstrndx >= header->e_shnum)
    return refuse(CUDA_ERROR_INVALID_IMAGE, "the ELF file is no cubin");
  int target = (int)(header->e_flags >> (header->e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xff);
  if (target / 10 != settings.architecture / 10 || target > settings.architecture)
    return refuse(CUDA_ERROR_NO_BINARY_FOR_GPU, "the cubin is for sm_%d", target);
  return CUDA_SUCCESS;
}

static Elf64_Shdr section_at(const char *cubin, const Elf64_Ehdr *header, size_t index) {
  Elf64_Shdr section;
  memcpy(&section, cubin + header->e_shoff + index * header->e_shentsize, sizeof section);
  return section;
}

/* The section ends each line with a zero. */
static char *embedded_ptx(const char *cubin, const Elf64_Ehdr *header) {
  const char *names = cubin + section_at(cubin, header, header->e_shstrndx).sh_offset;
  for (size_t i = 0; i < header->e_shnum; i++) {
    Elf64_Shdr section = section_at(cubin, header, i);
    if (strcmp(names + section.sh_name, ".nv_debug_ptx_txt") != 0) continue;
    char *ptx = memcpy(allocate(section.sh_size + 1), cubin + section.sh_offset, section.sh_size);
    for (size_t at = 0; at < section.sh_size; at++)
      if (!ptx[at]) ptx[at] = '\n';
    return ptx;
  }
  stop("the cubin carries no PTX to interpret; compile it with -lineinfo");
}

CUresult image_ptx(const void *image, char **ptx) {
  if (strncmp(image, ELFMAG, SELFMAG) != 0) {
    TRY(check_text(image));
    size_t bytes = strlen(image) + 1;
    *ptx = memcpy(allocate(bytes), image, bytes);
    return CUDA_SUCCESS;
  }
  Elf64_Ehdr header;
  memcpy(&header, image, sizeof header);
  TRY(check_header(&header));
  *ptx = embedded_ptx(image, &header);
  /* A driver takes the cubins of any toolkit up to its own major version. */
  if (number_after(*ptx, ".version ") / 10 <= settings.version / 1000 - 4) return CUDA_SUCCESS;
  free(*ptx);
  *ptx = NULL;
  return refuse(CUDA_ERROR_INVALID_IMAGE, "the cubin is of a later major version than the driver");
}
