package main_test

import (
	"os"
	"testing"

	"orbitviewer/internal/testutil/viewertest"
)

func TestMain(m *testing.M) { os.Exit(viewertest.RunTests(m)) }
