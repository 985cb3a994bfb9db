// Package dialog shows the native file dialog through the FileChooser interface of the XDG desktop portal.
package dialog

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	portalName       = "org.freedesktop.portal.Desktop"
	portalPath       = "/org/freedesktop/portal/desktop"
	openFileMethod   = "org.freedesktop.portal.FileChooser.OpenFile"
	requestInterface = "org.freedesktop.portal.Request"

	// activationTimeout limits the duration of the OpenFile call, including D-Bus activation of the portal service.
	activationTimeout = 10 * time.Second
)

// The response codes of org.freedesktop.portal.Request. Any other code is a failure.
const (
	responseSuccess   = 0
	responseCancelled = 1
)

var errPortalDisconnected = errors.New("desktop portal disconnected without a response")

// Request describes a dialog.
type Request struct {
	ParentWindow string // a portal window identifier, such as "x11:1a00007"; empty for none
	Title        string
	Directory    string   // initial directory; empty for the portal's default
	FilterName   string   // label of the filter that matches Extensions
	Extensions   []string // lower case, without a dot
}

// Open blocks until the dialog closes and returns the selected paths, or nil if the user cancelled.
// An error means that the native dialog is unavailable or has failed.
func Open(request Request) (paths []string, err error) {
	address := os.Getenv("DBUS_SESSION_BUS_ADDRESS")
	if address == "" {
		return nil, errors.New("no D-Bus session bus: DBUS_SESSION_BUS_ADDRESS is not set")
	}
	bus, err := dbus.Connect(address)
	if err != nil {
		return nil, err
	}
	defer bus.Close()

	// The Response signal can arrive before OpenFile returns the request handle, so subscribe first.
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)
	if err := errors.Join(
		bus.AddMatchSignal(dbus.WithMatchInterface(requestInterface), dbus.WithMatchMember("Response")),
		// An empty new owner (argument 2) means that the portal has disconnected.
		bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, portalName), dbus.WithMatchArg(2, "")),
	); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), activationTimeout)
	defer cancel()
	var handle dbus.ObjectPath
	if err := bus.Object(portalName, portalPath).CallWithContext(ctx, openFileMethod, 0, request.ParentWindow, request.Title, request.buildPortalOptions()).Store(&handle); err != nil {
		return nil, err
	}
	for signal := range signals {
		switch {
		case signal.Name == "org.freedesktop.DBus.NameOwnerChanged":
			return nil, errPortalDisconnected
		case signal.Name == requestInterface+".Response" && signal.Path == handle:
			return parseResponse(signal)
		}
	}
	return nil, errPortalDisconnected
}

// fileFilter marshals to the portal's D-Bus signature (sa(us)).
type fileFilter struct {
	Name     string
	Patterns []filterPattern
}

type filterPattern struct {
	IsMIMEType uint32
	Text       string
}

func (r Request) buildPortalOptions() map[string]dbus.Variant {
	extensionFilter := fileFilter{Name: r.FilterName}
	for _, extension := range r.Extensions {
		extensionFilter.Patterns = append(extensionFilter.Patterns, filterPattern{Text: "*." + extension}, filterPattern{Text: "*." + strings.ToUpper(extension)})
	}
	options := map[string]dbus.Variant{
		"multiple": dbus.MakeVariant(true),
		"filters":  dbus.MakeVariant([]fileFilter{extensionFilter, {"All files", []filterPattern{{Text: "*"}}}}),
	}
	if r.Directory != "" {
		options["current_folder"] = dbus.MakeVariant([]byte(r.Directory + "\x00"))
	}
	return options
}

func parseResponse(response *dbus.Signal) (paths []string, err error) {
	var responseCode uint32
	var results map[string]dbus.Variant
	if err := dbus.Store(response.Body, &responseCode, &results); err != nil || responseCode == responseCancelled {
		return nil, err
	}
	if responseCode != responseSuccess {
		return nil, fmt.Errorf("desktop portal request failed with response code %d", responseCode)
	}
	uris, _ := results["uris"].Value().([]string)
	for _, uri := range uris {
		if parsed, err := url.Parse(uri); err == nil && parsed.Scheme == "file" {
			paths = append(paths, parsed.Path)
		}
	}
	return paths, nil
}
