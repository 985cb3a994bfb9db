package workspace

import (
	"fmt"
	"time"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/scene"
)

// Messages contains the notices and errors that are displayed or logged.
type Messages struct {
	Log func(message string)

	Err        error  // the error of the last failed load or command; nil once dismissed
	Notice     string // a transient status message, such as the file name of a saved screenshot
	NoticeTime time.Time
	HasFailed  bool // the process must exit with status 1

	getTime func() time.Time
}

// ReportError displays and logs a non-fatal error. It ignores nil, and does not log err again if m.Err has the
// same message.
func (m *Messages) ReportError(err error) {
	if err == nil {
		return
	}
	if m.Err == nil || m.Err.Error() != err.Error() {
		m.Log(err.Error())
	}
	m.Err = err
}

// ShowNotice shows a status message for a few seconds.
func (m *Messages) ShowNotice(notice string) { m.Notice, m.NoticeTime = notice, m.getTime() }

// Clear dismisses the error and the notice.
func (m *Messages) Clear() { m.Err, m.Notice = nil, "" }

// CheckStrict implements --strict: it sets HasFailed if the summary has a diagnostic. It logs the first diagnostic and every
// scene.OverBudget diagnostic.
func (m *Messages) CheckStrict(summary *analysis.Summary) {
	for i, diagnostic := range summary.Diagnostics {
		if i == 0 || diagnostic.Kind == scene.OverBudget {
			m.Log(summary.File + ": --strict: " + diagnostic.String())
			m.HasFailed = true
		}
	}
}

func (m *Messages) logWarnings(model *scene.Model) {
	const maxCount = 10
	diagnostics := model.Report.ListDiagnostics()
	for _, diagnostic := range diagnostics[:min(len(diagnostics), maxCount)] {
		m.Log(model.Path + ": warning: " + diagnostic.String())
	}
	if len(diagnostics) > maxCount {
		m.Log(fmt.Sprintf("%s: %d more warnings; --info lists them", model.Path, len(diagnostics)-maxCount))
	}
}
