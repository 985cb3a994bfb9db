# Bash completion for viewer.
_viewer() {
	local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}
	# Bash splits --flag=value into three words.
	if [[ $word == = ]]; then
		word=
	elif [[ $flag == = ]]; then
		flag=${COMP_WORDS[COMP_CWORD - 2]}
	fi
	COMPREPLY=()
	case $flag in
{{- range .Options}}
{{- if .Choices}}
	--{{.Name}}) mapfile -t COMPREPLY < <(compgen -W '{{join .Choices " "}}' -- "$word") ;;
{{- else if isDirectory .}}
	--{{.Name}}) compopt -o dirnames ;;
{{- else if isFile .}}
	--{{.Name}}) compopt -o default ;;
{{- else if not (isSwitch .)}}
	--{{.Name}}) ;;
{{- end}}
{{- end}}
	*)
		if [[ ${COMP_WORDS[COMP_CWORD]} == = || ${COMP_WORDS[COMP_CWORD - 1]} == = ]]; then
			mapfile -t COMPREPLY < <(compgen -W 'true false' -- "$word")
		elif [[ $word == -* ]]; then
			mapfile -t COMPREPLY < <(compgen -W '{{range .Options}} --{{.Name}}{{end}}' -- "$word")
		else
			compopt -o default
		fi
		;;
	esac
}
complete -F _viewer viewer
