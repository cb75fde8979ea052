#!/bin/sh
# The manuals lead where they say.
. tests/support/lib.sh

# The anchors that GitHub makes from the headings of the page $1.
anchors_of() {
    sed -n 's/^##* //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'
}

test_every_link_leads_to_a_file_and_a_heading() {
    find README.md protocol server clients scripts tests -name '*.md' | while read -r manual; do
        grep -o ']([^)]*)' "$manual" | sed 's/^](//; s/)$//' | while read -r link; do
            case $link in
            '#'*) target=$manual ;;
            *) target=$(dirname "$manual")/${link%%#*} ;;
            esac
            case $link in
            *'#'*) anchors_of "$target" | grep -q -x -e "${link#*#}" ;;
            *) [ -e "$target" ] ;;
            esac || echo "$manual links to $link"
        done
    done >"$scratch/broken"
    assert_equal '' "$(cat "$scratch/broken")"
}

test_the_readme_lists_every_page_of_the_protocol() {
    for page in protocol/*.md; do
        assert_contains "]($page)" "$(cat README.md)"
    done
}

run_tests
