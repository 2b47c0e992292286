# shellcheck shell=bash
# Completes from the program's own help, so that it is never out of date. Where nothing fits, Bash offers files.
_kiln() {
    local word=${COMP_WORDS[COMP_CWORD]} choices=
    if [ "$COMP_CWORD" = 1 ]; then
        choices=$("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oP '(^  |, )\K--?[\w-]+')
    elif [[ ${COMP_WORDS[1]} =~ ^(build|cost|pack|list|graph)$ && $3 != -[CBo] ]]; then
        choices=$("$1" list 2>/dev/null | cut -d: -f1 | uniq | grep -x '[[:alnum:]_.-]*')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _kiln kiln
