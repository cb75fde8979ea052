# shellcheck shell=bash
# Completes gridfire and gridfired. It names no command and no option, but reads them from --help:
# a command is a word two spaces in, and an option's line starts "  --option VALUE, --another".

# _gridfire_options HELP: prints "--option VALUE" or "--option" for each.
_gridfire_options() {
    local line option='^(  |, )(--[a-z][a-z0-9-]*( [A-Z][^ ,]*)?)(.*)'
    while IFS= read -r line; do
        while [[ $line =~ $option ]]; do
            printf '%s\n' "${BASH_REMATCH[2]}"
            line=${BASH_REMATCH[4]}
        done
    done <<<"$1"$'\n  --help'
}

# _gridfire_offer WORDS TYPED
_gridfire_offer() {
    local word
    while read -r word _; do
        [[ -z $word || $word != "$2"* ]] || COMPREPLY+=("$word")
    done <<<"$1"
}

# _gridfire_value OPTIONS: fails unless the word before the cursor is an option that takes a value,
# or an earlier one takes all the rest.
_gridfire_value() {
    local option value before=" ${COMP_WORDS[*]:0:COMP_CWORD + 1}"
    # Bash makes three words of --option=value.
    [[ ${COMP_WORDS[COMP_CWORD]} == = ]] || before=${before%"${COMP_WORDS[COMP_CWORD]}"}
    before=${before%= } before=${before%=}
    while read -r option value; do
        [[ $value && $before == *" $option " || $value == *... && $before == *" $option "* ]] || continue
        case $value in
        DIR) compopt -o dirnames ;;
        F | FILE* | COPY | PATH) compopt -o default ;;
        esac
        return 0
    done <<<"$1"
    return 1
}

# _gridfire_argument HELP OPTIONS TYPED PREVIOUS
_gridfire_argument() {
    local operands
    operands=$(sed '1!d; s/\[--[^]]*\]//g' <<<"$1")
    if [[ $operands == *BOT* && $3 == @* ]]; then
        _gridfire_offer "$(grep -o '@[a-z][a-z]*' <<<"$1")" "$3"
    elif [[ $operands == *'-- COMMAND'* && $4 == -- ]]; then
        compopt -o filenames
        mapfile -t COMPREPLY < <(compgen -c -- "$3")
    elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        compopt -o default
    elif _gridfire_value "$2"; then
        return
    elif [[ $3 != -* && $operands == *FOLDER* ]]; then
        compopt -o dirnames
    elif [[ $3 != -* && $operands =~ FILE|LOG|BOT ]]; then
        compopt -o default
    else
        _gridfire_offer "$2" "$3"
    fi
}

_gridfire() {
    local program=${1/#\~\//$HOME/} help options
    COMPREPLY=()
    if [[ $program == *gridfired ]]; then
        help=$("$program" --help 2>/dev/null)
    elif ((COMP_CWORD > 1)); then
        help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
    else
        help=$("$program" --help 2>/dev/null)
        _gridfire_offer "$(grep '^  [a-z]' <<<"$help")" "$2"
        [[ $2 == -* ]] || return 0
    fi
    options=$help
    [[ $help != *SERVER-OPTION* ]] || options+=$'\n'$("${program}d" --help 2>/dev/null)
    _gridfire_argument "$help" "$(_gridfire_options "$options")" "$2" "$3"
}

complete -F _gridfire gridfire gridfired
