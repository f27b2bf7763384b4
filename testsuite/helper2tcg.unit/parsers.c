/* parsers ROUNDS: each parser on seeded text, both well formed and not.  The sanitizers judge the
   second kind.  */

#include "gimple-passes/pipeline.h"
#include "plugin/cc/wrapper.h"
#include "plugin/driver.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

void h2t_read_settings (void);
bool h2t_is_selected (const char *name);

static const char *
pick (const char *choices)
{
  unsigned count = 1;

  for (const char *c = choices; *c; c++)
    count += *c == '|';
  for (unsigned n = random () % count; n > 0; n--)
    choices = strchr (choices, '|') + 1;
  return arena_printf ("%.*s", (int)strcspn (choices, "|"), choices);
}

/* On the heap and of its exact size, so that a read past its end shows.  No '@' comes by chance: it
   names a file.  */
static char *
jumble (const char *pieces)
{
  const char *text = "";

  for (unsigned n = random () % 8; n > 0; n--)
    {
      const int byte = 1 + (int)(random () % 255);
      text = random () % 8 || byte == '@' ? arena_printf ("%s%s", text, pick (pieces))
                                          : arena_printf ("%s%c", text, byte);
    }
  return xstrdup (text);
}

static bool
annotations_hold (void)
{
  struct annotations parsed = { 0 }, untouched = { 0 };
  const uint32_t listed = random () % 256;
  const char *text = arena_printf ("%simmediate:", pick ("| |\t\n")), *comma = "";

  for (unsigned i = 0; i < 8; i++)
    if (listed >> i & 1)
      text = arena_printf ("%s%s%s%u%s", text, comma, pick ("| |  "), i, pick ("| ")), comma = ",";

  char *noise = jumble ("immediate|ptr-to-offset|out|helper-to-tcg|returns-immediate|:|:|,| "
                        "|0|7|31|32|-1|99999999999999999999");
  const bool is_refused = parse_annotation (noise, random () % 40, &untouched);
  free (noise);
  return !parse_annotation (text, 8, &parsed) && parsed.immediates == listed
         && is_refused != untouched.is_present
         && !(
             is_refused
             && (untouched.is_root || untouched.immediates || untouched.offsets || untouched.outs));
}

static bool
options_hold (void)
{
  const unsigned first = random () % pass_count (), second = random () % pass_count ();
  char *name = jumble ("output|-source|dump"),
       *value
       = jumble ("all|bits|lower|,|,|true|false|8|99999999999999999999|f|_|\"|/|MostSignificant");

  settings = (struct settings){ .output_source = random () % 2 ? "x.c" : NULL };
  input_units.count = 0;
  set_option (random () % 8 ? pick ("disable|dump|output-header|input-unit|static-output|mmu-index-"
                                    "function|vec-block-bytes|vec-lane-0|guest-ptr-size|debug")
                            : name,
              random () % 8 ? value : NULL);
  complete_options ();
  free (name), free (value);
  dumped_passes = 0;
  return !set_option ("dump", arena_printf ("%s,%s", pass_name (first), pass_name (second)))
         && dumped_passes == (1U << first | 1U << second);
}

static bool
response_files_hold (void)
{
  static const char pieces[] = "-c|-o|-x|c|--output|=|-MF|-l|-L|-|x.c|.|/| |'|\"|\\|\r\n|-flto|-r";
  char *from_file[] = { "cc", "@words", NULL };
  struct words given = { 0 };
  FILE *to = fopen ("words", "w");

  add_word (&given, "cc");
  for (unsigned n = random () % 8; n > 0; n--)
    add_word (&given, random () % 2 ? pick (pieces) : concat ("-", jumble (pieces), NULL));
  /* Newer versions of libiberty write a newline so that they read it as joining two lines.  */
  for (size_t i = 0; i < given.count; i++)
    given.items[i][strcspn (given.items[i], "\n")] = 0;
  writeargv (given.items + 1, to);
  fclose (to);

  const struct words compiler = { 0 };
  const struct command direct = parse_command (compiler, (int)given.count, given.items),
                       read = parse_command (compiler, 2, from_file);
  bool is_same = direct.arguments.count == read.arguments.count && direct.mode == read.mode;
  for (size_t i = 0; is_same && i < read.arguments.count; i++)
    is_same = strcmp (direct.arguments.items[i], read.arguments.items[i]) == 0
              && direct.roles[i] == read.roles[i];
  if (direct.output)
    is_same &= read.output && strcmp (direct.output, read.output) == 0;

  to = fopen ("words", "w");
  fputs (jumble (pieces), to);
  fclose (to);
  parse_command (compiler, 2, from_file);
  return is_same;
}

static jmp_buf on_exit_call;

void __wrap_exit (int status);
void
__wrap_exit (int status)
{
  longjmp (on_exit_call, status);
}

static bool
accepts (const char *words)
{
  putenv (concat ("HELPER2TCG=", words, NULL));
  if (setjmp (on_exit_call))
    return false;
  h2t_read_settings ();
  return true;
}

static bool
variable_holds (void)
{
  if (accepts (jumble ("on|off|log|force|force=|profile=|only=|skip=|,|,| |*|[|]|\\|a")))
    h2t_is_selected ("a");
  return accepts (arena_printf ("%s,%sonly=a*%s,skip=*b", pick ("|off|log,force"), pick ("| "),
                                pick ("| |\r\n")))
         && h2t_is_selected ("aa") && !h2t_is_selected ("ab") && !h2t_is_selected ("c");
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    bool (*holds) (void);
  } parsers[] = { { "annotations", annotations_hold },
                  { "options", options_hold },
                  { "response files", response_files_hold },
                  { "HELPER2TCG", variable_holds } };
  const long rounds = argc == 2 ? strtol (argv[1], NULL, 10) : 0;

  /* The sanitizers write to the descriptor, and the parsers' complaints to the stream.  */
  stderr = fopen ("/dev/null", "w");
  arena_alloc (1);
  for (size_t i = 0; i < ARRAY_SIZE (parsers); i++)
    {
      bool holds = rounds > 0;
      for (long round = 0; holds && round < rounds; round++)
        {
          void *scope = arena_open_scope ();
          holds = parsers[i].holds ();
          arena_close_scope (scope);
        }
      printf ("%s: the parser of %s, in %ld rounds\n", holds ? "holds" : "broken", parsers[i].name,
              rounds);
    }
  return 0;
}
