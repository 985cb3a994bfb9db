package headless

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// The driver reads its environment variables once, so each test case runs in a child process.
func TestMain(m *testing.M) {
	if os.Getenv("HEADLESS_TEST_CHILD") == "" {
		os.Exit(m.Run())
	}
	runtime.LockOSThread()
	for range 2 {
		context, err := Open()
		if err != nil {
			fmt.Print(errors.Is(err, ErrNoOpenGL), " ", err)
			return
		}
		fmt.Print("open:", context.GetProcAddress("glDrawElements") != nil, " ")
		context.Close()
	}
}

func TestOpenInEachDriverEnvironment(t *testing.T) {
	const successOutput = "open:true open:true"
	const failurePrefix = "true OpenGL 4.1 is not available: "
	for name, testCase := range map[string]struct {
		environment    []string
		expectedSuffix string
	}{
		"writable home":   {[]string{"HOME=" + t.TempDir()}, successOutput},
		"no home":         {nil, successOutput},
		"unwritable home": {[]string{"HOME=/dev/null", "XDG_CACHE_HOME=/dev/null/cache"}, successOutput},
		"old driver": {
			[]string{"LIBGL_ALWAYS_SOFTWARE=1", "MESA_GL_VERSION_OVERRIDE=3.3"},
			failurePrefix + "the graphics driver cannot create a 4.1 core profile context",
		},
		"no driver": {[]string{"__EGL_VENDOR_LIBRARY_DIRS=" + t.TempDir()}, "libgl1-mesa-dri)"},
	} {
		t.Run(name, func(t *testing.T) {
			child := exec.Command(os.Args[0])
			child.Env = append(testCase.environment, "HEADLESS_TEST_CHILD=1")
			output, err := child.CombinedOutput()
			actual := strings.TrimSpace(string(output))
			if err != nil || !strings.HasSuffix(actual, testCase.expectedSuffix) || strings.Contains(actual, "\n") {
				t.Errorf("output = %q (error %v), expected one line ending in %q", actual, err, testCase.expectedSuffix)
			}
		})
	}
}
