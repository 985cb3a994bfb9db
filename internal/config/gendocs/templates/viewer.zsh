#compdef viewer

_arguments -s -S \
{{- range .Options}}
{{- if .ShortName}}
	'-{{.ShortName}}[{{escapeZsh .Help}}]' \
{{- end}}
	'{{if .IsRepeatable}}*{{end}}--{{.Name}}
{{- if isSwitch .}}=-[{{escapeZsh .Help}}]::switch:(true false)
{{- else}}=[{{escapeZsh .Help}}]:{{escapeZsh .Placeholder}}:
{{- if .Choices}}({{join .Choices " "}}){{else if isFile .}}_files{{else if isDirectory .}}_files -/{{else}} {{end}}
{{- end}}' \
{{- end}}
	'*:model:_files -g "(#i)*.({{join .Extensions "|"}}|{{join .PanoramaExtensions "|"}})(-.)"'
