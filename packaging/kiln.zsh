#compdef kiln
# Completes from the program's own help, so that it is never out of date.
local -a choices
if (( CURRENT == 2 )); then
    choices=(${(f)"$(${~words[1]} --help | sed -n 's/^  \([a-z]*\)  */\1:/p')"})
    _describe command choices
elif [[ $PREFIX == -* ]]; then
    compadd -- ${(f)"$(${~words[1]} $words[2] --help 2>/dev/null | grep -oP '(^  |, )\K--?[\w-]+')"}
else
    [[ $words[2] == (build|cost|pack|list|graph) && $words[CURRENT-1] != -[CBo] ]] &&
        compadd -- ${(f)"$(${~words[1]} list 2>/dev/null | cut -d: -f1 | uniq)"}
    _files
fi
