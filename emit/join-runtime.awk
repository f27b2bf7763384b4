# Prints the runtime in `folder` as one text, for the top of a generated source.
# That may be #included into a front end, so macros give its private names a prefix while it lasts.

function keep_private(name) {
    if (name ~ /^[A-Za-z]/ && tolower(name) !~ /^h2t/ && !(name in is_private)) {
        is_private[name]
        names[++name_count] = name
    }
}

function find_names(text,    count, part, i) {
    if (text ~ /^(typedef )?enum[^=;]*\{/) in_enum = sub(/^[^{]*\{/, "", text)
    sub(/\/\*.*/, "", text)
    if (in_enum) {
        in_enum = text !~ /\}/
        count = split(text, part, /[,}]/)
        for (i = 1; i <= count; i++)
            keep_private(first_word(part[i]))
    } else if (match(text, /^static [^(=;[]*/) || match(text, /^typedef [^(]*\(/) || match(text, /^\} [A-Za-z]+;/)) {
        text = substr(text, 1, RLENGTH)
        sub(/[ (;]*$/, "", text)
        sub(/.*[ *]/, "", text)
        keep_private(text)
    }
}

function first_word(text) {
    match(text, /[A-Za-z_][A-Za-z0-9_]*/)
    return substr(text, RSTART, RLENGTH)
}

function add(file,    path, text, name) {
    path = folder "/" file
    while ((getline text < path) > 0) {
        name = text
        if (sub(/^#include "/, "", name) && sub(/".*/, "", name) && name !~ /\//) {
            if (!(name in is_added) || name == "outcomes.h") { is_added[name]; add(name) }
        } else if (text ~ /^#include / && file != "qemu-versions.h") {
            if (!(text in is_included)) { is_included[text]; print text }
        } else {
            if (text ~ /^#define /) { name = first_word(substr(text, 9)); if (name !~ /^(H2T|HELPER2TCG)/) macros[++macro_count] = name }
            if (text !~ /^#/ && file != "outcomes.h") find_names(text)
            lines[file == "qemu-versions.h", ++line_count[file == "qemu-versions.h"]] = text
        }
    }
    close(path)
}

BEGIN {
    add("runtime.c")
    for (i = 1; i <= line_count[1]; i++) print lines[1, i]
    for (i = 1; i <= name_count; i++) print "#pragma push_macro(\"" names[i] "\")\n#undef " names[i] "\n#define " names[i] " h2t_private_" names[i]
    for (i = 1; i <= macro_count; i++) print "#pragma push_macro(\"" macros[i] "\")\n#undef " macros[i]
    for (i = 1; i <= line_count[0]; i++) print lines[0, i]
    for (i = 1; i <= name_count; i++) print "#pragma pop_macro(\"" names[i] "\")"
    for (i = 1; i <= macro_count; i++) print "#pragma pop_macro(\"" macros[i] "\")"
}
