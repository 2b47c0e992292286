# Completes from the program's own help, so that it is never out of date.
function __kiln_options
    kiln (commandline -opc)[2] --help 2>/dev/null | grep -oP '(^  |, )\K--?[\w-]+'
end

complete -c kiln -f -n __fish_use_subcommand -a '(kiln --help | string replace -rf "^  (\w+) +" "\$1\t")'
complete -c kiln -n 'not __fish_use_subcommand; and string match -q -- "-*" (commandline -ct)' -a '(__kiln_options)'
complete -c kiln -n '__fish_seen_subcommand_from build cost pack list graph' -a '(kiln list 2>/dev/null | cut -d: -f1 | uniq)'
