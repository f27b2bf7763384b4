/* Find the records in a link's objects, whether they are named or in an archive.  */

#include "plugin/cc/wrapper.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <gelf.h>
#include <libiberty.h>

static const char thin_magic[] = "!<thin>\n";

/* False if ELF is no object.  */
static bool
read_object (Elf *elf, struct input *input)
{
  GElf_Ehdr header;
  size_t names;

  if (!gelf_getehdr (elf, &header) || header.e_type != ET_REL
      || elf_getshdrstrndx (elf, &names) != 0)
    return false;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section));)
    {
      GElf_Shdr description;
      const char *name = gelf_getshdr (section, &description)
                             ? elf_strptr (elf, names, description.sh_name)
                             : NULL;
      if (!name || strcmp (name, RECORD_SECTION) != 0)
        continue;

      const Elf_Data *data = elf_rawdata (section, NULL);
      input->fault = data && data->d_buf
                         ? read_records (xmemdup (data->d_buf, data->d_size, data->d_size),
                                         data->d_size, &input->records)
                         : RECORDS_DAMAGED;
    }
  return true;
}

static void
add_members (input_list *inputs, const char *archive, int file, Elf *whole)
{
  Elf_Cmd next = ELF_C_READ_MMAP;

  for (Elf *elf; (elf = elf_begin (file, next, whole)); elf_end (elf))
    {
      const Elf_Arhdr *header = elf_getarhdr (elf);
      struct input member = { .path = xstrdup (header ? header->ar_name : ""), .archive = archive };
      if (read_object (elf, &member))
        PUSH (*inputs, member);
      next = elf_next (elf);
    }
}

static bool add_file (input_list *inputs, const char *path, const char *archive);

/* libelf does not know thin archives, which hold only the paths of their members.  */
static void
add_thin_members (input_list *inputs, const char *archive)
{
  struct words list = { 0 };

  ADD_WORDS (&list, "ar", "t", as_input (archive));

  char *lines = output_of (list);
  for (const char *path; (path = strsep (&lines, "\n"));)
    add_file (inputs, path, archive);
}

/* False if there is no such file.  ARCHIVE is the thin one that names it, or NULL.  */
static bool
add_file (input_list *inputs, const char *path, const char *archive)
{
  const int file = is_plain_file (path) ? open (path, O_RDONLY | O_CLOEXEC) : -1;
  struct input input = { .path = path, .archive = archive };
  char magic[sizeof thin_magic] = "";

  if (file < 0)
    return false;
  elf_version (EV_CURRENT);

  Elf *elf = elf_begin (file, ELF_C_READ_MMAP, NULL);
  if (elf_kind (elf) == ELF_K_AR)
    add_members (inputs, path, file, elf);
  else if (pread (file, magic, strlen (thin_magic), 0) > 0 && strcmp (magic, thin_magic) == 0)
    add_thin_members (inputs, path);
  else if (read_object (elf, &input) || elf_kind (elf) == ELF_K_NONE)
    PUSH (*inputs, input);
  elf_end (elf);
  close (file);
  return true;
}

struct input
read_input (const char *path)
{
  input_list inputs = { 0 };

  add_file (&inputs, path, NULL);
  return inputs.count ? inputs.items[0] : (struct input){ .path = path };
}

/* The value of the two-letter OPTION at argument I, or NULL.  */
static const char *
option_value (const struct command *command, size_t i, const char *option)
{
  const char *word = command->arguments.items[i];

  if (command->roles[i] != WORD_LINKER_FLAG || !starts_with (word, option))
    return NULL;
  return word[strlen (option)] ? word + strlen (option) : command->arguments.items[i + 1];
}

/* The system's own libraries have no records, so only the folders of -L matter.  */
static void
add_library (input_list *inputs, const struct command *command, const char *name)
{
  for (size_t i = 0; i < command->arguments.count; i++)
    {
      const char *folder = option_value (command, i, "-L");
      if (folder
          && add_file (inputs,
                       name[0] == ':' ? concat (folder, "/", name + 1, NULL)
                                      : concat (folder, "/lib", name, ".a", NULL),
                       NULL))
        return;
    }
}

input_list
find_inputs (const struct command *command)
{
  htab_t seen = new_text_set ();
  input_list inputs = { 0 };

  for (size_t i = 0; i < command->arguments.count; i++)
    {
      const char *word = command->arguments.items[i], *library = option_value (command, i, "-l");
      if (library && add_if_new (seen, concat ("-l", library, NULL)))
        add_library (&inputs, command, library);
      else if (command->roles[i] == WORD_OTHER_INPUT && add_if_new (seen, word))
        add_file (&inputs, word, NULL);
    }
  return inputs;
}
