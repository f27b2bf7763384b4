/* The options and modes of the stream tester's emulator. */
#include "qemu/osdep.h"
#include "streams.h"

static const char summary[] = "With no option for it, runs the streams on standard input.";

static int encodings;
static gboolean in_detail;

static int run_mode(void)
{
    prepare_to_execute();
    return encodings ? print_catalogue(encodings) : run_streams(in_detail);
}

int __wrap_main(int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"catalogue", 0, 0, G_OPTION_ARG_INT, &encodings,
         "List the guest's instructions, after trying this many encodings", "N"},
        {"detail", 0, 0, G_OPTION_ARG_NONE, &in_detail,
         "Print what each stream changed, not a checksum of that", NULL},
        {0},
    };

    parse_options(argc, argv, summary, entries);
    return run_emulator(argv[0], run_mode);
}
