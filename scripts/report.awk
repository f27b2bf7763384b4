# Turns the records of scripts/report into its tables, or its TSV.

$1 == "call" {
    if ($3 == "inlined") inlined[$2]++
    else { kept[$2]++; kept_for[$2] = $3 }
    called[$2]
}

$1 == "helper" {
    name = substr($3, 1, index($3, ": ") - 1)
    text = substr($3, length(name) + 3)
    key = $2 SUBSEP name
    keys[++key_count] = key
    if (!($2 in total)) targets[++target_count] = $2
    total[$2]++
    tag[key] = "OK"
    if (text != "OK" && match(text, /\[[a-z-]+\]$/)) {
        tag[key] = substr(text, RSTART + 1, RLENGTH - 2)
        text = substr(text, 1, RSTART - 2)
        match(text, / \([^ ].*:[0-9]+\)$/)
        place[key] = substr(text, RSTART + 2, RLENGTH - 3)
        reason[key] = substr(text, 1, RSTART - 1)
    }
}

$1 == "site" {
    key = $2 SUBSEP $3
    if ($6 > 0) front_end[key] = "inlined"
    else if (front_end[key] == "" || front_end[key] == "not reached") front_end[key] = $8
}

function print_target(target,    i, key, part, ok, accepted, unreached, count, example, text, ranked) {
    for (i = 1; i <= key_count; i++) {
        key = keys[i]
        split(key, part, SUBSEP)
        if (part[1] != target) continue
        ok += tag[key] == "OK"
        accepted += front_end[key] == "inlined"
        unreached += front_end[key] == "not reached"
        if (tag[key] != "OK" && !count[tag[key]]++) example[tag[key]] = part[2] ": " reason[key] " (" place[key] ")"
    }
    printf "%s: %d of %d helpers translated", target, ok, total[target]
    if (sites) printf "; of those, the front end's own calls inline %d and did not reach %d", accepted, unreached
    print ""
    ranked = "sort -k1,1nr -k2,2"
    fflush()
    for (text in count) printf "%7d  %-16s  e.g. %s\n", count[text], text, example[text] | ranked
    close(ranked)
}

END {
    if (tsv) {
        OFS = "\t"
        print "target", "helper", "result", "source", "reason", "front_end", "sites_inlined", "sites_called"
        for (i = 1; i <= key_count; i++) {
            key = keys[i]
            split(key, part, SUBSEP)
            print part[1], part[2], tag[key], place[key], reason[key], front_end[key], inlined[part[2]] + 0, kept[part[2]] + 0
        }
        exit
    }
    for (t = 1; t <= target_count; t++) print_target(targets[t])
    for (name in called) {
        if (!has_heading++) { print "\ncall sites: inlined, left as calls, helper"; fflush() }
        printf "%7d %7d  %s%s\n", inlined[name], kept[name], name, kept[name] ? ": " kept_for[name] : "" | "sort -k1,1nr -k2,2nr -k3"
    }
}
