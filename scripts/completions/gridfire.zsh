#compdef gridfire gridfired
# It names no command and no option, but reads them from --help: a command is a word two spaces
# in, and an option's line starts "  --option VALUE, --another".

# _gridfire_options HELP: adds to $specs what _arguments needs for each.
_gridfire_options() {
    local line name value action about MATCH MBEGIN MEND
    local -a match mbegin mend found
    for line in ${(f)1}; do
        found=()
        while [[ $line =~ '^(  |, )(--[a-z][a-z0-9-]*)( [A-Z][^ ,]*)?(.*)' ]]; do
            found+=("$match[2]" "${match[3]# }")
            line=$match[4]
        done
        about=${${line## #}//(#m)[][\\]/\\$MATCH}
        for name value in "$found[@]"; do
            case $value in
            DIR) action='_files -/' ;;
            F | FILE* | COPY | PATH) action=_files ;;
            *) action=' ' ;;
            esac
            case $value in
            '') specs+=("${name}[$about]") ;;
            *...) specs+=("${name}[$about]:*:${value}:$action") ;;
            *) specs+=("*${name}=[$about]:${value//:/\\:}:$action") ;;
            esac
        done
    done
    [[ $1 == *$'\n  --help'* ]] || specs+=(--help)
}

# _gridfire_operands HELP: likewise for what follows the options.
_gridfire_operands() {
    local -a bots=(${(u)${(M)${=1//[,.]/ }:#@[a-z]##}})
    case ${${1%%$'\n'*}//\[--[^]]#\]} in
    *BOT*) specs+=("*: :_alternative 'bots:bot:($bots)' 'files:program:_files'") ;;
    *FOLDER*) specs+=('*:folder:_files -/') ;;
    *FILE* | *LOG*) specs+=('*:file:_files') ;;
    esac
}

_gridfire() {
    local program=${${(Q)words[1]}/#\~\//$HOME/} help
    local -a specs subcommands
    if [[ $service == gridfired ]]; then
        help=$($program --help 2>/dev/null)
    elif ((CURRENT > 2)); then
        help=$($program $words[2] --help 2>/dev/null)
        shift words
        ((CURRENT--))
    else
        help=$($program --help 2>/dev/null)
        subcommands=(${${${(M)${(f)help}:#  [a-z]*}#  }/ ##/:})
        [[ $PREFIX == -* ]] || { _describe command subcommands; return }
    fi
    local -i dashes=$words[(i)--]
    if [[ $help == *'-- COMMAND'* ]] && ((dashes < CURRENT)); then
        shift dashes words
        ((CURRENT -= dashes))
        _normal
        return
    fi
    _gridfire_operands $help
    [[ $help != *SERVER-OPTION* ]] || help+=$'\n'$(${program}d --help 2>/dev/null)
    _gridfire_options $help
    _arguments -S : $specs
}

_gridfire "$@"
