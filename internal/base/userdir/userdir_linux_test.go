package userdir

import "testing"

func TestOnlyAbsoluteVariablesApply(t *testing.T) {
	t.Setenv("HOME", "/home/user")
	for variable, testCase := range map[string]struct {
		getDirectory     func() (string, error)
		defaultDirectory string
	}{
		"XDG_CONFIG_HOME": {GetConfigDirectory, "/home/user/.config"},
		"XDG_CACHE_HOME":  {GetCacheDirectory, "/home/user/.cache"},
		"XDG_STATE_HOME":  {GetStateDirectory, "/home/user/.local/state"},
	} {
		for value, expected := range map[string]string{"": testCase.defaultDirectory, "relative": testCase.defaultDirectory, "/absolute": "/absolute"} {
			t.Setenv(variable, value)
			if actual, err := testCase.getDirectory(); actual != expected || err != nil {
				t.Errorf("%s=%s: got %q, %v; expected %q", variable, value, actual, err, expected)
			}
		}
	}
}
