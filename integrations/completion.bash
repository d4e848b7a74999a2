# shellcheck shell=bash
# Completion for linkdoctor. The words come from the program's own help, and so are never out of date.
_linkdoctor() {
  local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} words='' at
  for ((at = 2; at < COMP_CWORD; at++)); do
    [[ ${COMP_WORDS[at]} == -- ]] || continue
    ((at + 1 < COMP_CWORD)) || mapfile -t COMPREPLY < <(compgen -c -- "$current")
    return 0
  done
  if ((COMP_CWORD == 1)); then
    words="--help --version $("$program" --help | sed -n '/^Subcommands:/I,/^$/s/^  \([a-z]\+\) .*/\1/p')"
  elif [[ $current == -* ]]; then
    words=$("$program" "$command" --help 2>/dev/null | sed -n 's/^ \+\(-h, *\)\?\(--[a-z-]\+\).*/\2/p')
  elif [[ $command == explain ]]; then
    words=$("$program" explain | cut -d' ' -f1)
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    words=$("$program" "$command" --help 2>/dev/null | sed -n "s/^ \+$previous [^ ]*{\([^}]*\)}.*/\1/p" | tr , ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _linkdoctor linkdoctor
