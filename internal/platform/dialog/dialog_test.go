package dialog

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
)

// startSessionBus starts a private dbus-daemon without service activation and sets DBUS_SESSION_BUS_ADDRESS to its address.
func startSessionBus(t *testing.T) (address string) {
	if _, err := exec.LookPath("dbus-daemon"); err != nil {
		t.Skip(err)
	}
	directory, err := os.MkdirTemp("", "bus") // t.TempDir can exceed the length limit of a Unix socket path
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(directory) })
	configPath := filepath.Join(directory, "config")
	daemon := exec.CommandContext(t.Context(), "dbus-daemon", "--nofork", "--print-address", "--config-file="+configPath)
	stdout, err := daemon.StdoutPipe()
	if err := errors.Join(err, os.WriteFile(configPath, []byte(`<busconfig><listen>unix:path=`+directory+`/socket</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o644), daemon.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = daemon.Wait() }) // the cancellation of t.Context kills the daemon
	if address, err = bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	address = strings.TrimSpace(address)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
	return address
}

// startMockPortal exports an OpenFile method that calls handleRequest before it returns.
func startMockPortal(t *testing.T, handleRequest func(bus *dbus.Conn, handle dbus.ObjectPath, parentWindow string, options map[string]dbus.Variant)) {
	bus, err := dbus.Connect(startSessionBus(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { bus.Close() })
	err = bus.ExportMethodTable(map[string]any{"OpenFile": func(parentWindow, _ string, options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
		const handle = portalPath + "/request/1/test"
		handleRequest(bus, handle, parentWindow, options)
		return handle, nil
	}}, portalPath, "org.freedesktop.portal.FileChooser")
	if _, nameErr := bus.RequestName(portalName, 0); errors.Join(err, nameErr) != nil {
		t.Fatal(err, nameErr)
	}
}

func emitResponse(bus *dbus.Conn, handle dbus.ObjectPath, responseCode uint32, uris ...string) {
	_ = bus.Emit(handle, requestInterface+".Response", responseCode, map[string]dbus.Variant{"uris": dbus.MakeVariant(uris)}) // a failure blocks Open until the test times out
}

func TestOpenDecodesFileURIs(t *testing.T) {
	startMockPortal(t, func(bus *dbus.Conn, handle dbus.ObjectPath, parentWindow string, options map[string]dbus.Variant) {
		directory, _ := options["current_folder"].Value().([]byte)
		if string(directory) != "/models\x00" || !strings.Contains(options["filters"].String(), `"*.GLB"`) {
			t.Errorf("options = %v, expected current_folder /models and the pattern *.GLB", options)
		}
		if parentWindow != "x11:2a" {
			t.Errorf("parent_window = %q, expected x11:2a", parentWindow)
		}
		emitResponse(bus, handle+"_other", responseSuccess, "file:///another/program")
		emitResponse(bus, handle, responseSuccess, "file:///models/a%20b%23.glb", "file:///%E6%A4%85.stl")
	})
	if actual, err := Open(Request{ParentWindow: "x11:2a", Directory: "/models", Extensions: []string{"glb"}}); !slices.Equal(actual, []string{"/models/a b#.glb", "/椅.stl"}) {
		t.Errorf("Open() = %q, %v; expected the two decoded paths", actual, err)
	}
}

func TestFiltersMatchPortalSignature(t *testing.T) {
	if actual := (Request{}).buildPortalOptions()["filters"].Signature().String(); actual != "a(sa(us))" {
		t.Errorf("filters signature = %s, expected a(sa(us))", actual)
	}
}

func TestCancellationIsNotAnError(t *testing.T) {
	startMockPortal(t, func(bus *dbus.Conn, handle dbus.ObjectPath, _ string, _ map[string]dbus.Variant) {
		emitResponse(bus, handle, responseCancelled, "file:///a.glb")
	})
	if actual, err := Open(Request{}); actual != nil || err != nil {
		t.Errorf("Open() = %q, %v; expected no paths and no error", actual, err)
	}
}

func TestOpenFailsWithoutWorkingPortal(t *testing.T) {
	for name, setUp := range map[string]func(*testing.T){
		"no bus":    func(t *testing.T) { t.Setenv("DBUS_SESSION_BUS_ADDRESS", "") },
		"no portal": func(t *testing.T) { startSessionBus(t) },
		"response code 2": func(t *testing.T) {
			startMockPortal(t, func(bus *dbus.Conn, handle dbus.ObjectPath, _ string, _ map[string]dbus.Variant) {
				emitResponse(bus, handle, 2)
			})
		},
		"portal disconnects": func(t *testing.T) {
			startMockPortal(t, func(bus *dbus.Conn, _ dbus.ObjectPath, _ string, _ map[string]dbus.Variant) {
				_, _ = bus.ReleaseName(portalName)
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			setUp(t)
			if actual, err := Open(Request{}); err == nil {
				t.Errorf("Open() = %q, expected an error", actual)
			}
		})
	}
}
