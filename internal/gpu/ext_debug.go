package gpu

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// PushDebugGroup begins an OpenGL debug group with the given label; PopDebugGroup ends it. A graphics debugger displays these groups.
func (d *Device) PushDebugGroup(label string) {
	if d.HasDebugOutput {
		gl.PushDebugGroup(gl.DEBUG_SOURCE_APPLICATION, 0, int32(len(label)), unsafe.StringData(label))
	}
}

// PopDebugGroup ends the innermost debug group.
func (d *Device) PopDebugGroup() {
	if d.HasDebugOutput {
		gl.PopDebugGroup()
	}
}

// drainDebugLog returns the driver's description of the first logged error, or "", and empties the log.
func (d *Device) drainDebugLog() (message string) {
	if !d.HasDebugOutput {
		return ""
	}
	text, length := make([]byte, getInteger(gl.MAX_DEBUG_MESSAGE_LENGTH)), int32(0)
	for gl.GetDebugMessageLog(1, int32(len(text)), nil, nil, nil, nil, &length, &text[0]) > 0 {
		if message == "" && length > 0 {
			message = string(text[:length-1])
		}
	}
	return message
}
