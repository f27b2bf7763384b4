/* Search the bytes of an object or an archive.  */

#include "plugin/cc/wrapper.h"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char thin_magic[] = "!<thin>\n";

static bool
has_magic (const char *bytes, size_t size, const char *magic)
{
  return size >= strlen (magic) && memcmp (bytes, magic, strlen (magic)) == 0;
}

static bool
is_linkable (const char *bytes, size_t size)
{
  if (has_magic (bytes, size, ELFMAG))
    return size >= sizeof (Elf64_Ehdr) && ((const Elf64_Ehdr *)bytes)->e_type == ET_REL;
  return has_magic (bytes, size, ARMAG) || has_magic (bytes, size, thin_magic);
}

const char *
find_in_object (const char *path, const char *text, size_t *rest)
{
  struct stat status;

  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return NULL;

  const int file = open (path, O_RDONLY);
  if (file < 0)
    return NULL;

  const size_t size = status.st_size;
  char *bytes = mmap (NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
  close (file);
  if (bytes == MAP_FAILED)
    return NULL;

  const char *found = is_linkable (bytes, size) ? memmem (bytes, size, text, strlen (text)) : NULL;
  if (found)
    *rest = bytes + size - found;
  else
    munmap (bytes, size);
  return found;
}
