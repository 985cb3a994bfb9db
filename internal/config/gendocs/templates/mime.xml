<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
{{- range .Importers}}{{range .MIMETypes}}
  <mime-type type="{{.Type}}">
    <comment>{{.Comment}}</comment>
{{- with .SubClassOf}}
    <sub-class-of type="{{.}}"/>
{{- end}}
{{- range .Globs}}
    <glob pattern="{{.Pattern}}"{{with .Weight}} weight="{{.}}"{{end}}/>
{{- end}}
{{- with .Magic}}
    <magic>
{{- range .}}
      <match type="string" offset="{{.Offset}}" value="{{escapeMagic .Value}}"/>
{{- end}}
    </magic>
{{- end}}
  </mime-type>
{{- end}}{{end}}
</mime-info>
