# Types a line and Tab into an interactive zsh, and prints what the line became, within < and >.
#     zsh -f complete.zsh FUNCTIONS_FOLDER LINE

zmodload zsh/zpty
zpty terminal zsh -f -i
zpty -w terminal "fpath=($1 \$fpath); autoload -U compinit; compinit -u -D; bindkey -e"
zpty -w terminal 'show() { print -r -- "<$BUFFER>" FINI""SHED }; zle -N show; bindkey "^X" show'
zpty -w terminal 'print REA""DY'
zpty -r terminal seen '*READY*'
zpty -w -n terminal "$2"$'\t\C-x'
zpty -r terminal seen '*FINISHED*'
zpty -d terminal
print -r -- "$seen"
