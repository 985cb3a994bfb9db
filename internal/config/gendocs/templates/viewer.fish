# Fish completion for viewer.
{{- range .Options}}
complete -c viewer -l {{.Name}}{{with .ShortName}} -s {{.}}{{end}} -d '{{escapeFish .Help}}'
{{- if .Choices}} -x -a '{{join .Choices " "}}'
{{- else if isFile .}} -r -F
{{- else if isDirectory .}} -x -a '(__fish_complete_directories)'
{{- else if not (isSwitch .)}} -x
{{- end}}
{{- end}}
