#!/bin/sh
# Prints the man page gridfire-protocol(7), which lowdown makes from the protocol's manuals.
# Usage: protocol-page.sh protocol/README.md protocol/EXTENSIONS.md
set -eu

# A terminal is too narrow for the manual's tables, so each row becomes a term and its definition.
tables_as_lists() {
    awk '
        function labelled(i) { return (count > 3 && heading[i] != "" ? "*" heading[i] ":* " : "") cell[i] }
        /^```/ { in_code = !in_code }
        in_code || !/^\|/ { row = 0; print; next }
        {
            gsub(/\\\|/, "\001")
            count = split($0, cell, / *\| */) - 1
            for (i = 2; i <= count; i++) gsub(/\001/, "|", cell[i])
        }
        ++row == 1 { for (i = 2; i <= count; i++) heading[i] = cell[i] }
        row > 2 {
            printf "%s\n:", labelled(2)
            lead = " "
            for (i = 3; i <= count; i++) {
                if (cell[i] == "") continue
                printf "%s%s", lead, labelled(i)
                lead = "  \n  "
            }
            printf "\n\n"
        }'
}

# A page's title is a section, and its headings move below it. A link within the page is just its
# words, and another names its file.
as_sections() {
    sed -e 's/^###* /## /' \
        -e 's/\[\([^][]*\)\](#[^)]*)/\1/g' \
        -e 's|\[\([^][]*\)\](\.\./\([^)#]*\)[^)]*)|\1 (*\2*)|g' \
        -e 's|\[\([^][]*\)\](\([^)#]*\.md\)[^)]*)|\1 (*protocol/\2*)|g' "$1"
}

markdown=$(
    printf '# NAME\n\ngridfire-protocol - the commands and replies of a Gridfire server\n\n'
    for manual; do
        as_sections "$manual" | tables_as_lists
        echo
    done
    printf '\n# SEE ALSO\n\n**gridfire**(1), **gridfired**(8)\n\n'
    printf 'The other manuals named here are in *share/doc/gridfire*.\n'
)
page=$(printf '%s\n' "$markdown" | lowdown -Tman --out-no-smarty --parse-no-metadata --parse-no-autolink)

# No hyphenation, which would break commands. A terminal has no font for code, so that is bold.
printf '%s\n' '.\" -*- coding: utf-8 -*-' '.TH GRIDFIRE-PROTOCOL 7 "" Gridfire' '.nr HY 0' .nh '.ad l'
printf '%s\n' "$page" | sed -e 's/\\fC/\\fB/g; s/\\f(C[BR]/\\fB/g; s/\\f(CI/\\f(BI/g' \
    -e '/^\.S[HS]$/{' -e N -e 's/\n/ /' -e '}' -e '/^\.SH /y/abcdefghijklmnopqrstuvwxyz/ABCDEFGHIJKLMNOPQRSTUVWXYZ/'
