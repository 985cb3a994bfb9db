package codectest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// RequireExecutable builds cmd/<name> into the directory of the test binary, so that libexec.FindExecutable finds it.
// It does nothing if the executable already exists there.
func RequireExecutable(t testing.TB, name string) {
	t.Helper()
	testPath, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	directory := filepath.Dir(testPath)
	if _, err := exec.LookPath(filepath.Join(directory, name)); err == nil {
		return
	}
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", directory, "orbitviewer/cmd/"+name).CombinedOutput(); err != nil {
		t.Fatalf("go build of cmd/%s: %v\n%s", name, err, output)
	}
}
