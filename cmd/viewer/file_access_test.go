//go:build linux

package main_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"syscall"
	"testing"
)

func TestModelReadsOnlyRegularFilesUnderItsDirectory(t *testing.T) {
	fixture := newLimitedFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(green))
	outsidePath := fixture.WriteFile("private/data.bin", fixture.GetBuffer())
	writeGLTF := func(uri string) string { return fixture.WriteFile("work/model/a.gltf", fixture.EncodeJSON(uri)) }
	writeGLTF("")
	requireNoError(t, os.Symlink(outsidePath, fixture.GetPath("work/model/link.bin")))
	requireNoError(t, syscall.Mkfifo(fixture.GetPath("work/model/pipe.bin"), 0o600))
	for uri, cause := range map[string]string{
		"../../private/data.bin": "outside", "%2e%2e/%2e%2e/private/data.bin": "outside",
		outsidePath: "outside", "link.bin": "outside", "pipe.bin": "not a regular file",
	} {
		fixture.ExpectFailure(1, []string{"a.gltf", "buffers[0]", cause}, "--info", writeGLTF(uri))
	}
	fixture.ExpectFailure(1, []string{"pipe.bin", "not a regular file"}, "--info", "work/model/pipe.bin")
	fixture.ExpectSuccess("--info", "--allow-folder=private", writeGLTF("link.bin"))
}

func TestNetworkURIIsRejected(t *testing.T) {
	fixture := newLimitedFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(green))
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("unexpected HTTP request for the buffer") }))
	defer server.Close()
	fixture.ExpectFailure(1, []string{"a.gltf", "buffers[0]", "network"}, "--info", fixture.WriteFile("a.gltf", fixture.EncodeJSON(server.URL+"/data.bin")))
}
