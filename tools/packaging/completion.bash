# shellcheck shell=bash
# Completes gapsim's commands and flags from its own help, so that the two cannot differ. Anything else is a file.

_gapsim() {
  local program=$1 word=$2 command=${COMP_WORDS[1]} choices=
  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help | sed -nE '/^Subcommands:/,/^$/s/^  ([a-z]+).*/\1/p; s/^  (-[a-z],)?(--[a-z-]+).*/\2/p')
  elif [[ $word == -* ]]; then
    choices=$("$program" "$command" --help 2> /dev/null | sed -nE 's/^  (-[a-z],)?(--[a-z-]+).*/\2/p')
  elif [[ $command == init ]]; then
    choices=$("$program" init --list | cut -d ' ' -f 1)
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _gapsim gapsim
