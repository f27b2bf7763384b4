/* Record a compile's folder and flags, and get them back at the link.

   Objects must not show a folder that a prefix map hides.  So the record has
   the map's new name in its place, and the link's own maps lead back.  */

#include "plugin/cc/wrapper.h"

#include <string.h>

#include <libiberty.h>

/* These stand around a new name.  */
#define OPEN "\001"
#define CLOSE "\002"

struct prefix_map
{
  const char *flag, *old, *marked;
};
typedef LIST (struct prefix_map) map_list;

static bool
is_prefix_map (const char *flag)
{
  return starts_with (flag, "-ffile-prefix-map=") || starts_with (flag, "-fdebug-prefix-map=")
         || starts_with (flag, "-fmacro-prefix-map=");
}

/* Last first, as GCC tries them.  */
static map_list
find_maps (const struct command *command)
{
  map_list maps = { 0 };

  for (size_t i = command->arguments.count; i-- > 0;)
    {
      const char *flag = command->arguments.items[i];
      const char *old = is_prefix_map (flag) ? strchr (flag, '=') + 1 : "",
                 *end = strrchr (old, '=');
      if (end && *old == '/')
        PUSH (maps, (struct prefix_map){ flag, xstrndup (old, end - old),
                                         concat (OPEN, end + 1, CLOSE, NULL) });
    }
  return maps;
}

static const char *
replaced (const char *word, const char *from, const char *to)
{
  const char *found = strstr (word, from);

  return found ? concat (xstrndup (word, found - word), to, found + strlen (from), NULL) : NULL;
}

static void
write_word (const char *word, map_list maps, FILE *to)
{
  const char *hidden = NULL;

  EACH (map, maps)
    hidden = hidden ? hidden : replaced (word, map->old, map->marked);
  fprintf (to, "%s%c", hidden ? hidden : word, 0);
}

struct record
record_flags (const struct command *command)
{
  const map_list maps = find_maps (command);
  char *bytes;
  size_t size;
  FILE *to = open_text (&bytes, &size);

  write_word (getpwd (), maps, to);
  for (size_t i = 0; i < command->arguments.count; i++)
    if (command->roles[i] == WORD_FLAG && !is_prefix_map (command->arguments.items[i]))
      write_word (command->arguments.items[i], maps, to);
  fclose (to);
  return (struct record){ RECORD_FLAGS, bytes, size };
}

/* With no map for it, a new name stands for itself.  */
static const char *
restored (const char *word, map_list maps)
{
  EACH (map, maps)
    if (strstr (word, map->marked))
      return replaced (word, map->marked, map->old);
  return strstr (word, OPEN) && strstr (word, CLOSE)
             ? replaced (replaced (word, OPEN, ""), CLOSE, "")
             : word;
}

struct words
recorded_command (const struct command *link, const struct record *flags, const char **folder)
{
  const map_list maps = find_maps (link);
  struct words words = command_with (link, 0);

  *folder = restored (flags->bytes, maps);
  for (const char *flag = flags->bytes; (flag += strlen (flag) + 1) < flags->bytes + flags->size;)
    add_word (&words, restored (flag, maps));
  for (unsigned i = maps.count; i-- > 0;)
    add_word (&words, maps.items[i].flag);
  return words;
}

bool
knows_mode (const struct record *flags)
{
  for (const char *flag = flags->bytes; flag < flags->bytes + flags->size;
       flag += strlen (flag) + 1)
    if (strcmp (flag, "-DCOMPILING_PER_TARGET") == 0
        || strcmp (flag, "-DCOMPILING_SYSTEM_VS_USER") == 0)
      return true;
  return false;
}
