package command

// The names of the commands that other packages send or implement. Package tool declares its own command names.
// docs/scripting.md describes every command.
const (
	Set     Name = "set"
	Toggle  Name = "toggle"
	Dismiss Name = "dismiss"
	Cancel  Name = "cancel"
	Quit    Name = "quit"

	Open         Name = "open"
	CloseBrowser Name = "close-browser"
	NextFile     Name = "next-file"
	PreviousFile Name = "previous-file"
	GoToFile     Name = "go-to-file"
	Reload       Name = "reload"
	Compare      Name = "compare"
	Screenshot   Name = "screenshot"

	CaptureWindow Name = "capture-window"
	Export        Name = "export"

	ShowPage    Name = "show-page"
	FocusSearch Name = "focus-search"

	ResetCamera    Name = "reset-camera"
	FrameSelection Name = "frame-selection"
	LookFrom       Name = "look-from"
	CycleUp        Name = "cycle-up"
	CopyView       Name = "copy-view"
	SaveView       Name = "save-view"
	RestoreView    Name = "restore-view"
	DeleteView     Name = "delete-view"

	Play          Name = "play"
	Pause         Name = "pause"
	PlayPause     Name = "play-pause"
	Seek          Name = "seek"
	SeekFrame     Name = "seek-frame"
	NextFrame     Name = "next-frame"
	PreviousFrame Name = "previous-frame"
	Speed         Name = "speed"

	Select                Name = "select"
	SelectReferencingNode Name = "select-culprit"
	SelectUsers           Name = "select-users"
	SelectAdd             Name = "select-add"
	SelectToggle          Name = "select-toggle"
	SelectNodes           Name = "select-nodes"
	SelectAt              Name = "select-at"
	Undo                  Name = "undo"
	Redo                  Name = "redo"
	Hide                  Name = "hide"
	Show                  Name = "show"
	Isolate               Name = "isolate"
	ShowAll               Name = "show-all"
	Morph                 Name = "morph"
)
