/* The lines of HELPER2TCG=log.  The guest's own output may come before one.  */

#include "command/command.h"

#include <string.h>

void
read_sites (FILE *file, site_reader *reader, void *data)
{
  static const char prefix[] = "helper2tcg: ";
  g_autofree char *line = NULL;
  size_t size;

  for (ssize_t length; (length = getline (&line, &size, file)) >= 0;)
    {
      char *name = memmem (line, length, prefix, strlen (prefix));
      if (!name)
        continue;
      name += strlen (prefix);

      char *end = name + strspn (name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
      if (end == name || !g_str_has_prefix (end, ": "))
        continue;
      *end = 0;
      reader (name, g_strstrip (end + 1), data);
    }
}
